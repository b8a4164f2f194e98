//! Carries out what html5ever's tree builder asks for.

use std::borrow::Cow;
use std::cell::{Ref, RefCell};

use html5ever::tendril::StrTendril;
use html5ever::tree_builder::{ElementFlags, NodeOrText, QuirksMode, TreeSink};
use html5ever::{Attribute, QualName};

use super::{Data, Slot};

pub(super) struct Sink(pub RefCell<Vec<Slot>>);

impl Sink {
    pub(super) fn new() -> Self {
        Self(RefCell::new(vec![Slot::default()]))
    }

    fn create(&self, data: Data) -> usize {
        let mut nodes = self.0.borrow_mut();
        nodes.push(Slot { data, ..Slot::default() });
        nodes.len() - 1
    }

    /// Puts `child` into `parent`, before `next` or else last.
    fn insert(&self, parent: usize, next: Option<usize>, child: NodeOrText<usize>) {
        let before = |nodes: &[Slot]| next.map_or(nodes[parent].last, |next| nodes[next].previous);
        let child = match child {
            NodeOrText::AppendNode(child) => child,
            NodeOrText::AppendText(text) => {
                let mut nodes = self.0.borrow_mut();
                if let Some(Data::Text(earlier)) = before(&nodes).map(|at| &mut nodes[at].data) {
                    return earlier.push_tendril(&text);
                }
                drop(nodes);
                self.create(Data::Text(text))
            }
        };
        self.remove_from_parent(&child);
        let nodes = &mut *self.0.borrow_mut();
        let previous = before(nodes);
        nodes[child].parent = Some(parent);
        join(nodes, parent, previous, Some(child));
        join(nodes, parent, Some(child), next);
    }
}

/// Makes neighbours of two children, where `None` stands for an end of the list.
fn join(nodes: &mut [Slot], parent: usize, left: Option<usize>, right: Option<usize>) {
    match left {
        Some(left) => nodes[left].next = right,
        None => nodes[parent].first = right,
    }
    match right {
        Some(right) => nodes[right].previous = left,
        None => nodes[parent].last = left,
    }
}

impl TreeSink for Sink {
    type Handle = usize;
    type Output = Vec<Slot>;
    type ElemName<'a> = Ref<'a, QualName>;

    fn finish(self) -> Vec<Slot> {
        self.0.into_inner()
    }

    fn parse_error(&self, _: Cow<'static, str>) {}

    fn get_document(&self) -> usize {
        0
    }

    fn elem_name<'a>(&'a self, &target: &'a usize) -> Ref<'a, QualName> {
        Ref::map(self.0.borrow(), |nodes| match &nodes[target].data {
            Data::Element(name, _) => name,
            _ => unreachable!("the tree builder asks only elements for their names"),
        })
    }

    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, flags: ElementFlags) -> usize {
        let element = self.create(Data::Element(name, attrs));
        if flags.template {
            self.create(Data::Other);
        }
        element
    }

    fn get_template_contents(&self, template: &usize) -> usize {
        template + 1
    }

    fn create_comment(&self, _: StrTendril) -> usize {
        self.create(Data::Other)
    }

    fn create_pi(&self, _: StrTendril, _: StrTendril) -> usize {
        self.create(Data::Other)
    }

    fn append(&self, &parent: &usize, child: NodeOrText<usize>) {
        self.insert(parent, None, child);
    }

    fn append_before_sibling(&self, &sibling: &usize, child: NodeOrText<usize>) {
        let parent = self.0.borrow()[sibling].parent;
        if let Some(parent) = parent {
            self.insert(parent, Some(sibling), child);
        }
    }

    fn append_based_on_parent_node(
        &self,
        element: &usize,
        other: &usize,
        child: NodeOrText<usize>,
    ) {
        let has_parent = self.0.borrow()[*element].parent.is_some();
        if has_parent {
            self.append_before_sibling(element, child)
        } else {
            self.append(other, child)
        }
    }

    fn append_doctype_to_document(&self, _: StrTendril, _: StrTendril, _: StrTendril) {}

    fn same_node(&self, left: &usize, right: &usize) -> bool {
        left == right
    }

    fn set_quirks_mode(&self, _: QuirksMode) {}

    fn add_attrs_if_missing(&self, &target: &usize, added: Vec<Attribute>) {
        if let Data::Element(_, attributes) = &mut self.0.borrow_mut()[target].data {
            for attribute in added {
                if attributes.iter().all(|known| known.name != attribute.name) {
                    attributes.push(attribute);
                }
            }
        }
    }

    fn remove_from_parent(&self, &target: &usize) {
        let nodes = &mut *self.0.borrow_mut();
        let (previous, next) = (nodes[target].previous.take(), nodes[target].next.take());
        if let Some(parent) = nodes[target].parent.take() {
            join(nodes, parent, previous, next);
        }
    }

    fn reparent_children(&self, &from: &usize, &to: &usize) {
        let first = || self.0.borrow()[from].first;
        while let Some(child) = first() {
            self.insert(to, None, NodeOrText::AppendNode(child));
        }
    }

    fn allow_declarative_shadow_roots(&self, _: &usize) -> bool {
        false
    }
}
