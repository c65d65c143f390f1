//! A hash of what a bake was made from, which tells when it is out of date.

use std::collections::BTreeSet;
use std::hash::Hasher;
use std::sync::Arc;

use glam::DVec3;
use hammerite_map::files::ORIGINAL_KEY;
use hammerite_map::{Brush, Entity, GroupStates, Patch, Projection, Properties, State};
use hammerite_world::rules::Draw;
use hammerite_world::{Space, Textures};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use crate::{Lights, Prop, Shadow};

/// The hash of each brush, by its address, so that a fingerprint after an edit reads only the new brushes.
#[derive(Default)]
pub struct BrushHashes(FxHashMap<usize, (Arc<Brush>, u64)>);

pub struct Fingerprint<'a> {
    hasher: Xxh3,
    textures: &'a Textures,
    brushes: &'a mut BrushHashes,
}

/// The bytes of one brush or patch.
struct Bytes<'a>(Vec<u8>, &'a Textures);

impl Bytes<'_> {
    /// Returns whether the texture has holes. Only then does its alignment affect the light, since bounces and emission
    /// use a texture's mean colour.
    fn texture(&mut self, name: &str) -> bool {
        self.0.extend(name.bytes().chain([0xff]));
        let info = &self.1.infos[self.1.id(name)];
        info.see_through || info.traits.draw == Draw::CutOut
    }

    fn points(&mut self, points: impl IntoIterator<Item = DVec3>) {
        for point in points {
            // Adding zero turns -0 into 0.
            self.0.extend((point + 0.0).to_array().map(f64::to_le_bytes).as_flattened());
        }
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

    fn of_brush(mut self, brush: &Brush) -> u64 {
        for face in &brush.faces {
            if self.texture(&face.texture) {
                self.projection(&face.projection);
            }
            self.points(
                face.points.into_iter().chain(face.displacement.iter().flat_map(|it| it.offsets.iter().copied())),
            );
            let flags = face.flags.unwrap_or_default();
            let numbers =
                [face.lightmap_scale.into(), face.smoothing_groups, flags.contents, flags.surface, flags.value as u32];
            self.0.extend(numbers.map(u32::to_le_bytes).as_flattened());
        }
        xxh3_64(&self.0)
    }

    fn of_patch(mut self, patch: &Patch) -> u64 {
        if self.texture(&patch.texture) {
            self.points(patch.points.iter().map(|point| point.uv.extend(0.0)));
        }
        self.points(patch.points.iter().map(|point| point.position));
        xxh3_64(&self.0)
    }
}

impl<'a> Fingerprint<'a> {
    pub fn new(lights: &Lights, space: Space, textures: &'a Textures, brushes: &'a mut BrushHashes) -> Self {
        let mut hasher = Xxh3::new();
        hasher.update([lights.fingerprint(), space.units_per_meter.to_bits()].map(u64::to_le_bytes).as_flattened());
        let lights = textures.drawn_definitions().map(|(_, it)| &it.light).filter(|light| light.gives_light());
        // The order of the textures depends on earlier edits.
        for light in lights.map(|light| format!("{light:?}")).collect::<BTreeSet<_>>() {
            hasher.update(light.as_bytes());
        }
        Self { hasher, textures, brushes }
    }

    /// Call this for the keys of each group, since they may set the light of its faces.
    pub fn add_keys(&mut self, keys: &Properties) {
        // The keys of compilers begin with an underscore.
        let matters = |key: &str| key.starts_with('_') && !key.starts_with("_tb_") && key != ORIGINAL_KEY;
        for (key, value) in keys.iter().filter(|&(key, _)| matters(key) || key.eq_ignore_ascii_case("lightmapscale")) {
            self.hasher.update(&crate::stored::hash(&(key, value)).to_le_bytes());
        }
    }

    /// Call this for each entity whose brushes receive light or cast a shadow.
    pub fn add_entity(&mut self, entity: &Entity, is_lit: bool, shadow: Shadow, states: &GroupStates) {
        self.hasher.update(&[is_lit.into(), shadow as u8]);
        self.add_keys(&entity.properties);
        let (textures, is_built) = (self.textures, |state: State| !states.of_part(entity.state, state).omit);
        let bytes = || Bytes(Vec::with_capacity(1024), textures);
        for brush in entity.brushes.iter().filter(|brush| is_built(brush.state)) {
            let known = self.brushes.0.entry(Arc::as_ptr(brush).addr());
            self.hasher.update(&known.or_insert_with(|| (brush.clone(), bytes().of_brush(brush))).1.to_le_bytes());
        }
        for patch in entity.patches.iter().filter(|patch| is_built(patch.state)) {
            self.hasher.update(&bytes().of_patch(patch).to_le_bytes());
        }
    }

    pub fn add_prop(&mut self, prop: &Prop) {
        self.hasher.update(&prop.key().to_le_bytes());
    }

    pub fn finish(self) -> u64 {
        self.brushes.0.retain(|_, (brush, _)| Arc::strong_count(brush) > 1);
        self.hasher.finish()
    }
}
