//! The pages that a crawl asked for in vain.

use std::collections::BTreeMap;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use url::Url;

use crate::language::{self};

use super::{End, Ledger, Role, Visit, Visited};
use crate::language::is_template_name;
use crate::site::{FailedPage, Verdict, address};
use crate::source::net::{Failure, Signs};

/// For each address that gave no content, whether it was wanted as one of the site's pages.
#[derive(Default)]
pub(super) struct Failures(HashMap<Box<str>, bool>);

impl Failures {
    pub fn note(&mut self, visit: &Visit, outcome: &Visited) {
        if is_without_content(outcome) {
            let is_page = matches!(visit.role, Role::Root | Role::Page) && visit.place.offsite == 0;
            *self.0.entry(visit.address.clone()).or_default() |= is_page;
        }
    }

    /// The ledger also holds what failed before a crawl was resumed.
    pub fn pages(
        &self,
        ledger: &dyn Ledger,
        signs: Signs,
    ) -> Result<BTreeMap<Box<str>, FailedPage>> {
        let mut failed = BTreeMap::new();
        let mut redirected_to = HashSet::<Box<str>>::default();
        ledger.outcomes(&mut |own, outcome| {
            if !is_without_content(&outcome) || self.0.get(own) == Some(&false) || !may_be_page(own)
            {
                return Ok(());
            }
            let end = End::of(ledger, Some(outcome))?;
            let answer = end.answer(signs);
            let is_offline = matches!(
                end.outcome,
                Some(Visited::Failed(Failure::NoNetwork(_) | Failure::NoSuchHost))
            );
            if is_offline || matches!(answer.verdict, Verdict::Dead | Verdict::Unverified) {
                redirected_to.extend(answer.redirect.map(|redirect| address(&redirect.to).into()));
                let is_dead = answer.verdict == Verdict::Dead;
                failed.insert(own.into(), FailedPage { reason: answer.reason, is_dead });
            }
            Ok(())
        })?;
        // `/a` and the `/a/` that it leads to are one page; all that lead to one error page are many.
        failed.retain(|own, _| !redirected_to.contains(own));
        Ok(failed)
    }
}

fn is_without_content(outcome: &Visited) -> bool {
    !matches!(outcome, Visited::Content(_) | Visited::LeftOut(_))
}

/// With no answer, only the name tells a page from a download.
fn may_be_page(address: &str) -> bool {
    let Ok(url) = Url::parse(address) else { return false };
    let name = url.path().rsplit('/').next().unwrap_or_default();
    language::for_file(name.as_bytes()).is_some_and(|language| language.is_page())
        || is_template_name(name.as_bytes())
        || mime_guess::from_path(name).is_empty()
}
