//! Chooses which of the triangles near a decal it goes on, and cuts its pieces from them.

use glam::{DAffine2, DMat2, DMat3, DVec2, DVec3, Vec2};
use hammerite_map::Mapping;
use smallvec::{SmallVec, smallvec};

use super::triangle::{Piece, Triangle};
use super::{Centred, DISPLACEMENT_REACH, Decal, DecalReceiver, LARGEST_TEXEL, Overlay, REACH, Shape};
use crate::{Space, Surface, tangent};

/// Map units. As in the games, a centred decal goes on each face whose plane is this near its centre.
const CENTRED_DEPTH: f64 = 4.0;
/// Map units. No player fits under a curve that is less than this above a floor, so an overlay there is the curve's.
const HEADROOM: f64 = 64.0;
/// An image that is projected on a face at a smaller cosine than this would only be streaks.
const GRAZING: f64 = 0.1;
/// Metres in front of its face. The depth buffer of the Compatibility renderer resolves that at about 80 metres.
const LIFT: f32 = 0.008;

/// A convex part of a decal's outline, and the UVs in it.
struct Outline {
    corners: SmallVec<[DVec2; 4]>,
    to_uv: DAffine2,
}

/// How points of the map fall on a decal.
struct Projection<'a> {
    origin: DVec3,
    /// The rows give a point's place in the outlines, and its height.
    rows: [DVec3; 3],
    heights: [f64; 2],
    outlines: &'a [Outline],
}

impl Outline {
    /// The UVs are exact at the first three corners.
    fn new(corners: SmallVec<[DVec2; 4]>, [first, second, third]: [DVec2; 3]) -> Option<Self> {
        let sides = DMat2::from_cols(corners[1] - corners[0], corners[2] - corners[0]);
        let matrix = DMat2::from_cols(second - first, third - first) * sides.try_inverse()?;
        let to_uv = DAffine2::from_mat2_translation(matrix, first - matrix * corners[0]);
        to_uv.is_finite().then_some(Self { corners, to_uv })
    }

    /// A parallelogram is one outline. Any other shape is two triangles.
    fn of_quad(corners @ [a, b, c, d]: [DVec2; 4], uvs: [DVec2; 4]) -> Vec<Self> {
        if (a + c).abs_diff_eq(b + d, 1e-3) {
            return Self::new(corners.into(), [uvs[0], uvs[1], uvs[2]]).into_iter().collect();
        }
        let is_diagonal_inside = (c - a).perp_dot(b - a) * (c - a).perp_dot(d - a) < 0.0;
        let halves = if is_diagonal_inside { [[0, 1, 2], [0, 2, 3]] } else { [[1, 2, 3], [1, 3, 0]] };
        let half =
            |[a, b, c]: [usize; 3]| Self::new(smallvec![corners[a], corners[b], corners[c]], [uvs[a], uvs[b], uvs[c]]);
        halves.into_iter().filter_map(half).collect()
    }
}

impl Centred {
    /// Returns the image's texels in one map unit, across and down, on the plane of `triangle`.
    fn axes(self, triangle: &Triangle) -> [DVec3; 2] {
        let normal = triangle.normal;
        let in_plane = |axis: DVec3| axis - normal * normal.dot(axis);
        let upright = || {
            if normal.z.abs() > std::f64::consts::FRAC_1_SQRT_2 {
                let across = in_plane(DVec3::X).normalize();
                [across, across.cross(normal)]
            } else {
                let down = in_plane(DVec3::NEG_Z).normalize();
                [normal.cross(down), down]
            }
        };
        let of_texture = triangle.texture_axes.filter(|_| self.follows_texture).map(|axes| axes.map(in_plane));
        let [across, down] = of_texture
            .filter(|[across, down]| across.cross(*down).length().is_normal())
            .map_or_else(upright, |axes| axes.map(|axis| axis.clamp_length_min(LARGEST_TEXEL.recip())));
        let (sine, cosine) = self.angle.sin_cos();
        [across * cosine + down * sine, down * cosine - across * sine].map(|axis| axis / self.scale)
    }
}

