//! Knows the links that end a session, by their URL or their text.

use percent_encoding::percent_decode_str;
use url::Url;

/// Each without its spaces.
const PHRASES: [&str; 22] = [
    "logout",
    "logoff",
    "signout",
    "signoff",
    "logmeout",
    "signmeout",
    "endsession",
    "destroysession",
    "abmelden",
    "abmeldung",
    "ausloggen",
    "deconnexion",
    "déconnexion",
    "déconnecter",
    "cerrarsesion",
    "cerrarsesión",
    "uitloggen",
    "wyloguj",
    "выйти",
    "ログアウト",
    "退出登录",
    "로그아웃",
];
const MOST_WORDS: usize = 6;

/// `/logout`, `/users/sign_out`, `/Account/LogOff.aspx`, `?action=logout` and the like.
pub(super) fn is_sign_out_url(url: &Url) -> bool {
    let media_type = mime_guess::from_path(url.path()).first_raw().unwrap_or_default();
    if ["image/", "css", "javascript"].iter().any(|kind| media_type.contains(kind)) {
        return false;
    }
    let path = percent_decode_str(url.path()).decode_utf8_lossy();
    // A token may follow, as in `/logout/3f9a`.
    let mut names = path.rsplit('/').filter(|name| !name.is_empty()).take(2);
    let is_in_path =
        names.any(|name| is_sign_out(name.split(['.', ';']).next().unwrap_or(name), 1));
    is_in_path
        || url.query_pairs().any(|(key, value)| is_sign_out(&key, 1) || is_sign_out(&value, 1))
}

/// "Log out", "Sign out of all devices", "Not Ann? Log off" and the like.
pub fn is_sign_out_text(text: &str) -> bool {
    is_sign_out(text, 3)
}

/// Whether a short text ends in a phrase, or starts with one that at `most` so many words follow.
fn is_sign_out(text: &str, most: usize) -> bool {
    let words = words(text);
    let Some(first) = words.first() else { return false };
    if words.len() > MOST_WORDS || ["how", "why", "what", "when", "about"].contains(&&**first) {
        return false;
    }
    let is_phrase = |part: &[String]| PHRASES.contains(&&*part.concat());
    (1..=words.len().min(3)).any(|length| {
        let others = words.len() - length;
        is_phrase(&words[others..]) || (others <= most && is_phrase(&words[..length]))
    })
}

/// In lower case. A capital after a small letter starts a word too. Stops once there are too many.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = ' ';
    for letter in text.chars() {
        if letter.is_alphanumeric() {
            if !previous.is_alphanumeric() || (previous.is_lowercase() && letter.is_uppercase()) {
                words.push(String::new());
            }
            if words.len() > MOST_WORDS {
                break;
            }
            if let Some(word) = words.last_mut() {
                word.extend(letter.to_lowercase());
            }
        }
        previous = letter;
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_url(path: &str) -> bool {
        is_sign_out_url(&Url::parse("https://a.test/").unwrap().join(path).unwrap())
    }

    #[test]
    fn the_usual_addresses_are_known() {
        for path in [
            "/logout",
            "/accounts/log-out/",
            "/users/sign_out",
            "/Account/LogOff.aspx",
            "/doLogout.action;jsessionid=1",
            "/logout/3f9a",
            "/j_spring_security_logout",
            "/wp-login.php?action=logout&_wpnonce=1",
            "/index.php?route=account/logout",
            "/?logout",
            "/d%C3%A9connexion",
        ] {
            assert!(is_url(path), "{path}");
        }
        for path in [
            "/catalog-out",
            "/blogout",
            "/img/logout.svg",
            "/how-to-log-out",
            "/logout-best-practices",
        ] {
            assert!(!is_url(path), "{path}");
        }
    }

    #[test]
    fn a_text_has_to_be_an_order() {
        for text in
            ["Log out", "SIGN OUT", "Sign out of all devices", "Not Ann? Log off", "Abmelden (ann)"]
        {
            assert!(is_sign_out_text(text), "{text}");
        }
        for text in ["Log in", "Design outline", "How to sign out", "The logout page explained", ""]
        {
            assert!(!is_sign_out_text(text), "{text}");
        }
    }
}
