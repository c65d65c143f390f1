//! Moves meshes to and from Godot's navigation classes. All of this works on any thread.

use godot::classes::{NavigationMesh, NavigationMeshSourceGeometryData3D, NavigationServer3D};
use godot::prelude::*;
use hammerite_world::navigation::{Grid, Mesh, TileFaces};

use crate::engine::convert;
use crate::settings::RecastOptions;

/// Has Godot's baker find the walkable triangles of one tile.
pub fn find_floors(faces: &TileFaces, grid: &Grid, options: &RecastOptions) -> Mesh {
    let (mut mesh, mut source) = (options.new_mesh(grid), NavigationMeshSourceGeometryData3D::new_gd());
    mesh.set_filter_baking_aabb(Aabb::new(convert::vector(faces.min), convert::vector(faces.max - faces.min)));
    source.add_faces(&convert::vectors(faces.corners.iter().copied()), Transform3D::IDENTITY);
    NavigationServer3D::singleton().bake_from_source_geometry_data(&mesh, &source);
    let mut triangles = Vec::new();
    for polygon in (0..mesh.get_polygon_count()).map(|index| mesh.get_polygon(index)) {
        let corners = polygon.as_slice();
        triangles.extend((2..corners.len()).map(|last| [0, last - 1, last].map(|corner| corners[corner] as u32)));
    }
    Mesh { vertices: mesh.get_vertices().as_slice().iter().copied().map(convert::vec3).collect(), triangles }
}

/// A resource that a worker has made, and hands over to the main thread.
pub struct MeshResource(Gd<NavigationMesh>);

// SAFETY: this is the only reference to the resource, so one thread at a time uses it, and Godot counts references
// atomically.
#[allow(unsafe_code)]
unsafe impl Send for MeshResource {}

impl MeshResource {
    pub fn new(mesh: &Mesh) -> Self {
        let mut resource = NavigationMesh::new_gd();
        resource.set_vertices(&convert::vectors(mesh.vertices.iter().copied()));
        for triangle in &mesh.triangles {
            resource.add_polygon(&PackedInt32Array::from(triangle.map(|index| index as i32)));
        }
        Self(resource)
    }

    pub fn into_inner(self) -> Gd<NavigationMesh> {
        self.0
    }
}
