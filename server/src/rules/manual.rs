//! The rules' own text as a reference.

use super::{RULES, Rule};

pub fn entry(rule: &Rule) -> String {
    format!("## {}\n\nDefault: {}.\n\n{}\n", rule.name, rule.default.name(), rule.manual)
}

/// The whole of `docs/rules.md`.
pub fn reference() -> String {
    let mut page = String::from(
        "# Rules\n\n\
         <!-- Written by `linkwright rules --markdown`; change the text in server/src/rules. -->\n\n\
         Only errors fail a check, and warnings under `--strict`. Hints show in the editor, and on the\n\
         command line with `--hints` or `--select`. [Configuration](configuration.md) tells how to change a\n\
         severity or silence a finding.\n\n\
         | Rule | Default | Meaning |\n|---|---|---|\n",
    );
    for rule in RULES {
        let Rule { name, default, .. } = rule;
        page += &format!("| [`{name}`](#{name}) | {} | {} |\n", default.name(), rule.summary());
    }
    RULES.into_iter().fold(page, |page, rule| page + "\n" + &entry(rule))
}
