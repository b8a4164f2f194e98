//! Web app manifests.

use jsonc_parser::ast::Value;

use super::file_names::has_extension_in;
use super::page::{self, Link, LinkKind, Page};
use super::{FileRole, Language, json};

pub struct Manifest;

impl Language for Manifest {
    fn role(&self) -> FileRole {
        FileRole::Data
    }

    fn is_for(&self, file_name: &[u8]) -> bool {
        file_name == b"manifest.json" || has_extension_in(file_name, "webmanifest")
    }

    fn scan<'a>(&self, text: &'a str) -> Page<'a> {
        let links = json::parse(text).map(|manifest| links(&manifest)).unwrap_or_default();
        Page { links, is_template: page::has_template_syntax(text), ..Page::default() }
    }
}

fn links(manifest: &Value) -> Vec<Link<'static>> {
    let link = |holder: &Value, name, kind| {
        let url = json::get(holder, name)?.as_string_lit()?;
        (!url.value.is_empty()).then(|| json::link(url, kind))
    };
    let mut links = Vec::from_iter(link(manifest, "start_url", LinkKind::Reference));
    let mut images = Vec::from_iter(items(manifest, "icons"));
    images.extend(items(manifest, "screenshots"));
    for shortcut in items(manifest, "shortcuts") {
        links.extend(link(shortcut, "url", LinkKind::Reference));
        images.extend(items(shortcut, "icons"));
    }
    links.extend(images.into_iter().filter_map(|image| link(image, "src", LinkKind::Resource)));
    links.sort_by_key(|link| link.span);
    links
}

fn items<'v>(object: &'v Value<'v>, name: &str) -> &'v [Value<'v>] {
    json::get(object, name).and_then(Value::as_array).map_or(&[], |list| &list.elements)
}
