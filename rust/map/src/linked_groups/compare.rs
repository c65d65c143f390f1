//! Checks whether two linked groups are still copies of each other.

use std::collections::{HashMap, VecDeque};

use glam::{DAffine3, DMat3, DVec2};

use super::PROTECTED_KEY;
use crate::{Brush, Connection, Document, Entity, Face, Group, GroupId, Patch, Projection, limits, orientation};

/// Map units. TrenchBroom rounds the points of a brush that it has turned.
const DISTANCE_TOLERANCE: f64 = 0.05;
const NORMAL_TOLERANCE: f64 = 1e-3;
/// Texels. TrenchBroom keeps alignment in single precision.
const TEXEL_TOLERANCE: f64 = 0.25;

/// The direct children of one group.
#[derive(Default)]
struct Members<'a> {
    brushes: Vec<&'a Brush>,
    patches: Vec<&'a Patch>,
    entities: Vec<&'a Entity>,
    groups: Vec<&'a Group>,
}

pub struct Contents<'a> {
    members: HashMap<Option<GroupId>, Members<'a>>,
    texture_size: &'a dyn Fn(&str) -> Option<DVec2>,
}

/// Whether each of `a` matches a different one of `b`, with none left over.
fn match_in_any_order<T>(a: &[T], b: &[T], is_match: impl Fn(&T, &T) -> bool) -> bool {
    /// Copies are in nearly the same order. Limiting the search keeps the time linear.
    const LOOK_AHEAD: usize = 256;
    let mut unmatched: VecDeque<&T> = b.iter().collect();
    a.len() == b.len()
        && a.iter().all(|a| {
            let index = unmatched.iter().take(LOOK_AHEAD).position(|b| is_match(a, b));
            index.and_then(|index| unmatched.remove(index)).is_some()
        })
}

impl<'a> Contents<'a> {
    pub fn new(document: &'a Document, texture_size: &'a dyn Fn(&str) -> Option<DVec2>) -> Self {
        let mut members: HashMap<_, Members> = HashMap::new();
        // Omitted objects are written on a separate layer, outside their group.
        for entity in document.entities.iter().filter(|entity| !entity.state.omit) {
            if !entity.is("worldspawn") {
                members.entry(entity.state.group).or_default().entities.push(entity);
                continue;
            }
            for brush in entity.brushes.iter().filter(|brush| !brush.state.omit) {
                members.entry(brush.state.group).or_default().brushes.push(brush);
            }
            for patch in entity.patches.iter().filter(|patch| !patch.state.omit) {
                members.entry(patch.state.group).or_default().patches.push(patch);
            }
        }
        for group in &document.groups {
            members.entry(group.state.group).or_default().groups.push(group);
        }
        Self { members, texture_size }
    }

    pub fn are_copies(&self, a: &Group, b: &Group) -> bool {
        let change = b.transformation() * a.transformation().inverse();
        change.is_finite() && self.groups_match(a, b, &change, 0)
    }

    fn groups_match(&self, a: &Group, b: &Group, change: &DAffine3, depth: usize) -> bool {
        let empty = Members::default();
        let [a, b] = [a, b].map(|group| self.members.get(&Some(group.id)).unwrap_or(&empty));
        depth <= limits::NESTING
            && match_in_any_order(&a.brushes, &b.brushes, |a, b| self.brushes_match(a, b, change))
            && match_in_any_order(&a.patches, &b.patches, |a, b| patches_match(a, b, change))
            && match_in_any_order(&a.entities, &b.entities, |a, b| self.entities_match(a, b, change))
            && match_in_any_order(&a.groups, &b.groups, |a, b| self.groups_match(a, b, change, depth + 1))
    }

    fn entities_match(&self, a: &Entity, b: &Entity, change: &DAffine3) -> bool {
        match_in_any_order(&a.brushes, &b.brushes, |a, b| self.brushes_match(a, b, change))
            && match_in_any_order(&a.patches, &b.patches, |a, b| patches_match(a, b, change))
            && keys_match(a, b, change)
    }

    /// TrenchBroom sorts a brush's faces by their normals, so their order differs in a turned copy.
    pub fn brushes_match(&self, a: &Brush, b: &Brush, change: &DAffine3) -> bool {
        let mut moved = a.clone();
        moved.transform(change);
        let has_match = |face: &Face| b.faces.iter().any(|other| self.faces_match(face, other));
        a.faces.len() == b.faces.len() && moved.faces.iter().all(has_match)
    }

