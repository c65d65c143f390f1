//! Gives the meshes of a model the materials of its entity's style.

use std::cell::RefCell;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::prelude::*;

use crate::engine::convert::alive;
use crate::entity::{Host, MeshSource, Meshes};
use crate::materials::{MaterialLibrary, Style};

/// `former` is the style that the meshes have now.
pub(super) fn restyle_body(host: &Host, library: &RefCell<MaterialLibrary>, former: Style) {
    let nodes = host.with_body(|body| body.meshes.iter().flat_map(Meshes::living).collect::<Vec<_>>());
    for (node, source) in nodes.into_iter().flatten() {
        restyle(&node, &source, library, former, host.style.get());
    }
}

pub(super) fn restyle(
    node: &Gd<MeshInstance3D>,
    source: &MeshSource,
    library: &RefCell<MaterialLibrary>,
    former: Style,
    style: Style,
) {
    let may_change = |key| {
        let has_other_frames = former.frames != style.frames && library.borrow().may_have_alternate(key);
        (former.look, former.scroll) != (style.look, style.scroll)
            || has_other_frames
            || library.borrow().is_always_styled(key)
    };
    let keys = source.surface_keys.iter().map(|key| key.material_key);
    let Some(mut node) = alive(node).filter(|_| keys.clone().any(may_change)) else { return };
    // A script may have given the node a mesh of its own.
    let mesh = node.get_mesh().filter(|mesh| mesh.instance_id() == source.mesh);
    let Some(mut mesh) = mesh.and_then(|mesh| mesh.try_cast::<ArrayMesh>().ok()) else { return };
    for (surface, key) in (0..mesh.get_surface_count()).zip(keys).filter(|it| may_change(it.1)) {
        let Some(styled) = library.borrow_mut().styled_surface(key, style) else { continue };
        mesh.surface_set_material(surface, &styled.material);
        // The mesh keeps a standard material for the scripts that read it, and for a scene that is made of the level.
        if node.get_surface_override_material(surface).is_none_or(|own| library.borrow().is_moving(&own)) {
            node.set_surface_override_material(surface, styled.moving.as_ref());
        }
    }
    let (former, look) = (former.look, style.look);
    if former.is_see_through() != look.is_see_through() && source.shadows != ShadowCastingSetting::SHADOWS_ONLY {
        node.set_cast_shadows_setting(if look.is_see_through() { ShadowCastingSetting::OFF } else { source.shadows });
    }
    if former.is_invisible() != look.is_invisible() {
        node.set_visible(!look.is_invisible());
    }
}
