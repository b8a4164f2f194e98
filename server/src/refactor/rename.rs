//! What has to change when an anchor gets another name.

use std::sync::LazyLock;

use anyhow::{Result, ensure};

use regex::Regex;

use crate::language::css::selectors::{IdSelectors, escape_id};
use crate::language::html::rewrite::{rewrite, rewrite_value};

use crate::language::html::name::{Name, SCRIPT, STYLE};
use crate::language::html::{Attribute, TokenKind, Tokenizer, value};
use crate::language::page::{
    Anchor, Fragment, Link, Notation, Quote, UrlParts, has_template_syntax,
};
use crate::site::{AnchorKey, Document, FileId, Site, Target, escape_fragment};
use crate::text::{Edit, Span, quoted};

/// Attributes whose words are ids in the same page.
const ID_LISTS: [&str; 16] = [
    "for",
    "form",
    "list",
    "headers",
    "itemref",
    "popovertarget",
    "commandfor",
    "interestfor",
    "aria-labelledby",
    "aria-describedby",
    "aria-controls",
    "aria-owns",
    "aria-flowto",
    "aria-details",
    "aria-errormessage",
    "aria-activedescendant",
];

static LOCAL_URL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?i-u:url)\([ \t\r\n]*(?:["']|&quot;)?#([^"')& \t\r\n]+)"#)
        .expect("the pattern is valid")
});

/// What a new id means for some CSS.
#[derive(Default)]
pub struct Restyling {
    pub changes: Vec<Vec<Edit>>,
    /// Where a selector has the old name, and may or may not mean the id.
    pub unclear: Vec<Span>,
}

pub struct Renaming<'a> {
    pub page: FileId,
    pub old: &'a str,
    pub new: &'a str,
}

