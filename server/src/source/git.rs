//! Reads what changed lately in a git repository, and what it ignores.
//!
//! The repository may be a stranger's, and the `git` program runs what its configuration names. So
//! objects are read with a library, which starts no process and takes no notice of `GIT_DIR`.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use git2::{DiffFile, DiffOptions, IndexEntry, ObjectType, Oid, Repository, Tree, TreeEntry};

/// Older changes are not looked at, which bounds the cost in a long history.
const RECENT_COMMITS: usize = 10;

/// The part of a repository that lies in one folder.
pub struct GitHistory {
    repository: Repository,
    /// From the top of the work tree.
    folder: PathBuf,
}

/// A file that was added, deleted or modified, by the ids of its contents.
pub struct FileChange {
    /// From the folder.
    pub path: PathBuf,
    pub before: Option<Oid>,
    pub after: Option<Oid>,
}

/// Whether a file lies in no repository, or in one that ignores it.
pub fn is_outside_version_control(file: &Path) -> bool {
    if !file.ancestors().any(is_top) {
        return true;
    }
    GitHistory::of(file).is_some_and(|own| own.repository.is_path_ignored(&own.folder) == Ok(true))
}

/// The top of the repository that holds `folder`, unless that ignores it.
pub fn repository_top(folder: &Path) -> Option<&Path> {
    let top = folder.ancestors().find(|above| is_top(above))?;
    (top == folder || !is_outside_version_control(folder)).then_some(top)
}

pub(super) fn tracked(top: &Path) -> Option<BTreeSet<PathBuf>> {
    let index = Repository::open(top.join(".git")).ok()?.index().ok()?;
    Some(index.iter().map(|entry| top.join(&*String::from_utf8_lossy(&entry.path))).collect())
}

fn is_top(folder: &Path) -> bool {
    folder.join(".git").exists()
}

impl GitHistory {
    pub fn of(folder: &Path) -> Option<Self> {
        let real = dunce::canonicalize(folder).ok()?;
        let top = real.ancestors().find(|above| is_top(above))?;
        let repository = Repository::open(top.join(".git")).ok()?;
        Some(Self { repository, folder: real.strip_prefix(top).ok()?.to_owned() })
    }

    /// The changes of each recent commit, the oldest first, and then the staged ones.
    pub fn steps(&self) -> Vec<Vec<FileChange>> {
        let head = self.repository.head().and_then(|head| head.peel_to_commit()).ok();
        let commits = std::iter::successors(head, |commit| commit.parent(0).ok());
        let tops = commits.take(RECENT_COMMITS + 1).map_while(|commit| commit.tree().ok());
        let mut tops: Vec<Tree> = tops.collect();
        tops.reverse();

        let mut steps = Vec::new();
        for [before, after] in tops.array_windows() {
            steps.push(self.committed(self.own_tree(before), self.own_tree(after)));
        }
        if let Some(head) = tops.last()
            && self.own_tree(head).is_some()
        {
            steps.extend(self.staged(head));
        }
        steps
    }

    /// Those of `paths` whose files may be others than the index has there: they differ from it, and
    /// have another entry's content or some entry's file is gone.
    pub fn displaced<'a>(
        &self,
        top: &Path,
        paths: impl Iterator<Item = &'a PathBuf>,
    ) -> Vec<PathBuf> {
        let Ok(index) = self.repository.index() else { return Vec::new() };
        let on_disk = |entry: &IndexEntry| {
            let path = String::from_utf8_lossy(&entry.path).into_owned();
            Some(top.join(Path::new(&path).strip_prefix(&self.folder).ok()?))
        };
        let is_any_gone = LazyCell::new(|| {
            index.iter().filter_map(|entry| on_disk(&entry)).any(|path| !path.exists())
        });
        let is_displaced = |path: &&PathBuf| {
            let file = top.join(path);
            let Ok(Some(bytes)) = file.is_file().then(|| std::fs::read(&file)).transpose() else {
                return false;
            };
            let has_them = |entry: IndexEntry| {
                self.content(entry.id, bytes.len()).is_some_and(|own| own == bytes)
            };
            let is_as_long = |entry: &IndexEntry| entry.file_size as usize == bytes.len();
            !index.get_path(&self.folder.join(path), 0).is_some_and(has_them)
                && (*is_any_gone || index.iter().filter(is_as_long).any(has_them))
        };
        paths.filter(is_displaced).cloned().collect()
    }

    /// `None` for a file that is larger than `most` bytes, or not at hand.
    pub fn content(&self, id: Oid, most: usize) -> Option<Vec<u8>> {
        let (size, _) = self.repository.odb().ok()?.read_header(id).ok()?;
        if size > most {
            return None;
        }
        Some(self.repository.find_blob(id).ok()?.content().to_vec())
    }

    fn own_tree(&self, top: &Tree) -> Option<Oid> {
        if self.folder.as_os_str().is_empty() {
            return Some(top.id());
        }
        top.get_path(&self.folder).ok().map(|entry| entry.id())
    }

    /// The library's own comparison would also enter the folders that did not change.
    fn committed(&self, before: Option<Oid>, after: Option<Oid>) -> Vec<FileChange> {
        /// A tree may name one subtree many times over, and so hold more paths than any disk.
        const MOST_FOLDERS: usize = 50_000;

        let mut changes = Vec::new();
        let mut folders = vec![(PathBuf::new(), before, after)];
        for _ in 0..MOST_FOLDERS {
            let Some((folder, before, after)) = folders.pop() else { return changes };
            if before == after {
                continue;
            }
            let trees = [before, after].map(|id| self.repository.find_tree(id?).ok());
            let entries = trees.iter().flatten().flatten();
            let mut names: Vec<Vec<u8>> = entries.map(|entry| entry.name_bytes().into()).collect();
            names.sort_unstable();
            names.dedup();
            for name in names {
                let entries = trees.each_ref().map(|tree| tree.as_ref()?.get_name_bytes(&name));
                let ids = |kind| entries.each_ref().map(|entry| id_if(entry.as_ref()?, kind));
                let path = || folder.join(&*String::from_utf8_lossy(&name));
                let [before, after] = ids(ObjectType::Blob);
                if before != after {
                    changes.push(FileChange { path: path(), before, after });
                }
                let [before, after] = ids(ObjectType::Tree);
                if before != after {
                    folders.push((path(), before, after));
                }
            }
        }
        Vec::new()
    }

    fn staged(&self, head: &Tree) -> Option<Vec<FileChange>> {
        let mut options = DiffOptions::new();
        if !self.folder.as_os_str().is_empty() {
            options.pathspec(&self.folder).ok()?.disable_pathspec_match(true);
        }
        let diff = self.repository.diff_tree_to_index(Some(head), None, Some(&mut options)).ok()?;
        let id = |file: DiffFile| file.exists().then(|| file.id());
        let changes = diff.deltas().filter_map(|delta| {
            let path = delta.new_file().path()?.strip_prefix(&self.folder).ok()?.to_owned();
            Some(FileChange { path, before: id(delta.old_file()), after: id(delta.new_file()) })
        });
        Some(changes.collect())
    }
}

fn id_if(entry: &TreeEntry, kind: ObjectType) -> Option<Oid> {
    (entry.kind() == Some(kind)).then(|| entry.id())
}
