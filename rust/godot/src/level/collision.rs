//! Makes the physics bodies and shapes of a model's colliders.

use std::sync::Arc;

use godot::classes::{
    AnimatableBody3D, Area3D, BoxShape3D, CollisionObject3D, CollisionShape3D, ConcavePolygonShape3D,
    ConvexPolygonShape3D, Shape3D, StaticBody3D,
};
use godot::prelude::*;
use hammerite_world::rules::Contents;
use hammerite_world::{Collider, Hull, HullShape, SHAPES_PER_BODY};
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::retire::retire;
use super::{Nodes, body_nodes};
use crate::engine::convert::{self, active};
use crate::engine::scheduler::Scheduler;
use crate::entity::{BodyNode, Host, ResolvedType, Solids};
use crate::settings::{BodyOptions, BuildSettings};
use crate::types::NodeClass;

/// Godot's own `Shape3D.margin`.
const DEFAULT_MARGIN: f32 = 0.04;

struct Shapes {
    /// A level has the same boxes and wedges over and over. It starts with the shapes of the chunks that are being
    /// replaced, as most will be wanted again.
    known: FxHashMap<HullShape, Gd<Shape3D>>,
    margin: f32,
    /// How many shapes are children of the entity's own node.
    own_count: usize,
}

impl Shapes {
    fn make(&mut self, hull: &Hull) -> Gd<Shape3D> {
        self.known.entry(hull.shape.clone()).or_insert_with(|| make_shape(&hull.shape, self.margin)).clone()
    }
}

