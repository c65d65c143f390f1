//! Property types that take a collection however it is typed, as Godot's own classes do. gdext's
//! refuse a mismatch, and abort while reporting one.

use godot::meta::Element;
use godot::meta::conv::ByValue;
use godot::meta::shape::GodotShape;
use godot::prelude::*;
use godot::register::property::SimpleVar;

#[derive(Clone)]
pub struct Table(pub AnyDictionary);

impl Default for Table {
    fn default() -> Self {
        VarDictionary::new().into()
    }
}

impl From<VarDictionary> for Table {
    fn from(dictionary: VarDictionary) -> Self {
        Self(dictionary.upcast_any_dictionary())
    }
}

impl GodotConvert for Table {
    type Via = AnyDictionary;

    fn godot_shape() -> GodotShape {
        VarDictionary::godot_shape()
    }
}

impl ToGodot for Table {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyDictionary {
        self.0.clone()
    }
}

impl FromGodot for Table {
    fn try_from_godot(via: AnyDictionary) -> Result<Self, ConvertError> {
        Ok(Self(via))
    }
}

impl std::fmt::Debug for Table {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("Dictionary")
    }
}

impl SimpleVar for Table {}
impl Export for Table {}

/// An array property. Assigning an array to it drops the elements of any other type.
#[derive(Clone, Debug, Default)]
pub struct List<T: Element>(pub Array<T>);

impl<T: Element> GodotConvert for List<T> {
    type Via = AnyArray;

    fn godot_shape() -> GodotShape {
        Array::<T>::godot_shape()
    }
}

impl<T: Element> ToGodot for List<T> {
    type Pass = ByValue;

    fn to_godot(&self) -> AnyArray {
        self.0.clone().upcast_any_array()
    }
}

impl<T: Element> FromGodot for List<T> {
    fn try_from_godot(via: AnyArray) -> Result<Self, ConvertError> {
        let convert = |any: AnyArray| any.iter_shared().filter_map(|element| element.try_to().ok()).collect();
        Ok(Self(via.try_cast_array().unwrap_or_else(convert)))
    }
}

impl<T: Element + Clone> SimpleVar for List<T> {}
impl<T: Element + Clone> Export for List<T> {}
