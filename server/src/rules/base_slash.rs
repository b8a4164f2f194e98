use super::{Check, Context, Findings, Rule};
use crate::config::Severity;
use crate::site::spelling;

pub static RULE: Rule = Rule {
    name: "base-slash",
    default: Severity::Hint,
    manual: "The link names a bare host without its slash.

A browser treats `https://example.com` and `https://example.com/` alike, so this is only for
consistency.

Safe fix, when the rule is selected: adding the slash.",
    check: Check::Page(check),
    fixes: |context, finding| context.respelled(finding, spelling::slashed_host),
};

fn check(context: &Context, findings: &mut Findings) {
    for (index, ..) in context.document.links() {
        if spelling::slashed_host(context.document, index).is_some() {
            findings.at_link(index, "this host lacks its final slash");
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_bare_web_host_gains_a_slash() {
        crate::fixture::check_findings(
            "base-slash",
            "//- /index.html
            <a href=«https://example.com»>a</a> <a href='«//example.com:8080?a»'>b</a>
            <a href=https://example.com/a>c</a> <a href=irc://example.com>d</a>",
        );
    }
}
