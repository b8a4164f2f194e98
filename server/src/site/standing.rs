//! Which Markdown is read: what GitHub would show as a part of its repository.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::generator::{Role, markers};
use super::{FileId, ROOT, Site, read_text};
use crate::config::GeneratorName;

const IGNORE_FILE: &str = ".gitignore";

/// What a source is to its site. Those after `Linked` are read only if they are named or open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Shown,
    /// A symbolic link. It has the anchors of its target, whose links are judged where that lies.
    Linked,
    /// A download in finished HTML, or a file that git ignores.
    Aside,
    /// A site generator that is not known publishes it, by rules of its own.
    Generated,
    /// The user has said that no source is read.
    Unread,
}

/// What a folder and those above it say about the sources in it.
#[derive(Clone, Default)]
pub(super) struct FolderRules {
    repository: Option<Arc<Repository>>,
    /// The innermost last.
    ignore_rules: Vec<Arc<Gitignore>>,
    is_ignored: bool,
    is_finished: bool,
    /// The folders that hold a generator's sources, each with that of its settings.
    generated: Vec<(PathBuf, Option<FileId>)>,
}

struct Repository {
    top: PathBuf,
    /// `None` if the top lies above the root.
    folder: Option<FileId>,
    tracked: OnceLock<BTreeSet<PathBuf>>,
}

/// Whether a file of this name can change the standing of others.
pub(super) fn is_decisive(name: &[u8]) -> bool {
    str::from_utf8(name).is_ok_and(|name| name == IGNORE_FILE || markers::is_marker(name))
}

impl Site {
    pub fn standing(&self, source: FileId) -> Standing {
        *self.node(source).standing.get_or_init(|| self.find_standing(source))
    }

    /// Whether a file is a site generator's source, whose links follow that one's rules.
    pub fn is_generated(&self, file: FileId) -> bool {
        self.is_source(file) && self.standing(file) == Standing::Generated
    }

    /// The top of the repository that holds `folder`; the root if none does. `None` if it lies
    /// above the root.
    pub fn repository_top(&self, folder: FileId) -> Option<FileId> {
        self.scope(folder).repository.as_ref().map_or(Some(ROOT), |repository| repository.folder)
    }

    pub fn is_repository_top(&self, folder: FileId) -> bool {
        self.scope(folder)
            .repository
            .as_ref()
            .is_some_and(|repository| repository.folder == Some(folder))
    }

    fn find_standing(&self, source: FileId) -> Standing {
        let generator = self.hosting.generator;
        if generator == Some(GeneratorName::None) {
            return Standing::Unread;
        }
        let folder = self.parent(source);
        let scope = self.scope(folder);
        let path = self.absolute_path(source);
        let is_link = self.is_link(source);
        match self.built_role(source) {
            Some(Role::Unread) => return Standing::Aside,
            Some(_) if !is_link => return Standing::Shown,
            _ => {}
        }
        if self.is_ignored(source) {
            return Standing::Aside;
        }
        // A README and its kin speak of the repository, whatever site that holds.
        let is_paperwork = || {
            let stem = path.file_stem().unwrap_or_default().as_encoded_bytes();
            self.repository_top(folder) == Some(folder)
                && (!stem.iter().any(u8::is_ascii_lowercase) || self.readme(folder) == Some(source))
        };
        let is_of_unknown_generator = |(sources, project): &(PathBuf, Option<FileId>)| {
            path.starts_with(sources)
                && project.is_none_or(|folder| {
                    !self.publications_in(folder).iter().any(|it| it.reads_markdown)
                })
        };
        let shown = if is_link { Standing::Linked } else { Standing::Shown };
        if generator == Some(GeneratorName::Github) {
            shown
        } else if scope.is_finished {
            Standing::Aside
        } else if scope.generated.iter().any(is_of_unknown_generator)
            && !is_paperwork()
            && self.publication(source).is_none()
        {
            Standing::Generated
        } else {
            shown
        }
    }

    /// Whether git ignores a file or folder, and tracks nothing of it.
    pub(super) fn is_ignored(&self, entry: FileId) -> bool {
        let scope = self.scope(self.parent(entry));
        let path = self.absolute_path(entry);
        let is_tracked = |repository: &Arc<Repository>| {
            let tracked = repository.tracked.get_or_init(|| self.files.tracked(&repository.top));
            tracked.range(path.clone()..).next().is_some_and(|first| first.starts_with(&path))
        };
        (scope.is_ignored || scope.ignores(&path, self.kind(entry).is_folder()))
            && !scope.repository.as_ref().is_some_and(is_tracked)
    }

