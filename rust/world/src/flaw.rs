//! What can be wrong with a brush or a patch, and the warnings that say so.

use hammerite_map::{Brush, Entity, Message, Warnings};

use crate::{Solid, SolidError};

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    #[error("a brush is skipped: {0}")]
    Brush(SolidError),
    #[error("a face is dropped: its three points lie on a line")]
    Planeless,
    #[error("a patch is skipped: {0}")]
    Patch(String),
    #[error("a displacement is skipped: {0}")]
    Displacement(&'static str),
}

/// Each flaw comes with its line number.
pub type Flaws = Vec<(u32, Flaw)>;

/// The shape of `brush`, and whatever is wrong with it.
pub fn checked_solid(brush: &Brush) -> (Option<Solid>, Flaws) {
    match Solid::new(brush) {
        Err(error) => (None, vec![(brush.line, Flaw::Brush(error))]),
        Ok(solid) if solid.polygons.len() == brush.faces.len() => (Some(solid), Vec::new()),
        Ok(solid) => {
            let planeless = brush.faces.iter().filter(|face| face.plane().is_none());
            (Some(solid), planeless.map(|face| (face.line, Flaw::Planeless)).collect())
        }
    }
}

pub fn report(entity: &Entity, flaws: Flaws, warnings: &mut Warnings) {
    // The label is made only once, because it searches all of the entity's keys.
    let label = std::cell::LazyCell::new(|| entity.label());
    for (line, flaw) in flaws {
        warnings.push(Message::new(&entity.file, line, format_args!("{}: {flaw}", *label)));
    }
}
