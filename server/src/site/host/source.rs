//! The paths that a rule applies to, in the notation of `_redirects` or of `vercel.json`.

use std::sync::OnceLock;

use fancy_regex::Regex;
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use super::IN_PATH;
use super::groups::{Group, take_text, with_plain_classes};
use crate::language::redirects::placeholders;

/// Paths are matched with their escapes decoded.
#[derive(Debug, Default)]
pub struct PathPattern {
    /// Texts that every matching path holds. Unless it `varies`, the one is the whole path.
    pub literals: Vec<String>,
    varies: bool,
    /// What each group is called in the destination.
    names: Vec<String>,
    pattern: String,
    /// Compiled when a path first holds all the literals, which for most rules is never.
    regex: OnceLock<Option<Regex>>,
    /// Whether `/a` and `/a/` are the same.
    ignores_final_slash: bool,
    /// Whether the groups are the user's own, and not made for the names.
    is_regex: bool,
    /// Whether there is no end to the paths that match.
    pub is_open: bool,
}

impl PathPattern {
    pub fn exactly(text: &str) -> Self {
        let mut source = Self::default();
        source.push_literal(text);
        source
    }

    pub fn any(name: &str) -> Self {
        let mut source = Self::default();
        source.push("", name, "", ".*", "");
        source
    }

    /// Netlify's notation: a segment is `:name`, `*` for any number of them, or plain text. The
    /// last may be text and then `*`.
    pub fn with_whole_placeholders(written: &str) -> Self {
        let mut source = Self { ignores_final_slash: true, ..Self::default() };
        let mut literal = String::new();
        for segment in source.comparable(written).split('/').skip(1) {
            if let Some(name) = segment.strip_prefix(':').filter(|name| !name.is_empty()) {
                source.push(&format!("{literal}/"), name, "", "[^/]+", "");
            } else if segment == "*" {
                source.push(&literal, "splat", "(?:/", ".*", ")?");
            } else if let Some(start) = segment.strip_suffix('*') {
                source.push(&format!("{literal}/{start}"), "splat", "/?", ".*", "");
            } else {
                literal.extend(["/", segment]);
                continue;
            }
            literal.clear();
        }
        source.push_literal(&literal);
        source
    }

    /// Cloudflare's notation: anywhere in a path, `:name` is text without a slash and `*` is any.
    pub fn with_inner_placeholders(written: &str, ignores_final_slash: bool) -> Self {
        let mut source = Self { ignores_final_slash, ..Self::default() };
        let written = source.comparable(written);
        let splats = written.match_indices('*').map(|(at, _)| (at, 1, "splat"));
        let mut holes: Vec<_> =
            placeholders(written).map(|(at, name)| (at, name.len() + 1, name)).collect();
        holes.extend(splats);
        holes.sort_unstable();
        let mut done = 0;
        for (at, length, name) in holes {
            let before = &written[done..at];
            match (&written[at..], before.strip_suffix('/')) {
                ("*", Some(folder)) if ignores_final_slash => {
                    source.push(folder, name, "(?:/", ".*", ")?")
                }
                (rest, _) if rest.starts_with('*') => source.push(before, name, "", ".*", ""),
                _ => source.push(before, name, "", "[^/]+", ""),
            }
            done = at + length;
        }
        source.push_literal(&written[done..]);
        source
    }

    /// Vercel's notation, which is that of path-to-regexp 6: text and [`Group`]s.
    pub fn with_groups(written: &str) -> Result<Self, String> {
        let mut source = Self::default();
        let mut literal = String::new();
        let mut rest = written;
        loop {
            literal += &take_text(&mut rest);
            if rest.is_empty() {
                break;
            }
            let Group { prefix, name, regex, suffix, modifier } =
                Group::take(&mut rest, &mut literal)?;
            let is_optional = matches!(modifier, "?" | "*");
            let before = regex::escape(&prefix);
            let after = regex::escape(&suffix);
            let Some(regex) = regex else {
                source.push_literal(&std::mem::take(&mut literal));
                source.pattern += &format!("(?:{before}{after}){modifier}");
                source.varies = true;
                continue;
            };
            let body = match modifier {
                "*" | "+" => format!("(?:{regex})(?:{after}{before}(?:{regex}))*"),
                _ => regex,
            };
            if is_optional {
                source.push(&literal, name, &format!("(?:{before}"), &body, &format!("{after})?"));
            } else {
                source.push(&(literal + &prefix), name, "", &body, &after);
            }
            literal = String::new();
        }
        source.push_literal(&literal);
        if written.contains('(') && Regex::new(&source.pattern).is_err() {
            return Err("its brackets hold no regular expression".to_owned());
        }
        Ok(source)
    }

