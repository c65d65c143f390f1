//! Arrays and dictionaries whose types are known only at run time, which gdext cannot make or ask about.

use godot::classes::{ClassDb, Expression, ResourceLoader, Script};
use godot::global::type_string;
use godot::prelude::*;
pub use hammerite_data::value::{ARRAY, DICTIONARY, TYPE_KEYS};
use hammerite_map::Message;

use super::catalog::{self, ClassOrigin, Classes};
use super::{encode, plain};
use crate::engine::convert::{self, contents, object_of};
use crate::engine::script;
use crate::trust::data_files;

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
    /// Returns one type for an array, and two for a dictionary.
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

    /// Returns `None` for an untyped item.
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

    /// Returns `None` unless this is a class of objects that has a name.
    pub fn class_name(&self) -> Option<String> {
        self.name().ok().flatten().filter(|_| self.builtin == VariantType::OBJECT)
    }

    /// Returns `None` for a class that the game lacks, or whose script a data file may not load.
    pub fn named(name: &str, classes: &Classes) -> Option<Self> {
        let mut builtins = (1..VariantType::MAX.ord()).filter_map(VariantType::try_from_ord);
        if let Some(builtin) = builtins.find(|&it| it != VariantType::OBJECT && type_string(it.ord().into()) == name) {
            return Some(Self { builtin, ..Self::default() });
        }
        let script = match classes.origin(name) {
            ClassOrigin::Native => None,
            ClassOrigin::Script(path)
                if data_files::is_allowed(name) || ResourceLoader::singleton().has_cached(&path) =>
            {
                Some(catalog::load_script(&path)?)
            }
            _ => return None,
        };
        let class = script.as_ref().map_or_else(|| name.into(), |script| script.get_instance_base_type());
        Some(Self { builtin: VariantType::OBJECT, class, script })
    }

    /// Converts `value` to an item of this type, or says why it cannot be one.
    pub fn convert(&self, value: Variant) -> Result<Variant, String> {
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
        .map_or_else(|| type_string(value.get_type().ord().into()).to_string(), |it| encode::class_of(&it));
    format!("expected {wanted}, found {}", Message::quote(&found))
}

/// Converts between types that look the same to someone who edits the text, such as 1 and 1.0.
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
        (Type::STRING, Type::NODE_PATH) => plain::node_path(&value.to_string()).ok().map(|it| it.to_variant()),
        (Type::INT, Type::FLOAT)
        | (Type::FLOAT, Type::INT)
        | (Type::STRING, Type::STRING_NAME)
        | (Type::STRING_NAME, Type::STRING) => Some(godot::global::type_convert(value, wanted.ord().into())),
        _ => None,
    }
}

/// Returns an empty array if there is one type, and an empty dictionary if there are two.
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
    expression.parse_ex(code).input_names(&convert::packed(["blank", "a", "b", "c", "d", "e", "f"])).done();
    expression.execute_ex().inputs(&inputs).done()
}

/// Returns the number of items or entries in the collection.
pub fn size(collection: &Variant) -> usize {
    if !matches!(collection.get_type(), VariantType::ARRAY | VariantType::DICTIONARY) {
        return 0;
    }
    collection.call(script::name!(c"size"), &[]).try_to::<u32>().unwrap_or(0) as usize
}

/// Puts `contents`, as [`contents`] gives them, in an [`empty`] collection of these `types`.
pub fn fill(collection: &Variant, types: &[ItemType], contents: Vec<Variant>) -> Result<(), String> {
    let convert = |(item, item_type): (Variant, &ItemType)| item_type.convert(item);
    let items: Vec<Variant> = contents.into_iter().zip(types.iter().cycle()).map(convert).collect::<Result<_, _>>()?;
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

/// Returns a copy of `collection` with the types that `hint` names, such as `int` or `String;Node`, if its contents
/// fit.
pub fn typed_copy(collection: &Variant, hint: &str) -> Option<Variant> {
    let classes = Classes::new();
    let named = |name| if name == "Variant" { Some(ItemType::default()) } else { ItemType::named(name, &classes) };
    let types: Vec<ItemType> = hint.split(';').map(named).collect::<Option<_>>()?;
    let copy = empty(&types);
    fill(&copy, &types, contents(collection)).ok().map(|()| copy)
}

/// Returns a copy of `collection` with the types of `model`, if its contents fit.
pub fn typed_like(collection: &Variant, model: &Variant) -> Option<Variant> {
    let types = ItemType::all_of(model);
    let copy = empty(&types);
    fill(&copy, &types, contents(collection)).ok().map(|()| copy)
}

/// Returns the hint by which [`typed_copy`] gives the types of `collection`. It is empty for an untyped one.
pub fn type_hint(collection: &Variant) -> String {
    if !collection.call(script::name!(c"is_typed"), &[]).booleanize() {
        return String::new();
    }
    let names: Vec<_> = ItemType::all_of(collection).iter().map(|it| it.name().ok().flatten()).collect();
    names.iter().map(|name| name.as_deref().unwrap_or("Variant")).collect::<Vec<_>>().join(";")
}

/// Returns a number that is equal for two collections exactly when `is_same()` is true of them.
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
