//! Moves among a generator's sources, where a file's place decides its address and even whether
//! it is published. The generator is asked about the site as it will be.

use std::sync::Arc;

use super::{MovedFiles, Moves, NewUrl};
use crate::language::page::{Link, Space, UrlParts};
use crate::site::generator::{PageMove, Redirect};
use crate::site::{Base, Document, FileId, Form, Reader, Role, Site, Style, Target};
use crate::source::Overlay;
use crate::text;

impl Moves<'_> {
    /// Does nothing where there is no generator.
    pub(super) fn foresee_build(&mut self) {
        let site = self.site;
        let mut files = site.all_files().to_vec();
        files.retain(|&file| site.publication(file).is_some() && site.has_links(file));
        if files.is_empty() {
            return;
        }
        let root = site.root();
        let pairs: Vec<_> =
            self.relocations.0.iter().map(|(old, new)| (root.join(old), root.join(new))).collect();
        self.built = Some(site.over(Arc::new(MovedFiles::new(site.shared_files(), &pairs))));

        // A table of contents and an include decide what is a page, so they are repaired first.
        let includers: Vec<_> =
            site.all_files().iter().flat_map(|&file| site.includers(file)).collect();
        files.retain(|&file| {
            site.built_role(file) == Some(Role::Settings) || includers.contains(&file)
        });
        let edited = Overlay::new(site.shared_files());
        for file in files {
            let is_decisive = |link: &Link| {
                link.space == Space::Include || site.built_role(file) == Some(Role::Settings)
            };
            let repaired = |document: &Document| {
                let repairs =
                    self.repairs(document).into_iter().filter(|(link, _)| is_decisive(link));
                text::apply(document.text, &text::combine(repairs.filter_map(|(_, edits)| edits)).0)
            };
            if let Ok(text) = Reader::new(site).open(file, repaired) {
                edited.set(&site.absolute_path(file), text.into());
            }
        }
        self.built = Some(site.over(Arc::new(MovedFiles::new(Arc::new(edited), &pairs))));
    }

    /// `None` unless a generator publishes the document, now or after the move.
    pub(super) fn built_urls<'d>(&self, document: &'d Document<'d>) -> Option<Vec<NewUrl<'d>>> {
        let future = self.built.as_ref()?;
        let after = future.base(self.in_site(future, document.file)?, None);
        if document.base.built.is_none() && after.built.is_none() {
            return None;
        }
        let mut urls = Vec::new();
        for (link, &target) in document.page.links.iter().zip(&document.targets) {
            if document.page.is_template || UrlParts::new(&link.url).is_pathless() {
                continue;
            }
            // A page that comes from GitHub has had no use for a link's space.
            let after =
                if document.base.built.is_some() { after.for_link(link) } else { after.clone() };
            let same_address = || same_address(&document.base, &after, link);
            let Target::File(file, form) = target else {
                let is_elsewhere = matches!(target, Target::External | Target::Unknown)
                    && link.space != Space::Include;
                urls.extend(same_address().filter(|_| is_elsewhere).map(|url| (link, Some(url))));
                continue;
            };
            let wanted = self.in_site(future, file)?;
            let reaches = |url: &String| future.resolve(&after, url).file() == Some(wanted);
            // Many addresses lead to the file that stands for the pages with no source.
            let moved_address =
                same_address().filter(|url| form == Form::Unanchored && reaches(url));
            if moved_address.is_some() || !reaches(&link.url.to_string()) {
                let url =
                    moved_address.unwrap_or_else(|| future.respell(&after, &link.url, wanted));
                urls.push((link, Some(url).filter(reaches)));
            }
        }
        Some(urls)
    }

    /// What sends visitors on from each address that one of a generator's `pages` leaves.
    pub fn redirects(&self, pages: &[FileId]) -> Vec<Redirect> {
        let site = self.site;
        let mut redirects = Vec::new();
        for &page in pages.iter().filter(|&&page| site.built_role(page) == Some(Role::Published)) {
            let redirect = || {
                let future = self.built.as_ref()?;
                let new = self.in_site(future, page)?;
                let (now, then) = (site.publication(page)?, future.publication(new)?);
                let moved = PageMove {
                    page,
                    is_first: redirects.is_empty(),
                    base: now.url.path().trim_end_matches('/'),
                    addresses: [now.address(page)?, then.address(new)?],
                    paths: [now.source_path(site, page), then.source_path(future, new)],
                };
                (moved.addresses[0] != moved.addresses[1]).then(|| now.redirect(site, &moved))
            };
            redirects.extend(redirect());
        }
        redirects
    }

    fn in_site(&self, future: &Site, file: FileId) -> Option<FileId> {
        let moved = self.new_path(self.site.path(file)).map(|path| self.site.root().join(path));
        future.locate(&moved.unwrap_or_else(|| self.site.absolute_path(file)))
    }
}

/// A relative link as it has to be written to ask for the same address. `None` if it can stay.
fn same_address(before: &Base, after: &Base, link: &Link) -> Option<String> {
    let is_address = matches!(link.space, Space::Url | Space::SourcePath)
        && Style::of(&link.url) == Style::Relative;
    let asked = before
        .join(&link.url)
        .ok()
        .filter(|_| is_address && before.built.is_some() && after.built.is_some())?;
    (after.join(&link.url).ok()? != asked)
        .then(|| Style::Relative.spell(&after.url, &asked, &link.url))
}
