//! Finds the entities of one version of a map in another. A `.map` gives them no ids, so they are known by what they are.

use std::collections::HashMap;
use std::hash::Hash;

use glam::{DVec3, Vec3};
use hammerite_map::files::fold;
use hammerite_map::value::identifier_key;
use hammerite_map::{Entity, orientation};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64, xxh3_64_with_seed};

/// How far an entity that nothing else tells apart may have been moved and still be the same, in metres.
const MAX_NUDGE: f32 = 2.0;
/// How many pairs are compared in search of the nearest. Beyond that, the entities of one kind stay unmatched.
const MAX_PAIRS: usize = 250_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    pub id: u32,
    pub classname: String,
    /// Its targetname, or "".
    pub name: String,
    /// Where the map puts its node, in metres.
    pub position: [f32; 3],
    /// A hash of its other keys.
    pub keys: u64,
}

/// Whether the key says something of the entity that its place and its name do not. Editors write keys of their own.
fn is_descriptive(key: &str) -> bool {
    let is = |name: &&str| key.eq_ignore_ascii_case(name);
    !["classname", "targetname", "origin"].iter().any(is)
        && !orientation::KEYS.iter().any(is)
        && !key.starts_with("_tb_")
}

/// It does not depend on the order of the keys, nor on their letter case.
fn hash_keys(entity: &Entity, is_wanted: impl Fn(&str) -> bool) -> u64 {
    let mut lower_case = Vec::new();
    let hash = |(key, text): (&str, &str)| {
        lower_case.clear();
        lower_case.extend(key.bytes().map(|byte| byte.to_ascii_lowercase()));
        xxh3_64_with_seed(text.trim().as_bytes(), xxh3_64(&lower_case))
    };
    entity.properties.iter().filter(|(key, _)| is_wanted(key)).map(hash).fold(0, u64::wrapping_add)
}

impl Identity {
    /// It has no id and no position yet.
    pub fn new(entity: &Entity) -> Self {
        let name = fold(entity.properties.get("targetname").unwrap_or_default().trim());
        Self {
            classname: entity.classname().to_owned(),
            name,
            keys: hash_keys(entity, is_descriptive),
            ..Self::default()
        }
    }

    fn class(&self) -> String {
        identifier_key(&self.classname)
    }

    /// Its position in centimetres.
    fn spot(&self) -> [i32; 3] {
        self.position.map(|metres| (metres * 100.0).round() as i32)
    }

    fn distance(&self, other: &Self) -> f32 {
        Vec3::from(self.position).distance(other.position.into())
    }
}

/// Returns, for each of the `saved` entities, the index of the `present` one that it has become.
///
/// The surest signs are used first, so that a changed entity cannot take the state of one that has not changed.
pub fn find(saved: &[Identity], present: &[Identity]) -> Vec<Option<usize>> {
    let mut matching =
        Matching { saved, present, found: vec![None; saved.len()], is_taken: vec![false; present.len()] };
    matching.in_order(|it| (it.class(), it.name.clone(), it.spot(), it.keys));
    matching.nearest(f32::INFINITY, |it| (!it.name.is_empty()).then(|| (it.class(), it.name.clone(), it.keys)));
    matching.in_order(|it| (it.class(), it.name.clone(), it.spot()));
    matching.nearest(f32::INFINITY, |it| (!it.name.is_empty()).then(|| (it.class(), it.name.clone())));
    matching.in_order(|it| (it.class(), it.spot(), it.keys));
    matching.only_of_kind(|it| (it.class(), it.name.clone(), it.keys));
    matching.nearest(MAX_NUDGE, |it| Some((it.class(), it.name.clone())));
    matching.found
}

struct Matching<'a> {
    saved: &'a [Identity],
    present: &'a [Identity],
    found: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

/// The indices of some saved entities, and of the present ones of the same kind.
type Group = (Vec<usize>, Vec<usize>);

