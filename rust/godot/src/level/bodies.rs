//! Colliders to physics bodies and shapes.

use std::collections::HashMap;

use godot::classes::{
    AnimatableBody3D, Area3D, BoxShape3D, CollisionObject3D, CollisionShape3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use hammerite_world::rules::Contents;
use hammerite_world::{Collider, HullShape, SHAPES_PER_BODY};

use super::Level;
use super::meshes::Part;
use crate::convert;
use crate::entity::{Blueprint, Body, NodeClass};
use crate::settings::BodyOptions;

/// Godot's own `Shape3D.margin`.
const DEFAULT_MARGIN: f32 = 0.04;

struct Shapes {
    /// By size. A level has the same few boxes over and over.
    boxes: HashMap<[u32; 3], Gd<Shape3D>>,
    margin: f32,
}

impl Shapes {
    fn make(&mut self, shape: HullShape) -> Gd<Shape3D> {
        let mut made: Gd<Shape3D> = match shape {
            HullShape::Box(size) => {
                let cuboid = || {
                    let mut cuboid = BoxShape3D::new_gd();
                    cuboid.set_size(convert::vector(size));
                    cuboid.upcast()
                };
                self.boxes.entry(size.to_array().map(f32::to_bits)).or_insert_with(cuboid).clone()
            }
            HullShape::Convex(points) => {
                let mut convex = ConvexPolygonShape3D::new_gd();
                convex.set_points(&convert::vectors(points));
                convex.upcast()
            }
            HullShape::Triangles { corners, two_sided } => {
                let mut concave = ConcavePolygonShape3D::new_gd();
                concave.set_backface_collision_enabled(two_sided);
                concave.set_faces(&convert::vectors(corners));
                concave.upcast()
            }
        };
        if self.margin != DEFAULT_MARGIN {
            made.set_margin(self.margin);
        }
        made
    }
}

impl Level {
    /// The settings' layers give way to any that the node's script or scene has chosen; the type's do not.
    pub(super) fn set_layers(&self, node: &Gd<Node3D>, blueprint: &Blueprint, is_world: bool) {
        let Ok(mut node) = node.clone().try_cast::<CollisionObject3D>() else { return };
        let (options, kind) = (blueprint.body(&self.recipe, is_world), &blueprint.kind);
        if kind.collision_layer >= 0 || node.get_collision_layer() == 1 {
            node.set_collision_layer(options.layer);
        }
        if kind.collision_mask >= 0 || node.get_collision_mask() == 1 {
            node.set_collision_mask(options.mask);
        }
        if kind.collision_priority >= 0.0 || node.get_collision_priority() == 1.0 {
            node.set_collision_priority(options.priority);
        }
    }

    /// An entity's solid shapes are CollisionShape3D children of its own node. The rest go straight
    /// into bodies of their own, which is several times as fast, before those enter the tree.
    pub(super) fn bodies(
        &self,
        colliders: Vec<Collider>,
        options: &BodyOptions,
        class: NodeClass,
        is_world: bool,
        body: &mut Body,
    ) -> Vec<Part> {
        let mut shapes = Shapes { boxes: HashMap::new(), margin: options.margin };
        let (mut parts, mut own_count): (Vec<Part>, usize) = (Vec::new(), 0);
        for (place, Collider { contents, group, hulls }) in colliders.into_iter().enumerate() {
            let recipe = &self.recipe;
            let layer = match contents {
                Contents::PlayerClip if recipe.player_clip_layer != recipe.body.layer => recipe.player_clip_layer,
                Contents::MonsterClip => recipe.monster_clip_layer,
                _ if contents.is_liquid() => recipe.area_layer,
                _ => options.layer,
            };
            if layer == 0 && matches!(contents, Contents::PlayerClip | Contents::MonsterClip) {
                continue;
            }
            let has_room = class != NodeClass::BrushStatic || own_count + hulls.len() <= SHAPES_PER_BODY;
            let is_own =
                !is_world && class != NodeClass::Point && has_room && layer == options.layer && !contents.is_liquid();
            let mut holder = (!is_own).then(|| self.holder(contents, layer, options, class, place));
            for hull in hulls {
                let (shape, centre) = (shapes.make(hull.shape), convert::vector(hull.centre));
                if let Some(holder) = &mut holder {
                    let object = holder.clone();
                    let owner = holder.create_shape_owner(&object);
                    holder.shape_owner_set_transform(owner, Transform3D::IDENTITY.translated(centre));
                    holder.shape_owner_add_shape(owner, &shape);
                } else {
                    own_count += 1;
                    let mut node = CollisionShape3D::new_alloc();
                    node.set_name(&format!("Shape{own_count}"));
                    node.set_shape(&shape);
                    node.set_position(centre);
                    parts.push((node.upcast(), None));
                }
                body.shapes.push((shape, hull.sources.to_vec()));
            }
            parts.extend(holder.map(|holder| (holder.upcast(), group)));
        }
        parts
    }

    fn holder(
        &self,
        contents: Contents,
        layer: u32,
        options: &BodyOptions,
        class: NodeClass,
        place: usize,
    ) -> Gd<CollisionObject3D> {
        let name = format!("{contents:?}");
        let mut holder: Gd<CollisionObject3D> = if contents.is_liquid() {
            let mut area = Area3D::new_alloc();
            area.add_to_group(&name.to_lowercase());
            area.upcast()
        } else if class.moves() {
            let mut mover = AnimatableBody3D::new_alloc();
            mover.set_sync_to_physics(false);
            mover.upcast()
        } else {
            StaticBody3D::new_alloc().upcast()
        };
        holder.set_name(&format!("{name}{place}"));
        holder.set_collision_layer(layer);
        holder.set_collision_mask(if contents.is_liquid() { self.recipe.area_mask } else { options.mask });
        holder.set_collision_priority(options.priority);
        holder
    }
}
