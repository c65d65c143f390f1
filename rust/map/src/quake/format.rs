//! Chooses which of TrenchBroom's formats to write. TrenchBroom cannot open a file that mixes formats.

use crate::{Dialect, Document, Face};

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Valve,
    Quake2Valve,
    Quake3Valve,
    Hexen2,
    Daikatana,
}

impl Format {
    /// Returns the format that loses the least of `document`.
    pub fn of(document: &Document) -> Self {
        let faces = || document.entities.iter().flat_map(|entity| &entity.brushes).flat_map(|brush| &brush.faces);
        let is_standard = || faces().all(|face| face.projection.standard_parts(face.normal()).is_some());
        let has_colour = |face: &Face| face.flags.is_some_and(|flags| flags.colour.is_some());
        let has_patches = document.entities.iter().any(|entity| !entity.patches.is_empty());
        if has_patches || matches!(document.dialect, Dialect::Quake3 | Dialect::Source) {
            Self::Quake3Valve
        } else if faces().any(has_colour) && is_standard() {
            Self::Daikatana
        } else if document.dialect == Dialect::Quake2 || faces().any(|face| face.flags.is_some()) {
            Self::Quake2Valve
        } else if faces().any(|face| face.hexen2_number.is_some()) && is_standard() {
            Self::Hexen2
        } else {
            Self::Valve
        }
    }

    /// Returns the name used in the `// Format:` header.
    pub fn name(self) -> &'static str {
        match self {
            Self::Valve => "Valve",
            Self::Quake2Valve => "Quake2 (Valve)",
            Self::Quake3Valve => "Quake3 (Valve)",
            Self::Hexen2 => "Hexen2",
            Self::Daikatana => "Daikatana",
        }
    }

    /// Returns the dialect that a reader infers from the format's name.
    pub fn dialect(self) -> Dialect {
        match self {
            Self::Valve | Self::Hexen2 => Dialect::Quake,
            Self::Quake2Valve | Self::Daikatana => Dialect::Quake2,
            Self::Quake3Valve => Dialect::Quake3,
        }
    }

    pub fn has_texture_axes(self) -> bool {
        !matches!(self, Self::Hexen2 | Self::Daikatana)
    }
}
