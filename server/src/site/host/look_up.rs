//! From a path to the file that is there, before any redirect or rewrite.

use std::borrow::Cow;
use std::ffi::OsStr;
use std::path::Path;

use percent_encoding::percent_decode_str;

use super::conventions::SlashedPage;
use super::follow::Router;
use super::jekyll::JEKYLL_MARKDOWN;
use crate::site::{FileId, Form, Site, Target};

/// What one folder has for a path, and how many of the path's segments it lacks.
struct Found(Target, usize);

impl Site {
    /// The page that a folder serves.
    pub fn index_page(&self, folder: FileId) -> Option<FileId> {
        self.hosting.index_names().find_map(|name| self.served_child(folder, name.as_bytes()))
    }

    pub(in crate::site) fn served_child(&self, folder: FileId, name: &[u8]) -> Option<FileId> {
        self.existing_child(folder, name).filter(|&child| self.kind(child).is_served())
    }

    /// The id of a path whose `first` name is not in `folder`. The `rest` gets one id in all, so that
    /// a URL of many segments costs no more than its length.
    pub(in crate::site) fn missing_below(
        &self,
        folder: FileId,
        first: &[u8],
        rest: &[&[u8]],
    ) -> FileId {
        let absent =
            |folder, name: &[u8]| self.child(folder, OsStr::new(&*String::from_utf8_lossy(name)));
        let first = absent(folder, first);
        if rest.is_empty() { first } else { absent(first, &rest.join(&b'/')) }
    }
}

impl<'a> Router<'a> {
    /// The page that a missing path would lead to with an extension added, and that extension.
    pub fn page_with_extension(self, path: FileId) -> Option<(FileId, &'static str)> {
        let named = |extension: &str| [self.site.file_name(path), extension.as_bytes()].concat();
        [".html", ".htm"].into_iter().find_map(|extension| {
            Some((self.site.served_child(self.site.parent(path), &named(extension))?, extension))
        })
    }

    /// The file that a missing path leads to if its first folders are where the site is served, and
    /// the path of those folders.
    pub fn file_without_base(self, missing: FileId) -> Option<(FileId, &'a Path)> {
        const DEEPEST_BASE: usize = 3;

        let web_root = self.site.web_root(missing);
        let path = self.site.path(missing).strip_prefix(self.site.path(web_root)).ok()?;
        let mut rest = path.iter();
        for _ in 0..DEEPEST_BASE {
            rest.next()?;
            let url = self.site.hosting.url_of(rest.as_path());
            if let Some(file) = self.look_up(web_root, self.site.hosting.path_within(&url)?).file()
            {
                return Some((file, path.ancestors().nth(rest.count())?));
            }
        }
        None
    }

    /// The file for `path` when the folder `mount` is served, and the extra roots with it.
    pub(in crate::site) fn look_up(self, mount: FileId, path: &str) -> Target {
        let decoded: Cow<[u8]> = percent_decode_str(path).into();
        let mut best = self.look_up_below(mount, &decoded);
        // An extra root is served where it was placed, and not under its own name as well.
        if let Some(file) = best.0.file().filter(|&file| self.site.extra_root_of(file).is_some()) {
            best = Found(Target::Missing(file), 1);
        }
        for extra in &self.site.hosting.mounts {
            if best.0.file().is_none()
                && let Some(rest) = below(&decoded, &extra.served_at)
            {
                let found = self.look_up_below(extra.id, rest);
                // Of two that lack it, the one that came closer names the missing path.
                if found.0.file().is_some() || found.1 < best.1 {
                    best = found;
                }
            }
        }
        let reserved = &self.site.hosting.conventions.reserved;
        let is_reserved = || reserved.iter().any(|start| path.starts_with(start));
        if best.0.file().is_none() && is_reserved() { Target::Unknown } else { best.0 }
    }

