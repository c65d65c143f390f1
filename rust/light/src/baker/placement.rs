//! Finds the sample position of each texel of a chart.
//!
//! A texel at the edge of a polygon may lie outside it. If that position is visible from the polygon, it is sampled
//! there and shared with the neighbouring polygon, so there is no seam. If it is behind a wall, it is sampled on the
//! polygon, so no light bleeds through.

use glam::{DVec3, UVec2, Vec2, Vec3A};
use hammerite_world::Space;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::face::Face;
use super::luxels::SurfacePoint;
use super::tracer::{ShadowCache, Tracer};
use crate::chart::{BORDER, Chart};

/// Metres that a luxel keeps from the edge of its polygon, and from walls.
const CLEARANCE: f32 = 0.02;
/// Only this many coincident texels are tried for sharing. Only a pile of faces has more.
const MAX_SHARERS: usize = 8;

/// A texel that its chart's polygon can sample.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Texel {
    /// The row and the column. Texels with equal sites are at the same position.
    pub site: [i32; 2],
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

/// Places the luxels of the faces of one sheet.
pub struct LuxelPlacer<'a> {
    pub space: Space,
    pub tracer: &'a Tracer,
    pub faces: &'a [(&'a Face, &'a Chart)],
}

impl LuxelPlacer<'_> {
    /// Returns each texel that is sampled, and its sample position.
    pub fn sample_texels(&self) -> (Vec<Texel>, Vec<TexelSample>) {
        /// Texels are shared among threads in pieces of about this many.
        const PIECE: usize = 2048;
        if let [(face, chart @ Chart { grid: None, .. })] = self.faces {
            return self.on_triangles(face, chart).unzip();
        }
        let outlines: Vec<Outline> =
            self.faces.iter().map(|(face, chart)| Outline::new(&chart.coords[..face.corners])).collect();
        let mut texels: Vec<Texel> =
            outlines.iter().enumerate().flat_map(|(index, it)| self.texels(index, it)).collect();
        texels.sort_unstable();
        let (mut pieces, mut rest) = (Vec::new(), &texels[..]);
        while let Some(last) = rest[..rest.len().min(PIECE)].last() {
            let piece;
            (piece, rest) = rest.split_at(rest.partition_point(|texel| texel.site <= last.site));
            pieces.push(piece);
        }
        let sample = |piece: &[Texel]| {
            let mut samples = Vec::with_capacity(piece.len());
            for site in piece.chunk_by(|a, b| a.site == b.site) {
                self.share_samples(site, &outlines, &mut samples);
            }
            samples
        };
        let samples = match pieces[..] {
            [only] => sample(only),
            _ => pieces.into_par_iter().flat_map_iter(sample).collect(),
        };
        (texels, samples)
    }

    fn texels<'a>(&'a self, index: usize, outline: &'a Outline) -> impl Iterator<Item = Texel> + 'a {
        let chart = self.faces[index].1;
        let first = chart.grid.map(|grid| grid.first.as_ivec2()).unwrap_or_default();
        let inner = (BORDER..chart.size.y - BORDER)
            .flat_map(|y| (BORDER..chart.size.x - BORDER).map(move |x| UVec2::new(x, y)));
        inner.filter_map(move |at| {
            let (outside, site) = (outline.reaches(at.as_vec2())?.to_bits(), first.wrapping_add(at.as_ivec2()));
            Some(Texel { site: [site.y, site.x], outside, chart: index as u32, at: at.as_u16vec2().into() })
        })
    }

    /// Chooses the samples of the coincident texels in `site`, which are sorted with the innermost first.
    fn share_samples(&self, site: &[Texel], outlines: &[Outline], samples: &mut Vec<TexelSample>) {
        let first = samples.len();
        for (number, texel) in site.iter().enumerate() {
            let ((face, chart), at) = (self.faces[texel.chart as usize], Vec2::from(texel.at.map(f32::from)));
            let Some(grid) = chart.grid else { continue };
            let position = |at: Vec2| {
                Vec3A::from(
                    self.space
                        .position(grid.corner + grid.steps[0] * f64::from(at.x) + grid.steps[1] * f64::from(at.y)),
                )
            };
            let (inside, flat) =
                (outlines[texel.chart as usize].anchor(at, CLEARANCE / face.luxel), direction(face.flat));
            let (anchor, ray_bias) = (position(inside), flat * self.tracer.ray_bias);
            let sees = |point: Vec3A| {
                let to = || point + ray_bias + (point - anchor).normalize() * CLEARANCE / 2.0;
                point.distance_squared(anchor) <= 1e-8
                    || self.tracer.passes(anchor + ray_bias, to(), &mut ShadowCache::default()).is_some()
            };
            let is_shared = |(other, sample): (&Texel, &TexelSample)| {
                self.faces[other.chart as usize].0.finish.is_lit_like(face.finish)
                    && matches!(sample, TexelSample::At(surface) if sees(surface.position))
            };
            let shared = site.iter().zip(&samples[first..]).take(MAX_SHARERS).position(is_shared);
            samples.push(match shared {
                Some(other) => TexelSample::SameAs(number - other),
                None => {
                    let position = Some(position(at)).filter(|&exact| sees(exact)).unwrap_or(anchor);
                    let weigh =
                        |&corners: &[u32; 3]| (corners, weights(corners.map(|at| chart.coords[at as usize]), inside));
                    let smoothed = face.triangles.iter().take_while(|_| !face.normals.is_empty()).map(weigh);
                    let best = smoothed.max_by(|a, b| a.1.min_element().total_cmp(&b.1.min_element()));
                    let normal =
                        best.map_or(flat, |(corners, weights)| direction(blend(&face.normals, corners, weights)));
                    TexelSample::At(SurfacePoint { position, normal, flat })
                }
            });
        }
    }

    /// Gives each texel that is on or beside a triangle the nearest point of the nearest one.
    fn on_triangles(&self, face: &Face, chart: &Chart) -> impl Iterator<Item = (Texel, TexelSample)> {
        /// Filtering reads no texel that is farther than this from the face.
        const REACH: f32 = 1.5;
        let (low, high) = (UVec2::splat(BORDER), chart.size - 1 - BORDER);
        let mut nearest = vec![(REACH, None); chart.area() as usize];
        for &corners in &face.triangles {
            let coords = corners.map(|corner| chart.coords[corner as usize]);
            let [min, max] = [Vec2::min, Vec2::max].map(|pick| pick(pick(coords[0], coords[1]), coords[2]));
            let (from, to, outline) =
                (min.floor().as_uvec2().max(low), max.ceil().as_uvec2().min(high), Outline::new(&coords));
            for at in (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| UVec2::new(x, y))) {
                let inside = outline.anchor(at.as_vec2(), (CLEARANCE / face.luxel).min(0.25));
                let (best, weights) = (&mut nearest[(at.y * chart.size.x + at.x) as usize], weights(coords, inside));
                if inside.distance(at.as_vec2()) < best.0 && weights.min_element() > -1e-3 {
                    *best = (inside.distance(at.as_vec2()), Some((corners, weights)));
                }
            }
        }
        (0..).zip(nearest).filter_map(move |(index, (_, best)): (u32, _)| {
            let ((corners, weights), at) = (best?, UVec2::new(index % chart.size.x, index / chart.size.x));
            let [a, b, c] = corners.map(|corner| face.points[corner as usize]);
            let flat = direction((c - a).cross(b - a).normalize_or_zero());
            let surface = SurfacePoint {
                position: self.space.position(blend(&face.points, corners, weights)).into(),
                normal: if face.normals.is_empty() { flat } else { direction(blend(&face.normals, corners, weights)) },
                flat,
            };
            let texel = Texel { site: [at.y as i32, at.x as i32], outside: 0, chart: 0, at: at.as_u16vec2().into() };
            Some((texel, TexelSample::At(surface)))
        })
    }
}
