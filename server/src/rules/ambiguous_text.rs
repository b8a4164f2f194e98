use super::repeats::Repeat;
use super::{Check, Context, Findings, Rule};
use crate::config::Severity;

pub static RULE: Rule = Rule {
    name: "ambiguous-text",
    default: Severity::Hint,
    manual: "An earlier link in the page has the same text, but another target.

Someone who hears or scans only the links cannot tell the two apart.

Suggestion: the target's heading or title as the text.",
    check: Check::Page(check),
    fixes: |context, finding| Vec::from_iter(context.retitle(finding)),
};

fn check(context: &Context, findings: &mut Findings) {
    let cause =
        super::Cause::from("an earlier link in this page has the same text, but leads elsewhere");
    for link in context.repeats(Repeat::Ambiguous) {
        findings.at_link(link, cause.clone());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_new_target_of_a_text_is_flagged_once() {
        crate::fixture::check_findings(
            "ambiguous-text",
            "//- /index.html
            <a href=a.html>Guide</a> <a href=«b.html»>Guide</a> <a href=b.html>Guide</a> <a href=./a.html>Guide</a>
            //- /a.html
            //- /b.html
            <title>Second guide</title>",
        );
    }
}
