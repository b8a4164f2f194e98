use super::{Check, Context, Findings, Rule};
use crate::config::Severity;
use crate::language::page::Notation;
use crate::site::Target;

pub static RULE: Rule = Rule {
    name: "invalid-url",
    default: Severity::Error,
    manual: "A browser cannot parse the URL.

Examples are `http://exa mple.com/`, a port that is no number, and an unquoted CSS `url()` that holds a
space or a quote. A `srcset` candidate that a browser drops is only a warning, as another may serve.",
    check: Check::Page(check),
    fixes: |context, finding| context.removals(finding),
};

const DROPPED_CANDIDATE: &str = "a browser drops this image: write a space in its URL as `%20`, \
    and after it only a size such as `480w` or `2x`";

fn check(context: &Context, findings: &mut Findings) {
    for (index, link, target) in context.document.links() {
        let is_candidate = target == Target::Invalid(None) && link.notation == Notation::Candidate;
        let message = match target {
            _ if is_candidate => DROPPED_CANDIDATE.to_owned(),
            Target::Invalid(Some(error)) => format!("a browser cannot parse this URL: {error}"),
            Target::Invalid(None) => {
                "a browser drops this `url()`; put the URL in quotes".to_owned()
            }
            _ => continue,
        };
        let finding = findings.at_link(index, message);
        if context.document.page.is_template {
            finding.at_most(Severity::Info);
        } else if is_candidate {
            finding.at_most(Severity::Warning);
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_the_url_standard_refuses_is_invalid() {
        crate::fixture::check_findings(
            "invalid-url",
            r#"//- /index.html
            <a href="«http://exa mple.com/»">a</a> <a href="«http://example.com:port/»">b</a> <a href="«https://»">c</a>
            <a href="https://example.com/a b">d</a> <a href="tel:+1 555">e</a> <p style="background: url(«a b.png»)">
            <img srcset="«my» pic.png 2x, a.png 2x, «b.png» 480px"><template><img srcset="c.png 1X"></template>"#,
        );
    }
}
