//! The syntax that Python-Markdown, kramdown and their kin add.

use std::sync::LazyLock;

use regex::Regex;

use super::translation::Translation;
use crate::language::page::AnchorOrigin;
use crate::text::{Span, regex};

/// `{#id .class}` and `{: key="value"}`.
pub(super) static ATTRIBUTES: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r#"\{:?\s*(?:(?:#(?<id>[^\s{}]+)|\.[^\s{}]+|id=["“]?(?<named>[^\s{}"”]+)["”]?|[\w-]+=(?:["“'][^"”'\n]*["”']|[^\s{}]+))[ \t]*)+\}"#,
    )
});
static MARKED_HTML: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?m)^[ \t]*<\w[^<>]*\smarkdown(?:=["']?(?:1|block|span|true)["']?)?(?:\s[^<>]*)?>"#)
});

pub(super) fn attributes(page: &mut Translation) {
    for found in ATTRIBUTES.captures_iter(page.text) {
        if let Some(id) = found.name("id").or(found.name("named"))
            && !page.code.holds(id.start())
            // As in mdBook's `{{#include a.md}}`.
            && !page.text[..found.get_match().start()].ends_with('{')
        {
            page.anchor(
                id.as_str(),
                id.range().into(),
                found.get_match().range().into(),
                AnchorOrigin::HeadingId,
            );
        }
    }
}

/// A destination may hold spaces, as it may between `<` and `>`.
pub(super) fn spaced_destinations(page: &mut Translation) {
    static SPACED: LazyLock<Regex> =
        LazyLock::new(|| regex(r#"\]\(([^\s()<>"'{}]+(?: [^\s()<>"'{}]+)+\.\w+)\)"#));
    for path in SPACED.captures_iter(page.text).filter_map(|found| found.get(1)) {
        page.replace(Span::at(path.start()), "<");
        page.replace(Span::at(path.end()), ">");
    }
}

/// A blank line after the tag ends the block of HTML.
pub(super) fn markdown_in_html(page: &mut Translation) {
    for tag in MARKED_HTML.find_iter(page.text) {
        if !page.code.holds(tag.start()) {
            page.replace(Span::at(tag.end()), "\n\n");
        }
    }
}

/// An admonition or a tab becomes a list item, whose content is indented as far.
pub(super) fn python_blocks(page: &mut Translation) {
    let text = page.text;
    let mut tabs = Tabs::default();
    for line in text.split_inclusive('\n') {
        let content = line.trim_start();
        let start = Span::of_part(text, content).start;
        if content.is_empty() || page.code.holds(start) {
            continue;
        }
        let (mark, title) = content.split_once(' ').unwrap_or((content, ""));
        let is_tab = matches!(mark, "===" | "===!" | "===+") && title.starts_with('"');
        let indent = line.len() - content.len();
        tabs.leave(indent + usize::from(is_tab && mark != "===!"));
        if is_tab {
            let place = Span::new(start, start + mark.len());
            page.anchor(&tabs.next(indent), place, place, AnchorOrigin::Id);
        }
        let heading = content.trim_start_matches('#');
        if is_tab
            || (content.starts_with("!!!") || content.starts_with("???"))
                && content.trim().len() > "???".len()
        {
            page.replace(Span::new(start, start + "???".len()), "-   x");
        } else if indent == 0
            && heading.len() < content.len()
            && !heading.starts_with(char::is_whitespace)
        {
            page.replace(Span::at(Span::of_part(text, heading).start), " ");
        }
    }
}

/// Numbers the tabs of a page as their ids do.
#[derive(Default)]
struct Tabs {
    sets: usize,
    /// The indentation, number and count of tabs of each set that is open.
    open: Vec<(usize, usize, usize)>,
}

impl Tabs {
    fn leave(&mut self, indent: usize) {
        self.open.retain(|&(own, ..)| own < indent);
    }

    fn next(&mut self, indent: usize) -> String {
        let (_, set, count) = self.open.pop_if(|(own, ..)| *own == indent).unwrap_or_else(|| {
            self.sets += 1;
            (indent, self.sets, 0)
        });
        self.open.push((indent, set, count + 1));
        format!("__tabbed_{set}_{}", count + 1)
    }
}
