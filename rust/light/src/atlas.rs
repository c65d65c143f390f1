//! Where each chart lies in the slices of one texture array. A mesh can read only one slice.

use std::sync::Arc;

use etagere::{BucketedAtlasAllocator, Size};
use glam::{DVec3, UVec2, Vec2};
use hammerite_world::{Context, DrawnFace, Faces, Surface};
use serde::{Deserialize, Serialize};

use crate::chart::{Chart, takes_light};

/// The limit on texels in all slices together. A bake needs about 100 bytes for each.
pub const MAX_TEXELS: usize = 1 << 24;
/// The possible side lengths of a slice, in texels. Small slices are quick to upload when a light flickers.
pub(crate) const SIDES: [u32; 8] = [64, 256, 384, 512, 768, 1024, 2048, 4096];
/// Every graphics card supports this many layers in a texture array.
const MAX_SLICES: u32 = 256;
/// The side of a square in the corner of each slice. It holds the fallback light for faces that are not in the bake.
pub(crate) const FALLBACK_SIDE: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct ChartPlacement {
    pub key: u64,
    pub slice: u16,
    pub corner: [u16; 2],
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Atlas {
    /// The size of a luxel in map units.
    pub(crate) luxel: f64,
    pub side: u32,
    pub slices: u32,
    /// The placements are sorted by key.
    pub(crate) placements: Vec<ChartPlacement>,
}

/// Surfaces with UV2.
pub struct Unwrapped {
    pub surfaces: Vec<Surface>,
    /// The slice that holds their lightmap.
    pub slice: u32,
    /// Whether every polygon was found in the bake.
    pub is_complete: bool,
}

/// The free space of one slice. Its first [`FALLBACK_SIDE`] rows are reserved for the fallback light.
#[derive(Clone)]
struct SlicePacker {
    allocator: BucketedAtlasAllocator,
    free_texels: u64,
}

impl SlicePacker {
    /// etagere rounds the height of a row up to a multiple of 8, but most charts are only 4 or 5 texels high.
    /// Scaling all heights by 8 avoids that waste.
    const HEIGHT_SCALE: u32 = 8;

    fn scaled(size: UVec2) -> Size {
        Size::new(size.x as i32, (size.y * Self::HEIGHT_SCALE) as i32)
    }

    fn new(side: u32) -> Self {
        let size = UVec2::new(side, side - FALLBACK_SIDE);
        Self { allocator: BucketedAtlasAllocator::new(Self::scaled(size)), free_texels: size.element_product().into() }
    }

    /// Allocates all of `charts` and returns their corners, or changes nothing if they do not all fit.
    fn allocate(&mut self, charts: &SortedCharts) -> Option<Vec<[u16; 2]>> {
        let free_texels = self.free_texels.checked_sub(charts.area)?;
        let mut allocator = self.allocator.clone();
        let mut corners = vec![[0; 2]; charts.sizes.len()];
        for &(index, size) in &charts.sizes {
            let corner = allocator.allocate(Self::scaled(size))?.rectangle.min;
            corners[index] = [corner.x as u16, (corner.y as u32 / Self::HEIGHT_SCALE + FALLBACK_SIDE) as u16];
        }
        *self = Self { allocator, free_texels };
        Some(corners)
    }
}

/// The charts of one batch, in the order in which they pack best.
struct SortedCharts {
    /// Each chart's index and size, tallest first.
    sizes: Vec<(usize, UVec2)>,
    area: u64,
}

impl SortedCharts {
    fn new(charts: &[Chart]) -> Self {
        let mut sizes: Vec<_> = charts.iter().map(|chart| chart.size).enumerate().collect();
        sizes.sort_by_key(|(_, size)| std::cmp::Reverse(size.y));
        Self { sizes, area: charts.iter().map(Chart::area).sum() }
    }
}

impl Atlas {
    /// Packs each batch into one slice, with the smallest slices that work. Also returns each chart's placement, in
    /// the order given. Returns `None` if the charts do not fit.
    pub(crate) fn pack(batches: &[&[Chart]], luxel: f64) -> Option<(Self, Vec<ChartPlacement>)> {
        let sorted_batches: Vec<_> = batches.iter().map(|charts| SortedCharts::new(charts)).collect();
        SIDES.into_iter().find_map(|side| {
            let max_slices = if side == SIDES[0] { 1 } else { MAX_SLICES.min(MAX_TEXELS as u32 / (side * side)) };
            let (mut slices, mut placements) = (Vec::new(), Vec::new());
            for (charts, sorted) in batches.iter().zip(&sorted_batches) {
                let (slice, corners) = (0..=slices.len()).take(max_slices as usize).find_map(|slice| {
                    if slice == slices.len() {
                        slices.push(SlicePacker::new(side));
                    }
                    Some((slice as u16, slices[slice].allocate(sorted)?))
                })?;
                placements.extend(charts.iter().zip(corners).map(|(chart, corner)| ChartPlacement {
                    key: chart.key,
                    slice,
                    corner,
                }));
            }
            let mut by_key = placements.clone();
            by_key.sort_unstable();
            Some((Self { luxel, side, slices: slices.len().max(1) as u32, placements: by_key }, placements))
        })
    }

    pub fn texels(&self) -> usize {
        self.slices as usize * (self.side as usize).pow(2)
    }

    fn placements_of(&self, key: u64) -> impl Iterator<Item = &ChartPlacement> {
        self.placements[self.placements.partition_point(|placement| placement.key < key)..]
            .iter()
            .take_while(move |it| it.key == key)
    }

    /// Returns the surfaces of chunks that share a mesh. A polygon that is newer than the bake gets the fallback light.
    pub fn surfaces(&self, chunks: &[Arc<Faces>], pivot: DVec3, context: &Context) -> Unwrapped {
        /// Only this many identical polygons are considered, which keeps the time linear.
        const COPIES: usize = 16;
        let drawn_faces: Vec<DrawnFace> = chunks.iter().flat_map(|faces| faces.drawn_faces()).collect();
        let charts: Vec<_> = drawn_faces
            .iter()
            .map(|drawn_face| takes_light(drawn_face).then(|| Chart::new(drawn_face, self.luxel)))
            .collect();
        let mut areas = vec![0; self.slices as usize];
        for chart in charts.iter().flatten() {
            self.placements_of(chart.key)
                .take(COPIES)
                .for_each(|placement| areas[usize::from(placement.slice)] += chart.area());
        }
        let slice = (0..areas.len()).max_by_key(|&slice| areas[slice]).unwrap_or(0);
        let mut is_complete = true;
        let unwrapped = drawn_faces.iter().zip(&charts).map(|(drawn_face, chart)| {
            let is_here = |placement: &&ChartPlacement| usize::from(placement.slice) == slice;
            let placed = chart
                .as_ref()
                .and_then(|chart| Some((chart, self.placements_of(chart.key).take(COPIES).find(is_here)?)));
            is_complete &= placed.is_some() || chart.is_none();
            let texel = move |point: usize| match placed {
                Some((chart, placement)) => chart.coords[point] + Vec2::from(placement.corner.map(f32::from)) + 0.5,
                None => Vec2::splat(FALLBACK_SIDE as f32 / 2.0),
            };
            (drawn_face, (0..drawn_face.points.len()).map(move |point| texel(point) / self.side as f32))
        });
        Unwrapped { surfaces: Surface::from_drawn_faces(unwrapped, pivot, context), slice: slice as u32, is_complete }
    }
}