    /// The file that a source is a symbolic link to, if the site has it; else the source.
    pub fn real_source(&self, file: FileId) -> FileId {
        if !self.is_source(file) || self.standing(file) != Standing::Linked {
            return file;
        }
        self.real_file(file).unwrap_or(file)
    }

    /// A file without the symbolic links on its path, if the site has that.
    pub(super) fn real_file(&self, file: FileId) -> Option<FileId> {
        let real = |file| self.files.real_path(&self.absolute_path(file)).ok();
        self.locate(&self.root.join(real(file)?.strip_prefix(real(ROOT)?).ok()?))
    }

    pub(super) fn is_link(&self, file: FileId) -> bool {
        self.node(file).state.read().is_link
    }

    fn scope(&self, folder: FileId) -> &FolderRules {
        self.node(folder).scope.get_or_init(|| {
            let outer = if folder == ROOT {
                self.scope_above_root()
            } else {
                self.scope(self.parent(folder)).clone()
            };
            let children = self.children(folder).into_iter();
            let names: Vec<_> =
                children.filter_map(|child| str::from_utf8(self.file_name(child)).ok()).collect();
            Box::new(self.enter(outer, &self.absolute_path(folder), Some(folder), &names))
        })
    }

    fn scope_above_root(&self) -> FolderRules {
        let is_top = |folder: &Path| self.files.kind(&folder.join(".git")) != super::Kind::Missing;
        let Some(height) = self.root.ancestors().position(is_top) else {
            return FolderRules::default();
        };
        let mut scope = FolderRules::default();
        for folder in Vec::from_iter(self.root.ancestors().skip(1).take(height)).into_iter().rev() {
            let entries = self.files.list(folder).unwrap_or_default();
            let names: Vec<_> = entries.iter().filter_map(|entry| entry.name.to_str()).collect();
            scope = self.enter(scope, folder, None, &names);
        }
        scope
    }

    /// The scope of the folder at `path`, which holds `names` and lies in `scope`.
    fn enter(
        &self,
        mut scope: FolderRules,
        path: &Path,
        folder: Option<FileId>,
        names: &[&str],
    ) -> FolderRules {
        scope.is_ignored = scope.is_ignored || scope.ignores(path, true);
        // An ignored folder that the user asks for is no part of the repository.
        if scope.is_ignored && folder.is_none_or(|folder| folder == ROOT || self.is_named(folder)) {
            scope = FolderRules::default();
        }
        if !scope.is_ignored && names.contains(&".git") {
            let repository = Repository { top: path.to_owned(), folder, tracked: OnceLock::new() };
            scope =
                FolderRules { repository: Some(Arc::new(repository)), ..FolderRules::default() };
            scope.ignore_rules.extend(self.ignore_rules(path, ".git/info/exclude"));
        }
        if !scope.is_ignored && names.contains(&IGNORE_FILE) {
            scope.ignore_rules.extend(self.ignore_rules(path, IGNORE_FILE));
        }
        let has_home = names.iter().any(|name| matches!(*name, "index.html" | "index.htm"));
        scope.is_finished |= has_home && scope.repository.is_none() && folder.is_some();
        if path.ends_with(".github") {
            scope.generated.clear();
        }
        let sources =
            markers::source_folders(names, |name| read_text(self.files(), &path.join(name)).ok());
        scope.generated.extend(sources.iter().map(|sources| (path.join(sources), folder)));
        scope
    }

    /// A line that is no pattern is passed over, as git does.
    fn ignore_rules(&self, folder: &Path, name: &str) -> Option<Arc<Gitignore>> {
        let mut rules = GitignoreBuilder::new(folder);
        for line in read_text(self.files(), &folder.join(name)).ok()?.lines() {
            let _ = rules.add_line(None, line);
        }
        rules.build().ok().filter(|rules| !rules.is_empty()).map(Arc::new)
    }
}

impl FolderRules {
    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts =
            self.ignore_rules.iter().rev().map(|rules| rules.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}
