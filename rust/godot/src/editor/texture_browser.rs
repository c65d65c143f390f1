//! The textures that there are to paint with.

use std::collections::BTreeSet;

use glam::DVec3;
use godot::classes::Texture2D;
use godot::prelude::*;
use hammerite_map::texture::{self, Search};
use hammerite_map::{Brush, Budget, Entity, Warnings};
use hammerite_world::rules::Rules;

use crate::engine::scheduler::{Scheduler, block_on};
use crate::level::Level;
use crate::materials::MaterialLibrary;

/// These are offered though they need no image.
const TOOL_TEXTURES: [&str; 4] = ["clip", "origin", "skip", "trigger"];

/// The sorted names of the textures that the map uses and, unless `only_used`, of all others that it could.
pub fn names(level: &Level, only_used: bool) -> Vec<String> {
    let (store, settings) = (&level.context.store, &level.context.settings);
    let document = store.document();
    let used: BTreeSet<&str> = document.entities().flat_map(|(_, it)| it.textures()).map(|(name, _)| &**name).collect();
    let mut names: Vec<String> = used.into_iter().map(str::to_owned).collect();
    if !only_used {
        let (mut finder, world) = (settings.finder(&store.trust()), document.entities().next().map(|(_, it)| &**it));
        names.extend(Search::new(&mut finder, &settings.materials.search, world).names());
        names.extend(TOOL_TEXTURES.map(str::to_owned));
    }
    names.sort_by_cached_key(|name| texture::key(name));
    names.dedup_by_key(|name| texture::key(name));
    names
}

/// They are loaded into a library of their own, so that browsing does not fill the level's.
pub fn images(level: &Level, names: &[String]) -> Vec<Option<Gd<Texture2D>>> {
    let (store, settings) = (&level.context.store, &level.context.settings);
    let mut library = MaterialLibrary::new(settings.materials.clone());
    let brushes = names.iter().map(|name| Brush::cuboid(DVec3::ZERO, DVec3::ONE, name).into()).collect();
    // With no rules, tool textures count as drawn, and show their images if they have any.
    library.textures.collect(&Entity { brushes, ..Entity::default() }, true, &Rules::default());
    let (finder, world) =
        (settings.finder(&store.trust()), store.document().entities().next().map(|(_, it)| it.clone()));
    let (mut budget, scheduler, mut warnings) = (Budget::default(), Scheduler::default(), Warnings::default());
    // With no budget, nothing is refused.
    _ = block_on(library.find_new(finder, world, &settings.rules, &mut budget, &scheduler, &mut warnings));
    names.iter().map(|name| library.image(name)).collect()
}
