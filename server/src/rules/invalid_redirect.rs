use crate::language::FileRole;

use super::{Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;

pub static RULE: Rule = Rule {
    name: "invalid-redirect",
    default: Severity::Warning,
    manual: "The host ignores a line of `_redirects`.

A rule is a source, a destination and perhaps a status. Cloudflare Pages takes fewer forms than Netlify
does. A destination that does not exist is a `missing-file`, and a loop is a `dead-link`.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    let document = context.document;
    if document.language.role() != FileRole::HostRules {
        return;
    }
    for (span, route) in context.site.router().lines_of(document.file, document.text) {
        if let Err(fault) = route {
            findings.at(span, format!("this rule is ignored: {fault}"));
        }
    }
}
