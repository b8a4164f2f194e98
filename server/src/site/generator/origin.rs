//! Following a link from one of a generator's sources.

use url::Url;

use super::paths;
use super::publication::{Doubt, Publication, Role};
use crate::config::normalise;
use crate::language::page::{Link, LinkKind, Space, UrlParts, has_scheme};
use crate::site::outline::MOST_REDIRECTS;
use crate::site::{FileId, Form, Kind, Site, Style, Target, climbs_out, depth_of};

/// How a link is written, which decides what the generator makes of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Manner {
    pub space: Space,
    pub is_resource: bool,
}

impl Manner {
    pub fn of(link: &Link) -> Self {
        let is_resource =
            matches!(link.kind, LinkKind::Resource | LinkKind::Graphic | LinkKind::Font);
        Self { space: link.space, is_resource }
    }
}

/// Where a link stands, and the ways in which it may be looked up from there.
#[derive(Clone, Copy)]
pub(in crate::site) struct Origin<'a> {
    pub(super) site: &'a Site,
    pub(super) publication: &'a Publication,
    /// The file that holds the link.
    pub(super) file: FileId,
    /// The same, or the page that pastes it in.
    pub(super) page: FileId,
    pub(super) space: Space,
    pub(super) is_resource: bool,
}

impl<'a> Origin<'a> {
    pub fn new(site: &'a Site, publication: &'a Publication, file: FileId, manner: Manner) -> Self {
        let Manner { space, is_resource } = manner;
        Self { site, publication, file, page: publication.page_of(file), space, is_resource }
    }

    /// The address of the page.
    pub fn url(&self) -> Url {
        self.publication.url_of(self.publication.address(self.page).unwrap_or_default())
    }

    /// What a link leads to on the published site.
    pub fn resolve(&self, url: &str) -> Target {
        let url = UrlParts::new(url).before_fragment();
        let is_layout = self.publication.role(self.file) == Some(Role::Layout);
        let is_relative = !url.starts_with('/') && !has_scheme(url);
        if is_layout && is_relative && self.space == Space::Url {
            return Target::Dynamic;
        }
        let target = if url.is_empty() || url.starts_with('?') {
            Target::File(self.page, Form::Itself)
        } else if (has_scheme(url) && !url.starts_with("pathname:")) || url.starts_with("//") {
            self.visit(url)
        } else {
            self.by_rules(url)
        };
        match target {
            // With its settings unread, all that was worked out is a guess.
            Target::File(..) | Target::Missing(_) if !self.publication.faults.is_empty() => {
                Target::Unknown
            }
            Target::Missing(path) if self.may_be_generated(path) => Target::Unknown,
            _ => target,
        }
    }

    pub(super) fn by_rules(&self, url: &str) -> Target {
        let Some(rules) = &self.publication.rules else { return Target::Unknown };
        let is_placeless =
            !url.starts_with('/') && self.publication.role(self.file) == Some(Role::Component);
        if is_placeless && !rules.knows_components() {
            let source = self.file_in(self.own_folder(), url).found_or_unknown();
            return if self.space == Space::SourcePath { source } else { Target::Unknown };
        }
        rules.resolve(self, url)
    }

    /// What a browser gets, if the generator leaves the link as it is.
    pub(super) fn visit(&self, url: &str) -> Target {
        let joined = match self.url().join(url) {
            Ok(joined) if matches!(joined.scheme(), "http" | "https" | "ftp") => joined,
            Ok(_) => return Target::OtherScheme,
            Err(error) => return Target::Invalid(Some(error)),
        };
        // On the same domain, a relative link may be meant for another site.
        let is_relative = Style::of(url) == Style::Relative;
        let names_source = || is_relative && self.file_in(self.own_folder(), url).file().is_some();
        if !self.publication.is_base_known
            && is_relative
            && climbs_out(url, depth_of(&self.url()))
            && !names_source()
        {
            return Target::Unknown;
        }
        let Some(address) = self.address_of(&joined) else {
            let is_from_root = url.starts_with('/') && !url.starts_with("//");
            let lacks_base = is_from_root && joined.path() != "/" && self.with_base(url).is_some();
            return if lacks_base || names_source() {
                self.missing(&paths::of_url(url))
            } else {
                Target::External
            };
        };
        let target = self.answer(&address);
        let may_hold_base = !self.publication.is_base_known && url.starts_with('/');
        if may_hold_base && target.file().is_none() {
            let mut rests = address.match_indices('/').take(2).map(|(at, _)| &address[at + 1..]);
            if rests.any(|rest| self.publication.route(rest).is_some()) {
                return Target::Unknown;
            }
        }
        target
    }

