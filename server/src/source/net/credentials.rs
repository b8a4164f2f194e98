//! Headers, each for one origin and no other.

use anyhow::{Context, Result, anyhow};
use base64::Engine;
use foldhash::{HashMap, HashSet};
use parking_lot::RwLock;
use percent_encoding::percent_decode_str;
use reqwest::header::{AUTHORIZATION, HeaderMap, HeaderName, HeaderValue};
use url::{Origin, Url};

use super::sign_out::is_sign_out_url;
use crate::config::NetworkOptions;
use crate::site::bare;
use crate::text::quoted;

pub struct Credentials {
    for_sources: HeaderMap,
    sources: RwLock<HashSet<Origin>>,
    by_origin: RwLock<HashMap<Origin, HeaderMap>>,
    /// Whether a URL signs out, where a link's text or the user says more than the URL itself.
    signs_out: RwLock<HashMap<Url, bool>>,
}

impl Credentials {
    /// No error repeats a header's value.
    pub fn new(options: &NetworkOptions) -> Result<Self> {
        let of_line = |line: &String| {
            let (name, value) = line.split_once(':').context("write a header as `Name: value`")?;
            header(name, value)
        };
        let mut by_origin = HashMap::default();
        for (host, headers) in &options.host_headers {
            let scheme = if host.contains("://") { "" } else { "https://" };
            let url = Url::parse(&format!("{scheme}{host}"));
            let origin = url.ok().filter(|url| url.path() == "/").map(|url| url.origin());
            let origin = origin
                .context("each key of `host-headers` is an origin, such as https://example.com")?;
            let headers = headers.iter().map(|(name, value)| header(name, value));
            by_origin.insert(origin, headers.collect::<Result<_>>()?);
        }
        Ok(Self {
            for_sources: options.header.iter().map(of_line).collect::<Result<_>>()?,
            sources: RwLock::default(),
            by_origin: by_origin.into(),
            signs_out: RwLock::default(),
        })
    }

    /// Gives a source's origin the headers for sources, and the password in its URL.
    pub fn grant(&self, source: &Url) {
        self.sources.write().insert(source.origin());
        let mut by_origin = self.by_origin.write();
        let headers = by_origin.entry(source.origin()).or_default();
        headers.extend(basic(source).map(|value| (AUTHORIZATION, value)));
        headers.extend(self.for_sources.clone());
        if !headers.is_empty() {
            self.signs_out.write().insert(bare(source), false);
        }
    }

    pub fn has_any(&self) -> bool {
        self.by_origin.read().values().any(|headers| !headers.is_empty())
    }

    pub fn has_any_for(&self, url: &Url) -> bool {
        !self.headers_for(url).is_empty()
    }

    /// For a URL that a link calls a way to sign out. One that the user named is requested even so.
    pub fn mark_sign_out(&self, url: &Url) {
        self.signs_out.write().entry(bare(url)).or_insert(true);
    }

    /// Whether a request would carry credentials and end their session. Such a one is never sent.
    pub fn would_sign_out(&self, url: &Url) -> bool {
        if !self.has_any_for(url) {
            return false;
        }
        self.signs_out.read().get(&bare(url)).copied().unwrap_or_else(|| is_sign_out_url(url))
    }

    pub fn marked_sign_outs(&self) -> Vec<Url> {
        let known = self.signs_out.read();
        known.iter().filter(|&(_, &signs_out)| signs_out).map(|(url, _)| url.clone()).collect()
    }

    pub fn is_granted(&self, url: &Url) -> bool {
        self.sources.read().contains(&url.origin())
    }

    pub fn headers_for(&self, url: &Url) -> HeaderMap {
        let mut headers = self.by_origin.read().get(&url.origin()).cloned().unwrap_or_default();
        if let Some(value) = basic(url) {
            headers.insert(AUTHORIZATION, value);
        }
        headers
    }
}

/// The user name and password in a URL.
pub(super) fn login(url: &Url) -> Option<[String; 2]> {
    let parts = [url.username(), url.password().unwrap_or_default()];
    (parts != ["", ""])
        .then(|| parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into_owned()))
}

fn basic(url: &Url) -> Option<HeaderValue> {
    let encoded = base64::engine::general_purpose::STANDARD.encode(login(url)?.join(":"));
    header("authorization", &format!("Basic {encoded}")).ok().map(|(_, value)| value)
}

fn header(name: &str, value: &str) -> Result<(HeaderName, HeaderValue)> {
    let name = HeaderName::try_from(name.trim())
        .map_err(|_| anyhow!("a header's name is not valid; write `Name: value`"))?;
    let value = HeaderValue::try_from(expand(value.trim())?);
    let mut value = value
        .map_err(|_| anyhow!("the header `{name}` holds a line break or control character"))?;
    value.set_sensitive(true);
    Ok((name, value))
}

fn expand(mut value: &str) -> Result<String> {
    let mut expanded = String::new();
    while let Some((before, (variable, after))) =
        value.split_once("${").and_then(|(b, rest)| Some((b, rest.split_once('}')?)))
    {
        let set = std::env::var(variable).ok();
        expanded += before;
        expanded += &set.with_context(|| {
            format!("a header needs the variable {}, which is not set", quoted(variable))
        })?;
        value = after;
    }
    Ok(expanded + value)
}
