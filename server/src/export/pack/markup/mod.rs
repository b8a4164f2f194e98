//! Writes a page anew from an allow-list of elements and attributes. What comes out is valid
//! XHTML, and an HTML parser builds the same tree from it.

mod attributes;
mod elements;
mod embedded;
mod flow;
mod hints;
mod math;
mod structure;
mod svg;
mod svg_schema;

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use self::elements::stand_in_class;
pub use self::svg::svg_file;

use self::elements::{Context, class_of, successor};
use super::assets::{Asset, Host, Loader};
use super::dom::{DEEPEST, Dom, Node};
use super::library::Place;
use super::links::{Gap, Linker};
use super::names::SEPARATOR;
use super::{Job, Medium};
use crate::config::Language;
use crate::language::html::{Dialect, Namespace};
use crate::language::page::LinkKind;
use crate::site::Document;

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
    pub facts: Facts,
}

/// What is still needed of a page once it has been written.
#[derive(Default)]
pub struct Facts {
    pub language: Option<Language>,
    /// Only for a map: each anchor with the characters of text before it, and all the characters.
    pub targets: Vec<(String, usize)>,
    pub length: usize,
    pub gaps: Vec<Gap>,
    pub warnings: Vec<String>,
}

/// What must be known about the whole tree before any of it is written.
struct Outline<'d> {
    block_holders: Vec<bool>,
    /// The names of image maps.
    maps: HashSet<&'d str>,
    /// The ids of the check boxes and radio buttons that a label can switch.
    controls: HashSet<&'d str>,
    /// SVG elements by id.
    graphics: HashMap<&'d str, Node<'d>>,
}

struct Converter<'c, 'a> {
    loader: &'c mut Loader<'a>,
    outline: &'c Outline<'c>,
    /// Only a page has links.
    linker: Option<Linker<'a>>,
    id_prefix: String,
    out: String,
    ids: HashSet<String>,
    /// Anchors that wait for a place where they are valid.
    deferred: String,
    lists_targets: bool,
    targets: Vec<(String, usize)>,
    position: usize,
    /// The graphics that are named in this file, and those in others.
    wanted: Vec<String>,
    borrowed: Vec<(Place, Vec<String>)>,
    is_borrowed: bool,
    has_svg: bool,
    has_math: bool,
}

/// Converts the page at `index` in the reading order.
pub fn convert<'a>(job: &'a Job<'a>, index: usize, document: &'a Document<'a>) -> Converted {
    let page = &job.contents.pages[index];
    let dom = Dom::parse(document.text, document.language.dialect().unwrap_or(Dialect::Html));
    let Some(root) = dom.root().child("html") else { return Converted::default() };
    let body = root.child("body").or(root.child("frameset")).unwrap_or(root);
    let (id_prefix, body_tag) = match job.medium {
        Medium::Epub => (String::new(), "body"),
        Medium::Html => (format!("{}{SEPARATOR}", page.id), "lw-body"),
    };
    let (base, host) = (document.base.clone(), Host::from(job.medium));
    let mut loader =
        Loader { job, place: page.place, base, rules: page.images, host, warnings: Vec::new() };
    if dom.is_flattened {
        loader.warnings.push(format!(
            "its elements nest past the limit of {DEEPEST}; the deeper ones are laid flat"
        ));
    }
    let sheets = sheets(root, body, &mut loader)
        .iter()
        .map(|sheet| loader.keep_sheet(sheet, &id_prefix))
        .collect();

    let outline = Outline::new(&dom);
    let mut converter = Converter::new(&mut loader, &outline, id_prefix);
    converter.linker = Some(Linker::new(job, page, document));
    converter.lists_targets = job.writes_map();
    converter.common_attributes(root, "", "");
    let root_attributes =
        std::mem::replace(&mut converter.out, String::with_capacity(document.text.len()));
    converter.open(body_tag, body, "");
    let start = converter.out.len();
    converter.children(body, Context::default());
    if let Some(forward) = document.page.links.iter().find(|link| link.kind == LinkKind::Redirect) {
        converter.forward(&forward.url);
    }
    converter.borrowed_graphics();
    // Links were promised every anchor that the scanner saw, such as those in the head.
    for anchor in &document.page.anchors {
        if let Some(id) = converter.claim(&anchor.name) {
            converter.defer_id(&id);
        }
    }
    converter.out.insert_str(start, &converter.deferred);
    converter.close(body_tag);

    let Converter { out, linker, targets, position, has_svg, has_math, .. } = converter;
    let facts = Facts {
        language: attributes::language(root).or_else(|| attributes::language(body)),
        targets,
        length: position,
        gaps: linker.map(Linker::finish).unwrap_or_default(),
        warnings: loader.warnings,
    };
    Converted { root_attributes, body: out, sheets, has_svg, has_math, facts }
}