    /// As [`Self::visit`], after the generator has put the base path before it.
    pub(super) fn visit_from_base(&self, url: &str) -> Target {
        self.answer(&paths::join(&[&paths::of_url(url)]))
    }

    /// As [`Self::visit`], where a link from the root gets the base path.
    pub(super) fn visit_with_base(&self, url: &str) -> Target {
        if url.starts_with('/') { self.visit_from_base(url) } else { self.visit(url) }
    }

    /// The file that a link from the root would reach with the base path.
    pub(super) fn with_base(&self, url: &str) -> Option<FileId> {
        self.publication.route(&paths::join(&[&paths::of_url(url)])).map(|(file, _)| file)
    }

    /// The folder of the page's source.
    pub(super) fn folder(&self) -> FileId {
        self.site.parent(self.page)
    }

    /// The folder of the file that holds the link.
    pub(super) fn own_folder(&self) -> FileId {
        self.site.parent(self.file)
    }

    /// The file at a link's path from `folder`, whether or not it is published.
    pub(super) fn file_in(&self, folder: FileId, url: &str) -> Target {
        let site = self.site;
        let path = site.absolute_path(folder).join(paths::of_url(url).trim_start_matches('/'));
        match site.locate(&normalise(&path)) {
            Some(file) if site.kind(file).is_served() => Target::File(file, Form::Named),
            Some(missing) => Target::Missing(missing),
            None => Target::Unknown,
        }
    }

    /// As [`Self::file_in`], but only what is published is found.
    pub(super) fn source_in(&self, folder: FileId, url: &str) -> Target {
        match self.file_in(folder, url) {
            Target::File(file, _) if !self.publication.is_published(file) => Target::Missing(file),
            Target::Unknown => self.missing(&paths::of_url(url)),
            target => target,
        }
    }

    /// As [`Self::source_in`], but a file also counts that is served without being read.
    pub(super) fn served_in(&self, folder: FileId, url: &str) -> Target {
        match self.source_in(folder, url) {
            Target::Missing(file)
                if self.site.kind(file).is_served()
                    && self.publication.routes.values().any(|route| route.0 == file) =>
            {
                Target::File(file, Form::Named)
            }
            target => target,
        }
    }

    /// The one file that has a name.
    pub(super) fn named(&self, key: &str) -> Option<Target> {
        match self.publication.names.get(key)?[..] {
            [file] if file == self.publication.settings => {
                Some(Target::File(file, Form::Unanchored))
            }
            [file] => Some(Target::File(file, Form::Named)),
            _ => None,
        }
    }

    /// An address that nothing has, as a path among the pages.
    pub(super) fn missing(&self, address: &str) -> Target {
        let root = self.publication.roots.first().copied().unwrap_or(self.publication.folder);
        Target::Missing(self.path_in(root, address))
    }

    /// `None` if the URL is not the site's.
    pub(super) fn address_of(&self, url: &Url) -> Option<String> {
        let own = &self.publication.url;
        let host =
            |url: &'_ Url| url.host_str().map(|host| host.trim_start_matches("www.").to_owned());
        if url.scheme() == "ftp" || host(url) != host(own) || url.port() != own.port() {
            return None;
        }
        let rest = url.path().strip_prefix(own.path().trim_end_matches('/'))?;
        (rest.is_empty() || rest.starts_with('/')).then(|| {
            paths::join(&[&percent_encoding::percent_decode_str(rest).decode_utf8_lossy()])
        })
    }

