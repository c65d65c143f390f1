//! Lets Godot's own LightmapGI bake a level, and find the level's meshes again after each build.

use godot::classes::{GeometryInstance3D, Light3D, LightmapGi};
use godot::prelude::*;

use super::Nodes;

/// A LightmapGI bakes only what has an owner. What the level itself owns is not saved, unless it is a scene's root.
fn give_owner(node: &Gd<Node>, level: &Gd<Node>) -> bool {
    let mut has_parts = false;
    for child in node.get_children().iter_shared() {
        has_parts |= give_owner(&child, level);
    }
    let is_part = node.clone().try_cast::<GeometryInstance3D>().is_ok() || node.clone().try_cast::<Light3D>().is_ok();
    if (is_part || has_parts) && node != level && node.get_owner().is_none() {
        node.clone().set_owner(level);
    }
    is_part || has_parts
}

/// A LightmapGI bakes all that is under its parent.
fn lightmaps_around(level: &Gd<Node>) -> impl Iterator<Item = Gd<LightmapGi>> {
    let parents = std::iter::successors(Some(level.clone()), |node| node.get_parent());
    parents.flat_map(|parent| Vec::from_iter(parent.get_children().iter_shared())).filter_map(|it| it.try_cast().ok())
}

/// The level has new meshes.
pub(super) fn follow(nodes: &Nodes) {
    let Some(root) = nodes.context.root().filter(|_| nodes.context.settings.uv2_luxel_size.is_some()) else { return };
    let level = root.upcast::<Node>();
    if godot::init::is_editor_hint() && level.get_owner().is_some() && level.get_scene_file_path().is_empty() {
        give_owner(&level, &level);
    }
    for mut lightmap in lightmaps_around(&level).filter(|lightmap| lightmap.is_inside_tree()) {
        if let Some(data) = lightmap.get_light_data() {
            lightmap.set_light_data(&data);
        }
    }
}
