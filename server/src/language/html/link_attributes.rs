//! Which attributes hold URLs, on which elements.

use super::name::*;
use super::source_element::is_ignored;
use super::tag::Namespace;
use super::tag::Tag;
use crate::language::page::{LinkKind, is_web_address};

/// What an attribute's value is to a link checker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeRole {
    Url(LinkKind),
    Candidates(LinkKind),
    Refresh,
    Css,
    /// A whole page.
    Markup,
    Base,
    Anchor,
    Suppression,
    Robots,
}

/// A different bit for each attribute that can have a role, and zero for the rest.
#[inline]
pub fn bit(attribute: Name) -> u32 {
    match attribute {
        HREF => 1 << 0,
        ID => 1 << 1,
        NAME => 1 << 2,
        SRC => 1 << 3,
        STYLE => 1 << 4,
        SRCSET => 1 << 5,
        IMAGESRCSET => 1 << 6,
        POSTER => 1 << 7,
        DATA => 1 << 8,
        CITE => 1 << 9,
        BACKGROUND => 1 << 10,
        XLINK_HREF => 1 << 11,
        CONTENT => 1 << 12,
        ACTION => 1 << 13,
        FORMACTION => 1 << 14,
        LINKWRIGHT_IGNORE => 1 << 15,
        PROOFER_IGNORE => 1 << 16,
        SRCDOC => 1 << 17,
        DATA_SRC => 1 << 18,
        DATA_SRCSET => 1 << 19,
        _ => 0,
    }
}

#[inline]
pub fn role(tag: &Tag, attribute: Name) -> Option<AttributeRole> {
    match (attribute, tag.namespace) {
        (ID, _) => Some(AttributeRole::Anchor),
        (STYLE, _) => Some(AttributeRole::Css),
        (LINKWRIGHT_IGNORE | PROOFER_IGNORE, _) => Some(AttributeRole::Suppression),
        (_, Namespace::Html) => html_role(tag, attribute),
        (XLINK_HREF, Namespace::Svg) if tag.attribute(HREF).is_some() => {
            Some(AttributeRole::Url(LinkKind::Dormant))
        }
        (HREF | XLINK_HREF, Namespace::Svg) => Some(AttributeRole::Url(match tag.name {
            A => LinkKind::Hyperlink,
            IMAGE | SCRIPT => LinkKind::Resource,
            USE | PATTERN | LINEARGRADIENT | RADIALGRADIENT | FILTER | FEIMAGE | TEXTPATH
            | MPATH | ANIMATE | ANIMATEMOTION | ANIMATETRANSFORM | SET => LinkKind::Graphic,
            _ => LinkKind::Dormant,
        })),
        _ => None,
    }
}

#[inline]
fn html_role(tag: &Tag, attribute: Name) -> Option<AttributeRole> {
    let resource = AttributeRole::Url(LinkKind::Resource);
    let unless = |is_ignored| if is_ignored { LinkKind::Dormant } else { LinkKind::Resource };
    Some(match (attribute, tag.name) {
        (HREF, A) => AttributeRole::Url(LinkKind::Hyperlink),
        (HREF, AREA) | (CITE, BLOCKQUOTE | Q | DEL | INS) => {
            AttributeRole::Url(LinkKind::Reference)
        }
        (HREF, LINK) => AttributeRole::Url(kind_of_link_element(tag)?),
        (HREF, BASE) => AttributeRole::Base,
        (NAME, A) => AttributeRole::Anchor,
        // The parser turns `<image>` into `<img>`.
        (SRC, IMG | IMAGE | SCRIPT | FRAME | EMBED | VIDEO | AUDIO | TRACK)
        | (POSTER, VIDEO)
        | (DATA, OBJECT)
        | (BACKGROUND, BODY | TABLE | THEAD | TBODY | TFOOT | TR | TD | TH) => resource,
        (SRC, INPUT) if tag.value_is(TYPE, "image") => resource,
        (SRC, IFRAME) => AttributeRole::Url(unless(tag.attribute(SRCDOC).is_some())),
        (SRCDOC, IFRAME) => AttributeRole::Markup,
        (DATA_SRC, IMG | SOURCE | IFRAME | VIDEO | AUDIO | SCRIPT) => {
            AttributeRole::Url(LinkKind::Scripted)
        }
        (DATA_SRCSET, IMG | SOURCE) => AttributeRole::Candidates(LinkKind::Scripted),
        // On other elements the name is as often used for something else.
        (DATA_SRC, _) => AttributeRole::Url(LinkKind::Dormant),
        (DATA_SRCSET, _) => AttributeRole::Candidates(LinkKind::Dormant),
        (SRC, SOURCE) => AttributeRole::Url(unless(is_ignored(tag, SRC))),
        (SRCSET, SOURCE) => AttributeRole::Candidates(unless(is_ignored(tag, SRCSET))),
        (SRCSET, IMG | IMAGE) => AttributeRole::Candidates(LinkKind::Resource),
        (IMAGESRCSET, LINK) => AttributeRole::Candidates(unless(!is_preload(tag))),
        (ACTION, FORM) | (FORMACTION, BUTTON | INPUT) => AttributeRole::Url(LinkKind::FormAction),
        (CONTENT, META) if tag.value_is(HTTP_EQUIV, "refresh") => AttributeRole::Refresh,
        (CONTENT, META) if tag.value_is(NAME, "robots") => AttributeRole::Robots,
        (CONTENT, META) if is_preview(tag) => AttributeRole::Url(LinkKind::Preview),
        _ => return None,
    })
}

/// The role of an attribute that the user has named, by how its name ends.
pub fn named_role(name: &str) -> AttributeRole {
    if name.ends_with("set") {
        AttributeRole::Candidates(LinkKind::Scripted)
    } else {
        AttributeRole::Url(LinkKind::Scripted)
    }
}

fn kind_of_link_element(tag: &Tag) -> Option<LinkKind> {
    let relations = tag.value(REL).unwrap_or_default();
    let is =
        |relation: &str, names: &[&str]| names.iter().any(|n| n.eq_ignore_ascii_case(relation));
    let mut relations = relations.split_ascii_whitespace().peekable();
    let first = relations.peek().copied();
    // A connection hint uses only the origin.
    match (first, relations.find(|relation| !is(relation, &["preconnect", "dns-prefetch"]))) {
        (Some(_), None) => None,
        (_, Some(relation)) if is(relation, &["canonical"]) => Some(LinkKind::Preview),
        (_, Some(relation))
            if is(relation, &["alternate"]) && tag.attribute(HREFLANG).is_some() =>
        {
            Some(LinkKind::Preview)
        }
        _ => Some(LinkKind::Resource),
    }
}

fn is_preload(tag: &Tag) -> bool {
    let relations = tag.value(REL).unwrap_or_default();
    relations.split_ascii_whitespace().any(|relation| relation.eq_ignore_ascii_case("preload"))
}

fn is_preview(tag: &Tag) -> bool {
    let names_url = |property: &str| {
        let medium = [":url", ":secure_url", ":src"].iter().find_map(|e| property.strip_suffix(e));
        property == "og:url"
            || matches!(
                medium.unwrap_or(property),
                "og:image" | "og:video" | "og:audio" | "twitter:image" | "twitter:player"
            )
    };
    let lower_case = |name| tag.value(name).map(|value| value.trim().to_ascii_lowercase());
    [PROPERTY, NAME].into_iter().filter_map(lower_case).any(|property| names_url(&property))
        && lower_case(CONTENT).is_some_and(|url| is_web_address(&url))
}
