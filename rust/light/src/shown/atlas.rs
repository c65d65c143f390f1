//! The texels of one texture array, and where each page lies in its slices.

use etagere::{AllocId, AtlasAllocator, Size};
use glam::UVec2;

use super::bundle::Texels;
use crate::chart_light::LANES;
use crate::page::MAX_SIDE;

/// The possible side lengths of a slice, in texels. Small slices are quick to upload when a light flickers.
const SIDES: [u32; 9] = [64, 128, 256, 384, 512, 768, 1024, 2048, MAX_SIDE];
/// Every graphics card supports this many layers in a texture array.
const MAX_LAYERS: usize = 256;
/// A slice of directional light has a layer for its colour, and one for the slope along each axis.
const DIRECTIONAL_LAYERS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub slice: usize,
    pub corner: UVec2,
    pub size: UVec2,
    id: AllocId,
}

pub struct Atlas {
    pub side: u32,
    /// The layers of each slice in turn, as RGBE9995. They are what Godot's shaders take for spherical harmonics.
    pub layers: Vec<Vec<[u8; 4]>>,
    pub layers_per_slice: usize,
    /// For each layer, whether it has been written since this was last cleared.
    pub(crate) is_written: Vec<bool>,
    allocators: Vec<AtlasAllocator>,
}

impl Atlas {
    /// Returns an empty atlas whose slices suit pages of these sizes.
    pub(crate) fn new(sizes: &[UVec2], is_directional: bool) -> Self {
        let layers_per_slice = if is_directional { DIRECTIONAL_LAYERS } else { 1 };
        let area: u64 = sizes.iter().map(|size| size.as_u64vec2().element_product()).sum();
        // A page that grows a little by an edit should still fit.
        let widest = sizes.iter().map(|size| size.max_element()).max().unwrap_or(0) * 9 / 8;
        let most_slices = (MAX_LAYERS / layers_per_slice / 2) as u64;
        let suits = |&side: &u32| side >= widest && u64::from(side * side) * most_slices >= area;
        let (layers, is_written, allocators) = Default::default();
        Self {
            side: SIDES.into_iter().find(suits).unwrap_or(MAX_SIDE),
            layers,
            layers_per_slice,
            is_written,
            allocators,
        }
    }

    /// It adds a slice if it has to, unless the slices would then have more than `max_texels`.
    pub(crate) fn allocate(&mut self, size: UVec2, max_texels: usize) -> Option<Placement> {
        let (side, area) = (self.side as i32, (self.side as usize).pow(2));
        let place = |(slice, allocator): (usize, &mut AtlasAllocator)| {
            let found = allocator.allocate(Size::new(size.x as i32, size.y as i32))?;
            let corner = UVec2::new(found.rectangle.min.x as u32, found.rectangle.min.y as u32);
            Some(Placement { slice, corner, size, id: found.id })
        };
        if let Some(placement) = self.allocators.iter_mut().enumerate().find_map(place) {
            return Some(placement);
        }
        if self.layers.len() + self.layers_per_slice > MAX_LAYERS || self.allocators.len() * area >= max_texels {
            return None;
        }
        let mut allocator = AtlasAllocator::new(Size::new(side, side));
        let placement = place((self.allocators.len(), &mut allocator))?;
        self.allocators.push(allocator);
        self.layers.extend((0..self.layers_per_slice).map(|_| vec![[0; 4]; area]));
        self.is_written.resize(self.layers.len(), true);
        Some(placement)
    }

    pub(crate) fn free(&mut self, placement: Placement) {
        self.allocators[placement.slice].deallocate(placement.id);
    }

    /// Writes one bundle of a chart of `size`, whose first texel is at `corner`.
    #[inline]
    pub(crate) fn write(&mut self, slice: usize, corner: UVec2, size: UVec2, bundle: usize, texels: &Texels) {
        let (width, side, first) = (size.x as usize, self.side as usize, bundle * LANES);
        let count = (size.element_product() as usize - first).min(LANES);
        let start = (corner.y as usize + first / width) * side + corner.x as usize;
        let layers = slice * self.layers_per_slice..(slice + 1) * self.layers_per_slice;
        self.is_written[layers.clone()].fill(true);
        for (layer, lanes) in self.layers[layers].iter_mut().zip(texels) {
            let (mut row, mut x) = (start, first % width);
            for texel in &lanes[..count] {
                layer[row + x] = texel.to_le_bytes();
                (row, x) = if x + 1 == width { (row + side, 0) } else { (row, x + 1) };
            }
        }
    }
}
