//! What a job read, skipped, cut short and changed, for the status report.

use std::collections::BTreeMap;
use std::path::Path;

use super::links::lacking_address;
use super::reading::ReadSites;
use crate::export::markdown_pages::is_earlier_markdown;
use crate::export::report::status::Account;
use crate::project::FileNames;
use crate::rules::check::Outcome;
use crate::site::LeftOut;
use crate::text::count;

pub(super) fn accounts(reading: &ReadSites, outcome: &Outcome, folder: &Path) -> Vec<Account> {
    let account = |heading| Account { heading, sentences: Vec::new(), details: Vec::new() };
    let [mut read, mut skipped, mut cut_short, mut changed] =
        ["Read", "Skipped", "Cut short", "Changed in the link list"].map(account);
    let summary = &outcome.summary;
    read.sentences.push(format!(
        "{} with {}",
        count(summary.pages, "page"),
        count(summary.links, "link")
    ));
    for checker in reading.checkers {
        let site = checker.site();
        let names = FileNames::new(site, folder);
        let mut documents = checker.project.documents();
        documents
            .retain(|&file| site.reading_fault(file).is_none() && !is_earlier_markdown(site, file));
        read.details.extend(documents.into_iter().map(|file| names.of(file)));
        changed.sentences.extend(lacking_address(checker));

        let Some(log) = site.crawl_log() else { continue };
        let requests = count(log.requests as usize, "request");
        read.sentences.push(format!("{} fetched in {requests}", count(log.bytes as usize, "byte")));
        let mut counts = BTreeMap::<LeftOut, usize>::new();
        for (url, &why) in &log.left_out {
            *counts.entry(why).or_default() += 1;
            let account = if is_limit(why) { &mut cut_short } else { &mut skipped };
            account.details.push(format!("{url}: {why}"));
        }
        for (why, urls) in counts {
            let account = if is_limit(why) { &mut cut_short } else { &mut skipped };
            account.sentences.push(why.note(urls));
        }
    }
    read.details.sort_unstable();
    for note in summary.notes.iter().chain(&reading.notes) {
        if !skipped.sentences.contains(note) && !cut_short.sentences.contains(note) {
            skipped.sentences.push(note.clone());
        }
    }
    changed.sentences.extend(reading.list.changes());
    for (section, link) in reading.list.broken_words() {
        let place = format!("{}:{}", section.source, link.line);
        changed.details.push(format!("{place} broken within a word: {}", link.text));
    }

    let mut accounts = vec![read, skipped, cut_short];
    if !changed.sentences.is_empty() {
        accounts.push(changed);
    }
    accounts
}

fn is_limit(why: LeftOut) -> bool {
    use LeftOut::*;
    matches!(why, Interrupted | Time | Bytes | Links | Pages | Depth)
}
