use std::f32::consts::{PI, TAU};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::Host;
use crate::engine::convert::{self, vec3};
use crate::engine::script::name;

const CIRCLE_SEGMENTS: usize = 32;

/// Collects the lines and labels that entities draw for the mapper in one frame, in the map's space.
///
/// Your entity gets a buffer in `_draw_editor_gizmos`. All the lines are drawn in one draw call. To show gizmos in your
/// own tool, use `HammeriteGizmoView3D`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteGizmoBuffer {
    /// Whether the entity that is drawing is selected or under the pointer.
    #[var(get, set)]
    picked: PhantomVar<bool>,

    is_picked: Arc<AtomicBool>,
    pub shapes: GizmoShapes,
    /// The labels of the entities that the editor has not called in this frame.
    pub kept_labels: Vec<Arc<[GizmoLabel]>>,
}

pub type GizmoLabel = (Vector3, GString, Color);

#[derive(Default)]
pub struct GizmoShapes {
    /// Two for each line.
    points: Vec<Vector3>,
    colors: Vec<Color>,
    pub labels: Vec<GizmoLabel>,
}

impl GizmoShapes {
    pub fn add_line(&mut self, from: Vec3, to: Vec3, color: Color) {
        if from.is_finite() && to.is_finite() {
            self.points.extend([from, to].map(convert::vector));
            self.colors.extend([color; 2]);
        }
    }

    pub fn append(&mut self, other: &Self) {
        self.points.extend_from_slice(&other.points);
        self.colors.extend_from_slice(&other.colors);
        self.labels.extend_from_slice(&other.labels);
    }

    /// `None` if there are no lines.
    fn mesh_arrays(&self) -> Option<VarArray> {
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::MAX.to_index(), &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(self.points.as_slice()));
        arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(self.colors.as_slice()));
        (!self.points.is_empty()).then_some(arrays)
    }

    pub fn fill_mesh(&self, mesh: &mut Gd<ArrayMesh>) {
        set_lines(mesh, self.mesh_arrays());
    }
}

fn set_lines(mesh: &mut Gd<ArrayMesh>, arrays: Option<VarArray>) {
    mesh.clear_surfaces();
    if let Some(arrays) = arrays {
        mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
    }
}

/// Passes a buffer to one entity after another without binding it, because binding makes system calls.
pub struct GizmoPass {
    gizmos: [Variant; 1],
    is_picked: Arc<AtomicBool>,
}

impl GizmoPass {
    pub fn new(gizmos: &Gd<HammeriteGizmoBuffer>) -> Self {
        Self { gizmos: [gizmos.to_variant()], is_picked: gizmos.bind().is_picked.clone() }
    }

    pub fn draw(&self, host: &Host, is_picked: bool) {
        self.is_picked.store(is_picked, Ordering::Relaxed);
        host.hook(name!(c"_draw_editor_gizmos"), &self.gizmos);
    }
}

impl HammeriteGizmoBuffer {
    /// Draws a circle. The two `radii` are at right angles to each other.
    fn ring(&mut self, centre: Vec3, radii: (Vec3, Vec3), color: Color) {
        let point = |step: usize| {
            let (sin, cos) = (TAU * step as f32 / CIRCLE_SEGMENTS as f32).sin_cos();
            centre + radii.0 * cos + radii.1 * sin
        };
        for step in 0..CIRCLE_SEGMENTS {
            self.shapes.add_line(point(step), point(step + 1), color);
        }
    }
}

fn radii(axis: Vec3, radius: f32) -> (Vec3, Vec3) {
    let (a, b) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
    (a * radius, b * radius)
}

#[godot_api]
impl HammeriteGizmoBuffer {
    #[func]
    fn get_picked(&self) -> bool {
        self.is_picked.load(Ordering::Relaxed)
    }

    #[func]
    fn set_picked(&self, picked: bool) {
        self.is_picked.store(picked, Ordering::Relaxed);
    }

    /// Draws a straight line.
    #[func]
    fn draw_line(&mut self, from: Vector3, to: Vector3, #[opt(default = Color::WHITE)] color: Color) {
        self.shapes.add_line(vec3(from), vec3(to), color);
    }

    /// Draws the twelve edges of `aabb`, transformed by `transform`.
    #[func]
    fn draw_box(
        &mut self,
        aabb: Aabb,
        #[opt(default = Color::WHITE)] color: Color,
        #[opt(default = Transform3D::IDENTITY)] transform: Transform3D,
    ) {
        let corners: [Vec3; 8] = std::array::from_fn(|bits| {
            let [x, y, z] = [1, 2, 4].map(|bit| f32::from(bits & bit != 0));
            vec3(transform * convert::vector(vec3(aabb.position) + vec3(aabb.size) * Vec3::new(x, y, z)))
        });
        for (bits, bit) in
            (0..8).flat_map(|bits| [1, 2, 4].map(|bit| (bits, bit))).filter(|(bits, bit)| bits & bit == 0)
        {
            self.shapes.add_line(corners[bits], corners[bits | bit], color);
        }
    }

