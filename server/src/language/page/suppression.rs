use super::{Link, Page};
use crate::text::Span;

/// A stretch of a page where some rules, or all, are silenced.
#[derive(Debug)]
pub struct Suppression {
    pub span: Span,
    /// Each name, and where it is written. Empty for all rules.
    pub rules: Vec<(String, Span)>,
}

/// The stretches of a page where every rule is silenced, in order and apart.
pub struct Silenced(Vec<Span>);

impl Silenced {
    pub fn new(page: &Page) -> Self {
        let mut spans: Vec<Span> = Vec::new();
        for Suppression { span, .. } in page.suppressions.iter().filter(|s| s.rules.is_empty()) {
            match spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.push(*span),
            }
        }
        Self(spans)
    }

    pub fn covers(&self, link: &Link) -> bool {
        let next = self.0.partition_point(|span| span.end <= link.span.start);
        self.0.get(next).is_some_and(|span| span.start <= link.span.start)
    }
}

impl Suppression {
    /// `list` is where `text` names the rules, separated by commas or spaces.
    pub fn new(span: Span, text: &str, list: Span) -> Self {
        let names = text[list].split(|c: char| c == ',' || c.is_whitespace());
        let placed = |name: &str| (name.to_owned(), Span::of_part(text, name));
        let mut rules: Vec<_> = names.filter(|name| !name.is_empty()).map(placed).collect();
        if rules.iter().any(|(name, _)| name.eq_ignore_ascii_case("all")) {
            rules.clear();
        }
        Self { span, rules }
    }

    pub fn silences(&self, rule: &str) -> bool {
        self.rules.is_empty() || self.rules.iter().any(|(name, _)| name.eq_ignore_ascii_case(rule))
    }
}
