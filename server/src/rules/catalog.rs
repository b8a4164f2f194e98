//! Chooses from the table of rules, and tells the earlier layers of it.

use std::sync::LazyLock;

use anyhow::Result;

use super::{RULES, Rule, RuleSet, unreadable};
use crate::config::{Options, Schema, Severity};
use crate::language::page::Wording;
use crate::project::RuleCatalog;

pub const CATALOG: RuleCatalog =
    RuleCatalog { schema, retention: |options| Ok(RuleSet::new(options)?.retention()) };

pub fn schema() -> &'static Schema {
    static SCHEMA: LazyLock<Schema> =
        LazyLock::new(|| Schema::new(RULES.iter().map(|rule| (rule.name, rule.summary()))));
    &SCHEMA
}

impl RuleSet {
    pub fn new(options: &Options) -> Result<Self> {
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
                Severity::Hint if !options.shows_hints() => None,
                _ => Some(configured),
            }
        };
        Ok(Self {
            enabled: RULES.into_iter().filter_map(|rule| Some((rule, severity(rule)?))).collect(),
            selected,
            wording: Wording::new(&options.words),
        })
    }
}

fn rules_named(names: &[String]) -> Result<Vec<&'static Rule>> {
    if names.iter().any(|name| name.eq_ignore_ascii_case("all")) {
        return Ok(RULES.to_vec());
    }
    names.iter().map(|name| Rule::require(name)).collect()
}
