use std::collections::BTreeMap;

use crate::{File, Node, REFERENCE};

/// Deeper than this, a value is written among the shared ones even if it is used once.
const DEEPEST_INLINE: usize = 48;

/// Gathers values that may refer to each other. One that is used once is written in its place, so
/// that adding an entity to a map renumbers nothing.
#[derive(Default)]
pub struct Graph {
    slots: Vec<Slot>,
}

#[derive(Default)]
struct Slot {
    node: Node,
    uses: usize,
    name: Option<String>,
}

impl Graph {
    /// A place for a value that is yet to be made.
    pub fn reserve(&mut self) -> usize {
        self.slots.push(Slot::default());
        self.slots.len() - 1
    }

    pub fn fill(&mut self, slot: usize, node: Node) {
        self.slots[slot].node = node;
    }

    /// What to write where the slot's value belongs.
    pub fn refer(&mut self, slot: usize) -> Node {
        self.slots[slot].uses += 1;
        Node::mark(REFERENCE, Node::Int(slot as i64))
    }

    pub fn finish(mut self, mut root: Node) -> File {
        let (mut waiting, mut shared) = (Vec::new(), BTreeMap::new());
        self.settle(&mut root, 0, &mut waiting);
        while let Some(&slot) = waiting.get(shared.len()) {
            let mut node = std::mem::take(&mut self.slots[slot].node);
            self.settle(&mut node, 0, &mut waiting);
            shared.insert((shared.len() + 1).to_string(), node);
        }
        File { root, shared }
    }

    fn settle(&mut self, node: &mut Node, depth: usize, waiting: &mut Vec<usize>) {
        if let Some(&Node::Int(place)) = node.get(REFERENCE)
            && let Some(slot) = self.slots.get_mut(place as usize)
        {
            if slot.uses > 1 || depth > DEEPEST_INLINE {
                let name = slot.name.get_or_insert_with(|| {
                    waiting.push(place as usize);
                    waiting.len().to_string()
                });
                return *node = Node::mark(REFERENCE, name.as_str().into());
            }
            *node = std::mem::take(&mut slot.node);
        }
        node.children_mut().for_each(|child| self.settle(child, depth + 1, waiting));
    }
}
