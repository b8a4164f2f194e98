//! Finds the first of a host's rules that applies, among thousands.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;
use percent_encoding::percent_decode_str;
use url::Url;

use super::Route;

#[derive(Default)]
pub struct Routes {
    all: Vec<Arc<Route>>,
    has_forced: bool,
    by_path: HashMap<String, Vec<usize>>,
    /// Finds each pattern by its rarest literal, so that a path meets only a few of them.
    literals: Option<AhoCorasick>,
    by_literal: Vec<Vec<usize>>,
    without_literal: Vec<usize>,
}

impl Routes {
    pub(in crate::site) fn new(mut all: Vec<Arc<Route>>) -> Self {
        // A link has to work for every visitor, so a rule for some of them is the last resort.
        all.retain(|route| !route.destination.is_empty() && !route.diverts_some_visitors());
        all.sort_by_key(|route| route.is_conditional);
        let mut routes = Self::default();
        let mut uses = HashMap::<&str, usize>::default();
        let patterns = all.iter().filter(|route| route.source.only_path().is_none());
        for text in patterns.flat_map(|route| &route.source.literals) {
            *uses.entry(text).or_default() += 1;
        }

        let mut by_literal = HashMap::<&str, Vec<usize>>::default();
        for (index, route) in all.iter().enumerate() {
            let literals = route.source.literals.iter();
            let list = if let Some(path) = route.source.only_path() {
                routes.by_path.entry(path.to_owned()).or_default()
            } else if let Some(rarest) =
                literals.min_by_key(|text| (uses[text.as_str()], !text.len()))
            {
                by_literal.entry(rarest).or_default()
            } else {
                &mut routes.without_literal
            };
            list.push(index);
        }
        let (literals, lists): (Vec<_>, Vec<_>) = by_literal.into_iter().unzip();
        // The default kind takes longer to build than all of a small site's searches.
        let mut builder = AhoCorasick::builder();
        routes.literals =
            builder.kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(literals).ok();
        let has_forced = all.iter().any(|route| route.is_forced);
        Self { by_literal: lists, has_forced, all, ..routes }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether the source of a rule that leads somewhere starts in the folder `path`.
    pub(super) fn has_any_below(&self, path: &str) -> bool {
        let folder = percent_decode_str(path).decode_utf8_lossy();
        let is_within =
            |start: &String| start.starts_with(&*folder) || *start == folder.trim_end_matches('/');
        self.all
            .iter()
            .any(|route| route.status < 400 && route.source.literals.first().is_some_and(is_within))
    }

    /// The rule that answers for `url`, and where it leads. A file there shadows all but forced
    /// rules. `is_served` says whether a rewrite finds something.
    pub(in crate::site) fn first(
        &self,
        url: &Url,
        is_shadowed: bool,
        is_served: impl Fn(&Url) -> bool,
    ) -> Option<(&Route, String)> {
        let (mut index, mut destination) = self.first_from(0, url, is_shadowed)?;
        while self.all[index].goes_on
            && let Ok(next) = url.join(&destination)
            && !is_served(&next)
            && let Some(later) = self.first_from(index + 1, &next, false)
        {
            (index, destination) = later;
        }
        Some((&self.all[index], destination))
    }

    fn first_from(&self, start: usize, url: &Url, is_shadowed: bool) -> Option<(usize, String)> {
        if self.is_empty() || (is_shadowed && !self.has_forced) {
            return None;
        }
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let found = self.literals.iter().flat_map(|all| all.find_overlapping_iter(&*path));
        let mut held: Vec<_> = found.map(|found| found.pattern()).collect();
        held.sort_unstable();
        held.dedup();
        let lists = held.into_iter().map(|literal| &self.by_literal[literal]);
        let lists = lists
            .chain(self.by_path.get(path.trim_end_matches('/')))
            .chain([&self.without_literal]);
        let mut candidates: Vec<usize> = lists.flatten().copied().collect();
        candidates.sort_unstable();
        let is_eligible =
            |route: &Route| !is_shadowed || (route.is_forced && !route.is_conditional);
        candidates
            .into_iter()
            .filter(|&index| index >= start && is_eligible(&self.all[index]))
            .find_map(|index| Some((index, self.all[index].apply(url, &path)?)))
    }
}
