use super::repeats::Repeat;
use super::{Check, Context, Findings, Rule};
use crate::config::Severity;

pub static RULE: Rule = Rule {
    name: "duplicate-link",
    default: Severity::Hint,
    manual: "An earlier link in the page has the same text and the same target.

Targets are compared as resolved, so `./a.html` and `a.html` are one. Texts without a letter, such as
`¶`, are left alone.

Suggestions: removing the link, with or without its content.",
    check: Check::Page(check),
    fixes: |context, finding| context.removals(finding),
};

fn check(context: &Context, findings: &mut Findings) {
    let cause = super::Cause::from("an earlier link in this page has the same text and target");
    for link in context.repeats(Repeat::Duplicate) {
        findings.at_link(link, cause.clone());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_and_target_are_compared_as_a_reader_meets_them() {
        crate::fixture::check_findings(
            "duplicate-link",
            "//- /index.html
            <a href=a.html>R&amp;D lab</a> <a href=«./a.html»><b>R&D</b>  lab</a> <a href=a.html>Other</a>
            <a href=a.html#top>R&D lab</a> <a href=«/a.html#top»><img alt='R&D lab'></a> <a href=#>¶</a><a href=#>¶</a>
            //- /a.html",
        );
    }
}
