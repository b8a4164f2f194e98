use super::finding::Findings;
use super::{Check, Context, Rule, no_fixes};
use crate::config::Severity;

pub static RULE: Rule = Rule {
    name: "unknown-link",
    default: Severity::Hint,
    manual: "The files at hand cannot show whether a link works.

In Markdown, it climbs out of the repository into GitHub's own pages, as `../../issues` does, or it leads into a submodule that is not checked out, or to a part of the repository above the root. In a site generator's sources, a plugin, a theme or a step before the build may make its target.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    for (index, ..) in
        context.document.links().filter(|&(.., target)| context.document.is_unknown(target))
    {
        let message = match context.document.base.built {
            Some(_) => "only the build can tell whether this works, so it is not checked",
            None => "this leads beyond the files at hand, so it is not checked",
        };
        findings.at_link(index, message);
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
