//! Detects which family of games a `.map` is for, and applies the rules that depend on it.

use glam::DVec3;

use crate::{Dialect, Entity, limits};

/// Syntax that indicates the dialect of a file with no header.
#[derive(Default)]
pub struct DialectHints {
    pub face_flags: bool,
    pub quake3_syntax: bool,
    /// This overrides the header, because Doom 3 brushes have already been moved by their `origin`.
    pub doom3_syntax: bool,
}

impl DialectHints {
    pub fn add(&mut self, other: &Self) {
        self.face_flags |= other.face_flags;
        self.quake3_syntax |= other.quake3_syntax;
        self.doom3_syntax |= other.doom3_syntax;
    }
}

/// The value of one of the `// Name: value` comments that TrenchBroom opens a file with.
pub fn header<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let lines = text.split(['\n', '\r']).take(64).map(str::trim).filter(|line| !line.is_empty());
    lines
        .map_while(|line| line.strip_prefix("//"))
        .filter_map(|comment| comment.split_once(':'))
        .find(|(key, _)| key.trim().eq_ignore_ascii_case(name))
        .map(|(_, value)| value.trim())
        .filter(|value| value.len() <= limits::TEXT_BYTES)
}

pub fn dialect(text: &str, hints: &DialectHints, entities: &[Entity]) -> Dialect {
    let named = header(text, "Dialect").unwrap_or_default();
    let named = Dialect::NAMES.iter().find(|(name, _)| name.eq_ignore_ascii_case(named));
    if let Some(&(_, dialect)) = named.filter(|_| !hints.doom3_syntax) {
        return dialect;
    }
    let format = header(text, "Format").unwrap_or_default().to_ascii_lowercase();
    let uses_common_shaders = || {
        let is_common = |name: &str| name.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("common/"));
        entities.iter().flat_map(Entity::textures).any(|(name, _)| is_common(name))
    };
    match format.split_whitespace().next() {
        _ if hints.doom3_syntax => Dialect::Quake3,
        Some("quake3") => Dialect::Quake3,
        Some("quake2" | "daikatana") => Dialect::Quake2,
        Some("standard" | "valve" | "hexen2") => Dialect::Quake,
        _ if hints.quake3_syntax || (hints.face_flags && uses_common_shaders()) => Dialect::Quake3,
        _ if hints.face_flags => Dialect::Quake2,
        _ => Dialect::Quake,
    }
}

/// In Quake, an `origin` with no origin brush moves the entity's brushes when the game starts.
pub fn quake_shift(entity: &Entity) -> Option<DVec3> {
    // The compiler merges these into the world, and ignores their origin.
    let merged = entity.is("worldspawn") || entity.is("func_group") || entity.classname_starts_with("func_detail");
    let shifts = entity.has_geometry() && !merged && !entity.brushes.iter().any(|brush| brush.marks_origin());
    entity.origin().filter(|&origin| shifts && origin != DVec3::ZERO)
}
