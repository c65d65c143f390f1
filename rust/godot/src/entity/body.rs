use std::cell::OnceCell;

use godot::classes::{MeshInstance3D, OccluderInstance3D, Shape3D};
use godot::prelude::*;
use hammerite_world::{Geometry, Space};

use crate::convert::{self, alive};
use crate::document::HammeriteEntity;

/// What was built of an entity's brushes and patches.
pub struct Body {
    pub geometry: Geometry,
    /// The entity of each of the geometry's members.
    pub members: Vec<Gd<HammeriteEntity>>,
    pub space: Space,
    pub mesh_instance: Option<Gd<MeshInstance3D>>,
    pub occluder: Option<Gd<OccluderInstance3D>>,
    /// Each with the brushes and curves that it stands for.
    pub shapes: Vec<(Gd<Shape3D>, Vec<usize>)>,
    /// Every node that was made for it, and its place while the entity's node is unturned.
    pub nodes: Vec<(Gd<Node3D>, Vector3)>,
    /// Undoes the turn that the entity's keys give its node, since brushes are drawn already turned.
    pub counter_turn: Basis,
    pub shape_array: OnceCell<Array<Gd<Shape3D>>>,
    pub metadata: OnceCell<VarDictionary>,
}

impl Body {
    pub fn pivot(&self) -> Vector3 {
        convert::vector(self.space.position(self.geometry.pivot))
    }

    /// Each part, and the transform that undoes its node's `turn`.
    pub fn stay_as_drawn(&mut self, turn: Basis) -> Vec<(Gd<Node3D>, Transform3D)> {
        self.counter_turn = turn.transposed();
        let undone = |place: Vector3| Transform3D::new(self.counter_turn, self.counter_turn * place);
        self.nodes.iter().filter_map(|(node, place)| Some((alive(node)?, undone(*place)))).collect()
    }

    pub fn shape_array(&self) -> Array<Gd<Shape3D>> {
        let all = || self.shapes.iter().map(|(shape, _)| shape.clone()).collect::<Array<_>>().into_read_only();
        self.shape_array.get_or_init(all).clone()
    }

    pub fn metadata(&self) -> VarDictionary {
        self.metadata.get_or_init(|| self.gather_metadata()).clone()
    }

    fn gather_metadata(&self) -> VarDictionary {
        let local = |point| self.space.position(point - self.geometry.pivot);
        let (mut names, mut ids) = (Vec::new(), std::collections::HashMap::new());
        let (mut textures, mut vertices, mut positions, mut normals) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut of_sources: Vec<Vec<i32>> = Vec::new();
        for face in self.geometry.faces() {
            let texture = *ids.entry(face.texture).or_insert_with(|| {
                names.push(face.texture);
                names.len() as i32 - 1
            });
            of_sources.resize(of_sources.len().max(face.source + 1), Vec::new());
            for [a, b, c] in face.triangles {
                of_sources[face.source].push(textures.len() as i32);
                textures.push(texture);
                vertices.extend([a, b, c].map(local));
                positions.push(local((a + b + c) / 3.0));
                normals.push(Space::direction((c - a).cross(b - a).normalize_or(face.normal)));
            }
        }
        let of_shape = |(_, sources): &(_, Vec<usize>)| {
            sources.iter().filter_map(|&source| of_sources.get(source)).flatten().copied().collect::<PackedInt32Array>()
        };
        vdict! {
            "texture_names" => &convert::packed(names),
            "textures" => &PackedInt32Array::from(textures),
            "vertices" => &convert::vectors(vertices),
            "positions" => &convert::vectors(positions),
            "normals" => &convert::vectors(normals),
            "shape_faces" => &self.shapes.iter().map(of_shape).collect::<Array<_>>(),
        }
    }
}
