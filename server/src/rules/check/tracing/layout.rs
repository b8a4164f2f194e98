//! Which of the sources is which page, and which are templates.

use foldhash::HashMap;
use url::Url;

use crate::language::{is_template_name, unread_language};
use crate::project::Sources;
use crate::site::{FileId, Role, Site};

const SETTINGS: [&str; 4] = ["py", "toml", "yaml", "yml"];
const MARKUP: [&str; 3] = ["html", "jsx", "tsx"];
/// A word of these in its path tells an HTML template from the page of some other build.
const TEMPLATE_FOLDERS: [&str; 6] =
    ["template", "layout", "include", "partial", "theme", "override"];

pub(super) struct SourceFiles<'a> {
    sources: &'a Sources,
    /// What each page of a recognised generator pastes in.
    parts: HashMap<FileId, Vec<FileId>>,
    /// Those of a generator that is not recognised.
    files: Vec<FileId>,
    /// The same, by each end of their paths that they may be published at.
    by_stem: HashMap<String, Vec<FileId>>,
}

impl<'a> SourceFiles<'a> {
    pub fn new(sources: &'a Sources) -> Self {
        let site = sources.site();
        let mut parts = HashMap::<_, Vec<_>>::default();
        let mut by_stem = HashMap::<_, Vec<_>>::default();
        let mut files = Vec::new();
        if let Some(publication) = &sources.publication {
            for (part, _) in publication.files() {
                for page in site.includers(part).into_iter().filter(|&page| page != part) {
                    parts.entry(page).or_default().push(part);
                }
            }
        } else {
            files = site.walk(&[sources.folder]).files;
            files.retain(|&file| !site.is_hidden(file));
        }
        for &file in &files {
            let path = site.path(file).strip_prefix(site.path(sources.folder));
            let path = path.unwrap_or(site.path(file)).to_string_lossy();
            let is_page = unread_language(site.file_name(file)).is_some();
            if !is_page && !path.ends_with(".css") {
                continue;
            }
            by_stem.entry(stem(&path, is_page).to_owned()).or_default().push(file);
            // The pages may lie in a folder such as `source` or `content`.
            if let Some((_, rest)) = path.split_once('/') {
                by_stem.entry(format!("/{}", stem(rest, is_page))).or_default().push(file);
            }
        }
        Self { sources, parts, files, by_stem }
    }

    pub fn source_at(&self, address: &str) -> Option<FileId> {
        if let Some(publication) = &self.sources.publication {
            return publication.source_at(address);
        }
        let stem = stem(address, address.ends_with(".html"));
        match self.by_stem.get(stem).or_else(|| self.by_stem.get(&format!("/{stem}")))?[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn with_parts(&self, page: FileId) -> impl Iterator<Item = FileId> {
        [page].into_iter().chain(self.parts.get(&page).into_iter().flatten().copied())
    }

    /// Those whose addresses are known.
    pub fn pages(&self) -> Vec<(FileId, Url)> {
        let Some(publication) = &self.sources.publication else { return Vec::new() };
        let site = self.sources.site();
        let pages = publication
            .files()
            .filter(|&(file, role)| role == Role::Published && site.is_page(file));
        pages.filter_map(|(file, _)| Some((file, url_of(self.sources, file)?))).collect()
    }

    /// The files, settings among them, whose links may stand on any page.
    pub fn templates(&self) -> Vec<FileId> {
        let site = self.sources.site();
        let is_template = |file| is_template_name(site.file_name(file));
        let Some(publication) = &self.sources.publication else {
            let is_in_place = |file| TEMPLATE_FOLDERS.iter().any(|it| site.name(file).contains(it));
            let is_wanted = |&file: &FileId| {
                is_template(file)
                    || has_extension(site, file, &SETTINGS)
                    || (has_extension(site, file, &MARKUP) && is_in_place(file))
            };
            return self.files.iter().copied().filter(is_wanted).collect();
        };
        let is_wanted = |&(file, role): &(FileId, Role)| match role {
            Role::Settings | Role::Layout | Role::Component => true,
            Role::Unread => is_template(file) || has_extension(site, file, &MARKUP),
            _ => false,
        };
        publication.files().filter(is_wanted).map(|(file, _)| file).collect()
    }
}

/// Where the built site has a source.
pub(super) fn url_of(sources: &Sources, file: FileId) -> Option<Url> {
    let publication = sources.publication.as_ref()?;
    let published = publication.url_of(publication.address(file)?);
    let rest = published.path().strip_prefix(publication.url.path())?;
    sources.base.join(&format!("./{rest}")).ok()
}

/// What a source's path and its address share.
fn stem(path: &str, has_own_extension: bool) -> &str {
    let path = match path.rsplit_once('.') {
        Some((stem, _)) if has_own_extension => stem,
        _ => path,
    };
    let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
    if matches!(name, "" | "index" | "_index") { folder } else { path }
}

fn has_extension(site: &Site, file: FileId, extensions: &[&str]) -> bool {
    site.path(file).extension().is_some_and(|own| extensions.iter().any(|known| own == *known))
}
