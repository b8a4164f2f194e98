//! The status report, and the page that holds it with the other sections.

use std::fmt::Display;

use askama::Template;

use super::{Group, groups};
use crate::rules::check::Outcome;
use crate::text::count;

/// A report is for reading; `check --format json` lists everything.
const MOST_CAUSES: usize = 1000;
const MOST_PLACES: usize = 10;
const MOST_LINES: usize = 1000;

#[derive(Template)]
#[template(path = "report.html")]
pub struct HtmlReport<'a> {
    pub title: &'a str,
    pub notes: &'a [String],
    /// The id of each, and what writes its markup.
    pub sections: &'a [(&'static str, &'a dyn Display)],
    /// Another page's source, to show as text in place of all that.
    pub source: Option<&'a str>,
}

#[derive(Template)]
#[template(path = "status.html")]
pub struct Status<'a> {
    outcome: &'a Outcome<'a>,
    causes: Vec<Group<'a>>,
    accounts: &'a [Account],
}

/// What happened besides the findings, under one heading.
pub struct Account {
    pub heading: &'static str,
    pub sentences: Vec<String>,
    /// The addresses that the sentences are about.
    pub details: Vec<String>,
}

impl<'a> Status<'a> {
    pub fn new(outcome: &'a Outcome<'a>, accounts: &'a [Account]) -> Self {
        Self { outcome, causes: groups(outcome), accounts }
    }

    /// "and 3 more places", if not all of `total` are `shown`.
    fn more(total: usize, shown: usize, noun: &str) -> Option<String> {
        (total > shown).then(|| format!("and {}", count(total - shown, &format!("more {noun}"))))
    }
}
