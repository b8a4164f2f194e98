//! The sites that the server holds open, and which one a file is in.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use foldhash::{HashMap, HashSet};
use parking_lot::{Mutex, RwLock};
use tower_lsp::lsp_types::{Diagnostic, DiagnosticSeverity, MessageType, Position, Range};

use super::background::Chore;
use super::state::State;
use crate::config::ConfigError;
use crate::progress::Progress;
use crate::project::Settings;
use crate::rules::Checker;
use crate::site::{Answers, Detail, FileId, Site};

/// Stands for a file in a folder where only the folder matters.
const ANY_FILE: &str = "*";

pub struct LiveSite {
    pub checker: Checker,
    /// The workspace folder, from which files are named.
    pub folder: PathBuf,
    config: Option<PathBuf>,
    /// Whether it is one of several in its folder, the rest of which may link into it.
    pub is_apart: bool,
    /// Cancelled once the site has been replaced.
    pub life: Progress,
    /// Whether the findings of its unopened files are published too.
    pub is_published: AtomicBool,
}

type LiveSites = Vec<Arc<LiveSite>>;

#[derive(Default)]
pub struct Sites {
    open: RwLock<Vec<Arc<LiveSite>>>,
    /// Locked while sites are opened.
    by_folder: Mutex<HashMap<(PathBuf, Wanted), LiveSites>>,
    /// The last complaint about each configuration file, or folder.
    complaints: Mutex<HashMap<PathBuf, String>>,
    /// The roots of the sites whose unopened files are published, whether or not they are open now.
    published: Mutex<HashSet<PathBuf>>,
    /// The complaints from before the sites were last closed, which need no second telling.
    told: Mutex<Vec<String>>,
    /// Outlives the sites, so that a changed configuration asks no server again.
    answers: Arc<Answers>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    /// The site of a folder's own files.
    Own,
    /// The configured sites within a folder, if there are any.
    Within,
}

impl LiveSite {
    pub fn site(&self) -> &Site {
        self.checker.site()
    }

    /// Whether a file's findings are published. A template counts only while it is open.
    pub fn is_checked(&self, file: FileId, is_open: bool) -> bool {
        self.site().is_read(file)
            && self
                .site()
                .language(file)
                .map_or(is_open, |_| self.checker.project.is_document(file))
    }
}

impl Sites {
    /// Whether a site could not be opened.
    pub fn has_complaints(&self) -> bool {
        !self.complaints.lock().is_empty()
    }

    /// Whether a site could not be opened because of a file of this name, such as a host's.
    pub fn complains_of(&self, path: &Path) -> bool {
        let Some(name) = path.file_name().and_then(|name| name.to_str()) else { return false };
        self.complaints.lock().values().any(|complaint| complaint.contains(name))
    }

    pub fn all(&self) -> Vec<Arc<LiveSite>> {
        self.open.read().clone()
    }
}

impl State {
    /// The innermost site that holds `path`, and the file in it.
    pub fn locate(&self, path: &Path) -> Option<(Arc<LiveSite>, FileId)> {
        let own = self.find_sites(path.parent()?, Wanted::Own).pop()?;
        // A site with a named root may also serve a folder that lies outside it.
        let named = own
            .site()
            .serving
            .is_inferred
            .then(|| self.sites_at(&own.folder))
            .into_iter()
            .flatten();
        let serving = named.filter(|live| !live.site().serving.is_inferred);
        serving.chain([own]).find_map(|live| live.site().locate(path).map(|file| (live, file)))
    }

    /// The site in which to plan an edit at `path`. A fault in the configuration is an error, as
    /// an edit by a guessed root, or none at all, would break links without a word.
    pub fn site_to_edit(&self, path: &Path) -> Result<Option<Arc<LiveSite>>> {
        let Some((live, _)) = self.locate(path) else {
            let Some(folder) = path.parent() else { return Ok(None) };
            let own = self.open_sites(folder, Wanted::Own)?.pop();
            return Ok(own.filter(|live| live.site().locate(path).is_some()));
        };
        if live.site().serving.is_inferred {
            let configured = live.config.as_deref().and_then(Path::parent);
            let within_workspace = configured.filter(|folder| folder.starts_with(&live.folder));
            self.require_sites(within_workspace.unwrap_or(&live.folder))?;
        }
        Ok(Some(live))
    }

    /// The site that holds `folder`, or those that it holds. None if the configuration is at fault.
    pub fn sites_at(&self, folder: &Path) -> Vec<Arc<LiveSite>> {
        self.find_sites(folder, Wanted::Within)
    }

    fn find_sites(&self, folder: &Path, wanted: Wanted) -> Vec<Arc<LiveSite>> {
        let mut by_folder = self.sites.by_folder.lock();
        let open = || {
            self.open_sites(folder, wanted)
                .unwrap_or_else(|error| (self.complain(folder, &error), Vec::new()).1)
        };
        by_folder.entry((folder.to_owned(), wanted)).or_insert_with(open).clone()
    }

