//! A hash of what a bake was made from, which tells when it is out of date.

use std::hash::Hasher;

use glam::DVec3;
use hammerite_map::files::ORIGINAL_KEY;
use hammerite_map::{Entity, GroupStates, Projection, State, TextureName};
use hammerite_world::rules::{Draw, Rules};
use hammerite_world::{SHADOW_KEYS, Space, shadow_by_keys};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3;

use crate::Lights;

pub struct Fingerprint {
    hasher: Xxh3,
    rules: Rules,
    /// By name, whether each texture met so far is a cut-out.
    cut_outs: FxHashMap<TextureName, bool>,
}

impl Fingerprint {
    pub fn new(lights: &Lights, space: Space) -> Self {
        let mut hasher = Xxh3::new();
        hasher.write_u64(lights.fingerprint());
        hasher.write_u64(space.units_per_meter.to_bits());
        Self { hasher, rules: Rules::standard(), cut_outs: FxHashMap::default() }
    }

    fn text(&mut self, text: &str) {
        self.hasher.update(text.as_bytes());
        self.hasher.update(&[0xff]);
    }

    fn points(&mut self, points: impl IntoIterator<Item = DVec3>) {
        // Adding zero turns -0 into 0.
        points
            .into_iter()
            .for_each(|point| self.hasher.update((point + 0.0).to_array().map(f64::to_le_bytes).as_flattened()));
    }

    /// Texture alignment affects the light only on cut-outs. Bounces and emission use a texture's mean colour.
    fn is_cut_out(&mut self, texture: &TextureName) -> bool {
        *self.cut_outs.entry(texture.clone()).or_insert_with(|| self.rules.traits(texture).draw == Draw::CutOut)
    }

    fn projection(&mut self, projection: &Projection) {
        match *projection {
            Projection::Standard { offset, rotation, scale } => {
                self.points([offset.extend(rotation), scale.extend(0.0)])
            }
            Projection::Valve { axes: [u, v], offset, scale, .. } => {
                self.points([u, v, offset.extend(0.0), scale.extend(0.0)])
            }
            Projection::Repeats(it) => self.points([it.u.truncate(), it.v.truncate(), DVec3::new(it.u.w, it.v.w, 0.0)]),
        }
    }

    /// Call this for each entity that receives light or casts a shadow.
    pub fn add(&mut self, entity: &Entity, states: &GroupStates) {
        // Any key may choose a prop's model. Those of compilers begin with an underscore.
        let casts_shadow = shadow_by_keys(&entity.properties) == Some(true);
        let matters = |key: &str| {
            !entity.has_geometry()
                || (key.starts_with('_') && !key.starts_with("_tb_"))
                || (casts_shadow && SHADOW_KEYS.iter().any(|name| name.eq_ignore_ascii_case(key)))
        };
        for (key, value) in entity.properties.iter().filter(|&(key, _)| key != ORIGINAL_KEY && matters(key)) {
            self.text(key);
            self.text(value);
        }
        let is_built = |state: State| !states.of_part(entity.state, state).omit;
        for face in entity.brushes.iter().filter(|brush| is_built(brush.state)).flat_map(|brush| &brush.faces) {
            self.text(&face.texture);
            self.points(
                face.points.into_iter().chain(face.displacement.iter().flat_map(|it| it.offsets.iter().copied())),
            );
            if self.is_cut_out(&face.texture) {
                self.projection(&face.projection);
            }
        }
        for patch in entity.patches.iter().filter(|patch| is_built(patch.state)) {
            self.text(&patch.texture);
            self.points(patch.points.iter().map(|point| point.position));
            if self.is_cut_out(&patch.texture) {
                self.points(patch.points.iter().map(|point| point.uv.extend(0.0)));
            }
        }
    }

    pub fn finish(&self) -> u64 {
        self.hasher.digest()
    }
}
