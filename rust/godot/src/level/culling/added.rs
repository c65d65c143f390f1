//! Notes the nodes that enter the scene tree, since Godot keeps no list of its viewports, probes or meshes.

use std::cell::RefCell;
use std::rc::Rc;

use godot::prelude::*;

use crate::engine::frames::EachFrame;
use crate::engine::script::name;

/// While no frame is drawn, the list is given up at this length.
const MAX_NOTED: usize = 1 << 16;

pub(super) struct AddedNodes {
    /// `None` if the whole tree has to be searched.
    ids: Rc<RefCell<Option<Vec<InstanceId>>>>,
    _on_added: Option<EachFrame>,
}

/// `node` and all that is under it, including internal nodes.
pub(super) fn with_descendants(node: Gd<Node>) -> Vec<Gd<Node>> {
    let mut all = vec![node];
    let mut next = 0;
    while let Some(parent) = all.get(next).cloned() {
        // A physics body holds up to 256 shapes, so most nodes have no children to list.
        if parent.get_child_count_ex().include_internal(true).done() > 0 {
            all.extend(parent.get_children_ex().include_internal(true).done().iter_shared());
        }
        next += 1;
    }
    all
}

impl AddedNodes {
    pub fn new(root: &Gd<Node3D>) -> Self {
        let ids: Rc<RefCell<Option<Vec<InstanceId>>>> = Rc::default();
        let noted = ids.clone();
        let note = move |arguments: &[&Variant]| {
            let mut noted = noted.borrow_mut();
            noted.take_if(|ids| ids.len() >= MAX_NOTED);
            noted.iter_mut().for_each(|ids| ids.extend(arguments.first().and_then(|node| node.object_id())));
        };
        let listen = |tree: Gd<SceneTree>| {
            EachFrame::with_arguments(tree.upcast(), name!(c"node_added"), &root.clone().upcast(), note)
        };
        Self { ids, _on_added: root.get_tree_or_null().map(listen) }
    }

    /// Returns the nodes that have entered the tree since the last call and are still in it. At first that is all of them.
    pub fn take(&self, root: &Gd<Node3D>) -> Vec<Gd<Node>> {
        match self.ids.replace(Some(Vec::new())) {
            Some(ids) => {
                let living = ids.into_iter().filter_map(|id| Gd::<Node>::try_from_instance_id(id).ok());
                living.filter(|node| node.is_inside_tree()).collect()
            }
            None => {
                let window = root.get_tree_or_null().and_then(|tree| tree.get_root());
                window.map(|window| with_descendants(window.upcast())).unwrap_or_default()
            }
        }
    }
}
