//! The library's entry point.

#![allow(unsafe_code)]

use godot::prelude::*;
use godot::sys;

use crate::engine::{method_guard, scheduler};
use crate::files::data::resource_format;
use crate::files::map_loader;
use crate::settings::project;

struct Hammerite;

/// Godot unloads the library as it quits, when an idle worker may still be spinning in it. On Linux a flag of the
/// linker's prevents that, and macOS never unloads a library that has thread-local values.
#[cfg(windows)]
fn stay_loaded() {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const u16, module: *mut usize) -> i32;
    }
    // The Godot editor loads a copy, which it has to be able to delete.
    if !godot::init::is_editor_hint() {
        // SAFETY: the address is within this library, and the handle has room.
        unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const u16, &mut 0) };
    }
}

/// The entry symbol that `hammerite.gdextension` names.
// SAFETY: nothing else in the library has this name.
#[unsafe(no_mangle)]
unsafe extern "C" fn hammerite_init(
    engine_lookup: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: these are the engine's arguments for an entry point, and the wrapped lookup finds all that its own does.
    unsafe { gdext_rust_init(method_guard::wrap(engine_lookup), library, initialization) }
}

// SAFETY: the trait is unsafe because the engine trusts the library to keep gdext's threading rules.
#[gdextension]
unsafe impl ExtensionLibrary for Hammerite {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            #[cfg(windows)]
            stay_loaded();
            project::declare();
            resource_format::register();
            map_loader::register();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            scheduler::wait_for_cancelled();
            resource_format::unregister();
            map_loader::unregister();
        }
    }
}
