//! Other ways to write a link that leave it on its target. Each is `None` where it does not apply.

use url::Url;

use crate::language::FileRole;

use super::{Document, FileId, Form, Hosting, ROOT, Style, Target};
use crate::config::{Local, Www};
use crate::language::page::{LinkKind, Notation, UrlParts, has_scheme, with_www};

/// Against the site's URL; root-relative if none is known.
pub fn absolutized(document: &Document, link: usize) -> Option<String> {
    let base = &document.base;
    let written = restylable(document, link)?;
    if base.built.is_some() {
        return restyled_in_source(document, link, Style::Absolute);
    }
    let is_public = document.site.hosting.public_url().is_some() && !base.is_in_repository();
    let style = if is_public { Style::Absolute } else { Style::RootRelative };
    if [style, Style::Absolute].contains(&Style::of(written)) {
        return None;
    }
    let target =
        remounted(document, base.join(written).ok()?, base.mount_for(written), base.web_root)?;
    verified(document, link, style.spell(&base.url, &target, written))
}

pub fn relativized(document: &Document, link: usize) -> Option<String> {
    let base = &document.base;
    let written = restylable(document, link)?;
    // Other sites read a preview, and a server shows its error page under any address.
    let has_no_base = document.page.links[link].kind == LinkKind::Preview
        || document.site.file_name(document.file) == b"404.html";
    if has_no_base
        || Style::of(written) == Style::Relative
        || document.targets[link].local().is_none()
    {
        return None;
    }
    if base.built.is_some() {
        return restyled_in_source(document, link, Style::Relative);
    }
    let target = remounted(document, base.join(written).ok()?, base.web_root, base.mount)?;
    verified(document, link, Style::Relative.spell(&base.url, &target, written))
}

pub fn slashed_directory(document: &Document, link: usize) -> Option<String> {
    let lacks_slash = match document.targets[link] {
        Target::File(_, Form::FolderWithoutSlash) => true,
        _ if document.site.answers.is_empty() => false,
        _ => document.answer(link).is_some_and(|(url, answer)| answer.only_adds_slash(&url)),
    };
    lacks_slash.then(|| UrlParts::new(&document.page.links[link].url).with_slash())
}

pub fn slashed_host(document: &Document, link: usize) -> Option<String> {
    let parts = UrlParts::new(on_the_web(document, link)?);
    parts.is_bare_host().then(|| parts.with_slash())
}

/// With the wanted form of `www.`; by default, the form of the site's URL.
pub fn conformed_www(document: &Document, link: usize, wanted: Option<Www>) -> Option<String> {
    with_own_www(&document.site.hosting, on_the_web(document, link)?, wanted)
}

/// As [`conformed_www`], for any URL that may name the site's host.
pub fn with_own_www(hosting: &Hosting, written: &str, wanted: Option<Www>) -> Option<String> {
    if hosting.local == Local::Specified {
        return None;
    }
    let own_host = hosting.public_url()?.domain()?;
    let is_wanted = match wanted {
        Some(Www::Keep) => return None,
        Some(form) => form == Www::Add,
        None => own_host.starts_with("www."),
    };
    let changed = with_www(written, is_wanted)?;
    let url = hosting.url.join(written).ok()?;
    hosting.is_own_host(&url).then_some(changed)
}

/// A link's URL, if it names a host of the web.
fn on_the_web<'a>(document: &'a Document, link: usize) -> Option<&'a str> {
    let url = &document.page.links[link].url;
    (is_web_target(document.targets[link]) && url.starts_with(['h', 'H', 'f', 'F', '/']))
        .then_some(url)
}

fn is_web_target(target: Target) -> bool {
    matches!(target, Target::File(..) | Target::Missing(_) | Target::External)
}

