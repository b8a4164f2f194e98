use foldhash::{HashMap, HashMapExt};

use super::{Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;
use crate::language::FileRole;
use crate::language::page::AnchorOrigin;
use crate::language::page::has_template_syntax;
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "duplicate-id",
    default: Severity::Warning,
    manual: "Two anchors in a page share a name.

A link can only reach the first. An `id` and a `name` on one element are one anchor. In a template,
where the two may stand in different branches, the finding is `info`.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    let page = &context.document.page;
    // Drawing programs repeat ids that nothing asks for, and a component shows one of its branches.
    if context.document.language.role() != FileRole::Page {
        return;
    }
    // An outline has each name once.
    if context.document.base.built.is_none()
        && context.document.outline.anchors.len() == page.anchors.len()
    {
        return;
    }
    let mut last_tags = HashMap::with_capacity(page.anchors.len());
    for anchor in &page.anchors {
        // Writers pin a heading's slug with an anchor of the same name.
        if anchor.origin == AnchorOrigin::Slug {
            continue;
        }
        let is_repeat =
            last_tags.insert(&*anchor.name, anchor.tag).is_some_and(|last| last != anchor.tag);
        if is_repeat && !has_template_syntax(&anchor.name) {
            let message = format!("an earlier anchor is called {} too", quoted(&anchor.name));
            let finding = findings.at(anchor.span, message);
            if page.is_template {
                finding.at_most(Severity::Info);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_later_anchor_of_a_name_is_flagged_once() {
        crate::fixture::check_findings(
            "duplicate-id",
            "//- /index.html
            <a id=a name=a></a><a id=«a» name=a></a><p id=A><p id=b><a name=«b»></a><input name=b>
            <p id={{x}}><p id={{x}}><template><p id=b></template>",
        );
    }
}
