//! Where each link of a packed page leads.

use foldhash::{HashMap, HashSet};
use url::Url;

use super::contents::PackedPage;
use super::names::{SEPARATOR, anchor_id, digest};
use super::neighbours::Crossing;
use super::urls::{live, without_credentials};
use super::{Medium, PackJob, SiteFile};
use crate::config::Unresolved;
use crate::language::page::{Fragment, LinkKind, has_misread_password, trim_url, without_password};
use crate::site::{AnchorKey, Document, Form, Target};

/// The last page's file in an EPUB.
pub const APPENDIX_FILE: &str = "unresolved.xhtml";

/// Browsers give up on a longer chain of pages that forward.
const MOST_FORWARDS: usize = 20;

pub struct Linker<'a> {
    job: &'a PackJob<'a>,
    page: &'a PackedPage,
    document: &'a Document<'a>,
    /// What the site has resolved already.
    targets: HashMap<&'a str, Target>,
    footnote_ids: HashSet<String>,
    pub gaps: Vec<Gap>,
    seen: HashSet<u64>,
}

/// Something that a link names and the document does not hold.
pub struct Gap {
    pub key: u64,
    pub label: String,
    pub reason: String,
    /// Where the last page may link for it.
    pub href: Option<String>,
    /// Whether the link leads to the last page.
    pub is_listed: bool,
}

impl<'a> Linker<'a> {
    pub fn new(
        job: &'a PackJob<'a>,
        page: &'a PackedPage,
        document: &'a Document<'a>,
        footnote_ids: &[String],
    ) -> Self {
        let links = document.links().filter(|(_, link, _)| link.kind == LinkKind::Hyperlink);
        let targets = links.map(|(_, link, target)| (&*link.url, target)).collect();
        let footnote_ids = footnote_ids.iter().cloned().collect();
        Self {
            job,
            page,
            document,
            targets,
            footnote_ids,
            gaps: Vec::new(),
            seen: HashSet::default(),
        }
    }

    /// `None` leaves plain text.
    pub fn href(&mut self, written: &str) -> Option<String> {
        let url = &written[trim_url(written)];
        let base = &self.document.base;
        let job = self.job;
        if let Some(id) = url.strip_prefix('#')
            && self.footnote_ids.contains(id)
        {
            return Some(self.anchor_href(self.page, id));
        }
        match job.neighbours.cross(url, job.medium) {
            Some(Crossing::Direct(href)) => return Some(href),
            Some(Crossing::Described { label, reason, href }) => {
                return self.gap(label, reason, href, Unresolved::Detail);
            }
            None => {}
        }
        let target =
            self.targets.get(url).copied().unwrap_or_else(|| self.document.site.resolve(base, url));
        let site = self.document.site;
        let is_unknown = self.document.is_unknown(target);
        let may_be_led = !is_unknown
            && matches!(
                target,
                Target::Unknown | Target::File(_, Form::Indirect | Form::Unanchored)
            );
        let led_to = if may_be_led { site.redirected(base, url) } else { None };
        let reason = match job.library.place_of(self.page.place, base, url, target) {
            Ok(place) => match job.contents.get(place) {
                Some(page) => {
                    let anchored = led_to.as_ref().filter(|end| end.fragment().is_some());
                    return Some(self.inner_href(page, anchored.map_or(url, Url::as_str)));
                }
                None => self.why_left_out(place),
            },
            Err(absence) => absence.reason().to_owned(),
        };
        let exit = if target == Target::Unknown && !site.is_crawled() { led_to } else { None };
        let whole = exit
            .or_else(|| base.join(url).ok())
            .filter(|whole| target != Target::Dynamic && !has_misread_password(url, whole))
            .map(without_credentials);
        if matches!(whole.as_ref().map(Url::scheme), Some("javascript" | "vbscript" | "data"))
            || url.trim_start().to_ascii_lowercase().starts_with("javascript:")
        {
            return None;
        }
        let href = whole.as_ref().filter(|url| !site.is_unpublished(url)).and_then(live);
        let label = match &whole {
            Some(whole) if !(is_unknown && site.is_unpublished(whole)) => {
                site.shown(whole).to_owned()
            }
            _ => without_password(url).into_owned(),
        };
        self.gap(label, reason, href, job.options.unresolved.unwrap_or_default())
    }

    /// A fragment that names no anchor leads to the top of its page, as in a browser.
    fn inner_href(&self, page: &PackedPage, url: &str) -> String {
        let mut fragment = url.split_once('#').and_then(|(_, fragment)| Fragment::parse(fragment));
        if self.document.base.is_in_repository() {
            fragment = fragment.and_then(Fragment::on_github);
        }
        let forward = |page: &&PackedPage| {
            if page.place == self.page.place {
                return None;
            }
            self.job.contents.get(page.forwards_to?)
        };
        let trail = || std::iter::successors(Some(page), forward).take(MOST_FORWARDS);
        let anchor = fragment.iter().flat_map(Fragment::anchor_names);
        let has = |page: &PackedPage, name: &str| page.outline.has_anchor(AnchorKey::new(name));
        let found =
            trail().find_map(|page| Some((page, anchor.clone().find(|name| has(page, name))?)));
        match found {
            Some((page, name)) => self.anchor_href(page, name),
            None => trail().last().unwrap_or(page).href(None, self.job.medium),
        }
    }

    fn anchor_href(&self, page: &PackedPage, name: &str) -> String {
        if self.job.medium == Medium::Epub && page.place == self.page.place {
            return format!("#{}", anchor_id(name));
        }
        page.href(Some(name), self.job.medium)
    }

    fn why_left_out(&self, place: SiteFile) -> String {
        match self.job.contents.left_out.get(&place) {
            Some(reason) => reason.clone(),
            None if self.job.library.is_page(place) => {
                "it is not among the pages to pack".to_owned()
            }
            None if self.job.library.site(place.site).kind(place.file).is_folder() => {
                "it is a folder without a README".to_owned()
            }
            None => "it is a file, not a page".to_owned(),
        }
    }

    fn gap(
        &mut self,
        label: String,
        reason: String,
        href: Option<String>,
        mode: Unresolved,
    ) -> Option<String> {
        let key = digest(label.as_bytes());
        let (own_href, is_listed) = match mode {
            Unresolved::None => (None, false),
            Unresolved::Web if href.is_some() => (href.clone(), false),
            _ => {
                let file = if self.job.medium == Medium::Epub { APPENDIX_FILE } else { "" };
                (Some(format!("{file}#{}", entry_id(key, self.job.medium))), true)
            }
        };
        if self.seen.insert(key ^ u64::from(is_listed)) {
            self.gaps.push(Gap { key, label, reason, href, is_listed });
        }
        own_href
    }
}

/// The id of a gap's entry on the last page.
pub fn entry_id(key: u64, medium: Medium) -> String {
    match medium {
        Medium::Epub => format!("u{key:x}"),
        Medium::Html => format!("{SEPARATOR}u{key:x}"),
    }
}
