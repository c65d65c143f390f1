//! Which of the project's named scripts are entities and components, found without loading any.

use std::collections::HashMap;

use godot::classes::{ProjectSettings, ResourceLoader, Script};
use godot::prelude::*;

use super::{HammeriteEntityType, NodeClass};
use crate::engine::script::{self, field};

const STOCK_PREFIX: &str = "Hammerite";
const STOCK_FOLDER: &str = "/hammerite/";

pub struct Class {
    /// The script's `class_name`, without our prefix if it is a stock class.
    pub name: String,
    pub path: String,
    pub is_stock: bool,
}

#[derive(Default)]
pub struct Classes {
    pub entities: Vec<Class>,
    pub components: Vec<Class>,
    /// The game's other classes, each with the engine's class that it extends.
    pub others: Vec<(Class, String)>,
}

fn stock_name<'a>(name: &'a str, path: &str) -> Option<&'a str> {
    name.strip_prefix(STOCK_PREFIX).filter(|_| path.contains(STOCK_FOLDER))
}

pub fn is_stock_script(script: &Gd<Script>) -> bool {
    stock_name(&script.get_global_name().to_string(), &script.get_path().to_string()).is_some()
}

pub fn default_classname(script: &Gd<Script>) -> String {
    let (name, path) = (script.get_global_name().to_string(), script.get_path());
    let name = match stock_name(&name, &path.to_string()).unwrap_or(&name) {
        "" => path.get_file().get_basename(),
        name => name.into(),
    };
    name.to_snake_case().to_string()
}

/// The classnames of the stock classes that a type's script is or extends.
pub fn stock_classnames(entity_type: &Gd<HammeriteEntityType>) -> Vec<String> {
    let scripts = entity_type.bind().entity_script.as_ref().map(script::lineage).unwrap_or_default();
    scripts.iter().filter(|script| is_stock_script(script)).map(default_classname).collect()
}

impl Classes {
    pub fn scan() -> Self {
        let text = |info: &VarDictionary, key| field::<GString>(info, key).to_string();
        let list = ProjectSettings::singleton().get_global_class_list();
        let mut all: Vec<_> =
            list.iter_shared().map(|info| ["class", "base", "path"].map(|key| text(&info, key))).collect();
        all.sort();
        let bases: HashMap<&str, &str> = all.iter().map(|[name, base, _]| (name.as_str(), base.as_str())).collect();
        let mut classes = Self::default();
        for [name, _, path] in &all {
            // The walk is bounded, because a project that is being edited may have a cycle.
            let lineage =
                std::iter::successors(Some(name.as_str()), |name| bases.get(name).copied()).take(all.len() + 1);
            let list = match lineage.last().unwrap_or_default() {
                "HammeriteEntityComponent" => &mut classes.components,
                native if NodeClass::named(native).is_some() => &mut classes.entities,
                native => {
                    if stock_name(name, path).is_none() {
                        classes.others.push((
                            Class { name: name.clone(), path: path.clone(), is_stock: false },
                            native.to_owned(),
                        ));
                    }
                    continue;
                }
            };
            // An export of selected scenes still lists the classes whose scripts it has left out.
            if !ResourceLoader::singleton().exists(path) {
                continue;
            }
            let stock = stock_name(name, path);
            list.push(Class { name: stock.unwrap_or(name).to_owned(), path: path.clone(), is_stock: stock.is_some() });
        }
        classes
    }
}
