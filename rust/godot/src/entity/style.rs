//! Gives an entity's look to the meshes under its node that are not made of its brushes.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{GeometryInstance3D, Material, MeshInstance3D};
use godot::prelude::*;
use hammerite_world::Look;

use super::Host;
use crate::engine::convert::{self, alive};
use crate::materials::Style;

/// Returns a copy of a material that has the look.
type WithLook<'a> = &'a dyn Fn(Option<&Gd<Material>>) -> Gd<Material>;

/// A node that has been given a look, and how it was before.
pub(super) struct RestyledNode {
    node: Gd<GeometryInstance3D>,
    shadows: ShadowCastingSetting,
    was_hidden_by_look: bool,
    material_override: Option<Gd<Material>>,
    surface_overrides: Vec<Option<Gd<Material>>>,
}

impl RestyledNode {
    fn new(mut node: Gd<GeometryInstance3D>, look: Look, with_look: WithLook) -> Self {
        let (shadows, material_override) = (node.get_cast_shadows_setting(), node.get_material_override());
        let mut surface_overrides = Vec::new();
        if material_override.is_some() {
            node.set_material_override(&with_look(material_override.as_ref()));
        } else if let Ok(mut mesh) = node.clone().try_cast::<MeshInstance3D>() {
            for surface in 0..mesh.get_surface_override_material_count() {
                surface_overrides.push(mesh.get_surface_override_material(surface));
                let material = with_look(mesh.get_active_material(surface).as_ref());
                mesh.set_surface_override_material(surface, &material);
            }
        }
        if look.is_see_through() && shadows != ShadowCastingSetting::SHADOWS_ONLY {
            node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        }
        let was_hidden_by_look = look.is_invisible() && node.is_visible();
        let restyled = Self { node: node.clone(), shadows, was_hidden_by_look, material_override, surface_overrides };
        if was_hidden_by_look {
            node.hide();
        }
        restyled
    }

    fn restore(self) {
        let Some(mut node) = alive(&self.node) else { return };
        node.set_cast_shadows_setting(self.shadows);
        if let Some(material) = &self.material_override {
            node.set_material_override(material);
        }
        if let Ok(mut mesh) = node.clone().try_cast::<MeshInstance3D>() {
            for (surface, material) in (0..mesh.get_surface_override_material_count()).zip(&self.surface_overrides) {
                mesh.set_surface_override_material(surface, material.as_ref());
            }
        }
        if self.was_hidden_by_look {
            node.show();
        }
    }
}

/// Other entities under the node have looks of their own.
fn find_geometry(node: &Gd<Node>, found: &mut Vec<Gd<GeometryInstance3D>>) {
    found.extend(node.clone().try_cast().ok());
    for child in node.get_children().iter_shared().filter(|child| Host::of(child).is_none()) {
        find_geometry(&child, found);
    }
}

impl Host {
    /// Takes back the look that the meshes had, and gives them the present one.
    pub fn restyle_other_meshes(&self, with_look: WithLook) {
        for restyled in self.restyled.take() {
            restyled.restore();
        }
        let look = self.style.get().look;
        let Some(node) = self.active_node().filter(|_| !look.is_plain()) else { return };
        let mut found = Vec::new();
        find_geometry(&node, &mut found);
        self.with_body(|body| {
            let parts = || body.meshes.iter().flat_map(|meshes| &meshes.parts);
            found.retain(|mesh| parts().all(|part| part.node.instance_id_unchecked() != mesh.instance_id()));
        });
        let restyled = found.iter().filter_map(alive).map(|mesh| RestyledNode::new(mesh, look, with_look)).collect();
        self.restyled.replace(restyled);
    }

    /// Called when a property has been applied. Any property may have given the node other meshes.
    pub(super) fn update_look(&self, property: &StringName) {
        let is_look_key = || {
            let name = convert::string(property);
            Look::KEYS.iter().any(|key| key.eq_ignore_ascii_case(&name))
        };
        let is_decal = || self.entity_type().is_some_and(|it| it.definition.is_decal);
        if self.built_state.borrow().is_some()
            && (!self.style.get().look.is_plain() || is_decal() || is_look_key())
            && let Some((level, _)) = self.level()
        {
            level.update_look(self);
        }
    }

    pub fn set_style(&self, style: Style) {
        if let Some((level, _)) = self.level() {
            level.restyle(self, style);
        }
    }
}
