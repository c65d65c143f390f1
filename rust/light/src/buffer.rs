//! The light on one region, layer by layer, and the filters that it goes through.

use std::collections::BTreeMap;

use glam::Vec3A;

use crate::light::MIN_LIGHT;
use crate::luxels::Luxel;
use crate::seams::Seam;

/// Weaker light in a switchable layer is dropped between steps, which keeps those layers sparse.
const MIN_LAYER_LIGHT: f32 = MIN_LIGHT / 8.0;

#[derive(Clone, Default)]
pub struct LightBuffer {
    /// Layer 0, for each point.
    pub steady: Vec<Vec3A>,
    /// The sparse light of the other layers. If a point is listed more than once, its values add up.
    pub switched: BTreeMap<u16, Vec<(u32, [f32; 3])>>,
}

impl LightBuffer {
    pub fn new(points: usize) -> Self {
        Self { steady: vec![Vec3A::ZERO; points], switched: BTreeMap::new() }
    }

    pub fn add(&mut self, layer: u16, values: impl Iterator<Item = (u32, Vec3A)>) {
        match layer {
            0 => values.for_each(|(point, value)| self.steady[point as usize] += value),
            _ => self.switched.entry(layer).or_default().extend(values.map(|(point, value)| (point, value.into()))),
        }
    }

    /// Adds `other`, starting at the point `first`.
    pub fn add_buffer(&mut self, first: usize, other: &Self) {
        self.steady[first..].iter_mut().zip(&other.steady).for_each(|(own, more)| *own += *more);
        for (&layer, values) in &other.switched {
            self.add(layer, values.iter().map(|&(point, value)| (point + first as u32, value.into())));
        }
    }

    /// Calls `change` with each layer as a dense array. Afterwards the points are sorted and distinct, and no value is
    /// negative.
    pub fn filter(&mut self, mut change: impl FnMut(&mut Vec<Vec3A>)) {
        change(&mut self.steady);
        self.steady.iter_mut().for_each(|value| *value = value.max(Vec3A::ZERO));
        let mut full = Vec::new();
        self.switched.retain(|_, values| {
            full.clear();
            full.resize(self.steady.len(), Vec3A::ZERO);
            values.drain(..).for_each(|(point, value)| full[point as usize] += Vec3A::from(value));
            change(&mut full);
            let lit = (0..).zip(&full).filter(|(_, value)| value.max_element() > MIN_LAYER_LIGHT);
            values.extend(lit.map(|(point, value)| (point, value.max(Vec3A::ZERO).to_array())));
            values.shrink_to_fit();
            !values.is_empty()
        });
    }
}

/// The filters that blend light within one region.
pub struct Filters<'a> {
    luxels: &'a [Luxel],
    seams: &'a [Seam],
    /// Each luxel that is inside a wall, and the luxel whose light replaces it.
    replacements: Vec<(u32, u32)>,
}

impl<'a> Filters<'a> {
    pub fn new(luxels: &'a [Luxel], seams: &'a [Seam], is_inside_wall: &[bool]) -> Self {
        let (mut replacements, mut is_dark) = (Vec::new(), is_inside_wall.to_vec());
        let mut waiting: Vec<u32> = (0..luxels.len() as u32).filter(|&luxel| is_inside_wall[luxel as usize]).collect();
        // No filter reads more than three luxels into a wall.
        for _ in 0..3 {
            let known = replacements.len();
            waiting.retain(|&luxel| {
                let lit = luxels[luxel as usize].links.into_iter().find(|&other| !is_dark[other as usize]);
                replacements.extend(lit.map(|other| (luxel, other)));
                lit.is_none()
            });
            replacements[known..].iter().for_each(|&(luxel, _)| is_dark[luxel as usize] = false);
        }
        Self { luxels, seams, replacements }
    }

    /// Copies light into the luxels that are inside walls, so that their darkness does not bleed out.
    pub fn fill_inside_walls(&self, values: &mut [Vec3A]) {
        self.replacements.iter().for_each(|&(luxel, other)| values[luxel as usize] = values[other as usize]);
    }

    pub fn close_seams(&self, values: &mut [Vec3A]) {
        self.seams.iter().for_each(|seam| seam.close(values));
    }

    /// Each pass averages three by three luxels, which covers every phase of the ray pattern once.
    pub fn blur(&self, values: &mut Vec<Vec3A>, passes: u32) {
        let mut next = Vec::with_capacity(values.len());
        self.fill_inside_walls(values);
        for axis in (0..passes).flat_map(|_| [0, 2]) {
            let mean = |(own, luxel): (&Vec3A, &Luxel)| {
                (*own + values[luxel.links[axis] as usize] + values[luxel.links[axis + 1] as usize]) * (1.0 / 3.0)
            };
            next.clear();
            next.extend(values.iter().zip(self.luxels).map(mean));
            std::mem::swap(values, &mut next);
            self.close_seams(values);
        }
    }
}
