use super::finding::Findings;
use super::{Check, Context, Rule, no_fixes};
use crate::config::Severity;

pub static RULE: Rule = Rule {
    name: "unknown-link",
    default: Severity::Hint,
    manual: "The files at hand cannot show whether a Markdown link works.

It climbs out of the repository into GitHub's own pages, as `../../issues` does, or it leads into a
submodule that is not checked out, or to a part of the repository above the root.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    for (index, ..) in
        context.document.links().filter(|&(.., target)| context.document.is_unknown(target))
    {
        findings.at_link(index, "this leads beyond the files at hand, so it is not checked");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn flags_links_into_githubs_own_pages() {
        crate::fixture::check_findings(
            "unknown-link",
            "//- /a.md\n[a](«../../issues») [b](d/b.md)\n//- /d/b.md\n[a](../a.md) [b](«../../../wiki»)",
        );
    }
}