impl Renaming<'_> {
    /// Refuses a new name that is taken, or that no link could reach.
    pub fn validate(&self, page: &Document) -> Result<()> {
        let (name, new) = (quoted(&page.site.name(self.page)), quoted(self.new));
        ensure!(
            page.outline.has_anchor(AnchorKey::new(self.old)),
            "{name} has no anchor {}",
            quoted(self.old)
        );
        ensure!(
            !page.outline.has_anchor(AnchorKey::new(self.new)),
            "{name} has an anchor {new} already"
        );
        ensure!(
            !self.new.is_empty() && !self.new.contains(char::is_whitespace),
            "an id is one word, with no space in it"
        );
        let fragment = escape_fragment(self.new);
        let is_reachable =
            Fragment::parse(&fragment).is_some_and(|fragment| fragment.name == self.new);
        ensure!(
            is_reachable && !has_template_syntax(self.new),
            "{new} has a meaning of its own in a URL; choose another name"
        );
        Ok(())
    }

    /// The anchor that links land on: the first `id` of the name, else the first `<a name>`.
    pub fn target<'d>(&self, page: &'d Document) -> Option<&'d Anchor<'d>> {
        let namesakes = page.page.anchors.iter().filter(|anchor| anchor.name == self.old);
        namesakes.min_by_key(|anchor| !is_id(page.text, anchor))
    }

    /// The changes to the old name on the element at `tag`.
    pub fn in_tag(&self, document: &Document, tag: Span) -> Vec<Vec<Edit>> {
        let anchors = document
            .page
            .anchors
            .iter()
            .filter(|anchor| anchor.tag == tag && anchor.name == self.old);
        anchors
            .map(|anchor| rewrite_value(document.text, anchor.span, self.new, anchor.quote))
            .collect()
    }

    /// The changes in one document: to links that land on the anchor, and in its own page to the
    /// anchor and whatever names it.
    pub fn changes(&self, document: &Document) -> Vec<Vec<Edit>> {
        let links = document.page.links.iter().zip(&document.targets);
        let mut changes: Vec<_> = links
            .filter_map(|(link, &target)| self.in_link(document, link, document.site, target))
            .collect();
        if let Some(target) = self.target(document).filter(|_| document.file == self.page) {
            changes.extend(self.in_tag(document, target.tag));
            changes.extend(self.references(document));
            changes.extend(self.in_style_elements(document).changes);
        }
        changes
    }

    /// The change to a link that leads to `target` in `site`, if it lands on the anchor.
    pub fn in_link(
        &self,
        document: &Document,
        link: &Link,
        site: &Site,
        target: Target,
    ) -> Option<Vec<Edit>> {
        let is_named = Fragment::parse(link.fragment()?)?.names(self.old);
        if !is_named || site.landing_page(target.file()?, link.fragment()) != self.page {
            return None;
        }
        let (parts, new) = (UrlParts::new(&link.url), escape_fragment(self.new));
        rewrite(document, link, &format!("{}#{new}{}", parts.before_fragment(), parts.directive()))
    }

    /// Whether the anchor is an `id`, which selectors can name, and not an `<a name>`.
    pub fn is_id(&self, page: &Document) -> bool {
        self.target(page).is_some_and(|anchor| is_id(page.text, anchor))
    }

    /// What has to change in the CSS that stands at `span` of a text, if it styles the page.
    pub fn in_css(&self, text: &str, span: Span, is_id: bool) -> Restyling {
        let found = IdSelectors::find(&text[span], self.old);
        let selectors = if is_id { found.plain } else { Vec::new() };
        let rename =
            |name: Span| vec![Edit::replace(name.shifted(span.start), escape_id(self.new))];
        let mut changes: Vec<_> = selectors.into_iter().map(rename).collect();
        changes.extend(self.in_local_urls(text, span));
        let unclear = found.in_attributes.into_iter().map(|value| value.shifted(span.start));
        Restyling { changes, unclear: unclear.collect() }
    }

    /// As [`Self::in_css`], for the page's own `<style>` elements.
    pub fn in_style_elements(&self, page: &Document) -> Restyling {
        let mut all = Restyling::default();
        let is_id = self.is_id(page);
        for content in contents_of(STYLE, page) {
            let own = self.in_css(page.text, content, is_id);
            all.changes.extend(own.changes);
            all.unclear.extend(own.unclear);
        }
        all
    }

    /// Whether a script has the old name as a string or in a selector.
    pub fn is_in_script(&self, text: &str) -> bool {
        text.match_indices(self.old).any(|(at, _)| {
            let goes_on = text[at + self.old.len()..]
                .starts_with(|c: char| c.is_alphanumeric() || "-_".contains(c));
            text[..at].ends_with(['"', '\'', '`', '#']) && !goes_on
        })
    }

    /// Whether a page's own scripts or data attributes still name it after the change.
    pub fn is_in_embedded_code(&self, document: &Document) -> bool {
        let Some(dialect) = document.format.dialect() else { return false };
        let text = document.text;
        if contents_of(SCRIPT, document).into_iter().any(|script| self.is_in_script(&text[script]))
        {
            return true;
        }
        let names_it = |attribute: &Attribute| {
            self.is_in_attribute(&text[attribute.name_span], &text[attribute.value])
        };
        let mut tokenizer = Tokenizer::new(text, dialect);
        while let Some(token) = tokenizer.next() {
            if token.kind == TokenKind::StartTag && tokenizer.tag.attributes.iter().any(names_it) {
                return true;
            }
        }
        false
    }

    /// Whether a handler, a data attribute or an animation's timing has the old name.
    fn is_in_attribute(&self, name: &str, value: &str) -> bool {
        let is_event = |event: &str| {
            event.trim().strip_prefix(self.old).is_some_and(|rest| rest.starts_with('.'))
        };
        match &*name.to_ascii_lowercase() {
            "begin" | "end" => value.split(';').any(is_event),
            name => {
                (name.starts_with("on") || name.starts_with("data-")) && self.is_in_script(value)
            }
        }
    }

    fn references(&self, document: &Document) -> Vec<Vec<Edit>> {
        let Some(dialect) = document.format.dialect() else { return Vec::new() };
        let (text, mut tokenizer, mut changes) =
            (document.text, Tokenizer::new(document.text, dialect), Vec::new());
        while let Some(token) = tokenizer.next() {
            if token.kind != TokenKind::StartTag {
                continue;
            }
            for attribute in &tokenizer.tag.attributes {
                let name = &text[attribute.name_span];
                let sign = usize::from(
                    name.eq_ignore_ascii_case("usemap") && text[attribute.value].starts_with('#'),
                );
                if sign == 0 && !ID_LISTS.iter().any(|list| list.eq_ignore_ascii_case(name)) {
                    changes.extend(self.in_local_urls(text, attribute.value));
                    continue;
                }
                let mut start = attribute.value.start + sign;
                for word in
                    text[start..attribute.value.end].split(|c: char| c.is_ascii_whitespace())
                {
                    let span = Span::new(start, start + word.len());
                    changes.extend(
                        (value::decode(word) == self.old)
                            .then(|| rewrite_value(text, span, self.new, attribute.quote)),
                    );
                    start = span.end + 1;
                }
            }
        }
        changes
    }

    /// The changes to each `url(#old)` at `span` of a text.
    fn in_local_urls(&self, text: &str, span: Span) -> Vec<Vec<Edit>> {
        let names = LOCAL_URL.captures_iter(&text[span]).filter_map(|found| found.get(1));
        let is_old = |name: &regex::Match| {
            Fragment::parse(name.as_str()).is_some_and(|fragment| fragment.names(self.old))
        };
        let rename = |name: regex::Match| {
            let new = escape_fragment(self.new);
            let new = crate::language::html::rewrite::escape_for_notation(
                &new,
                Notation::Css(Quote::None),
                None,
            );
            let old = Span::new(name.start(), name.end()).shifted(span.start);
            vec![Edit::replace(old, new.replace('&', "%26"))]
        };
        names.filter(is_old).map(rename).collect()
    }
}

