//! Commands that make patches and change their grids.

use std::sync::Arc;

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, Patch};
use hammerite_world::Bounds;

use super::{Command, textures};
use crate::geometry::patches::{self, PatchShape};
use crate::selection::Members;
use crate::{Object, Part, PartId, Refusal};

/// Adds a patch to the world that fills `bounds`, and selects it. `size_of` gives a texture's size in texels.
pub fn create(
    command: &mut Command,
    (shape, direction): (PatchShape, DVec3),
    bounds: Bounds,
    texture: &str,
    size_of: impl Fn(&str) -> DVec2,
) -> Result<PartId, Refusal> {
    let mut patch = shape.patch(bounds, direction, textures::checked_name(texture)?, size_of(texture))?;
    patch.state.group = command.layer()?;
    let id = command.draft.add_part(command.world()?, Part::Patch(patch.into()));
    command.select([Object::Part(id)]);
    Ok(id)
}

/// Replaces the brushes of `faces` with a flat patch for each of those faces, and selects the patches.
pub fn from_faces(
    command: &mut Command,
    faces: &[Object],
    size_of: impl Fn(&str) -> DVec2,
) -> Result<Vec<PartId>, Refusal> {
    let (faces, mut added) = (command.faces(faces)?, Vec::new());
    for (id, face, polygon) in &faces {
        let Some((brush, owner)) = command.draft.part_data::<Arc<Brush>>(*id).zip(command.draft.owner(*id)) else {
            continue;
        };
        let patch = Patch { state: brush.state, ..patches::of_face(face, polygon, size_of(&face.texture))? };
        added.push(command.draft.add_part(owner, Part::Patch(patch.into())));
    }
    faces.into_iter().for_each(|(id, ..)| command.draft.remove_part(id));
    command.select(added.iter().copied().map(Object::Part));
    Ok(added)
}

/// Doubles the control points of the selected patches along `axis`, and keeps their shapes.
pub fn subdivide(command: &mut Command, axis: usize) -> Result<(), Refusal> {
    edit_selected(command, |patch| patches::subdivided(patch, axis))
}

/// Turns the selected patches inside out.
pub fn invert(command: &mut Command) -> Result<(), Refusal> {
    edit_selected(command, |patch| Ok(patches::inverted(patch)))
}

fn edit_selected(command: &mut Command, edit: impl Fn(&Patch) -> Result<Patch, Refusal>) -> Result<(), Refusal> {
    let selected = Members::of(&command.draft, &command.selection).geometry_of_kind::<Arc<Patch>>(&command.draft);
    if selected.is_empty() {
        return Err("No patch is selected".into());
    }
    for (id, patch) in selected {
        command.draft.set_part(id, Part::Patch(edit(&patch)?.into()));
    }
    Ok(())
}
