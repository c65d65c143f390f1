use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use godot::classes::{ResourceLoader, Script};
use godot::prelude::*;
use hammerite_map::value::identifier_key;

use super::classes::{Class, Classes};
use super::node_factory::{COMPONENT_CLASS, make_component};
use super::{HammeriteEntityType, NodeClass, Schema, define, fgd, stored};
use crate::engine::convert::{self, text_of};
use crate::engine::script::{self, name};
use crate::settings::{BuildSettings, HammeriteMapSettings, OptionalSettings};

type Type = Gd<HammeriteEntityType>;

pub struct Component {
    pub tag: String,
    pub script: Gd<Script>,
    pub is_attachable: bool,
    pub schema: Schema,
}

/// The singleton that holds all the entity types and components that maps can use.
///
/// A script that has a `class_name` and extends an entity base class is found automatically, and so is a
/// `HammeriteEntityType` that is saved in the project. A registered type overrides a saved one, which overrides your
/// game's script, which overrides a stock entity.
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct HammeriteEntityTypes {
    registered: HashMap<String, Type>,
    registered_components: HashMap<String, Arc<Component>>,
    cache: ScriptCache,
    base: Base<Object>,
}

/// A cache of what the project's scripts define.
#[derive(Default)]
struct ScriptCache {
    classes: Option<Arc<Classes>>,
    /// The type of each script, by path. It is `None` while the type is being defined.
    scripts: HashMap<String, Option<Type>>,
    /// The game's own scripts and saved types, by classname and by `class_name`.
    game: HashMap<String, Type>,
    /// The paths of the stock scripts, by name. A stock script is compiled only when a map first names it.
    stock: HashMap<String, String>,
    components: Option<HashMap<String, Arc<Component>>>,
}

fn registry() -> Gd<HammeriteEntityTypes> {
    HammeriteEntityTypes::singleton()
}

fn load(path: &str) -> Option<Gd<Script>> {
    ResourceLoader::singleton().load(path)?.try_cast().ok()
}

/// Returns the shared type of `script`, or of its nearest base that has a `class_name`.
pub(super) fn of_script(script: &Gd<Script>) -> Option<Type> {
    let script = script::lineage(script).into_iter().rfind(|script| !script.get_global_name().is_empty())?;
    let path = script.get_path().to_string();
    if let Some(known) = registry().bind().cache.scripts.get(&path) {
        return known.clone();
    }
    registry().bind_mut().cache.scripts.insert(path.clone(), None);
    let base_type = script.get_base_script().and_then(|base| of_script(&base));
    let entity_type = NodeClass::of_script(&script).map(|class| define::of_script(&script, class, base_type));
    registry().bind_mut().cache.scripts.insert(path, entity_type.clone());
    entity_type
}

fn of_path(path: &str) -> Option<Type> {
    let known = registry().bind().cache.scripts.get(path).cloned();
    known.unwrap_or_else(|| of_script(&load(path)?))
}

/// Scans the project on the first call. That defines all the game's types, because any script may claim any classname.
fn classes() -> Arc<Classes> {
    if let Some(classes) = &registry().bind().cache.classes {
        return classes.clone();
    }
    let classes = Arc::new(Classes::scan());
    let (stock, game): (Vec<&Class>, Vec<&Class>) = classes.entities.iter().partition(|class| class.is_stock);
    let stock = stock.iter().map(|class| (identifier_key(&class.name), class.path.clone())).collect();
    registry().bind_mut().cache.stock = stock;
    registry().bind_mut().cache.classes = Some(classes.clone());
    let defined: Vec<_> = game.into_iter().filter_map(|class| Some((class, of_path(&class.path)?))).collect();
    let mut names = HashMap::new();
    for (class, entity_type) in defined.iter().filter(|(_, entity_type)| !entity_type.bind().is_abstract) {
        let classname = entity_type.bind().classname.to_string();
        if names.insert(identifier_key(&classname), entity_type.clone()).is_some() {
            godot_warn!("Hammerite: more than one script has the classname \"{classname}\"; {} is used", class.path);
        }
    }
    for (class, entity_type) in defined {
        names.entry(identifier_key(&class.name)).or_insert(entity_type);
    }
    for entity_type in stored::find_all() {
        match identifier_key(&entity_type.bind().classname.to_string()) {
            key if key.is_empty() => {
                godot_warn!("Hammerite: the entity type {} has no classname", entity_type.get_path())
            }
            key => _ = names.insert(key, entity_type.clone()),
        }
    }
    registry().bind_mut().cache.game = names;
    classes
}

