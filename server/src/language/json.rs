//! Links in the strings of JSON: import maps and JSON-LD, and what manifests share with them.

use jsonc_parser::ast::{ObjectProp, ObjectPropName, StringLit, Value};

use super::page::{Link, LinkKind, Notation, Space, has_scheme, is_web_address};
use crate::text::Span;

/// The properties of schema.org that hold an address. `@id` is a name, which nobody requests.
const LINKED_DATA: [&str; 9] = [
    "url",
    "image",
    "logo",
    "item",
    "sameAs",
    "contentUrl",
    "downloadUrl",
    "embedUrl",
    "thumbnailUrl",
];

pub(super) fn import_map_links(text: &str) -> Vec<Link<'static>> {
    let Some(map) = parse(text) else { return Vec::new() };
    let scopes = members(&map, "scopes");
    let scoped = scopes.iter().flat_map(|scope| properties(&scope.value));
    let imports = members(&map, "imports").iter().chain(scoped);
    let addresses = imports.filter_map(|import| import.value.as_string_lit());
    let hashed = members(&map, "integrity").iter().filter_map(key);
    let mut links = Vec::new();
    for address in addresses.chain(hashed).filter(|address| !is_bare_module(&address.value)) {
        // A folder only stands for the modules in it.
        let is_folder = address.value.ends_with('/');
        let kind = if is_folder { LinkKind::FormAction } else { LinkKind::Resource };
        links.push(Link { notation: Notation::Module, ..link(address, kind) });
    }
    links.extend(scopes.iter().filter_map(key).map(|scope| link(scope, LinkKind::FormAction)));
    links.sort_by_key(|link| link.span);
    links
}

pub(super) fn linked_data_links(text: &str) -> Vec<Link<'static>> {
    let Some(data) = parse(text) else { return Vec::new() };
    let mut links = Vec::new();
    let mut pending = vec![("", &data)];
    while let Some((name, value)) = pending.pop() {
        match value {
            _ if name == "@context" => {}
            Value::StringLit(url) if LINKED_DATA.contains(&name) && is_web_address(&url.value) => {
                links.push(without_fragment(text, link(url, LinkKind::Preview)));
            }
            Value::Array(list) => pending.extend(list.elements.iter().map(|item| (name, item))),
            _ => pending.extend(properties(value).iter().map(|it| (it.name.as_str(), &it.value))),
        }
    }
    links.sort_by_key(|link| link.span);
    links
}

/// Whether a browser takes it for the name of a package, and not for a URL.
pub(super) fn is_bare_module(specifier: &str) -> bool {
    !has_scheme(specifier) && !["/", "./", "../"].iter().any(|start| specifier.starts_with(start))
}

pub(super) fn parse(text: &str) -> Option<Value<'_>> {
    jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()).ok()?.value
}

/// Of several with one name, the last counts.
pub(super) fn get<'v>(object: &'v Value<'v>, name: &str) -> Option<&'v Value<'v>> {
    properties(object).iter().rfind(|it| it.name.as_str() == name).map(|it| &it.value)
}

pub(super) fn link(string: &StringLit, kind: LinkKind) -> Link<'static> {
    let span = Span::new(string.range.start + 1, string.range.end - 1);
    Link { notation: Notation::Json, ..Link::in_code(&string.value, span, kind, Space::Url) }
}

fn properties<'v>(object: &'v Value<'v>) -> &'v [ObjectProp<'v>] {
    object.as_object().map_or(&[], |object| &object.properties)
}

fn members<'v>(object: &'v Value<'v>, name: &str) -> &'v [ObjectProp<'v>] {
    get(object, name).map_or(&[], properties)
}

fn key<'v>(property: &'v ObjectProp<'v>) -> Option<&'v StringLit<'v>> {
    match &property.name {
        ObjectPropName::String(name) => Some(name),
        ObjectPropName::Word(_) => None,
    }
}

/// In linked data a fragment names a thing that the page describes, and no anchor.
fn without_fragment(text: &str, mut link: Link<'static>) -> Link<'static> {
    if let Some((written, decoded)) = text[link.span].find('#').zip(link.url.find('#')) {
        link.span.end = link.span.start + written;
        link.url.to_mut().truncate(decoded);
    }
    link
}
