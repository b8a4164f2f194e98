use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use toml::{Table, Value};

use super::common::Common;
use super::terminal;
use crate::config::{CheckOptions, Options, RuleOptions};
use crate::project::{Request, Settings};
use crate::rules::{RULES, RuleSet};
use crate::source::normalise;
use crate::text::printable;

/// Print the configuration that is in effect
#[derive(clap::Args)]
pub struct Arguments {
    /// The folder or file whose configuration is wanted
    #[arg(default_value = ".")]
    path: PathBuf,

    /// Print the JSON schema of linkwright.toml instead
    #[arg(long)]
    schema: bool,

    #[command(flatten)]
    common: Common,

    #[command(flatten)]
    rules: RuleOptions,

    #[command(flatten)]
    check: CheckOptions,
}

pub fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { path, schema, common, rules, check } = arguments;
    let request = common.request(|options| (options.rules, options.check) = (rules, check))?;
    let text = if schema {
        serde_json::to_string_pretty(crate::rules::schema().json())? + "\n"
    } else {
        effective(normalise(&request.folder.join(path)), &request)?
    };
    terminal::print(text)?;
    Ok(ExitCode::SUCCESS)
}

fn effective(path: PathBuf, request: &Request) -> Result<String> {
    ensure!(path.exists(), "{} does not exist", path.display());
    let settings = Settings::load(&path, request)?;
    settings.warnings.iter().for_each(|warning| terminal::warning(warning));
    let mut notes = String::new();
    let mut table_of = |options: &Options| {
        let mut options = options.clone();
        let folder = options.site.root.as_deref().unwrap_or(&path);
        let is_on_disk =
            folder.exists() && (options.site.root.is_some() || settings.sites.is_empty());
        if is_on_disk
            && let Some(placement) = crate::project::place(folder, &settings, request)?.first()
        {
            let stated = placement.stated(request)?;
            for note in stated.notes(&request.folder) {
                notes += &format!("# Recognised {}\n", printable(&note));
            }
            options.site = stated.complete(&options.site);
            let project = placement.clone().open(request)?;
            let files = project.site().walk(&project.selection).files;
            for note in crate::project::generator_notes(project.site(), &files, &request.folder) {
                notes += &format!(
                    "# {}\n",
                    printable(&note).replacen("generator:", "Recognised generator:", 1)
                );
            }
        }
        table(&options)
    };
    let table = match &settings.sites[..] {
        [] => table_of(&settings.general)?,
        [only] if only.site.root.is_some() => table_of(only)?,
        sites => Table::from_iter([(
            "site".to_owned(),
            sites.iter().map(table_of).collect::<Result<Vec<_>>>()?.into(),
        )]),
    };
    let origin = match &settings.file {
        Some(file) => format!("From {}", printable(&file.to_string_lossy())),
        None => "No linkwright.toml was found".to_owned(),
    };
    Ok(format!("# {origin}. Keys that are not shown have their defaults.\n{notes}{table}"))
}

fn table(options: &Options) -> Result<Table> {
    RuleSet::new(options)?;
    let mut options = options.clone();
    for rule in RULES {
        options.rules.severities.entry(rule.name.to_owned()).or_insert(rule.default);
    }
    let mut table = Table::try_from(&options)?;
    tidy(&mut table);
    Ok(table)
}

/// Drops what is empty, and hides what may be a secret.
fn tidy(table: &mut Table) {
    fn hide(value: &mut Value, is_secret: bool) {
        match value {
            Value::String(text) if is_secret => *text = "***".to_owned(),
            Value::String(text) => {
                *text = crate::language::page::without_password(text).into_owned()
            }
            Value::Array(items) => items.iter_mut().for_each(|item| hide(item, is_secret)),
            Value::Table(table) if is_secret => {
                table.iter_mut().for_each(|(_, item)| hide(item, true))
            }
            Value::Table(table) => tidy(table),
            _ => {}
        }
    }
    table.iter_mut().for_each(|(key, value)| hide(value, key.contains("header")));
    table.retain(|_, value| {
        !value.as_array().is_some_and(Vec::is_empty)
            && !value.as_table().is_some_and(Table::is_empty)
    });
}
