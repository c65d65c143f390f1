//! The sources of direct light: the entities' lights, and those that faces give.
//!
//! A glowing floor can give thousands. So lamps that are alike form a family, and from afar the members that share a
//! cube count as one lamp.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};

use super::face_lights::families;
use super::faces::Faces;
use crate::bounds::Bounds;
use crate::layer::Layer;
use crate::light::{Incidence, MIN_LIGHT};
use crate::stored::hash;
use crate::{Falloff, Light, Response, Scene};

/// The side in metres of the smallest cube of a family.
const SMALLEST_CUBE: f32 = 8.0;
/// A cube counts as one lamp from this many times its side away.
const FAR: f32 = 1.5;
/// Cubes of this level, which are 8 km wide, are not joined any further.
const TOP_LEVEL: u32 = 10;

/// A light, ready for tracing. Its colour is never negative.
pub struct Lamp {
    pub light: Light,
    pub layer: Layer,
    /// A hash of all of it.
    pub key: u64,
    /// The number of the scene that it first was in.
    pub since: u32,
    pub reach: f32,
    pub strength: f32,
    /// Whether the root of its light is taken, to undo the squaring of the sum.
    is_rooted: bool,
    /// For a cube of a family: the space from which its members count one by one, and those members.
    members: Option<(Bounds, Vec<u32>)>,
}

impl Lamp {
    #[inline]
    pub fn reaches(&self, bounds: Bounds) -> bool {
        bounds.distance_squared(self.light.position) < self.reach * self.reach
    }

    /// Returns the fraction of the lamp's colour that falls on a surface, or 0 if that is too little to matter.
    #[inline]
    pub fn intensity_on(&self, incidence: Incidence, normal: Vec3A) -> f32 {
        let intensity = self.light.intensity_on(incidence, normal);
        let intensity = if self.is_rooted { intensity.sqrt() } else { intensity };
        if intensity * self.strength >= MIN_LIGHT { intensity } else { 0.0 }
    }

    pub fn slope_on(&self, point: Vec3A, normal: Vec3A) -> Vec3A {
        self.light.slope_on(point, normal) * if self.is_rooted { 0.5 } else { 1.0 }
    }

    /// Whether something within `obstacle` could shade any point of `bounds`.
    pub fn may_be_blocked(&self, bounds: Bounds, obstacle: Bounds) -> bool {
        let (from, radius, obstacle) = (bounds.centre(), self.light.radius, obstacle.grown(bounds.half_size()));
        match self.light.falloff {
            Falloff::Sun(travel) => {
                let farthest = from.distance(obstacle.centre()) + obstacle.half_size().length();
                obstacle.grown(radius * farthest).is_crossed(from, -travel, f32::MAX)
            }
            _ => obstacle.grown(radius).is_crossed(from, self.light.position - from, 1.0),
        }
    }
}

#[derive(Default)]
pub struct Lamps {
    all: Vec<Lamp>,
    /// The lamps that are in no cube.
    roots: Vec<u32>,
    by_key: FxHashMap<u64, u32>,
}

impl std::ops::Index<u32> for Lamps {
    type Output = Lamp;

    fn index(&self, index: u32) -> &Lamp {
        &self.all[index as usize]
    }
}

struct Builder<'a> {
    lamps: Lamps,
    former: &'a Lamps,
    switches: &'a FxHashMap<u64, u32>,
    response: Response,
    scene_number: u32,
}

