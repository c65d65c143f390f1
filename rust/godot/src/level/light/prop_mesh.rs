//! Reads a Godot mesh for the baker, and copies it with the UV2 of a lightmap.

use glam::{Vec2, Vec3A};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, Mesh};
use godot::meta::PackedElement;
use godot::obj::IndexEnum;
use godot::prelude::*;
use hammerite_light::{PropMesh, PropSurface, UnwrappedSurface};

use crate::engine::convert;

/// The arrays that a copy keeps. A mesh that needs any other gets no lightmap.
const COPIED: [ArrayType; 7] = {
    use ArrayType as A;
    [A::VERTEX, A::NORMAL, A::TANGENT, A::COLOR, A::TEX_UV, A::TEX_UV2, A::INDEX]
};

fn array<T: PackedElement>(arrays: &VarArray, kind: ArrayType) -> PackedArray<T> {
    arrays.get(kind.to_index()).and_then(|array| array.try_to().ok()).unwrap_or_default()
}

fn is_of_triangles(mesh: &Gd<Mesh>, surface: i32) -> bool {
    mesh.clone()
        .try_cast::<ArrayMesh>()
        .map_or(true, |it| it.surface_get_primitive_type(surface) == PrimitiveType::TRIANGLES)
}

/// Also returns whether [`copy`] would lose nothing of the mesh.
pub fn read(mesh: &Gd<Mesh>) -> (PropMesh, bool) {
    let mut can_be_copied = mesh
        .clone()
        .try_cast::<ArrayMesh>()
        .map_or_else(|other| other.is_class("PrimitiveMesh"), |it| it.get_blend_shape_count() == 0);
    let surface = |index: i32| {
        let arrays = if is_of_triangles(mesh, index) { mesh.surface_get_arrays(index) } else { VarArray::new() };
        let is_lost =
            |(at, array): (usize, Variant)| !array.is_nil() && !COPIED.iter().any(|kind| kind.to_index() == at);
        let vectors = |kind| {
            array::<Vector3>(&arrays, kind).as_slice().iter().map(|&it| Vec3A::from(convert::vec3(it))).collect()
        };
        let positions: Vec<Vec3A> = vectors(ArrayType::VERTEX);
        let indices: Vec<u32> = match array::<i32>(&arrays, ArrayType::INDEX).as_slice() {
            [] => (0..positions.len() as u32).collect(),
            indices => indices.iter().map(|&index| index as u32).collect(),
        };
        can_be_copied &= indices.len() >= 3 && !arrays.iter_shared().enumerate().any(is_lost);
        let uvs =
            array::<Vector2>(&arrays, ArrayType::TEX_UV).as_slice().iter().map(|uv| Vec2::new(uv.x, uv.y)).collect();
        PropSurface { positions, normals: vectors(ArrayType::NORMAL), uvs, triangles: indices.as_chunks().0.to_vec() }
    };
    (PropMesh::new((0..mesh.get_surface_count()).map(surface).collect()), can_be_copied)
}

/// Returns the entries of `vertices` in an array that has `stride` numbers for each vertex.
fn pick<T: PackedElement>(arrays: &VarArray, kind: ArrayType, stride: usize, vertices: &[u32]) -> Variant {
    let all = array::<T>(arrays, kind);
    let picked = vertices.iter().filter_map(|&vertex| all.as_slice().get(vertex as usize * stride..)?.get(..stride));
    let picked: Vec<T> = picked.flatten().cloned().collect();
    if picked.len() == vertices.len() * stride {
        PackedArray::from(picked.as_slice()).to_variant()
    } else {
        Variant::nil()
    }
}

/// Returns `None` if a surface has no triangle left, since the others would then get its material.
pub fn copy(mesh: &Gd<Mesh>, surfaces: &[UnwrappedSurface]) -> Option<Gd<ArrayMesh>> {
    let mut copy = ArrayMesh::new_gd();
    for (index, UnwrappedSurface { vertices, uv2s, triangles }) in (0..).zip(surfaces) {
        let (from, mut arrays) = (mesh.surface_get_arrays(index), VarArray::new());
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        let mut set = |kind: ArrayType, array: Variant| arrays.set(kind.to_index(), &array);
        let positions = pick::<Vector3>(&from, ArrayType::VERTEX, 1, vertices);
        set(ArrayType::VERTEX, Some(positions).filter(|it| !it.is_nil() && !triangles.is_empty())?);
        set(ArrayType::NORMAL, pick::<Vector3>(&from, ArrayType::NORMAL, 1, vertices));
        set(ArrayType::TANGENT, pick::<f32>(&from, ArrayType::TANGENT, 4, vertices));
        set(ArrayType::COLOR, pick::<Color>(&from, ArrayType::COLOR, 1, vertices));
        set(ArrayType::TEX_UV, pick::<Vector2>(&from, ArrayType::TEX_UV, 1, vertices));
        set(
            ArrayType::TEX_UV2,
            uv2s.iter().map(|uv| Vector2::new(uv.x, uv.y)).collect::<PackedVector2Array>().to_variant(),
        );
        set(
            ArrayType::INDEX,
            triangles.iter().flatten().map(|&corner| corner as i32).collect::<PackedInt32Array>().to_variant(),
        );
        copy.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        copy.surface_set_material(index, mesh.surface_get_material(index).as_ref());
    }
    Some(copy)
}
