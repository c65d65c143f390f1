//! The levels in a scene, and the state of their light.

use godot::classes::ResourceLoader;
use godot::global::Error;
use godot::prelude::*;

use crate::document::HammeriteMap;
use crate::engine::convert::object_of;
use crate::engine::script::{self, name};
use crate::map_3d::HammeriteMap3D;
use crate::settings::{BuildSettings, HammeriteMapSettings};

pub struct SceneLevel {
    /// This is `None` if a script loads the map.
    pub map: Option<Gd<HammeriteMap>>,
    pub settings: Gd<HammeriteMapSettings>,
}

#[derive(Default)]
pub struct SceneSurvey {
    pub levels: Vec<SceneLevel>,
    pub has_hammerite_nodes: bool,
}

/// Instantiates the scene, because one scene may set the map or the settings of a level in another.
pub fn survey_scene(path: &str) -> SceneSurvey {
    let mut survey = SceneSurvey::default();
    let scene = ResourceLoader::singleton().load(path).and_then(|it| it.try_cast::<PackedScene>().ok());
    let Some(root) = scene.and_then(|scene| scene.instantiate()) else { return survey };
    let mut waiting = vec![root.clone()];
    while let Some(node) = waiting.pop() {
        waiting.extend(node.get_children().iter_shared());
        survey.has_hammerite_nodes |= node.get_class().begins_with("Hammerite");
        if let Ok(level) = node.try_cast::<HammeriteMap3D>() {
            let settings = object_of(&level.get("settings")).unwrap_or_else(HammeriteMapSettings::project_default);
            survey.levels.push(SceneLevel { map: level.bind().map.clone(), settings });
        }
    }
    root.free();
    survey
}

/// Whether both settings find the same files for a map, and build it at the same scale.
pub fn are_alike(first: &Gd<HammeriteMapSettings>, second: &Gd<HammeriteMapSettings>) -> bool {
    let [first, second] = [first, second].map(BuildSettings::new);
    first.space == second.space
        && first.shared_folders == second.shared_folders
        && first.sound_folders == second.sound_folders
        && first.materials.search == second.materials.search
}

/// Builds the map to find out. That may change the map's scale, so `map` must not be in use.
pub fn is_light_out_of_date(map: &Gd<HammeriteMap>, settings: &Gd<HammeriteMapSettings>) -> bool {
    if map.bind().baked_light.is_empty() {
        return false;
    }
    let mut level = HammeriteMap3D::new_alloc();
    level.set("settings", &settings.to_variant());
    HammeriteMap3D::set_map(level.clone(), Some(map.clone()));
    let is_out_of_date = HammeriteMap3D::build(level.clone()) == Error::OK
        && script::is_true(&script::call(&level, name!(c"is_light_out_of_date"), &[]));
    level.free();
    is_out_of_date
}
