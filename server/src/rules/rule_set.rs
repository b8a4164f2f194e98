//! Which rules run under given options, and how gravely they speak.

use anyhow::Result;

use super::{Check, RULES, Rule, unreadable};
use crate::config::{Options, Severity, Www};
use crate::language::page::Wording;
use crate::site::Detail;

pub struct RuleSet {
    pub wording: Wording,
    pub www: Option<Www>,
    /// Whether the user expects links to this machine.
    pub allows_private: bool,
    enabled: Vec<(&'static Rule, Severity)>,
    selected: Vec<&'static Rule>,
}

impl RuleSet {
    pub fn new(options: &Options) -> Result<Self> {
        let allows_private = options.network.allow_private == Some(true);
        let options = &options.rules;
        let selected = rules_named(&options.select)?;
        let ignored = rules_named(&options.ignore)?;
        let severity = |rule: &'static Rule| {
            let configured = options.severities.get(rule.name).copied().unwrap_or(rule.default);
            match configured {
                _ if ignored.contains(&rule) => None,
                Severity::Off if selected.contains(&rule) && rule.default == Severity::Off => {
                    Some(Severity::Warning)
                }
                Severity::Off if selected.contains(&rule) => Some(rule.default),
                _ if selected.contains(&rule) => Some(configured),
                // Whatever is selected, a file that was not read must not pass for a clean one.
                _ if !selected.is_empty() && *rule != unreadable::RULE => None,
                Severity::Off => None,
                Severity::Hint if options.hints != Some(true) => None,
                _ => Some(configured),
            }
        };
        Ok(Self {
            enabled: RULES.into_iter().filter_map(|rule| Some((rule, severity(rule)?))).collect(),
            selected,
            allows_private,
            wording: Wording::new(&options.words),
            www: options.www,
        })
    }

    pub fn enabled(&self) -> impl Iterator<Item = (&'static Rule, Severity)> {
        self.enabled.iter().copied()
    }

    pub fn severity(&self, rule: &Rule) -> Option<Severity> {
        self.enabled().find(|&(enabled, _)| enabled == rule).map(|(_, severity)| severity)
    }

    /// Whether its safe fixes are applied in bulk. A hint's are only if it was selected.
    pub fn is_fixed_in_bulk(&self, rule: &Rule) -> bool {
        self.selected.contains(&rule) || self.severity(rule) > Some(Severity::Hint)
    }

    /// How much a site must remember for these rules.
    pub fn detail(&self) -> Detail {
        if self.needs_reach() { Detail::Graph } else { Detail::Anchors }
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

fn rules_named(names: &[String]) -> Result<Vec<&'static Rule>> {
    if names.iter().any(|name| name.eq_ignore_ascii_case("all")) {
        return Ok(RULES.to_vec());
    }
    names.iter().map(|name| Rule::require(name)).collect()
}
