//! Conversions between Godot's types and those of the other crates.

use glam::{Mat3, Vec3};
use godot::prelude::*;
use hammerite_world::{Bounds, Space};

pub fn vector(v: Vec3) -> Vector3 {
    Vector3::new(v.x, v.y, v.z)
}

pub fn vec3(v: Vector3) -> Vec3 {
    Vec3::new(v.x, v.y, v.z)
}

pub fn vectors(all: impl IntoIterator<Item = Vec3>) -> PackedVector3Array {
    // The array is filled in one copy, because collecting into a packed array calls the engine for each element.
    all.into_iter().map(vector).collect::<Vec<_>>().as_slice().into()
}

pub fn basis(m: Mat3) -> Basis {
    Basis::from_cols(vector(m.x_axis), vector(m.y_axis), vector(m.z_axis))
}

pub fn mat3(basis: Basis) -> Mat3 {
    Mat3::from_cols(vec3(basis.col_a()), vec3(basis.col_b()), vec3(basis.col_c()))
}

pub fn affine(transform: Transform3D) -> glam::Affine3A {
    glam::Affine3A::from_mat3_translation(mat3(transform.basis), vec3(transform.origin))
}

pub fn precise_affine(transform: Transform3D) -> glam::DAffine3 {
    glam::DAffine3::from_mat3_translation(mat3(transform.basis).as_dmat3(), vec3(transform.origin).as_dvec3())
}

pub fn plane(plane: hammerite_map::Plane, space: Space) -> Plane {
    Plane { normal: vector(Space::direction(plane.normal)), d: (plane.distance / space.units_per_meter) as f32 }
}

pub fn aabb(bounds: Bounds, space: Space) -> Aabb {
    Aabb::new(vector(space.position(bounds.min)), vector(space.position(bounds.max - bounds.min)))
}

pub fn packed<S: AsRef<str>>(all: impl IntoIterator<Item = S>) -> PackedStringArray {
    all.into_iter().map(|text| GString::from(text.as_ref())).collect()
}

pub fn strings(all: &PackedStringArray) -> Vec<String> {
    all.as_slice().iter().map(GString::to_string).collect()
}

/// This is several times as fast as `to_string`, which formats each character.
pub fn string(name: &StringName) -> String {
    GString::from(name).chars().iter().collect()
}

/// The text of a String, a StringName or a NodePath.
pub fn text_of(value: &Variant) -> Option<String> {
    let is_text = matches!(value.get_type(), VariantType::STRING | VariantType::STRING_NAME | VariantType::NODE_PATH);
    is_text.then(|| value.stringify().chars().iter().collect())
}

/// Returns the items of an array of any type. Any other value has no items.
pub fn items(value: &Variant) -> Vec<Variant> {
    if value.get_type() != VariantType::ARRAY {
        return Vec::new();
    }
    value.try_to::<AnyArray>().map(|array| array.iter_shared().collect()).unwrap_or_default()
}

/// Returns an array's items, or a dictionary's keys and values, alternating.
pub fn contents(collection: &Variant) -> Vec<Variant> {
    match collection.get_type() {
        VariantType::ARRAY => items(collection),
        VariantType::DICTIONARY => collection
            .try_to::<AnyDictionary>()
            .iter()
            .flat_map(|it| it.iter_shared())
            .flat_map(<[_; 2]>::from)
            .collect(),
        _ => Vec::new(),
    }
}

/// Returns the object in `value`, if it is a `T` and has not been freed.
pub fn object_of<T: GodotClass + Inherits<Object>>(value: &Variant) -> Option<Gd<T>> {
    if value.get_type() != VariantType::OBJECT {
        return None;
    }
    Gd::try_from_instance_id(value.object_id_unchecked()?).ok()
}

/// Returns the object unless it has been freed. Even cloning the pointer of a freed object panics.
pub fn alive<T: GodotClass>(object: &Gd<T>) -> Option<Gd<T>> {
    object.is_instance_valid().then(|| object.clone())
}

/// Returns the node unless it has been freed or is queued for deletion.
pub fn active<T: Inherits<Object>>(node: &Gd<T>) -> Option<Gd<T>> {
    alive(node).filter(|node| !node.upcast_ref::<Object>().is_queued_for_deletion())
}

/// Returns `basis` without its scale, or `None` if it is degenerate or not finite.
pub fn rotation(basis: Basis) -> Option<Mat3> {
    let matrix = mat3(basis);
    let back = matrix.z_axis.try_normalize()?;
    let right = matrix.y_axis.cross(back).try_normalize()?;
    Some(Mat3::from_cols(right, back.cross(right), back))
}

/// The entries of a dictionary whose keys are text. Any other value has none.
pub fn text_entries(value: &Variant) -> Vec<(String, Variant)> {
    let contents = if value.get_type() == VariantType::DICTIONARY { contents(value) } else { Vec::new() };
    contents.as_chunks().0.iter().filter_map(|[key, value]| Some((text_of(key)?, value.clone()))).collect()
}
