//! What a half-typed link in a generator's source can go on with.

use super::origin::Origin;
use super::paths;
use crate::language::FileRole;
use crate::language::page::{Link, UrlParts};
use crate::site::{Document, FileId, Form, Style, Target};

impl Document<'_> {
    /// What `link`, which has got as far as the folder `written`, can go on with. `None` unless a
    /// generator publishes the page.
    pub fn built_entries(&self, link: &Link, written: &str) -> Option<Vec<(String, FileId)>> {
        let origin = self.site.origin(&self.base_for(link))?;
        // The page's other links show how the project writes them.
        let is_model = |(_, other, target): &(usize, &Link, Target)| {
            let is_page =
                target.file().is_some_and(|file| file != self.file && self.site.is_source(file));
            is_page
                && other.space == link.space
                && other.span.start != link.span.start
                && Style::of(&other.url) == Style::of(written)
        };
        let usual = match self.language.role() {
            FileRole::Component => "page",
            _ if written.starts_with('/') => "page/",
            _ => "page.md",
        };
        let model = self
            .links()
            .find(is_model)
            .map_or(usual, |(_, other, _)| UrlParts::new(&other.url).path);
        Some(origin.entries(written, model))
    }
}

impl Origin<'_> {
    /// What a link that starts with the folder `written` can go on with, as `model` is written.
    fn entries(&self, written: &str, model: &str) -> Vec<(String, FileId)> {
        let mut entries = Vec::new();
        let model = format!("{written}{}", paths::split(model.trim_end_matches('/')).1)
            + if model.ends_with('/') { "/" } else { "" };
        for file in self.near(written) {
            let Some(url) = self.spell(file, &model) else { continue };
            let Some(rest) = url.strip_prefix(written).filter(|rest| !rest.is_empty()) else {
                continue;
            };
            match rest.split_once('/') {
                Some(("." | "..", _)) => {}
                Some((folder, more)) if !more.is_empty() => {
                    entries.push((format!("{folder}/"), self.site.parent(file)))
                }
                _ => entries.push((rest.to_owned(), file)),
            }
        }
        entries.sort_by_key(|(name, file)| (name.clone(), self.site.kind(*file).is_folder()));
        entries.dedup_by(|next, kept| next.0 == kept.0);
        entries
    }

    /// The files in the folder that `written` may mean, and one from each folder in that.
    fn near(&self, written: &str) -> Vec<FileId> {
        let Self { site, publication, .. } = *self;
        let visited =
            self.url().join(&format!("{written}.")).ok().and_then(|url| self.address_of(&url));
        let mut files = Vec::new();
        for folder in visited.into_iter().chain([paths::join(&[&paths::of_url(written)])]) {
            let mut routes: Vec<_> = publication
                .routes_below(&folder)
                .filter(|route| route.2 != Form::Unanchored)
                .collect();
            routes.dedup_by_key(|(rest, ..)| rest.find('/').map_or(*rest, |slash| &rest[..=slash]));
            files.extend(routes.into_iter().map(|(_, file, _)| file));
        }
        let starts = [self.folder()].into_iter().chain(publication.roots.iter().copied());
        for folder in starts.filter_map(|start| self.file_in(start, written).local()) {
            for child in site.children(folder) {
                files.extend(
                    site.children(child)
                        .into_iter()
                        .find(|&file| publication.is_published(file))
                        .or(Some(child)),
                );
            }
        }
        files
    }
}
