use std::collections::BTreeMap;

use crate::{File, Node, REFERENCE};

/// Deeper than this, a value is written among the shared ones even if it is used once.
const MAX_INLINE_DEPTH: usize = 48;

/// Collects values that may refer to each other. A value that is used once is written inline, so that adding an entity
/// to a map renumbers nothing.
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
    /// Reserves a slot for a value that has not been made yet.
    pub fn reserve(&mut self) -> usize {
        self.slots.push(Slot::default());
        self.slots.len() - 1
    }

    pub fn fill(&mut self, slot: usize, node: Node) {
        self.slots[slot].node = node;
    }

    /// Returns the node to write wherever the slot's value is used.
    pub fn refer(&mut self, slot: usize) -> Node {
        self.slots[slot].uses += 1;
        Node::mark(REFERENCE, Node::Int(slot as i64))
    }

    pub fn finish(mut self, mut root: Node) -> File {
        let (mut waiting, mut shared) = (Vec::new(), BTreeMap::new());
        self.resolve(&mut root, 0, &mut waiting);
        while let Some(&slot) = waiting.get(shared.len()) {
            let mut node = std::mem::take(&mut self.slots[slot].node);
            self.resolve(&mut node, 0, &mut waiting);
            shared.insert((shared.len() + 1).to_string(), node);
        }
        File { root, shared }
    }

    fn resolve(&mut self, node: &mut Node, depth: usize, waiting: &mut Vec<usize>) {
        if let Some(&Node::Int(index)) = node.get(REFERENCE)
            && let Some(slot) = self.slots.get_mut(index as usize)
        {
            if slot.uses > 1 || depth > MAX_INLINE_DEPTH {
                let name = slot.name.get_or_insert_with(|| {
                    waiting.push(index as usize);
                    waiting.len().to_string()
                });
                return *node = Node::mark(REFERENCE, name.as_str().into());
            }
            *node = std::mem::take(&mut slot.node);
        }
        node.children_mut().for_each(|child| self.resolve(child, depth + 1, waiting));
    }
}