/// The content of each element that has this name and holds only text.
fn contents_of(name: Name, document: &Document) -> Vec<Span> {
    let Some(dialect) = document.format.dialect() else { return Vec::new() };
    let mut tokenizer = Tokenizer::new(document.text, dialect);
    let mut contents = Vec::new();
    let mut start = None;
    while let Some(token) = tokenizer.next() {
        contents.extend(start.map(|start| Span::new(start, token.span.start)));
        let opens = token.kind == TokenKind::StartTag && tokenizer.tag.name == name;
        start = opens.then_some(token.span.end);
    }
    contents
}

fn is_id(text: &str, anchor: &Anchor) -> bool {
    let before = text[..anchor.span.start]
        .trim_end_matches(|c: char| c.is_ascii_whitespace() || "=\"'".contains(c));
    before.ends_with(['d', 'D'])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    #[test]
    fn whatever_names_the_id_in_its_page_follows() {
        let page = "<input id=$><label for=$></label><p aria-labelledby='a $ olds' title=old>old<a href='#$:~:text=a'></a>\
            <svg><path fill=\"url('#$')\"/></svg><style>a { mask: url(#$) }</style><a href=other.html#old></a>";
        let fixture = Fixture::new(&format!(
            "//- /index.html\n{}\n//- /other.html\n<p id=old>",
            page.replace('$', "old")
        ));
        let renamed = fixture.edited(|document| {
            crate::text::combine(
                Renaming { page: document.file, old: "old", new: "new" }.changes(document),
            )
            .0
        });
        assert_eq!(renamed, page.replace('$', "new"));
    }

    #[test]
    fn an_id_outranks_an_earlier_name() {
        let fixture =
            Fixture::new("//- /index.html\n<a name=old></a><input id=old><label for=old>");
        let rename = |d: &Document| {
            crate::text::combine(Renaming { page: d.file, old: "old", new: "new" }.changes(d)).0
        };
        assert_eq!(fixture.edited(rename), "<a name=old></a><input id=new><label for=new>");
    }

    #[test]
    fn a_name_that_is_taken_or_unreachable_is_refused() {
        Fixture::new("//- /index.html\n<p id=old><a name=taken></a>").with_first(|document| {
            let is_valid =
                |new| Renaming { page: document.file, old: "old", new }.validate(document).is_ok();
            assert_eq!(
                ["fine", "100%", "taken", "", "a b", "top", "/a"].map(is_valid),
                [true, true, false, false, false, false, false]
            );
        });
    }
}