    /// The folders whose entries are served under `path`, which ends in a slash.
    pub(in crate::site) fn folders_at(self, mount: FileId, path: &str) -> Vec<FileId> {
        let decoded: Cow<[u8]> = percent_decode_str(path).into();
        let extras = self.site.hosting.mounts.iter();
        let extras =
            extras.filter_map(|extra| Some((extra.id, below(&decoded, &extra.served_at)?)));
        let descend = |(top, path): (FileId, &[u8])| {
            let folder = segments(path)
                .try_fold(top, |folder, name| self.site.existing_child(folder, name))?;

            let mut way = std::iter::once(folder)
                .chain(self.site.ancestors(folder))
                .take_while(|&file| file != top);
            (self.site.kind(folder).is_folder() && !way.any(|file| self.site.is_extra_root(file)))
                .then_some(folder)
        };
        [(mount, &*decoded)].into_iter().chain(extras).filter_map(descend).collect()
    }

    fn look_up_below(self, top: FileId, path: &[u8]) -> Found {
        let has_slash = path.ends_with(b"/");
        let mut file = top;
        let mut names = segments(path).peekable();
        while let Some(name) = names.next() {
            let child = self.site.existing_child(file, name);
            if names.peek().is_none()
                && let Some(target) = self.last_segment(file, name, child, has_slash)
            {
                return Found(target, 0);
            }
            if let Some(child) = child {
                file = child;
                continue;
            }
            if self.site.listing_fault(file).is_some() {
                return Found(Target::Unknown, 0);
            }
            let rest = Vec::from_iter(names);
            return Found(
                Target::Missing(self.site.missing_below(file, name, &rest)),
                rest.len() + 1,
            );
        }
        let target = match self.site.index_page(file) {
            Some(page) if has_slash => Target::File(page, Form::Folder),
            Some(page) if self.site.hosting.conventions.final_slash == Some(false) => {
                Target::File(page, Form::Clean)
            }
            Some(page) => Target::File(page, Form::FolderWithoutSlash),
            None if self.site.listing_fault(file).is_some() => Target::Unknown,
            None => Target::Missing(file),
        };
        Found(target, 0)
    }

    /// The file that the end of a path stands for, unless it is left to a folder's index page.
    fn last_segment(
        self,
        folder: FileId,
        name: &[u8],
        named: Option<FileId>,
        has_slash: bool,
    ) -> Option<Target> {
        let conventions = &self.site.hosting.conventions;
        let keeps_slash = has_slash && conventions.final_slash != Some(true);
        if let Some(file) = named.filter(|&file| !keeps_slash && self.site.kind(file).is_served()) {
            return Some(Target::File(file, Form::Named));
        }
        let is_tried = !has_slash
            || match conventions.slashed_page {
                SlashedPage::Never => false,
                SlashedPage::AfterFolder => {
                    named.and_then(|named| self.site.index_page(named)).is_none()
                }
                SlashedPage::BeforeFolder => true,
            };
        if !is_tried {
            return None;
        }
        let with = |stem: &[u8], extension: &str| {
            self.site.served_child(folder, &[stem, extension.as_bytes()].concat())
        };
        let rendered = || {
            let stem = name.strip_suffix(b".html").unwrap_or(name);
            let source = |extension| with(stem, &format!(".{extension}"));
            conventions.renders_markdown.then(|| JEKYLL_MARKDOWN.into_iter().find_map(source))?
        };
        let page = conventions.extensions.iter().find_map(|extension| with(name, extension));
        page.or_else(rendered).map(|page| Target::File(page, Form::Clean))
    }
}

pub(in crate::site) fn segments(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|name| !name.is_empty())
}

/// What follows the folder `start` in `path`.
fn below<'a>(path: &'a [u8], start: &str) -> Option<&'a [u8]> {
    if start.is_empty() {
        return Some(path);
    }
    let rest = path.strip_prefix(b"/")?.strip_prefix(start.as_bytes())?;
    matches!(rest.first(), None | Some(b'/')).then_some(rest)
}