impl Builder<'_> {
    fn add(&mut self, mut light: Light, members: Option<(Bounds, Vec<u32>)>) -> u32 {
        let layer = Layer::of_switch(self.switches.get(&light.switch).copied().unwrap_or(0));
        let mut key = hash(&(&light, light.effects, layer, members.as_ref().map(|(near, _)| near.min)));
        // Two lights in one place are two lamps.
        while self.lamps.by_key.contains_key(&key) {
            key = hash(&key);
        }
        let is_negative = light.colour.element_sum() < 0.0;
        let is_rooted = light.effects.is_linear && self.response == Response::Squared;
        light.colour = if is_negative { -light.colour } else { light.colour }.max(Vec3A::ZERO);
        if is_rooted {
            light.colour = self.response.summed(light.colour);
        }
        if is_negative || light.is_minlight {
            light.effects.bounce = 0.0;
        }
        let index = self.lamps.all.len() as u32;
        self.lamps.by_key.insert(key, index);
        self.lamps.all.push(Lamp {
            layer: if is_negative { layer.negated() } else { layer },
            key,
            since: self.former.get(key).map_or(self.scene_number, |lamp| lamp.since),
            reach: light.reach(),
            strength: light.strength(),
            is_rooted,
            members,
            light,
        });
        index
    }

    /// Adds the lights of a family, and the cubes that hold them.
    fn add_family(&mut self, lights: Vec<Light>) {
        let cell = |light: &Light| (light.position / SMALLEST_CUBE).floor().as_ivec3();
        let mut level: Vec<(IVec3, Light, u32)> =
            lights.into_iter().map(|it| (cell(&it), it.clone(), self.add(it, None))).collect();
        for side in (0..=TOP_LEVEL).map(|level| SMALLEST_CUBE * 2f32.powi(level as i32)) {
            let mut cubes: BTreeMap<[i32; 3], Vec<(Light, u32)>> = BTreeMap::new();
            for (cell, light, index) in level.drain(..) {
                cubes.entry(cell.into()).or_default().push((light, index));
            }
            for (cell, members) in cubes {
                let (cell, weight) = (IVec3::from(cell), |light: &Light| light.strength().max(1e-20));
                let total: f32 = members.iter().map(|(light, _)| weight(light)).sum();
                let centre = members.iter().map(|(light, _)| light.position * weight(light)).sum::<Vec3A>() / total;
                // The centre may be inside a wall, so the nearest member stands for all of them.
                let off_centre = |it: &&(Light, u32)| it.0.position.distance_squared(centre);
                let Some((nearest, _)) = members.iter().min_by(|a, b| off_centre(a).total_cmp(&off_centre(b))) else {
                    continue;
                };
                let light = Light { colour: members.iter().map(|(light, _)| light.colour).sum(), ..nearest.clone() };
                // Lights with a range of their own do not add up like that. For them, a cube only speeds up the search.
                let adds_up = matches!(light.falloff, Falloff::Inverse(_)) && !light.is_minlight;
                let cube = Bounds { min: cell.as_vec3a() * side, max: (cell + 1).as_vec3a() * side };
                let near = cube.grown(if adds_up { side * FAR } else { light.reach() });
                let index = self.add(light.clone(), Some((near, members.iter().map(|it| it.1).collect())));
                level.push((cell >> 1, light, index));
            }
        }
        self.lamps.roots.extend(level.into_iter().map(|(.., index)| index));
    }
}

impl Lamps {
    /// `switches` has the number of each switch's key.
    pub fn after(&self, scene: &Scene, faces: &Faces, switches: &FxHashMap<u64, u32>, scene_number: u32) -> Self {
        let response = scene.lights.ambience.response;
        let mut builder = Builder { lamps: Self::default(), former: self, switches, response, scene_number };
        for lights in families(scene, faces).into_values() {
            builder.add_family(lights);
        }
        for light in scene.lights.all.iter().filter(|light| light.strength() > 0.0).cloned() {
            let index = builder.add(light, None);
            builder.lamps.roots.push(index);
        }
        builder.lamps
    }

    pub fn get(&self, key: u64) -> Option<&Lamp> {
        self.by_key.get(&key).map(|&index| &self[index])
    }

    pub fn iter(&self) -> impl Iterator<Item = &Lamp> {
        self.all.iter()
    }

    /// Returns the keys of the lamps that `later` lacks.
    pub fn missing_from(&self, later: &Self) -> FxHashSet<u64> {
        self.iter().map(|lamp| lamp.key).filter(|key| !later.by_key.contains_key(key)).collect()
    }

    /// Returns the lamps that may light anything within `bounds`.
    pub fn around(&self, bounds: Bounds) -> Vec<&Lamp> {
        fn visit<'a>(lamps: &'a Lamps, indices: &[u32], bounds: Bounds, found: &mut Vec<&'a Lamp>) {
            for lamp in indices.iter().map(|&index| &lamps[index]) {
                match &lamp.members {
                    Some((near, members)) if near.touches(bounds) => visit(lamps, members, bounds, found),
                    _ if lamp.reaches(bounds) => found.push(lamp),
                    _ => {}
                }
            }
        }
        let mut found = Vec::new();
        visit(self, &self.roots, bounds, &mut found);
        found
    }
}
