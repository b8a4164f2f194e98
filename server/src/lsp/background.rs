//! The work that needs a whole site, or can wait: it never holds up a keystroke.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use parking_lot::{Condvar, Mutex};
use tower_lsp::lsp_types::{Diagnostic, MessageType};

use super::sites::LiveSite;
use super::state::{State, surviving};
use crate::progress::{Cancelled, Progress};
use crate::site::{FileId, Reader};

#[derive(Default)]
pub struct Background {
    queue: Mutex<(VecDeque<Chore>, HashSet<ChoreKey>)>,
    wake: Condvar,
    /// What was last published for each unopened file that has findings.
    published: Mutex<HashMap<PathBuf, Vec<Diagnostic>>>,
}

/// Equal for chores that do the same.
type ChoreKey = (u8, PathBuf);

pub enum Chore {
    /// Catch up with a site's files, for the searches and rules that need them all.
    Read(Arc<LiveSite>),
    /// Bring an open document's tree up to date.
    Parse(PathBuf),
    /// In published sites, publish one unopened file again, or all.
    Publish(Option<PathBuf>),
    /// In a published site, publish the unopened files that link to this one again.
    PublishReferrers(PathBuf),
    /// Ask about an open document's external links, if the user wants that.
    External(PathBuf),
}

impl Chore {
    fn key(&self) -> ChoreKey {
        match self {
            Self::Read(live) => (0, live.site().root().join(format!("{:p}", Arc::as_ptr(live)))),
            Self::Parse(path) => (1, path.clone()),
            Self::Publish(path) => (2, path.clone().unwrap_or_default()),
            Self::PublishReferrers(path) => (3, path.clone()),
            Self::External(path) => (4, path.clone()),
        }
    }
}

impl Background {
    /// Does nothing if the same chore is waiting already.
    pub fn add(&self, chore: Chore) {
        let (chores, keys) = &mut *self.queue.lock();
        if keys.insert(chore.key()) {
            chores.push_back(chore);
            self.wake.notify_one();
        }
    }

    fn take(&self) -> Option<Chore> {
        let mut queue = self.queue.lock();
        self.wake.wait_while(&mut queue, |(chores, _)| chores.is_empty());
        let chore = queue.0.pop_front()?;
        queue.1.remove(&chore.key());
        Some(chore)
    }
}

impl State {
    pub(super) fn work_in_background(self: &Arc<Self>) {
        // One core is left for the keystrokes.
        let threads =
            std::thread::available_parallelism().map_or(1, |cores| (cores.get() - 1).max(1));
        let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(threads).build() else { return };
        while let Some(chore) = self.background.take() {
            // The open documents come first, above all at the start.
            self.foreground.settle();
            match surviving(|| pool.install(|| self.do_chore(chore))) {
                Err(error) if !error.is::<Cancelled>() => {
                    self.wait(self.client.log_message(MessageType::WARNING, format!("{error:#}")))
                }
                _ => {}
            }
        }
    }

    fn do_chore(self: &Arc<Self>, chore: Chore) -> Result<()> {
        let in_published =
            |path: &Path| self.locate(path).filter(|(live, _)| live.is_published.load(Relaxed));
        match chore {
            Chore::Read(live) => {
                self.read_whole(&live, &live.life)?;
                if live.is_published.load(Relaxed) {
                    self.publish_site(&live, &live.life)?;
                }
            }
            Chore::Parse(path) if path.extension().is_some_and(|extension| extension == "css") => {}
            Chore::Parse(path) => self.with_syntax(&path, |_, _| ()).unwrap_or_default(),
            Chore::Publish(None) => self.withdraw(|path| in_published(path).is_none()),
            Chore::Publish(Some(path)) => {
                self.background.published.lock().remove(&path);
                in_published(&path).map_or(Ok(()), |(live, file)| {
                    self.publish_files(&live, &[file], &live.life)
                })?;
            }
            Chore::PublishReferrers(path) => {
                let Some((live, file)) = in_published(&path) else { return Ok(()) };
                let site = live.site();
                let mut files = site.graph().referrers(file);
                let is_stub = |file: &FileId| {
                    site.known_outline(*file).is_some_and(|outline| outline.redirect.is_some())
                };
                files.extend(
                    files
                        .iter()
                        .copied()
                        .filter(is_stub)
                        .flat_map(|stub| site.graph().referrers(stub))
                        .collect::<Vec<_>>(),
                );
                files.retain(|&file| {
                    self.background.published.lock().contains_key(&site.absolute_path(file))
                        || site
                            .known_outline(file)
                            .is_some_and(|outline| site.may_have_broken_fragment(&outline))
                });
                self.publish_files(&live, &files, &live.life)?;
            }
            Chore::External(path) => super::external::check_in_background(self, path),
        }
        Ok(())
    }

    /// Reads what is unread of a site, and checks the open documents again if that tells more.
    pub fn read_whole(&self, live: &LiveSite, progress: &Progress) -> Result<()> {
        let (checker, was_searchable) = (&live.checker, live.site().search().is_ready());
        live.site().search().prepare_indexes(progress)?;
        let has_suggestions_to_add = !was_searchable && checker.forget_explanations();
        if checker.rules.needs_overview() {
            checker.take_overview(progress)?;
        }
        if has_suggestions_to_add || checker.rules.needs_overview() {
            self.foreground.check_all();
        }
        if self.abilities.refreshes_lenses {
            let client = self.client.clone();
            self.detach(async move { client.code_lens_refresh().await });
        }
        Ok(())
    }

    /// Publishes the findings of a site's unopened files, and keeps them current from now on.
    pub fn publish_site(&self, live: &LiveSite, progress: &Progress) -> Result<()> {
        let site = live.site();
        live.is_published.store(true, Relaxed);
        self.publish_files(live, &site.all_files(), progress)?;
        let is_gone = |file| !site.is_read(file) || site.kind(file) == crate::site::Kind::Missing;
        self.withdraw(|path| site.locate(path).is_some_and(is_gone));
        Ok(())
    }

    fn publish_files(&self, live: &LiveSite, files: &[FileId], progress: &Progress) -> Result<()> {
        progress.begin("Checking", files.len());
        let publish = |reader: &mut Reader, file| {
            let path = live.site().absolute_path(file);
            let diagnostics = self.diagnose(live, reader, file, false);
            let mut published = self.background.published.lock();
            if !self.documents.contains_key(&path)
                && published.get(&path).map_or(&[][..], Vec::as_slice) != diagnostics
            {
                published.remove(&path);
                published
                    .extend((!diagnostics.is_empty()).then(|| (path.clone(), diagnostics.clone())));
                self.publish(&path, diagnostics, None);
            }
        };
        Ok(live.site().read_each(files, progress, publish).map(drop)?)
    }

    fn withdraw(&self, is_gone: impl Fn(&Path) -> bool) {
        let paths: Vec<PathBuf> = self.background.published.lock().keys().cloned().collect();
        for path in paths.iter().filter(|path| is_gone(path)) {
            self.background.published.lock().remove(path);
            if !self.documents.contains_key(path) {
                self.publish(path, Vec::new(), None);
            }
        }
    }
}
