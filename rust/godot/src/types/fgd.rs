//! Entity types as FGD classes.

use std::collections::HashSet;

use godot::prelude::*;
use hammerite_map::fgd::{Class, ClassKind, Input, Key, KeyKind, Model, ModelSource, OptionalKeys};
use hammerite_map::value::{Kind, identifier_key};
use hammerite_world::Space;

use super::doc_comments::DocComments;
use super::property::KeyMark;
use super::registry::HammeriteEntityTypes;
use super::{COMPONENTS_KEY, HammeriteEntityType, Property, schema_of};
use crate::disk;
use crate::engine::convert;
use crate::engine::script::{self, field};

/// The base class that holds the keys which every entity takes.
const NAMED: &str = "HammeriteNamed";
const BUILT_IN_INPUTS: [&str; 7] = ["trigger", "kill", "show", "hide", "enable", "disable", "toggle"];

type Type = Gd<HammeriteEntityType>;

/// Returns the model that a map editor shows for a type, as a path relative to the project's folder.
pub type Models<'a> = &'a mut dyn FnMut(&Type) -> Option<String>;

/// Returns the type's `model`, without converting the file.
pub fn named_model(entity_type: &Type) -> Option<String> {
    let path = disk::resolve(&entity_type.bind().model.to_string());
    (!path.is_empty()).then(|| path.trim_start_matches(disk::PROJECT).to_owned())
}

/// The doc comments of a type's scripts and components.
pub struct Help(DocComments);

impl Help {
    pub fn of(entity_type: &Gd<HammeriteEntityType>) -> Self {
        let (own, tags) = (entity_type.bind().entity_script.clone(), entity_type.bind().components.clone());
        let components = tags.iter().filter_map(|tag| super::component(tag)).map(|component| component.script.clone());
        let mut docs = DocComments::default();
        for script in components.chain(own.clone()).flat_map(|script| script::lineage(&script)) {
            let found = DocComments::parse(&script.get_source_code().to_string());
            docs.variables.extend(found.variables);
            docs.class = if own.as_ref() == Some(&script) { found.class } else { String::new() };
        }
        Self(docs)
    }

    pub fn of_property(&self, property: &Property) -> String {
        let variable = property.variable.as_ref().unwrap_or(&property.name).to_string();
        let comment = self.0.variables.get(&variable).filter(|_| property.help.is_empty());
        comment.unwrap_or(&property.help).clone()
    }
}

fn plain_key(name: &str, kind: KeyKind, label: &str, default: &str, help: &str) -> Key {
    Key { name: name.into(), kind, label: label.into(), default: default.into(), help: help.into() }
}

fn key(property: &Property, help: &Help, space: Space) -> Key {
    let default = property.to_text(&property.default, space);
    let pair = |value: &str, label: &str| (value.to_owned(), label.to_owned());
    let kind = match &property.kind {
        _ if property.key.eq_ignore_ascii_case("targetname") => KeyKind::Name,
        _ if property.mark == KeyMark::Target => KeyKind::Target,
        Kind::Bool => KeyKind::Choices(vec![pair("0", "No"), pair("1", "Yes")]),
        Kind::Int => KeyKind::Integer,
        Kind::Float => KeyKind::Float,
        Kind::Text | Kind::Vector(_) | Kind::IntVector(_) => KeyKind::Text,
        Kind::Color if default.contains('.') => KeyKind::Colour1,
        Kind::Color => KeyKind::Colour255,
        Kind::Choice(choices) => KeyKind::Choices(choices.iter().map(|(name, n)| pair(&n.to_string(), name)).collect()),
        Kind::TextChoice(choices) => KeyKind::Choices(choices.iter().map(|name| pair(name, name)).collect()),
        Kind::Flags(flags) => KeyKind::Flags(flags.iter().map(|(name, bit)| (*bit, name.clone())).collect()),
    };
    let label = GString::from(&property.key).capitalize().to_string();
    Key { name: property.key.clone(), kind, label, default, help: help.of_property(property) }
}

