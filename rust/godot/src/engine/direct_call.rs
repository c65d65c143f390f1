//! Calls a method with one look-up and no array. gdext has no such call that does not panic on an error.

#![allow(unsafe_code)]

use godot::prelude::*;
use godot::sys;

/// Why the method could not be called. Nothing has been logged.
pub enum CallError {
    NoSuchMethod,
    Other,
}

/// The method may free `object`, which is not touched afterwards.
pub fn call<T: GodotClass>(object: &Gd<T>, method: &StringName, arguments: &[Variant]) -> Result<Variant, CallError> {
    if !object.is_instance_valid() {
        return Err(CallError::NoSuchMethod);
    }
    let pointers: Vec<_> = arguments.iter().map(Variant::var_sys).collect();
    let mut error = sys::default_call_error();
    // SAFETY: the object is alive, the name and the arguments outlive the call, and Godot constructs the
    // result whether or not the call fails.
    let result = unsafe {
        Variant::new_with_var_uninit(|result| {
            sys::interface_fn!(object_call_script_method)(
                object.obj_sys(),
                method.string_sys(),
                pointers.as_ptr(),
                pointers.len() as i64,
                result,
                &raw mut error,
            );
        })
    };
    match error.error {
        sys::GDEXTENSION_CALL_OK => Ok(result),
        sys::GDEXTENSION_CALL_ERROR_INVALID_METHOD => Err(CallError::NoSuchMethod),
        _ => Err(CallError::Other),
    }
}
