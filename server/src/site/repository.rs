//! A repository as GitHub shows it, which is where the links of Markdown lead: `/x` starts at its
//! top, any folder is a target, and a folder's anchors are its README's.

use std::borrow::Cow;
use std::path::Path;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use url::Url;

use super::host::segments;
use super::{Base, FileId, Form, Hosting, Kind, ROOT, Site, Style, Target};
use crate::config::SiteOptions;
use crate::language::page::{UrlParts, has_plain_host};

/// Stands for the root in the addresses of Markdown pages. No real link can lead to `.invalid`.
const ADDRESS: &str = "https://repository.invalid/";
const READMES: [&str; 6] =
    ["README.md", "Readme.md", "readme.md", "ReadMe.md", "README.MD", "README.markdown"];

pub(super) static HOSTING: LazyLock<Hosting> = LazyLock::new(|| {
    let mut hosting = Hosting::new(&SiteOptions::default());
    hosting.url = Url::parse(ADDRESS).expect("the constant is a URL");
    hosting.conventions.index_files = READMES.map(String::from).into();
    hosting
});

pub(super) fn holds(url: &Url) -> bool {
    url.as_str().starts_with(ADDRESS)
}

impl Base {
    pub fn is_in_repository(&self) -> bool {
        holds(&self.url)
    }
}

impl Site {
    /// How the paths at `url` are served.
    pub fn hosting_at(&self, url: &Url) -> &Hosting {
        if holds(url) { &HOSTING } else { &self.hosting }
    }

    /// The page that GitHub shows below a folder's entries.
    pub fn readme(&self, folder: FileId) -> Option<FileId> {
        READMES.iter().find_map(|name| self.served_child(folder, name.as_bytes()))
    }

    /// Whether a link climbs above the top of its repository, where GitHub has pages of its own.
    pub fn leaves_repository(&self, base: &Base, written: &str) -> bool {
        if !base.is_in_repository() || !written.as_bytes().array_windows().any(|pair| pair == b"..")
        {
            return false;
        }
        let depth = match Style::of(written) {
            Style::Absolute => return false,
            Style::RootRelative => 0,
            Style::Relative => {
                depth_of(&base.url).saturating_sub(self.ancestors(base.web_root).count())
            }
        };
        climbs_out(written, depth)
    }

    /// The file that a link would reach without the one `../` too many that it has. GitHub takes
    /// what follows that for the name of a branch.
    pub fn overshot(&self, base: &Base, written: &str) -> Option<FileId> {
        let lowered = written.trim_start_matches("./").strip_prefix("../")?;
        if !self.is_repository_top(base.web_root)
            || !self.leaves_repository(base, written)
            || UrlParts::new(lowered).path.is_empty()
        {
            return None;
        }
        self.resolve(base, lowered).file().filter(|&file| self.kind(file).is_served())
    }

    pub(super) fn repository_base(&self, top: FileId, page: FileId) -> Base {
        Base {
            url: HOSTING.url_of(self.path(page)),
            mount: ROOT,
            web_root: top,
            itself: Target::File(page, Form::Itself),
            encoding: encoding_rs::UTF_8,
            built: None,
        }
    }

    /// Whether an absolute link may be the site's own. Where nothing is served from the top, its
    /// folders say nothing of the site's paths.
    fn serves_urls_of(&self, base: &Base) -> bool {
        !self.hosting.remaps.is_empty()
            || (self.hosting.public_url().is_some() && self.index_page(base.web_root).is_some())
    }

    /// The target of a Markdown link that must not, or need not, go through the memo. That takes
    /// a link which climbs too far for one that stops at the root; and most links in prose lead to
    /// the web, each to another page.
    pub(super) fn outside_repository(&self, base: &Base, written: &str) -> Option<Target> {
        match written.strip_prefix("https://").or_else(|| written.strip_prefix("http://")) {
            Some(address) => {
                (has_plain_host(address) && !self.serves_urls_of(base)).then_some(Target::External)
            }
            None => (self.leaves_repository(base, written) || is_from_an_issue(base, written))
                .then_some(Target::Unknown),
        }
    }

