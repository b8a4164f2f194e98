//! What a front asks for, whatever the job.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use url::Url;

use crate::config::{Options, Schema, is_web_url};
use crate::site::Retention;
use crate::source::crawl::Hook;
use crate::source::{Access, Disk, Overlay};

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
    /// The current folder as the shell names it, if that is by way of a symbolic link.
    pub entered_as: Option<PathBuf>,
    /// The configuration file that the user named.
    pub config: Option<PathBuf>,
    /// What the user set for this job, with absolute paths.
    pub overrides: Options,
    /// The disk, beneath unsaved buffers or standard input.
    pub files: Arc<Overlay>,
    /// The least that the job needs; rules may ask for more.
    pub retention: Retention,
    pub access: Access,
    pub rules: RuleCatalog,
    pub crawl: Purpose,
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
    pub fn new(folder: PathBuf, rules: RuleCatalog) -> Self {
        let files = Arc::new(Overlay::new(Arc::new(Disk)));
        Self {
            folder,
            entered_as: None,
            config: None,
            overrides: Options::default(),
            files,
            retention: Retention::Anchors,
            access: Access::Read,
            rules,
            crawl: Default::default(),
        }
    }

    /// How much a site with these options has to remember, for the job and for its rules.
    pub(super) fn detail_for(&self, options: &Options) -> Result<Retention> {
        Ok(self.retention.max((self.rules.retention)(options)?))
    }
}

/// What a crawl is for.
#[derive(Clone, Default)]
pub struct Purpose {
    /// Asked about each link that has a text. One that it declines is not requested.
    pub follows: Option<Hook>,
    pub default_depth: Option<u32>,
    /// Whether a cancelled crawl is an error, rather than the results so far.
    pub is_all_or_nothing: bool,
    pub(super) listed: OnceLock<Vec<Listed>>,
}

/// What opening a site has to know of the rules, which lie in a later layer.
#[derive(Clone, Copy)]
pub struct RuleCatalog {
    pub schema: fn() -> &'static Schema,
    /// How much the rules that are on need a site to remember. Refuses a name that is no rule's.
    pub retention: fn(&Options) -> Result<Retention>,
}

/// An entry of a list.
#[derive(Clone, Debug)]
pub struct Listed {
    pub source: Source,
    /// Addresses that stand in for the source's own in the output.
    pub shown: Vec<String>,
    /// Other `show` text, which goes beside the address.
    pub captions: Vec<String>,
    /// What the user named: the entry with its password if the list is their own file, else the
    /// list's URL. What that lists is a stranger's choice.
    pub(super) trusted: Url,
}
