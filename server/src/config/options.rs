//! All options together, and how those from several places combine.

use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    CheckOptions, DocumentOptions, FilterOptions, NetworkOptions, RuleOptions, SiteOptions,
};

/// The settings of one site.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Options {
    #[serde(flatten)]
    pub site: SiteOptions,
    #[serde(flatten)]
    pub filter: FilterOptions,
    #[serde(flatten)]
    pub rules: RuleOptions,
    #[serde(flatten)]
    pub check: CheckOptions,
    #[serde(flatten)]
    pub network: NetworkOptions,
    #[serde(flatten)]
    pub documents: DocumentOptions,
}

impl Options {
    /// These options, with whatever `overrides` sets taking precedence. Tables merge key by key.
    pub fn overridden_by(&self, overrides: &Self) -> serde_json::Result<Self> {
        let mut merged = serde_json::to_value(self)?;
        merge(&mut merged, serde_json::to_value(overrides)?);
        serde_json::from_value(merged)
    }

    /// Makes the paths among the options absolute.
    pub fn anchor_paths(&mut self, folder: &Path) {
        self.site.anchor_paths(folder);
        self.check.anchor_paths(folder);
        self.network.anchor_paths(folder);
        self.documents.anchor_paths(folder);
    }

    /// Takes from the options of a file that was merely found in `folder` what a stranger must
    /// not decide. `Ok` lists the keys that were dropped; `Err` says what was refused.
    pub(super) fn distrust(&mut self, folder: &Path) -> Result<Vec<&'static str>, String> {
        self.site.distrust(folder)?;
        self.check.distrust(folder)?;

        Ok([self.documents.distrust(folder)?, self.network.distrust(folder)?].concat())
    }
}

fn merge(base: &mut Value, overrides: Value) {
    match (base, overrides) {
        (_, Value::Null) => {}
        (_, Value::Array(items)) if items.is_empty() => {}
        (Value::Object(base), Value::Object(overrides)) => {
            for (key, value) in overrides {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, value) => *base = value,
    }
}
