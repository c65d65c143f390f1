//! The Hammerite GDExtension.

use godot::prelude::*;

struct Hammerite;

// SAFETY: the trait is unsafe because the engine trusts the library to keep gdext's threading rules.
#[allow(unsafe_code)]
#[gdextension]
unsafe impl ExtensionLibrary for Hammerite {}
