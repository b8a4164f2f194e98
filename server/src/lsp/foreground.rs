//! Keeps the diagnostics of the open documents current. There is no delay: changes that come
//! while it works are simply taken together next.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use foldhash::{HashMap, HashSet};
use parking_lot::{Condvar, Mutex};
use rayon::prelude::*;
use tower_lsp::lsp_types::Url;

use super::background::Chore;
use super::sites::LiveSite;
use super::state::{State, surviving};
use crate::config::FILE_NAME;
use crate::site::{Change, FileId, Outline, Reader};
use crate::source::Notice;

#[derive(Default)]
pub struct Foreground {
    /// The work that waits, and whether other work is under way.
    queue: Mutex<(Work, bool)>,
    wake: Condvar,
}

#[derive(Default)]
struct Work {
    is_there: bool,
    /// Documents with new text, and each outline that others may have been judged by.
    edited: HashMap<PathBuf, Vec<Option<Arc<Outline>>>>,
    closed: Vec<(PathBuf, Url)>,
    on_disk: HashSet<PathBuf>,
    checks_all: bool,
    starts_over: bool,
}

impl Foreground {
    pub fn text_changed(&self, path: &Path, before: Vec<Option<Arc<Outline>>>) {
        self.add(|work, is_busy| {
            let is_first = !work.edited.contains_key(path);
            let outlines = work.edited.entry(path.to_owned()).or_default();
            outlines.extend(before.into_iter().filter(|outline| is_first || outline.is_some()));
            // Work under way may have read a text that was never remembered.
            outlines.extend((is_busy && is_first).then_some(None));
        });
    }

    pub fn closed(&self, path: &Path, uri: Url) {
        self.add(|work, _| work.closed.push((path.to_owned(), uri)));
    }

    /// A buffer that was never saved is a file only while it is open.
    pub fn file_changed_if_unsaved(&self, path: &Path) {
        if !path.exists() {
            self.notice(&Notice::Changed(path.to_owned()));
        }
    }

    pub fn notice(&self, notice: &Notice) {
        self.add(|work, _| match notice {
            Notice::Changed(path) => work.on_disk.extend([path.clone()]),
            Notice::Overflow => work.starts_over = true,
        });
    }

    pub fn check_all(&self) {
        self.add(|work, _| work.checks_all = true);
    }

    pub fn start_over(&self) {
        self.notice(&Notice::Overflow);
    }

    /// Returns once all that was added before has been published.
    pub fn settle(&self) {
        self.wake.wait_while(&mut self.queue.lock(), |(work, is_busy)| work.is_there || *is_busy);
    }

    fn add(&self, change: impl FnOnce(&mut Work, bool)) {
        let (work, is_busy) = &mut *self.queue.lock();
        change(work, *is_busy);
        work.is_there = true;
        self.wake.notify_all();
    }

    fn take(&self) -> Work {
        let mut queue = self.queue.lock();
        queue.1 = false;
        self.wake.notify_all();
        self.wake.wait_while(&mut queue, |(work, _)| !work.is_there);
        queue.1 = true;
        std::mem::take(&mut queue.0)
    }
}

impl State {
    pub(super) fn work_in_foreground(self: &Arc<Self>) {
        loop {
            let work = self.foreground.take();
            let _ = surviving(|| {
                self.carry_out(work);
                Ok(())
            });
        }
    }

    fn carry_out(&self, mut work: Work) {
        self.follow_disk(&mut work);
        for (path, uri) in work.closed.iter().filter(|(path, _)| !self.documents.contains_key(path))
        {
            self.wait(self.client.publish_diagnostics(uri.clone(), Vec::new(), None));
            self.background.add(Chore::Publish(Some(path.clone())));
        }
        let open = || self.documents.iter().map(|entry| entry.key().clone()).collect::<Vec<_>>();
        let first = if work.checks_all { open() } else { work.edited.keys().cloned().collect() };
        self.check_open(&first, &work.edited);

        let mut reshaped: Vec<(Arc<LiveSite>, FileId)> = Vec::new();
        for (path, before) in &work.edited {
            let Some((live, file)) = self.locate(path) else { continue };
            if live.checker.rules.needs_overview() {
                self.background.add(Chore::Read(live.clone()));
            }
            if has_new_anchors(&live, file, before) {
                reshaped.push((live, file));
                self.background.add(Chore::PublishReferrers(path.clone()));
            }
            self.background.add(Chore::Parse(path.clone()));
        }
        if !reshaped.is_empty() && !work.checks_all {
            let reshaped: HashSet<_> =
                reshaped.iter().map(|(live, file)| (Arc::as_ptr(live), *file)).collect();
            let mut others = open();
            others
                .retain(|path| !work.edited.contains_key(path) && self.depends_on(path, &reshaped));
            self.check_open(&others, &HashMap::default());
        }
    }

