//! The settings and rules in `vercel.json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::host_files::{VERCEL_FILE, from_root};
use super::source::PathPattern;
use super::{Hosting, Route};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct VercelFile {
    clean_urls: bool,
    trailing_slash: Option<bool>,
    redirects: Vec<VercelRule>,
    routes: Vec<VercelRoute>,
    rewrites: Vec<VercelRule>,
}

#[derive(Deserialize)]
struct VercelRule {
    source: String,
    destination: String,
    has: Option<IgnoredAny>,
    missing: Option<IgnoredAny>,
}

/// An entry of the older `routes`: a rule, or the start of a phase.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct VercelRoute {
    handle: Option<String>,
    #[serde(alias = "source")]
    src: Option<String>,
    #[serde(alias = "destination")]
    dest: Option<String>,
    #[serde(alias = "statusCode")]
    status: Option<u16>,
    headers: BTreeMap<String, Value>,
    methods: Option<Vec<String>>,
    #[serde(rename = "continue")]
    continues: bool,
    check: bool,
    case_sensitive: bool,
    has: Option<IgnoredAny>,
    missing: Option<IgnoredAny>,
}

impl Hosting {
    pub(super) fn read_vercel(&mut self, text: &str) -> Result<(), String> {
        let file: VercelFile = serde_json::from_str(text).map_err(|error| error.to_string())?;
        self.conventions.final_slash = file.trailing_slash;
        self.conventions.drops_extension = file.clean_urls;
        self.conventions.extensions.extend(file.clean_urls.then(|| ".html".to_owned()));
        for rule in file.redirects {
            self.routes.push(Arc::new(Route { status: 308, is_forced: true, ..rule.route()? }));
        }
        let mut phase = None;
        for entry in &file.routes {
            phase = entry.handle.as_deref().or(phase);
            // Rules come before files until a phase says otherwise. These two follow the answer.
            if matches!(phase, Some("hit" | "error")) {
                continue;
            }
            match entry.route() {
                Ok(route) => self.routes.extend(
                    route.map(|route| Arc::new(Route { is_forced: phase.is_none(), ..route })),
                ),
                // Its dialect is not ours, so the host may well accept it.
                Err(why) => {
                    self.notes.push(format!("a route in {VERCEL_FILE} is not followed: {why}"))
                }
            }
        }
        for rule in file.rewrites {
            self.routes.push(Arc::new(Route { status: 200, ..rule.route()? }));
        }
        Ok(())
    }
}

impl VercelRule {
    fn route(&self) -> Result<Route, String> {
        Ok(Route {
            source: PathPattern::with_groups(&self.source)
                .map_err(|why| no_pattern(&self.source, &why))?,
            is_conditional: self.has.is_some() || self.missing.is_some(),
            ..Route::new(VERCEL_FILE, &self.source, &self.destination, None)
        })
    }
}

impl VercelRoute {
    /// `None` for an entry that does not decide what a link gets.
    fn route(&self) -> Result<Option<Route>, String> {
        let is_get = |method: &String| method.eq_ignore_ascii_case("GET");
        if self.methods.as_ref().is_some_and(|methods| !methods.iter().any(is_get)) {
            return Ok(None);
        }
        let Some(written) = self.src.as_deref() else { return Ok(None) };
        let source = PathPattern::with_regex(&with_plain_classes(written), self.case_sensitive)
            .map_err(|why| no_pattern(written, &why))?;
        let status = self.status.unwrap_or(200);
        let location = self.headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("location"));
        let location = location.and_then(|(_, value)| value.as_str());
        let destination = match (location, &self.dest) {
            (Some(location), _) if (300..400).contains(&status) => location.to_owned(),
            (_, Some(destination)) => from_root(destination),
            (None, None) if self.continues => return Ok(None),
            // It ends the search, and the path is served as it is.
            (_, None) => "$0".to_owned(),
        };
        // After one that checks or continues, a later route may answer.
        let is_conditional =
            self.has.is_some() || self.missing.is_some() || self.check || self.continues;
        Ok(Some(Route {
            source,
            status,
            is_conditional,
            ..Route::new(VERCEL_FILE, written, &destination, None)
        }))
    }
}

/// Escapes what stands for itself within the host's `[…]` and not within ours: a `[`, and a `-`
/// after a class such as `\w`.
fn with_plain_classes(pattern: &str) -> String {
    let mut plain = String::new();
    let mut is_within = false;
    let mut follows_class = false;
    let mut characters = pattern.chars();
    while let Some(character) = characters.next() {
        let is_literal = is_within && (character == '[' || (character == '-' && follows_class));
        let escaped = (character == '\\').then(|| characters.next()).flatten();
        plain.extend(is_literal.then_some('\\').into_iter().chain([character]).chain(escaped));
        follows_class = escaped.is_some_and(|letter| "dDsSwW".contains(letter));
        is_within = character == '[' || (is_within && character != ']');
    }
    plain
}

fn no_pattern(source: &str, why: &str) -> String {
    format!("the source `{source}` is no pattern: {why}")
}
