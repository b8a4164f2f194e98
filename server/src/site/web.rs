//! A site whose files are the URLs of a crawl, and what servers said about any site's links.

mod answer;
mod arrivals;
mod log;
mod scan;

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use foldhash::{HashMap, HashSet};
use url::{ParseError, Url};

pub use self::answer::{Answer, Answers, Redirect, Verdict, address, adds_slash, bare};
pub use self::arrivals::{Arrivals, keeps_name, page_name};
pub use self::log::{CrawlLog, CrawledRoot, FailedPage, LeftOut, not_checked};
pub use self::scan::KeptScan;
use super::{Detail, Document, FileId, Files, Form, Kind, Reach, Serving, Site, Target};
use crate::config::FilterOptions;
use crate::language::Format;
use crate::language::page::{Page, has_template_syntax};

#[derive(Default)]
pub(super) struct Web {
    targets: HashMap<Box<str>, Target>,
    media_types: HashMap<FileId, Box<str>>,
    /// Redirects that leave the site, and were not followed.
    exits: HashMap<Box<str>, Redirect>,
    log: CrawlLog,
    scans: HashMap<FileId, KeptScan>,
    /// Files whose server asks search engines to leave them out.
    noindex: HashSet<FileId>,
}

impl Web {
    pub(super) fn target(&self, url: &Url) -> Target {
        self.targets.get(&*address(url)).copied().unwrap_or(Target::External)
    }
}

/// What the links of the page at `own` resolve against, if its `<base>`, which says `written`, counts.
pub fn base_url(own: &Url, written: Option<&str>) -> Option<Url> {
    let url = own.join(written.filter(|written| !has_template_syntax(written))?).ok()?;
    (!matches!(url.scheme(), "data" | "javascript")).then_some(url)
}

/// Resolves a URL of a page in `encoding`: a browser sends the query in that, the rest in UTF-8.
pub fn join_in(encoding: &'static Encoding, base: &Url, written: &str) -> Result<Url, ParseError> {
    if encoding == UTF_8 || written.is_ascii() {
        return base.join(written);
    }
    Url::options()
        .base_url(Some(base))
        .encoding_override(Some(&|query| encode_query(encoding, query)))
        .parse(written)
}

fn encode_query<'a>(encoding: &'static Encoding, query: &'a str) -> Cow<'a, [u8]> {
    let spell = |character: char| match encoding.encode(character.encode_utf8(&mut [0; 4])) {
        (.., true) => format!("%26%23{}%3B", u32::from(character)),
        _ => character.into(),
    };
    match encoding.encode(query) {
        (bytes, _, false) => bytes,
        // What the encoding lacks is sent as an escaped character reference.
        _ => encoding.encode(&query.chars().map(spell).collect::<String>()).0.into_owned().into(),
    }
}

impl Site {
    /// A site with no files yet. Each file's name is its URL, which `files` gets as the path.
    pub fn crawled(
        files: Arc<dyn Files>,
        serving: Serving,
        filter: FilterOptions,
        detail: Detail,
    ) -> Self {
        let serving = Serving { is_inferred: false, ..serving };
        let site = Self::new(PathBuf::new(), files, serving, filter, Reach::default(), detail);
        Self { web: Some(Web::default()), ..site }
    }

    pub fn is_crawled(&self) -> bool {
        self.web.is_some()
    }

    pub fn crawl_log(&self) -> Option<&CrawlLog> {
        self.web.as_ref().map(|web| &web.log)
    }

    /// Why a crawl did not request a URL.
    pub fn left_out(&self, url: &Url) -> Option<LeftOut> {
        let web = self.web.as_ref()?;
        let is_unasked = || web.target(url) == Target::External && self.answers.get(url).is_none();
        web.log
            .left_out
            .get(&*address(url))
            .copied()
            .or_else(|| is_unasked().then_some(LeftOut::OffSite))
    }

    /// What a crawled file's server called it.
    pub fn media_type(&self, file: FileId) -> Option<&str> {
        self.web.as_ref()?.media_types.get(&file).map(|name| &**name)
    }

    /// Where a crawled URL sends its visitors, if that is off the site.
    pub fn exit(&self, url: &Url) -> Option<&Redirect> {
        self.web.as_ref()?.exits.get(&*address(url))
    }

