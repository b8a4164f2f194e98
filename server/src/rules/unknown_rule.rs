use super::{Check, Context, Finding, Findings, Fix, Rule, Safety};
use crate::config::Severity;
use crate::language::page::has_template_syntax;
use crate::text::{Edit, quoted};

pub static RULE: Rule = Rule {
    name: "unknown-rule",
    default: Severity::Warning,
    manual: "A `linkwright-ignore` comment or attribute names a rule that does not exist.

The name silences nothing. Every word there is taken for a rule, so a reason needs a comment of its own.

Suggestion: the nearest rule.",
    check: Check::Page(check),
    fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    for suppression in &context.document.page.suppressions {
        let mut names = suppression.rules.iter().take_while(|(name, _)| !has_template_syntax(name));
        // Only the first, as the rest may be a sentence.
        if let Some((name, span)) = names.find(|(name, _)| Rule::named(name).is_none()) {
            let nearest = Rule::nearest(name);
            let name = quoted(name);
            findings.at(*span, format!("there is no rule {name}; the nearest is `{nearest}`"));
        }
    }
}

fn fixes(context: &Context, finding: &Finding) -> Vec<Fix> {
    let nearest = Rule::nearest(&context.document.text[finding.span]);
    let edits = vec![Edit::replace(finding.span, nearest)];
    Vec::from_iter(Fix::edit(format!("Change to `{nearest}`"), Safety::Suggestion, Some(edits)))
}

#[cfg(test)]
mod tests {
    use crate::fixture::{check_findings, check_fixes};

    #[test]
    fn names_are_checked_in_comments_and_attributes() {
        check_findings(
            "unknown-rule",
            "//- /index.html
            <!-- linkwright-ignore Missing-File, «dead-lnk» --><p><!-- linkwright-ignore all --><a href=a></a>
            <b data-linkwright-ignore='«generic»'></b><b data-linkwright-ignore=true data-proofer-ignore=yes></b>
            <b data-linkwright-ignore='{{ rules }}'></b>",
        );
    }

    #[test]
    fn the_nearest_rule_is_suggested() {
        check_fixes(
            "//- /index.html\n<!-- linkwright-ignore dead-lnk --><p>",
            &["<!-- linkwright-ignore dead-link --><p>"],
        );
    }

    #[test]
    fn all_names_every_rule() {
        check_findings(
            "missing-file",
            "//- /index.html\n<!-- linkwright-ignore all --><img src=a><img src=«b»>",
        );
    }
}
