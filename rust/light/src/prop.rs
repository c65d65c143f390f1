//! Props: meshes that are not made of brushes, and how they are unwrapped for a lightmap.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::{Affine3A, IVec2, Mat3A, Vec2, Vec3A};
use hammerite_world::FaceLighting;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::bounds::Bounds;
use crate::chart::{BORDER, Chart};
use crate::page::{self, Frame, Page};
use crate::stored::hash;

/// A mesh that falls into more charts than this, as foliage does, is left to the probes.
const MAX_CHARTS: usize = 2048;
/// A mesh that is wider than this many luxels gets larger ones.
const MAX_WIDTH: f32 = 512.0;
/// The cosine of the widest angle between a triangle and the plane that its chart is projected onto.
const MIN_COSINE: f32 = 0.6;

#[derive(Default)]
pub struct PropSurface {
    pub positions: Vec<Vec3A>,
    /// This list and the next have an entry for each position, or none.
    pub normals: Vec<Vec3A>,
    pub uvs: Vec<Vec2>,
    /// Clockwise.
    pub triangles: Vec<[u32; 3]>,
}

pub struct PropMesh {
    pub(crate) surfaces: Vec<PropSurface>,
    key: u64,
}

/// Triangles of one surface that share a chart.
pub(crate) struct Island {
    pub surface: usize,
    /// The surface's vertex for each of `coords`.
    pub vertices: Vec<u32>,
    pub coords: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

/// The charts of a mesh at one size.
pub struct Unwrapping {
    islands: Vec<Island>,
    /// How many times as wide as was asked its luxels are.
    pub(crate) luxel_scale: f32,
}

impl Unwrapping {
    pub fn texels(&self) -> u64 {
        self.islands.iter().map(|island| Chart::of_coords(0, &island.coords).area()).sum()
    }
}

/// A surface with UV2. Its vertices are copies of those of the original.
#[derive(Default)]
pub struct UnwrappedSurface {
    pub vertices: Vec<u32>,
    pub uv2s: Vec<Vec2>,
    pub triangles: Vec<[u32; 3]>,
}

/// A mesh where it stands in the level.
pub struct Prop {
    pub mesh: Arc<PropMesh>,
    pub transform: Affine3A,
    /// `None` if it gets no lightmap.
    pub unwrapping: Option<Arc<Unwrapping>>,
    pub casts_shadow: bool,
    pub lighting: FaceLighting,
}

impl PropMesh {
    /// Triangles that lack a corner, or have one that is not finite, are left out.
    pub fn new(mut surfaces: Vec<PropSurface>) -> Self {
        let mut hasher = Xxh3::new();
        for PropSurface { positions, normals, uvs, triangles } in &mut surfaces {
            triangles.retain(|corners| {
                corners.iter().all(|&it| positions.get(it as usize).is_some_and(|it| it.is_finite()))
            });
            normals.truncate(if normals.len() == positions.len() { usize::MAX } else { 0 });
            uvs.truncate(if uvs.len() == positions.len() { usize::MAX } else { 0 });
            hasher.update(&hash(&(positions, triangles)).to_le_bytes());
        }
        Self { surfaces, key: hasher.digest() }
    }

    pub fn triangles(&self) -> usize {
        self.surfaces.iter().map(|surface| surface.triangles.len()).sum()
    }

    /// `scale` converts the mesh's units to luxels. Returns `None` if that would make too many charts.
    pub fn unwrap(&self, scale: Vec3A) -> Option<Unwrapping> {
        let bounds: Bounds =
            self.surfaces.iter().flat_map(|it| &it.positions).map(|position| position * scale).collect();
        let luxel_scale = (bounds.half_size().max_element() * 2.0 / MAX_WIDTH).max(1.0);
        let scale = scale / luxel_scale;
        let mut islands = Vec::new();
        for (index, surface) in self.surfaces.iter().enumerate() {
            let mut unwrapper = Unwrapper::new(surface, scale);
            for seed in 0..surface.triangles.len() {
                islands.extend(unwrapper.grow(seed, index));
                if islands.len() > MAX_CHARTS {
                    return None;
                }
            }
        }
        let sizes: Vec<_> = islands.iter().map(|island| Chart::of_coords(0, &island.coords).size).collect();
        (!sizes.is_empty() && page::pack(&sizes).is_some()).then_some(Unwrapping { islands, luxel_scale })
    }
}

/// Divides a surface into islands that are flat enough to project onto a plane.
struct Unwrapper<'a> {
    triangles: &'a [[u32; 3]],
    /// In luxels.
    points: Vec<Vec3A>,
    /// A triangle on each edge, by the places of its two ends.
    edges: FxHashMap<[u32; 2], usize>,
    /// For each vertex, the first one that is in the same place and has the same normal.
    places: Vec<u32>,
    /// A triangle with no area starts out as taken.
    is_taken: Vec<bool>,
}