    fn follow_disk(&self, work: &mut Work) {
        let sites = self.sites.all();
        let named_config = self.preferences.read().config.clone();
        let of_sites = sites.iter().filter(|_| !work.on_disk.is_empty());
        let settings_files: HashSet<PathBuf> =
            of_sites.flat_map(|live| live.checker.project.settings_files()).collect();
        let is_settings = |path: &PathBuf| {
            path.ends_with(FILE_NAME)
                || named_config
                    .as_ref()
                    .is_some_and(|config| path.file_name() == config.file_name())
                || settings_files.contains(path)
        };
        work.starts_over |= work.on_disk.iter().any(is_settings);
        let is_a_folder = |path: &PathBuf| path.is_dir() && self.folder_holding(path).is_some();
        work.starts_over |= self.sites.has_complaints() && work.on_disk.iter().any(is_a_folder);
        work.starts_over |= work.on_disk.iter().any(|path| self.sites.complains_of(path));
        for live in &sites {
            let change = work
                .on_disk
                .iter()
                .map(|path| live.site().refresh(path))
                .max()
                .unwrap_or(Change::None);
            work.starts_over |= change == Change::Fundamental;
            if change == Change::Absorbed {
                live.checker.forget_explanations();
                self.background.add(Chore::Read(live.clone()));
                work.checks_all = true;
            }
        }
        if work.starts_over {
            for root in self.close_sites().into_iter().filter(|root| {
                self.folder_holding(root).is_some() || self.folders.read().is_empty()
            }) {
                self.sites_at(&root).iter().for_each(|live| live.is_published.store(true, Relaxed));
            }
            self.background.add(Chore::Publish(None));
            work.checks_all = true;
        }
    }

    fn check_open(&self, paths: &[PathBuf], edited: &HashMap<PathBuf, Vec<Option<Arc<Outline>>>>) {
        let check = |(path, version, place): &(&PathBuf, i32, Option<(Arc<LiveSite>, FileId)>)| {
            let diagnose = |(live, file): &(Arc<LiveSite>, FileId)| {
                let mut reader = Reader::new(live.site());
                let diagnostics = self.diagnose(live, &mut reader, *file, true);
                // Suggestions name anchors, so those worked out before may be wrong now.
                let is_stale =
                    edited.get(*path).is_some_and(|before| has_new_anchors(live, *file, before))
                        && live.checker.forget_anchor_explanations();
                if is_stale { self.diagnose(live, &mut reader, *file, true) } else { diagnostics }
            };
            let diagnostics = place.as_ref().map(diagnose).unwrap_or_default();
            // If the text has changed meanwhile, it is in the queue again.
            if self.version_of(path) == Some(*version) {
                self.publish(path, diagnostics, Some(*version));
            }
        };
        let open =
            paths.iter().filter_map(|path| Some((path, self.version_of(path)?, self.locate(path))));
        match &open.collect::<Vec<_>>()[..] {
            [one] => check(one),
            many => many.par_iter().for_each(check),
        }
    }

    /// Whether an open document asks for an anchor in one of `pages`, or in a page that redirects.
    fn depends_on(&self, path: &Path, pages: &HashSet<(*const LiveSite, FileId)>) -> bool {
        let Some((live, file)) = self.locate(path) else { return false };
        let matters = |target| {
            pages.contains(&(Arc::as_ptr(&live), target))
                || live.site().known_outline(target).is_some_and(|o| o.redirect.is_some())
        };
        let outline = live.site().known_outline(file);
        outline.is_none_or(|outline| {
            outline
                .edges
                .iter()
                .any(|edge| edge.anchor != crate::site::AnchorKey::NONE && matters(edge.target))
        })
    }
}

/// Whether a fragment on the file may now be judged otherwise than by one of the outlines `before`.
fn has_new_anchors(live: &LiveSite, file: FileId, before: &[Option<Arc<Outline>>]) -> bool {
    let Some(now) = live.site().outline(file) else { return false };
    let is_alike = |old: &Arc<Outline>| {
        (&old.anchors, old.redirect, old.is_template)
            == (&now.anchors, now.redirect, now.is_template)
    };
    !before.iter().all(|old| old.as_ref().is_some_and(is_alike))
}
