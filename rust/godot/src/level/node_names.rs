//! Gives each node of a level a name of its own. Godot's search for a free name takes quadratic time.

use std::collections::HashMap;

use godot::prelude::*;

use crate::engine::convert::alive;

/// In characters. A key may hold far more than a name can use.
const MAX_LENGTH: usize = 120;

/// The names that are taken, each with the last number that was added to it.
#[derive(Default)]
pub struct NodeNames(HashMap<String, u32>);

impl NodeNames {
    /// Returns `text` as a valid name, with a number added if that is taken.
    pub fn take(&mut self, text: &str) -> String {
        let is_syntax = |c: char| c.is_control() || ".:@/\"%".contains(c);
        let name: String = text.chars().take(MAX_LENGTH).map(|c| if is_syntax(c) { '_' } else { c }).collect();
        let mut unique = name.clone();
        while self.0.contains_key(&unique) {
            let count = self.0.entry(name.clone()).or_default();
            *count += 1;
            unique = format!("{name}_{count}");
        }
        self.0.insert(unique.clone(), 1);
        unique
    }

    pub fn release(&mut self, name: &str) {
        self.0.remove(name);
    }

    /// Has the numbers start from 2 again, as in a full build.
    pub fn restart_numbers(&mut self) {
        for count in self.0.values_mut() {
            *count = 1;
        }
    }
}

/// Renames nodes of which each may hold the name that another is to get.
pub fn rename_all(nodes: &[(Gd<Node>, String)]) {
    for mut node in nodes.iter().filter_map(|(node, _)| alive(node)) {
        let name = format!("unnamed_{}", node.instance_id());
        node.set_name(&name);
    }
    for (mut node, name) in nodes.iter().filter_map(|(node, name)| Some((alive(node)?, name))) {
        node.set_name(name);
    }
}
