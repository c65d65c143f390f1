//! Arrays and dictionaries whose types are known only at run time, which gdext cannot make or ask about.

use godot::classes::{ClassDb, Expression, ResourceLoader, Script};
use godot::global::type_string;
use godot::prelude::*;
pub use hammerite_data::value::{ARRAY, DICTIONARY, TYPE_KEYS};
use hammerite_map::Message;

use super::catalog::{self, Classes, Source};
use crate::convert::object_of;
use crate::script;

/// The type of a collection's items, keys or values. The default is any.
#[derive(Clone, PartialEq)]
pub struct ItemType {
    builtin: VariantType,
    class: StringName,
    script: Option<Gd<Script>>,
}

impl Default for ItemType {
    fn default() -> Self {
        Self { builtin: VariantType::NIL, class: StringName::default(), script: None }
    }
}

impl ItemType {
    /// One for an array, and two for a dictionary.
    pub fn all_of(collection: &Variant) -> Vec<Self> {
        let sides: &[&str] = if collection.get_type() == VariantType::ARRAY { &[""] } else { &["_key", "_value"] };
        if !collection.call(script::name!(c"is_typed"), &[]).booleanize() {
            return vec![Self::default(); sides.len()];
        }
        let of_side = |side: &&str| {
            let ask = |what: &str| collection.call(&format!("get_typed{side}_{what}"), &[]);
            Self {
                builtin: ask("builtin").try_to().unwrap_or(VariantType::NIL),
                class: ask("class_name").try_to().unwrap_or_default(),
                script: object_of(&ask("script")),
            }
        };
        sides.iter().map(of_side).collect()
    }

    /// `None` for any type.
    pub fn name(&self) -> Result<Option<String>, String> {
        Ok(match (&self.script, self.builtin) {
            (Some(script), _) if script.get_global_name().is_empty() => {
                return Err("a collection is typed by a script that has no class_name".to_owned());
            }
            (Some(script), _) => Some(script.get_global_name().to_string()),
            (None, VariantType::NIL) => None,
            (None, VariantType::OBJECT) => Some(self.class.to_string()),
            (None, builtin) => Some(type_string(builtin.ord().into()).to_string()),
        })
    }

    /// `None` unless it is a class of objects that has a name.
    pub fn class_name(&self) -> Option<String> {
        self.name().ok().flatten().filter(|_| self.builtin == VariantType::OBJECT)
    }

    /// `None` for a class that the game lacks, or whose script a file may not cause to be loaded.
    pub fn named(name: &str, classes: &Classes) -> Option<Self> {
        let mut builtins = (1..VariantType::MAX.ord()).filter_map(VariantType::try_from_ord);
        if let Some(builtin) = builtins.find(|&it| it != VariantType::OBJECT && type_string(it.ord().into()) == name) {
            return Some(Self { builtin, ..Self::default() });
        }
        let script = match classes.source(name) {
            Source::Native => None,
            Source::Script(path) if catalog::is_allowed(name) || ResourceLoader::singleton().has_cached(&path) => {
                Some(catalog::load_script(&path)?)
            }
            _ => return None,
        };
        let class = script.as_ref().map_or_else(|| name.into(), |script| script.get_instance_base_type());
        Some(Self { builtin: VariantType::OBJECT, class, script })
    }

    /// `value` as an item of this type, or why it cannot be one.
    pub fn admit(&self, value: Variant) -> Result<Variant, String> {
        let has_script = |object: &Gd<Object>| {
            let lineage = || script::script_of(object).map(|own| script::lineage(&own)).unwrap_or_default();
            self.script.as_ref().is_none_or(|wanted| lineage().contains(wanted))
        };
        let fits = |object: Gd<Object>| {
            ClassDb::singleton().is_parent_class(&object.get_class().to_string(), &self.class) && has_script(&object)
        };
        let name = || self.name().ok().flatten().unwrap_or_default();
        match self.builtin {
            VariantType::OBJECT if object_of(&value).is_some_and(|object| !fits(object)) => {
                Err(mismatch(&name(), &value))
            }
            builtin => conform(&value, builtin).ok_or_else(|| mismatch(&name(), &value)),
        }
    }
}

pub fn mismatch(wanted: &str, value: &Variant) -> String {
    let found = object_of(value)
        .map_or_else(|| type_string(value.get_type().ord().into()).to_string(), |it| super::encode::class_of(&it));
    format!("expected {wanted}, found {}", Message::quote(&found))
}