    /// Draws a circle around `axis`.
    #[func]
    fn draw_circle(
        &mut self,
        center: Vector3,
        axis: Vector3,
        radius: f32,
        #[opt(default = Color::WHITE)] color: Color,
    ) {
        self.ring(vec3(center), radii(vec3(axis), radius), color);
    }

    /// Draws a sphere as three circles, one around each axis.
    #[func]
    fn draw_sphere(&mut self, center: Vector3, radius: f32, #[opt(default = Color::WHITE)] color: Color) {
        for axis in Vec3::AXES {
            self.ring(vec3(center), radii(axis, radius), color);
        }
    }

    /// Draws a line with an arrowhead at `to`.
    #[func]
    fn draw_arrow(&mut self, from: Vector3, to: Vector3, #[opt(default = Color::WHITE)] color: Color) {
        const MAX_HEAD_LENGTH: f32 = 0.25;
        let (from, to) = (vec3(from), vec3(to));
        let head = (from - to).normalize_or_zero() * (from.distance(to) * 0.3).min(MAX_HEAD_LENGTH);
        let (a, b) = radii(head, head.length() * 0.4);
        self.shapes.add_line(from, to, color);
        for side in [a, b, -a, -b] {
            self.shapes.add_line(to, to + head + side, color);
        }
    }

    /// Draws the cone that a spotlight at `apex` reaches. `angle` is measured from the cone's axis to its edge, in
    /// radians. `length` is measured along that edge.
    #[func]
    fn draw_cone(
        &mut self,
        apex: Vector3,
        direction: Vector3,
        length: f32,
        angle: f32,
        #[opt(default = Color::WHITE)] color: Color,
    ) {
        let (apex, axis) = (vec3(apex), vec3(direction).normalize_or(Vec3::NEG_Z));
        let (sin, cos) = angle.abs().min(PI).sin_cos();
        let (centre, (a, b)) = (apex + axis * length * cos, radii(axis, length * sin));
        self.ring(centre, (a, b), color);
        for side in [a, b, -a, -b] {
            self.shapes.add_line(apex, centre + side, color);
        }
    }

    /// Draws plain text that faces the viewer, centred on `position`.
    #[func]
    fn draw_label(&mut self, position: Vector3, text: GString, #[opt(default = Color::WHITE)] color: Color) {
        if position.is_finite() {
            self.shapes.labels.push((position, text, color));
        }
    }

    /// Removes all lines and labels, ready for the next frame.
    #[func]
    fn clear(&mut self) {
        self.shapes.points.clear();
        self.shapes.colors.clear();
        self.shapes.labels.clear();
        self.kept_labels.clear();
    }

    /// Returns the number of lines.
    #[func]
    fn get_line_count(&self) -> i64 {
        self.shapes.points.len() as i64 / 2
    }

    /// Returns the two ends of each line.
    #[func]
    fn get_line_points(&self) -> PackedVector3Array {
        self.shapes.points.as_slice().into()
    }

    /// Returns the labels, as dictionaries with a `position`, a `text` and a `color`. With a `limit`, it returns only
    /// that many labels, and chooses those nearest to `near`.
    #[func]
    fn get_labels(
        &self,
        #[opt(default = Vector3::ZERO)] near: Vector3,
        #[opt(default = -1)] limit: i64,
    ) -> Array<VarDictionary> {
        let all = self.shapes.labels.iter().chain(self.kept_labels.iter().flat_map(|labels| &**labels));
        let mut labels: Vec<_> = all.map(|label| (vec3(near).distance_squared(vec3(label.0)), label)).collect();
        if let Some(limit) = usize::try_from(limit).ok().filter(|&limit| limit < labels.len()) {
            labels.select_nth_unstable_by(limit, |a, b| a.0.total_cmp(&b.0));
            labels.truncate(limit);
        }
        let entry = |(position, text, color): &GizmoLabel| vdict! { "position" => *position, "text" => text, "color" => *color };
        labels.into_iter().map(|(_, label)| entry(label)).collect()
    }

    /// Replaces the surfaces of `mesh` with one surface that holds all the lines, with vertex colours.
    #[func(gd_self)]
    fn fill_mesh(this: Gd<Self>, mesh: Option<Gd<ArrayMesh>>) {
        // The mesh emits `changed`, so the buffer is no longer bound by then.
        let arrays = this.bind().shapes.mesh_arrays();
        if let Some(mut mesh) = mesh {
            set_lines(&mut mesh, arrays);
        }
    }
}
