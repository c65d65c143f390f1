//! Calls into a game's scripts, which may await, return any type, recurse or free the caller.

use std::cell::Cell;

use godot::classes::Script;
use godot::prelude::*;
use godot::register::info::MethodFlags;

use crate::engine::convert::{alive, object_of};
use crate::engine::direct_call::{self, CallError};

/// How deep calls into scripts may nest. Beyond this, the native stack would overflow before GDScript's.
const MAX_DEPTH: u32 = 200;

thread_local! {
    static DEPTH: Cell<u32> = const { Cell::new(0) };
    /// Set once the limit is hit. A limit on depth alone would let a hook that recurses twice make 2^200 calls.
    static IS_UNWINDING: Cell<bool> = const { Cell::new(false) };
}

/// Gives a `StringName` that is interned only once.
macro_rules! name {
    ($text:literal) => {{
        static NAME: ::std::sync::OnceLock<::godot::builtin::StringName> = ::std::sync::OnceLock::new();
        // Marked as static, so that Godot does not count it as a leak.
        NAME.get_or_init(|| ::godot::builtin::StringName::__cstr_with_static($text, true))
    }};
}
pub(crate) use name;

/// Runs `work`, which may call a script. Returns `None` without running it if scripts have recursed too deeply.
pub fn nested<R>(work: impl FnOnce() -> R) -> Option<R> {
    let depth = DEPTH.get();
    if depth >= MAX_DEPTH && !IS_UNWINDING.replace(true) {
        godot_error!(
            "Hammerite: hooks are calling each other {MAX_DEPTH} deep, so no more are called until they return"
        );
    }
    if IS_UNWINDING.get() {
        return None;
    }
    DEPTH.set(depth + 1);
    let result = work();
    DEPTH.set(depth);
    if depth == 0 {
        IS_UNWINDING.set(false);
    }
    Some(result)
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

/// Calls the script's `method`. Returns `None` if the script has no such method, or the object has been freed.
pub fn hook<T: Inherits<Node> + Inherits<Object>>(
    object: &Gd<T>,
    method: &StringName,
    arguments: &[Variant],
) -> Option<Variant> {
    if !object.is_instance_valid() || is_placeholder(object) {
        return None;
    }
    // A missing method must not be reported as too deep a call.
    if DEPTH.get() >= MAX_DEPTH || IS_UNWINDING.get() {
        return object.upcast_ref::<Object>().has_method(method).then(|| call(object, method, arguments));
    }
    nested(|| match direct_call::call(object, method, arguments) {
        Ok(result) => Some(result),
        Err(CallError::NoSuchMethod) => None,
        Err(CallError::Other) => Some(call_and_report(object, method, arguments)),
    })?
}

/// The Godot editor lists the methods of a script that lacks `@tool`, but cannot call them.
pub fn is_placeholder<T: Inherits<Object>>(object: &Gd<T>) -> bool {
    godot::init::is_editor_hint() && script_of(object).is_some_and(|script| !script.can_instantiate())
}

/// Whether a hook returned true. A hook that awaits returns an object, which does not count as true.
pub fn is_true(result: &Variant) -> bool {
    matches!(result.get_type(), VariantType::BOOL | VariantType::INT) && result.booleanize()
}

pub fn script_of<T: Inherits<Object>>(object: &Gd<T>) -> Option<Gd<Script>> {
    object_of(&object.upcast_ref::<Object>().get(name!(c"script")))
}

/// Returns the script and the scripts that it extends, starting from the base.
pub fn lineage(script: &Gd<Script>) -> Vec<Gd<Script>> {
    let mut lineage: Vec<_> = std::iter::successors(Some(script.clone()), |script| script.get_base_script()).collect();
    lineage.reverse();
    lineage
}

/// Whether `object` is a `class`, which is one of the engine's or a `class_name`. An empty name matches any object.
pub fn is_a<T: Inherits<Object>>(object: &Gd<T>, class: &str) -> bool {
    let is_named = |script: Gd<Script>| lineage(&script).iter().any(|script| script.get_global_name() == class);
    class.is_empty() || object.upcast_ref::<Object>().is_class(class) || script_of(object).is_some_and(is_named)
}

/// Reads a field of a dictionary in which Godot describes a property, a method or a signal.
pub fn field<T: FromGodot + Default>(info: &VarDictionary, key: &str) -> T {
    info.get(key).and_then(|value| value.try_to_relaxed().ok()).unwrap_or_default()
}

fn is_static(info: &VarDictionary) -> bool {
    field::<i64>(info, "flags") as u64 & MethodFlags::STATIC.ord() != 0
}

/// Whether a connection may name the method that `info` describes.
pub fn is_input(info: &VarDictionary) -> bool {
    let name = field::<GString>(info, "name").to_string();
    !is_static(info) && !name.starts_with(['_', '@']) && name != "set_map_3d"
}

/// Whether the script itself defines the static `method`. On a script, `has_method` ignores inherited methods.
pub fn declares(script: &Gd<Script>, method: &str) -> bool {
    script.has_method(method)
}

/// How many methods that are not static the script and its bases define, with each override counted again.
pub fn method_count(script: &Gd<Script>) -> usize {
    script.get_script_method_list().iter_shared().filter(|info| !is_static(info)).count()
}

/// Whether an object can be given this script, with no arguments for its `_init`.
pub fn is_attachable(script: &Gd<Script>) -> bool {
    let length =
        |info: &VarDictionary, key| info.get(key).and_then(|list| list.try_to::<AnyArray>().ok()).map(|l| l.len());
    let (key, wanted) = ("name".to_variant(), "_init".to_variant());
    let init =
        script.get_script_method_list().iter_shared().find(|info| info.get(&key).is_some_and(|name| name == wanted));
    script.can_instantiate()
        && !script.is_abstract()
        && init.is_none_or(|info| length(&info, "args") == length(&info, "default_args"))
}
