//! The inverse of a generator's link rules. Every spelling that any generator takes is tried, so
//! none has to say how it writes a link.

use super::origin::Origin;
use super::paths;
use crate::language::page::{UrlParts, has_scheme};
use crate::site::address::{relative_path, spelled_like};
use crate::site::{FileId, Form, Style, Target};
use crate::{language::page::Link, site::Document};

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
        let usual = if written.starts_with('/') { "page/" } else { "page.md" };
        let model = self
            .links()
            .find(is_model)
            .map_or(usual, |(_, other, _)| UrlParts::new(&other.url).path);
        Some(origin.entries(written, model))
    }
}

impl Origin<'_> {
    /// A link to `file` that is as like `old` as can be, with its query and fragment.
    pub fn spell(&self, file: FileId, old: &str) -> Option<String> {
        let parts = UrlParts::new(old);
        let has_dot = parts.path.starts_with("./");
        let mut urls = Vec::new();
        for path in self.source_paths(file).into_iter().chain(self.addresses(file, parts.origin)) {
            let is_plain =
                !path.starts_with(['/', '@']) && !path.starts_with("../") && !has_scheme(&path);
            let dotted = is_plain.then(|| format!("./{path}"));
            // Some generators read `./a.md` otherwise than `a.md`.
            let pair = if has_dot { [dotted, Some(path)] } else { [Some(path), dotted] };
            urls.extend(pair.into_iter().flatten().filter(|url| !url.is_empty()));
        }
        let whole = [parts.origin, parts.path].concat();
        urls.sort_by_cached_key(|url| std::cmp::Reverse(likeness(url, &whole)));
        let reaches = |url: &String| match self.resolve(url) {
            Target::File(found, form) => found == file && form != Form::Unanchored,
            _ => false,
        };
        let mut urls = urls.iter().map(|url| spelled_like(url, parts.path) + parts.after_path());
        urls.find(reaches)
    }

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
        let starts = [self.folder()].into_iter().chain(publication.roots.first().copied());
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

    fn source_paths(&self, file: FileId) -> Vec<String> {
        let Self { site, publication, .. } = *self;
        let whole = |file| format!("/{}", paths::encoded(&site.name(file)));
        let mut found = vec![
            relative_path(&whole(self.file), &whole(file)),
            relative_path(&whole(self.page), &whole(file)),
        ];
        for &root in publication.roots.iter().chain([&publication.folder]) {
            let Ok(inside) = site.path(file).strip_prefix(site.path(root)) else { continue };
            let inside = paths::encoded(&inside.to_string_lossy());
            found.extend(["/", "", "@site/", "@/"].map(|start| format!("{start}{inside}")));
        }
        let names = publication.sources.get(&file).into_iter().flat_map(|source| &source.names);
        found.extend(names.map(|name| paths::encoded(name)));
        let mut all = Vec::new();
        for path in found {
            let (folder, stem) = (paths::split(&path).0, paths::split_extension(&path).0);
            all.push(path.clone());
            if paths::is_markdown(&path) && matches!(paths::stem(&path), "index" | "_index") {
                all.extend([folder, folder.trim_end_matches('/')].map(str::to_owned));
            }
            all.extend(paths::is_markdown(&path).then(|| stem.to_owned()));
        }
        all
    }

    fn addresses(&self, file: FileId, origin: &str) -> Vec<String> {
        let publication = self.publication;
        let own = self.url();
        let mut all = Vec::new();
        for address in
            publication.sources.get(&file).into_iter().flat_map(|source| &source.addresses)
        {
            let stem = address.strip_suffix(".html").unwrap_or(address).trim_end_matches('/');
            let mut endings = vec![address.clone(), stem.to_owned(), format!("{stem}/")];
            if address.is_empty() || address.ends_with('/') {
                endings.extend(
                    ["index.html", "index.md", "index"].map(|name| format!("{address}{name}")),
                );
            } else {
                endings.extend([format!("{stem}.md"), format!("{stem}.html")]);
            }
            for address in endings.iter().filter(|address| *address != "/") {
                let url = publication.url_of(address);
                let from_base = paths::encoded(address);
                all.extend([
                    relative_path(own.path(), url.path()),
                    format!("{origin}{}", url.path()),
                ]);
                all.extend([
                    format!("/{from_base}"),
                    format!("pathname:///{from_base}"),
                    from_base.clone(),
                ]);
                // A translation's links may leave out its language.
                all.extend(from_base.split_once('/').map(|(_, rest)| format!("/{rest}")));
            }
        }
        all
    }
}

/// The greater, the more `url` is written as `old` is.
fn likeness(url: &str, old: &str) -> impl Ord + use<> {
    fn ending(url: &str) -> &str {
        match paths::split_extension(url).1 {
            _ if url.ends_with('/') => "/",
            _ if paths::is_markdown(url) => "md",
            extension if mime_guess::from_ext(extension).first().is_some() => extension,
            _ => "",
        }
    }
    let start = |url: &str| (Style::of(url), url.starts_with('@'), has_scheme(url));
    let is_index = |url: &str| matches!(paths::stem(url), "index" | "_index");
    let first_name = |url: &'_ str| {
        url.strip_prefix('/').and_then(|rest| rest.split('/').next()).map(str::to_owned)
    };
    (
        start(url) == start(old),
        ending(url) == ending(old),
        first_name(url) == first_name(old),
        is_index(url) == is_index(old) || ending(url) == "md",
    )
}