fn keys(entity_type: &Gd<HammeriteEntityType>, space: Space) -> Vec<Key> {
    let (schema, help) = (schema_of(Some(entity_type)), Help::of(entity_type));
    // A map editor writes `origin` by itself.
    let mut keys: Vec<Key> = schema.properties.iter().skip(1).map(|property| key(property, &help, space)).collect();
    let entity_type = entity_type.bind();
    if entity_type.turns && ["angles", "angle", "mangle"].iter().all(|name| schema.get(name).is_none()) {
        keys.push(plain_key("angles", KeyKind::Text, "Pitch Yaw Roll", "0 0 0", ""));
    }
    if entity_type.sizes && schema.get("scale").is_none() {
        keys.push(plain_key("scale", KeyKind::Text, "Scale", "1", "One factor, or one for each axis."));
    }
    keys
}

/// Returns the keys that a build reads on an entity of this type, less those that the type has declared for itself.
fn optional_keys(this: &Type) -> Vec<Key> {
    let (schema, entity_type) = (schema_of(Some(this)), this.bind());
    let is_prop = entity_type.scene.is_some() || schema.get("model").is_some_and(Property::is_resource);
    let is_drawn = if entity_type.is_brush() { entity_type.drawn && !entity_type.joins_world } else { is_prop };
    let kinds: &[_] = match entity_type.light {
        _ if entity_type.classname == "worldspawn" => &[OptionalKeys::World],
        0 if is_drawn => &[OptionalKeys::Drawn],
        0 => &[],
        3 => &[OptionalKeys::Light, OptionalKeys::Sun],
        _ => &[OptionalKeys::Light],
    };
    kinds.iter().flat_map(|kind| kind.keys()).filter(|key| schema.get(&key.name).is_none()).collect()
}

fn inputs(entity_type: &Type) -> Vec<Input> {
    let (own, names) = (entity_type.bind().entity_script.clone(), entity_type.bind().get_inputs());
    let methods = own.map(|script| script.get_script_method_list()).unwrap_or_default();
    // An object is the activator, which no mapper has to name.
    let is_value = |argument: Variant| {
        argument.try_to::<VarDictionary>().is_ok_and(|info| field::<i32>(&info, "type") != VariantType::OBJECT.ord())
    };
    let has_value = |info: &VarDictionary| {
        let arguments = info.get("args").and_then(|list| list.try_to::<AnyArray>().ok());
        arguments.is_some_and(|list| list.iter_shared().any(is_value))
    };
    let valued: HashSet<String> =
        methods.iter_shared().filter(has_value).map(|info| field::<GString>(&info, "name").to_string()).collect();
    convert::strings(&names).into_iter().map(|name| Input { takes_parameter: valued.contains(&name), name }).collect()
}

struct Writer<'a> {
    classes: Vec<Class>,
    /// Each base class that has been written, and its name in the FGD.
    bases: Vec<(Gd<HammeriteEntityType>, String)>,
    names: HashSet<String>,
    space: Space,
    models: Models<'a>,
}

