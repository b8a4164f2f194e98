//! Description files: pages whose links say how much to pack, in the attributes of Plucker.

use std::num::NonZeroU32;

use super::ImageRules;
use crate::config::Bits;
use crate::language::html::name::{A, HREF, Name};
use crate::language::html::{Attribute, Dialect, Tag, TokenKind, Tokenizer, value};
use crate::text::{Span, quoted};

pub struct Directive {
    pub name: &'static str,
    pub help: &'static str,
    /// The values to offer. `None` if it stands alone, or may.
    pub values: Option<&'static [&'static str]>,
}

pub const DIRECTIVES: [Directive; 7] = [
    Directive {
        name: "MAXDEPTH",
        help: "How deep to go: 1 packs the page alone, 2 also the pages that it links to",
        values: Some(&["1", "2", "3"]),
    },
    Directive {
        name: "NOIMAGES",
        help: "Put each image's alt text, else [img], in its place",
        values: None,
    },
    Directive { name: "STAYONHOST", help: "Take nothing from another host", values: None },
    Directive {
        name: "STAYBELOW",
        help: "Follow only links that start with the value, else with this link's URL",
        values: None,
    },
    Directive {
        name: "BPP",
        help: "Bits for each pixel: 0 for no images; 1, 2 or 4 for greys; 8 for colours",
        values: Some(&["0", "1", "2", "4", "8"]),
    },
    Directive {
        name: "MAXWIDTH",
        help: "Shrink wider images to this many pixels",
        values: Some(&[]),
    },
    Directive {
        name: "MAXHEIGHT",
        help: "Shrink taller images to this many pixels",
        values: Some(&[]),
    },
];

#[derive(Default)]
pub struct Description {
    pub links: Vec<DescribedLink>,
    pub faults: Vec<(Span, String)>,
    /// Whether any link has one of the attributes.
    pub is_in_use: bool,
}

#[derive(Default)]
pub struct DescribedLink {
    pub url: String,
    pub max_depth: Option<NonZeroU32>,
    pub stays_on_host: bool,
    /// Empty for the link's own URL.
    pub stay_below: Option<String>,
    pub images: ImageRules,
}

impl Description {
    pub fn parse(text: &str, dialect: Dialect) -> Self {
        let mut description = Self::default();
        let mut tokenizer = Tokenizer::new(text, dialect);
        while let Some(token) = tokenizer.next() {
            if token.kind == TokenKind::StartTag && tokenizer.tag.name == A {
                description.read_link(&tokenizer.tag);
            }
        }
        description.faults.sort_by_key(|(span, _)| span.start);
        description
    }

    fn read_link(&mut self, tag: &Tag) {
        let mut link = DescribedLink::default();
        // Of a repeated attribute the first counts, and leaving images out overrules `BPP`.
        let known = tag.attributes.iter().filter_map(|a| Some((directive(a.name)?.name, a)));
        let mut attributes: Vec<_> = known.rev().collect();
        attributes.sort_by_key(|(name, _)| *name == "NOIMAGES");
        for &(name, attribute) in &attributes {
            let value = value::decode(&tag.text[attribute.value]);
            if let Err(expected) = link.set(name, value.trim()) {
                let found = if value.is_empty() { "nothing".to_owned() } else { quoted(&value) };
                self.faults.push((
                    span_of(attribute),
                    format!("{name} takes {expected}, and has {found}"),
                ));
            }
        }
        self.faults
            .extend(tag.attributes.iter().filter_map(|attribute| misspelling(tag, attribute)));
        self.is_in_use |= !attributes.is_empty();
        match (tag.value(HREF), attributes.last()) {
            (Some(url), _) => self.links.push(DescribedLink { url: url.trim().to_owned(), ..link }),
            (None, Some((name, attribute))) => {
                self.faults.push((
                    attribute.name_span,
                    format!("{name} does nothing on a link without HREF"),
                ));
            }
            (None, None) => {}
        }
    }
}

impl DescribedLink {
    /// `Err` says what the value should be.
    fn set(&mut self, name: &str, value: &str) -> Result<(), &'static str> {
        let pixels = || value.parse().map(Some).map_err(|_| "a number of pixels, from 1 up");
        let is_bare = value.is_empty()
            || value.eq_ignore_ascii_case(name)
            || value.eq_ignore_ascii_case("true");
        match name {
            "MAXDEPTH" => {
                self.max_depth =
                    Some(value.parse().map_err(|_| "a number from 1 (the page alone) up")?)
            }
            "BPP" => self.images.bits = Some(value.parse().map_err(|_| "0, 1, 2, 4 or 8")?),
            "MAXWIDTH" => self.images.max_width = pixels()?,
            "MAXHEIGHT" => self.images.max_height = pixels()?,
            "STAYBELOW" => self.stay_below = Some(if is_bare { "" } else { value }.to_owned()),
            _ if !is_bare => return Err("no value"),
            "NOIMAGES" => self.images.bits = Some(Bits(0)),
            _ => self.stays_on_host = true,
        }
        Ok(())
    }
}

pub fn directive(attribute: Name) -> Option<&'static Directive> {
    DIRECTIVES.iter().find(|directive| Name::new(directive.name) == attribute)
}

fn misspelling(tag: &Tag, attribute: &Attribute) -> Option<(Span, String)> {
    let written = &tag.text[attribute.name_span];
    let is_near = |name: &&str| strsim::osa_distance(name, &written.to_ascii_uppercase()) == 1;
    let long_names =
        DIRECTIVES.iter().map(|directive| directive.name).filter(|name| name.len() > 3);
    let meant = long_names.filter(|name| name.len().abs_diff(written.len()) <= 1).find(is_near)?;
    Some((
        attribute.name_span,
        format!("unknown attribute {}; the nearest is {meant}", quoted(written)),
    ))
}

fn span_of(attribute: &Attribute) -> Span {
    if attribute.value.start == attribute.value.end { attribute.name_span } else { attribute.value }
}