impl Overlay {
    fn rows(&self) -> [DVec3; 3] {
        let DMat3 { x_axis, y_axis, z_axis } = self.basis.inverse().transpose();
        [x_axis, y_axis, z_axis]
    }
}

impl Decal {
    /// A quick test that leaves out most of the triangles in its bounds.
    pub(super) fn may_go_on(&self, triangle: &Triangle) -> bool {
        match &self.shape {
            Shape::Centred(_) => triangle.is_curved() || triangle.height(self.origin).abs() <= REACH + CENTRED_DEPTH,
            Shape::Overlay(overlay) => {
                let normal = overlay.basis.z_axis;
                let heights = DVec3::from(triangle.points.map(|point| normal.dot(point - self.origin)));
                let is_near = heights.min_element().max(-heights.max_element()) <= REACH + overlay.depth;
                triangle.normal.dot(normal) > GRAZING && (is_near || triangle.is_curved())
            }
        }
    }

    /// Returns the triangle that it was put on, and the nearest point of that.
    fn anchor<'a>(&self, triangles: &'a [Triangle]) -> Option<(&'a Triangle, DVec3)> {
        let measure = |triangle: &'a Triangle| {
            let nearest = triangle.nearest(self.origin);
            let (distance, reach) = match &self.shape {
                Shape::Centred(_) => (nearest.distance(self.origin), REACH),
                Shape::Overlay(overlay) => {
                    // The middle of an overlay may hang over the edge of its face.
                    let height = overlay.basis.z_axis.dot(nearest - self.origin).abs();
                    (height, if triangle.is_curved() { DISPLACEMENT_REACH } else { REACH })
                }
            };
            (distance <= reach).then_some((triangle, nearest))
        };
        let distance = |(_, nearest): &(_, DVec3)| nearest.distance_squared(self.origin);
        triangles.iter().filter_map(measure).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// Returns `None` if it does not go on `triangle`.
    fn projection<'a>(
        &self,
        triangle: &Triangle,
        (anchor, nearest): (&Triangle, DVec3),
        size: DVec2,
        outlines: &'a [Outline],
    ) -> Option<Projection<'a>> {
        match &self.shape {
            Shape::Centred(centred) => {
                let origin = self.origin - anchor.normal * anchor.height(self.origin);
                let cosine = triangle.normal.dot(anchor.normal);
                let (plane, depth, is_on_it) = if triangle.is_curved() {
                    (anchor, size.max_element() * centred.scale / 2.0, cosine > GRAZING)
                } else {
                    // The back of a thin wall stays clean.
                    (triangle, CENTRED_DEPTH, cosine > -0.5 && triangle.height(origin).abs() <= CENTRED_DEPTH)
                };
                let [across, down] = centred.axes(plane);
                let rows = [across, down, plane.normal];
                is_on_it.then_some(Projection { origin, rows, heights: [-depth, depth], outlines })
            }
            Shape::Overlay(overlay) => {
                let (normal, depth) = (overlay.basis.z_axis, overlay.depth);
                let shift = if anchor.is_curved() { 0.0 } else { normal.dot(nearest - self.origin) };
                let heights = match (triangle.is_curved(), anchor.is_curved()) {
                    (true, true) => [-DISPLACEMENT_REACH, DISPLACEMENT_REACH],
                    (true, false) => [-depth, HEADROOM],
                    (false, _) => [-depth, depth],
                };
                Some(Projection { origin: self.origin + normal * shift, rows: overlay.rows(), heights, outlines })
            }
        }
    }

    /// Returns a surface for each receiver and group that it goes on, with the receiver's index. It stays on one model.
    pub(super) fn paint(
        &self,
        size: DVec2,
        triangles: &[Triangle],
        receivers: &[DecalReceiver],
        space: Space,
    ) -> Vec<(usize, Surface)> {
        let Some(anchor) = self.anchor(triangles) else { return Vec::new() };
        let outlines = match &self.shape {
            Shape::Centred(_) => {
                let uvs = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y];
                Outline::of_quad(uvs.map(|uv| (uv - 0.5) * size), uvs)
            }
            Shape::Overlay(overlay) => Outline::of_quad(overlay.corners, overlay.uvs),
        };
        let (model, mut surfaces) = (receivers[anchor.0.receiver].model, Vec::<(usize, Surface)>::new());
        for triangle in triangles.iter().filter(|triangle| receivers[triangle.receiver].model == model) {
            let Some(projection) = self.projection(triangle, anchor, size, &outlines) else { continue };
            // The triangles of a receiver come together.
            let index = (surfaces.iter().enumerate().rev())
                .take_while(|(_, (receiver, _))| *receiver == triangle.receiver)
                .find(|(_, (_, surface))| surface.surface_key.group == triangle.surface_key.group)
                .map_or(surfaces.len(), |(index, _)| index);
            if index == surfaces.len() {
                surfaces.push((triangle.receiver, Surface::new(triangle.surface_key, 0)));
            }
            projection.cut(triangle, receivers[triangle.receiver].pivot, space, &mut surfaces[index].1);
        }
        surfaces.retain(|(_, surface)| !surface.indices.is_empty());
        surfaces
    }
}

