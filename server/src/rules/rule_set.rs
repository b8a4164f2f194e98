//! Which rules run under given options, and how gravely they speak.

use super::{Check, Rule};
use crate::config::Severity;
use crate::language::page::Wording;
use crate::site::Retention;

pub struct RuleSet {
    pub wording: Wording,
    pub(super) enabled: Vec<(&'static Rule, Severity)>,
    pub(super) selected: Vec<&'static Rule>,
}

impl RuleSet {
    pub fn enabled(&self) -> impl Iterator<Item = (&'static Rule, Severity)> {
        self.enabled.iter().copied()
    }

    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.enabled().find(|&(enabled, _)| enabled == rule).map(|(_, severity)| severity)
    }

    /// Whether it speaks of a page's prose too. A writer repeats links, and says "top" and "mail me",
    /// on purpose, so those hints have to be selected.
    pub(super) fn applies_to_markdown(&self, rule: &Rule) -> bool {
        let speaks = ["generic-text", "dynamic-link", "unknown-link"].contains(&rule.name);
        speaks || self.is_fixed_in_bulk(rule)
    }

    /// Whether its safe fixes are applied in bulk. A hint's are only if it was selected.
    pub fn is_fixed_in_bulk(&self, rule: &Rule) -> bool {
        self.selected.contains(&rule) || self.severity(rule) > Some(Severity::Hint)
    }

    /// How much a site must remember for these rules.
    pub fn retention(&self) -> Retention {
        if self.needs_reach() { Retention::Graph } else { Retention::Anchors }
    }

    pub(super) fn needs_reach(&self) -> bool {
        self.enabled().any(|(rule, _)| matches!(rule.check, Check::Reachability(_)))
    }

    pub(super) fn needs_phrases(&self) -> bool {
        self.enabled().any(|(rule, _)| matches!(rule.check, Check::Phrases(_)))
    }

    /// Whether a rule has to see the whole site before it can judge a page.
    pub fn needs_overview(&self) -> bool {
        self.needs_reach() || self.needs_phrases()
    }
}
