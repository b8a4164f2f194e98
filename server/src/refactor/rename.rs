//! What has to change when an anchor gets another name.

use anyhow::{Result, ensure};

use crate::language::page::{
    Anchor, AnchorOrigin, Fragment, Link, UrlParts, escape_fragment, has_template_syntax,
};
use crate::language::{NewName, References};
use crate::site::{AnchorKey, Document, FileId, Site, Target};
use crate::text::{Edit, Span, quoted};

pub struct Renaming<'a> {
    pub page: FileId,
    pub old: &'a str,
    pub new: &'a str,
}

impl Renaming<'_> {
    /// Refuses a new name that is taken, or that no link could reach.
    pub fn validate(&self, page: &Document) -> Result<()> {
        let name = quoted(&page.site.name(self.page));
        let new = quoted(self.new);
        let has = |anchor| page.outline.has_anchor(AnchorKey::new(anchor));
        ensure!(has(self.old), "{name} has no anchor {}", quoted(self.old));
        ensure!(!has(self.new), "{name} has an anchor {new} already");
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
        namesakes.min_by_key(|anchor| anchor.origin == AnchorOrigin::LinkName)
    }

    /// The changes to the old name on the element at `tag`.
    pub fn in_tag(&self, document: &Document, tag: Span) -> Vec<Vec<Edit>> {
        let anchors = document.page.anchors.iter();
        let anchors = anchors.filter(|anchor| anchor.tag == tag && anchor.name == self.old);
        anchors
            .map(|anchor| document.language.rename_anchor(document.text, anchor, self.new))
            .collect()
    }

    /// The changes in one document: to links that land on the anchor, and in its own page to the
    /// anchor and whatever names it.
    pub fn changes(&self, document: &Document) -> Vec<Vec<Edit>> {
        let mut changes = Vec::new();
        for (link, &target) in document.page.links.iter().zip(&document.targets) {
            changes.extend(self.in_link(document, link, document.site, target));
        }
        if document.file == self.page
            && let Some(target) = self.target(document)
        {
            changes.extend(self.in_tag(document, target.tag));
            changes.extend(self.references(document, target.origin).changes);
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
        let parts = UrlParts::new(&link.url);
        let new = escape_fragment(self.new);
        document.rewrite(link, &format!("{}#{new}{}", parts.before_fragment(), parts.directive()))
    }

    /// What else names the anchor, in its page or in a stylesheet for that.
    pub fn references(&self, document: &Document, origin: AnchorOrigin) -> References {
        document
            .language
            .references(document.text, NewName { old: self.old, new: self.new, origin })
    }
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