impl Projection<'_> {
    /// Adds the pieces of `triangle` that the decal covers to `surface`.
    fn cut(&self, triangle: &Triangle, pivot: DVec3, space: Space, surface: &mut Surface) {
        /// Square map units.
        const SMALLEST_AREA: f64 = 1e-4;
        let projected = triangle.points.map(|point| DVec3::from(self.rows.map(|row| row.dot(point - self.origin))));
        let (flat, heights) = (projected.map(DVec3::truncate), DVec3::from(projected.map(|point| point.z)));
        let [points, normals] = [triangle.points, triangle.normals].map(|[a, b, c]| DMat3::from_cols(a, b, c));
        for outline in self.outlines {
            let mut piece = Piece::whole();
            piece.keep_inside(&outline.corners, flat);
            piece.keep(heights - self.heights[0]);
            piece.keep(self.heights[1] - heights);
            let corners: SmallVec<[DVec3; 10]> = piece.0.iter().map(|&weights| points * weights).collect();
            let area = |at: usize| (corners[at - 1] - corners[0]).cross(corners[at] - corners[0]).length() / 2.0;
            let fan: SmallVec<[usize; 8]> = (2..corners.len()).filter(|&at| area(at) > SMALLEST_AREA).collect();
            if fan.is_empty() {
                continue;
            }
            let first = surface.positions.len();
            surface.indices.extend(fan.iter().flat_map(|&at| [0, at - 1, at]).map(|corner| (first + corner) as i32));
            let gradient = |row: DVec2| (self.rows[0] * row.x + self.rows[1] * row.y).extend(0.0);
            let mapping =
                Mapping { u: gradient(outline.to_uv.matrix2.row(0)), v: gradient(outline.to_uv.matrix2.row(1)) };
            for (&weights, corner) in piece.0.iter().zip(corners) {
                let normal = (normals * weights).normalize_or(triangle.normal);
                let place = flat[0] * weights.x + flat[1] * weights.y + flat[2] * weights.z;
                let blend = |uv2s: [Vec2; 3]| (0..3).map(|at| uv2s[at] * weights[at] as f32).sum::<Vec2>();
                surface.positions.push(space.position(corner - pivot) + Space::direction(normal) * LIFT);
                surface.normals.push(Space::direction(normal));
                surface.tangents.push(tangent(&mapping, triangle.normal, normal));
                surface.uvs.push(outline.to_uv.transform_point2(place).as_vec2());
                surface.uv2s.extend(triangle.uv2s.map(blend));
            }
        }
    }
}
