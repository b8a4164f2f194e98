//! Links that a host's own rules redirect for ever, which takes no request to find.

use crate::language::FileRole;

use crate::language::redirects::{self, placeholders};
use crate::rules::{Context, Findings};
use crate::site::Target;
use crate::text::quoted;

pub(super) fn check(context: &Context, findings: &mut Findings) {
    let site = context.site;
    let document = context.document;
    for (index, link) in document.page.links.iter().enumerate() {
        let route = match link.is_judged() {
            true if document.targets[index] == Target::Unknown => {
                site.router().redirect_loop(&document.base, &link.url)
            }
            // A forced rule that matches its own destination loops for any value, so one is tried.
            false if document.language.role() == FileRole::HostRules => {
                sample(&document.text[link.tag])
                    .and_then(|url| site.router().redirect_loop(&document.base, &url))
                    .filter(|route| route.is_forced)
            }
            _ => None,
        };
        if let Some(route) = route {
            let source = quoted(&route.written);
            let file = quoted(route.file);
            findings.at_link(index, format!("it redirects in a loop, through {source} in {file}"));
        }
    }
}

/// The destination of a rule that redirects, with a value for each placeholder.
fn sample(rule: &str) -> Option<String> {
    let line = redirects::lines(rule).next()?.1.ok().filter(|line| line.status != Some(200))?;
    let destination = &rule[line.destination?];
    let mut url = String::new();
    let mut done = 0;
    for (at, name) in placeholders(destination) {
        url.extend([&destination[done..at], "x"]);
        done = at + 1 + name.len();
    }
    Some(url + &destination[done..])
}
