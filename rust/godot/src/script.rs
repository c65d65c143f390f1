//! Calling a game's scripts, which may await, answer with anything, recurse or free the caller.

use std::cell::Cell;

use godot::classes::Script;
use godot::prelude::*;

use crate::convert::{alive, object_of};
use crate::direct_call::{self, Refusal};

/// Calls within calls. Past this, the native stack would give out before GDScript's.
const DEEPEST: u32 = 200;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// A limit on depth alone would let a hook that recurses twice run for 2^200 calls.
    static IS_UNWINDING: Cell<bool> = const { Cell::new(false) };
}

/// A name that is looked up once.
macro_rules! name {
    ($text:literal) => {{
        static NAME: ::std::sync::OnceLock<::godot::builtin::StringName> = ::std::sync::OnceLock::new();
        // Marked as static, so that Godot does not count it as a leak.
        NAME.get_or_init(|| ::godot::builtin::StringName::__cstr_with_static($text, true))
    }};
}
pub(crate) use name;

/// Runs what may reach a script, unless scripts have been calling each other without end.
pub fn nested<R>(work: impl FnOnce() -> R) -> Option<R> {
    let depth = DEPTH.get();
    if depth >= DEEPEST && !IS_UNWINDING.replace(true) {
        godot_error!("Hammerite: hooks are calling each other {DEEPEST} deep, so no more are called until they return");
    }
    if IS_UNWINDING.get() {
        return None;
    }
    DEPTH.set(depth + 1);
    let answer = work();
    DEPTH.set(depth);
    if depth == 0 {
        IS_UNWINDING.set(false);
    }
    Some(answer)
}

/// Unlike `call`, `callv` leaves a bad call for Godot to report.
fn call_and_report<T: Inherits<Object>>(object: &Gd<T>, method: &StringName, arguments: &[Variant]) -> Variant {
    alive(object).map(|object| object.upcast::<Object>().callv(method, &VarArray::from(arguments))).unwrap_or_default()
}

/// Calls `method`, which must exist.
pub fn call<T: Inherits<Object>>(object: &Gd<T>, method: &StringName, arguments: &[Variant]) -> Variant {
    let Some(object) = alive(object) else { return Variant::nil() };
    let call = || {
        direct_call::call(&object, method, arguments).unwrap_or_else(|_| call_and_report(&object, method, arguments))
    };
    nested(call).unwrap_or_default()
}

/// Sets a variable, which may have a setter.
pub fn set<T: Inherits<Object>>(mut object: Gd<T>, variable: &StringName, value: &Variant) {
    nested(|| object.upcast_mut::<Object>().set(variable, value));
}

/// The answer of the script's `method`; `None` if it has no such method, or the object is gone.
pub fn hook<T: Inherits<Node> + Inherits<Object>>(
    object: &Gd<T>,
    method: &StringName,
    arguments: &[Variant],
) -> Option<Variant> {
    if !object.is_instance_valid() || is_placeholder(object) {
        return None;
    }
    // A method that is not there is not one call too many.
    if DEPTH.get() >= DEEPEST || IS_UNWINDING.get() {
        return object.upcast_ref::<Object>().has_method(method).then(|| call(object, method, arguments));
    }
    nested(|| match direct_call::call(object, method, arguments) {
        Ok(answer) => Some(answer),
        Err(Refusal::NoSuchMethod) => None,
        Err(Refusal::Other) => Some(call_and_report(object, method, arguments)),
    })?
}

/// The Godot editor lists the methods of a script that lacks `@tool`, but cannot call them.
pub fn is_placeholder<T: Inherits<Object>>(object: &Gd<T>) -> bool {
    godot::init::is_editor_hint() && script_of(object).is_some_and(|script| !script.can_instantiate())
}

/// A hook that awaits answers with an object, which is no "yes".
pub fn is_yes(answer: &Variant) -> bool {
    matches!(answer.get_type(), VariantType::BOOL | VariantType::INT) && answer.booleanize()
}

pub fn script_of<T: Inherits<Object>>(object: &Gd<T>) -> Option<Gd<Script>> {
    object_of(&object.upcast_ref::<Object>().get(name!(c"script")))
}

/// The script and those that it extends, the furthest first.
pub fn lineage(script: &Gd<Script>) -> Vec<Gd<Script>> {
    let mut lineage: Vec<_> = std::iter::successors(Some(script.clone()), |script| script.get_base_script()).collect();
    lineage.reverse();
    lineage
}

/// Whether `object` is a `class`, which is one of the engine's or a `class_name`. Anything is a "".
pub fn is_a<T: Inherits<Object>>(object: &Gd<T>, class: &str) -> bool {
    let is_named = |script: Gd<Script>| lineage(&script).iter().any(|script| script.get_global_name() == class);
    class.is_empty() || object.upcast_ref::<Object>().is_class(class) || script_of(object).is_some_and(is_named)
}

/// A field of one of the dictionaries in which Godot describes a property, a method or a signal.
pub fn field<T: FromGodot + Default>(info: &VarDictionary, key: &str) -> T {
    info.get(key).and_then(|value| value.try_to_relaxed().ok()).unwrap_or_default()
}

/// Whether a connection may name the method that `info` describes.
pub fn is_input(info: &VarDictionary) -> bool {
    let name = field::<GString>(info, "name").to_string();
    let is_static = field::<i64>(info, "flags") as u64 & godot::register::info::MethodFlags::STATIC.ord() != 0;
    !is_static && !name.starts_with(['_', '@']) && name != "set_map_3d"
}

/// Whether the script has the static `method` of its own. Asked of a script, Godot leaves out inherited ones.
pub fn declares(script: &Gd<Script>, method: &str) -> bool {
    script.has_method(method)
}

/// How many methods that are not static the script and its bases define, with each override counted again.
pub fn method_count(script: &Gd<Script>) -> usize {
    let is_method = |info: &VarDictionary| {
        field::<i64>(info, "flags") as u64 & godot::register::info::MethodFlags::STATIC.ord() == 0
    };
    script.get_script_method_list().iter_shared().filter(is_method).count()
}

/// Whether an object can be given this script, with no arguments for its `_init`.
pub fn is_attachable(script: &Gd<Script>) -> bool {
    let size =
        |info: &VarDictionary, key| info.get(key).and_then(|list| list.try_to::<AnyArray>().ok()).map(|l| l.len());
    let (key, wanted) = ("name".to_variant(), "_init".to_variant());
    let init =
        script.get_script_method_list().iter_shared().find(|info| info.get(&key).is_some_and(|name| name == wanted));
    script.can_instantiate()
        && !script.is_abstract()
        && init.is_none_or(|info| size(&info, "args") == size(&info, "default_args"))
}
