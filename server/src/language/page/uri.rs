//! Spells a URL for readers that hold to RFC 3986, which allows less than browsers do.

use percent_encoding::percent_encode_byte;

use super::UrlParts;

/// What a strict URI parser refuses in a path, query or fragment, although browsers do not.
fn is_refused(byte: u8) -> bool {
    !byte.is_ascii_alphanumeric() && !b"-._~!$&'()*+,;=:@/?".contains(&byte)
}

/// Leaves the origin alone, as brackets are right around an IPv6 host.
pub fn strict_uri(url: &str) -> String {
    let (origin, rest) = url.split_at(UrlParts::new(url).origin.len());
    let mut uri = origin.to_owned();
    for (index, part) in rest.splitn(2, '#').enumerate() {
        uri.extend((index > 0).then_some('#'));
        push_escaped(&mut uri, part);
    }
    uri
}

/// Escapes what is not escaped yet.
fn push_escaped(uri: &mut String, part: &str) {
    for (index, run) in part.split('%').enumerate() {
        let digits = run.as_bytes().first_chunk::<2>();
        let is_escape = digits.is_some_and(|pair| pair.iter().all(u8::is_ascii_hexdigit));
        uri.extend((index > 0).then_some(if is_escape { "%" } else { "%25" }));
        for byte in run.bytes() {
            if is_refused(byte) {
                uri.push_str(percent_encode_byte(byte));
            } else {
                uri.push(byte.into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::strict_uri;

    #[test]
    fn brackets_are_escaped_except_around_a_host() {
        assert_eq!(strict_uri("http://[::1]/a[1]|%20?b^"), "http://[::1]/a%5B1%5D%7C%20?b%5E");
    }

    #[test]
    fn a_bare_percent_sign_and_a_second_hash_are_escaped() {
        assert_eq!(strict_uri("http://a.example/5%?%4#a#b"), "http://a.example/5%25?%254#a%23b");
    }
}
