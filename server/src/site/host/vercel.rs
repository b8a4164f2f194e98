//! The settings and rules in `vercel.json`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::condition::{Condition, Subject};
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
#[serde(rename_all = "camelCase")]
struct VercelRule {
    source: String,
    destination: String,
    status_code: Option<u16>,
    #[serde(flatten)]
    conditions: VercelConditions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VercelConditions {
    has: Vec<VercelCondition>,
    missing: Vec<VercelCondition>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct VercelCondition {
    r#type: String,
    key: String,
    value: Value,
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
    #[serde(flatten)]
    conditions: VercelConditions,
}

impl Hosting {
    pub(super) fn read_vercel(&mut self, text: &str) -> Result<(), String> {
        let file: VercelFile = serde_json::from_str(text).map_err(|error| error.to_string())?;
        self.conventions.final_slash = file.trailing_slash;
        self.conventions.drops_extension = file.clean_urls;
        self.conventions.extensions.extend(file.clean_urls.then(|| ".html".to_owned()));
        let knows_host = self.public_url().is_some();
        let mut phase = None;
        for entry in &file.routes {
            phase = entry.handle.as_deref().or(phase);
            // Rules come before files until a phase says otherwise. These two follow the answer.
            if matches!(phase, Some("hit" | "error")) {
                continue;
            }
            match entry.route() {
                Ok(None) => {}
                Ok(Some(route)) => {
                    let route = Route { is_forced: phase.is_none(), ..route };
                    self.routes.push(entry.conditions.on(route, knows_host));
                }
                // Its dialect is not ours, so the host may well accept it.
                Err(why) => {
                    self.notes.push(format!("a route in {VERCEL_FILE} is not followed: {why}"))
                }
            }
        }
        for rule in file.redirects {
            let route = Route { status: 308, is_forced: phase.is_none(), ..rule.route()? };
            self.routes.push(rule.conditions.on(route, knows_host));
        }
        for rule in file.rewrites {
            let route = Route {
                status: rule.status_code.unwrap_or(200),
                destination: from_root(&rule.destination),
                goes_on: true,
                ..rule.route()?
            };
            self.routes.push(rule.conditions.on(route, knows_host));
        }
        Ok(())
    }
}

impl VercelRule {
    fn route(&self) -> Result<Route, String> {
        let source =
            PathPattern::with_groups(&self.source).map_err(|why| no_pattern(&self.source, &why))?;
        Ok(Route::new(VERCEL_FILE, &self.source, source, &self.destination))
    }
}

impl VercelConditions {
    fn on(&self, mut route: Route, knows_host: bool) -> Arc<Route> {
        for (list, is_negated) in [(&self.has, false), (&self.missing, true)] {
            for written in list {
                match written.settled_by_link(knows_host) {
                    Some((subject, value)) => {
                        route.conditions.push(Condition { subject, value, is_negated });
                    }
                    None => route.is_conditional = true,
                }
            }
        }
        Arc::new(route)
    }
}

impl VercelCondition {
    /// `None` for one that depends on the visitor, or that is not understood.
    fn settled_by_link(&self, knows_host: bool) -> Option<(Subject, PathPattern)> {
        let subject = match self.r#type.as_str() {
            "query" => Subject::Parameter(self.key.clone()),
            "host" if knows_host => Subject::Host,
            _ => return None,
        };
        let value = match &self.value {
            Value::Null => PathPattern::any(&self.key),
            Value::String(regex) => PathPattern::with_regex(regex, true).ok()?,
            value if value.as_object()?.len() > 1 => return None,
            value => match value["eq"].as_str() {
                Some(text) => PathPattern::exactly(text),
                None => PathPattern::with_regex(value["re"].as_str()?, true).ok()?,
            },
        };
        Some((subject, value))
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
        let source = PathPattern::with_regex(written, self.case_sensitive)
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
        let is_conditional = self.check || self.continues;
        let route = Route::new(VERCEL_FILE, written, source, &destination);
        Ok(Some(Route { status, is_conditional, ..route }))
    }
}

fn no_pattern(source: &str, why: &str) -> String {
    format!("the source `{source}` is no pattern: {why}")
}
