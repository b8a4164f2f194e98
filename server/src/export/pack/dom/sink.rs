//! Carries out what html5ever's tree builder asks for.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};

use ego_tree::{NodeId, NodeMut, Tree};
use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, QualName};

use super::{Data, DomNode};

pub(super) struct Sink {
    pub tree: RefCell<Tree<Data>>,
    /// Lies outside the document, as the content of an inert template is never shown.
    templates: NodeId,
}

impl Sink {
    pub(super) fn new() -> Self {
        let mut tree = Tree::new(Data::Other);
        let templates = tree.orphan(Data::Other).id();
        Self { tree: RefCell::new(tree), templates }
    }

    fn create(&self, data: Data) -> NodeId {
        self.tree.borrow_mut().orphan(data).id()
    }

    fn with<T>(&self, node: NodeId, job: impl FnOnce(NodeMut<Data>) -> T) -> T {
        job(self.tree.borrow_mut().get_mut(node).expect("every id comes from this tree"))
    }
}

/// Adds `text` to a neighbour that is text, and says whether it is.
fn joins(neighbour: Option<NodeMut<Data>>, text: &StrTendril) -> bool {
    let Some(mut neighbour) = neighbour else { return false };
    let Data::Text(earlier) = neighbour.value() else { return false };
    earlier.push_tendril(text);
    true
}

impl TreeSink for Sink {
    type Handle = NodeId;
    type Output = Tree<Data>;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Tree<Data> {
        self.tree.into_inner()
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> NodeId {
        self.tree.borrow().root().id()
    }

    fn elem_name<'a>(&'a self, &target: &'a NodeId) -> Ref<'a, QualName> {
        Ref::map(self.tree.borrow(), |tree| match tree.get(target).map(|node| node.value()) {
            Some(Data::Element(name, _)) => name,
            _ => unreachable!("the tree builder asks only elements for their names"),
        })
    }

    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, _: ElementFlags) -> NodeId {
        self.create(Data::Element(name, attrs))
    }

    fn get_template_contents(&self, &template: &NodeId) -> NodeId {
        let is_shown =
            self.tree.borrow().get(template).is_some_and(|it| DomNode(it).is_shadow_root());
        if is_shown { template } else { self.templates }
    }

    fn create_comment(&self, _: StrTendril) -> NodeId {
        self.create(Data::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> NodeId {
        self.create(Data::Other)
    }

    fn append(&self, &parent: &NodeId, child: NodeOrText<NodeId>) {
        self.with(parent, |mut parent| match child {
            NodeOrText::AppendNode(child) => _ = parent.append_id(child),
            NodeOrText::AppendText(text) if joins(parent.last_child(), &text) => {}
            NodeOrText::AppendText(text) => _ = parent.append(Data::Text(text)),
        });
    }

    fn append_before_sibling(&self, &sibling: &NodeId, child: NodeOrText<NodeId>) {
        self.with(sibling, |mut sibling| match child {
            _ if sibling.parent().is_none() => {}
            NodeOrText::AppendNode(child) => _ = sibling.insert_id_before(child),
            NodeOrText::AppendText(text) if joins(sibling.prev_sibling(), &text) => {}
            NodeOrText::AppendText(text) => _ = sibling.insert_before(Data::Text(text)),
        });
    }

    fn append_based_on_parent_node(&self, node: &NodeId, other: &NodeId, new: NodeOrText<NodeId>) {
        let has_parent = self.with(*node, |mut node| node.parent().is_some());
        if has_parent { self.append_before_sibling(node, new) } else { self.append(other, new) }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn same_node(&self, left: &NodeId, right: &NodeId) -> bool {
        left == right
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn add_attrs_if_missing(&self, &target: &NodeId, mut added: Vec<Attribute>) {
        self.with(target, |mut target| {
            if let Data::Element(_, attributes) = target.value() {
                added.retain(|new| attributes.iter().all(|known| known.name != new.name));
                attributes.append(&mut added);
            }
        });
    }

    fn remove_from_parent(&self, &target: &NodeId) {
        self.with(target, |mut target| target.detach());
    }

    fn reparent_children(&self, &from: &NodeId, to: &NodeId) {
        while let Some(child) = self.with(from, |mut from| Some(from.first_child()?.id())) {
            self.append(to, NodeOrText::AppendNode(child));
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &NodeId) -> bool {
        false
    }
}
