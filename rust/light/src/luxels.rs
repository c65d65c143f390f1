//! The points at which surfaces are lit, and which of them are neighbours.

use std::ops::Range;

use glam::{IVec2, UVec2, Vec2, Vec3A};
use hammerite_world::rules::Draw;

use crate::placement::{LuxelPlacer, SurfacePoint, TexelSample};
use crate::seams::{self, Seam};

/// Stands for no luxel.
pub const NONE: u32 = u32::MAX;
/// Along a chart's rows, and then along its columns.
const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

pub struct Luxel {
    pub surface: SurfacePoint,
    /// The fraction of its light that it reflects.
    pub albedo: Vec3A,
    /// The indices of its neighbours within its region. Where there is no neighbour, or a wall is in between, it is the
    /// luxel's own index.
    pub links: [u32; 4],
    /// Its position in a tile of three by three luxels, each of which casts rays in different directions.
    pub phase: u8,
    pub is_liquid: bool,
}

/// Luxels that are joined to each other, and to no others.
pub struct Region {
    pub luxels: Range<usize>,
    /// The seams use indices within the region.
    pub seams: Vec<Seam>,
}

pub struct Luxels {
    pub all: Vec<Luxel>,
    pub regions: Vec<Region>,
    /// The luxel of each texel, chart after chart.
    texels: Vec<u32>,
    /// Where each chart's texels begin, and its size.
    grids: Vec<(usize, UVec2)>,
}

fn root(parents: &mut [u32], mut chart: u32) -> u32 {
    while parents[chart as usize] != chart {
        parents[chart as usize] = parents[parents[chart as usize] as usize];
        chart = parents[chart as usize];
    }
    chart
}

impl Luxels {
    pub fn new(placer: &LuxelPlacer) -> Self {
        let ((texels, lit), seam_points) =
            (placer.sample_texels(), seams::seam_points(placer.drawn_faces, placer.charts));
        let mut parents: Vec<u32> = (0..placer.charts.len() as u32).collect();
        let shared = lit.iter().enumerate().filter_map(|(at, lit)| match lit {
            TexelSample::SameAs(back) => Some([texels[at].chart, texels[at - back].chart]),
            TexelSample::At(_) => None,
        });
        for pair in shared.chain(seam_points.iter().map(|seam_point| seam_point.map(|(chart, _)| chart))) {
            let [a, b] = pair.map(|chart| root(&mut parents, chart));
            parents[a.max(b) as usize] = a.min(b);
        }
        let roots: Vec<u32> = (0..parents.len() as u32).map(|chart| root(&mut parents, chart)).collect();
        let mut order: Vec<u32> =
            (0..lit.len() as u32).filter(|&at| matches!(lit[at as usize], TexelSample::At(_))).collect();
        let root_of = |at: &u32| roots[texels[*at as usize].chart as usize];
        order.sort_by_key(root_of);

        let mut total = 0;
        let mut grids: Vec<(usize, UVec2)> = placer.charts.iter().map(|chart| (0, chart.size)).collect();
        for (first, size) in &mut grids {
            (*first, total) = (total, total + size.element_product() as usize);
        }
        let mut luxels =
            Self { all: Vec::with_capacity(order.len()), regions: Vec::new(), texels: vec![NONE; total], grids };
        let ambience = &placer.scene.lights.ambience;
        let albedo = |drawn_face| {
            (ambience.response.summed(placer.scene.material(drawn_face).albedo) * ambience.bounce_scale)
                .min(Vec3A::splat(4.0))
        };
        let albedos: Vec<Vec3A> = placer.drawn_faces.iter().map(|drawn_face| albedo(drawn_face)).collect();
        let (mut numbers, mut region_of) = (vec![NONE; lit.len()], vec![0; roots.len()]);
        for run in order.chunk_by(|a, b| root_of(a) == root_of(b)) {
            region_of[root_of(&run[0]) as usize] = luxels.regions.len();
            luxels.regions.push(Region { luxels: luxels.all.len()..luxels.all.len() + run.len(), seams: Vec::new() });
            for (own, &at) in (0..).zip(run) {
                let (texel, TexelSample::At(surface)) = (texels[at as usize], &lit[at as usize]) else { continue };
                numbers[at as usize] = luxels.all.len() as u32;
                luxels.all.push(Luxel {
                    surface: *surface,
                    albedo: albedos[texel.chart as usize],
                    links: [own; 4],
                    phase: (texel.site[1].rem_euclid(3) * 3 + texel.site[2].rem_euclid(3)) as u8,
                    is_liquid: placer.drawn_faces[texel.chart as usize].surface_key.material_key.draw == Draw::Liquid,
                });
            }
        }
        for (at, (texel, lit)) in texels.iter().zip(&lit).enumerate() {
            let (first, size) = luxels.grids[texel.chart as usize];
            let number = numbers[if let TexelSample::SameAs(back) = lit { at - back } else { at }];
            luxels.texels[first + usize::from(texel.at[1]) * size.x as usize + usize::from(texel.at[0])] = number;
        }
        let region_of = |chart: usize| region_of[roots[chart] as usize];
        let firsts: Vec<u32> = (0..roots.len())
            .map(|it| luxels.regions.get(region_of(it)).map_or(0, |it| it.luxels.start as u32))
            .collect();
        (0..roots.len()).for_each(|chart| luxels.link(chart, firsts[chart]));
        (0..roots.len()).for_each(|chart| luxels.pad(chart, firsts[chart], placer.charts[chart].grid.is_none()));
        for seam_point in seam_points {
            let chart = seam_point[0].0 as usize;
            if let Some(seam) = luxels.seam(seam_point, firsts[chart]) {
                luxels.regions[region_of(chart)].seams.push(seam);
            }
        }
        luxels
    }

