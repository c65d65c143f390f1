//! All of a map's lights, and the layer that each is baked into.

use std::collections::HashMap;

use glam::Vec3A;
use hammerite_map::{Dialect, Entity, Properties, files, texture};
use hammerite_world::Space;

use crate::keys::{Keys, Reader};
use crate::{Ambience, Kind, Light, Record, Response};

/// Switchable lights beyond this number are baked as steady light.
const MAX_LAYERS: usize = 1024;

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

fn starts_off(keys: Keys) -> bool {
    keys.number(&["spawnflags"]).is_some_and(|flags| flags as i64 & 1 != 0)
        || (keys.has("start_on") && !keys.0.flag("start_on"))
}

/// Whether a light with these keys is given a layer of its own.
pub fn can_be_switched(keys: &Properties) -> bool {
    let keys = Keys(keys);
    ["targetname", "light_group", "pattern"].iter().any(|key| keys.has(key))
        || ["style", "switchable"].iter().any(|key| keys.0.flag(key))
        || starts_off(keys)
}

impl Lights {
    /// `entities` are all the built entities, with worldspawn first. `lamps` are those that are lights.
    pub fn read<'a>(
        entities: impl Iterator<Item = &'a Entity> + Clone,
        lamps: impl Iterator<Item = (&'a Entity, Kind)>,
        dialect: Dialect,
        space: Space,
    ) -> Self {
        let blank = Properties::default();
        let world = Keys(entities.clone().next().map_or(&blank, |world| &world.properties));
        let reader = Reader::new(world, entities, dialect, space);
        let mut lights =
            Self { all: reader.sun().into_iter().collect(), ambience: reader.ambience(), ..Self::default() };
        let (mut squared_votes, mut layers, mut groups) = (lights.all.len() as i64, 0, HashMap::new());
        for (entity, kind) in lamps {
            let (keys, (mut light, response)) = (Keys(&entity.properties), reader.light(entity, kind));
            squared_votes += if response == Response::Squared { 1 } else { -1 };
            let group = files::fold(keys.0.get("light_group").unwrap_or_default().trim());
            if can_be_switched(keys.0) && !light.is_minlight {
                let mut next = || (usize::from(layers) < MAX_LAYERS).then(|| layers += 1).map_or(0, |()| layers);
                light.layer = if group.is_empty() { next() } else { *groups.entry(group.clone()).or_insert_with(next) };
            }
            let surface = keys.0.get("_surface").map(texture::key).filter(|name| !name.is_empty());
            lights.records.push(Record { key: crate::stored::hash(&(&light, &surface)), layer: light.layer, group });
            if kind == Kind::Sun {
                lights.ambience.sky[0] += reader.sky(keys);
            }
            // A layer can only add light. A negative light keeps an empty layer, so that switching it does not start a
            // new bake.
            if light.colour.min_element() < 0.0 {
                if starts_off(keys) {
                    continue;
                }
                light.layer = 0;
            }
            let dome = ["_sunlight2", "_sunlight3"].iter().position(|key| keys.0.flag(key));
            match (dome, surface) {
                (Some(half), _) => lights.ambience.add_dome(half, light.colour.max(Vec3A::ZERO), light.wrap),
                (_, Some(texture)) => {
                    let offset = keys.number(&["_surface_offset"]).unwrap_or(2.0) / reader.units;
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
        let is_squared = world.number(&["_light_gamma"]).map_or(squared_votes > 0, |gamma| gamma > 1.5);
        lights.ambience.response = if is_squared { Response::Squared } else { Response::Linear };
        lights
    }

    /// Returns a hash that is equal for equal lights.
    pub(crate) fn fingerprint(&self) -> u64 {
        crate::stored::hash(&(&self.all, &self.ambience, &self.records, &self.surfaces))
    }

    /// Returns only the light of the record with this key, in layer 1, with no sky or minlight.
    pub fn only_light(&self, key: u64) -> Self {
        let is_it = |light: &Light, surface: Option<&String>| crate::stored::hash(&(light, surface)) == key;
        let mut all: Vec<_> = self.all.iter().filter(|light| is_it(light, None)).take(1).cloned().collect();
        let mut surfaces: Vec<_> =
            self.surfaces.iter().filter(|it| is_it(&it.light, Some(&it.texture))).take(1).cloned().collect();
        all.iter_mut().chain(surfaces.iter_mut().map(|it| &mut it.light)).for_each(|light| light.layer = 1);
        let sky = [Vec3A::ZERO; 2];
        let ambience = Ambience { sky, sky_rise: sky, minlight: Vec3A::ZERO, ..self.ambience.clone() };
        Self { all, ambience, records: Vec::new(), surfaces }
    }
}