    fn answer(&self, address: &str) -> Target {
        let publication = self.publication;
        if let Some((file, form)) = publication.route(address) {
            return Target::File(file, form);
        }
        if let Some(target) = self.by_host_rules(address) {
            return target;
        }
        let (folder, name) = paths::split(address.trim_end_matches('/'));
        let is_dated = folder.trim_end_matches('/').ends_with(|last: char| last.is_ascii_digit());
        if is_dated && publication.undated_posts.contains(name.trim_end_matches(".html")) {
            return Target::Unknown;
        }
        let is_doubted = match publication.doubt {
            Doubt::None => false,
            Doubt::NewFolders => {
                let is_in_new_folder =
                    folder.is_empty() || publication.routes_below(folder).next().is_none();
                (is_in_new_folder && !paths::is_markdown(address))
                    || paths::has_extension(address, "xml json txt rss atom")
            }
            Doubt::Anywhere => true,
        };
        if is_doubted || publication.may_make.iter().any(|pattern| pattern.is_match(address)) {
            return Target::Unknown;
        }
        self.missing(address)
    }

    /// Where the host sends a request for an address that nothing has.
    fn by_host_rules(&self, address: &str) -> Option<Target> {
        let publication = self.publication;
        let is_served = |url: &Url| {
            self.address_of(url).is_none_or(|address| publication.route(&address).is_some())
        };
        let mut url = publication.url_of(address);
        for _ in 0..MOST_REDIRECTS {
            let (rule, destination) = publication.host_rules.first(&url, false, is_served)?;
            if rule.status >= 400 {
                return None;
            }
            url = url.join(&destination).ok()?;
            let Some(address) = self.address_of(&url) else { break };
            if let Some((file, _)) = publication.route(&address) {
                return Some(Target::File(file, Form::Unanchored));
            }
        }
        Some(Target::Unknown)
    }

    /// Whether a step before the build, or a plugin in it, may write a missing source.
    fn may_be_generated(&self, path: FileId) -> bool {
        let Self { site, publication, .. } = *self;
        if site.kind(path) != Kind::Missing {
            return false;
        }
        let is_in_new_folder = site.highest_missing(path) != path;
        if publication.doubt > Doubt::None
            && is_in_new_folder
            && paths::is_markdown(&site.name(path))
        {
            return true;
        }
        let first = publication.roots.first().map(|&root| site.path(root));
        let address = first.and_then(|root| site.path(path).strip_prefix(root).ok()?.to_str());
        let Some(address) = address else { return site.is_ignored(path) };
        // Many repositories ignore all HTML, which says nothing of the sources.
        let stem = address.trim_end_matches(".html");
        let is_ignored_in = |&root: &FileId| {
            [stem, &format!("{stem}.md")]
                .iter()
                .any(|path| site.is_ignored(self.path_in(root, path)))
        };
        publication.roots.iter().any(is_ignored_in)
    }

    fn path_in(&self, folder: FileId, address: &str) -> FileId {
        match self.site.entry_at(folder, &paths::encoded(&paths::join(&[address]))) {
            Target::File(path, _) | Target::Missing(path) => path,
            _ => folder,
        }
    }
}

impl Target {
    /// For a link that something else may answer.
    pub(super) fn found_or_unknown(self) -> Self {
        if self.file().is_some() { self } else { Self::Unknown }
    }

    /// This if it is a file, else what `other` finds. Of two misses, the first counts.
    pub(super) fn or_try(self, other: impl FnOnce() -> Self) -> Self {
        if self.file().is_some() {
            return self;
        }
        match other() {
            Self::Missing(_) | Self::External => self,
            found => found,
        }
    }
}