    /// Returns the luxel of a texel, or [`NONE`] if it has none or is outside the chart.
    #[inline]
    pub fn at(&self, chart: usize, at: IVec2) -> u32 {
        let ((first, size), at) = (self.grids[chart], at.as_uvec2());
        if at.cmplt(size).all() { self.texels[first + (at.y * size.x + at.x) as usize] } else { NONE }
    }

    /// Each texel of a chart, row by row.
    pub fn texels_of(&self, chart: usize) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.grids[chart].1.as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    /// `first` is the first luxel of the chart's region.
    fn link(&mut self, chart: usize, first: u32) {
        for at in self.texels_of(chart) {
            let own = self.at(chart, at);
            for way in (0..4).filter(|_| own != NONE) {
                let other = self.at(chart, at + STEPS[way]);
                let link = &mut self.all[own as usize].links[way];
                if other != NONE && *link == own - first {
                    *link = other - first;
                }
            }
        }
    }

    /// Fills the texels around the polygon with the neighbouring luxels, so that bicubic filtering has no seam either.
    fn pad(&mut self, chart: usize, first: u32, is_curved: bool) {
        let ((start, size), mut found) = (self.grids[chart], Vec::new());
        // A curve has holes where an edge is a single point.
        for axis in [0, 2, 0, 2].into_iter().take(if is_curved { 4 } else { 2 }) {
            for at in self.texels_of(chart).filter(|&at| self.at(chart, at) == NONE) {
                let onward =
                    |way: usize| Some(first + self.all.get(self.at(chart, at - STEPS[way]) as usize)?.links[way]);
                found.extend(onward(axis).or_else(|| onward(axis + 1)).map(|luxel| (at.as_uvec2(), luxel)));
            }
            found.drain(..).for_each(|(at, luxel)| self.texels[start + (at.y * size.x + at.x) as usize] = luxel);
        }
    }

    fn seam(&self, seam_point: seams::SeamPoint, first: u32) -> Option<Seam> {
        let mut terms = [(0, 0.0); 8];
        for (index, term) in terms.iter_mut().enumerate() {
            let ((chart, point), step) = (seam_point[index / 4], IVec2::new(index as i32 & 1, index as i32 >> 1 & 1));
            let weight = (Vec2::ONE - (point - point.floor() - step.as_vec2()).abs()).element_product();
            let luxel =
                Some(self.at(chart as usize, point.floor().as_ivec2() + step)).filter(|&luxel| luxel != NONE)?;
            *term = (luxel - first, if index < 4 { weight } else { -weight });
        }
        Some(Seam(terms))
    }
}
