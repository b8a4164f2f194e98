//! Notices when the files that a site lacks lie in a folder that is probably served with it.

use std::cmp::Reverse;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dashmap::DashMap;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::trial::gain_from;
use crate::progress::Progress;

use crate::rules::Checker;
use crate::rules::Finding;
use crate::site::{FileId, Kind, ROOT, Site};
use crate::source::relative_name;

/// Fewer may just have been moved.
const MANY: usize = 3;
/// These bound the cost in a site with very many faults, or very many neighbours.
const MOST_SAMPLES: usize = 64;
const MOST_FOLDERS: usize = 128;

/// The folders in the root and beside it, as of a revision of the root. An editor asks about them
/// for each page and each keystroke.
#[derive(Default)]
pub(in crate::rules) struct NearbyFolders {
    listings: Mutex<Option<(u32, Arc<Listings>)>>,
    /// Missing paths that exist in a folder that is not served, with its name.
    misplaced: DashMap<FileId, Arc<str>>,
}

struct Listings {
    folders: Vec<PathBuf>,
    /// The indices of the folders that hold an entry of this name.
    holders: HashMap<OsString, Vec<usize>>,
    /// The folders that were tried as an extra root, and whether fewer links were then broken.
    helps: DashMap<PathBuf, bool>,
}

/// Remembers it, so that the findings' messages can name the setting. Says whether that
/// was news.
pub(super) fn look_for_extra_root<'a>(
    checker: &Checker,
    findings: impl Iterator<Item = &'a Finding>,
) -> bool {
    let missing = findings.filter_map(Finding::missing_path);
    let Some((folder, found)) = likeliest_extra_root(checker, missing.collect()) else {
        return false;
    };
    let name: Arc<str> = relative_name(&folder, &checker.project.folder).into();
    if !helps(checker, folder) {
        return false;
    }
    let known = checker.nearby.misplaced.len();
    for path in found {
        checker.nearby.misplaced.insert(path, name.clone());
    }
    checker.nearby.misplaced.len() > known
}

/// Serving a folder elsewhere breaks the links to where it is now, which may be far more.
fn helps(checker: &Checker, folder: PathBuf) -> bool {
    let site = checker.site();
    let listings = checker.nearby.listings(site, &checker.project.folder);
    // Whoever asks during the trial is told no, and does not start another.
    match listings.helps.entry(folder.clone()) {
        dashmap::Entry::Occupied(known) => return *known.get(),
        dashmap::Entry::Vacant(vacant) => drop(vacant.insert(false)),
    }
    let mut hosting = site.hosting.clone();
    hosting.add_extra_root(folder.clone());
    let gain = gain_from(&checker.project, hosting, &Progress::default());
    let helps = matches!(gain, Ok(Some(gain)) if gain.mended > 0);
    listings.helps.insert(folder, helps);
    helps
}

/// The folder that holds the most of the `missing` paths, if many, and those paths.
pub(in crate::rules) fn likeliest_extra_root(
    checker: &Checker,
    mut missing: Vec<FileId>,
) -> Option<(PathBuf, Vec<FileId>)> {
    let site = checker.site();
    missing.sort_unstable();
    missing.dedup();
    missing.retain(|&path| site.kind(path) == Kind::Missing && site.extra_root_of(path).is_none());
    if missing.len() < MANY || !site.is_on_disk() {
        return None;
    }

    let Listings { folders, holders, .. } =
        &*checker.nearby.listings(site, &checker.project.folder);
    let with_holders = |path: FileId| {
        let served = site.path(path).strip_prefix(site.path(site.web_root(path))).ok()?;
        Some((served, path, holders.get(served.iter().next()?)?))
    };
    let mut missing: Vec<_> = missing.into_iter().filter_map(with_holders).collect();
    missing.sort_unstable_by_key(|&(served, ..)| served.as_os_str());
    let holds =
        |other: usize, served| site.files().kind(&folders[other].join(served)) == Kind::File;
    let mut scores = vec![0; folders.len()];
    for &(served, _, holders) in missing.iter().step_by(missing.len().div_ceil(MOST_SAMPLES).max(1))
    {
        for &other in holders {
            scores[other] += usize::from(holds(other, served));
        }
    }
    let best = (0..folders.len()).min_by_key(|&other| Reverse(scores[other]));
    let best = best.filter(|&best| scores[best] >= MANY)?;
    let found = missing.iter().filter(|&&(served, ..)| holds(best, served));
    Some((folders[best].clone(), found.map(|&(_, path, _)| path).collect()))
}

impl NearbyFolders {
    /// The folder, not served, in which a missing path and others like it exist.
    pub fn holder_of(&self, path: FileId) -> Option<Arc<str>> {
        self.misplaced.get(&path).map(|folder| folder.clone())
    }

    fn listings(&self, site: &Site, folder: &Path) -> Arc<Listings> {
        let mut known = self.listings.lock();
        let revision = site.revision(ROOT);
        known.take_if(|(listed, _)| *listed != revision);
        known.get_or_insert_with(|| (revision, Arc::new(Listings::new(site, folder)))).1.clone()
    }
}

impl Listings {
    /// Folders beside the root count only within `folder`, from which the setting is spelled.
    fn new(site: &Site, folder: &Path) -> Self {
        let list = |folder: &Path| site.files().list(folder).unwrap_or_default();
        let mut inside = site.children(ROOT);
        inside.retain(|&child| site.kind(child).is_folder() && site.is_read(child));
        let mut folders: Vec<_> =
            inside.into_iter().map(|child| site.absolute_path(child)).take(MOST_FOLDERS).collect();
        if let Some(above) = site.root().parent().filter(|above| above.starts_with(folder)) {
            let entries = list(above).into_iter().filter(|entry| entry.kind.is_folder());
            let mut beside: Vec<_> = entries.map(|entry| above.join(entry.name)).collect();
            beside.retain(|path| path != site.root());
            beside.sort();
            folders.extend(beside.into_iter().take(MOST_FOLDERS));
        }
        let mut holders = HashMap::<_, Vec<_>>::default();
        for (index, folder) in folders.iter().enumerate() {
            for entry in list(folder) {
                holders.entry(entry.name).or_default().push(index);
            }
        }
        Self { folders, holders, helps: DashMap::new() }
    }
}
