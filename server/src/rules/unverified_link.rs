use super::dead_link::reason;
use super::{Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;
use crate::language::page::Fragment;
use crate::site::{Verdict, address};
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "unverified-link",
    default: Severity::Warning,
    manual: "Whether the link works cannot be told now.

The server timed out, refused the connection, has a TLS fault, kept saying 429 or 5xx, wants a login
(401, 403), or keeps robots out; or its page broke off before the link's anchor. A visitor may well get
through. Use `--accept` for statuses that you know to be harmless, `host-headers` to log in, and
`--timeout` or `--delay` for a slow server.",
    check: Check::Page(check),
    fixes: no_fixes,
};

fn check(context: &Context, findings: &mut Findings) {
    for (index, url, answer) in context.document.answered_links() {
        let page = || quoted(&address(&url));
        if answer.verdict == Verdict::Unverified {
            let message = format!("cannot tell whether {} works: {}", page(), reason(&answer));
            findings.at_link(index, message);
        } else if let Some(why) = &answer.cut_short
            && let Some(fragment) =
                context.document.page.links[index].fragment().and_then(Fragment::parse)
            && answer.shows_no(&fragment)
            && !context.site.filter.ignores_fragment(&fragment.name)
        {
            let anchor = quoted(&format!("#{}", fragment.name));
            let message = format!("cannot tell whether {} has the anchor {anchor}: {why}", page());
            findings.at_link(index, message);
        }
    }
}
