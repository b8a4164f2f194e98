//! The inverse of a generator's link rules. Every spelling that any generator takes is tried, so
//! none has to say how it writes a link.

use std::cmp::Reverse;
use std::path::PathBuf;

use super::origin::Origin;
use super::paths;
use super::publication::route_key;
use crate::config::GeneratorName;
use crate::language::FileRole;
use crate::language::page::{Link, LinkKind, Space, UrlParts, has_scheme};
use crate::site::address::{relative_path, spelled_like};
use crate::site::{Base, Document, FileId, Form, Site, Style, Target};

/// What a link's path is counted from. It means the same before and after a move.
#[derive(PartialEq, Clone)]
enum Start {
    OwnFile,
    /// The file that pastes the link in.
    Page,
    /// With the mark that stands before the path.
    Folder(PathBuf, &'static str),
    /// By its place among the file's names.
    Name(usize),
    FileName,
    /// By its place among the file's addresses, as a page may stand in for its translations.
    Address(usize, AddressFrom),
}

#[derive(PartialEq, Clone, Copy)]
enum AddressFrom {
    Page,
    Root,
    Base(&'static str),
    /// A translation's links may leave out its language.
    Language,
}

type Spellings = Vec<(Start, String)>;

impl Document<'_> {
    /// `link` leads to `file`. How its author would write it in the site after a move, where it
    /// stands at `after` and has to lead to `wanted`. `None` if it is in no form that is known, or
    /// there is no way to write it.
    pub fn link_in_same_form(
        &self,
        (link, file): (&Link, FileId),
        future: &Site,
        (after, wanted): (&Base, FileId),
    ) -> Option<String> {
        let mut forms = self.site.origin(&self.base_for(link))?.spellings(file, &link.url);
        forms.retain(|(_, path)| is_written_as(path, &link.url));
        // A server looks a template up in its folders, even if it lies beside the one that asks.
        if link.space == Space::Include
            && self.language.role() == FileRole::Component
            && !link.url.starts_with('.')
        {
            forms.retain(|(start, _)| !matches!(start, Start::OwnFile | Start::Page));
        }
        // A path from the file stays one, as that also works on GitHub and in previews.
        let names_file = link.space == Space::SourcePath
            && (link.kind == LinkKind::Resource
                || paths::is_markdown(UrlParts::new(&link.url).path));
        let is_dotted_name = link.space == Space::Name && link.url.starts_with("./");
        if forms.first()?.0 == Start::OwnFile
            && (names_file || is_dotted_name || link.space == Space::Include)
        {
            forms.truncate(1);
        }
        future.origin(after)?.spell_from(&forms, wanted, &link.url)
    }
}

impl Origin<'_> {
    /// A link to `file` that is as like `old` as can be, with its query and fragment.
    pub fn spell(&self, file: FileId, old: &str) -> Option<String> {
        self.spell_from(&Vec::new(), file, old)
    }

    /// As [`Self::spell`], and if it can be, from the same start as one of the `models`.
    fn spell_from(&self, models: &Spellings, file: FileId, old: &str) -> Option<String> {
        let parts = UrlParts::new(old);
        let whole = [parts.origin, parts.path].concat();
        let mut spellings = self.spellings(file, old);
        spellings.sort_by_cached_key(|(start, path)| {
            let has_same_start = models.iter().any(|(model, _)| model == start);
            let is_unchanged = has_same_start && is_written_as(path, old);
            Reverse((has_same_start, is_unchanged, likeness(path, &whole)))
        });
        let prefers_dot = self.prefers_dot(parts.path);
        let with_and_without_dot = |(_, path): (Start, String)| {
            let is_plain =
                !path.starts_with(['/', '@']) && !path.starts_with("../") && !has_scheme(&path);
            let dotted = is_plain.then(|| format!("./{path}"));
            // Some generators read `./a.md` otherwise than `a.md`.
            if prefers_dot { [dotted, Some(path)] } else { [Some(path), dotted] }
        };
        let reaches = |url: &String| match self.resolve(url) {
            // An address that only redirects will do for no page.
            Target::File(found, form) => {
                found == file && (form != Form::Unanchored || !self.publication.is_published(file))
            }
            _ => false,
        };
        let urls = spellings.into_iter().flat_map(with_and_without_dot).flatten();
        urls.filter(|url| !url.is_empty())
            .map(|url| spelled_like(&url, parts.path) + parts.after_path())
            .find(reaches)
    }

    /// A path that climbs does not tell. A bundler takes one without the dot for a package.
    fn prefers_dot(&self, old: &str) -> bool {
        let has_bundler = matches!(
            self.publication.generator,
            GeneratorName::Docusaurus | GeneratorName::Vitepress | GeneratorName::Starlight
        );
        old.starts_with("./") || (old.starts_with("../") && has_bundler)
    }

    /// Not all of them lead to `file`. Those with a host have that of `old`.
    fn spellings(&self, file: FileId, old: &str) -> Spellings {
        let sources = self.source_paths(file);
        let addresses = || self.addresses(file, UrlParts::new(old).origin);
        match self.space {
            Space::Name | Space::Include => sources,
            Space::Url | Space::FromBase => [addresses(), sources].concat(),
            _ => [sources, addresses()].concat(),
        }
    }