/// `value` as a `wanted`, where someone who edits the text would not tell the two apart.
pub fn conform(value: &Variant, wanted: VariantType) -> Option<Variant> {
    use VariantType as Type;
    match (value.get_type(), wanted) {
        (found, _) if found == wanted => Some(value.clone()),
        (_, Type::NIL) | (Type::NIL, Type::OBJECT) => Some(value.clone()),
        (Type::FLOAT, Type::INT)
            if value.try_to::<f64>().is_ok_and(|number| number.fract() != 0.0 || number.abs() > 9e15) =>
        {
            None
        }
        (Type::STRING, Type::NODE_PATH) => super::plain::node_path(&value.to_string()).ok().map(|it| it.to_variant()),
        (Type::INT, Type::FLOAT)
        | (Type::FLOAT, Type::INT)
        | (Type::STRING, Type::STRING_NAME)
        | (Type::STRING_NAME, Type::STRING) => Some(godot::global::type_convert(value, wanted.ord().into())),
        _ => None,
    }
}

/// An empty array for one type, or an empty dictionary for two.
pub fn empty(types: &[ItemType]) -> Variant {
    let (blank, code) = match types.len() {
        1 => (VarArray::new().to_variant(), "Array(blank, a, b, c)"),
        _ => (VarDictionary::new().to_variant(), "Dictionary(blank, a, b, c, d, e, f)"),
    };
    if types.iter().all(|it| it.builtin == VariantType::NIL) {
        return blank;
    }
    // Only this constructor can set a type. The text is ours; the file gives nothing but the arguments.
    let parts =
        types.iter().flat_map(|it| [it.builtin.ord().to_variant(), it.class.to_variant(), it.script.to_variant()]);
    let inputs: VarArray = [blank].into_iter().chain(parts).collect();
    let mut expression = Expression::new_gd();
    expression.parse_ex(code).input_names(&crate::convert::packed(["blank", "a", "b", "c", "d", "e", "f"])).done();
    expression.execute_ex().inputs(&inputs).done()
}

/// An array's items, or a dictionary's keys and values in turn.
pub fn contents(collection: &Variant) -> Vec<Variant> {
    match collection.get_type() {
        VariantType::ARRAY => crate::convert::items(collection),
        VariantType::DICTIONARY => collection
            .try_to::<AnyDictionary>()
            .iter()
            .flat_map(|it| it.iter_shared())
            .flat_map(<[_; 2]>::from)
            .collect(),
        _ => Vec::new(),
    }
}

/// How many items or entries it has.
pub fn size(collection: &Variant) -> usize {
    let is_collection = matches!(collection.get_type(), VariantType::ARRAY | VariantType::DICTIONARY);
    is_collection.then(|| collection.call(script::name!(c"size"), &[]).try_to::<u32>().ok()).flatten().unwrap_or(0)
        as usize
}

/// Puts `contents`, as [`contents`] gives them, in an [`empty`] collection of these `types`.
pub fn fill(collection: &Variant, types: &[ItemType], contents: Vec<Variant>) -> Result<(), String> {
    let admit = |(item, kind): (Variant, &ItemType)| kind.admit(item);
    let items: Vec<Variant> = contents.into_iter().zip(types.iter().cycle()).map(admit).collect::<Result<_, _>>()?;
    let plain = match types.len() {
        1 => VarArray::from(items.as_slice()).to_variant(),
        _ => items
            .as_chunks()
            .0
            .iter()
            .map(|[key, value]| (key.clone(), value.clone()))
            .collect::<VarDictionary>()
            .to_variant(),
    };
    collection.call(script::name!(c"assign"), &[plain]);
    Ok(())
}

/// A copy of `collection` with the types that `hint` names, as in `int` or `String;Node`, if its contents fit.
pub fn typed_copy(collection: &Variant, hint: &str) -> Option<Variant> {
    let classes = Classes::new();
    let named = |name| if name == "Variant" { Some(ItemType::default()) } else { ItemType::named(name, &classes) };
    let types: Vec<ItemType> = hint.split(';').map(named).collect::<Option<_>>()?;
    let copy = empty(&types);
    fill(&copy, &types, contents(collection)).ok().map(|()| copy)
}

/// The same for every reference to one collection, as `is_same()` has it.
#[allow(unsafe_code)]
pub fn identity(collection: &Variant) -> Option<usize> {
    use godot::sys::GodotFfi;
    // SAFETY: an Array and a Dictionary are each one pointer to shared storage, as the sizes in Godot's
    // extension API state, and `sys` points at a live one.
    let storage = |opaque: godot::sys::GDExtensionConstTypePtr| unsafe { opaque.cast::<usize>().read_unaligned() };
    match collection.get_type() {
        VariantType::ARRAY => collection.try_to::<AnyArray>().ok().map(|array| storage(array.sys())),
        VariantType::DICTIONARY => {
            collection.try_to::<AnyDictionary>().ok().map(|dictionary| storage(dictionary.sys()))
        }
        _ => None,
    }
}
