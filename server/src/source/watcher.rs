//! The disk, watched wherever it is looked at.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Once};

use dashmap::DashMap;
use foldhash::HashSet;
use notify::event::{EventKind, ModifyKind};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};
use parking_lot::Mutex;

use super::Disk;
use crate::site::{Content, Entry, Files, Kind, Renames};

/// Linux watches a tree by walking all of it, `node_modules` included. Elsewhere a tree costs no
/// more than a folder, and each new watch costs much.
const WATCHES_EACH_FOLDER: bool = cfg!(any(target_os = "linux", target_os = "android"));

/// Watches each folder just before listing it, so that no change falls between the two.
pub struct Watcher {
    system: Mutex<(RecommendedWatcher, HashSet<PathBuf>)>,
    /// The symbolic links that were read, by the file that they lead to.
    aliases: Arc<DashMap<PathBuf, HashSet<PathBuf>>>,
}

pub enum Notice {
    Changed(PathBuf),
    /// Events were lost, so anything may have changed.
    Overflow,
}

impl Watcher {
    pub fn new(tell: impl Fn(Notice) + Send + 'static) -> notify::Result<Self> {
        let aliases = Arc::<DashMap<PathBuf, HashSet<PathBuf>>>::default();
        let known = aliases.clone();
        let handle = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => tell(Notice::Overflow),
            Ok(Event { kind: EventKind::Access(_), .. }) => {}
            Ok(event) => {
                // A folder's own times change with each file in it, which has its own event.
                let is_touch = matches!(
                    event.kind,
                    EventKind::Modify(ModifyKind::Metadata(_) | ModifyKind::Any)
                );
                let paths = event.paths.into_iter().filter(|path| !(is_touch && path.is_dir()));
                let with_aliases = |path| {
                    known.get(&path).map(|links| links.clone()).into_iter().flatten().chain([path])
                };
                for path in paths.flat_map(with_aliases) {
                    tell(Notice::Changed(path));
                }
            }
            Err(error) => tracing::debug!("watching files: {error}"),
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let system = RecommendedWatcher::new(handle, config)?;
        Ok(Self { aliases, system: Mutex::new((system, HashSet::default())) })
    }

    /// Watches the folders that hold `path`: a configuration file may appear in any, and a build
    /// may delete the site's folder and make it anew.
    pub fn watch_above(&self, path: &Path) {
        for folder in path.ancestors().skip(1) {
            // Folders far above are often not ours to read, and that is no fault.
            let _ = self.system.lock().0.watch(folder, RecursiveMode::NonRecursive);
        }
    }

    fn watch(&self, folder: &Path) {
        static WARNING: Once = Once::new();
        let (system, trees) = &mut *self.system.lock();
        let result = if WATCHES_EACH_FOLDER {
            system.watch(folder, RecursiveMode::NonRecursive)
        } else if folder.ancestors().any(|above| trees.contains(above)) {
            Ok(())
        } else {
            system.watch(folder, RecursiveMode::Recursive).map(|()| trees.extend([folder.into()]))
        };
        if let Err(error @ notify::Error { kind: notify::ErrorKind::MaxFilesWatch, .. }) = result {
            WARNING.call_once(|| tracing::warn!("some folders are not watched: {error}"));
        }
    }
}

impl Files for Watcher {
    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        self.watch(folder);
        Disk.list(folder)
    }

    fn kind(&self, path: &Path) -> Kind {
        Disk.kind(path)
    }

    fn read<'a>(&self, file: &Path, buffer: &'a mut Vec<u8>) -> io::Result<Content<'a>> {
        if let Some(real) = file.is_symlink().then(|| Disk.real_path(file).ok()).flatten() {
            self.watch(real.parent().unwrap_or(&real));
            self.aliases.entry(real).or_default().insert(file.to_owned());
        }
        Disk.read(file, buffer)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        Disk.real_path(path)
    }

    fn tracked(&self, top: &Path) -> BTreeSet<PathBuf> {
        Disk.tracked(top)
    }

    fn renames(&self, folder: &Path) -> Renames {
        Disk.renames(folder)
    }
}
