use std::cell::OnceCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::{CollisionShape3D, MeshInstance3D, OccluderInstance3D, Shape3D};
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_light::PageId;
use hammerite_map::GroupId;
use hammerite_world::{Collider, Context, Drawing, Model, Space, SurfaceKey};

use super::Host;
use crate::engine::convert::{self, alive};
use crate::settings::BodyOptions;

/// The meshes and shapes that were built from an entity's brushes and patches.
pub struct Body {
    pub model: Arc<Model>,
    /// The entity of each of the model's members.
    pub members: Vec<EntityId>,
    pub space: Space,
    pub options: BodyOptions,
    pub is_world: bool,
    /// The geometry that the meshes show.
    pub drawing: Option<(Arc<Drawing>, Arc<Context>)>,
    /// The lightmap that the meshes read.
    pub lightmap: Option<Rid>,
    pub meshes: Vec<Meshes>,
    /// All of the world's chunks in one mesh, once a script has asked for that.
    pub joined: Option<JoinedMesh>,
    pub occluder: Option<BodyNode>,
    /// Casts the shadow of the faces that nothing can reach.
    pub shell: Option<BodyNode>,
    /// The physics nodes of each of the model's chunks.
    pub solids: Vec<Solids>,
    /// Cancels the rotation that the entity's keys give its node, because a map stores brushes already rotated.
    pub counter_rotation: Basis,
    shape_array: OnceCell<Array<Gd<Shape3D>>>,
    metadata: OnceCell<VarDictionary>,
}

/// A node made for a body. A script may free the node, and from then on it cannot be cloned.
#[derive(Clone)]
pub struct BodyNode {
    pub node: Gd<Node3D>,
    pub name: String,
    /// The name that it had when it was last put in its place among its siblings.
    pub arranged_as: String,
    /// The group whose node should hold it.
    pub group: Option<GroupId>,
    /// The node's position while the entity's node is not rotated.
    position: Vector3,
}

/// The mesh nodes of one chunk, or of all together.
pub struct Meshes {
    /// The identities of the chunks that these meshes show. The body's drawing holds those chunks.
    pub identity: Vec<usize>,
    /// Their page of the lightmap, which lasts as long as this does.
    pub page: Option<Rc<PageId>>,
    pub parts: Vec<BodyNode>,
    /// One for each part.
    pub sources: Vec<Rc<MeshSource>>,
}

/// What it takes to give a mesh node another style.
pub struct MeshSource {
    pub mesh: InstanceId,
    /// One for each surface.
    pub surface_keys: Vec<SurfaceKey>,
    pub shadows: ShadowCastingSetting,
}

impl Meshes {
    /// The nodes that have not been freed.
    pub fn living(&self) -> impl Iterator<Item = (Gd<MeshInstance3D>, Rc<MeshSource>)> {
        let with_source = self.parts.iter().zip(&self.sources);
        with_source.filter_map(|(part, source)| Some((alive(&part.node)?.try_cast().ok()?, source.clone())))
    }
}

/// A node outside the tree, which is freed with this unless a script has given it a parent.
pub struct JoinedMesh(pub Gd<MeshInstance3D>);

impl Drop for JoinedMesh {
    fn drop(&mut self) {
        if let Some(node) = alive(&self.0).filter(|node| node.get_parent().is_none()) {
            node.free();
        }
    }
}

/// The physics nodes of one chunk.
pub struct Solids {
    pub colliders: Arc<[Collider]>,
    /// Each node, with the index of its collider.
    pub parts: Vec<(usize, BodyNode)>,
    /// One shape for each hull of each collider. A collider that was not built has none.
    pub shapes: Vec<Vec<Gd<Shape3D>>>,
}

impl BodyNode {
    pub fn new(node: Gd<Node3D>, name: &str, group: Option<GroupId>) -> Self {
        Self { position: node.get_position(), node, name: name.to_owned(), arranged_as: String::new(), group }
    }
}

impl Host {
    /// `change` must not call scripts.
    pub fn with_body<R>(&self, change: impl FnOnce(&mut Body) -> R) -> Option<R> {
        self.body.borrow_mut().as_mut().map(change)
    }

    /// Returns the node that draws the walls. For a world of several chunks, that is a copy which is not drawn.
    pub fn mesh_instance(&self) -> Option<Gd<MeshInstance3D>> {
        let drawing = self.body.borrow().as_ref().filter(|body| body.is_world).and_then(|body| body.drawing.clone());
        let Some((drawing, context)) = drawing.filter(|(drawing, _)| drawing.faces.len() > 1) else {
            let body = self.body.borrow();
            return alive(&body.as_ref()?.meshes.iter().flat_map(|it| &it.parts).next()?.node)?.try_cast().ok();
        };
        if let Some(known) = self.with_body(|body| alive(&body.joined.as_ref()?.0))? {
            return Some(known);
        }
        let joined = self.level()?.0.joined_mesh(&drawing, &context, &self.with_body(|body| body.options)?)?;
        self.with_body(|body| body.joined = Some(JoinedMesh(joined.clone())));
        Some(joined)
    }

