//! All of a map's lights, and the switch that modulates each.

use std::collections::HashMap;

use glam::Vec3A;
use hammerite_map::{Dialect, Entity, GameRules, Properties, files, texture};
use hammerite_world::Space;
use rayon::prelude::*;

use crate::keys::{Compiler, Keys, Reader, compiler_of};
use crate::stored::hash;
use crate::{Ambience, Kind, Light, Record, Response};

/// Copies of a light, spread over the faces that have a texture.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct SurfaceLight {
    /// The texture's name in the form that [`texture::key`] returns.
    pub texture: String,
    pub light: Light,
    /// Metres in front of the face.
    pub offset: f32,
    /// Whether its cone is turned to point out of the face.
    pub is_aimed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Lights {
    pub all: Vec<Light>,
    pub ambience: Ambience,
    /// One for each entity that was given.
    pub records: Vec<Record>,
    pub(crate) surfaces: Vec<SurfaceLight>,
}

/// Whether a light's keys ask for it to be baked with a switch.
pub fn can_be_switched(keys: &Properties) -> bool {
    ["targetname", "light_group", "pattern"].iter().any(|key| Keys(keys).has(key))
        || ["style", "switchable"].iter().any(|key| keys.flag(key))
}

impl Lights {
    /// `entities` are all the built entities, with worldspawn first. `lamps` are those that are lights.
    pub fn read<'a>(
        entities: impl Iterator<Item = &'a Entity> + Clone,
        lamps: impl Iterator<Item = (&'a Entity, Kind)> + Clone,
        rules: GameRules,
        dialect: Dialect,
        space: Space,
    ) -> Self {
        let blank = Properties::default();
        let world = Keys(entities.clone().next().map_or(&blank, |world| &world.properties));
        let compiler = compiler_of(rules, dialect, lamps.clone().map(|(entity, _)| Keys(&entity.properties)));
        let reader = Reader::new(world, entities, compiler, space);
        let read = |(entity, kind): (&'a Entity, Kind)| (Keys(&entity.properties), kind, reader.light(entity, kind));
        let lamps: Vec<_> = lamps.collect::<Vec<_>>().into_par_iter().with_min_len(64).map(read).collect();

        let suns: Vec<Light> = reader.suns().collect();
        let votes = lamps.iter().map(|(.., (_, response))| if *response == Response::Squared { 1 } else { -1 });
        let votes = votes.sum::<i64>() + suns.len() as i64;
        let is_squared = world
            .number(&["_light_gamma"])
            .map_or(votes > 0 || (lamps.is_empty() && compiler == Compiler::Quake2), |gamma| gamma > 1.5);
        let ambience = reader.ambience(if is_squared { Response::Squared } else { Response::Linear });
        let (mut lights, mut copies) = (Self { all: suns, ambience, ..Self::default() }, HashMap::new());
        for (keys, kind, (mut light, _)) in lamps {
            let surface = keys.0.get("_surface").map(texture::key).filter(|name| !name.is_empty());
            let (key, group) =
                (hash(&(&light, &surface)), files::fold(keys.0.get("light_group").unwrap_or_default().trim()));
            // Lights that are alike are still switched one by one.
            let copy: &mut u32 = copies.entry(key).or_default();
            *copy += 1;
            if (can_be_switched(keys.0) || reader.starts_off(keys)) && !light.is_minlight {
                light.switch = if group.is_empty() { hash(&(key, *copy)) } else { hash(&group) };
            }
            lights.records.push(Record { key, switch: light.switch, group });
            if kind == Kind::Sun {
                lights.ambience.sky[0] += lights.ambience.response.summed(reader.sky(keys));
            }
            let dome = ["_sunlight2", "_sunlight3"].iter().position(|key| keys.0.flag(key));
            match (dome, surface) {
                (Some(half), _) => lights.ambience.add_dome(half, light.colour.max(Vec3A::ZERO), light.wrap),
                (_, Some(texture)) => {
                    let offset =
                        keys.number(&["_surface_offset"]).filter(|&it| it != 0.0).unwrap_or(2.0) / reader.units;
                    lights.surfaces.push(SurfaceLight {
                        texture,
                        light,
                        offset,
                        is_aimed: keys.0.flag("_surface_spotlight"),
                    });
                }
                _ => lights.all.push(light),
            }
        }
        lights
    }

    /// Gives the light of a record a switch, if it is steady.
    pub fn add_switch(&mut self, record: usize) {
        let Some(Record { key, switch: switch @ 0, .. }) = self.records.get_mut(record) else { return };
        let of_entities = self.all.iter_mut().map(|light| (light, None));
        let mut all = of_entities.chain(self.surfaces.iter_mut().map(|it| (&mut it.light, Some(&it.texture))));
        if let Some((light, _)) = all.find(|(light, surface)| light.switch == 0 && hash(&(&**light, surface)) == *key) {
            *switch = hash(&(*key, "added", record));
            light.switch = *switch;
        }
    }

    fn each(&self) -> impl Iterator<Item = &Light> {
        self.all.iter().chain(self.surfaces.iter().map(|it| &it.light))
    }

    pub(crate) fn has_lamps(&self) -> bool {
        self.each().next().is_some()
    }

    pub(crate) fn has_dirt(&self) -> bool {
        let dirt = self.ambience.dirt;
        dirt.shades_indirect || dirt.shades_minlight || self.each().any(|light| light.effects.takes_dirt)
    }

    /// Returns a hash that is equal for equal lights.
    pub(crate) fn fingerprint(&self) -> u64 {
        let effects: Vec<_> = self.each().map(|light| light.effects).collect();
        hash(&(&self.all, effects, &self.ambience, &self.records, &self.surfaces))
    }
}
