//! Gives each probe six luxels, and collects their light.

use std::sync::Arc;

use glam::{UVec2, Vec3A};
use rustc_hash::FxHashMap;

use super::luxels::{Finish, Luxel, Luxels, SurfacePoint};
use super::solver::Solver;
use crate::chart_light::{ChartLight, LANES};
use crate::probes::{FACES, Probes};
use crate::{LitProbes, colour};

/// Probes along the cube of a group.
const GROUP_WIDTH: f32 = 2.5;

#[derive(Default)]
pub struct ProbeLuxels {
    layout: Arc<Probes>,
    /// The first luxel of each probe.
    firsts: Vec<u32>,
}

impl ProbeLuxels {
    /// A probe that stands where one stood before keeps its luxels.
    pub fn update(&mut self, layout: Probes, positions: &[Vec3A], minlight: Vec3A, luxels: &mut Luxels) {
        let bits = |position: Vec3A| position.to_array().map(f32::to_bits);
        let mut known: FxHashMap<_, u32> =
            self.firsts.iter().map(|&it| (bits(luxels[it].surface.position), it)).collect();
        let kept: Vec<Option<u32>> = positions.iter().map(|&position| known.remove(&bits(position))).collect();
        let finish = Finish { minlight: colour::pack(minlight), takes_light: true, ..Finish::default() };
        let faces = |&position: &Vec3A| {
            // Neighbouring probes cast their rays in different directions, so that their errors cancel.
            let phase = (position / layout.spacing).floor().dot(Vec3A::new(1.0, 3.0, 5.0)).rem_euclid(9.0) as u8 % 9;
            let surface = |normal| SurfacePoint { position, normal, flat: Vec3A::ZERO };
            FACES.map(|normal| Luxel { surface: surface(normal), finish, phase, ..Luxel::default() })
        };
        let new: Vec<Luxel> =
            positions.iter().zip(&kept).filter(|(_, kept)| kept.is_none()).flat_map(|it| faces(it.0)).collect();
        let numbers =
            luxels.add(&new.iter().map(|luxel| (luxel, 0.0)).collect::<Vec<_>>(), layout.spacing * GROUP_WIDTH, true);
        let mut numbers = numbers.into_iter().step_by(FACES.len());
        self.firsts = kept.into_iter().filter_map(|kept| kept.or_else(|| numbers.next())).collect();
        if *self.layout != layout {
            self.layout = Arc::new(layout);
        }
        known.into_values().flat_map(|first| first..first + FACES.len() as u32).for_each(|luxel| luxels.remove(luxel));
    }

    pub fn light(&self, solver: &Solver, luxels: &Luxels) -> LitProbes {
        let face = |lane: usize| {
            (lane % LANES < FACES.len())
                .then(|| solver.shown(self.firsts[lane / LANES] + (lane % LANES) as u32, luxels))
        };
        let light = ChartLight::new(UVec2::new(LANES as u32, self.firsts.len() as u32), None, face);
        LitProbes { layout: self.layout.clone(), light }
    }
}
