//! The packed pages in reading order, with their names.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use url::Url;

use super::listing::ListedPage;
use super::order::{self, Chapter};
use super::{Gathered, ImageRules, Library, Medium, SiteFile, names};
use crate::site::Outline;
use crate::source::relative_name;

pub struct Contents {
    pub pages: Vec<PackedPage>,
    index: HashMap<SiteFile, usize>,
    pub(super) left_out: HashMap<SiteFile, String>,
}

pub struct PackedPage {
    pub place: SiteFile,
    /// Its path from the first source, by which other documents know it.
    pub name: String,
    /// Its id in a single HTML file, and its file in an EPUB.
    pub id: String,
    pub file_name: String,
    pub title: String,
    /// In the table of contents.
    pub level: usize,
    pub images: ImageRules,
    pub outline: Arc<Outline>,
    pub forwards_to: Option<SiteFile>,
}

impl Contents {
    /// `origin` is the folder of the first source, as a `file:` URL if it is on disk.
    pub fn new(library: &Library, gathered: Gathered, origin: &Url) -> Self {
        let found = gathered.pages;
        let names = unique(found.keys().map(|&place| name(library, place, origin)));
        let numbers = |places: &[SiteFile]| {
            places.iter().filter_map(|place| found.get_index_of(place)).collect::<Vec<_>>()
        };
        let mut nodes = Vec::new();
        for ((&place, page), name) in found.iter().zip(&names) {
            let number = |file| found.get_index_of(&SiteFile { file, ..place });
            let listed =
                |page: &ListedPage| Some((number(page.file)?, page.parent.and_then(number)));
            nodes.push(Chapter {
                name,
                links: numbers(&page.links),
                next: numbers(page.next.as_slice()).pop(),
                listing: page.listing.iter().filter_map(listed).collect(),
            });
        }
        let order = order::arrange(&mut nodes, &numbers(&gathered.entries));
        let page = |(number, (at, level)): (usize, (usize, usize))| {
            let (&place, page) = found.get_index(at).expect("the order is one of these pages");
            let name = &names[at];
            let title = page.title.as_deref().unwrap_or_default().replace(char::is_control, "");
            PackedPage {
                place,
                name: name.clone(),
                id: names::page_id(name),
                file_name: names::file_name(number + 1, name),
                title: if title.trim().is_empty() { name.clone() } else { title },
                level,
                images: page.images,
                outline: page.outline.clone(),
                forwards_to: page.forwards_to.filter(|place| found.contains_key(place)),
            }
        };
        let pages: Vec<_> = order.into_iter().enumerate().map(page).collect();
        let index = pages.iter().enumerate().map(|(at, page)| (page.place, at)).collect();
        Self { pages, index, left_out: gathered.left_out }
    }

    pub fn get(&self, place: SiteFile) -> Option<&PackedPage> {
        self.index.get(&place).map(|&at| &self.pages[at])
    }
}

impl PackedPage {
    /// The URL of the page, or of an anchor in it, within the document.
    pub fn href(&self, anchor: Option<&str>, medium: Medium) -> String {
        match (medium, anchor) {
            (Medium::Epub, None) => self.file_name.clone(),
            (Medium::Epub, Some(anchor)) => {
                format!("{}#{}", self.file_name, names::anchor_id(anchor))
            }
            (Medium::Html, _) => format!("#{}", names::target_id(&self.name, anchor)),
        }
    }
}

fn name(library: &Library, place: SiteFile, origin: &Url) -> String {
    let site = library.site(place.site);
    if site.is_crawled() {
        let url = library.url(place);
        let relative = origin.make_relative(&url);
        return names::page_name(relative.as_deref().unwrap_or(&url[url::Position::BeforeHost..]));
    }
    let path = site.absolute_path(place.file);
    let root = site.root();
    // A site elsewhere on the disk goes by its own name, and not by the way there.
    let is_near = |first: &PathBuf| first.starts_with(root) || path.starts_with(first);
    let first = origin.to_file_path().ok().filter(is_near);
    let folder = first.as_deref().or(root.parent()).unwrap_or(root);
    names::without_leading_dots(&relative_name(&path, folder)).to_owned()
}

/// Pages above the first source, or on other hosts, may share a name with one that came earlier.
fn unique(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut taken = HashSet::default();
    let mut uses = HashMap::<String, usize>::default();
    let free = |name: String| {
        let uses = uses.entry(name.clone()).or_insert(1);
        let mut candidate = name.clone();
        while !taken.insert(candidate.clone()) {
            *uses += 1;
            candidate = format!("{name}.{uses}");
        }
        candidate
    };
    names.map(free).collect()
}
