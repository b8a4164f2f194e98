//! The resolver's inverse: from a target to a URL that a page can write for it.

use std::borrow::Cow;

use foldhash::HashMap;
use percent_encoding::{percent_decode_str, percent_encode};
use url::{Position, Url};

use super::host::IN_PATH;
use super::{Base, FileId, Site};
use crate::language::page::{UrlParts, has_scheme};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Relative,
    RootRelative,
    Absolute,
}

impl Style {
    pub fn of(url: &str) -> Self {
        let parts = UrlParts::new(url);
        match parts.origin {
            "" if parts.path.starts_with(['/', '\\']) => Self::RootRelative,
            "" => Self::Relative,
            _ => Self::Absolute,
        }
    }

    /// `target`'s address in this style, for a page whose base is `base`. It keeps all it can of
    /// the spelling of `old`, with its query and fragment.
    pub fn spell(self, base: &Url, target: &Url, old: &str) -> String {
        let old = UrlParts::new(old);
        let path = match self {
            Self::Relative => relative_path(base.path(), target.path()),
            _ => target.path().to_owned(),
        };
        let start = match self {
            Self::Absolute if old.origin.is_empty() => &target[..Position::BeforePath],
            Self::Absolute => old.origin,
            Self::Relative if path.starts_with("../") => "",
            // Without the dot, these would be read as the page itself, the root or a scheme.
            Self::Relative if path.is_empty() || path.starts_with('/') || has_scheme(&path) => "./",
            Self::Relative if old.path.starts_with("./") => "./",
            _ => "",
        };
        let lacks_slash = old.path.ends_with("..") && path.ends_with("../");
        let path = if lacks_slash { path.trim_end_matches('/') } else { &path };
        format!("{start}{}{}", spelled_like(path, old.path), old.after_path())
    }
}

/// A file's name as one segment of a URL.
pub fn escape_name(name: &[u8]) -> String {
    percent_encode(name, IN_PATH).to_string()
}

impl Site {
    /// The URL that a visitor would give for a file.
    pub fn url(&self, file: FileId) -> Url {
        match self.publication(file).and_then(|built| Some(built.url_of(built.address(file)?))) {
            Some(url) => url,
            None => self.url_below(self.web_root(file), file),
        }
    }

    /// A file's URL when the folder `mount` is served as the root. It must lie in `mount`.
    pub fn url_below(&self, mount: FileId, file: FileId) -> Url {
        self.space.address(self, mount, file)
    }

    /// The URL `old` with `file` as its target, in the same style where that can reach it.
    pub fn respell(&self, base: &Base, old: &str, file: FileId) -> String {
        if let Some(origin) = self.origin(base) {
            return origin.spell(file, old).unwrap_or_else(|| old.to_owned());
        }
        let reaches = |url: &String| self.resolve(base, url).local() == Some(file);
        let spell = |style: Style, mount| {
            let urls = if base.is_in_repository() {
                vec![self.repository_url(mount, file, old)]
            } else {
                self.hosting.spellings_like(&self.named_url(mount, file), old)
            };
            urls.iter().map(|url| style.spell(&base.url, url, old)).find(reaches)
        };
        spell(Style::of(old), base.mount_for(old))
            .or_else(|| spell(Style::Relative, base.mount))
            .unwrap_or_else(|| Style::Absolute.spell(&base.url, &self.url(file), old))
    }

    /// What is served in the folder that `written` leads to, extra roots included, each with the
    /// name that a link would give it. A folder's name ends in a slash. `choose` may drop files first.
    pub fn entries_at(
        &self,
        base: &Base,
        written: &str,
        choose: impl FnOnce(&mut Vec<FileId>),
    ) -> Vec<(String, FileId)> {
        let url = base.join(if written.is_empty() { "./" } else { written }).ok();
        let Some(path) = url.as_ref().and_then(|url| self.hosting_at(url).path_within(url)) else {
            return Vec::new();
        };
        let is_in_repository = url.as_ref().is_some_and(super::repository::holds);
        let mount = base.mount_for(written);
        let folders = if self.leaves_repository(base, written) {
            Vec::new()
        } else if is_in_repository {
            Vec::from_iter(self.entry_at(mount, path).file())
        } else {
            self.router().folders_at(mount, path)
        };
        let mut children: Vec<_> =
            folders.into_iter().flat_map(|folder| self.children(folder)).collect();
        choose(&mut children);
        let entry = |file: FileId| {
            let name = escape_name(self.file_name(file));
            if self.kind(file).is_folder() {
                return (name + "/", file);
            }
            if is_in_repository {
                return (name, file);
            }
            let url = self.url_below(mount, file);
            let clean = self.hosting.path_within(&url).and_then(|whole| whole.strip_prefix(path));
            (clean.filter(|clean| !clean.is_empty()).map_or(name, str::to_owned), file)
        };
        let mut entries: Vec<_> = children
            .into_iter()
            .filter(|&file| is_in_repository || !self.is_extra_root(file))
            .map(entry)
            .collect();
        if !is_in_repository {
            entries.extend(self.extra_roots_below(path));
        }
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        entries
    }

    /// The URL that spells out the name under which a file is published.
    pub(super) fn named_url(&self, mount: FileId, file: FileId) -> Url {
        if !self.is_on_disk() {
            return self.url_below(mount, file);
        }
        let path = self.path(file);
        self.hosting.url_of(path.strip_prefix(self.path(mount)).unwrap_or(path))
    }
}

pub(super) fn relative_path(from: &str, to: &str) -> String {
    fn folders(path: &str) -> (Vec<&str>, &str) {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        (folder.split('/').collect(), name)
    }
    let (from, _) = folders(from);
    let (to, name) = folders(to);
    let shared = from.iter().zip(&to).take_while(|(a, b)| decoded(a) == decoded(b)).count();
    let ups = std::iter::repeat_n("..", from.len() - shared);
    ups.chain(to[shared..].iter().copied()).chain([name]).collect::<Vec<_>>().join("/")
}

/// `path` with each segment as `old` writes it, if `old` has it.
pub(super) fn spelled_like(path: &str, old: &str) -> String {
    let known: HashMap<_, _> = old.split(['/', '\\']).map(|name| (decoded(name), name)).collect();
    let spell = |name| known.get(&decoded(name)).copied().unwrap_or(name);
    path.split('/').map(spell).collect::<Vec<_>>().join("/")
}

fn decoded(segment: &str) -> Cow<'_, [u8]> {
    percent_decode_str(segment).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spell(from: &str, to: &str, old: &str) -> String {
        let url = |path| Url::parse("https://example.com/").unwrap().join(path).unwrap();
        Style::of(old).spell(&url(from), &url(to), old)
    }

    #[test]
    fn the_style_query_and_fragment_stay() {
        assert_eq!(spell("/a/b.html", "/c/d.html", "x.html?q#f"), "../c/d.html?q#f");
        assert_eq!(spell("/a/b.html", "/a/d.html", "./x.html"), "./d.html");
        assert_eq!(spell("/a/b.html", "/c/", "/x/"), "/c/");
        assert_eq!(spell("/a/b.html", "/c", "//WWW.example.com/x"), "//WWW.example.com/c");
        assert_eq!(spell("/b.html", "/new/café x.html", "café x.html"), "new/café x.html");
    }

    #[test]
    fn a_relative_url_never_turns_into_another_kind() {
        assert_eq!(spell("/a/b.html", "/a/", "x/"), "./");
        assert_eq!(spell("/a/b.html", "/a/File:x.html", "x"), "./File:x.html");
        assert_eq!(spell("/a/b.html", "/a", "x"), "../a");
    }
}
