use std::cmp::Reverse;
use std::sync::OnceLock;

use foldhash::HashMap;

use super::overview::{Pairing, key};
use super::{Cause, Check, Context, Findings, Rule, no_fixes};
use crate::config::Severity;
use crate::site::Site;
use crate::text::quoted;

pub static RULE: Rule = Rule {
    name: "inconsistent-text",
    default: Severity::Off,
    manual: "Across the site, one text leads to several targets, or one target goes by several texts.

Readers learn a site faster when each name means one place. The commonest pairing is taken as right and
the others are flagged. Generic, navigation and contact phrases and links within a page are left out.",
    check: Check::Phrases(check),
    fixes: no_fixes,
};

/// The commonest pairing of each text that has several destinations, and of each destination
/// that has several texts.
#[derive(Default)]
pub(super) struct Usage {
    by_text: HashMap<u64, Usual>,
    by_destination: HashMap<u64, Usual>,
}

struct Usual {
    /// An index into the overview's pairings.
    pairing: usize,
    /// The key of the pairing's other side.
    other_side: u64,
    cause: OnceLock<Cause>,
}

impl Usage {
    pub(super) fn new(pairings: &[Pairing], site: &Site) -> Self {
        // Ties are settled in a way that does not depend on the order of reading.
        let rank = |&(_, index): &(u64, usize)| {
            let Pairing { links, text, destination, .. } = &pairings[index];
            let path = destination.file.map(|file| site.path(file).as_os_str());
            (Reverse(links), text, path, &destination.rest)
        };
        let usual = |sides: fn(&Pairing) -> (u64, u64)| {
            let mut keyed: Vec<_> =
                pairings.iter().map(|pairing| sides(pairing).0).zip(0..).collect();
            keyed.sort_unstable();
            let varied = keyed.chunk_by(|a, b| a.0 == b.0).filter(|variants| variants.len() > 1);
            let commonest = varied.filter_map(|variants| variants.iter().copied().min_by_key(rank));
            let usual = |pairing: usize| Usual {
                pairing,
                other_side: sides(&pairings[pairing]).1,
                cause: OnceLock::new(),
            };
            commonest.map(|(key, pairing)| (key, usual(pairing))).collect()
        };
        Self {
            by_text: usual(|pairing| (pairing.text_key, pairing.destination_key)),
            by_destination: usual(|pairing| (pairing.destination_key, pairing.text_key)),
        }
    }
}

fn check(context: &Context, findings: &mut Findings) {
    let overview = context.checker.overview.read().clone();
    let Usage { by_text, by_destination } = &overview.usage;
    let sides = |usual: &Usual| {
        let Pairing { text, destination, .. } = &overview.pairings[usual.pairing];
        (quoted(text), quoted(&destination.describe(context.site)))
    };
    for (label, destination) in context.naming_links() {
        let text = key(label.text);
        let of_text = by_text.get(&text).filter(|usual| usual.other_side != destination);
        let of_destination =
            || by_destination.get(&destination).filter(|usual| usual.other_side != text);
        let Some(usual) = of_text.or_else(of_destination) else { continue };
        let state = || match (sides(usual), of_text) {
            ((text, destination), Some(_)) => {
                format!("elsewhere the text {text} leads to {destination}").into()
            }
            ((text, destination), None) => {
                format!("elsewhere {destination} is called {text}").into()
            }
        };
        findings.at_link(label.link, usual.cause.get_or_init(state).clone());
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_rarer_pairing_is_flagged_in_both_directions() {
        crate::fixture::check_findings(
            "inconsistent-text",
            "//- /index.html
            <a href=a.html>Install</a> <a href=«b.html»>Install</a> <a href=«a.html»>Set-up</a> <a href=a.html>next</a>
            //- /sub/index.html
            <a href=../a.html>Install</a>
            //- /a.html
            //- /b.html",
        );
    }
}
