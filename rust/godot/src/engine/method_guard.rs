//! Stands between the engine and every method and property of our classes.
//!
//! gdext reports an argument of the wrong type by debug-formatting it, and for a typed `Dictionary` that aborts the
//! process. It has no hook ahead of that, so we hand it our own function for registering methods, which wraps each.
//! The wrapper refuses such an argument as the engine's own classes do, and holds the [`document_lock`].

#![allow(unsafe_code)]

use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use godot::classes::Os;
use godot::prelude::*;
use godot::sys;

use crate::engine::document_lock;

type Register = sys::GDExtensionInterfaceClassdbRegisterExtensionClassMethod;

const REGISTER_NAME: &CStr = c"classdb_register_extension_class_method";

static ENGINE_LOOKUP: OnceLock<sys::GDExtensionInterfaceGetProcAddress> = OnceLock::new();

/// A method as gdext registered it.
struct Method {
    name: String,
    userdata: *mut c_void,
    call: sys::GDExtensionClassMethodCall,
    ptrcall: sys::GDExtensionClassMethodPtrCall,
    /// The type is `NIL` for a parameter that takes any value.
    parameter_types: Vec<sys::GDExtensionVariantType>,
}

/// Returns the function that gdext should use to find the engine's functions, in place of `engine_lookup`.
pub fn wrap(engine_lookup: sys::GDExtensionInterfaceGetProcAddress) -> sys::GDExtensionInterfaceGetProcAddress {
    ENGINE_LOOKUP.get_or_init(|| engine_lookup);
    Some(look_up)
}

unsafe extern "C" fn look_up(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    let engine_lookup = (*ENGINE_LOOKUP.get()?)?;
    // SAFETY: `name` is a C string, and the caller casts the result back to the type that goes with that name.
    unsafe {
        if CStr::from_ptr(name) == REGISTER_NAME {
            return Some(std::mem::transmute::<Register, unsafe extern "C" fn()>(register));
        }
        engine_lookup(name)
    }
}

unsafe extern "C" fn register(
    library: sys::GDExtensionClassLibraryPtr,
    class: sys::GDExtensionConstStringNamePtr,
    info: *const sys::GDExtensionClassMethodInfo,
) {
    let Some(&Some(engine_lookup)) = ENGINE_LOOKUP.get() else { return };
    // SAFETY: gdext passes a valid description, with a `StringName` and with `argument_count` parameters. The engine's
    // function of that name has the type `Register`, and copies the description.
    unsafe {
        let Some(engine_register) = engine_lookup(REGISTER_NAME.as_ptr()) else { return };
        let info = *info;
        let method = Method {
            name: (*info.name.cast::<StringName>()).to_string(),
            userdata: info.method_userdata,
            call: info.call_func,
            ptrcall: info.ptrcall_func,
            parameter_types: (0..info.argument_count as usize)
                .map(|index| (*info.arguments_info.add(index)).type_)
                .collect(),
        };
        let wrapped = sys::GDExtensionClassMethodInfo {
            // A method stays registered until the process ends.
            method_userdata: Box::into_raw(Box::new(method)).cast(),
            call_func: Some(call),
            ptrcall_func: info.ptrcall_func.and(Some(ptrcall)),
            ..info
        };
        std::mem::transmute::<unsafe extern "C" fn(), Register>(engine_register)(library, class, &raw const wrapped);
    }
}

/// Forwards a call whose arguments are Variants of any type.
unsafe extern "C" fn call(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: `method` is the one that `register` made. The engine passes `count` Variants, and room for an error.
    unsafe {
        let method = &*method.cast::<Method>();
        for (index, &expected) in method.parameter_types.iter().enumerate().take(count as usize) {
            let given = sys::interface_fn!(variant_get_type)(*arguments.add(index));
            // Only a collection can be, or hold, a typed Dictionary.
            let is_refused =
                matches!(given, sys::GDEXTENSION_VARIANT_TYPE_DICTIONARY | sys::GDEXTENSION_VARIANT_TYPE_ARRAY)
                    && expected != sys::GDEXTENSION_VARIANT_TYPE_NIL
                    && sys::interface_fn!(variant_can_convert_strict)(given, expected) == 0;
            if is_refused {
                report_in_release_build(method, index);
                let code = sys::GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT;
                *error = sys::GDExtensionCallError { error: code, argument: index as i32, expected };
                return;
            }
        }
        let _lock = document_lock::hold_on_main_thread();
        if let Some(call) = method.call {
            call(method.userdata, instance, arguments, count, result, error);
        }
    }
}

/// Forwards a call whose arguments the script's compiler has checked.
unsafe extern "C" fn ptrcall(
    method: *mut c_void,
    instance: sys::GDExtensionClassInstancePtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    let _lock = document_lock::hold_on_main_thread();
    // SAFETY: `method` is the one that `register` made, and the rest is passed on as the engine gave it.
    unsafe {
        let method = &*method.cast::<Method>();
        if let Some(ptrcall) = method.ptrcall {
            ptrcall(method.userdata, instance, arguments, result);
        }
    }
}

/// In a release build, GDScript does not report a call that fails.
fn report_in_release_build(method: &Method, index: usize) {
    if !Os::singleton().is_debug_build() {
        godot_error!("Hammerite: argument {} of {}() has the wrong type", index + 1, method.name);
    }
}
