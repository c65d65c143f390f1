//! Writes the map, and the cache of its build.

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::Warnings;

use super::HammeriteMap3D;
use crate::convert::alive;
use crate::data::light_file;
use crate::document::HammeriteMap;
use crate::files::{Failure, resolve};
use crate::level::{Level, Stopwatch};
use crate::map_file;
use crate::pace::{Pace, at_once};
use crate::settings::Recipe;
use crate::source::Source;

impl HammeriteMap3D {
    pub(super) fn save(this: Gd<Self>, path: &str, overwrite: bool) -> Error {
        if !crate::level::is_on_main_thread() {
            return Error::ERR_BUSY;
        }
        let recipe = Recipe::new(&Self::settings(&this));
        let map = this.bind().map.clone();
        let map = map.ok_or_else(|| Failure::of_file(Error::ERR_UNCONFIGURED, path, "there is no map to save"));
        match map.and_then(|map| Ok((map_file::save(&map, path, &recipe, overwrite)?, map))) {
            Ok((mut warnings, map)) => {
                if crate::data::is_data_path(path) && Self::save_cache(&this, map, path, recipe).is_none() {
                    warnings.add(path, 0, "is saved, but its cache could not be written");
                }
                Self::report(&this, "", &warnings.lines());
                Error::OK
            }
            Err(failure) => {
                Self::report(&this, &failure.text, &[]);
                failure.code
            }
        }
    }

    /// From a build of its own, since the standing level may have kept unreachable faces after an edit.
    fn save_cache(this: &Gd<Self>, map: Gd<HammeriteMap>, path: &str, recipe: Recipe) -> Option<()> {
        let (level, pace) = (Level::new(alive(this)?, map, recipe.into(), false), Pace::default());
        let plan = at_once(level.plan(&pace, &mut Warnings::default(), &mut Stopwatch::default()));
        crate::data::cache::write(path, plan.ok()?.cache()).ok()
    }
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Keeps the bake for later loads of the map at `map_path`, which by default is the file that `map` came from.
    /// A `.map` or a `.vmf` gets it in a file beside it, named with `.hlight` added; with no bake, that file is
    /// removed. An `.hmap` is saved whole, as by `save_map`.
    #[func(gd_self)]
    fn save_lighting(
        this: Gd<Self>,
        #[opt(default = "")] map_path: GString,
        #[opt(default = false)] overwrite: bool,
    ) -> Error {
        if !crate::level::is_on_main_thread() {
            return Error::ERR_BUSY;
        }
        let map = this.bind().map.clone();
        let own = || map.as_ref().map(|map| map.bind().home.trust().path).unwrap_or_default();
        let path = if map_path.is_empty() { own() } else { resolve(&map_path.to_string()) };
        let code = match &map {
            Some(map) if !crate::data::is_data_path(&path) => {
                let bake = map.bind().baked_light.to_vec();
                let outcome = light_file::write(&path, bake).inspect(|()| Source::note_light_save(map, &path));
                let failure = outcome.err();
                Self::with(&this, |node| node.error = failure.as_ref().map_or("", |failure| &failure.text).into());
                failure.map_or(Error::OK, |failure| failure.code)
            }
            _ => {
                let code = Self::save(this.clone(), &path, overwrite);
                super::reloading::tell_godot_editor(&path);
                code
            }
        };
        Self::update_notices(&this);
        code
    }
}