fn make_shape(shape: &HullShape, margin: f32) -> Gd<Shape3D> {
    // The margin is set before the data, which Jolt would otherwise work through twice.
    let with_margin = |shape: &mut Shape3D| (margin != DEFAULT_MARGIN).then(|| shape.set_margin(margin));
    match shape {
        HullShape::Box(size) => {
            let mut cuboid = BoxShape3D::new_gd();
            with_margin(cuboid.upcast_mut());
            cuboid.set_size(convert::vector(*size));
            cuboid.upcast()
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

/// A layer that the node's script or scene has chosen overrides the settings, but not the entity's type.
pub(super) fn set_layers(node: &Gd<Node3D>, entity_type: &ResolvedType, settings: &BuildSettings, is_world: bool) {
    let Ok(mut node) = node.clone().try_cast::<CollisionObject3D>() else { return };
    let (options, definition) = (entity_type.body(settings, is_world), &entity_type.definition);
    if definition.collision_layer >= 0 || node.get_collision_layer() == 1 {
        node.set_collision_layer(options.layer);
    }
    if definition.collision_mask >= 0 || node.get_collision_mask() == 1 {
        node.set_collision_mask(options.mask);
    }
    if definition.collision_priority >= 0.0 || node.get_collision_priority() == 1.0 {
        node.set_collision_priority(options.priority);
    }
}

/// Brings a body's physics nodes up to date with its model, and leaves alone those that are.
pub(super) async fn update(nodes: &Nodes, host: &Host, class: NodeClass, scheduler: &Scheduler) {
    let Some((model, options, is_world, former)) =
        host.with_body(|body| (body.model.clone(), body.options, body.is_world, std::mem::take(&mut body.solids)))
    else {
        return;
    };
    let is_no_body = || host.node().is_some_and(|node| node.try_cast::<CollisionObject3D>().is_err());
    let class = if class == NodeClass::BrushStatic && is_no_body() { NodeClass::Point } else { class };
    let mut shapes = Shapes { known: FxHashMap::default(), margin: options.margin, own_count: 0 };
    let mut former: IndexMap<_, _> = former.into_iter().map(|it| (Arc::as_ptr(&it.colliders).addr(), it)).collect();
    let mut kept: Vec<_> =
        model.chunks.iter().map(|it| former.swap_remove(&Arc::as_ptr(&it.colliders).addr())).collect();
    // Most edits change a few shapes of one chunk, which is much quicker than making its bodies again.
    let changed: Vec<_> = model.chunks.iter().zip(&mut kept).filter(|(_, kept)| kept.is_none()).collect();
    if let (Ok([(chunk, kept)]), 1, true) = (<[_; 1]>::try_from(changed), former.len(), is_world)
        && replace_shapes(&mut former[0], &chunk.colliders, &mut shapes).is_some()
    {
        *kept = former.pop().map(|(_, solids)| solids);
    }
    for solids in former.into_values() {
        for (_, part) in &solids.parts {
            retire(&part.node);
        }
        let hulls = solids.colliders.iter().zip(solids.shapes).flat_map(|(it, shapes)| it.hulls.iter().zip(shapes));
        shapes.known.extend(hulls.map(|(hull, shape)| (hull.shape.clone(), shape)));
    }
    let mut first = 0;
    for (chunk, kept) in model.chunks.iter().zip(kept) {
        let name = |index: usize| format!("{:?}{}", chunk.colliders[index].contents, first + index);
        let is_new = kept.is_none();
        let mut solids = kept.unwrap_or_else(|| Solids {
            colliders: chunk.colliders.clone(),
            parts: Vec::new(),
            shapes: Vec::new(),
        });
        for (index, part) in solids.parts.iter_mut().filter(|_| is_world) {
            part.name = name(*index);
        }
        host.with_body(|body| {
            body.solids.push(solids);
            body.clear_caches();
        });
        for (index, collider) in chunk.colliders.iter().enumerate().filter(|_| is_new) {
            scheduler.yield_if_due().await;
            let (mut parts, made) =
                make_collider(collider, &nodes.context.settings, &options, class, is_world, &mut shapes);
            for part in parts.iter_mut().filter(|part| part.name.is_empty()) {
                part.name = name(index);
            }
            host.with_body(|body| {
                if let Some(solids) = body.solids.last_mut() {
                    solids.parts.extend(parts.iter().map(|part| (index, part.clone())));
                    solids.shapes.push(made);
                }
                body.clear_caches();
            });
            body_nodes::attach(nodes, host, &parts);
        }
        first += chunk.colliders.len();
    }
}

/// Gives the bodies of a chunk of the world the shapes that differ in `colliders`. If that is not possible or would be
/// slow, it changes nothing and returns `None`.
fn replace_shapes(solids: &mut Solids, colliders: &Arc<[Collider]>, shapes: &mut Shapes) -> Option<()> {
    /// Each change to a body in the tree takes time in proportion to all of its shapes.
    const MAX_CHANGES: usize = 4;
    let layout = |collider: &Collider| (collider.contents, collider.group, collider.hulls.len());
    if !solids.colliders.iter().map(layout).eq(colliders.iter().map(layout)) || solids.parts.len() != colliders.len() {
        return None;
    }
    let mut changes = Vec::new();
    for (index, part) in &solids.parts {
        let body = active(&part.node)?.try_cast::<CollisionObject3D>().ok()?;
        let hulls = solids.colliders[*index].hulls.iter().zip(&colliders[*index].hulls).enumerate();
        let differing = hulls.filter(|(_, (old, new))| old.centre != new.centre || old.shape != new.shape);
        changes.extend(differing.map(|(owner, (old, new))| (body.clone(), *index, owner, new, old.shape != new.shape)));
    }
    if changes.len() > MAX_CHANGES {
        return None;
    }
    // `make_collider` has given each hull a shape owner, whose id is the hull's index.
    for (mut body, index, owner, hull, has_other_shape) in changes {
        if has_other_shape {
            solids.shapes[index][owner] = shapes.make(hull);
            body.shape_owner_clear_shapes(owner as u32);
            body.shape_owner_add_shape(owner as u32, &solids.shapes[index][owner]);
        }
        body.shape_owner_set_transform(owner as u32, Transform3D::IDENTITY.translated(convert::vector(hull.centre)));
    }
    solids.colliders = colliders.clone();
    Some(())
}

/// An entity's solid shapes are CollisionShape3D children of its own node. The rest go straight
/// into bodies of their own, which is several times as fast, before those enter the tree.
fn make_collider(
    &Collider { contents, group, ref hulls }: &Collider,
    settings: &BuildSettings,
    options: &BodyOptions,
    class: NodeClass,
    is_world: bool,
    shapes: &mut Shapes,
) -> (Vec<BodyNode>, Vec<Gd<Shape3D>>) {
    let (mut parts, mut made) = (Vec::new(), Vec::new());
    let layer = match contents {
        Contents::PlayerClip if settings.player_clip_layer != settings.body.layer => settings.player_clip_layer,
        Contents::MonsterClip => settings.monster_clip_layer,
        _ if contents.is_area() => settings.area_layer,
        _ => options.layer,
    };
    if layer == 0 && matches!(contents, Contents::PlayerClip | Contents::MonsterClip) {
        return (parts, made);
    }
    let has_room = class != NodeClass::BrushStatic || shapes.own_count + hulls.len() <= SHAPES_PER_BODY;
    let is_own = !is_world && class != NodeClass::Point && has_room && layer == options.layer && !contents.is_area();
    let mut holder = (!is_own).then(|| make_body(contents, layer, settings, options, class));
    let object = holder.clone();
    for hull in hulls {
        let (shape, centre) = (shapes.make(hull), convert::vector(hull.centre));
        if let Some((holder, object)) = holder.as_mut().zip(object.as_ref()) {
            let owner = holder.create_shape_owner(object);
            holder.shape_owner_set_transform(owner, Transform3D::IDENTITY.translated(centre));
            holder.shape_owner_add_shape(owner, &shape);
        } else {
            shapes.own_count += 1;
            let mut node = CollisionShape3D::new_alloc();
            node.set_shape(&shape);
            node.set_position(centre);
            parts.push(BodyNode::new(node.upcast(), &format!("Shape{}", shapes.own_count), None));
        }
        made.push(shape);
    }
    parts.extend(holder.map(|holder| BodyNode::new(holder.upcast(), "", group)));
    (parts, made)
}

fn make_body(
    contents: Contents,
    layer: u32,
    settings: &BuildSettings,
    options: &BodyOptions,
    class: NodeClass,
) -> Gd<CollisionObject3D> {
    let mut holder: Gd<CollisionObject3D> = if contents.is_area() {
        let mut area = Area3D::new_alloc();
        area.add_to_group(contents.name());
        area.upcast()
    } else if class.moves() {
        let mut mover = AnimatableBody3D::new_alloc();
        mover.set_sync_to_physics(false);
        mover.upcast()
    } else {
        StaticBody3D::new_alloc().upcast()
    };
    holder.set_collision_layer(layer);
    holder.set_collision_mask(if contents.is_area() { settings.area_mask } else { options.mask });
    holder.set_collision_priority(options.priority);
    holder
}