    fn faces_match(&self, a: &Face, b: &Face) -> bool {
        if a.texture != b.texture || a.flags != b.flags {
            return false;
        }
        let (Some(plane), Some(other)) = (a.plane(), b.plane()) else { return a.plane().is_none() };
        plane.normal.abs_diff_eq(other.normal, NORMAL_TOLERANCE)
            && plane.height(b.points[1]).abs() <= DISTANCE_TOLERANCE
            && self.alignments_match(a, b)
    }

    fn alignments_match(&self, a: &Face, b: &Face) -> bool {
        // The Standard format has no texture axes, so TrenchBroom can only approximate the original alignment.
        if matches!(b.projection, Projection::Standard { .. }) {
            return true;
        }
        // Quake's texture sizes are all multiples of 16, so a missing texture is at least that large.
        let size = (self.texture_size)(&a.texture).unwrap_or(DVec2::splat(16.0));
        let [first, second] = [a, b].map(|face| face.projection.mapping(face.normal(), size));
        let [origin, along, across] = b.points.map(|point| first.uv(point) - second.uv(point));
        // An offset of whole repeats changes nothing.
        [origin, along, across]
            .iter()
            .all(|gap| ((*gap - origin.round()) * size).abs().max_element() <= TEXEL_TOLERANCE)
    }
}

fn patches_match(a: &Patch, b: &Patch, change: &DAffine3) -> bool {
    let mut moved = a.clone();
    moved.transform(change);
    let has_same_points = |patch: &Patch| {
        patch
            .points
            .iter()
            .zip(&b.points)
            .all(|(a, b)| a.position.abs_diff_eq(b.position, DISTANCE_TOLERANCE) && a.uv.abs_diff_eq(b.uv, 1e-3))
    };
    if a.texture != b.texture || a.size != b.size {
        return false;
    }
    // Editors differ in whether a mirror reverses the rows.
    let mut reversed = moved.clone();
    reversed.points.chunks_mut(a.size[1].max(1)).for_each(<[_]>::reverse);
    has_same_points(&moved) || has_same_points(&reversed)
}

fn keys_match(a: &Entity, b: &Entity, change: &DAffine3) -> bool {
    /// Map units. TrenchBroom turns a point entity about the middle of its box, whose size is not in the map.
    const LARGEST_BOX: f64 = 128.0;
    let is_turned = !change.matrix3.abs_diff_eq(DMat3::IDENTITY, 1e-9);
    let is_protected = |key: &str| [a, b].iter().any(|entity| super::is_protected(&entity.properties, key));
    let values_match = |key: &str| match key.to_ascii_lowercase().as_str() {
        PROTECTED_KEY => true,
        // TrenchBroom copies a brush entity's origin as it is, and Hammerite moves it with the brushes.
        "origin" if !a.has_geometry() || a.properties.get(key) != b.properties.get(key) => {
            let [from, to] = [a, b].map(|entity| entity.origin().unwrap_or_default());
            change.transform_point3(from).abs_diff_eq(to, if is_turned { LARGEST_BOX } else { DISTANCE_TOLERANCE })
        }
        key if a.properties.get(key) == b.properties.get(key) => true,
        key if is_turned && (orientation::KEYS.contains(&key) || orientation::DIRECTION_KEYS.contains(&key)) => true,
        key => {
            let Some((from, to)) = a.properties.vector(key).zip(b.properties.vector(key)) else { return false };
            if key == "basisorigin" {
                return change.transform_point3(from).abs_diff_eq(to, DISTANCE_TOLERANCE);
            }
            // An offset or a direction, such as a door's travel, turns with its copy.
            let turned = change.transform_vector3(from);
            [turned, turned.normalize_or_zero() * from.length()].iter().any(|it| it.abs_diff_eq(to, NORMAL_TOLERANCE))
        }
    };
    let connections_match =
        |a: &Connection, b: &Connection| a.output == b.output && (a.value() == b.value() || is_protected(&a.key(1)));
    a.properties.iter().chain(b.properties.iter()).all(|(key, _)| values_match(key) || is_protected(key))
        && match_in_any_order(&a.connections, &b.connections, connections_match)
}
