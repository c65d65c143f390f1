//! What a map node does only in the Godot editor.

use godot::classes::EditorInterface;
use godot::prelude::*;

use super::HammeriteMap3D;
use super::builds::Builds;
use crate::disk::{self, PROJECT};
use crate::engine::convert::{self, alive};
use crate::engine::script::name;

/// How many of a build's warnings the Scene dock shows.
const MAX_WARNINGS: usize = 5;

fn node_in_editor(builds: &Builds) -> Option<Gd<HammeriteMap3D>> {
    godot::init::is_editor_hint().then(|| builds.reporter.node()).flatten()
}

/// The camera of the editor's first 3D viewport.
pub fn camera() -> Option<Gd<godot::classes::Camera3D>> {
    godot::init::is_editor_hint()
        .then(|| godot::classes::EditorInterface::singleton().get_editor_viewport_3d())??
        .get_camera_3d()
}

/// Works out the node's configuration warnings. Godot asks for them at every redraw of the Scene dock, so they are kept.
pub fn update_notices(builds: &Builds) {
    let Some(mut node) = node_in_editor(builds) else { return };
    let (error, warnings) = (node.bind().error.to_string(), convert::strings(&node.bind().warnings));
    let mut notices = Vec::from_iter(Some(error).filter(|error| !error.is_empty()));
    if builds
        .level
        .get()
        .is_some_and(|level| !level.light.follower.follows_edits() && level.light.follower.is_out_of_date())
    {
        notices.push("The map has changed since its light was baked. Press Bake Light.".to_owned());
    }
    let more = warnings.len().saturating_sub(MAX_WARNINGS);
    notices.extend(warnings.into_iter().take(MAX_WARNINGS));
    notices.extend((more > 0).then(|| format!("There are {more} more warnings, which the Inspector lists.")));
    node.bind_mut().notices = notices;
    node.update_configuration_warnings();
}

/// The editor's Duplicate and Paste copy a node's children, the built ones too. This mark is copied with them.
pub fn mark_built_nodes(builds: &Builds) {
    let Some((owner, level)) = node_in_editor(builds).zip(builds.level.get()) else { return };
    for mut node in level.nodes.all().iter().filter_map(alive) {
        node.set_meta(name!(c"_built_by"), &owner.instance_id().to_variant());
    }
}

/// Frees the children that another map node has built.
pub fn free_copied_nodes(builds: &Builds) {
    let Some(mut node) = node_in_editor(builds) else { return };
    let (key, own) = (name!(c"_built_by"), node.instance_id().to_variant());
    for mut copy in node.get_children().iter_shared().filter(|child| child.has_meta(key) && child.get_meta(key) != own)
    {
        node.remove_child(&copy);
        copy.queue_free();
    }
}

/// Without this, the editor would read the file once more when its window next has the focus.
pub fn note_known_file(path: &str) {
    if godot::init::is_editor_hint()
        && path.starts_with(PROJECT)
        && disk::exists(path)
        && let Some(mut file_system) = EditorInterface::singleton().get_resource_filesystem()
    {
        file_system.update_file(path);
    }
}
