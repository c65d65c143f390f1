//! The entity definitions that TrenchBroom, J.A.C.K., Hammer and NetRadiant read.

mod dialect;
mod optional_keys;
mod write;

use glam::DVec3;

pub use self::dialect::Editor;
pub use self::optional_keys::OptionalKeys;
pub use self::write::write;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClassKind {
    Base,
    #[default]
    Point,
    Solid,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub kind: ClassKind,
    pub name: String,
    pub help: String,
    /// Each base class must come earlier in the file.
    pub bases: Vec<String>,
    pub colour: Option<[u8; 3]>,
    /// The minimum and maximum corners of the bounding box.
    pub size: Option<[DVec3; 2]>,
    pub model: Option<Model>,
    pub keys: Vec<Key>,
    pub inputs: Vec<Input>,
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Input {
    pub name: String,
    /// Hammer offers a parameter field only if this is true.
    pub takes_parameter: bool,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub source: ModelSource,
    /// Map units in a metre.
    pub scale: f64,
    /// Whether the model's front is -Z. TrenchBroom assumes +Z.
    pub faces_back: bool,
}

#[derive(Clone, Debug)]
pub enum ModelSource {
    /// A path relative to the game's folder.
    File(String),
    /// The path comes from each entity's `model` key.
    Key,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub kind: KeyKind,
    pub label: String,
    /// The default value as it would be written in a `.map`.
    pub default: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeyKind {
    Text,
    Integer,
    Float,
    Colour255,
    Colour1,
    Name,
    Target,
    /// Each value as written, and its label.
    Choices(Vec<(String, String)>),
    Flags(Vec<(i64, String)>),
}
