//! Netlify's rules, in `_redirects` and in `netlify.toml`.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use url::Url;

use super::condition::Condition;
use super::host_files::{NETLIFY_FILE, from_root};
use super::source::PathPattern;
use super::{Hosting, Route};
use crate::config::Host;
use crate::language::redirects::{self, Line};

#[derive(Deserialize)]
struct NetlifyFile {
    #[serde(default)]
    redirects: Vec<NetlifyRule>,
}

#[derive(Deserialize)]
struct NetlifyRule {
    #[serde(alias = "origin")]
    from: String,
    #[serde(alias = "destination")]
    to: Option<String>,
    /// A number, or a text that starts with one.
    status: Option<toml::Value>,
    #[serde(default)]
    force: bool,
    #[serde(default, alias = "params", alias = "parameters")]
    query: BTreeMap<String, String>,
    #[serde(default)]
    conditions: BTreeMap<String, IgnoredAny>,
}

impl Hosting {
    pub(super) fn read_netlify(&mut self, text: &str) -> Result<(), String> {
        let file: NetlifyFile = toml::from_str(text).map_err(|error| error.to_string())?;
        for rule in file.redirects {
            let written = rule.status.map_or("301".to_owned(), |status| status.to_string());
            let status = written.trim_matches(['"', '\'', '!']).parse();
            let status = status.map_err(|_| format!("{written} is no status"))?;
            let conditions = rule.query.iter().map(|(key, value)| Condition::parameter(key, value));
            match route(NETLIFY_FILE, &rule.from, rule.to.as_deref(), status, self.host) {
                Ok(route) => self.routes.push(Arc::new(Route {
                    is_forced: rule.force,
                    is_conditional: !rule.conditions.is_empty(),
                    conditions: conditions.collect(),
                    ..route
                })),
                Err(why) => self.notes.push(format!(
                    "the rule for `{}` in {NETLIFY_FILE} is ignored: {why}",
                    rule.from
                )),
            }
        }
        Ok(())
    }
}

/// The rule on a line of `text`. `Err` says why the host ignores the line.
pub(super) fn route_of_line(
    text: &str,
    line: &Line,
    host: Option<Host>,
) -> Result<Route, &'static str> {
    let destination = line.destination.map(|span| &text[span]);
    let conditions = line.parameters.iter().map(|(key, value)| Condition::parameter(key, value));
    Ok(Route {
        is_forced: line.is_forced,
        is_conditional: line.is_conditional,
        conditions: conditions.collect(),
        ..route(redirects::FILE_NAME, line.source, destination, line.status.unwrap_or(301), host)?
    })
}

fn route(
    file: &'static str,
    written: &str,
    destination: Option<&str>,
    status: u16,
    host: Option<Host>,
) -> Result<Route, &'static str> {
    let url = Url::parse(written).ok().filter(Url::has_host);
    let path = url.as_ref().map_or(written, Url::path).split('#').next().unwrap_or_default();
    let path = from_root(path);
    if path.starts_with("/.netlify") {
        return Err("Netlify keeps `/.netlify` for itself");
    }
    let destination = match (destination, path.strip_suffix("/*")) {
        (Some(destination), _) => from_root(destination),
        // It serves a folder as it is, and so spares it from later rules.
        (None, Some(folder)) if (200..300).contains(&status) => format!("{folder}/:splat"),
        (None, _) => return Err("it needs a destination that starts with `/` or `https://`"),
    };
    let has_inner_splat = path.split('/').any(|name| name.trim_end_matches('*').contains('*'));
    let has_inner_name =
        |name: &str| name.rfind(':').is_some_and(|at| at > 0 || name.contains('.'));
    // With no host named, a form that only Cloudflare takes shows how it was meant.
    let source = if host.is_none() && (has_inner_splat || path.split('/').any(has_inner_name)) {
        PathPattern::with_inner_placeholders(&path, true)
    } else if has_inner_splat {
        return Err("Netlify takes `*` only at the end of a source, or as a whole segment");
    } else {
        PathPattern::with_whole_placeholders(&path)
    };
    // Netlify keeps a splat from applying to its own destination, which would be a loop.
    let start = destination.split("/:splat").next().unwrap_or_default();
    let would_loop = status != 200
        && url.is_none()
        && path.contains('*')
        && start.starts_with('/')
        && source.captures(start).is_some();
    let spared = would_loop.then(|| start.to_owned());
    let origin = url.as_ref().map(Url::origin);
    Ok(Route { origin, spared, status, ..Route::new(file, written, source, &destination) })
}
