//! A page as a tree. Nodes lie in one vector, so that no depth of nesting overflows the stack.

mod parse;
mod sink;

use html5ever::tendril::StrTendril;
use html5ever::{Attribute, QualName, ns};

pub use self::parse::DEEPEST;

use crate::language::html::Namespace;

pub struct Dom {
    nodes: Vec<Slot>,
    /// Whether some elements were emptied because they lay too deep.
    pub is_flattened: bool,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    dom: &'a Dom,
    index: usize,
}

#[derive(Default)]
struct Slot {
    data: Data,
    parent: Option<usize>,
    previous: Option<usize>,
    next: Option<usize>,
    first: Option<usize>,
    last: Option<usize>,
}

#[derive(Default)]
enum Data {
    /// The document, a comment, or the content of a template.
    #[default]
    Other,
    Text(StrTendril),
    Element(QualName, Vec<Attribute>),
}

impl Dom {
    pub fn root(&self) -> Node<'_> {
        Node { dom: self, index: 0 }
    }

    /// For each node, by [`Node::index`], whether an element within it `matches`.
    pub fn holders(&self, matches: impl Fn(Node) -> bool) -> Vec<bool> {
        let mut holds = vec![false; self.nodes.len()];
        for found in self.root().descendants().filter(|&node| matches(node)) {
            let mut ancestors = std::iter::successors(found.parent(), |node| node.parent());
            ancestors.find(|above| std::mem::replace(&mut holds[above.index], true));
        }
        holds
    }
}

impl<'a> Node<'a> {
    pub fn index(self) -> usize {
        self.index
    }

    /// Empty for anything but an element.
    pub fn name(self) -> &'a str {
        match &self.slot().data {
            Data::Element(name, _) => &name.local,
            _ => "",
        }
    }

    /// Empty for anything but an HTML element.
    pub fn html_name(self) -> &'a str {
        if self.namespace() == Some(Namespace::Html) { self.name() } else { "" }
    }

    pub fn namespace(self) -> Option<Namespace> {
        match &self.slot().data {
            Data::Element(name, _) if name.ns == ns!(svg) => Some(Namespace::Svg),
            Data::Element(name, _) if name.ns == ns!(mathml) => Some(Namespace::MathMl),
            Data::Element(..) => Some(Namespace::Html),
            _ => None,
        }
    }

    pub fn text(self) -> Option<&'a str> {
        match &self.slot().data {
            Data::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Whether it is an element, or text that is more than space.
    pub fn is_content(self) -> bool {
        self.text().map_or(self.namespace().is_some(), |text| !text.trim_ascii().is_empty())
    }

    /// Names and values. In SVG and MathML, `xlink:href` is named `href`, and `xml:lang` `lang`.
    pub fn attributes(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let attributes = match &self.slot().data {
            Data::Element(_, attributes) => &attributes[..],
            _ => &[],
        };
        attributes.iter().map(|attribute| (&*attribute.name.local, &*attribute.value))
    }

    pub fn get(self, name: &str) -> Option<&'a str> {
        self.attributes().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    pub fn has(self, name: &str) -> bool {
        self.get(name).is_some()
    }

    /// An attribute's value, if it is one of the `keywords` in any letter case.
    pub fn keyword(self, name: &str, keywords: &[&'static str]) -> Option<&'static str> {
        let value = self.get(name)?.trim_ascii();
        keywords.iter().copied().find(|keyword| keyword.eq_ignore_ascii_case(value))
    }

    pub fn parent(self) -> Option<Self> {
        self.at(self.slot().parent)
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        std::iter::successors(self.at(self.slot().first), |node| node.at(node.slot().next))
    }

    pub fn child(self, html_name: &str) -> Option<Self> {
        self.children().find(|child| child.html_name() == html_name)
    }

    /// In the order of the text.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.at(self.slot().first), move |&node| {
            let open = std::iter::successors(Some(node), |node| node.parent());
            let mut open = open.take_while(|node| node.index != self.index);
            self.at(node.slot().first.or_else(|| open.find_map(|node| node.slot().next)))
        })
    }

    /// All the text within, but for that of scripts and styles.
    pub fn inner_text(self) -> String {
        let is_code = |node: Node| matches!(node.name(), "script" | "style");
        let shown = self.descendants().filter(|node| !node.parent().is_some_and(is_code));
        shown.filter_map(Node::text).collect()
    }

    fn slot(self) -> &'a Slot {
        &self.dom.nodes[self.index]
    }

    fn at(self, index: Option<usize>) -> Option<Self> {
        index.map(|index| Self { index, ..self })
    }
}
