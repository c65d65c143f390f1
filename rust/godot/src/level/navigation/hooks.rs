//! Asks an entity whether it stops agents, and which links it gives them.

use std::rc::Rc;

use glam::Vec3;
use godot::classes::navigation_mesh::ParsedGeometryType;
use godot::classes::{NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationServer3D, StaticBody3D};
use godot::prelude::*;
use hammerite_world::navigation::{LinkEnd, Obstacle, Shape};

use crate::engine::convert::{self, items};
use crate::engine::script::{is_true, name};
use crate::entity::Host;
use crate::level::contents::solid_layers;
use crate::level::nodes::BuiltEntity;

#[derive(Clone, Copy, PartialEq)]
pub struct LinkRequest {
    pub ends: [LinkEnd; 2],
    pub is_bidirectional: bool,
    pub travel_cost: f32,
    pub navigation_layers: u32,
    /// The entity's node.
    pub owner: InstanceId,
}

/// What an entity adds to the navigation mesh.
#[derive(Default, PartialEq)]
pub struct Contribution {
    pub obstacle: Option<Obstacle>,
    pub links: Vec<LinkRequest>,
}

/// An entity that may bear on the navigation mesh.
pub struct Participant {
    pub host: Rc<Host>,
    /// Whether it stops agents if its script does not say.
    is_static: bool,
    /// The static bodies of an entity that has no brushes, such as a prop.
    bodies: Vec<Gd<StaticBody3D>>,
    /// The faces of those bodies, in the node's space.
    colliders: Option<Shape>,
}

fn link_end(value: &Variant) -> Option<LinkEnd> {
    let finite = |point: Vector3| Some(convert::vec3(point)).filter(|point| point.is_finite());
    match value.get_type() {
        VariantType::VECTOR3 => finite(value.try_to().ok()?).map(LinkEnd::Point),
        VariantType::AABB => {
            let aabb = value.try_to::<Aabb>().ok()?.abs();
            Some(LinkEnd::Box([finite(aabb.position)?, finite(aabb.end())?]))
        }
        _ => None,
    }
}

fn link_request(value: &Variant, owner: InstanceId) -> Option<LinkRequest> {
    let fields = (value.get_type() == VariantType::DICTIONARY).then(|| value.try_to::<AnyDictionary>().ok())??;
    let field = |wanted: &str| {
        fields.iter_shared().find(|(key, _)| convert::text_of(key).as_deref() == Some(wanted)).map(|(_, value)| value)
    };
    let number = |key: &str| {
        let value = field(key).filter(|value| matches!(value.get_type(), VariantType::INT | VariantType::FLOAT))?;
        value.try_to_relaxed::<f64>().ok().filter(|number| number.is_finite())
    };
    Some(LinkRequest {
        ends: [link_end(&field("start")?)?, link_end(&field("end")?)?],
        is_bidirectional: field("bidirectional").is_none_or(|value| is_true(&value)),
        travel_cost: number("travel_cost").unwrap_or(1.0).clamp(0.0, 1e6) as f32,
        navigation_layers: number("navigation_layers").unwrap_or(1.0) as u32,
        owner,
    })
}

fn collect_static_bodies(node: Gd<Node>, found: &mut Vec<Gd<StaticBody3D>>) {
    for child in node.get_children().iter_shared() {
        collect_static_bodies(child, found);
    }
    found.extend(node.try_cast::<StaticBody3D>().ok().filter(|body| !body.is_class("AnimatableBody3D")));
}

/// Returns the faces of the static bodies at and under `node`, which must be in the tree.
fn parse_colliders(node: &Gd<Node3D>, collision_mask: u32) -> Option<Shape> {
    let (mut options, source) = (NavigationMesh::new_gd(), NavigationMeshSourceGeometryData3D::new_gd());
    options.set_parsed_geometry_type(ParsedGeometryType::STATIC_COLLIDERS);
    options.set_collision_mask(collision_mask);
    NavigationServer3D::singleton().parse_source_geometry_data(&options, &source, node);
    let (vertices, indices) = (source.get_vertices(), source.get_indices());
    // The faces have been through the node's global transform and back. Rounding lets a cached tile match them.
    let corner = |index: i32| {
        Some((Vec3::from_array(*vertices.as_slice().as_chunks().0.get(index as usize)?) * 256.0).round() / 256.0)
    };
    let clockwise = |&[a, b, c]: &[i32; 3]| Some([corner(a)?, corner(c)?, corner(b)?]);
    let triangles: Vec<_> = indices.as_slice().as_chunks().0.iter().filter_map(clockwise).collect();
    (!triangles.is_empty()).then(|| Shape::Triangles(triangles.into()))
}