impl<'a> Unwrapper<'a> {
    fn new(surface: &'a PropSurface, scale: Vec3A) -> Self {
        let mut firsts = FxHashMap::default();
        let place = |(vertex, position): (u32, &Vec3A)| {
            let normal = surface.normals.get(vertex as usize).map(|normal| (normal * 16.0).round().as_ivec3());
            *firsts.entry(((position + 0.0).to_array().map(f32::to_bits), normal)).or_insert(vertex)
        };
        let places: Vec<u32> = (0..).zip(&surface.positions).map(place).collect();
        let edges = surface.triangles.iter().enumerate().flat_map(|(index, corners)| {
            let [a, b, c] = corners.map(|corner| places[corner as usize]);
            [[a, b], [b, c], [c, a]].map(|edge| (edge, index))
        });
        let points = surface.positions.iter().map(|position| position * scale).collect();
        let mut unwrapper =
            Self { triangles: &surface.triangles, points, edges: edges.collect(), places, is_taken: Vec::new() };
        unwrapper.is_taken = (0..surface.triangles.len()).map(|it| unwrapper.normal(it) == Vec3A::ZERO).collect();
        unwrapper
    }

    fn corners(&self, triangle: usize) -> [Vec3A; 3] {
        self.triangles[triangle].map(|corner| self.points[corner as usize])
    }

    fn normal(&self, triangle: usize) -> Vec3A {
        let [a, b, c] = self.corners(triangle);
        (c - a).cross(b - a).normalize_or_zero()
    }

    /// Returns the island around `seed`, unless that triangle already has one.
    fn grow(&mut self, seed: usize, surface: usize) -> Option<Island> {
        if std::mem::replace(&mut self.is_taken[seed], true) {
            return None;
        }
        let normal = self.normal(seed);
        let (across, up) = normal.any_orthonormal_pair();
        let to_plane = Mat3A::from_cols(across, up, normal).transpose();
        let mut island = Island { surface, vertices: Vec::new(), coords: Vec::new(), triangles: Vec::new() };
        let (mut indices, mut heights) = (FxHashMap::default(), FxHashMap::<IVec2, f32>::default());
        let mut waiting = VecDeque::from([seed]);
        while let Some(triangle) = waiting.pop_front() {
            let corners = self.triangles[triangle];
            island.triangles.push(corners.map(|vertex| {
                *indices.entry(vertex).or_insert_with(|| {
                    island.vertices.push(vertex);
                    island.coords.push((to_plane * self.points[vertex as usize]).truncate());
                    island.vertices.len() as u32 - 1
                })
            }));
            let [a, b, c] = corners.map(|corner| self.places[corner as usize]);
            for other in [[b, a], [c, b], [a, c]].into_iter().filter_map(|edge| self.edges.get(&edge).copied()) {
                if self.is_taken[other] || self.normal(other).dot(normal) < MIN_COSINE {
                    continue;
                }
                // A spiral would come back over itself.
                let centre = to_plane * self.corners(other).into_iter().sum::<Vec3A>() / 3.0;
                if (*heights.entry(centre.truncate().floor().as_ivec2()).or_insert(centre.z) - centre.z).abs() < 2.0 {
                    self.is_taken[other] = true;
                    waiting.push_back(other);
                }
            }
        }
        let least = island.coords.iter().copied().fold(Vec2::INFINITY, Vec2::min);
        for coords in &mut island.coords {
            *coords = *coords - least + BORDER as f32;
        }
        Some(island)
    }
}

impl Prop {
    /// A hash of the mesh, and of where and how it stands.
    pub fn key(&self) -> u64 {
        let place = self.transform.to_cols_array().map(|number| (number * 1024.0 + 0.37).floor() as i64);
        hash(&(
            self.mesh.key,
            place,
            self.unwrapping.is_some(),
            self.casts_shadow,
            self.lighting.luxel_scale(),
            self.lighting.minlight(),
        ))
    }

    /// Returns each island, with its chart.
    pub(crate) fn charts(&self) -> impl Iterator<Item = (&Island, Chart)> {
        let (key, islands) = (self.key(), self.unwrapping.iter().flat_map(|it| &it.islands));
        islands.zip(0u32..).map(move |(island, index)| (island, Chart::of_coords(hash(&(key, index)), &island.coords)))
    }

    /// Returns the prop's page, and what each surface of its mesh becomes.
    pub fn page(&self) -> (Page, Vec<UnwrappedSurface>) {
        let (islands, charts): (Vec<&Island>, Vec<Chart>) = self.charts().unzip();
        let frame = |island: &&Island| {
            let positions = &self.mesh.surfaces[island.surface].positions;
            let place =
                |corner: u32| self.transform.transform_point3a(positions[island.vertices[corner as usize] as usize]);
            let [a, b, c] = island.triangles[0].map(place);
            let normal = (c - a).cross(b - a) * self.transform.matrix3.determinant();
            Frame::at_point((a + b + c) / 3.0, normal.normalize_or(Vec3A::Y))
        };
        let page = Page::new(charts.iter().zip(islands.iter().map(frame)));
        let mut surfaces: Vec<UnwrappedSurface> = self.mesh.surfaces.iter().map(|_| Default::default()).collect();
        for (index, island) in islands.into_iter().enumerate() {
            let surface = &mut surfaces[island.surface];
            let first = surface.vertices.len() as u32;
            surface.vertices.extend(&island.vertices);
            surface.uv2s.extend(island.coords.iter().map(|&coords| page.uv2(index, coords)));
            surface.triangles.extend(island.triangles.iter().map(|corners| corners.map(|corner| corner + first)));
        }
        (page, surfaces)
    }
}
