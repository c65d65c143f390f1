//! Argument types that may be left off, which gdext allows only of immutable types.

use godot::prelude::*;

macro_rules! optional {
    ($name:ident, $inner:ty) => {
        #[derive(Clone, Default)]
        pub struct $name(pub $inner);

        impl GodotConvert for $name {
            type Via = $inner;

            fn godot_shape() -> godot::meta::shape::GodotShape {
                <$inner>::godot_shape()
            }
        }

        impl ToGodot for $name {
            type Pass = godot::meta::conv::ByValue;

            fn to_godot(&self) -> $inner {
                self.0.clone()
            }
        }

        impl FromGodot for $name {
            fn try_from_godot(via: $inner) -> Result<Self, ConvertError> {
                Ok(Self(via))
            }
        }

        // Derived or not, `Debug` must not look inside: formatting a typed Dictionary aborts.
        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str(stringify!($name))
            }
        }

        // SAFETY: the only default that we declare is null, which no caller can change.
        #[allow(unsafe_code)]
        unsafe impl godot::meta::GodotImmutable for $name {}
    };
}

pub(crate) use optional;

optional!(OptionalValue, Variant);
optional!(OptionalNode, Option<Gd<Node>>);
