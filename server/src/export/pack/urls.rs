//! The URLs by which a document links to the web.

use url::{Position, Url};

use crate::language::page::strict_uri;

pub fn without_credentials(mut url: Url) -> Url {
    // These fail only for a URL that cannot have credentials.
    let _ = (url.set_username(""), url.set_password(None));
    url
}

/// An `http` or `mailto` URL, spelled so that every reading system accepts it.
pub fn live(url: &Url) -> Option<String> {
    let is_label = |label: &str| {
        let is_plain =
            label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
        is_plain
            && (1..64).contains(&label.len())
            && !label.starts_with('-')
            && !label.ends_with('-')
    };
    let is_live = match url.scheme() {
        "http" | "https" => {
            url.domain().is_none_or(|domain| domain.trim_end_matches('.').split('.').all(is_label))
        }
        "mailto" => {
            url.cannot_be_a_base() && !url[Position::BeforePath..Position::AfterQuery].is_empty()
        }
        _ => false,
    };
    is_live.then(|| strict_uri(url.as_str()))
}

#[cfg(test)]
mod tests {
    fn live(url: &str) -> Option<String> {
        super::live(&url.parse().unwrap())
    }

    #[test]
    fn a_live_link_is_a_strict_uri() {
        assert_eq!(
            live("http://a.example/x|y?q[]=5%&r=%20#a#b").unwrap(),
            "http://a.example/x%7Cy?q%5B%5D=5%25&r=%20#a%23b"
        );
        assert_eq!(live("mailto:a b@c.example").unwrap(), "mailto:a%20b@c.example");
        assert!(
            ["mailto:", "http://$host/", "http://a..example/", "ftp://a.example/"]
                .iter()
                .all(|url| live(url).is_none())
        );
    }
}
