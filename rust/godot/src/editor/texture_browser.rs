//! The textures that there are to paint with.

use std::collections::BTreeSet;

use glam::{DVec2, DVec3};
use godot::classes::Texture2D;
use godot::prelude::*;
use hammerite_map::texture::{self, Search};
use hammerite_map::{Brush, Budget, Entity, Warnings};
use hammerite_world::Textures;
use hammerite_world::rules::{Draw, Rules};

use super::session::Session;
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

/// Gives the size, in texels, of each texture that the level has loaded.
pub fn sizes_in_use(session: &Session) -> impl Fn(&str) -> DVec2 + use<> {
    let known = session.level().map(|level| level.builder.textures()).unwrap_or_default();
    move |name| known.infos[known.id(name)].size
}

/// The size of any texture, in texels. One that the level does not use yet has to be read.
pub fn size(session: &Session, name: &str) -> DVec2 {
    let is_loaded = |known: Textures| known.infos[known.id(name)].first_drawn.is_some();
    let level = session.level().filter(|level| !is_loaded(level.builder.textures()));
    let read = level.and_then(|level| describe(&level, &[name.trim().to_owned()]).pop());
    read.map_or_else(|| sizes_in_use(session)(name), |texture| texture.size)
}

pub struct Description {
    pub image: Option<Gd<Texture2D>>,
    /// Texels.
    size: DVec2,
    pub kind: &'static str,
}

/// They are loaded into a library of their own, so that browsing does not fill the level's.
pub fn describe(level: &Level, names: &[String]) -> Vec<Description> {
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
    let describe = |name: &String| {
        let info = &library.textures.infos[library.textures.id(name)];
        let kind = match if info.definition.is_some() { info.traits.draw } else { settings.rules.traits(name).draw } {
            Draw::Hidden | Draw::ShadowOnly => "tool",
            Draw::Sky => "sky",
            _ if !info.has_image => "missing",
            Draw::Opaque if !info.see_through => "opaque",
            Draw::Opaque | Draw::CutOut | Draw::Liquid => "see_through",
        };
        Description { image: library.image(name), size: info.size, kind }
    };
    names.iter().map(describe).collect()
}