    /// Adds a URL that answered with content. Give a `format` only if its body can be read.
    pub fn add_fetched(
        &mut self,
        address: &str,
        format: Option<Format>,
        media_type: Option<&str>,
    ) -> FileId {
        let file = self.add_entry(address, Kind::File, format);
        self.web_mut().media_types.extend(media_type.map(|name| (file, name.into())));
        self.add_alias(address, Target::File(file, Form::Named));
        file
    }

    /// Keeps a file a target, with its anchors, but takes it out of every walk.
    pub fn unlist(&mut self, file: FileId) {
        // A walk goes by name, and skips what is missing.
        self.add_entry(&self.name(file), Kind::Missing, None);
    }

    /// Adds one of the site's URLs for which its server has nothing.
    pub fn add_missing(&mut self, url: &Url) -> FileId {
        let file = self.add_entry(&address(url), Kind::Missing, None);
        self.add_alias(&address(url), Target::Missing(file));
        file
    }

    /// Adds a page that was asked for and cannot be read. Links to it keep their own target.
    pub fn add_unreadable(&mut self, url: &Url) {
        self.add_entry(&address(url), Kind::File, Some(Format::Html));
    }

    /// Lets a URL, such as one that redirects, lead to a target that is there already.
    pub fn add_alias(&mut self, address: &str, target: Target) {
        self.web_mut().targets.insert(address.into(), target);
    }

    pub fn mark_noindex(&mut self, file: FileId) {
        self.web_mut().noindex.insert(file);
    }

    pub fn keep_scan(&mut self, file: FileId, scan: KeptScan) {
        self.web_mut().scans.insert(file, scan);
    }

    /// The facts of a file, whose `text` this is.
    pub fn scan<'a>(&self, file: FileId, format: Format, text: &'a str) -> Page<'a> {
        let Some(web) = &self.web else { return format.scan(text) };
        let page =
            web.scans.get(&file).map_or_else(|| format.scan(text), |kept| kept.with_text(text));
        let is_noindex = page.is_noindex || web.noindex.contains(&file);
        // What a server sends is finished, whatever it looks like.
        Page { is_noindex, is_template: false, ..page }
    }

    pub(super) fn abridgement(&self, file: FileId) -> Option<&scan::Abridgement> {
        self.web.as_ref()?.scans.get(&file)?.abridgement()
    }

    pub fn add_exit(&mut self, url: &Url, redirect: Redirect) {
        self.web_mut().exits.insert(address(url).into(), redirect);
    }

    pub fn set_crawl_log(&mut self, log: CrawlLog) {
        self.web_mut().log = log;
    }

    /// What a crawled URL leads to.
    pub fn crawled_target(&self, url: &Url) -> Target {
        self.web.as_ref().map_or(Target::External, |web| web.target(url))
    }

    fn web_mut(&mut self) -> &mut Web {
        self.web.get_or_insert_default()
    }
}

impl Document<'_> {
    /// The links whose servers were asked, each with its index and whole URL.
    pub fn answered_links(&self) -> impl Iterator<Item = (usize, Url, Arc<Answer>)> {
        let may_have_any = self.site.is_crawled() || !self.site.answers.is_empty();
        let links = may_have_any.then(|| self.links()).into_iter().flatten();
        links.filter_map(|(index, ..)| self.answer(index).map(|(url, answer)| (index, url, answer)))
    }

    pub fn answer(&self, link: usize) -> Option<(Url, Arc<Answer>)> {
        let may_have_one = match self.targets[link] {
            Target::External => !self.site.answers.is_empty(),
            Target::Unknown | Target::File(_, Form::Indirect) => self.site.is_crawled(),
            _ => false,
        };
        let url = may_have_one.then(|| self.requested_url(link))??;
        let answer = self.site.answers.get(&url)?;
        Some((url, answer))
    }

    /// The URL to ask a server for.
    pub fn requested_url(&self, link: usize) -> Option<Url> {
        let written = &self.page.links[link].url;
        match self.targets[link] {
            Target::External => self.site.whole_url(&self.base, written),
            _ => self.base.join(written).ok(),
        }
    }
}
