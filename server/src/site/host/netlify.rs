//! The rules in `netlify.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::host_files::{NETLIFY_FILE, from_root};
use super::{Hosting, Route};

#[derive(Deserialize)]
struct NetlifyFile {
    #[serde(default)]
    redirects: Vec<NetlifyRule>,
}

#[derive(Deserialize)]
struct NetlifyRule {
    from: String,
    #[serde(default)]
    to: String,
    /// A number, perhaps in quotes.
    status: Option<toml::Value>,
    #[serde(default)]
    force: bool,
    #[serde(default)]
    query: BTreeMap<String, String>,
    #[serde(default)]
    conditions: BTreeMap<String, IgnoredAny>,
}

impl Hosting {
    pub(super) fn read_netlify(&mut self, text: &str) -> Result<(), String> {
        let file: NetlifyFile = toml::from_str(text).map_err(|error| error.to_string())?;
        for rule in file.redirects {
            let written = rule.status.map_or("301".to_owned(), |status| status.to_string());
            let status =
                written.trim_matches('"').parse().map_err(|_| format!("{written} is no status"))?;
            self.routes.push(Arc::new(Route {
                status,
                is_forced: rule.force,
                is_conditional: !rule.conditions.is_empty(),
                parameters: rule.query.into_iter().collect(),
                ..Route::new(NETLIFY_FILE, &rule.from, &from_root(&rule.to), self.host)
            }));
        }
        Ok(())
    }
}