    /// What a Markdown page gets for `url`, which it wrote as `written`.
    pub(super) fn answer_in_repository(&self, base: &Base, written: &str, url: Url) -> Target {
        if !holds(&url) {
            return if self.serves_urls_of(base) {
                self.space.answer(self, base, written, url)
            } else {
                Target::External
            };
        }
        if self.leaves_repository(base, written) {
            return Target::Unknown;
        }
        match self.entry_at(base.mount_for(written), url.path()) {
            Target::File(entry, _) | Target::Missing(entry)
                if self.is_in_absent_submodule(base, entry) =>
            {
                Target::Unknown
            }
            Target::File(entry, _) if !self.is_kept(base, entry) => Target::Missing(entry),

            Target::File(entry, _) if let Some(readme) = self.readme(entry) => {
                Target::File(readme, Form::Folder)
            }
            Target::Missing(_)
                if written.starts_with('/') && self.repository_top(base.web_root).is_none() =>
            {
                Target::Unknown
            }
            target => target,
        }
    }

    /// Whether a clone has a file or folder too: git keeps no empty folder, and nothing ignored.
    fn is_kept(&self, base: &Base, entry: FileId) -> bool {
        if entry == base.web_root || !self.is_repository_top(base.web_root) {
            return true;
        }
        let holds_any = || self.children(entry).into_iter().any(|child| self.is_kept(base, child));
        !self.is_ignored(entry) && (self.kind(entry) != Kind::Folder || holds_any())
    }

    /// A submodule that is not checked out is an empty folder.
    fn is_in_absent_submodule(&self, base: &Base, entry: FileId) -> bool {
        let Some(list) = self.existing_child(base.web_root, b".gitmodules") else { return false };
        let exists = self.kind(entry) != Kind::Missing;
        let folder = if exists { entry } else { self.parent(self.highest_missing(entry)) };
        let is_listed = |path: &Path| {
            let list = self.text(list).unwrap_or_default();
            list.lines().any(|line| {
                line.split_once('=').is_some_and(|(_, value)| Path::new(value.trim()) == path)
            })
        };
        self.kind(folder).is_folder()
            && self.children(folder).is_empty()
            && self.path(folder).strip_prefix(self.path(base.web_root)).is_ok_and(is_listed)
    }

    /// The file or folder at a URL's path.
    pub(super) fn entry_at(&self, top: FileId, path: &str) -> Target {
        let decoded: Cow<[u8]> = percent_decode_str(path).into();
        let mut names = segments(&decoded);
        let mut entry = top;
        while let Some(name) = names.next() {
            match self.existing_child(entry, name) {
                Some(child) => entry = child,
                None if self.listing_fault(entry).is_some() => return Target::Unknown,
                None => {
                    return Target::Missing(self.missing_below(
                        entry,
                        name,
                        &Vec::from_iter(names),
                    ));
                }
            }
        }
        Target::File(entry, Form::Named)
    }

    /// The URL of `file` below `mount`; that of its folder if `old` named one, and that shows it.
    pub(super) fn repository_url(&self, mount: FileId, file: FileId, old: &str) -> Url {
        let old = UrlParts::new(old).path;
        let last = old.rsplit('/').next().unwrap_or_default();
        let names_file =
            old.is_empty() || last.contains('.') || last.eq_ignore_ascii_case("readme");
        let is_shown = self.readme(self.parent(file)) == Some(file);
        let entry = if is_shown && !names_file { self.parent(file) } else { file };
        let path = self.path(entry);
        let mut url = HOSTING.url_of(path.strip_prefix(self.path(mount)).unwrap_or(path));
        if old.ends_with('/') && self.kind(entry).is_folder() && !url.path().ends_with('/') {
            url.set_path(&format!("{}/", url.path()));
        }
        url
    }
}

/// The template of an issue or a pull request is shown at that one's address, from where GitHub's
/// own pages are one level up.
fn is_from_an_issue(base: &Base, written: &str) -> bool {
    const PAGES: [&str; 7] = ["blob", "tree", "issues", "pull", "pulls", "discussions", "wiki"];
    let first = written.strip_prefix("../").and_then(|rest| rest.split(['/', '?', '#']).next());
    first.is_some_and(|first| PAGES.contains(&first))
        && base.url.path().to_ascii_lowercase().contains("_template")
}

/// How many folders lie between the root and the page at `url`.
pub fn depth_of(url: &Url) -> usize {
    url.path().matches('/').count().saturating_sub(1)
}

/// Whether a link's path goes up more than `depth` folders.
pub fn climbs_out(written: &str, depth: usize) -> bool {
    let step = |depth: usize, name| match name {
        ".." => depth.checked_sub(1),
        "." | "" => Some(depth),
        _ => Some(depth + 1),
    };
    UrlParts::new(written).path.split(['/', '\\']).try_fold(depth, step).is_none()
}