    /// The nodes of its shapes. A shape that is in a body of its own has none.
    pub fn collision_shapes(&self) -> Array<Gd<CollisionShape3D>> {
        let body = self.body.borrow();
        let parts = body.iter().flat_map(|body| &body.solids).flat_map(|solids| &solids.parts);
        parts.filter_map(|(_, part)| alive(&part.node)?.try_cast().ok()).collect()
    }

    pub fn occluder(&self) -> Option<Gd<OccluderInstance3D>> {
        alive(&self.body.borrow().as_ref()?.occluder.as_ref()?.node)?.try_cast().ok()
    }
}

impl Body {
    /// Makes a body that has no nodes yet.
    pub fn new(model: Arc<Model>, members: Vec<EntityId>, space: Space, options: BodyOptions, is_world: bool) -> Self {
        Self {
            model,
            members,
            space,
            options,
            is_world,
            drawing: None,
            lightmap: None,
            meshes: Vec::new(),
            joined: None,
            occluder: None,
            shell: None,
            solids: Vec::new(),
            counter_rotation: Basis::IDENTITY,
            shape_array: OnceCell::new(),
            metadata: OnceCell::new(),
        }
    }

    /// Clears the cached `shapes` and `mesh_metadata` that scripts see.
    pub fn clear_caches(&mut self) {
        (self.shape_array, self.metadata) = Default::default();
    }

    pub fn parts(&self) -> impl Iterator<Item = &BodyNode> {
        let solids = self.solids.iter().flat_map(|solids| &solids.parts).map(|(_, part)| part);
        self.meshes.iter().flat_map(|meshes| &meshes.parts).chain(&self.occluder).chain(&self.shell).chain(solids)
    }

    /// In the same order as [`Self::parts`].
    pub fn parts_mut(&mut self) -> impl Iterator<Item = &mut BodyNode> {
        let solids = self.solids.iter_mut().flat_map(|solids| &mut solids.parts).map(|(_, part)| part);
        let meshes = self.meshes.iter_mut().flat_map(|meshes| &mut meshes.parts);
        meshes.chain(&mut self.occluder).chain(&mut self.shell).chain(solids)
    }

    /// Returns each shape, with the indices of the brushes and curves that it was made from.
    fn shapes(&self) -> impl Iterator<Item = (&Gd<Shape3D>, impl Iterator<Item = usize>)> {
        self.solids.iter().zip(&self.model.chunks).flat_map(|(solids, chunk)| {
            let hulls =
                solids.shapes.iter().zip(&*solids.colliders).flat_map(|(shapes, it)| shapes.iter().zip(&it.hulls));
            hulls.map(|(shape, hull)| {
                (shape, hull.primitives.iter().filter_map(|&index| chunk.primitives.get(index).copied()))
            })
        })
    }

    pub fn pivot(&self) -> Vector3 {
        convert::vector(self.space.position(self.model.geometry.pivot))
    }

    /// Returns each node of the body, with the transform that cancels the entity's `rotation`.
    pub fn counter_rotate(&mut self, rotation: Basis) -> Vec<(Gd<Node3D>, Transform3D)> {
        self.counter_rotation = rotation.transposed();
        let undone = |position: Vector3| Transform3D::new(self.counter_rotation, self.counter_rotation * position);
        self.parts().filter_map(|part| Some((alive(&part.node)?, undone(part.position)))).collect()
    }

    pub fn shape_array(&self) -> Array<Gd<Shape3D>> {
        let all = || self.shapes().map(|(shape, _)| shape.clone()).collect::<Array<_>>().into_read_only();
        self.shape_array.get_or_init(all).clone()
    }

    pub fn metadata(&self) -> VarDictionary {
        self.metadata.get_or_init(|| self.gather_metadata()).clone()
    }

    fn gather_metadata(&self) -> VarDictionary {
        let local = |point| self.space.position(point - self.model.geometry.pivot);
        let (mut names, mut ids) = (Vec::new(), HashMap::new());
        let (mut textures, mut vertices, mut positions, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut of_primitives: Vec<Vec<i32>> = Vec::new();
        for face in self.model.geometry.faces() {
            let texture = *ids.entry(face.texture).or_insert_with(|| {
                names.push(face.texture);
                names.len() as i32 - 1
            });
            of_primitives.resize(of_primitives.len().max(face.primitive + 1), Vec::new());
            for [a, b, c] in face.triangles {
                of_primitives[face.primitive].push(textures.len() as i32);
                textures.push(texture);
                vertices.extend([a, b, c].map(local));
                positions.push(local((a + b + c) / 3.0));
                normals.push(Space::direction((c - a).cross(b - a).normalize_or(face.normal)));
            }
        }
        let of_shapes = self.shapes().map(|(_, primitives)| {
            primitives
                .filter_map(|primitive| of_primitives.get(primitive))
                .flatten()
                .copied()
                .collect::<PackedInt32Array>()
        });
        vdict! {
            "texture_names" => &convert::packed(names),
            "textures" => &PackedInt32Array::from(textures),
            "vertices" => &convert::vectors(vertices),
            "positions" => &convert::vectors(positions),
            "normals" => &convert::vectors(normals),
            "shape_faces" => &of_shapes.collect::<Array<_>>(),
        }
    }
}
