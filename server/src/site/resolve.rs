//! The one resolver: from a URL as a page writes it to what it leads to.

use encoding_rs::{Encoding, UTF_8};
use url::{ParseError, Url};

use super::{FileId, Manner, Memo, ROOT, Site, base_url, join_in};

use crate::language::page::{Link, LinkKind, Page, has_scheme, has_template_syntax};
use crate::language::page::{Space, is_inline};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    File(FileId, Form),
    /// The path that was asked for: nothing, a folder with no index page, or a file with a slash.
    Missing(FileId),
    /// In a folder that could not be listed, above the repository, or led by the host's rules to no file.
    Unknown,

    /// On the web, and not among the site's files. [`Site::answers`] may know more.
    External,
    /// `mailto:`, `data:` and the like.
    OtherScheme,
    /// Holds template syntax.
    Dynamic,
    /// `None` where the syntax around the URL is at fault.
    Invalid(Option<ParseError>),
}

/// How a URL reaches its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Named,
    /// As the index page of `folder/`.
    Folder,
    /// As the index page of `folder`, after the server's redirect.
    FolderWithoutSlash,
    /// By a clean URL: the server adds the extension, or wants a folder without its slash.
    Clean,
    /// By way of a redirect, a rewrite or a remap, so the URL says nothing of the file's place.
    Indirect,
    /// Indirectly, and the link's fragment is replaced on the way or left to a script.
    Unanchored,
    /// With no path at all, as in `#part` and `?page=2`.
    Itself,
}

impl Target {
    pub fn file(self) -> Option<FileId> {
        match self {
            Self::File(file, _) => Some(file),
            _ => None,
        }
    }

    /// Whether the link's fragment is looked up in the target.
    pub fn keeps_fragment(self) -> bool {
        !matches!(self, Self::File(_, Form::Unanchored))
    }

    /// The file, or the missing path, in the site.
    pub fn local(self) -> Option<FileId> {
        match self {
            Self::File(file, _) | Self::Missing(file) => Some(file),
            _ => None,
        }
    }
}

/// What the links of one page resolve against.
#[derive(Clone, Debug)]
pub struct Base {
    pub url: Url,
    /// The folder that stands for the site's URL in `url`, and so for relative links.
    pub mount: FileId,
    /// The folder that does so for root-relative and absolute links.
    pub web_root: FileId,
    /// What an empty URL leads to.
    pub itself: Target,
    /// The page's, in which a browser sends a query.
    pub encoding: &'static Encoding,
    /// The generator's source that holds the links, and how they are written.
    pub built: Option<(FileId, Manner)>,
}

impl Base {
    /// The base of one of the page's links.
    pub fn for_link(&self, link: &Link) -> Self {
        Self { built: self.built.map(|(file, _)| (file, Manner::of(link))), ..self.clone() }
    }

    pub fn join(&self, url: &str) -> Result<Url, ParseError> {
        join_in(self.encoding, &self.url, url)
    }

    pub fn mount_for(&self, url: &str) -> FileId {
        if url.starts_with(['/', '\\']) || has_scheme(url) { self.web_root } else { self.mount }
    }
}

impl Site {
    /// The base of `file`, whose `<base>` may say `written`.
    pub fn base(&self, file: FileId, written: Option<&str>) -> Base {
        self.base_under(self.web_root(file), file, written)
    }

    /// As [`Self::base`], where `/` is known to mean `web_root`.
    pub fn base_under(&self, web_root: FileId, file: FileId, written: Option<&str>) -> Base {
        if let Some(base) = self.built_base(file) {
            return base;
        }
        if self.is_source(file) {
            return self.repository_base(web_root, file);
        }
        let own = Base {
            url: self.url_below(ROOT, file),
            mount: ROOT,
            web_root,
            itself: Target::File(file, Form::Itself),
            encoding: UTF_8,
            built: None,
        };
        match written.zip(base_url(&own.url, written)) {
            Some((written, url)) => {
                let itself = self.resolve(&own, written);
                Base { url, mount: own.mount_for(written), itself, ..own }
            }
            None => own,
        }
    }

    /// What a browser would get for `url` on a page with this base, fragment aside.
    pub fn resolve(&self, base: &Base, url: &str) -> Target {
        if is_inline(url) {
            return Target::OtherScheme;
        }
        if has_template_syntax(url) || starts_with_variable(url) {
            return Target::Dynamic;
        }

        if url.is_empty()
            || url.starts_with('#')
            || (url.starts_with('?') && !self.space.heeds_query())
        {
            return base.itself;
        }
        if let Some(origin) = self.origin(base) {
            return origin.resolve(url);
        }
        match base.join(url) {
            Ok(joined) if !matches!(joined.scheme(), "http" | "https" | "ftp") => {
                Target::OtherScheme
            }
            Ok(joined) if base.is_in_repository() => self.answer_in_repository(base, url, joined),
            Ok(joined) => self.space.answer(self, base, url, joined),
            Err(error) => Target::Invalid(Some(error)),
        }
    }

    /// Where redirects send a link, with the last fragment that any of them gave.
    pub fn redirected(&self, base: &Base, written: &str) -> Option<Url> {
        self.space.redirected(self, base, written)
    }

    /// What each link of a page leads to.
    pub fn targets(
        &self,
        memo: &mut Memo<Target>,
        file: FileId,
        page: &Page,
        base: &Base,
    ) -> Vec<Target> {
        if base.built.is_some() {
            let target = |link: &Link| match (link.kind, link.space) {
                (LinkKind::Malformed, _) => Target::Invalid(None),
                (_, Space::Dynamic) => Target::Dynamic,
                _ => self.resolve(&base.for_link(link), &link.url),
            };
            return page.links.iter().map(target).collect();
        }
        memo.enter(&base.url, (base.mount, base.web_root, base.encoding.name()));
        page.links.iter().map(|link| self.target(memo, file, base, link)).collect()
    }

    #[inline]
    fn target(&self, memo: &mut Memo<Target>, file: FileId, base: &Base, link: &Link) -> Target {
        match link.space {
            Space::Repository if let Some(target) = self.outside_repository(base, &link.url) => {
                return target;
            }
            Space::Url | Space::Repository => {}
            Space::Dynamic => return Target::Dynamic,
            Space::SourcePath | Space::FromBase | Space::Include | Space::Name => {
                return Target::Unknown;
            }
        }
        let (address, _) = link.split_fragment();
        match link.kind {
            LinkKind::Malformed => Target::Invalid(None),
            LinkKind::Graphic if address.is_empty() => Target::File(file, Form::Itself),
            _ if address.is_empty() => base.itself,
            _ => match memo.get(address, || self.resolve(base, address)) {
                Some(known) => *known,
                None => self.resolve(base, &link.url),
            },
        }
    }
}

/// `%PUBLIC_URL%/a.png`, as bundlers have it. No escape is that long.
fn starts_with_variable(url: &str) -> bool {
    let name = url.strip_prefix('%').and_then(|rest| rest.split_once('%')).map(|(name, _)| name);
    name.is_some_and(|name| {
        name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
            && name.find('_') > Some(2)
    })
}
