//! The methods that a connection can call, as Godot describes them.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use godot::classes::{ClassDb, Script};
use godot::prelude::*;
use hammerite_map::value::identifier_key;
use hammerite_wiring::arguments::Argument;

use super::arguments::ArgumentType;
use crate::engine::convert::items;
use crate::engine::script::{self, field};

pub struct Method {
    pub name: StringName,
    pub arguments: Vec<Argument<Variant, ArgumentType>>,
}

impl Method {
    fn from_info(info: &VarDictionary) -> Rc<Self> {
        let [infos, defaults] = ["args", "default_args"].map(|key| items(&info.get(key).unwrap_or_default()));
        let required = std::iter::repeat_n(None, infos.len().saturating_sub(defaults.len()));
        let argument = |(info, default): (Variant, Option<Variant>)| {
            let info: VarDictionary = info.try_to().unwrap_or_default();
            let engine_type = ArgumentType::from_info(&info);
            Argument {
                name: field::<GString>(&info, "name").to_string(),
                kind: engine_type.kind(),
                engine_type,
                default,
            }
        };
        let arguments = infos.into_iter().zip(required.chain(defaults.into_iter().map(Some))).map(argument).collect();
        Rc::new(Self { name: field(info, "name"), arguments })
    }
}

type MethodTable = HashMap<String, Rc<Method>>;

/// The public methods of each script and class that has been asked about.
#[derive(Default)]
pub struct Methods {
    /// Each script is held, so that no other can get its id.
    scripts: RefCell<HashMap<InstanceId, (Gd<Script>, MethodTable)>>,
    classes: RefCell<HashMap<GString, MethodTable>>,
}

impl Methods {
    pub fn find_native(&self, node: &Gd<Node>, key: &str) -> Option<Rc<Method>> {
        let mut tables = self.classes.borrow_mut();
        let table = tables.entry(node.get_class()).or_insert_with_key(|class| {
            let infos = ClassDb::singleton().class_get_method_list(&StringName::from(class));
            let methods = infos.iter_shared().filter(script::is_input).map(|info| Method::from_info(&info));
            // Only a debug build of Godot lists it.
            let free = Rc::new(Method { name: "free".into(), arguments: Vec::new() });
            methods.chain([free]).map(|method| (identifier_key(&method.name.to_string()), method)).collect()
        });
        table.get(key).cloned()
    }

    pub fn find_in_script(&self, node: &Gd<Node>, input: &str) -> Option<Rc<Method>> {
        let script = script::script_of(node).filter(|_| !script::is_placeholder(node))?;
        let mut tables = self.scripts.borrow_mut();
        let (_, table) = tables.entry(script.instance_id()).or_insert_with(|| {
            let mut table = MethodTable::new();
            // An override is listed before what it overrides.
            for info in script.get_script_method_list().iter_shared().filter(script::is_input) {
                let method = Method::from_info(&info);
                for spelling in [method.name.to_string(), identifier_key(&method.name.to_string())] {
                    table.entry(spelling).or_insert_with(|| method.clone());
                }
            }
            (script, table)
        });
        table.get(input).or_else(|| table.get(&identifier_key(input))).cloned()
    }
}
