//! What the earlier layers are told of the rules.

use std::sync::LazyLock;

use anyhow::Result;

use super::{RULES, RuleSet};
use crate::config::{Options, Schema};
use crate::project::{Needs, RuleCatalog};

pub const CATALOG: RuleCatalog = RuleCatalog { schema, needs };

pub fn schema() -> &'static Schema {
    static SCHEMA: LazyLock<Schema> =
        LazyLock::new(|| Schema::new(RULES.iter().map(|rule| (rule.name, rule.summary()))));
    &SCHEMA
}

fn needs(options: &Options) -> Result<Needs> {
    let rules = RuleSet::new(options)?;
    Ok(Needs { detail: rules.detail(), finds_only_faults: rules.finds_only_faults() })
}