/// Returns the transform from the space of `node`'s parent to the level's. It is made of local transforms, so that it
/// stays exactly the same while the level moves.
fn parent_to_level(node: &Gd<Node3D>, root: &Gd<Node3D>) -> Transform3D {
    let ancestors = std::iter::successors(node.get_parent_node_3d(), |node| node.get_parent_node_3d());
    ancestors.take_while(|it| it != root).fold(Transform3D::IDENTITY, |below, it| it.get_transform() * below)
}

impl Participant {
    /// Returns `None` for an entity that can neither stop agents nor give a link.
    pub fn new(entity: &BuiltEntity, collision_mask: u32) -> Option<Self> {
        let host = entity.host()?;
        let (node, is_world) = (host.active_node_3d()?, host.with_body(|body| body.is_world));
        let has_hook = [name!(c"_blocks_navigation"), name!(c"_get_navigation_links")].map(|it| node.has_method(it));
        let moves = entity.entity_type.factory.class.moves() || node.is_class("CharacterBody3D");
        let mut bodies = Vec::new();
        if is_world.is_none() && (!moves || has_hook[0]) {
            collect_static_bodies(node.clone().upcast(), &mut bodies);
        }
        let colliders = (!bodies.is_empty() && node.is_inside_tree()).then(|| parse_colliders(&node, collision_mask));
        let colliders = colliders.flatten();
        let may_be_solid = host.with_body(|body| !body.model.options.is_trigger).unwrap_or(colliders.is_some());
        let is_static = !moves && may_be_solid;
        (is_world != Some(true) && (is_static || has_hook.contains(&true))).then_some(Self {
            host,
            is_static,
            bodies,
            colliders,
        })
    }

    /// It calls the entity's script.
    pub fn contribution(&self, root: &Gd<Node3D>, collision_mask: u32) -> Contribution {
        let Some(owner) = self.host.active_node_3d().map(|node| node.instance_id()) else {
            return Contribution::default();
        };
        let links = self.host.hook(name!(c"_get_navigation_links"), &[]).map(|links| items(&links)).unwrap_or_default();
        let links = links.iter().filter_map(|link| link_request(link, owner)).collect();
        Contribution { obstacle: self.obstacle(root, collision_mask), links }
    }

    fn is_solid(&self, collision_mask: u32) -> bool {
        let of_bodies =
            || self.bodies.iter().filter_map(convert::active).fold(0, |all, it| all | it.get_collision_layer());
        let layers = |node| self.host.with_body(|body| solid_layers(body, &node)).unwrap_or_else(of_bodies);
        self.is_static && self.host.active_node_3d().is_some_and(|node| layers(node) & collision_mask != 0)
    }

    fn obstacle(&self, root: &Gd<Node3D>, collision_mask: u32) -> Option<Obstacle> {
        let answer = self.host.hook(name!(c"_blocks_navigation"), &[]);
        if !answer.map_or_else(|| self.is_solid(collision_mask), |answer| is_true(&answer)) {
            return None;
        }
        let brushes = self.host.with_body(|body| (Shape::Model(body.model.clone()), body.counter_rotation));
        let Some((shape, turn)) = brushes.or_else(|| Some((self.colliders.clone()?, Basis::IDENTITY))) else {
            let aabb = Some(self.host.get_aabb().abs()).filter(|aabb| aabb.is_finite())?;
            let shape = Shape::cuboid(convert::vec3(aabb.position), convert::vec3(aabb.end()));
            return Some(Obstacle { shape, transform: glam::Affine3A::IDENTITY });
        };
        let chosen = self.host.hook(name!(c"_get_navigation_transform"), &[]);
        let chosen = chosen.filter(|it| it.get_type() == VariantType::TRANSFORM3D).and_then(|it| it.try_to().ok());
        let node = self.host.active_node_3d().filter(|_| root.is_instance_valid())?;
        let placed = parent_to_level(&node, root) * chosen.unwrap_or_else(|| node.get_transform());
        let transform = convert::affine(placed * Transform3D::new(turn, Vector3::ZERO));
        (transform.is_finite() && transform.matrix3.determinant().is_normal()).then_some(Obstacle { shape, transform })
    }
}
