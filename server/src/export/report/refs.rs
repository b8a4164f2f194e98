//! Lists of links to or from a place.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use crate::export::json;
use crate::language::page::{UrlParts, url_without_password, without_password, without_passwords};
use crate::project::FileNames;
use crate::site::Document;
use crate::text::{Column, Locator, printable};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ListFormat {
    #[default]
    Text,
    Json,
}

#[derive(Debug, Serialize)]
pub struct Reference {
    pub file: String,
    pub line: usize,
    pub column: usize,
    /// As written.
    pub url: String,
    /// As resolved.
    pub target: String,
    pub text: String,
}

pub fn write(references: &[Reference], format: ListFormat, out: &mut dyn Write) -> Result<()> {
    if format == ListFormat::Json {
        return Ok(json::write(&BTreeMap::from([("links", references)]), out)?);
    }
    for Reference { file, line, column, target, text, .. } in references {
        let text = if text.is_empty() { String::new() } else { format!("  \"{text}\"") };
        writeln!(out, "{}", printable(&format!("{file}:{line}:{column}: {target}{text}")))?;
    }
    Ok(())
}

/// Some of a document's links as a list shows them.
pub fn describe(document: &Document, links: Vec<usize>, names: &FileNames) -> Vec<Reference> {
    let mut locator = Locator::new(document.text, Column::Characters);
    let describe = |index: usize| {
        let link = &document.page.links[index];
        let target = document.targets[index];
        let position = locator.position(link.span.start);
        let url = url_without_password(document.text, link.span);
        let label = document.labels().of(index).map_or("", |label| label.text);
        let resolved = match target.local() {
            // Parsing may take a part of the password for the host or the path.
            _ if url != document.text[link.span] => url.to_string(),
            Some(file) => names.of(file) + UrlParts::new(&link.url).fragment,
            None => document.destination(index).rest.into_owned(),
        };
        Reference {
            file: names.of(document.file),
            line: position.line + 1,
            column: position.column + 1,
            url: url.into_owned(),
            target: without_password(&resolved).into_owned(),
            text: without_passwords(label).into_owned(),
        }
    };
    links.into_iter().map(describe).collect()
}
