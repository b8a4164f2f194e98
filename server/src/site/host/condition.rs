//! What a rule asks of a link beside its path.

use url::Url;

use super::source::PathPattern;

#[derive(Debug)]
pub(super) struct Condition {
    pub subject: Subject,
    pub value: PathPattern,
    /// Whether the rule applies where the value does not match.
    pub is_negated: bool,
}

#[derive(Debug)]
pub(super) enum Subject {
    Host,
    Parameter(String),
}

impl Condition {
    /// Netlify's `key=value`, where `:name` stands for any value.
    pub fn parameter(key: &str, value: &str) -> Self {
        let value = match value.strip_prefix(':') {
            Some(name) => PathPattern::any(name),
            None => PathPattern::exactly(value),
        };
        Self { subject: Subject::Parameter(key.to_owned()), value, is_negated: false }
    }

    /// What each of its names stands for, if it holds.
    pub fn captures(&self, url: &Url) -> Option<Vec<(&str, String)>> {
        let text = match &self.subject {
            Subject::Host => url.host_str().map(Into::into),
            Subject::Parameter(key) => {
                url.query_pairs().find(|(name, _)| name == key).map(|(_, value)| value)
            }
        };
        let captures = text.and_then(|text| self.value.captures(&text));
        if self.is_negated { captures.is_none().then(Vec::new) } else { captures }
    }
}
