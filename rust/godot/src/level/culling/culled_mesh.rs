//! Hides one mesh from the cameras. It does so in the rendering server, so the node's own properties never change.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{Material, MeshInstance3D, RenderingServer, rendering_server};
use godot::prelude::*;

use crate::materials::Occlusions;

/// How a mesh is kept from the cameras, while its shadow stays as it is.
#[derive(PartialEq)]
enum Hiding {
    Invisible,
    /// The server cannot cast a double-sided shadow alone, so such a mesh gets a double-sided material for each surface.
    ShadowOnly(Vec<Gd<Material>>),
}

pub(super) struct CulledMesh {
    pub node: Gd<MeshInstance3D>,
    /// `None` if it has to be drawn wherever it is.
    hiding: Option<Hiding>,
    is_hidden: bool,
    pub layers: u32,
    /// The box that replaces that of its mesh.
    custom_box: Option<Aabb>,
    margin: f32,
}

fn choose_hiding(node: &Gd<MeshInstance3D>, occlusions: &mut Occlusions) -> Option<Hiding> {
    let materials: Vec<_> =
        (0..node.get_surface_override_material_count()).map(|it| node.get_active_material(it)).collect();
    let overlay = node.get_material_overlay();
    if !materials.iter().chain([&overlay]).flatten().all(|material| occlusions.is_hidden_by_walls(material)) {
        return None;
    }
    match node.get_cast_shadows_setting() {
        ShadowCastingSetting::OFF => Some(Hiding::Invisible),
        ShadowCastingSetting::ON => Some(Hiding::ShadowOnly(Vec::new())),
        ShadowCastingSetting::DOUBLE_SIDED if node.get_material_override().is_none() && overlay.is_none() => {
            let double_sided = materials.iter().map(|material| occlusions.double_sided(material.as_ref()));
            double_sided.collect::<Option<_>>().map(Hiding::ShadowOnly)
        }
        _ => None,
    }
}

impl CulledMesh {
    pub fn new(node: Gd<MeshInstance3D>, occlusions: &mut Occlusions) -> Self {
        let mut mesh = Self { node, hiding: None, is_hidden: false, layers: 0, custom_box: None, margin: 0.0 };
        mesh.read(occlusions);
        mesh
    }

    /// Takes in what a game may have changed on the node. That is too slow to do for each mesh in each frame.
    pub fn read(&mut self, occlusions: &mut Occlusions) {
        let node = &self.node;
        (self.layers, self.margin) = (node.get_layer_mask(), node.get_extra_cull_margin());
        self.custom_box = Some(node.get_custom_aabb()).filter(|own| *own != Aabb::default());
        // The box of a skinned mesh is that of its rest pose.
        let has_box = self.custom_box.is_some() || node.get_skin_reference().is_none();
        let hiding = choose_hiding(node, occlusions).filter(|_| has_box && !node.is_ignoring_occlusion_culling());
        if hiding != self.hiding {
            self.show();
            self.hiding = hiding;
        }
    }

    /// Whether the game has said that it is drawn beyond its vertices.
    pub fn has_own_box(&self) -> bool {
        self.custom_box.is_some() || self.margin > 0.0
    }

    /// Its box, in its own space.
    pub fn local_box(&self) -> Aabb {
        self.custom_box.unwrap_or_else(|| self.node.get_aabb()).grow(self.margin)
    }

    pub fn is_hidden(&self) -> bool {
        self.is_hidden
    }

    pub fn can_hide(&self) -> bool {
        self.hiding.is_some()
    }

    pub fn hide(&mut self) {
        let Some(hiding) = self.hiding.as_ref().filter(|_| !self.is_hidden) else { return };
        let (mut server, instance) = (RenderingServer::singleton(), self.node.get_instance());
        match hiding {
            Hiding::Invisible => server.instance_set_visible(instance, false),
            Hiding::ShadowOnly(materials) => {
                let shadows = rendering_server::ShadowCastingSetting::SHADOWS_ONLY;
                server.instance_geometry_set_cast_shadows_setting(instance, shadows);
                for (surface, material) in (0..self.node.get_surface_override_material_count()).zip(materials) {
                    server.instance_set_surface_override_material(instance, surface, material.get_rid());
                }
            }
        }
        self.is_hidden = true;
    }

    /// Gives the server the node's own settings again.
    pub fn show(&mut self) {
        if !std::mem::take(&mut self.is_hidden) || !self.node.is_instance_valid() {
            return;
        }
        let (mut server, node, instance) = (RenderingServer::singleton(), &self.node, self.node.get_instance());
        match &self.hiding {
            Some(Hiding::ShadowOnly(materials)) => {
                let own = rendering_server::ShadowCastingSetting::from_ord(node.get_cast_shadows_setting().ord());
                server.instance_geometry_set_cast_shadows_setting(instance, own);
                for surface in 0..node.get_surface_override_material_count().min(materials.len() as i32) {
                    let own = node.get_surface_override_material(surface).map_or(Rid::Invalid, |it| it.get_rid());
                    server.instance_set_surface_override_material(instance, surface, own);
                }
            }
            _ => server.instance_set_visible(instance, node.is_visible_in_tree()),
        }
    }
}

impl Drop for CulledMesh {
    fn drop(&mut self) {
        self.show();
    }
}
