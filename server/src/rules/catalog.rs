//! What the earlier layers are told of the rules.

use std::sync::LazyLock;

use super::{RULES, RuleSet};
use crate::config::Schema;
use crate::project::RuleCatalog;

pub const CATALOG: RuleCatalog =
    RuleCatalog { schema, detail: |options| Ok(RuleSet::new(options)?.detail()) };

pub fn schema() -> &'static Schema {
    static SCHEMA: LazyLock<Schema> =
        LazyLock::new(|| Schema::new(RULES.iter().map(|rule| (rule.name, rule.summary()))));
    &SCHEMA
}
