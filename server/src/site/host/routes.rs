//! A host's redirect and rewrite rules, and finding the first that applies among thousands.

use std::sync::Arc;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use foldhash::HashMap;
use percent_encoding::{percent_decode_str, utf8_percent_encode};
use url::{Origin, Url};

use super::IN_PATH;
use super::source::PathPattern;
use crate::config::Host;
use crate::language::redirects::{self, Line, placeholders};

#[derive(Debug)]
pub struct Route {
    /// The file that holds it, as a message names it.
    pub file: &'static str,
    /// Its source as written.
    pub written: String,
    pub(super) origin: Option<Origin>,
    pub(super) source: PathPattern,
    /// What the query must hold: a value, or a `:name` for any.
    pub(super) parameters: Vec<(String, String)>,
    pub destination: String,
    pub status: u16,
    /// Whether it applies even where a file could be served.
    pub is_forced: bool,
    /// Whether it applies only to some visitors.
    pub(super) is_conditional: bool,
}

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

impl Route {
    /// A rule in Netlify's notation, which takes no notice of a final slash.
    pub(super) fn new(
        file: &'static str,
        source: &str,
        destination: &str,
        host: Option<Host>,
    ) -> Self {
        let url = Url::parse(source).ok();
        let path = url.as_ref().map_or(source, Url::path).split('#').next().unwrap_or_default();
        Self {
            file,
            written: source.to_owned(),
            origin: url.as_ref().map(Url::origin),
            source: PathPattern::with_splats(path, host != Some(Host::CloudflarePages)),
            parameters: Vec::new(),
            destination: destination.to_owned(),
            status: 301,
            is_forced: false,
            is_conditional: false,
        }
    }

    /// The rule on a line of `_redirects`. `Err` says why the host ignores the line.
    pub fn of_line(text: &str, line: &Line, host: Option<Host>) -> Result<Self, &'static str> {
        let destination = line.destination.map_or("", |span| &text[span]);
        let parameters = line.parameters.iter().map(|&(key, value)| (key.into(), value.into()));
        let mut route = Self {
            parameters: parameters.collect(),
            status: line.status.unwrap_or(301),
            is_forced: line.is_forced,
            is_conditional: line.is_conditional,
            ..Self::new(redirects::FILE_NAME, line.source, destination, host)
        };
        if host == Some(Host::CloudflarePages) {
            if let Some(fault) = route.fault_on_cloudflare() {
                return Err(fault);
            }
            route.status = line.status.unwrap_or(302);
            // Cloudflare drops this one rule, and serves the home page for missing paths anyway.
            route.is_forced = !(line.source == "/*" && destination == "/index.html");
        } else if host == Some(Host::Netlify)
            && line.source.trim_end_matches(['*', '/']).contains('*')
        {
            return Err("Netlify takes `*` only at the end of a source");
        }
        Ok(route)
    }

    fn fault_on_cloudflare(&self) -> Option<&'static str> {
        let faults = [
            (self.origin.is_some(), "Cloudflare Pages takes only a path as a source"),
            (self.written.matches('*').count() > 1, "Cloudflare Pages takes only one `*`"),
            (
                self.is_conditional || !self.parameters.is_empty(),
                "Cloudflare Pages has no conditions or query parameters",
            ),
            (
                !matches!(self.status, 200 | 301..=303 | 307 | 308),
                "Cloudflare Pages knows only the statuses 200, 301, 302, 303, 307 and 308",
            ),
            (
                self.status == 200 && !self.destination.starts_with('/'),
                "Cloudflare Pages rewrites only to a path",
            ),
        ];
        faults.into_iter().find_map(|(is_at_fault, fault)| is_at_fault.then_some(fault))
    }

    /// Whether it sends many paths to one page, as for an application that routes in the browser.
    pub(super) fn is_catch_all(&self) -> bool {
        let is_fixed =
            placeholders(&self.destination).next().is_none() && !self.destination.contains('$');
        self.status == 200 && self.source.is_open && is_fixed
    }

    /// The destination with its placeholders filled in, if the rule applies.
    fn apply(&self, url: &Url, path: &str) -> Option<String> {
        if self.origin.as_ref().is_some_and(|origin| *origin != url.origin()) {
            return None;
        }
        let escape = |value: &str| utf8_percent_encode(value, IN_PATH).to_string();
        let captures = self.source.captures(path)?;
        let mut values: Vec<_> =
            captures.into_iter().map(|(name, value)| (name, escape(value))).collect();
        for (key, wanted) in &self.parameters {
            let (_, value) = url.query_pairs().find(|(name, _)| name == key)?;
            match wanted.strip_prefix(':') {
                Some(name) => values.push((name, escape(&value))),
                None if *wanted == value => {}
                None => return None,
            }
        }
        Some(fill(&self.destination, &values))
    }
}

/// Puts values in place of `:name`, `:name*`, `:name+`, `$name` and `$1`.
fn fill(template: &str, values: &[(&str, String)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find([':', '$']) {
        let before = &rest[..at];
        let sign = &rest[at..=at];
        let after = &rest[at + 1..];
        let end = after.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let name = &after[..end.unwrap_or(after.len())];
        let value = match (sign, name.parse::<usize>()) {
            ("$", Ok(number @ 1..)) => values.get(number - 1),
            (":", Ok(_)) => None,
            _ => values.iter().find(|(known, _)| *known == name),
        };
        rest = &after[name.len()..];
        match value {
            Some((_, value)) => {
                // An empty `/:name*` takes its slash with it.
                let is_gone = value.is_empty() && rest.starts_with('*') && filled.len() + at > 1;
                let before =
                    if is_gone { before.strip_suffix('/').unwrap_or(before) } else { before };
                filled.extend([before, value]);
                rest = rest.strip_prefix(['*', '+']).unwrap_or(rest);
            }
            None => filled.extend([before, sign, name]),
        }
    }
    filled + rest
}

impl Routes {
    pub(in crate::site) fn new(mut all: Vec<Arc<Route>>) -> Self {
        // A link has to work for every visitor, so a rule for some of them is the last resort.
        all.retain(|route| !route.destination.is_empty());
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

    /// The first rule for `url`, and where it leads. A file there shadows all but forced rules.
    pub(in crate::site) fn first(&self, url: &Url, is_shadowed: bool) -> Option<(&Route, String)> {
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
        let routes = candidates.into_iter().map(|index| &*self.all[index]);
        routes
            .filter(|route| !is_shadowed || (route.is_forced && !route.is_conditional))
            .find_map(|route| Some((route, route.apply(url, &path)?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_filled_in() {
        let values = [("id", "7".to_owned()), ("rest", String::new())];
        assert_eq!(fill("https://a:80/:id/:idea-$1?:id", &values), "https://a:80/7/:idea-7?7");
        assert_eq!(fill("/docs/:rest*", &values), "/docs");
        assert_eq!(fill("/:rest*", &values), "/");
    }
}