/// The stylesheets that a browser would apply, in order.
fn sheets(root: Node, body: Node, loader: &mut Loader) -> Vec<Arc<Asset>> {
    let mut sheets = loader.inline_sheets(&hints::link_colours(body), "");
    for node in root.descendants().filter(|node| matches!(node.name(), "link" | "style")) {
        let relations = || node.get("rel").unwrap_or_default().split_ascii_whitespace();
        let is = |relation| relations().any(|listed| listed.eq_ignore_ascii_case(relation));
        let is_css = node
            .get("type")
            .is_none_or(|kind| kind.is_empty() || kind.to_ascii_lowercase().contains("css"));
        let media = node.get("media").unwrap_or_default();
        match node.get("href").map(str::trim) {
            _ if !is_css || is("alternate") || node.has("disabled") => {}
            _ if node.name() == "style" => {
                sheets.extend(loader.inline_sheets(
                    &node.children().filter_map(Node::text).collect::<String>(),
                    media,
                ));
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

impl<'d> Outline<'d> {
    fn new(dom: &'d Dom) -> Self {
        let block_holders = dom.holders(|node| class_of(successor(node.html_name())).is_block());
        let (mut maps, mut controls, mut graphics) =
            (HashSet::default(), HashSet::default(), HashMap::default());
        let mut taken = HashSet::default();
        for node in dom.root().descendants() {
            if node.html_name() == "map" {
                maps.extend(node.get("name").or(node.get("id")));
            }
            taken.extend(
                node.get("name")
                    .filter(|_| node.html_name() == "a" && node.get("name") != node.get("id")),
            );
            let Some(id) = node.get("id").filter(|&id| !id.is_empty() && taken.insert(id)) else {
                continue;
            };
            if node.namespace() == Some(Namespace::Svg) {
                graphics.extend(svg_schema::element(node.name()).map(|_| (id, node)));
            } else if node.name() == "input"
                && matches!(embedded::input_type(node), "checkbox" | "radio")
            {
                let mut ancestors = std::iter::successors(node.parent(), |above| above.parent());
                let bars_it = |above: Node| {
                    matches!(
                        above.name(),
                        "a" | "button" | "select" | "object" | "datalist" | "svg" | "math"
                    )
                };
                controls.extend((!ancestors.any(bars_it)).then_some(id));
            }
        }
        Self { block_holders, maps, controls, graphics }
    }

    fn holds_blocks(&self, node: Node) -> bool {
        self.block_holders[node.index()]
    }
}

impl<'c, 'a> Converter<'c, 'a> {
    fn new(loader: &'c mut Loader<'a>, outline: &'c Outline<'c>, id_prefix: String) -> Self {
        Self {
            loader,
            outline,
            linker: None,
            id_prefix,
            out: String::new(),
            ids: HashSet::default(),
            deferred: String::new(),
            lists_targets: false,
            targets: Vec::new(),
            position: 0,
            wanted: Vec::new(),
            borrowed: Vec::new(),
            is_borrowed: false,
            has_svg: false,
            has_math: false,
        }
    }

    /// The `href` for a link. `None` leaves plain text.
    fn link(&mut self, url: &str) -> Option<String> {
        self.linker.as_mut()?.href(url)
    }

    /// A link in place of a refresh, which would take the reader away unasked.
    fn forward(&mut self, url: &str) {
        if let Some(href) = self.link(url) {
            self.out.push_str("<p><a");
            self.attribute("href", Some(href));
            self.out.push_str(">Continue</a></p>");
        }
    }
}
