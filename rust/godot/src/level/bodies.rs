//! Colliders to physics bodies and shapes.

use std::collections::HashMap;
use std::sync::Arc;

use godot::classes::{
    AnimatableBody3D, Area3D, BoxShape3D, CollisionObject3D, CollisionShape3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use hammerite_world::rules::Contents;
use hammerite_world::{Collider, Hull, HullShape, SHAPES_PER_BODY};

use super::{Level, retire};
use crate::convert;
use crate::entity::{Blueprint, Host, NodeClass, Part, Solids};
use crate::pace::Pace;
use crate::settings::BodyOptions;

/// Godot's own `Shape3D.margin`.
const DEFAULT_MARGIN: f32 = 0.04;

struct Shapes {
    /// By size. A level has the same few boxes over and over.
    boxes: HashMap<[u32; 3], Gd<Shape3D>>,
    /// Those of the chunks that are being replaced, by their hulls' centres. Most will be wanted again.
    spare: HashMap<[u32; 3], (HullShape, Gd<Shape3D>)>,
    margin: f32,
    /// How many are children of the entity's own node.
    own_count: usize,
}

impl Shapes {
    fn make(&mut self, hull: &Hull) -> Gd<Shape3D> {
        let key = |vector: glam::Vec3| vector.to_array().map(f32::to_bits);
        if let Some((_, spare)) = self.spare.get(&key(hull.centre)).filter(|(shape, _)| *shape == hull.shape) {
            return spare.clone();
        }
        let margin = self.margin;
        // Before the shape has its data, which Jolt would otherwise work through twice.
        let with_margin = |shape: &mut Shape3D| (margin != DEFAULT_MARGIN).then(|| shape.set_margin(margin));
        match &hull.shape {
            HullShape::Box(size) => {
                let cuboid = || {
                    let mut cuboid = BoxShape3D::new_gd();
                    with_margin(cuboid.upcast_mut());
                    cuboid.set_size(convert::vector(*size));
                    cuboid.upcast()
                };
                self.boxes.entry(key(*size)).or_insert_with(cuboid).clone()
            }
            HullShape::Convex(points) => {
                let mut convex = ConvexPolygonShape3D::new_gd();
                with_margin(convex.upcast_mut());
                convex.set_points(&convert::vectors(points.iter().copied()));
                convex.upcast()
            }
            HullShape::Triangles { corners, two_sided } => {
                let mut concave = ConcavePolygonShape3D::new_gd();
                with_margin(concave.upcast_mut());
                concave.set_backface_collision_enabled(*two_sided);
                concave.set_faces(&convert::vectors(corners.iter().copied()));
                concave.upcast()
            }
        }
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

    /// Brings a body's physics nodes up to date with its model, and leaves alone those that are.
    pub(super) async fn fit_solids(&self, host: &Host, class: NodeClass, pace: &Pace) {
        let Some((model, options, is_world, former)) =
            host.with_body(|body| (body.model.clone(), body.options, body.is_world, std::mem::take(&mut body.solids)))
        else {
            return;
        };
        let mut former: HashMap<_, _> = former.into_iter().map(|it| (Arc::as_ptr(&it.colliders).addr(), it)).collect();
        let kept: Vec<_> =
            model.chunks.iter().map(|chunk| former.remove(&Arc::as_ptr(&chunk.colliders).addr())).collect();
        let mut shapes = Shapes { boxes: HashMap::new(), spare: HashMap::new(), margin: options.margin, own_count: 0 };
        for solids in former.into_values() {
            solids.parts.iter().for_each(|(_, part)| retire(&part.node, false));
            let hulls = solids.colliders.iter().zip(solids.shapes).flat_map(|(it, shapes)| it.hulls.iter().zip(shapes));
            shapes.spare.extend(
                hulls.map(|(hull, shape)| (hull.centre.to_array().map(f32::to_bits), (hull.shape.clone(), shape))),
            );
        }
        let mut first = 0;
        for (chunk, kept) in model.chunks.iter().zip(kept) {
            let name = |place: usize| format!("{:?}{}", chunk.colliders[place].contents, first + place);
            let is_new = kept.is_none();
            let mut solids = kept.unwrap_or_else(|| Solids {
                colliders: chunk.colliders.clone(),
                parts: Vec::new(),
                shapes: Vec::new(),
            });
            for (place, part) in solids.parts.iter_mut().filter(|_| is_world) {
                part.name = name(*place);
            }
            host.with_body(|body| (body.solids.push(solids), body.note_change()));
            for (place, collider) in chunk.colliders.iter().enumerate().filter(|_| is_new) {
                pace.breathe().await;
                let (mut parts, made) = self.solidify_collider(collider, &options, class, is_world, &mut shapes);
                for part in parts.iter_mut().filter(|part| part.name.is_empty()) {
                    part.name = name(place);
                }
                host.with_body(|body| {
                    if let Some(solids) = body.solids.last_mut() {
                        solids.parts.extend(parts.iter().map(|part| (place, part.clone())));
                        solids.shapes.push(made);
                    }
                    body.note_change();
                });
                self.attach(host, &parts);
            }
            first += chunk.colliders.len();
        }
    }

    /// An entity's solid shapes are CollisionShape3D children of its own node. The rest go straight
    /// into bodies of their own, which is several times as fast, before those enter the tree.
    fn solidify_collider(
        &self,
        &Collider { contents, group, ref hulls }: &Collider,
        options: &BodyOptions,
        class: NodeClass,
        is_world: bool,
        shapes: &mut Shapes,
    ) -> (Vec<Part>, Vec<Gd<Shape3D>>) {
        let (mut parts, mut made, recipe) = (Vec::new(), Vec::new(), &self.recipe);
        let layer = match contents {
            Contents::PlayerClip if recipe.player_clip_layer != recipe.body.layer => recipe.player_clip_layer,
            Contents::MonsterClip => recipe.monster_clip_layer,
            _ if contents.is_liquid() => recipe.area_layer,
            _ => options.layer,
        };
        if layer == 0 && matches!(contents, Contents::PlayerClip | Contents::MonsterClip) {
            return (parts, made);
        }
        let has_room = class != NodeClass::BrushStatic || shapes.own_count + hulls.len() <= SHAPES_PER_BODY;
        let is_own =
            !is_world && class != NodeClass::Point && has_room && layer == options.layer && !contents.is_liquid();
        let mut holder = (!is_own).then(|| self.holder(contents, layer, options, class));
        for hull in hulls {
            let (shape, centre) = (shapes.make(hull), convert::vector(hull.centre));
            if let Some(holder) = &mut holder {
                let object = holder.clone();
                let owner = holder.create_shape_owner(&object);
                holder.shape_owner_set_transform(owner, Transform3D::IDENTITY.translated(centre));
                holder.shape_owner_add_shape(owner, &shape);
            } else {
                shapes.own_count += 1;
                let mut node = CollisionShape3D::new_alloc();
                node.set_shape(&shape);
                node.set_position(centre);
                parts.push(Part::new(node.upcast(), &format!("Shape{}", shapes.own_count), None));
            }
            made.push(shape);
        }
        parts.extend(holder.map(|holder| Part::new(holder.upcast(), "", group)));
        (parts, made)
    }

    fn holder(&self, contents: Contents, layer: u32, options: &BodyOptions, class: NodeClass) -> Gd<CollisionObject3D> {
        let mut holder: Gd<CollisionObject3D> = if contents.is_liquid() {
            let mut area = Area3D::new_alloc();
            area.add_to_group(&format!("{contents:?}").to_lowercase());
            area.upcast()
        } else if class.moves() {
            let mut mover = AnimatableBody3D::new_alloc();
            mover.set_sync_to_physics(false);
            mover.upcast()
        } else {
            StaticBody3D::new_alloc().upcast()
        };
        holder.set_collision_layer(layer);
        holder.set_collision_mask(if contents.is_liquid() { self.recipe.area_mask } else { options.mask });
        holder.set_collision_priority(options.priority);
        holder
    }
}
