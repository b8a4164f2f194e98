//! What the site-wide rules know of the whole site.

use std::hash::{BuildHasher, Hash};
use std::sync::{Arc, OnceLock};

use anyhow::{Result, ensure};
use foldhash::HashMap;
use parking_lot::Mutex;

use super::inconsistent_text::{self, Usage};
use super::unlinked_mention::{self, Phrases};
use super::{Cause, Checker, Context};
use crate::language::page::Label;
use crate::progress::Progress;
use crate::site::{Destination, Form, Reached, Target};

#[derive(Default)]
pub(super) struct Overview {
    pub(super) pairings: Vec<Pairing>,
    pub(super) usage: Usage,
    pub(super) phrases: Phrases,
    /// `None` until it has been worked out.
    pub(super) reached: Option<Reached>,
}

/// One text that leads to one destination, and how many links do so.
pub(super) struct Pairing {
    pub(super) text: Box<str>,
    pub(super) destination: Destination<'static>,
    pub(super) text_key: u64,
    pub(super) destination_key: u64,
    pub(super) links: usize,
    /// The finding for a mention of the text that is no link.
    pub(super) unlinked: OnceLock<Cause>,
}

/// Texts and destinations are compared by this, which saves following a pointer for each link.
pub(super) fn key(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

impl Checker {
    /// Reads the whole site for the rules that need it.
    pub fn take_overview(&self, progress: &Progress) -> Result<()> {
        let mut overview = Overview::default();
        if self.rules.needs_phrases() {
            let pairings = self.pairings(progress)?;
            let is_on = |rule| self.rules.severity(rule).is_some();
            let usage =
                || is_on(&inconsistent_text::RULE).then(|| Usage::new(&pairings, self.site()));
            let phrases = || is_on(&unlinked_mention::RULE).then(|| Phrases::new(&pairings));
            let (usage, phrases) = rayon::join(usage, phrases);
            overview.usage = usage.unwrap_or_default();
            overview.phrases = phrases.unwrap_or_default();
            overview.pairings = pairings;
        }
        if self.rules.needs_reach() {
            self.site().survey(progress)?;
            let mut entries = self.project.entry_pages()?;
            entries.extend(self.site().graph().readme());
            ensure!(
                !entries.is_empty(),
                "the site has no index page to start from; name one with --entry"
            );
            overview.reached = Some(self.site().graph().reached_from(&entries));
        }
        *self.overview.write() = Arc::new(overview);
        Ok(())
    }

    fn pairings(&self, progress: &Progress) -> Result<Vec<Pairing>> {
        let mut pages = self.site().all_files().to_vec();
        pages.retain(|&file| self.site().is_page(file));
        progress.begin("Reading", pages.len());
        let pairings = Mutex::new(HashMap::<(u64, u64), Pairing>::default());
        self.site().open_each(&pages, progress, |document| {
            let context = self.context(document);
            let keyed = |(label, destination): (Label<'_>, u64)| {
                ((key(label.text), destination), label.link)
            };
            let mut links: Vec<_> = context.naming_links().map(keyed).collect();
            links.sort_unstable_by_key(|&(keys, ..)| keys);
            let mut pairings = pairings.lock();
            for equal in links.chunk_by(|a, b| a.0 == b.0) {
                let (keys @ (text_key, destination_key), link) = equal[0];
                let new = || Pairing {
                    text: document.labels().of(link).map_or("", |label| label.text).into(),
                    destination: document.destination(link).into_owned(),
                    text_key,
                    destination_key,
                    links: 0,
                    unlinked: OnceLock::new(),
                };
                pairings.entry(keys).or_insert_with(new).links += equal.len();
            }
        })?;
        Ok(pairings.into_inner().into_values().collect())
    }
}

impl<'a> Context<'a> {
    /// The links that have a text, each with the key of its destination.
    pub(super) fn keyed_links(&self) -> impl Iterator<Item = (Label<'a>, u64)> {
        let document = self.document;
        let labels = self.document.labels();
        let keys = || labels.iter().map(|label| key(document.destination(label.link))).collect();
        labels.iter().zip(self.destination_keys.get_or_init(keys).iter().copied())
    }

    /// Those whose text names a place in or beyond the site.
    pub(super) fn naming_links(&self) -> impl Iterator<Item = (Label<'a>, u64)> {
        self.keyed_links().filter(|(label, _)| {
            let leads_elsewhere = match self.document.targets[label.link] {
                Target::File(_, form) => form != Form::Itself,
                target => target == Target::External,
            };
            leads_elsewhere && self.checker.rules.wording.is_distinctive(label.text)
        })
    }
}