impl Writer<'_> {
    /// Returns the parts that every kind of class has: its base, and the keys that it does not inherit from that.
    fn class(&mut self, entity_type: &Gd<HammeriteEntityType>) -> Class {
        let base_type = entity_type.bind().base_type.clone();
        let inherited = base_type.as_ref().map(|base| keys(base, self.space)).unwrap_or_default();
        let base = base_type.map_or_else(|| NAMED.to_owned(), |base| self.base(&base));
        let keys = keys(entity_type, self.space).into_iter().filter(|key| !inherited.contains(key)).collect();
        Class { bases: vec![base], keys, ..Class::default() }
    }

    /// Some editors inherit only from a `@BaseClass`, so a type that others extend is written as one too.
    fn base(&mut self, entity_type: &Gd<HammeriteEntityType>) -> String {
        if let Some((_, name)) = self.bases.iter().find(|(written, _)| written == entity_type) {
            return name.clone();
        }
        let mut name = format!("{}Base", entity_type.bind().classname.to_pascal_case());
        while !self.names.insert(identifier_key(&name)) {
            name += "Base";
        }
        let class = self.class(entity_type);
        self.classes.push(Class { kind: ClassKind::Base, name: name.clone(), ..class });
        self.bases.push((entity_type.clone(), name.clone()));
        name
    }

    fn model(&mut self, entity_type: &Type) -> Option<Model> {
        let has_key =
            || schema_of(Some(entity_type)).get("model").is_some_and(|key| key.is_resource() || key.is_file());
        let source =
            (self.models)(entity_type).map(ModelSource::File).or_else(|| has_key().then_some(ModelSource::Key))?;
        Some(Model { source, scale: self.space.units_per_meter, faces_back: entity_type.bind().turns })
    }

    fn add(&mut self, this: &Gd<HammeriteEntityType>) {
        let (mut class, comment) = (self.class(this), Help::of(this).0.class);
        class.keys.extend(optional_keys(this));
        let is_point = !this.bind().is_brush();
        let (model, inputs) = (if is_point { self.model(this) } else { None }, inputs(this));
        let (entity_type, space) = (this.bind(), self.space);
        let aabb = entity_type.aabb.abs();
        self.classes.push(Class {
            kind: if is_point { ClassKind::Point } else { ClassKind::Solid },
            name: entity_type.classname.to_string(),
            help: if entity_type.description.is_empty() { comment } else { entity_type.description.to_string() },
            colour: Some([entity_type.color.r8(), entity_type.color.g8(), entity_type.color.b8()]),
            size: (is_point && aabb.is_finite())
                .then(|| [aabb.position, aabb.end()].map(|corner| space.map_position(convert::vec3(corner)))),
            model,
            inputs,
            outputs: convert::strings(&entity_type.get_outputs()),
            ..class
        });
    }
}

/// Returns the base class of every entity, and the world's classes unless `names` has a type for them.
fn built_in_classes(names: &HashSet<String>) -> Vec<Class> {
    let common = vec![
        plain_key("targetname", KeyKind::Name, "Name", "", "What other entities call it."),
        plain_key(COMPONENTS_KEY, KeyKind::Text, "Components", "", "Tags of further components."),
    ];
    let inputs = BUILT_IN_INPUTS.map(|name| Input { name: name.into(), takes_parameter: name == "trigger" }).into();
    let mut classes =
        vec![Class { kind: ClassKind::Base, name: NAMED.into(), keys: common, inputs, ..Class::default() }];
    let smoothing = || {
        let choices = KeyKind::Choices(vec![("0".into(), "No".into()), ("1".into(), "Yes".into())]);
        vec![
            plain_key("_phong", choices, "Smooth Shading", "0", ""),
            plain_key("_phong_angle", KeyKind::Float, "Smoothing Angle", "", ""),
        ]
    };
    for (name, help) in [
        ("worldspawn", "The level itself."),
        ("func_detail", "Brushes that are part of the world."),
        ("func_detail_illusionary", "Brushes that are drawn with the world, and do not collide."),
    ] {
        if !names.contains(&identifier_key(name)) {
            classes.push(Class {
                kind: ClassKind::Solid,
                name: name.into(),
                help: help.into(),
                keys: [smoothing(), if name == "worldspawn" { OptionalKeys::World.keys() } else { Vec::new() }]
                    .concat(),
                ..Class::default()
            });
        }
    }
    classes
}

/// Returns the FGD classes of every type that a map can use.
pub fn classes(space: Space, models: Models) -> Vec<Class> {
    let types: Vec<_> = HammeriteEntityTypes::get_types().iter_shared().collect();
    let names: HashSet<_> =
        types.iter().map(|entity_type| identifier_key(&entity_type.bind().classname.to_string())).collect();
    let classes = built_in_classes(&names);
    let mut writer = Writer { classes, bases: Vec::new(), names, space, models };
    for entity_type in types.iter().filter(|entity_type| entity_type.bind().in_fgd) {
        writer.add(entity_type);
    }
    writer.classes
}
