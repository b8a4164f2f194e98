//! What the handlers and the working threads share.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

use anyhow::{Context, Result, anyhow};
use dashmap::DashMap;
use parking_lot::RwLock;
use ropey::Rope;
use tokio::runtime::Handle;
use tower_lsp::Client;
use tower_lsp::lsp_types::{MessageType, Position, TextDocumentPositionParams, Url};

use super::background::Background;
use super::documents::OpenDocument;
use super::foreground::Foreground;
use super::positions::{self, Positions};
use super::preferences::{Abilities, Preferences};
use super::sites::{LiveSite, Sites};
use super::{jobs, uri};
use crate::project::Request;
use crate::rules::CATALOG;
use crate::site::{Document, Files, Reader};
use crate::source::{Disk, Overlay, Watcher};

pub struct State {
    pub client: Client,
    pub abilities: Abilities,
    pub preferences: RwLock<Preferences>,
    pub folders: RwLock<Vec<PathBuf>>,
    pub documents: DashMap<PathBuf, OpenDocument>,
    /// The open documents over the disk.
    pub files: Arc<Overlay>,
    pub watcher: Option<Arc<Watcher>>,
    pub sites: Sites,
    pub foreground: Foreground,
    pub background: Background,
    pub jobs: jobs::Running,
    runtime: Handle,
}

/// A document that a request is about.
pub struct Subject<'a> {
    pub state: &'a State,
    pub live: &'a Arc<LiveSite>,
    pub path: &'a Path,
    pub document: &'a Document<'a>,
}

impl State {
    pub fn start(
        client: Client,
        abilities: Abilities,
        preferences: Preferences,
        folders: Vec<PathBuf>,
    ) -> Arc<Self> {
        let state = Arc::new_cyclic(|state: &Weak<Self>| {
            let state = state.clone();
            let watcher = Watcher::new(move |notice| {
                state.upgrade().into_iter().for_each(|s| s.foreground.notice(&notice))
            });
            let watcher = watcher
                .inspect_err(|error| tracing::warn!("cannot watch files: {error}"))
                .ok()
                .map(Arc::new);
            let disk = watcher.clone().map_or(Arc::new(Disk) as Arc<dyn Files>, |watcher| watcher);
            Self {
                client,
                abilities,
                preferences: RwLock::new(preferences),
                folders: RwLock::new(folders),
                documents: DashMap::new(),
                files: Arc::new(Overlay::new(disk)),
                watcher,
                sites: Sites::default(),
                foreground: Foreground::default(),
                background: Background::default(),
                jobs: jobs::Running::default(),
                runtime: Handle::current(),
            }
        });
        for work in [Self::work_in_foreground, Self::work_in_background] {
            let state = state.clone();
            std::thread::spawn(move || work(&state));
        }
        state
    }

    /// What the engine needs for a job at `path`.
    pub fn request(&self, path: &Path) -> Request {
        // An editor may have been started anywhere, and a home folder is no site.
        let is_a_project = |folder: &PathBuf| {
            folder.parent().is_some() && Some(folder) != dirs::home_dir().as_ref()
        };
        let current = || {
            std::env::current_dir()
                .ok()
                .filter(|folder| path.starts_with(folder) && is_a_project(folder))
        };
        let holder = || folder_of(path).to_owned();
        let mut request = Request::new(
            self.folder_holding(path).or_else(current).unwrap_or_else(holder),
            CATALOG,
        );
        let preferences = self.preferences.read();
        (request.config, request.overrides) = (preferences.config.clone(), preferences.overrides());
        request.files = self.files.clone();
        request
    }

    /// The innermost workspace folder that holds `path`.
    pub fn folder_holding(&self, path: &Path) -> Option<PathBuf> {
        let folders = self.folders.read();
        folders
            .iter()
            .filter(|folder| path.starts_with(folder))
            .max_by_key(|folder| folder.as_os_str().len())
            .cloned()
    }

    /// Opens the document at `uri` in its site. `None` if it is in none.
    pub fn with_document<T>(
        &self,
        uri: &Url,
        job: impl FnOnce(&Subject) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let Some(path) = uri::to_path(uri) else { return Ok(None) };
        let Some((live, file)) = self.locate(&path) else { return Ok(None) };
        let run =
            |document: &Document| job(&Subject { state: self, live: &live, path: &path, document });
        Reader::new(live.site()).open(file, run).unwrap_or(Ok(None))
    }

    /// As [`Self::with_document`], with the cursor's offset.
    pub fn at<T>(
        &self,
        place: &TextDocumentPositionParams,
        job: impl FnOnce(&Subject, usize) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        self.with_document(&place.text_document.uri, |subject| {
            job(subject, subject.offset(place.position))
        })
    }

    pub fn positions<'a>(&self, text: &'a str) -> Positions<'a> {
        Positions::new(text, self.abilities.column)
    }

    /// Waits for a message to the client. Only for threads other than the runtime's.
    pub fn wait<T>(&self, message: impl Future<Output = T>) -> T {
        self.runtime.block_on(message)
    }

    /// Sends a request whose answer does not matter. It is still awaited, as tower-lsp panics at
    /// an answer that nobody waits for.
    pub fn detach(&self, request: impl Future<Output: Send> + Send + 'static) {
        self.runtime.spawn(request);
    }

    pub fn tell(&self, kind: MessageType, message: &str) {
        self.wait(self.client.show_message(kind, message));
    }

    pub fn path_of(&self, uri: &Url) -> Result<PathBuf> {
        uri::to_path(uri).with_context(|| format!("{uri} is no file; save it first"))
    }
}

impl Subject<'_> {
    pub fn offset(&self, position: Position) -> usize {
        let text = self.document.text;
        let rope = self
            .state
            .documents
            .get(self.path)
            .map_or_else(|| Rope::from_str(text), |open| open.rope.clone());
        // The editor may have moved on since the text was read.
        text.floor_char_boundary(positions::offset(&rope, position, self.state.abilities.column))
    }

    pub fn positions(&self) -> Positions<'_> {
        self.state.positions(self.document.text)
    }

    /// The index of the link whose URL is at `offset`.
    pub fn link_at(&self, offset: usize) -> Option<usize> {
        self.document.page.links.iter().position(|link| link.span.touches(offset))
    }

    pub fn anchor_at(&self, offset: usize) -> Option<&crate::language::page::Anchor<'_>> {
        self.document.page.anchors.iter().find(|anchor| anchor.span.touches(offset))
    }
}

/// The path itself if it is a folder.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|_| !path.is_dir()).unwrap_or(path)
}

/// Turns a panic into an error, so that one fault does not end the server.
pub fn surviving<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| {
        Err(anyhow!("an internal error stopped this; the server's log has the details"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_request_becomes_an_error() {
        let error = surviving::<()>(|| panic!("a fault in a handler")).unwrap_err();
        assert!(error.to_string().contains("internal error"), "{error}");
        assert_eq!(surviving(|| Ok(1)).unwrap(), 1);
    }
}