/// Returns the type that a map gets for `classname`.
pub fn find(classname: &str) -> Option<Type> {
    let (key, registry) = (identifier_key(classname), registry());
    let is_concrete = |entity_type: &&Type| !entity_type.bind().is_abstract;
    let path = {
        let mut bound = registry.bind();
        if bound.cache.classes.is_none() {
            drop(bound);
            classes();
            bound = registry.bind();
        }
        let HammeriteEntityTypes { registered, cache, .. } = &*bound;
        if let Some(entity_type) = registered.get(&key).filter(is_concrete).or(cache.game.get(&key).filter(is_concrete))
        {
            return Some(entity_type.clone());
        }
        let path = cache.stock.get(&key)?;
        match cache.scripts.get(path) {
            Some(known) => return known.as_ref().filter(is_concrete).cloned(),
            None => path.clone(),
        }
    };
    of_path(&path).filter(|entity_type| is_concrete(&entity_type))
}

/// Says why a class of the game's that has the name of an unknown `classname` is not its type.
pub fn explain_unknown(classname: &str) -> Option<String> {
    let (classes, key) = (classes(), identifier_key(classname));
    let is_meant = |class: &Class| !class.is_stock && identifier_key(&class.name) == key;
    let (class, reason) = if let Some((class, native)) = classes.others.iter().find(|(class, _)| is_meant(class)) {
        let base =
            NodeClass::extending(native).map_or("an entity base class".to_owned(), |base| base.name().to_string());
        (class, format!("it extends {native}. Extend {base}, or make a HammeriteEntityType of its scene"))
    } else if let Some(class) = classes.components.iter().find(|class| is_meant(class)) {
        (class, "it is a component".to_owned())
    } else {
        let class = classes.entities.iter().find(|class| is_meant(class))?;
        (class, if of_path(&class.path).is_some() { "it is abstract" } else { "its script has an error" }.to_owned())
    };
    Some(format!("the class {} in {} cannot be an entity, as {reason}", class.name, class.path))
}

fn define_component(script: Gd<Script>) -> Option<Arc<Component>> {
    if script.get_instance_base_type() != COMPONENT_CLASS || !script::declares(&script, "_get_tag") {
        return None;
    }
    let tag = text_of(&script::call(&script, name!(c"_get_tag"), &[])).filter(|tag| !tag.is_empty())?;
    let is_attachable = script::is_attachable(&script);
    let sample = if is_attachable { make_component(&script) } else { None };
    let mut schema = Schema::default();
    schema.add_exports(&script, sample.as_ref());
    if let Some(sample) = sample.as_ref().and_then(convert::alive) {
        sample.free();
    }
    Some(Arc::new(Component { tag, script, is_attachable, schema }))
}

fn find_components() {
    if registry().bind().cache.components.is_none() {
        let classes = classes();
        registry().bind_mut().cache.components = Some(HashMap::new());
        // The game's components come last, so that they override the stock ones.
        let stock_first =
            [true, false].into_iter().flat_map(|stock| classes.components.iter().filter(move |c| c.is_stock == stock));
        let found = stock_first.filter_map(|class| define_component(load(&class.path)?));
        let found = found.map(|component| (hammerite_map::files::fold(&component.tag), component)).collect();
        registry().bind_mut().cache.components = Some(found);
    }
}

pub fn component(tag: &str) -> Option<Arc<Component>> {
    find_components();
    let (registry, key) = (registry(), hammerite_map::files::fold(tag));
    let registry = registry.bind();
    registry.registered_components.get(&key).or(registry.cache.components.as_ref()?.get(&key)).cloned()
}

/// Returns the game's own and its registered types, and all components.
pub fn defined() -> (Vec<Type>, Vec<Arc<Component>>) {
    find_components();
    let registry = registry();
    let HammeriteEntityTypes { registered, registered_components, cache, .. } = &*registry.bind();
    let components = cache.components.iter().flat_map(HashMap::values).chain(registered_components.values());
    (cache.game.values().chain(registered.values()).cloned().collect(), components.cloned().collect())
}

