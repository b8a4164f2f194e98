//! What a job read, skipped, cut short and changed, for the status report.

use std::path::Path;

use super::links::lacking_address;
use super::reading::Reading;
use super::web;
use crate::export::links::{Item, Section};
use crate::export::report::status::Account;
use crate::project::FileNames;
use crate::rules::check::Outcome;
use crate::text::count;

pub(super) fn accounts(reading: &Reading, outcome: &Outcome, folder: &Path) -> Vec<Account> {
    let account = |heading| Account { heading, sentences: Vec::new(), details: Vec::new() };
    let [mut read, mut skipped, mut cut_short, mut changed] =
        ["Read", "Skipped", "Cut short", "Changed in the link list"].map(account);
    read.sentences.push(format!(
        "{} with {}",
        count(outcome.summary.pages, "page"),
        count(outcome.summary.links, "link")
    ));
    for checker in reading.checkers {
        let names = FileNames::new(checker.site(), folder);
        let documents = checker
            .project
            .documents()
            .into_iter()
            .filter(|&file| checker.site().reading_fault(file).is_none());
        read.details.extend(documents.map(|file| names.of(file)));
        web::account_for_crawl(checker.site(), &mut read, &mut skipped, &mut cut_short);
        changed.sentences.extend(lacking_address(checker));
    }
    read.details.sort_unstable();
    for note in outcome.summary.notes.iter().chain(&reading.notes) {
        if !skipped.sentences.contains(note) && !cut_short.sentences.contains(note) {
            skipped.sentences.push(note.clone());
        }
    }
    changed.sentences.extend(reading.list.changes());
    let broken_word = |(section, link): (&Section, &Item)| {
        format!("{}:{} broken within a word: {}", section.source, link.line, link.text)
    };
    changed.details.extend(reading.list.broken_words().map(broken_word));
    let mut accounts = vec![read, skipped, cut_short];
    if !changed.sentences.is_empty() {
        accounts.push(changed);
    }
    accounts
}
