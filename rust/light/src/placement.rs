//! Finds the sample position of each texel of a chart.
//!
//! A texel at the edge of a polygon may lie outside it. If that position is visible from the polygon, it is sampled
//! there and shared with the neighbouring polygon, so there is no seam. If it is behind a wall, it is sampled on the
//! polygon, so no light bleeds through.

use glam::{DVec3, UVec2, Vec2, Vec3A};
use hammerite_world::{DrawnFace, FaceShape, Space};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Scene;
use crate::chart::{BORDER, Chart};
use crate::tracer::{ShadowCache, Tracer};

/// Metres that a luxel keeps from the edge of its polygon, and from walls.
const CLEARANCE: f32 = 0.02;
/// Only this many coincident texels are tried for sharing. Only a pile of faces has more.
const MAX_SHARERS: usize = 8;

/// A position on a surface, with its normals.
#[derive(Clone, Copy)]
pub struct SurfacePoint {
    pub position: Vec3A,
    /// The smoothed normal that is used for shading.
    pub normal: Vec3A,
    /// The geometric normal of the surface.
    pub flat: Vec3A,
}

/// A texel that its chart's polygon can sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Texel {
    /// The plane, the row and the column. Texels with equal sites are at the same position.
    pub site: [i32; 3],
    /// The texel's distance outside the polygon, as the bits of an `f32` so that it can be sorted.
    outside: u32,
    pub chart: u32,
    pub at: [u16; 2],
}

pub enum TexelSample {
    At(SurfacePoint),
    /// The texel shares the sample of the texel that is this many entries earlier.
    SameAs(usize),
}

/// A flat chart's polygon: for each edge, the direction out of it and the distance along that.
struct Outline {
    edges: SmallVec<[(Vec2, f32); 6]>,
    centre: Vec2,
}

impl Outline {
    fn new(corners: &[Vec2]) -> Self {
        let centre = corners.iter().sum::<Vec2>() / corners.len().max(1) as f32;
        let edge = |(&from, &to): (&Vec2, &Vec2)| {
            let out = (to - from).try_normalize()?.perp();
            let out = if out.dot(centre - from) > 0.0 { -out } else { out };
            Some((out, out.dot(from)))
        };
        Self { edges: corners.iter().zip(corners.iter().cycle().skip(1)).filter_map(edge).collect(), centre }
    }

    /// Returns how far outside the polygon the texel is, or `None` if bilinear filtering never reads it.
    fn reaches(&self, texel: Vec2) -> Option<f32> {
        self.edges.iter().try_fold(0.0, |outside: f32, &(out, distance)| {
            let height = out.dot(texel) - distance;
            (height < out.abs().element_sum() - 1e-3).then_some(outside.max(height))
        })
    }

    /// A point near `texel` that is well inside.
    fn anchor(&self, texel: Vec2, clearance: f32) -> Vec2 {
        let room = |&(out, distance): &(Vec2, f32)| distance - out.dot(self.centre);
        let clearance = self.edges.iter().map(room).fold(clearance * 2.0, f32::min) / 2.0;
        let push = |point: Vec2, &(out, distance): &(Vec2, f32)| {
            point - out * (out.dot(point) - distance + clearance).max(0.0)
        };
        let near = self.edges.iter().fold(texel, push);
        // In a sharp corner, one push undoes another.
        let fraction = |edge: &(Vec2, f32)| {
            let way = edge.0.dot(near - self.centre);
            if way > 0.0 { (room(edge) - clearance) / way } else { 1.0 }
        };
        self.centre.lerp(near, self.edges.iter().map(fraction).fold(1.0, f32::min))
    }
}

/// The weights of a triangle's corners at `point`.
fn weights([a, b, c]: [Vec2; 3], point: Vec2) -> Vec3A {
    let [a, b, c] = [a - point, b - point, c - point];
    let areas = Vec3A::new(b.perp_dot(c), c.perp_dot(a), a.perp_dot(b));
    Some(areas / areas.element_sum()).filter(|weights| weights.is_finite()).unwrap_or(Vec3A::splat(-1.0))
}

