//! The map for search engines, by the sitemaps.org protocol.

use quick_xml::escape::escape;

use super::model::SiteMap;
use crate::language::page::strict_uri;

/// The protocol's limits for one file, and for one address.
pub const MOST_URLS: usize = 50_000;
const MOST_BYTES: usize = 50_000_000;
pub const LONGEST_URL: usize = 2047;

pub struct Sitemaps {
    /// Each a whole document. There are none if no page may be listed.
    pub files: Vec<String>,
    /// How many pages were left out for the length of their address.
    pub too_long: usize,
}

pub fn sitemaps(map: &SiteMap) -> Sitemaps {
    let listed = map.pages.iter().filter(|page| !page.is_redirect && !page.is_noindex);
    let (urls, too_long): (Vec<_>, Vec<_>) =
        listed.map(|page| strict_uri(&page.address)).partition(|url| url.len() <= LONGEST_URL);
    Sitemaps { files: documents("urlset", "url", &urls), too_long: too_long.len() }
}

/// The file that lists several sitemaps, given their URLs.
pub fn index(urls: &[String]) -> String {
    let urls: Vec<_> = urls.iter().map(|url| strict_uri(url)).collect();
    documents("sitemapindex", "sitemap", &urls).concat()
}

fn documents(root: &str, item: &str, urls: &[String]) -> Vec<String> {
    let declaration = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
    let start =
        format!("{declaration}\n<{root} xmlns=\"http://www.sitemaps.org/schemas/sitemap/0.9\">\n");
    let end = format!("</{root}>\n");
    let mut files: Vec<(String, usize)> = Vec::new();
    for url in urls {
        let line = format!("<{item}><loc>{}</loc></{item}>\n", escape(url));
        match files.last_mut() {
            Some((file, listed))
                if *listed < MOST_URLS && file.len() + line.len() + end.len() <= MOST_BYTES =>
            {
                file.push_str(&line);
                *listed += 1;
            }
            _ => files.push((format!("{start}{line}"), 1)),
        }
    }
    files.into_iter().map(|(file, _)| file + &end).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(urls: usize, length: usize) -> Vec<usize> {
        let files = documents("urlset", "url", &vec!["x".repeat(length); urls]);
        assert!(files.iter().all(|file| file.len() <= MOST_BYTES && file.ends_with("</urlset>\n")));
        files.iter().map(|file| file.matches("<loc>").count()).collect()
    }

    #[test]
    fn a_file_ends_at_either_limit() {
        assert_eq!(sizes(50_000, 20), [50_000]);
        assert_eq!(sizes(50_001, 20), [50_000, 1]);
        assert_eq!(sizes(25_000, 1977), [24_999, 1]);
    }
}