/// A link's URL, unless another style would break it.
fn restylable<'a>(document: &'a Document, index: usize) -> Option<&'a str> {
    let link = &document.page.links[index];
    let parts = UrlParts::new(&link.url);
    // SVG only reuses graphics from its own origin, which a preview of the site does not have.
    let is_svg_reference = link.kind == LinkKind::Graphic && link.notation == Notation::Plain;
    let is_fixed = is_svg_reference
        || matches!(link.kind, LinkKind::Dormant | LinkKind::Scripted | LinkKind::Include)
        || matches!(document.language.role(), FileRole::Data | FileRole::Image)
        || (document.base.built.is_some() && link.notation == Notation::Code)
        || (document.base.is_in_repository() && !parts.origin.is_empty())
        || link.notation == Notation::CssVariable
        || document.page.is_template
        || document.language.role() == FileRole::HostRules
        || (parts.origin.is_empty() && (parts.path.is_empty() || has_scheme(parts.path)))
        || !is_web_target(document.targets[index]);
    (!is_fixed).then_some(&link.url)
}

/// A generator's link as it reaches its file in another style.
fn restyled_in_source(document: &Document, index: usize, style: Style) -> Option<String> {
    let (site, link) = (document.site, &document.page.links[index]);
    let Target::File(file, Form::Clean | Form::Named) = document.targets[index] else {
        return None;
    };
    let address = site.url(file);
    let after_path = UrlParts::new(&link.url).after_path();
    let url = match style {
        Style::Relative => site.respell(
            &document.base_for(link),
            &format!("{}{after_path}", address.path().trim_start_matches('/')),
            file,
        ),
        _ => format!("{}{after_path}", site.shown(&address)),
    };
    let is_restyled =
        Style::of(&url) != Style::of(&link.url) && Style::of(&link.url) != Style::Absolute;
    let reaches = site.resolve(&document.base_for(link), &url).file() == Some(file);
    (reaches && (is_restyled || style == Style::Relative)).then_some(url)
}

/// The URL of the same path when the folder `to` is served in place of `from`.
fn remounted(document: &Document, mut url: Url, from: FileId, to: FileId) -> Option<Url> {
    if from != to {
        let site = document.site;
        let hosting = site.hosting_at(&url);
        let prefix =
            |folder| hosting.url_of(site.path(folder)).path().trim_end_matches('/').to_owned();
        let whole = format!("{}{}", prefix(from), hosting.path_within(&url)?);
        url.set_path(&format!("{}{}", prefix(ROOT), whole.strip_prefix(&prefix(to))?));
    }
    Some(url)
}

fn verified(document: &Document, link: usize, url: String) -> Option<String> {
    (document.site.resolve(&document.base, &url) == document.targets[link]).then_some(url)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixture::Fixture;

    fn respelled(site: &str, spell: fn(&Document, usize) -> Option<String>) -> Vec<String> {
        Fixture::new(site).with_first(|document| {
            (0..document.page.links.len()).filter_map(|i| spell(document, i)).collect()
        })
    }

    #[test]
    fn what_another_style_would_break_is_left_alone() {
        let site = "//- /docs/index.html
            <a href=''></a><a href=?a></a><a href=#a></a><a href={{a}}></a><svg><use href=i.svg#a></svg>
            <p style='--a: url(a.png)'><a href=mailto:a@example.com></a><a href='../a b.html?c#d'></a><a href=../../other/></a>
            //- /index.html
            //- /linkwright.toml
            site-url = 'https://example.com/site/'";
        assert_eq!(
            respelled(site, absolutized),
            ["https://example.com/site/a b.html?c#d", "https://example.com/other/"]
        );
    }

    #[test]
    fn the_slash_stands_for_the_folder_that_is_served() {
        let site = "//- /public/docs/a.html
            <a href=b.html></a><a href=/docs/></a><a href=../../outside.html></a>
            <link rel=canonical href=/docs/a.html>
            //- /public/index.html";
        assert_eq!(respelled(site, absolutized), ["/docs/b.html"]);
        assert_eq!(respelled(site, relativized), ["./"]);
    }
}
