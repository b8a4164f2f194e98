//! Writes a page anew from an allow-list of elements and attributes. What comes out is valid
//! XHTML, and an HTML parser builds the same tree from it.

mod attributes;
mod converter;
mod elements;
mod embedded;
mod flow;
mod hints;
mod math;
mod structure;
mod svg;
mod svg_schema;

use std::sync::Arc;

use foldhash::HashSet;

pub use self::elements::stand_in_class;

use self::converter::{Converter, TreeFacts};
use self::elements::Nesting;
use super::assets::Asset;
use super::assets::loader::Loader;
use super::dom::{DEEPEST, Dom, DomNode};
use super::links::{Gap, Linker};
use super::medium::Carrier;
use super::names::SEPARATOR;
use super::{Medium, PackJob};
use crate::config::LanguageTag;
use crate::language::html::Dialect;
use crate::language::markdown::rendering::{RenderedPage, render};
use crate::language::page::LinkKind;
use crate::site::Document;

const MARKDOWN_STYLE: &str = include_str!("markdown.css");

/// A page, ready for either kind of output.
#[derive(Default)]
pub struct Converted {
    /// Those of `<html>`.
    pub root_attributes: String,
    /// With its tags.
    pub body: String,
    pub sheets: Vec<Arc<Asset>>,
    pub has_svg: bool,
    pub has_math: bool,
    pub facts: PageNotes,
}

/// What is still needed of a page once it has been written.
#[derive(Default)]
pub struct PageNotes {
    pub language: Option<LanguageTag>,
    /// Only for a map: each anchor with the characters of text before it, and all the characters.
    pub targets: Vec<(String, usize)>,
    pub length: usize,
    pub gaps: Vec<Gap>,
    pub warnings: Vec<String>,
}

/// Converts the page at `index` in the reading order.
pub fn convert<'a>(job: &'a PackJob<'a>, index: usize, document: &'a Document<'a>) -> Converted {
    let page = &job.contents.pages[index];
    let (dom, footnote_ids) = parse(document);
    let Some(root) = dom.root().child("html") else { return Converted::default() };
    let body = root.child("body").or(root.child("frameset")).unwrap_or(root);
    let (id_prefix, body_tag) = match job.medium {
        Medium::Epub => (String::new(), "body"),
        Medium::Html => (format!("{}{SEPARATOR}", page.id), "lw-body"),
    };
    let base = document.base.clone();
    let carrier = Carrier::from(job.medium);
    let mut loader = Loader {
        job,
        place: page.place,
        base,
        rules: page.images,
        carrier,
        warnings: Vec::new(),
        rewrite_svg: svg::svg_file,
    };
    if dom.is_flattened {
        loader.warnings.push(format!(
            "its elements nest past the limit of {DEEPEST}; the deeper ones are laid flat"
        ));
    }
    let sheets = sheets(root, body, &mut loader);
    let sheets = sheets.iter().map(|sheet| loader.keep_sheet(sheet, &id_prefix)).collect();

    let tree = TreeFacts::new(&dom);
    let mut converter = Converter::new(&mut loader, &tree, id_prefix);
    converter.linker = Some(Linker::new(job, page, document, &footnote_ids));
    converter.lists_targets = job.writes_map();
    converter.common_attributes(root, "", "");
    let root_attributes =
        std::mem::replace(&mut converter.out, String::with_capacity(document.text.len()));
    converter.open(body_tag, body, "");
    let start = converter.out.len();
    converter.children(body, Nesting::default());
    if let Some(forward) = document.page.links.iter().find(|link| link.kind == LinkKind::Redirect) {
        converter.forward(&forward.url);
    }
    converter.borrowed_graphics();
    // Links were promised every anchor that the scanner saw, such as those in the head.
    let anchors = document.page.anchors.iter().map(|anchor| &*anchor.name);
    for anchor in anchors.chain(footnote_ids.iter().map(String::as_str)) {
        if let Some(id) = converter.claim(anchor) {
            converter.defer_id(&id);
        }
    }
    converter.out.insert_str(start, &converter.deferred);
    converter.close(body_tag);

    let Converter { out, linker, targets, position, has_svg, has_math, .. } = converter;
    let facts = PageNotes {
        language: attributes::language(root).or_else(|| attributes::language(body)),
        targets,
        length: position,
        gaps: linker.map(|linker| linker.gaps).unwrap_or_default(),
        warnings: loader.warnings,
    };
    Converted { root_attributes, body: out, sheets, has_svg, has_math, facts }
}

/// The page's tree, and for Markdown the ids that its footnotes get.
fn parse(document: &Document) -> (Dom, Vec<String>) {
    if !document.language.is_source() {
        let dialect = document.language.dialect().unwrap_or(Dialect::Html);
        return (Dom::parse(document.text, dialect), Vec::new());
    }
    let RenderedPage { html, footnote_ids } = render(document.text, &document.page);
    let page = format!("<!DOCTYPE html><style>{MARKDOWN_STYLE}</style><body>{html}");
    (Dom::parse(&page, Dialect::Html), footnote_ids)
}

/// The stylesheets that a browser would apply, in order.
fn sheets(root: DomNode, body: DomNode, loader: &mut Loader) -> Vec<Arc<Asset>> {
    let mut sheets = loader.inline_sheets(&hints::link_colours(body), "");
    for node in root.descendants().filter(|node| matches!(node.name(), "link" | "style")) {
        let relations = || node.get("rel").unwrap_or_default().split_ascii_whitespace();
        let is = |relation| relations().any(|listed| listed.eq_ignore_ascii_case(relation));
        let kind = node.get("type").unwrap_or_default();
        let is_css = kind.is_empty() || kind.to_ascii_lowercase().contains("css");
        let media = node.get("media").unwrap_or_default();
        match node.get("href").map(str::trim) {
            _ if !is_css || is("alternate") || node.has("disabled") => {}
            _ if node.name() == "style" => {
                sheets.extend(loader.inline_sheets(&node.own_text(), media));
            }
            Some(url) if is("stylesheet") && !url.is_empty() => {
                sheets.extend(loader.linked_sheets(url, media))
            }
            _ => {}
        }
    }
    // Of a stylesheet that is applied twice, only the later counts.
    let mut seen = HashSet::default();
    sheets.reverse();
    sheets.retain(|sheet| seen.insert(sheet.key));
    sheets.reverse();
    sheets
}