    /// Drops every site, and returns the roots of those that are to be published again.
    pub fn close_sites(&self) -> Vec<PathBuf> {
        let mut by_folder = self.sites.by_folder.lock();
        by_folder.clear();
        let complaints = std::mem::take(&mut *self.sites.complaints.lock());
        *self.sites.told.lock() = complaints.values().cloned().collect();
        for path in complaints.into_keys() {
            self.publish(&path, Vec::new(), None);
        }
        let closed = std::mem::take(&mut *self.sites.open.write());
        closed.iter().for_each(|live| live.life.cancel());
        let published = closed
            .iter()
            .filter(|live| live.is_published.load(std::sync::atomic::Ordering::Relaxed));
        let mut roots = self.sites.published.lock();
        roots.extend(published.map(|live| live.site().root().to_owned()));
        roots.iter().cloned().collect()
    }

    /// As [`Self::sites_at`], with the reason if there are none.
    pub fn require_sites(&self, folder: &Path) -> Result<Vec<Arc<LiveSite>>> {
        let sites = self.sites_at(folder);
        if sites.is_empty() { self.open_sites(folder, Wanted::Within) } else { Ok(sites) }
    }

    fn open_sites(&self, folder: &Path, wanted: Wanted) -> Result<Vec<Arc<LiveSite>>> {
        let mut request = self.request(folder);
        request.detail = Detail::Live;
        if let Some(watcher) = &self.watcher {
            watcher.watch_above(&folder.join(ANY_FILE));
            request
                .config
                .iter()
                .for_each(|config| watcher.watch_above(&request.folder.join(config)));
        }
        let settings = Settings::load(folder, &request)?;
        let roots = settings.sites.iter().filter_map(|site| site.site.root.as_ref());
        self.watcher
            .iter()
            .for_each(|watcher| roots.clone().for_each(|root| watcher.watch_above(root)));
        let holds_sites = wanted == Wanted::Within
            && settings
                .sites
                .iter()
                .any(|site| site.site.root.as_ref().is_some_and(|root| root.starts_with(folder)));
        // Outside the configured roots, every file has the site of one at the workspace's top.
        let from = if holds_sites || settings.site_holding(folder).is_some() {
            folder
        } else {
            &request.folder.join(ANY_FILE)
        };
        let recovery = Progress::default();
        crate::project::write::recover(folder, &recovery);
        self.tell_notes(&recovery.take_warnings());
        let mut placements = Vec::new();
        for mut placement in crate::project::place(from, &settings, &request)? {
            let whole = placement.root.clone();
            placement.paths = vec![whole.clone()];
            let mut parts = placement.split(&request)?;
            if let Some(own) = parts.iter().position(|part| folder.starts_with(&part.root))
                && (wanted == Wanted::Own || parts[own].root != whole)
            {
                parts = vec![parts.swap_remove(own)];
            } else {
                parts.retain(|part| !part.paths.is_empty());
            }
            placements.extend(parts.into_iter().map(|part| (part.root != whole, part)));
        }
        let mut sites = Vec::new();
        for (is_apart, mut placement) in placements {
            let is_same = |live: &Arc<LiveSite>| {
                live.site().root() == placement.root && live.config == settings.file
            };
            if let Some(known) = self.sites.all().into_iter().find(is_same) {
                sites.push(known);
                continue;
            }
            placement.paths = vec![placement.root.clone()];
            placement.options.rules.hints.get_or_insert(true);
            let mut project = placement.open(&request)?;
            if let Some(watcher) = &self.watcher {
                let is_watched =
                    |file: &PathBuf| file.parent().is_some_and(|above| folder.starts_with(above));
                project
                    .settings_files()
                    .iter()
                    .filter(|file| !is_watched(file))
                    .for_each(|file| watcher.watch_above(file));
            }
            project.site_mut().answers = self.sites.answers.clone();
            let live = Arc::new(LiveSite {
                checker: Checker::new(project)?,
                folder: request.folder.clone(),
                config: settings.file.clone(),
                is_apart,
                life: Progress::default(),
                is_published: false.into(),
            });
            self.sites.open.write().push(live.clone());
            // The folder of a lone file may be anything, so it is read only when a request needs it.
            if settings.file.is_some() || self.folder_holding(folder).is_some() {
                self.background.add(Chore::Read(live.clone()));
            }
            settings.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
            sites.push(live);
        }
        Ok(sites)
    }

    fn complain(&self, folder: &Path, error: &anyhow::Error) {
        let (in_file, message) = (error.downcast_ref::<ConfigError>(), format!("{error:#}"));
        let path = in_file.map_or(folder, |fault| &fault.path);
        let mut complaints = self.sites.complaints.lock();
        if complaints.values().any(|known| *known == message) {
            return;
        }
        complaints.insert(path.to_owned(), message.clone());
        if !self.sites.told.lock().contains(&message) {
            self.tell(MessageType::ERROR, &format!("Links are not checked: {message}"));
        }
        if let Some(fault) = in_file {
            let at = fault
                .position
                .map_or(Position::default(), |at| Position::new(at.line as u32, at.column as u32));
            let diagnostic = Diagnostic {
                severity: Some(DiagnosticSeverity::ERROR),
                source: Some(super::diagnostics::SOURCE.to_owned()),
                ..Diagnostic::new_simple(Range::new(at, at), fault.message.clone())
            };
            self.publish(path, vec![diagnostic], None);
        }
    }
}
