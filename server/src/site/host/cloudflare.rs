//! The lines of `_redirects` that Cloudflare keeps, as `parseRedirects` in wrangler decides.

use foldhash::HashSet;

use super::Route;
use super::host_files::from_root;
use super::source::PathPattern;
use crate::language::redirects::{self, placeholders};

/// While a site has none, Cloudflare answers every missing path with the home page.
pub(super) const NOT_FOUND_PAGE: &str = "404.html";

const LONGEST_LINE: usize = 2000;
const MOST_STATIC_RULES: usize = 2000;
const MOST_DYNAMIC_RULES: usize = 100;

/// Takes the lines in order, as the fate of each depends on those before it.
#[derive(Default)]
pub(super) struct CloudflareRules {
    has_not_found_page: bool,
    static_rules: usize,
    dynamic_rules: usize,
    sources: HashSet<String>,
}

impl CloudflareRules {
    pub fn new(has_not_found_page: bool) -> Self {
        Self { has_not_found_page, ..Self::default() }
    }

    /// `Err` says why the line is dropped.
    pub fn route(&mut self, line: &str) -> Result<Route, &'static str> {
        if line.chars().count() > LONGEST_LINE {
            return Err("Cloudflare Pages takes at most 2,000 characters in a line");
        }
        let (written, destination, status) = match Vec::from_iter(line.split_whitespace())[..] {
            [source, destination] => (source, destination, "302"),
            [source, destination, status] => (source, destination, status),
            _ => return Err("Cloudflare Pages takes only a source, a destination and a status"),
        };
        if written.contains("://") {
            return Err("Cloudflare Pages takes only a path as a source");
        }
        let source = from_root(written.split(['?', '#']).next().unwrap_or_default());
        self.count(&source)?;

        let is_path = destination.starts_with('/');
        if !is_path && !destination.starts_with("https://") {
            return Err("it needs a destination that starts with `/` or `https://`");
        }
        let Ok(status @ (200 | 301..=303 | 307 | 308)) = status.parse() else {
            return Err(
                "Cloudflare Pages knows only the statuses 200, 301, 302, 303, 307 and 308, and no `!`",
            );
        };
        let pattern = PathPattern::with_inner_placeholders(&source, false);
        let route = Route::new(redirects::FILE_NAME, written, pattern, destination);
        let route = Route { status, is_forced: true, ..route };
        let is_folder = source.ends_with('/') || source.ends_with("/*");
        if is_folder && is_path && destination.trim_end_matches(".html").ends_with("/index") {
            return self.in_place_of_loop(&source, route);
        }
        if source.matches('*').count() > 1 {
            return Err("Cloudflare Pages takes only one `*`");
        }
        if !self.sources.insert(source) {
            return Err("an earlier rule has the same source");
        }
        if status == 200 && !is_path {
            return Err("Cloudflare Pages rewrites only to a path");
        }
        Ok(route)
    }

    fn count(&mut self, source: &str) -> Result<(), &'static str> {
        if self.dynamic_rules > 0 || source.contains('*') || placeholders(source).next().is_some() {
            self.dynamic_rules += 1;
            if self.dynamic_rules > MOST_DYNAMIC_RULES {
                return Err(
                    "Cloudflare Pages keeps only 100 rules from the first with a `*` or a placeholder; put plain rules first",
                );
            }
        } else {
            self.static_rules += 1;
            if self.static_rules > MOST_STATIC_RULES {
                return Err("Cloudflare Pages keeps only 2,000 plain rules");
            }
        }
        Ok(())
    }

    /// A rule from a folder to an index page is dropped. One such rule only says what the host
    /// does anyway, and so shows that the site is an application.
    fn in_place_of_loop(&self, source: &str, route: Route) -> Result<Route, &'static str> {
        if source != "/*" || route.destination != "/index.html" || route.status != 200 {
            return Err(
                "Cloudflare Pages takes a rule from a folder to `index.html` for a loop; name the destination's folder",
            );
        }
        if self.has_not_found_page {
            return Err(
                "Cloudflare Pages takes it for a loop, and serves the home page for missing paths only if there is no `404.html`",
            );
        }
        Ok(Route { destination: "/".to_owned(), is_forced: false, ..route })
    }
}