    fn source_paths(&self, file: FileId) -> Spellings {
        let Self { site, publication, .. } = *self;
        let whole = |file| format!("/{}", paths::encoded(&site.name(file)));
        let mut found = vec![
            (Start::OwnFile, relative_path(&whole(self.file), &whole(file))),
            (Start::Page, relative_path(&whole(self.page), &whole(file))),
        ];
        let path = site.path(file);
        let roots = publication.roots.iter().chain([&publication.folder]);
        // Parts and images may also be looked up in a folder of their own, such as `_includes`.
        let is_page = self.space != Space::Include && !self.is_resource;
        let others = path.ancestors().skip(1).filter(|_| !is_page);
        for folder in roots.map(|&root| site.path(root)).chain(others) {
            let Ok(inside) = path.strip_prefix(folder) else { continue };
            let inside = paths::encoded(&inside.to_string_lossy().replace('\\', "/"));
            for mark in ["/", "", "@site/", "@/", "~/"] {
                found.push((Start::Folder(folder.to_owned(), mark), format!("{mark}{inside}")));
            }
        }
        let names = publication.sources.get(&file).into_iter().flat_map(|source| &source.names);
        found.extend(names.enumerate().map(|(at, name)| (Start::Name(at), paths::encoded(name))));
        if self.space == Space::Name {
            found.push((Start::FileName, paths::split(&whole(file)).1.to_owned()));
        }
        let mut all = Vec::new();
        for (start, path) in found {
            let mut endings = vec![&*path];
            if paths::is_markdown(&path) {
                if is_index(&path) {
                    let folder = paths::split(&path).0;
                    endings.extend([folder, folder.strip_suffix('/').unwrap_or(folder)]);
                }
                endings.push(paths::split_extension(&path).0);
            }
            all.extend(endings.into_iter().map(|path| (start.clone(), path.to_owned())));
        }
        all
    }

    fn addresses(&self, file: FileId, origin: &str) -> Spellings {
        let publication = self.publication;
        let own = self.url();
        let source = publication.sources.get(&file);
        // Markdown that is served as it is has no address as a page.
        let as_it_lies = [publication.source_path(self.site, file)];
        let addresses = source.map(|source| &source.addresses[..]).filter(|own| !own.is_empty());
        let mut all = Vec::new();
        for (at, address) in addresses.unwrap_or(&as_it_lies).iter().enumerate() {
            let stem = address.strip_suffix(".html").unwrap_or(address).trim_end_matches('/');
            let mut endings = vec![address.clone()];
            if !address.is_empty() && !address.ends_with('/') {
                endings.extend([".md", ".html"].map(|ending| format!("{stem}{ending}")));
            }
            let folder = route_key(address);
            let folder = folder.strip_suffix(".html").unwrap_or(folder);
            // VitePress adds `.html` itself, and its authors leave it out.
            let is_usual = publication.generator == GeneratorName::Vitepress
                && address.ends_with(".html")
                && !is_index(address);
            endings.insert(if is_usual { 0 } else { endings.len() }, folder.to_owned());
            for name in ["", "index.html", "index.md", "index"] {
                endings.push(paths::join(&[folder, "/"]) + name);
            }
            for address in endings {
                let url = publication.url_of(&address);
                let path = paths::encoded(&address);
                let mut add = |from, path| all.push((Start::Address(at, from), path));
                add(AddressFrom::Page, relative_path(own.path(), url.path()));
                add(AddressFrom::Root, format!("{origin}{}", url.path()));
                for mark in ["/", "pathname:///", ""] {
                    add(AddressFrom::Base(mark), format!("{mark}{path}"));
                }
                if let Some((_, rest)) = path.split_once('/') {
                    add(AddressFrom::Language, format!("/{rest}"));
                }
            }
        }
        all
    }
}

fn is_written_as(path: &str, url: &str) -> bool {
    let parts = UrlParts::new(url);
    let written = [parts.origin, parts.path].concat();
    spelled_like(path, parts.path) == written.strip_prefix("./").unwrap_or(&written)
}

fn is_index(path: &str) -> bool {
    matches!(paths::stem(path), "index" | "_index")
}

/// The greater, the more `url` is written as `old` is.
fn likeness(url: &str, old: &str) -> impl Ord + use<> {
    fn ending(url: &str) -> &str {
        match paths::split_extension(url).1 {
            _ if url.is_empty() || url.ends_with('/') => "/",
            _ if paths::is_markdown(url) => "md",
            extension if mime_guess::from_ext(extension).first().is_some() => extension,
            _ => "",
        }
    }
    fn first_name(url: &str) -> Option<&str> {
        url.strip_prefix('/')?.split('/').next()
    }
    let start = |url: &str| (Style::of(url), url.starts_with('@'), has_scheme(url));
    let is_source = paths::is_markdown(url);
    (
        start(url) == start(old),
        is_source == paths::is_markdown(old),
        // `a/` reads better than `a/index`.
        is_index(old) || !(is_index(url) && ending(url).is_empty()),
        ending(url) == ending(old),
        is_source || is_index(url) == is_index(old),
        first_name(url) == first_name(old),
    )
}
