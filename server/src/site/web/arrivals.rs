//! Which URLs were moved to each address. A catch-all shows itself by the many that arrive there.

use dashmap::DashMap;
use url::Url;

/// By destination, the first URL to arrive under another name, and whether a different page did too.
#[derive(Default)]
pub struct Arrivals(DashMap<Url, (Url, bool)>);

impl Arrivals {
    pub(super) fn add(&self, from: &Url, to: &Url) {
        if keeps_name(from, to) {
            return;
        }
        let mut entry = self.0.entry(to.clone()).or_insert_with(|| (from.clone(), false));
        let (first, is_shared) = entry.value_mut();
        *is_shared |= page_name(first) != page_name(from) || parameters(first) != parameters(from);
    }

    /// Whether pages of different names were all moved to `to`.
    pub fn is_shared(&self, to: &Url) -> bool {
        self.0.get(to).is_some_and(|entry| entry.1)
    }

    /// The URLs that alone were moved to an address of another name, sorted.
    pub fn renamed(&self) -> Vec<Url> {
        let alone = self.0.iter().filter(|entry| !entry.1);
        let mut urls: Vec<Url> = alone.map(|entry| entry.0.clone()).collect();
        urls.sort();
        urls
    }
}

/// Whether a redirect changes only a page's place or the spelling of its name.
pub fn keeps_name(from: &Url, to: &Url) -> bool {
    page_name(from) == page_name(to) && (parameters(from).is_empty() || to.query().is_some())
}

/// The letters and digits that tell a page from its neighbours: `setup` for `/a/Set-up/index.html`.
pub fn page_name(url: &Url) -> String {
    let mut stems =
        url.path().rsplit('/').map(|name| name.rsplit_once('.').map_or(name, |(stem, _)| stem));
    let stem = stems.find(|stem| !["", "index"].contains(stem)).unwrap_or_default();
    stem.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// Those that may choose the page, which campaign tags do not.
fn parameters(url: &Url) -> Vec<&str> {
    let all = url.query().unwrap_or_default().split('&');
    all.filter(|pair| !pair.is_empty() && !pair.starts_with("utm_")).collect()
}
