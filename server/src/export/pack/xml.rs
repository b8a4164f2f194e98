//! Writes text so that it stays text, in XML and in HTML alike.

use super::hole;

pub fn push_text(out: &mut String, text: &str) {
    push_escaped(out, text, false, false);
}

pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    push_escaped(&mut out, text, true, false);
    out
}

pub fn push_attribute(out: &mut String, name: &str, value: &str) {
    out.extend([" ", name, "=\""]);
    push_escaped(out, value, true, false);
    out.push('"');
}

/// For a value that was made here, and so may hold [holes](hole).
pub fn push_own_attribute(out: &mut String, name: &str, value: &str) {
    out.extend([" ", name, "=\""]);
    push_escaped(out, value, true, true);
    out.push('"');
}

/// Characters that XML forbids are left out.
fn push_escaped(out: &mut String, text: &str, is_quoted: bool, keeps_holes: bool) {
    let bytes = text.as_bytes();
    let mut written = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        let (replacement, length) = match byte {
            b'?'..0xef | b'\t' | b'\n' | b' ' => continue,
            b'&' => ("&amp;", 1),
            b'<' => ("&lt;", 1),
            b'>' => ("&gt;", 1),
            b'"' if is_quoted => ("&quot;", 1),
            b'\r' | b'\x0c' => (" ", 1),
            hole::MARK if keeps_holes => continue,
            ..b' ' => ("", 1),
            0xef if matches!(bytes[at..], [_, 0xbf, 0xbe | 0xbf, ..]) => ("", 3),
            _ => continue,
        };
        out.extend([&text[written..at], replacement]);
        written = at + length;
    }
    out.push_str(&text[written..]);
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_is_escaped_and_forbidden_characters_go() {
        assert_eq!(
            super::escaped("<a b=\"&\">\u{1}\u{ffff}é\u{fffd}"),
            "&lt;a b=&quot;&amp;&quot;&gt;é\u{fffd}"
        );
    }
}
