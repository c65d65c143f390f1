//! The files that a script or a shader uses. Godot reports no dependencies for either.

use std::collections::HashMap;

use godot::classes::{ProjectSettings, RegEx};
use godot::prelude::*;
use hammerite_map::files;

use crate::disk::{PROJECT, resolve};
use crate::engine::script::field;

/// A comment, a string or a word of GDScript.
const TOKEN: &str = r#"#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+"#;
/// The keywords that are followed by a path relative to the script's own folder.
const COMPILED_PATHS: [&str; 2] = ["preload", "extends"];
const MAP_LOADS: [&str; 2] = ["load_map", "load_map_async"];

/// The path of each script that has a `class_name`, by that name.
pub fn global_classes() -> HashMap<String, String> {
    let text = |info: &VarDictionary, key| field::<GString>(info, key).to_string();
    let classes = ProjectSettings::singleton().get_global_class_list();
    classes.iter_shared().map(|info| (text(&info, "class"), text(&info, "path"))).collect()
}

#[derive(Default)]
pub struct ScriptUses {
    /// The files that the script needs in order to compile, and the maps that it passes to `load_map`.
    pub required: Vec<String>,
    /// The other project paths that appear in the script's strings.
    pub mentioned: Vec<String>,
}

pub fn script_uses(path: &str, source: &str, classes: &HashMap<String, String>) -> ScriptUses {
    let mut uses = ScriptUses::default();
    let Some(pattern) = RegEx::create_from_string(TOKEN) else { return uses };
    let mut previous = String::new();
    for token in pattern.search_all(source).iter_shared().map(|found| found.get_string().to_string()) {
        if token.starts_with('#') {
            continue;
        }
        let text = token.trim_matches(['"', '\'']);
        let is_absolute = text.starts_with(PROJECT) || text.starts_with("uid://");
        if text == token {
            uses.required.extend(classes.get(text).cloned());
        } else if COMPILED_PATHS.contains(&previous.as_str()) {
            uses.required.push(resolve(&files::join(&files::parent(path), text)));
        } else if MAP_LOADS.contains(&previous.as_str()) {
            uses.required.push(resolve(text));
        } else if is_absolute {
            uses.mentioned.push(resolve(text));
        }
        previous = token;
    }
    uses
}

pub fn shader_includes(path: &str, source: &str) -> Vec<String> {
    let names = source.lines().filter_map(|line| line.trim_start().strip_prefix("#include")?.split('"').nth(1));
    names.map(|name| resolve(&files::join(&files::parent(path), name))).collect()
}