    /// A regular expression for the whole path, whose groups go by their names or numbers.
    pub fn with_regex(written: &str, heeds_case: bool) -> Result<Self, String> {
        let flags = if heeds_case { "" } else { "i" };
        let pattern = format!("(?{flags}:{})", with_plain_classes(written));
        let regex = Regex::new(&pattern).map_err(|error| error.to_string())?;
        let name =
            |(number, name): (usize, Option<&str>)| name.map_or(number.to_string(), str::to_owned);
        let mut names: Vec<_> = regex.capture_names().enumerate().map(name).collect();
        // `$1` is the first of the names, so the whole match goes last.
        names.rotate_left(1);
        let is_open = written.contains(['*', '+']);
        Ok(Self { names, pattern, varies: true, is_regex: true, is_open, ..Self::default() })
    }

    /// The one path that matches, a final slash aside, if there is only one.
    pub fn only_path(&self) -> Option<&str> {
        let only = self.literals.first().map_or("", |path| path.trim_end_matches('/'));
        (!self.varies).then_some(only)
    }

    /// What each name stands for, escaped for a URL, if `path` matches.
    pub fn captures(&self, path: &str) -> Option<Vec<(&str, String)>> {
        if !self.varies {
            return (self.literals.first().map_or("", |only| only) == self.comparable(path))
                .then(Vec::new);
        }
        if !self.literals.iter().all(|literal| path.contains(literal)) {
            return None;
        }
        let end = if self.ignores_final_slash { "/?" } else { "" };
        let regex = self.regex.get_or_init(|| Regex::new(&format!("^{}{end}$", self.pattern)).ok());
        let found = regex.as_ref()?.captures(path).ok()??;
        let group = |index: usize| {
            if self.is_regex {
                found.get((index + 1) % self.names.len())
            } else {
                found.name(&format!("g{index}"))
            }
        };
        let value = |index| group(index).map_or("", |value| value.as_str());
        let names = self.names.iter().enumerate();
        Some(
            names
                .map(|(index, name)| {
                    (name.as_str(), utf8_percent_encode(value(index), IN_PATH).to_string())
                })
                .collect(),
        )
    }

    fn comparable<'a>(&self, path: &'a str) -> &'a str {
        if self.ignores_final_slash { path.trim_end_matches('/') } else { path }
    }

    fn push(&mut self, before: &str, name: &str, open: &str, body: &str, close: &str) {
        self.push_literal(before);
        self.pattern += &format!("{open}(?P<g{}>{body}){close}", self.names.len());
        self.names.push(name.to_owned());
        self.varies = true;
        self.is_open = true;
    }

    fn push_literal(&mut self, written: &str) {
        let literal = percent_decode_str(written).decode_utf8_lossy();
        self.pattern += &regex::escape(&literal);
        self.literals.extend((!literal.is_empty()).then(|| literal.into_owned()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(source: &PathPattern, path: &str) -> Option<String> {
        let captures = source.captures(path)?;
        Some(
            captures
                .iter()
                .map(|(name, value)| format!("{name}={value}"))
                .collect::<Vec<_>>()
                .join(" "),
        )
    }

    #[test]
    fn splats_take_the_rest_and_placeholders_a_segment() {
        let source = PathPattern::with_whole_placeholders("/caf%C3%A9/:year/*");
        assert_eq!(values(&source, "/café/2020/a/b/").unwrap(), "year=2020 splat=a/b/");
        assert_eq!(values(&source, "/café/2020").unwrap(), "year=2020 splat=");
        assert_eq!(values(&source, "/café/"), None);
        assert_eq!(values(&PathPattern::with_inner_placeholders("/a/*", false), "/a"), None);
        assert_eq!(
            values(&PathPattern::with_inner_placeholders("/a.b/*.htm", false), "/a.b/c/d.htm")
                .unwrap(),
            "splat=c/d"
        );
        assert_eq!(values(&PathPattern::with_whole_placeholders("/"), "/").unwrap(), "");
    }

    #[test]
    fn groups_have_regular_expressions_and_modifiers() {
        let matched = |source, path| values(&PathPattern::with_groups(source).unwrap(), path);
        assert_eq!(matched("/blog/:path*", "/blog").unwrap(), "path=");
        assert_eq!(matched("/blog/:path*", "/blog/a/b").unwrap(), "path=a/b");
        assert_eq!(matched("/blog/:path+", "/blog"), None);
        assert_eq!(matched(r"/post/:id(\d+)", "/post/x"), None);
        assert_eq!(matched("/((?!api/).*)", "/app/x").unwrap(), "=app/x");
        assert_eq!(matched("/((?!api/).*)", "/api/x"), None);
        assert_eq!(matched(r"/a\(b\)", "/a(b)").unwrap(), "");
        assert!(PathPattern::with_groups("/(a").is_err());
    }
}
