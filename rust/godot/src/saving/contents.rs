//! All that a save would write of a map, in a form that is cheap to keep and to compare.

use std::path::PathBuf;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::{Document, Entity};
use hammerite_world::Space;

use super::identity;
use crate::document::HammeriteMap;

#[derive(Clone)]
pub struct Contents {
    /// It shares its parts with the map, until those are edited.
    document: Document,
    pub space: Space,
    pub light: PackedByteArray,
    /// `custom_data`, metadata and script variables, or why they cannot be saved.
    extras: Arc<Result<hammerite_data::File, String>>,
}

impl Contents {
    pub fn of(map: &Gd<HammeriteMap>) -> Self {
        let extras = Arc::new(crate::data::extras_of(map));
        let map = map.bind();
        Self { document: map.document(), space: map.home.space(), light: map.baked_light.clone(), extras }
    }

    /// Whether the map's entities and groups are these.
    pub fn has_document_of(&self, map: &Gd<HammeriteMap>) -> bool {
        are_same_documents(&self.document, &map.bind().document())
    }

    /// Whether saving `map` would write just this.
    pub fn are_those_of(&self, map: &Gd<HammeriteMap>) -> bool {
        let (space, light) = (map.bind().home.space(), map.bind().baked_light.clone());
        space == self.space
            && (std::ptr::eq(light.as_slice(), self.light.as_slice()) || light.as_slice() == self.light.as_slice())
            && self.has_document_of(map)
            && crate::data::extras_of(map) == *self.extras
    }
}

/// Looks only into what is not shared.
fn are_same<T>(first: &[Arc<T>], second: &[Arc<T>], are_equal: impl Fn(&T, &T) -> bool) -> bool {
    first.len() == second.len() && first.iter().zip(second).all(|(a, b)| Arc::ptr_eq(a, b) || are_equal(a, b))
}

fn are_same_documents(first: &Document, second: &Document) -> bool {
    // An edit is most often of a brush, which the first test finds without comparing the others.
    let are_equal = |a: &Entity, b: &Entity| are_same(&a.brushes, &b.brushes, PartialEq::eq) && a == b;
    first.groups == second.groups && are_same(&first.entities, &second.entities, are_equal)
}

/// What a map's files hold.
#[derive(Default)]
pub struct SavedContents(Vec<(PathBuf, Contents)>);

impl SavedContents {
    pub fn get(&self, path: &str) -> Option<Contents> {
        let file = identity(path);
        self.0.iter().find(|(known, _)| *known == file).map(|(_, contents)| contents.clone())
    }

    pub fn set(&mut self, path: &str, contents: Contents) {
        /// A game may save one map under ever new names. The first file, which it was read from, is always kept.
        const MOST_FILES: usize = 16;
        let file = identity(path);
        if let Some((_, known)) = self.0.iter_mut().find(|(known, _)| *known == file) {
            *known = contents;
            return;
        }
        if self.0.len() == MOST_FILES {
            self.0.remove(1);
        }
        self.0.push((file, contents));
    }

    pub fn forget(&mut self, path: &str) {
        let file = identity(path);
        self.0.retain(|(known, _)| *known != file);
    }

    /// A `.map` has no scale, so taking that of a node's settings is no edit.
    pub fn follow_scale(&mut self, space: Space) {
        for (_, contents) in &mut self.0 {
            contents.space = space;
        }
    }
}
