//! Writes the node's map, the cache of its build, and its baked light.

use godot::global::Error;
use godot::prelude::*;
use hammerite_map::Warnings;

use super::builds::Builds;
use super::{HammeriteMap3D, in_godot_editor};
use crate::document::HammeriteMap;
use crate::engine::Failure;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::files::data::{cache, is_data_path, light_file};
use crate::files::{map_file, source};
use crate::level::Builder;
use crate::settings::BuildSettings;

pub fn save_map(builds: &Builds, path: &str, overwrite: bool) -> Error {
    report_save(builds, path, |node, map, settings| {
        let mut warnings = map_file::save(map, path, &settings, overwrite)?;
        if is_data_path(path) && write_cache(node, map, path, settings).is_none() {
            warnings.add(path, 0, "is saved, but its cache could not be written");
        }
        Ok(warnings)
    })
}

pub fn save_map_with_light(builds: &Builds, path: &str, overwrite: bool) -> Error {
    report_save(builds, path, |_, map, settings| map_file::save_with_light(map, path, &settings, overwrite))
}

/// Runs `save`, and gives the node its error or its warnings.
fn report_save(
    builds: &Builds,
    path: &str,
    save: impl FnOnce(&Gd<HammeriteMap3D>, &Gd<HammeriteMap>, BuildSettings) -> Result<Warnings, Failure>,
) -> Error {
    let Some(node) = builds.reporter.node() else { return Error::ERR_SKIP };
    let map = node.bind().map.clone();
    let map = map.ok_or_else(|| Failure::of_file(Error::ERR_UNCONFIGURED, path, "there is no map to save"));
    match map.and_then(|map| save(&node, &map, BuildSettings::new(&HammeriteMap3D::current_settings(&node)))) {
        Ok(warnings) => {
            builds.reporter.set_outcome("", &warnings.lines());
            Error::OK
        }
        Err(failure) => {
            builds.reporter.set_outcome(&failure.text, &[]);
            failure.code
        }
    }
}

/// It takes a build of its own, since the level may have kept unreachable faces after an edit.
fn write_cache(node: &Gd<HammeriteMap3D>, map: &Gd<HammeriteMap>, path: &str, settings: BuildSettings) -> Option<()> {
    let scheduler = Scheduler::default();
    let plan = block_on(Builder::new(map, settings.into()).plan_alone(&scheduler));
    let has_navigation = HammeriteMap3D::level(node).is_some_and(|level| level.context.settings.navigation.is_some());
    let level = has_navigation.then(|| HammeriteMap3D::updated_level(node)).flatten();
    let navigation = level.map(|level| level.navigation.tiles_to_store()).unwrap_or_default();
    let (faces, rooms) = plan.ok()?.cache()?;
    cache::write(path, faces, [(cache::ROOMS, rooms.to_bytes()), (cache::NAVIGATION, navigation)]).ok()
}

/// With no `path`, the light is saved for the file that the map came from.
pub fn save_light(builds: &Builds, path: Option<String>, overwrite: bool) -> Error {
    let map = builds.reporter.node().and_then(|node| node.bind().map.clone());
    let path = path.or_else(|| Some(map.as_ref()?.bind().store().trust().path.clone())).unwrap_or_default();
    let code = match map.filter(|_| !is_data_path(&path)) {
        Some(map) => {
            let bake = map.bind().baked_light.bytes().to_vec();
            let failure = light_file::write(&path, bake).inspect(|()| source::note_light_save(&map, &path)).err();
            builds.reporter.set_error(failure.as_ref().map_or("", |failure| &failure.text));
            failure.map_or(Error::OK, |failure| failure.code)
        }
        None => {
            let code = save_map(builds, &path, overwrite);
            in_godot_editor::note_known_file(&path);
            code
        }
    };
    in_godot_editor::update_notices(builds);
    code
}
