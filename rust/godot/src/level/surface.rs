use godot::prelude::*;
use hammerite_world::{Hit, Part, Space};

use super::Nodes;
use super::contents::point_in_model;
use crate::document::{HammeriteBrush, HammeriteEntity, HammeriteFace, HammeritePatch, Store, handles};
use crate::engine::convert;
use crate::entity::Body;
use crate::types::NodeClass;
use std::sync::Arc;

/// In metres. Physics reports a hit up to a shape's margin away from the face.
const MAX_DISTANCE: f64 = 0.06;

/// The face or the patch at a point of the level, as `HammeriteMap3D.get_surface_at` returns it.
///
/// Use it to choose a footstep sound or a decal by the texture that a ray has hit.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteSurface {
    /// The texture's name, as the map spells it.
    #[var(no_set)]
    texture: GString,
    /// What the surface is made of, such as `metal` or `ladder`. It comes from the metadata `surface_type` of the
    /// texture's material, or else from the texture rules. It is empty if nothing names one.
    #[var(rename = type, no_set)]
    surface_type: StringName,
    /// The entity that holds the brush or the patch.
    #[var(no_set)]
    entity: Option<Gd<HammeriteEntity>>,
    /// The brush that was hit. It is null on a patch.
    #[var(no_set)]
    brush: Option<Gd<HammeriteBrush>>,
    /// The face that was hit. It is null on a patch.
    #[var(no_set)]
    face: Option<Gd<HammeriteFace>>,
    /// The patch that was hit. It is null on a brush.
    #[var(no_set)]
    patch: Option<Gd<HammeritePatch>>,
}

impl HammeriteSurface {
    fn new(store: &Arc<Store>, body: &Body, hit: Hit) -> Option<Gd<Self>> {
        let part = hit.part;
        let id = body.members.get(part.member()).copied().filter(|&id| store.entity(id).is_some())?;
        let entity: Gd<HammeriteEntity> = handles::get(store, id);
        let (brush, face, patch) = match part {
            Part::Face { brush, face, .. } => (HammeriteEntity::part::<HammeriteBrush>(&entity, brush), face, None),
            Part::Patch { patch, .. } => (None, 0, HammeriteEntity::part(&entity, patch)),
        };
        let face = brush.as_ref().and_then(|brush| brush.bind().get_faces().get(face));
        Some(Gd::from_object(Self {
            texture: body.model.geometry.texture(part).into(),
            surface_type: body.drawing.as_ref().map_or("", |(_, context)| hit.surface_type(&context.textures)).into(),
            entity: Some(entity),
            brush,
            face,
            patch,
        }))
    }

    /// `position` and `normal` are in global space.
    pub fn find(nodes: &Nodes, position: Vector3, normal: Vector3) -> Option<Gd<HammeriteSurface>> {
        let space = nodes.context.space;
        let entities =
            nodes.entities().into_iter().filter(|entity| entity.entity_type.factory.class != NodeClass::BrushArea);
        let hits = entities.filter_map(|entity| entity.host()).filter_map(|host| {
            let borrowed = host.body.borrow();
            let body = borrowed.as_ref()?;
            let (point, basis) = point_in_model(body, &host.active_node_3d()?, position)?;
            let normal = Space::map_direction((basis.transpose() * convert::vec3(normal)).normalize_or_zero());
            let hit = body.model.geometry.surface_at(point, normal, MAX_DISTANCE * space.units_per_meter)?;
            drop(borrowed);
            Some((hit, host))
        });
        let (hit, host) = hits.min_by(|a, b| a.0.mismatch.total_cmp(&b.0.mismatch))?;
        Self::new(&nodes.context.store, host.body.borrow().as_ref()?, hit)
    }
}
