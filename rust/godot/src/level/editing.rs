//! What the in-game editor asks of a level.

use std::collections::HashSet;

use glam::DVec3;
use godot::classes::Texture2D;
use godot::prelude::*;
use hammerite_map::texture::{self, Search};
use hammerite_map::{Brush, Entity, Warnings};
use hammerite_world::rules::Rules;
use hammerite_world::{HiddenFaces, Textures};

use super::{Level, Stopwatch};
use crate::materials::Library;
use crate::pace::{Pace, at_once};

/// Offered though they need no image.
const TOOL_TEXTURES: [&str; 4] = ["clip", "origin", "skip", "trigger"];

impl Level {
    pub fn rules(&self) -> &Rules {
        &self.recipe.rules
    }

    pub fn textures(&self) -> Textures {
        self.library.borrow().textures.clone()
    }

    pub fn texture_names(&self, only_used: bool) -> Vec<String> {
        let entities = self.map.bind().document().entities;
        let used: HashSet<&str> = entities.iter().flat_map(|it| it.textures()).map(|(name, _)| &**name).collect();
        let mut names: Vec<String> = used.into_iter().map(str::to_owned).collect();
        names.sort();
        if !only_used {
            let mut finder = self.recipe.finder(&self.home.trust());
            names.extend(
                Search::new(&mut finder, &self.recipe.materials.search, entities.first().map(|it| &**it)).names(),
            );
            names.extend(TOOL_TEXTURES.map(str::to_owned));
        }
        names.sort_by_cached_key(|name| texture::key(name));
        names.dedup_by_key(|name| texture::key(name));
        names
    }

    /// In a library of their own, so that browsing does not fill the level's.
    pub fn texture_images(&self, names: &[String]) -> Vec<Option<Gd<Texture2D>>> {
        let mut library = Library::new(self.recipe.materials.clone());
        let brushes = names.iter().map(|name| Brush::cuboid(DVec3::ZERO, DVec3::ONE, name).into()).collect();
        // With no rules, tool textures count as drawn, and show their images if they have any.
        library.textures.collect(&Entity { brushes, ..Entity::default() }, true, &Rules::default());
        let (finder, world) =
            (self.recipe.finder(&self.home.trust()), self.map.bind().document().entities.first().cloned());
        // With no budget, nothing is refused.
        _ = at_once(library.find_new(
            finder,
            world,
            &self.recipe.rules,
            &mut Default::default(),
            &Pace::default(),
            &mut Warnings::default(),
        ));
        names.iter().map(|name| library.image(name)).collect()
    }

    /// Has the next update look for unreachable faces, if an edit has put that off.
    pub fn search_again(&self) {
        let is_owed = self.searched.get() != self.home.edits();
        if is_owed && self.recipe.build.hidden_faces == HiddenFaces::Unreachable {
            self.wants_search.set(true);
            self.mark_stale();
        }
    }

    /// Whatever the settings say of hidden faces. In map units.
    pub fn find_leak(&self) -> Vec<DVec3> {
        // Dropping the pace would cancel the search.
        let (pace, Some(twin)) = (Pace::default(), self.twin()) else { return Vec::new() };
        let plan = at_once(twin.plan(&pace, &mut Warnings::default(), &mut Stopwatch::default()));
        plan.map(|plan| plan.leak()).unwrap_or_default()
    }

    /// Gives the nodes the names that a full build would. A game's own edits rename none, so that its paths stay good.
    pub(super) fn rename_nodes(&self) {
        let (items, mut misnamed) = (self.built.borrow().items.clone(), Vec::new());
        let hosted = || items.iter().filter_map(|item| Some((item, item.host()?)));
        hosted().for_each(|(item, _)| self.release_name(&item.name.borrow()));
        self.built.borrow_mut().node_names.values_mut().for_each(|count| *count = 1);
        for (item, host) in hosted() {
            let name = self.node_name(item, &item.entity.bind().data);
            if item.name.replace(name.clone()) != name {
                misnamed.extend(host.standing().map(|node| (node, name)));
            }
        }
        super::parts::rename(&misnamed);
    }
}
