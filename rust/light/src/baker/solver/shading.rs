//! Adds up a group's direct and indirect light: into what it reflects, and into what it shows.

use glam::Vec3A;

use super::direct::Contribution;
use super::field::Field;
use super::hot_spots;
use crate::baker::lamps::Lamps;
use crate::baker::luxels::{Group, Luxels, NONE};
use crate::layer::Layer;
use crate::sample::{Sum, Value};
use crate::{Ambience, Quality, colour};

/// The weights of one to three blurs by three luxels, from the middle outward. Each covers every phase of the ray
/// pattern equally.
const KERNELS: [&[f32]; 4] =
    [&[1.0], &[1.0 / 3.0; 2], &[3.0 / 9.0, 2.0 / 9.0, 1.0 / 9.0], &[7.0 / 27.0, 6.0 / 27.0, 3.0 / 27.0, 1.0 / 27.0]];
/// The indices of the first link along a luxel's row, and along its column.
pub const ROW: usize = 0;
pub const COLUMN: usize = 2;

pub struct Shading<'a> {
    pub luxels: &'a Luxels,
    pub lamps: &'a Lamps,
    pub is_inside_wall: &'a [bool],
    /// Empty if nothing is darkened by dirt.
    pub dirt: &'a [f32],
    pub ambience: &'a Ambience,
    pub quality: Quality,
    pub is_directional: bool,
}

impl Shading<'_> {
    /// Calls `visit` with each luxel that a blur along one axis reads, and its weight. At a wall the blur turns back.
    #[inline]
    pub fn blur(&self, luxel: u32, axis: usize, passes: u32, mut visit: impl FnMut(u32, f32)) {
        let kernel = KERNELS[(passes as usize).min(KERNELS.len() - 1)];
        visit(luxel, kernel[0]);
        for mut way in [axis, axis + 1] {
            let mut at = luxel;
            for &weight in &kernel[1..] {
                match self.luxels.links[at as usize][way] {
                    next if next == NONE || self.is_inside_wall[next as usize] => way ^= 1,
                    next => at = next,
                }
                visit(at, weight);
            }
        }
    }

    /// Returns the share of its light that dirt leaves to each luxel of a group.
    fn shades(&self, group: &Group, passes: u32) -> Vec<f32> {
        let shade = |luxel: u32| {
            let mut dirt = 0.0;
            if !self.dirt.is_empty() && self.luxels[luxel].finish.takes_dirt {
                self.blur(luxel, COLUMN, passes, |middle, outer| {
                    self.blur(middle, ROW, passes, |other, inner| dirt += self.dirt[other as usize] * inner * outer);
                });
            }
            if dirt > 0.0 { self.ambience.dirt.shade(dirt) } else { 1.0 }
        };
        group.luxels.clone().map(shade).collect()
    }

    /// Turns the indirect light in `sums` into the light that the group's luxels reflect.
    pub fn reflect(&self, group: &Group, contributions: &[Contribution], sums: &mut [Sum]) {
        let (shades, brightest) = (self.shades(group, 0), hot_spots::brightest(self.quality));
        for (sum, &shade) in sums.iter_mut().zip(&shades).filter(|_| self.ambience.dirt.shades_indirect) {
            sum.tint(Vec3A::splat(shade));
        }
        for Contribution { lamp, doors, lit } in contributions {
            let Some(lamp) = self.lamps.get(*lamp).filter(|lamp| lamp.light.effects.bounce > 0.0) else { continue };
            let Some(layer) = lamp.layer.through(*doors) else { continue };
            let (colour, takes_dirt) = (lamp.light.colour * lamp.light.effects.bounce, lamp.light.effects.takes_dirt);
            for lit in hot_spots::spread(&lamp.light, lit, brightest).iter() {
                let shade = if takes_dirt { shades[lit.index()] } else { 1.0 };
                sums[lit.index()].add(layer, Value::flat(colour * (lit.intensity() * shade)));
            }
        }
        for (luxel, sum) in group.luxels.clone().zip(sums) {
            let albedo = if self.is_inside_wall[luxel as usize] { 0 } else { self.luxels[luxel].finish.albedo };
            sum.tint(colour::unpack(albedo));
        }
    }

    /// Adds the light that a group's luxels show to `sums`. `indirect` has been blurred along the rows.
    pub fn show(&self, group: &Group, contributions: &[Contribution], indirect: &Field, sums: &mut [Sum]) {
        let (shades, mut least) = (self.shades(group, self.quality.blur.min(2)), Vec::new());
        for Contribution { lamp, doors, lit } in contributions {
            // A real-time light gives the direct part of a mixed one.
            let Some(lamp) = self.lamps.get(*lamp).filter(|lamp| !lamp.light.effects.is_mixed) else { continue };
            let Some(layer) = lamp.layer.through(*doors) else { continue };
            for lit in lit {
                let shade = if lamp.light.effects.takes_dirt { shades[lit.index()] } else { 1.0 };
                let mut value = Value::flat(lamp.light.colour * (lit.intensity() * shade));
                if self.is_directional && !group.is_of_probes {
                    let surface = &self.luxels[group.luxels.start + lit.index() as u32].surface;
                    value.slope = lamp.slope_on(surface.position, surface.normal) * value.colour.element_sum();
                }
                match lamp.light.is_minlight {
                    true => least.extend((layer == Layer::STEADY).then_some((lit.index(), value.colour))),
                    false => sums[lit.index()].add(layer, value),
                }
            }
        }
        for (index, colour) in least {
            sums[index].steady.colour = sums[index].steady.colour.max(colour);
        }
        let dirt = self.ambience.dirt;
        for ((luxel, sum), shade) in group.luxels.clone().zip(sums).zip(shades) {
            let (finish, on_indirect) = (self.luxels[luxel].finish, if dirt.shades_indirect { shade } else { 1.0 });
            if finish.takes_light {
                self.blur(luxel, COLUMN, self.quality.blur, |other, weight| {
                    sum.add_sample(indirect.get(other), |value| value * (weight * on_indirect));
                });
            }
            let on_minlight = if dirt.shades_minlight { shade } else { 1.0 };
            let lit = sum.steady.colour + self.ambience.ambient * on_minlight;
            sum.steady.colour = lit.max(colour::unpack(finish.minlight) * on_minlight);
        }
    }
}
