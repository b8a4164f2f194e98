//! One redirect or rewrite, and where it sends a URL.

use url::{Origin, Url};

use super::condition::Condition;
use super::groups::{name_at, split_group};
use super::host_files::VERCEL_FILE;
use super::source::PathPattern;
use crate::language::redirects::placeholders;

#[derive(Debug)]
pub struct Route {
    /// The file that holds it, as a message names it.
    pub file: &'static str,
    /// Its source as written.
    pub written: String,
    pub(super) origin: Option<Origin>,
    pub(super) source: PathPattern,
    /// The start of the paths that it leaves alone.
    pub(super) spared: Option<String>,
    pub(super) conditions: Vec<Condition>,
    pub destination: String,
    pub status: u16,
    /// Whether it applies even where a file could be served.
    pub is_forced: bool,
    /// Whether it applies only to some visitors.
    pub(super) is_conditional: bool,
    /// Whether later rules get the destination if no file is there.
    pub(super) goes_on: bool,
}

impl Route {
    pub(super) fn new(
        file: &'static str,
        written: &str,
        source: PathPattern,
        destination: &str,
    ) -> Self {
        Self {
            file,
            written: written.to_owned(),
            origin: None,
            source,
            spared: None,
            conditions: Vec::new(),
            destination: destination.to_owned(),
            status: 301,
            is_forced: false,
            is_conditional: false,
            goes_on: false,
        }
    }

    /// Whether it sends many paths to one page, as for an application that routes in the browser.
    pub(super) fn is_catch_all(&self) -> bool {
        let is_fixed =
            placeholders(&self.destination).next().is_none() && !self.destination.contains('$');
        self.status == 200 && self.source.is_open && is_fixed
    }

    /// Whether it sends some visitors away from any path, which says nothing of one link.
    pub(super) fn diverts_some_visitors(&self) -> bool {
        let is_everywhere =
            self.source.is_open && self.source.literals.iter().all(|text| text == "/");
        self.is_conditional && is_everywhere && (300..400).contains(&self.status)
    }

    /// Netlify drops the query that a rule has matched.
    pub(super) fn passes_query_on(&self) -> bool {
        self.conditions.is_empty() || self.file == VERCEL_FILE
    }

    /// The destination with its placeholders filled in, if the rule applies. `path` is decoded.
    pub(super) fn apply(&self, url: &Url, path: &str) -> Option<String> {
        if self.origin.as_ref().is_some_and(|origin| *origin != url.origin()) {
            return None;
        }
        if self.spared.as_ref().is_some_and(|start| url.path().starts_with(start)) {
            return None;
        }
        let mut values = self.source.captures(path)?;
        for condition in &self.conditions {
            values.extend(condition.captures(url)?);
        }
        if self.file == VERCEL_FILE {
            return Some(fill_groups(&self.destination, &values));
        }
        // These hosts replace plain text, so `:id` is also found in `:idea`.
        let fill =
            |text: String, (name, value): &(&str, String)| text.replace(&format!(":{name}"), value);
        let filled = values.iter().fold(self.destination.clone(), fill);
        // A value's own slash does not turn a path into `//host`.
        if filled.starts_with("//") && !self.destination.starts_with("//") {
            return Some(format!("/{}", filled.trim_start_matches('/')));
        }
        Some(filled)
    }
}

/// Puts values in place of `$1`, `$name` and `:name`, which may repeat its pattern and modifier.
fn fill_groups(template: &str, values: &[(&str, String)]) -> String {
    let mut filled = String::new();
    let mut rest = template;
    while let Some(at) = rest.find([':', '$']) {
        let sign = &rest[at..=at];
        let name = name_at(&rest[at + 1..]);
        let value = match (sign, name.parse::<usize>()) {
            // The whole match, which is called `0`, comes after the groups.
            ("$", Ok(number @ 1..)) => {
                let group = values.get(number - 1).filter(|(known, _)| *known != "0");
                Some(group.map_or("", |(_, value)| value))
            }
            (":", Ok(_)) => None,
            _ if name.is_empty() => None,
            _ => values.iter().find(|(known, _)| *known == name).map(|(_, value)| value.as_str()),
        };
        filled += &rest[..at];
        rest = &rest[at + 1 + name.len()..];
        let Some(value) = value else {
            filled.extend([sign, name]);
            continue;
        };
        filled += value;
        if sign == ":" {
            rest = split_group(rest).map_or(rest, |(_, after)| after);
            rest = rest.strip_prefix(['*', '+']).unwrap_or(rest);
        }
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_known_names_are_filled_in() {
        let values = [("id", "7".to_owned()), ("rest", String::new())];
        let fill = |template| fill_groups(template, &values);
        assert_eq!(fill("https://a:80/:id/:idea-$1?:id"), "https://a:80/7/:idea-7?7");
        assert_eq!(fill(r"/docs/:id(\d+)/:rest*"), "/docs/7/");
    }
}
