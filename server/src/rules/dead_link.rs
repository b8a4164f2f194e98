mod loops;

use super::{Check, Context, Findings, Rule};
use crate::config::Severity;
use crate::site::{Answer, Verdict, address};
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "dead-link",
    default: Severity::Error,
    manual: "An external link is certainly dead, or a link redirects in a loop.

Only these are certain: the server says 404 or 410; the host does not exist, while another host's name
resolved in the same run; there is no end after 20 redirects. Every other fault is `unverified-link`.
External links are requested only with `--external`. A loop in `_redirects` is found without any request.

Suggestions: removing the link, with or without its content.",
    check: Check::Page(check),
    fixes: |context, finding| context.removals(finding),
};

fn check(context: &Context, findings: &mut Findings) {
    loops::check(context, findings);
    for (index, url, answer) in context.document.answered_links() {
        if answer.verdict == Verdict::Dead {
            findings
                .at_link(index, format!("{} is dead: {}", quoted(&address(&url)), reason(&answer)));
        }
    }
}

/// The answer's reason, with the place that gave it if that is another.
pub(super) fn reason(answer: &Answer) -> String {
    match &answer.redirect {
        Some(redirect) => {
            format!("{}, after a redirect to {}", answer.reason, quoted(&address(&redirect.to)))
        }
        None => answer.reason.clone(),
    }
}
