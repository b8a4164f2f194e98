//! What makes a site from its sources: which files it reads, and what becomes of each.

pub(super) mod markers;

use std::borrow::Cow;
use std::path::Path;

use super::{FileId, Files, Site, Target};

/// Each tells from a root folder whether it builds the site there. The first that does counts.
static GENERATORS: &[Recognise] = &[];

type Recognise = fn(root: &Path, files: &dyn Files) -> Option<Box<dyn Generator>>;

/// Paths are from the root. The defaults describe files that are served as they lie.
pub trait Generator: Send + Sync {
    /// Whether a file is read for links, or a folder entered. Others are still targets.
    fn is_source(&self, _path: &Path) -> bool {
        true
    }

    /// The path at which a source is published.
    fn published_path<'a>(&self, source: &'a Path) -> Cow<'a, Path> {
        source.into()
    }

    /// The inverse: the source that is published at a URL's path, if it does not lie there.
    fn source_at(&self, _site: &Site, _url_path: &str) -> Option<FileId> {
        None
    }

    /// What a link on `page` means by a name.
    fn named(&self, _site: &Site, _page: FileId, _name: &str) -> Target {
        Target::Unknown
    }

    /// Whether the build may make a URL's path although no source shows it, as for a feed.
    fn may_make(&self, _url_path: &str) -> bool {
        false
    }
}

/// The files are served as they lie.
pub struct NoGenerator;

impl Generator for NoGenerator {}

pub fn recognise(root: &Path, files: &dyn Files) -> Box<dyn Generator> {
    let found = GENERATORS.iter().find_map(|recognise| recognise(root, files));
    found.unwrap_or_else(|| Box::new(NoGenerator))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::fixture::Fixture;
    use crate::language::Language;
    use crate::language::html::HTML;
    use crate::language::page::Space;
    use crate::site::{Memo, ROOT};

    /// Publishes `content/` at the root, makes `/tags/`, and knows a page by its stem.
    struct Blog;

    impl Generator for Blog {
        fn is_source(&self, path: &Path) -> bool {
            !path.starts_with("theme")
        }

        fn published_path<'a>(&self, source: &'a Path) -> Cow<'a, Path> {
            source.strip_prefix("content").unwrap_or(source).into()
        }

        fn source_at(&self, site: &Site, url_path: &str) -> Option<FileId> {
            let file =
                site.locate(&site.root().join("content").join(url_path.trim_matches('/')))?;
            site.kind(file).is_served().then_some(file)
        }

        fn named(&self, site: &Site, page: FileId, name: &str) -> Target {
            site.resolve(&site.base(page, None), &format!("/posts/{name}.html"))
        }

        fn may_make(&self, url_path: &str) -> bool {
            url_path.contains("tags/")
        }
    }

    fn blog() -> Site {
        let files = "//- /content/about.html\n//- /content/posts/one.html\n//- /theme/base.html";
        Fixture::new(files).site().built_by(Arc::new(Blog))
    }

    fn target_from_about(url: &str, space: Space) -> String {
        let site = blog();
        let about = site.locate(&site.root().join("content/about.html")).unwrap();
        let text = format!("<a href={url}>");
        let mut page = HTML.scan(&text);
        page.links[0].space = space;
        match site.targets(&mut Memo::default(), about, &page, &site.base(about, None))[0] {
            Target::File(file, _) => site.name(file).into_owned(),
            Target::Missing(_) => "missing".to_owned(),
            other => format!("{other:?}"),
        }
    }

    #[test]
    fn a_link_is_resolved_in_its_own_space() {
        for (url, space, expected) in [
            ("posts/one.html", Space::Url, "content/posts/one.html"),
            ("/posts/two.html", Space::Url, "missing"),
            ("/tags/rust/", Space::Url, "Unknown"),
            ("../theme/base.html", Space::SourcePath, "theme/base.html"),
            ("theme/base.html", Space::SourcePath, "missing"),
            ("one", Space::Name, "content/posts/one.html"),
            ("one", Space::Dynamic, "Dynamic"),
        ] {
            assert_eq!(target_from_about(url, space), expected, "{url} as {space:?}");
        }
    }

    #[test]
    fn only_sources_are_read() {
        let site = blog();
        let read = site.walk(&[ROOT]).files.into_iter().filter(|&file| site.is_read(file));
        let names: Vec<_> = read.map(|file| site.name(file)).collect();
        assert_eq!(names, ["content/about.html", "content/posts/one.html"]);
    }
}
