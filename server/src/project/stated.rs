//! What a project's own files say about how its site is served.

mod address;
mod host;

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;

pub(super) use self::address::Address;
use self::host::HostFile;
use crate::config::{Host, NamePart, SiteOptions, SiteUrl};
use crate::site::{FileId, Hosting, ROOT, Site};
use crate::source::shown_name;

/// Only what the options leave open.
pub struct Stated {
    /// The folder that is served as the root.
    home: PathBuf,
    host: Option<HostFile>,
    address: Option<Address>,
}

impl Stated {
    /// `home` is the folder of `site` that is served as the root.
    pub(super) fn about(site: &Site, home: FileId, options: &SiteOptions) -> Self {
        let host = if options.host.is_none() { HostFile::find(site, home) } else { None };
        let address = if options.site_url.is_none() { Address::find(site, home) } else { None };
        Self { home: site.absolute_path(home), host, address }
    }

    /// Takes the address in a generator's settings, unless the pages show that they were built
    /// for another, or the folder adds a domain to it.
    pub(super) fn heed(&mut self, configured: Option<Address>) {
        let Some(configured) = configured else { return };
        match &mut self.address {
            Some(own) if own.file.is_none() || own.url.path() == configured.url.path() => {
                own.has_clean_urls |= configured.has_clean_urls;
            }
            _ => self.address = Some(configured),
        }
    }

    /// Whether it says more than the project around `folder` does for all its sites.
    pub(super) fn is_particular_to(&self, folder: &Path) -> bool {
        let is_inside = |host: &HostFile| {
            !folder.starts_with(host.folder()) || host.published.as_ref() == Some(&self.home)
        };
        self.address.is_some() || self.host.as_ref().is_some_and(is_inside)
    }

    pub fn complete(&self, options: &SiteOptions) -> SiteOptions {
        let mut options = options.clone();
        options.host = options.host.or(self.host.as_ref().map(|file| file.host));
        if let Some(address) = &self.address {
            options.site_url =
                Hosting::is_public(&address.url).then(|| SiteUrl(address.url.clone()));
            let may_lack_them = matches!(options.host, None | Some(Host::Vercel));
            if address.has_clean_urls && may_lack_them && options.fallback_extensions.is_empty() {
                options.fallback_extensions.push(NamePart("html".to_owned()));
            }
        }
        options
    }

    /// A sentence for each thing that was recognised. Files are named as seen from `folder`.
    pub fn notes(&self, folder: &Path) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(HostFile { host, path, .. }) = &self.host {
            notes.push(format!("host: {host}, from {}", shown_name(path, folder)));
        }
        if let Some(Address { url, file, .. }) = &self.address {
            let origin = match file {
                Some(file) => shown_name(file, folder),
                None => "the pages' canonical links".to_owned(),
            };
            if Hosting::is_public(url) {
                notes.push(format!("site URL: {url}, from {origin}"));
            } else if url.path() != "/" {
                notes.push(format!("base path: {}, from {origin}", url.path()));
            }
        }
        notes
    }

    pub(super) fn hosting(
        &self,
        site: &Site,
        options: &SiteOptions,
        folder: &Path,
    ) -> Result<Hosting> {
        let mut hosting = Hosting::new(&self.complete(options));
        if let Some(address) = &self.address {
            hosting.url = address.url.clone();
            hosting.is_url_recognised = true;
        }
        hosting.has_fallback = self.host.as_ref().is_some_and(|host| host.has_fallback);
        hosting.notes = self.notes(folder);
        let published = self.host.as_ref().and_then(|host| host.published.as_ref());
        let inside = published.and_then(|published| published.strip_prefix(site.root()).ok());
        hosting.published = inside.map(Path::to_owned);
        if let Err(message) = hosting.read_host_files(&self.home, site.files()) {
            let file = hosting.host_files.last().unwrap_or(&self.home);
            return Err(super::PathFault::new(file, message).into());
        }
        hosting.host_files.extend(HostFile::places(&self.home));
        Ok(hosting)
    }
}

/// The outermost folders that hold a home page that is no template.
pub(super) fn homes(site: &Site) -> Vec<FileId> {
    const DEEPEST: usize = 3;
    const MOST_FOLDERS: usize = 256;

    if !site.hosting.is_inferred
        || site.hosting.extra_roots().next().is_some()
        || site.has_home(ROOT)
    {
        return vec![ROOT];
    }
    let mut homes = Vec::new();
    let mut folders = vec![ROOT];
    for _ in 0..DEEPEST {
        folders = folders.iter().flat_map(|&folder| site.sampler().subfolders(folder)).collect();
        folders.truncate(MOST_FOLDERS);
        let with_homes: Vec<FileId>;
        (with_homes, folders) = folders.into_par_iter().partition(|&folder| site.has_home(folder));
        for folder in with_homes {
            let Some(index) = site.index_page(folder) else { continue };
            if !site.is_unnamed_output(folder)
                && site.sampler().peek(index, |_, page| page.is_template) != Some(true)
            {
                homes.push(site.web_root(index));
            }
        }
    }
    homes.sort_unstable_by_key(|&home| site.path(home));
    homes.dedup();
    homes
}

/// What was recognised of the generators that have a use for some `files`, and what stays unknown.
pub fn generator_notes(site: &Site, files: &[FileId], folder: &Path) -> Vec<String> {
    let mut notes = Vec::new();
    for publication in site.publications_of(files) {
        let settings = shown_name(&site.absolute_path(publication.settings), folder);
        let url = site.shown(&publication.url);
        notes.push(format!("generator: {} at {url}, from {settings}", publication.generator));
        notes.extend(publication.notes.iter().map(|note| format!("{settings}: {note}")));
    }
    notes
}
