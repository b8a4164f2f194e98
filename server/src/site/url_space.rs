//! What answers at an address: a folder as its host serves it, or what a crawl found.

use std::any::Any;

use url::Url;

use super::{Base, FileId, Site, Target};

pub trait UrlSpace: Any + Send + Sync {
    /// What a browser gets for `url`, which a page with this base wrote as `written`.
    fn answer(&self, site: &Site, base: &Base, written: &str, url: Url) -> Target;

    /// The inverse: the URL that a visitor gives for `file`, when `mount` is served as the root.
    fn address(&self, site: &Site, mount: FileId, file: FileId) -> Url;

    /// Where redirects send a link, with the last fragment that any of them gave.
    fn redirected(&self, site: &Site, base: &Base, written: &str) -> Option<Url>;

    /// Whether files lie in folders, which can be listed and written to. If not, a file's name is
    /// its URL, and only what was asked for is known.
    fn is_on_disk(&self) -> bool;

    /// Whether another query may get another page.
    fn heeds_query(&self) -> bool;
}