fn direction(of_map: DVec3) -> Vec3A {
    Vec3A::from(Space::direction(of_map)).normalize_or(Vec3A::Y)
}

fn blend(values: &[DVec3], corners: [u32; 3], weights: Vec3A) -> DVec3 {
    let weights = weights.max(Vec3A::ZERO).as_dvec3() + 1e-12;
    (0..3).map(|at| values[corners[at] as usize] * weights[at]).sum::<DVec3>() / weights.element_sum()
}

pub struct LuxelPlacer<'a> {
    pub scene: &'a Scene,
    pub tracer: &'a Tracer,
    pub drawn_faces: &'a [&'a DrawnFace<'a>],
    pub charts: &'a [Chart],
    /// Metres.
    pub luxel: f32,
}

impl LuxelPlacer<'_> {
    /// Returns each texel that is sampled, and its sample position.
    pub fn sample_texels(&self) -> (Vec<Texel>, Vec<TexelSample>) {
        let (mut planes, count) = (FxHashMap::default(), self.charts.len());
        let plane = |(chart_index, chart): (usize, &Chart)| match chart
            .grid
            .filter(|_| self.drawn_faces[chart_index].normals.is_empty())
        {
            Some(grid) => *planes.entry(grid.plane_key).or_insert(chart_index as i32),
            None => chart_index as i32,
        };
        let planes: Vec<i32> = self.charts.iter().enumerate().map(plane).collect();
        let outline = |(drawn_face, chart): (&&DrawnFace, &Chart)| match drawn_face.shape {
            FaceShape::Flat { corners, .. } => Outline::new(&chart.coords[..corners]),
            FaceShape::Curved { .. } => Outline::new(&[]),
        };
        let outlines: Vec<Outline> = self.drawn_faces.par_iter().zip(self.charts).map(outline).collect();
        let is_flat = |chart_index: &usize| self.charts[*chart_index].grid.is_some();
        let flat = (0..count).into_par_iter().filter(is_flat);
        let mut texels: Vec<Texel> = flat
            .flat_map_iter(|chart_index| self.texels(chart_index, planes[chart_index], &outlines[chart_index]))
            .collect();
        texels.par_sort_unstable();
        let sites = texels.par_chunk_by(|a, b| a.site == b.site);
        let mut lit: Vec<TexelSample> = sites.flat_map_iter(|site| self.share_samples(site, &outlines)).collect();
        let curved = (0..count).into_par_iter().filter(|chart_index| !is_flat(chart_index));
        let (more, surface_points): (Vec<Texel>, Vec<SurfacePoint>) =
            curved.flat_map_iter(|chart_index| self.on_curve(chart_index)).unzip();
        texels.extend(more);
        lit.extend(surface_points.into_iter().map(TexelSample::At));
        (texels, lit)
    }

    fn texels<'a>(&'a self, chart_index: usize, plane: i32, outline: &'a Outline) -> impl Iterator<Item = Texel> + 'a {
        let chart = &self.charts[chart_index];
        let first = chart.grid.map(|grid| grid.first.as_ivec2()).unwrap_or_default();
        let inner = (BORDER..chart.size.y - BORDER)
            .flat_map(|y| (BORDER..chart.size.x - BORDER).map(move |x| UVec2::new(x, y)));
        inner.filter_map(move |at| {
            let (outside, site) = (outline.reaches(at.as_vec2())?.to_bits(), first.wrapping_add(at.as_ivec2()));
            Some(Texel {
                site: [plane, site.y, site.x],
                outside,
                chart: chart_index as u32,
                at: at.as_u16vec2().into(),
            })
        })
    }

    /// Chooses the samples of the coincident texels in `site`, which are sorted with the innermost first.
    fn share_samples(&self, site: &[Texel], outlines: &[Outline]) -> SmallVec<[TexelSample; 2]> {
        let mut lit: SmallVec<[TexelSample; 2]> = SmallVec::new();
        for (number, texel) in site.iter().enumerate() {
            let chart_index = texel.chart as usize;
            let (drawn_face, chart, at) =
                (self.drawn_faces[chart_index], &self.charts[chart_index], Vec2::from(texel.at.map(f32::from)));
            let (Some(grid), &FaceShape::Flat { plane, .. }) = (chart.grid, &drawn_face.shape) else { continue };
            let position = |at: Vec2| {
                self.scene.position(grid.corner + grid.steps[0] * f64::from(at.x) + grid.steps[1] * f64::from(at.y))
            };
            let (inside, flat) = (outlines[chart_index].anchor(at, CLEARANCE / self.luxel), direction(plane.normal));
            let (anchor, ray_bias) = (position(inside), flat * self.tracer.ray_bias);
            let sees = |point: Vec3A| {
                let Some(way) = (point - anchor).try_normalize().filter(|_| point.distance_squared(anchor) > 1e-8)
                else {
                    return true;
                };
                self.tracer.is_clear(
                    anchor + ray_bias,
                    point + ray_bias + way * CLEARANCE / 2.0,
                    &mut ShadowCache::default(),
                )
            };
            let is_shared = |other: &TexelSample| matches!(other, TexelSample::At(surface) if sees(surface.position));
            lit.push(match lit.iter().take(MAX_SHARERS).position(is_shared) {
                Some(other) => TexelSample::SameAs(number - other),
                None => {
                    let position = Some(position(at)).filter(|&exact| sees(exact)).unwrap_or(anchor);
                    let weigh =
                        |&corners: &[u32; 3]| (corners, weights(corners.map(|at| chart.coords[at as usize]), inside));
                    let smoothed = drawn_face.triangles.iter().filter(|_| !drawn_face.normals.is_empty()).map(weigh);
                    let best = smoothed.max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element()));
                    let normal =
                        best.map_or(flat, |(corners, weights)| direction(blend(&drawn_face.normals, corners, weights)));
                    TexelSample::At(SurfacePoint { position, normal, flat })
                }
            });
        }
        lit
    }

    fn on_curve(&self, chart_index: usize) -> Vec<(Texel, SurfacePoint)> {
        let (drawn_face, chart, mut found) = (self.drawn_faces[chart_index], &self.charts[chart_index], Vec::new());
        let (low, high) = (UVec2::splat(BORDER), chart.size - 1 - BORDER);
        let clearance = (CLEARANCE / self.luxel).min(0.25);
        let mut is_found = vec![false; chart.area() as usize];
        for &corners in &drawn_face.triangles {
            let coords = corners.map(|corner| chart.coords[corner as usize]);
            let [min, max] = [Vec2::min, Vec2::max].map(|pick| pick(pick(coords[0], coords[1]), coords[2]));
            let (from, to) = (min.floor().as_uvec2().max(low), max.ceil().as_uvec2().min(high));
            for at in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| UVec2::new(x, y))) {
                let weights =
                    weights(coords, at.as_vec2().max(low.as_vec2() + clearance).min(high.as_vec2() - clearance));
                if weights.min_element() >= -1e-4
                    && !std::mem::replace(&mut is_found[(at.y * chart.size.x + at.x) as usize], true)
                {
                    let [a, b, c] = corners.map(|corner| drawn_face.points[corner as usize]);
                    let (position, normal) =
                        (blend(&drawn_face.points, corners, weights), blend(&drawn_face.normals, corners, weights));
                    let surface = SurfacePoint {
                        position: self.scene.position(position),
                        normal: direction(normal),
                        flat: direction((c - a).cross(b - a).normalize_or_zero()),
                    };
                    let site = [chart_index as i32, at.y as i32, at.x as i32];
                    found.push((
                        Texel { site, outside: 0, chart: chart_index as u32, at: at.as_u16vec2().into() },
                        surface,
                    ));
                }
            }
        }
        found
    }
}
