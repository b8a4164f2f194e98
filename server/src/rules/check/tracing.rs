//! From a link in a built page back to the place that wrote it. A wrong place is worse than none,
//! so each step needs the links on both sides to pair off.

mod destination;
mod layout;
mod written;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use url::Url;

use self::destination::destination;
use self::layout::SourceFiles;
pub use self::written::Written;
use crate::language::page::Link;
use crate::project::Sources;
use crate::site::{Document, FileId};

/// A source's link with the destinations that the build may give it.
type PageLink = (Arc<Written>, Vec<String>);

type Index = HashMap<String, Vec<Arc<Written>>>;

pub struct Tracer<'a> {
    pub sources: &'a Sources,
    files: SourceFiles<'a>,
    /// By their text.
    in_templates: OnceLock<Index>,
    /// By destination.
    in_pages: OnceLock<Index>,
}

/// The links of one built page, ready to be traced.
pub struct TracedPage<'a> {
    tracer: &'a Tracer<'a>,
    document: &'a Document<'a>,
    pub source: Option<FileId>,
    own: Vec<PageLink>,
    /// One for each of the page's links.
    destinations: Vec<Option<String>>,
}

impl<'a> Tracer<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let files = SourceFiles::new(sources);
        Self { sources, files, in_templates: OnceLock::new(), in_pages: OnceLock::new() }
    }

    pub fn page(&'a self, document: &'a Document<'a>) -> TracedPage<'a> {
        let url = document.site.url(document.file);
        let source = self.sources.address_of(&url).and_then(|it| self.files.source_at(&it));
        let own = source.map(|source| self.links_of(source, &url)).unwrap_or_default();
        let of = |link: &Link| destination(&url, &link.url).filter(|_| link.is_judged());
        let destinations = document.page.links.iter().map(of).collect();
        TracedPage { tracer: self, document, source, own, destinations }
    }

    /// Those of a source that is published at `url`, and of what it pastes in.
    fn links_of(&self, source: FileId, url: &Url) -> Vec<PageLink> {
        let files = self.files.with_parts(source);
        let links = files.flat_map(|file| written::in_page(self.sources, file));
        let lead = |written: Written| {
            let all = written.spellings.iter().filter_map(|it| destination(url, it));
            let mut all: Vec<_> = all.collect();
            all.dedup();
            (Arc::new(written), all)
        };
        links.map(lead).collect()
    }

    fn in_templates(&self) -> &Index {
        self.in_templates.get_or_init(|| {
            let mut index = Index::default();
            for file in self.files.templates() {
                for written in written::in_text(self.sources.site(), file) {
                    index.entry(written.text.clone()).or_default().push(Arc::new(written));
                }
            }
            index
        })
    }

    /// A list of posts, or a page for printing, repeats the links of other pages.
    fn in_pages(&self) -> &Index {
        self.in_pages.get_or_init(|| {
            let mut index = Index::default();
            for (page, url) in self.files.pages() {
                for (written, destinations) in self.links_of(page, &url) {
                    for destination in destinations {
                        index.entry(destination).or_default().push(written.clone());
                    }
                }
            }
            index
        })
    }
}

impl TracedPage<'_> {
    /// The place that wrote a link, if that is certain.
    pub fn trace(&self, link: usize) -> Option<Arc<Written>> {
        let destination = self.destinations[link].as_ref()?;
        let mut peers: Vec<usize> = (0..self.destinations.len()).collect();
        peers.retain(|&peer| self.destinations[peer].as_ref() == Some(destination));
        let own = self.own.iter().filter(|(_, all)| all.contains(destination));
        let mut own: Vec<_> = own.map(|(written, _)| written).collect();

        // Their text tells a link in the content from one in the menu.
        let labels = own.iter().filter_map(|written| written.label.as_deref());
        for label in labels.collect::<BTreeSet<_>>() {
            let is_built = |peer: &usize| self.label(*peer) == Some(label);
            let is_written = |written: &&Arc<Written>| written.label.as_deref() == Some(label);
            let built: Vec<_> = peers.iter().copied().filter(is_built).collect();
            let written: Vec<_> = own.iter().copied().filter(is_written).collect();
            if built.len() == written.len() {
                if built.contains(&link) {
                    return paired(&written, &built, link);
                }
                peers.retain(|peer| !is_built(peer));
                own.retain(|written| !is_written(written));
            }
        }
        let in_templates = self.in_templates(link);
        if !own.is_empty() {
            return if in_templates.is_empty() { paired(&own, &peers, link) } else { None };
        }

        peers.retain(|&peer| self.label(peer) == self.label(link));
        if let Some(written) = paired(&in_templates, &peers, link) {
            return Some(written);
        }
        let mut all = in_templates;
        all.extend(self.in_pages(link).filter(|it| it.label.as_deref() == self.label(link)));
        let first = *all.first()?;
        all.iter().all(|other| other.is_at(first)).then(|| first.clone())
    }

    /// The links in any source page that lead where this one does.
    pub fn in_pages(&self, link: usize) -> impl Iterator<Item = &Arc<Written>> {
        let destination = self.destinations[link].as_ref();
        destination.and_then(|it| self.tracer.in_pages().get(it)).into_iter().flatten()
    }

    /// A template has a link as the page does, or as a path that it puts the base before.
    fn in_templates(&self, link: usize) -> Vec<&Arc<Written>> {
        let Self { tracer, document, .. } = *self;
        let built = &document.page.links[link];
        let mut texts = vec![built.url.to_string(), document.text[built.span].to_owned()];
        if let Ok(url) = document.base.join(&built.url)
            && let Some(address) = tracer.sources.address_of(&url)
            && !built.url.starts_with('#')
        {
            let path = address + &url[url::Position::AfterPath..];
            // Sphinx's settings name a stylesheet or script from this folder.
            texts.extend(path.strip_prefix("_static/").map(str::to_owned));
            texts.extend([format!("/{path}"), path]);
        }
        texts.sort_unstable();
        texts.dedup();
        let found = texts.iter().filter_map(|text| tracer.in_templates().get(text)).flatten();
        found.filter(|it| it.label.is_none() || it.label.as_deref() == self.label(link)).collect()
    }

    fn label(&self, link: usize) -> Option<&str> {
        self.document.labels().of(link).map(|label| label.text).filter(|text| !text.is_empty())
    }
}

/// The one of `written` that stands where `link` does among the `built` ones.
fn paired(written: &[&Arc<Written>], built: &[usize], link: usize) -> Option<Arc<Written>> {
    let is_in_order = written.iter().all(|other| other.file == written[0].file);
    if written.len() != built.len() || !is_in_order {
        return None;
    }
    Some(written[built.iter().position(|&peer| peer == link)?].clone())
}
