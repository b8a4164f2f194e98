//! What a job is given, and the opened site that it works on.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use url::Url;

use super::check::{Baseline, NearbyFolders};
use super::settings::IGNORE_FILE;
use crate::config::{ConfigFile, FILE_NAME, Options, is_web_url};
use crate::format::Format;
use crate::rules::Checker;
use crate::site::{Detail, FileId, Site, places_for};
use crate::source::{Access, Disk, Overlay, normalise};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    /// A folder or file, absolute or from [`Request::folder`].
    Path(PathBuf),
    Url(Url),
}

/// What a front knows, whatever the job.
#[derive(Clone)]
pub struct Request {
    /// The current folder, or the editor's workspace folder.
    pub folder: PathBuf,
    /// The configuration file that the user named.
    pub config: Option<PathBuf>,
    /// What the user set for this job, with absolute paths.
    pub overrides: Options,
    /// The disk, beneath unsaved buffers or standard input.
    pub files: Arc<Overlay>,
    /// The least that the job needs; rules may ask for more.
    pub detail: Detail,
    pub access: Access,
    pub crawl: super::web::Purpose,
}

/// One site with its settings, and the part of it that the job is about.
pub struct Project {
    pub checker: Checker,
    pub options: Options,
    /// Files and folders.
    pub selection: Vec<FileId>,
    /// What the user should know was left out, a sentence each.
    pub notes: Vec<String>,
    /// As [`Request::folder`] and [`Request::config`].
    pub(super) folder: PathBuf,
    config: Option<PathBuf>,
    baseline: OnceLock<Result<Baseline, String>>,
    pub(super) nearby: NearbyFolders,
}

impl Source {
    pub fn parse(written: &OsStr) -> Result<Self> {
        match written.to_str().filter(|text| is_web_url(text)) {
            // The text may hold a password, so the message does not repeat it.
            Some(url) => Ok(Self::Url(Url::parse(url).context("a source is not a valid URL")?)),
            None => Ok(Self::Path(written.into())),
        }
    }
}

impl Request {
    pub fn new(folder: PathBuf) -> Self {
        let files = Arc::new(Overlay::new(Arc::new(Disk)));
        Self {
            folder,
            config: None,
            overrides: Options::default(),
            files,
            detail: Detail::Anchors,
            access: Access::Read,
            crawl: Default::default(),
        }
    }
}

impl Project {
    pub fn new(
        checker: Checker,
        options: Options,
        selection: Vec<FileId>,
        request: &Request,
    ) -> Self {
        let (folder, notes, baseline) = (request.folder.clone(), Vec::new(), OnceLock::new());
        let config = request.config.as_ref().map(|named| normalise(&folder.join(named)));
        let nearby = NearbyFolders::default();
        Self { checker, options, selection, notes, folder, config, baseline, nearby }
    }

    /// The files that decide how the site is checked, and the places where one would if it were
    /// made. When any changes, the site has to be opened anew.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let (site, mut files) = (self.site(), Vec::new());
        let start = if site.is_crawled() { &self.folder } else { site.root() };
        match &self.config {
            Some(named) => files.push(named.clone()),
            None => {
                let nearest = ConfigFile::find(start);
                files.extend(places_for(FILE_NAME, start, &Disk).into_iter().chain(nearest));
            }
        }
        files.extend(ConfigFile::users_own());
        files.extend(
            [start, &self.folder].into_iter().flat_map(|from| places_for(IGNORE_FILE, from, &Disk)),
        );
        files.extend(self.options.check.baseline.iter().chain(&site.serving.host_files).cloned());
        files.sort();
        files.dedup();
        files
    }

    /// The baseline's path, and its content or why that cannot be read.
    pub(super) fn baseline(&self) -> Option<(&Path, Result<&Baseline, &String>)> {
        let path = self.options.check.baseline.as_deref()?;
        let read = || Baseline::read(path).map_err(|error| format!("{error:#}"));
        Some((path, self.baseline.get_or_init(read).as_ref()))
    }

    pub fn site(&self) -> &Site {
        &self.checker.site
    }

    /// The selected pages and stylesheets, each folder's together.
    pub fn documents(&self) -> Vec<FileId> {
        let mut files = self.site().walk(&self.selection).files;
        files.retain(|&file| self.is_document(file));
        files
    }

    /// Whether a file is read for links. One that the user named is, whatever its extension.
    pub fn is_document(&self, file: FileId) -> bool {
        match self.site().format(file) {
            Some(Format::Redirects) => self.site().is_redirects_file(file),
            Some(format) => Format::has_links(format),
            None => !self.site().is_crawled() && self.selection.contains(&file),
        }
    }
}
