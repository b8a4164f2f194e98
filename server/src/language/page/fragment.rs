use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::text::is_graphic_without;

/// What the URL standard escapes in a fragment.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`');

const IN_FRAGMENT: &AsciiSet =
    &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'`').add(b'%').add(b'{');

/// An anchor's name as a fragment, without the `#`.
pub fn escape_fragment(name: &str) -> String {
    let escape = |c: char| {
        if c.is_ascii() {
            utf8_percent_encode(c.encode_utf8(&mut [0; 4]), IN_FRAGMENT).to_string()
        } else {
            c.to_string()
        }
    };
    name.chars().map(escape).collect()
}

/// A fragment that only works if its page has an anchor for it.
#[derive(Debug)]
pub struct Fragment<'a> {
    /// The name that it asks for, percent-decoded.
    pub name: Cow<'a, str>,
    /// Another name that it finds: how it reads in the address bar, which a browser tries first, or
    /// what GitHub makes of it.
    pub encoded: Option<String>,
}

impl<'a> Fragment<'a> {
    /// `None` for those that need no anchor: `#`, `#top`, text directives and hash routes.
    #[inline]
    pub fn parse(written: &'a str) -> Option<Self> {
        // Nearly every fragment is a plain word, which needs no copy.
        let fragment = if is_graphic_without(written, *b"%~\"<>`") {
            Self { name: Cow::Borrowed(written), encoded: None }
        } else {
            Self::decode(written)
        };
        let name = &fragment.name;
        let is_route = written.starts_with(['/', '!']);
        (!name.is_empty() && !is_route && !name.eq_ignore_ascii_case("top")).then_some(fragment)
    }

    fn decode(written: &str) -> Self {
        let unwrapped = written.replace(['\t', '\n', '\r'], "");
        let (before_directive, _) = unwrapped.split_once(":~:").unwrap_or((&unwrapped, ""));
        let encoded = utf8_percent_encode(before_directive, ESCAPED).to_string();
        let name = percent_decode_str(before_directive).decode_utf8_lossy().into_owned();
        Self { encoded: (encoded != name).then_some(encoded), name: Cow::Owned(name) }
    }

    /// GitHub's script also tries a name in lower case, and without the prefix that GitHub gives
    /// every id. `None` for the fragments that it has for any file.
    pub fn on_github(mut self) -> Option<Self> {
        let name = self.name.strip_prefix("user-content-").unwrap_or(&self.name);
        let is_lines = name.strip_prefix('L').is_some_and(|rest| {
            rest.starts_with(|first: char| first.is_ascii_digit())
                && rest.chars().all(|c| c.is_ascii_digit() || "LC-".contains(c))
        });
        if is_lines || matches!(name, "readme" | "gh-dark-mode-only" | "gh-light-mode-only") {
            return None;
        }
        if name.len() < self.name.len() || name.contains(char::is_uppercase) {
            self.encoded = Some(name.to_lowercase());
        }
        Some(self)
    }

    pub fn names(&self, anchor: &str) -> bool {
        self.name == anchor || self.encoded.as_deref() == Some(anchor)
    }

    /// The anchors that a browser would scroll to, in the order in which it tries them.
    pub fn anchor_names(&self) -> impl Iterator<Item = &str> + Clone {
        let first_line = self.line_range().map(|[first, _]| first);
        [self.encoded.as_deref(), Some(&*self.name), first_line].into_iter().flatten()
    }

    /// Whether it works on a page where `exists` tells which anchors there are.
    pub fn is_satisfied(&self, exists: impl Fn(&str) -> bool) -> bool {
        exists(&self.name)
            || self.encoded.as_deref().is_some_and(&exists)
            || self.line_range().is_some_and(|ends| ends.into_iter().all(&exists))
    }

    /// The two ends of `12-20` or `L12-L20`, which source listings highlight by script.
    pub fn line_range(&self) -> Option<[&str; 2]> {
        let is_line = |end: &str| {
            let digits = end.strip_prefix('L').unwrap_or(end);
            !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
        };
        if !self.name.starts_with(|first: char| first == 'L' || first.is_ascii_digit()) {
            return None;
        }
        let (first, last) = self.name.split_once('-')?;
        (is_line(first) && is_line(last)).then_some([first, last])
    }

    /// Whether it chooses a view of an image, as `svgView(…)` and `xywh=…` do.
    pub fn is_image_view(&self) -> bool {
        ["svgView(", "xywh=", "t="].iter().any(|start| self.name.starts_with(start))
    }
}