impl Matching<'_> {
    fn pair(&mut self, saved: usize, present: usize) {
        if self.found[saved].is_none() && !self.is_taken[present] {
            (self.found[saved], self.is_taken[present]) = (Some(present), true);
        }
    }

    /// Groups the entities by kind. Unless `with_matched`, those that have been matched are left out.
    fn groups<K: Hash + Eq>(&self, with_matched: bool, kind: impl Fn(&Identity) -> Option<K>) -> Vec<Group> {
        if self.found.iter().all(Option::is_some) {
            return Vec::new();
        }
        let mut groups: HashMap<K, Group> = HashMap::new();
        for (index, identity) in
            self.saved.iter().enumerate().filter(|&(at, _)| with_matched || self.found[at].is_none())
        {
            if let Some(kind) = kind(identity) {
                groups.entry(kind).or_default().0.push(index);
            }
        }
        for (index, identity) in self.present.iter().enumerate().filter(|&(at, _)| with_matched || !self.is_taken[at]) {
            if let Some(group) = kind(identity).and_then(|kind| groups.get_mut(&kind)) {
                group.1.push(index);
            }
        }
        groups.into_values().collect()
    }

    fn in_order<K: Hash + Eq>(&mut self, kind: impl Fn(&Identity) -> K) {
        for (saved, present) in self.groups(false, |identity| Some(kind(identity))) {
            for (saved, present) in saved.into_iter().zip(present) {
                self.pair(saved, present);
            }
        }
    }

    /// Matches an entity wherever it has been moved to, if neither version of the map has another like it.
    fn only_of_kind<K: Hash + Eq>(&mut self, kind: impl Fn(&Identity) -> K) {
        for (saved, present) in self.groups(true, |identity| Some(kind(identity))) {
            if saved.len() == 1 && present.len() == 1 {
                self.pair(saved[0], present[0]);
            }
        }
    }

    fn nearest<K: Hash + Eq>(&mut self, max_distance: f32, kind: impl Fn(&Identity) -> Option<K>) {
        for (saved, present) in self.groups(false, kind) {
            if saved.len().saturating_mul(present.len()) > MAX_PAIRS {
                continue;
            }
            let pairs = saved.iter().flat_map(|&saved| present.iter().map(move |&present| (saved, present)));
            let measured =
                pairs.map(|(saved, present)| (self.saved[saved].distance(&self.present[present]), saved, present));
            let mut near: Vec<_> = measured.filter(|(distance, ..)| *distance <= max_distance).collect();
            near.sort_by(|a, b| a.0.total_cmp(&b.0));
            for (_, saved, present) in near {
                self.pair(saved, present);
            }
        }
    }
}

/// Returns a number that is the same for two copies of a map just if they play alike. Their line ends, comments, texture
/// alignment and file format do not count.
pub fn fingerprint<'a>(entities: impl IntoIterator<Item = &'a Entity>) -> u64 {
    // Rounded, as two platforms may work out the last digits of a plane differently.
    let rounded = |numbers: DVec3| (numbers * 64.0).round().as_i64vec3().to_array().map(i64::to_le_bytes);
    let mut hash = Xxh3Default::new();
    for entity in entities {
        hash.update(&hash_keys(entity, |key| !key.starts_with("_tb_") && !is_of_file(key)).to_le_bytes());
        for connection in &entity.connections {
            let hammerite_map::Connection { output, target, input, parameter, delay, times, .. } = connection;
            hash.update(format!("{output}\0{target}\0{input}\0{parameter}\0{delay}\0{times}").as_bytes());
        }
        for face in entity.brushes.iter().flat_map(|brush| &brush.faces) {
            let Some(plane) = face.plane() else { continue };
            hash.update(rounded(plane.normal * 64.0).as_flattened());
            hash.update(rounded(DVec3::splat(plane.distance)).as_flattened());
            hash.update(face.texture.as_bytes());
        }
        for point in entity.patches.iter().flat_map(|patch| &patch.points) {
            hash.update(rounded(point.position).as_flattened());
        }
    }
    hash.digest()
}

/// Whether worldspawn has the key only because of where or how the map was saved.
fn is_of_file(key: &str) -> bool {
    [hammerite_map::files::ORIGINAL_KEY, hammerite_map::files::UNTRUSTED_MAP_KEY, "wad", "mapversion"].contains(&key)
}
