//! Hammerite's entries in the project's settings.

use godot::classes::ProjectSettings;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use hammerite_world::Space;

use super::SCALES;
use crate::engine::convert;

const UNITS_PER_METER: &str = "hammerite/maps/units_per_meter";
const DEFAULT_SETTINGS: &str = "hammerite/maps/default_settings";
const SOUND_BUS: &str = "hammerite/sounds/bus";

pub fn declare() {
    let mut project = ProjectSettings::singleton();
    for (name, default, hint, hint_text) in [
        (UNITS_PER_METER, Space::default().units_per_meter.to_variant(), PropertyHint::RANGE, "1,256,0.01,or_greater"),
        (DEFAULT_SETTINGS, "".to_variant(), PropertyHint::FILE, "*.tres,*.res"),
        (SOUND_BUS, "Master".to_variant(), PropertyHint::NONE, ""),
    ] {
        if !project.has_setting(name) {
            project.set_setting(name, &default);
        }
        project.set_initial_value(name, &default);
        project.set_as_basic(name, true);
        let variant_type = default.get_type().ord();
        let info: VarDictionary =
            vdict! { "name" => name, "type" => variant_type, "hint" => hint.ord(), "hint_string" => hint_text };
        project.add_property_info(&info);
    }
}

pub fn space() -> Space {
    let units_per_meter = ProjectSettings::singleton().get_setting(UNITS_PER_METER).try_to_relaxed().ok();
    units_per_meter
        .filter(|scale| SCALES.contains(scale))
        .map_or_else(Space::default, |units_per_meter| Space { units_per_meter })
}

pub fn default_settings_path() -> String {
    convert::text_of(&ProjectSettings::singleton().get_setting(DEFAULT_SETTINGS)).unwrap_or_default()
}

pub fn sound_bus() -> StringName {
    StringName::from(&convert::text_of(&ProjectSettings::singleton().get_setting(SOUND_BUS)).unwrap_or("Master".into()))
}