#[godot_api]
impl HammeriteEntityTypes {
    /// Returns the type that a map gets for `classname`, or null.
    #[func]
    fn get_type(classname: GString) -> Option<Gd<HammeriteEntityType>> {
        find(&classname.to_string())
    }

    /// Returns every type that a map can use, sorted by classname.
    ///
    /// This compiles the scripts of all types and components, which the first load would otherwise have to do.
    #[func]
    pub fn get_types() -> Array<Gd<HammeriteEntityType>> {
        find_components();
        let mut names: Vec<String> = classes().entities.iter().map(|class| class.name.clone()).collect();
        names.extend(registry().bind().registered.keys().cloned());
        names.extend(registry().bind().cache.game.keys().cloned());
        let named = names
            .iter()
            .filter_map(|name| find(name))
            .map(|entity_type| (entity_type.clone().bind().classname.to_string(), entity_type));
        let sorted: BTreeMap<_, _> =
            named.filter(|(classname, entity_type)| find(classname).as_ref() == Some(entity_type)).collect();
        sorted.into_values().collect()
    }

    /// Registers `type` under its classname. It applies to levels that are built afterwards.
    #[func]
    fn register(r#type: Option<Gd<HammeriteEntityType>>) {
        match r#type.map(|entity_type| (identifier_key(&entity_type.clone().bind().classname.to_string()), entity_type))
        {
            Some((key, entity_type)) if !key.is_empty() => {
                drop(registry().bind_mut().registered.insert(key, entity_type))
            }
            _ => godot_error!("Hammerite: only an entity type with a classname can be registered"),
        }
    }

    /// Makes a type from `scene`, as `HammeriteEntityType.from_scene` does, and registers it under `classname`. Returns
    /// the type.
    #[func]
    fn register_scene(classname: GString, scene: Option<Gd<PackedScene>>) -> Option<Gd<HammeriteEntityType>> {
        let mut entity_type = HammeriteEntityType::from_scene(scene)?;
        entity_type.bind_mut().classname = classname;
        Self::register(Some(entity_type.clone()));
        Some(entity_type)
    }

    /// Removes the type that was registered for `classname`.
    #[func]
    fn unregister(classname: GString) {
        let removed = registry().bind_mut().registered.remove(&identifier_key(&classname.to_string()));
        drop(removed);
    }

    /// Registers a component's script. A script that has a `class_name` is found without this call.
    #[func]
    fn register_component(script: Option<Gd<Script>>) {
        let Some(component) = script.and_then(define_component) else {
            return godot_error!(
                "Hammerite: a component extends HammeriteEntityComponent, and has a static _get_tag()"
            );
        };
        registry().bind_mut().registered_components.insert(hammerite_map::files::fold(&component.tag), component);
    }

    /// Returns the sorted tags of all components.
    #[func]
    fn get_component_tags() -> PackedStringArray {
        find_components();
        let registry = registry();
        let registry = registry.bind();
        let all: BTreeMap<_, _> =
            registry.cache.components.iter().flatten().chain(&registry.registered_components).collect();
        convert::packed(all.into_values().map(|component| &component.tag))
    }

    /// Scans the project's scripts again. Call it after you load a resource pack. Registered types are kept.
    #[func]
    pub fn refresh() {
        let removed = std::mem::take(&mut registry().bind_mut().cache);
        drop(removed);
    }

    /// Returns the FGD of all types, in TrenchBroom's dialect. For other editors' dialects, use `HammeriteTrenchBroom`.
    ///
    /// Sizes and defaults are at the scale of `settings`. `with_io` adds inputs and outputs, which TrenchBroom reads
    /// from version 2025.4.
    #[func]
    fn get_fgd_text(
        #[opt(default = OptionalSettings(None))] settings: OptionalSettings,
        #[opt(default = false)] with_io: bool,
    ) -> GString {
        let settings = settings.0.unwrap_or_else(HammeriteMapSettings::project_default);
        let classes = fgd::classes(BuildSettings::new(&settings).space, &mut fgd::named_model);
        GString::from(&hammerite_map::fgd::write(&classes, hammerite_map::fgd::Editor::TrenchBroom, with_io))
    }
}
