//! What can be told of Hugo's layouts and shortcodes without running them.

use std::sync::LazyLock;

use regex::Regex;

use crate::language::page::Space;
use crate::site::generator::build::{Build, SourceText};
use crate::site::generator::{Manner, paths};
use crate::text::regex;

/// An id that is filled in, a heading, or content from elsewhere.
static ADDS_ANCHORS: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"(?m)(\sid|<a\sname)=["']?[\w-]*\{\{|readFile|ReadFile|\.(Raw)?Content(?-u:\b)|RenderShortcodes|^#+ "#,
    )
});
static PARTIAL: LazyLock<Regex> = LazyLock::new(|| regex(r#"partial(?:Cached)?\s+"([^"]+)""#));
/// An attribute that is one argument and nothing else.
static LINK: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"\s(href|src)="\{\{-?\s*\$?\.Get\s+"?(\w+)"?\s*(\|\s*(?:rel|abs)URL\s*)?-?\}\}""#)
});
/// A call of any shortcode but the usual ones that Hugo itself has.
const ANY_OTHER_CALL: &str = r"\{\{[<%]\s*(?:[^rf/\s]|r[^e]|re[^fl]|f[^i])";

/// Whether links, and whether images, pass through a template of the project's own.
pub(super) struct Hooks {
    pub has_link: bool,
    pub has_image: bool,
    /// What the one for links compares a destination with.
    pub keywords: Vec<String>,
}

/// `components` are the project and its themes.
pub(super) fn read(build: &mut Build, components: &[String], has_unseen_theme: bool) -> Hooks {
    build.leave_unread("archetypes");
    build.leave_unread("themes");
    let mut templates = Vec::new();
    for folder in components.iter().map(|component| format!("{component}/layouts")) {
        templates.extend(build.read_layouts(&folder));
        let others =
            build.files_where(&folder, |path| path.ends_with('/') || path.ends_with(".md"));
        templates.extend(build.read(others));
    }
    let mut opening = Vec::new();
    let mut seen = Vec::new();
    for template in &templates {
        let Some(name) = shortcode_name(template).filter(|name| !seen.contains(name)) else {
            continue;
        };
        seen.push(name);
        if adds_anchors(template, &templates, &mut Vec::new()) {
            opening.push(regex::escape(name));
        }
        for link in LINK.captures_iter(&template.text) {
            let space = if link.get(3).is_some() { Space::FromBase } else { Space::Url };
            let manner = Manner { space, is_resource: &link[1] == "src" };
            build.shortcode_links.push((name.to_owned(), link[2].to_owned(), manner));
        }
    }
    let own_calls = format!(r"\{{\{{[<%]\s*(?:{})[\s/>%]", opening.join("|"));
    if has_unseen_theme || !opening.is_empty() {
        build.opens_page = Some(regex(if has_unseen_theme { ANY_OTHER_CALL } else { &own_calls }));
    }
    let has = |name| templates.iter().any(|template| template.path.contains(name));
    let hooks = templates.iter().filter(|template| template.path.contains("render-link"));
    let compared = regex(r#"(?-u:\b)eq\s+\S+\s+"([^"]+)""#);
    Hooks {
        has_link: has("render-link"),
        has_image: has("render-image") || seen.contains(&"figure"),
        keywords: hooks
            .flat_map(|hook| compared.captures_iter(&hook.text))
            .map(|found| found[1].to_owned())
            .collect(),
    }
}

fn shortcode_name(template: &SourceText) -> Option<&str> {
    template.path.split_once("shortcodes/").map(|(_, name)| paths::split_extension(name).0)
}

fn adds_anchors<'a>(
    template: &'a SourceText,
    all: &'a [SourceText],
    seen: &mut Vec<&'a str>,
) -> bool {
    if seen.contains(&&*template.path) {
        return false;
    }
    seen.push(&template.path);
    let calls_one_that_does = |call: regex::Captures| {
        let wanted = format!("partials/{}", paths::split_extension(&call[1]).0);
        let partial =
            all.iter().find(|other| paths::split_extension(&other.path).0.ends_with(&wanted));
        partial.is_some_and(|partial| adds_anchors(partial, all, seen))
    };
    ADDS_ANCHORS.is_match(&template.text)
        || PARTIAL.captures_iter(&template.text).any(calls_one_that_does)
}
