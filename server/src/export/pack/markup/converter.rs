//! The state of one conversion. The other files here each add the methods for some elements.

use ego_tree::NodeId;
use foldhash::{HashMap, HashSet};

use super::elements::{class_of, input_type, successor};
use super::svg_schema;
use crate::export::pack::assets::loader::Loader;
use crate::export::pack::dom::{Dom, DomNode};
use crate::export::pack::library::SiteFile;
use crate::export::pack::links::Linker;
use crate::language::html::Namespace;

/// No label can switch a control within one of these.
const BARS_CONTROLS: [&str; 7] = ["a", "button", "select", "object", "datalist", "svg", "math"];

/// What must be known about the whole tree before any of it is written.
pub(super) struct TreeFacts<'d> {
    block_holders: HashSet<NodeId>,
    /// The names of image maps.
    pub maps: HashSet<&'d str>,
    /// The ids of the check boxes and radio buttons that a label can switch.
    pub controls: HashSet<&'d str>,
    /// SVG elements by id.
    pub graphics: HashMap<&'d str, DomNode<'d>>,
}

pub(super) struct Converter<'c, 'a> {
    pub loader: &'c mut Loader<'a>,
    pub tree: &'c TreeFacts<'c>,
    /// Only a page has links.
    pub linker: Option<Linker<'a>>,
    pub id_prefix: String,
    pub out: String,
    pub ids: HashSet<String>,
    /// Anchors that wait for a place where they are valid.
    pub deferred: String,
    pub lists_targets: bool,
    pub targets: Vec<(String, usize)>,
    pub position: usize,
    /// The graphics that are named in this file, and those in others.
    pub wanted: Vec<String>,
    pub borrowed: Vec<(SiteFile, Vec<String>)>,
    pub is_borrowed: bool,
    pub has_svg: bool,
    pub has_math: bool,
}

impl<'d> TreeFacts<'d> {
    pub fn new(dom: &'d Dom) -> Self {
        let block_holders = dom.holders(|node| class_of(successor(node.html_name())).is_block());
        let mut maps = HashSet::default();
        let mut controls = HashSet::default();
        let mut graphics = HashMap::default();
        let mut taken = HashSet::default();
        for node in dom.root().descendants() {
            if node.html_name() == "map" {
                maps.extend(node.get("name").or(node.get("id")));
            }
            if node.html_name() == "a" && node.get("name") != node.get("id") {
                taken.extend(node.get("name"));
            }
            let Some(id) = node.get("id").filter(|&id| !id.is_empty() && taken.insert(id)) else {
                continue;
            };
            if node.namespace() == Some(Namespace::Svg) {
                graphics.extend(svg_schema::element(node.name()).map(|_| (id, node)));
            } else if node.name() == "input"
                && matches!(input_type(node), "checkbox" | "radio")
                && !node.ancestors().any(|above| BARS_CONTROLS.contains(&above.name()))
            {
                controls.insert(id);
            }
        }
        Self { block_holders, maps, controls, graphics }
    }

    pub fn holds_blocks(&self, node: DomNode) -> bool {
        self.block_holders.contains(&node.id())
    }
}

impl<'c, 'a> Converter<'c, 'a> {
    pub fn new(loader: &'c mut Loader<'a>, tree: &'c TreeFacts<'c>, id_prefix: String) -> Self {
        Self {
            loader,
            tree,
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
    pub fn link(&mut self, url: &str) -> Option<String> {
        self.linker.as_mut()?.href(url)
    }

    /// A link in place of a refresh, which would take the reader away unasked.
    pub fn forward(&mut self, url: &str) {
        if let Some(href) = self.link(url) {
            self.out.push_str("<p><a");
            self.attribute("href", Some(href));
            self.out.push_str(">Continue</a></p>");
        }
    }
}
