//! Puts each declarative shadow root in the place of its host's content, as a browser shows it.

use ego_tree::{NodeId, NodeMut};
use foldhash::HashMap;

use super::{DEEPEST, Data, Dom, DomNode};

impl DomNode<'_> {
    pub(super) fn is_shadow_root(self) -> bool {
        self.html_name() == "template"
            && self.keyword("shadowrootmode", &["open", "closed"]).is_some()
    }
}

impl Dom {
    pub(super) fn compose_shadow_roots(&mut self) {
        let roots = self.root().descendants().filter(|node| node.is_shadow_root());
        for root in roots.map(DomNode::id).collect::<Vec<_>>() {
            self.compose(root);
        }
    }

    fn compose(&mut self, root: NodeId) {
        let root = DomNode(self.tree.get(root).expect("every id comes from this tree"));
        let Some(host) = root.parent() else { return };
        let mut slots = HashMap::default();
        let mut dropped = vec![root.id()];
        for node in root.descendants() {
            let is_own = || node.ancestors().find(|above| above.is_shadow_root()) == Some(root);
            match node.html_name() {
                "slot" if is_own() => {
                    _ = slots.entry(node.get("name").unwrap_or("")).or_insert(node)
                }
                // Its rules would reach the whole page.
                "style" | "link" => dropped.push(node.id()),
                _ => {}
            }
        }
        let mut moves: Vec<_> = root.children().map(|child| (child.id(), host.id())).collect();
        let mut filled = foldhash::HashSet::default();
        for child in host.children().filter(|&child| child != root) {
            let is_slottable = child.text().is_some() || child.namespace().is_some();
            match slots.get(child.get("slot").unwrap_or("")) {
                Some(slot) if is_slottable && !child.is_shadow_root() => {
                    if filled.insert(slot.id()) {
                        dropped.extend(slot.children().map(DomNode::id));
                    }
                    // Slots within slots could nest without bound.
                    let is_deep = slot.ancestors().nth(DEEPEST / 4).is_some();
                    moves.push((child.id(), if is_deep { host.id() } else { slot.id() }));
                }
                _ => dropped.push(child.id()),
            }
        }
        for (child, parent) in moves {
            self.node_mut(parent).append_id(child);
        }
        for node in dropped {
            self.node_mut(node).detach();
        }
    }

    fn node_mut(&mut self, node: NodeId) -> NodeMut<'_, Data> {
        self.tree.get_mut(node).expect("every id comes from this tree")
    }
}
