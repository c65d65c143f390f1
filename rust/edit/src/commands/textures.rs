//! Commands that give textures to faces and patches, and align them.

use std::sync::Arc;

use glam::DVec2;
use hammerite_map::{Brush, Patch, TextureName, limits};
use indexmap::IndexMap;

use super::Command;
use crate::geometry::uv::Adjustment;
use crate::selection::Members;
use crate::{Part, PartId, Refusal};

pub(super) fn checked_name(texture: &str) -> Result<TextureName, Refusal> {
    match texture.trim() {
        "" => Err("A texture needs a name".into()),
        name if name.len() > limits::TEXTURE_NAME_BYTES => Err("The texture's name is too long".into()),
        name => Ok(name.into()),
    }
}

/// The selected faces and patches. A selected brush has all of its faces here.
struct Surfaces {
    /// Each brush, with the indices of its faces.
    brushes: IndexMap<PartId, (Arc<Brush>, Vec<usize>)>,
    patches: Vec<(PartId, Arc<Patch>)>,
}

impl Surfaces {
    fn selected(command: &Command) -> Result<Self, Refusal> {
        let (draft, members) = (&command.draft, Members::of(&command.draft, &command.selection));
        let mut brushes: IndexMap<PartId, (Arc<Brush>, Vec<usize>)> = IndexMap::new();
        for &(id, face) in &members.faces {
            if let Some(brush) = draft.part_data(id) {
                brushes.entry(id).or_insert((brush, Vec::new())).1.push(face);
            }
        }
        for (id, brush) in members.geometry_of_kind::<Arc<Brush>>(draft) {
            let faces = (0..brush.faces.len()).collect();
            brushes.insert(id, (brush, faces));
        }
        let patches = members.geometry_of_kind(draft);
        if brushes.is_empty() && patches.is_empty() {
            return Err("No face is selected".into());
        }
        Ok(Self { brushes, patches })
    }
}

pub fn paint(command: &mut Command, texture: &str) -> Result<(), Refusal> {
    let (texture, surfaces) = (checked_name(texture)?, Surfaces::selected(command)?);
    for (id, (mut brush, faces)) in surfaces.brushes {
        for face in faces {
            Arc::make_mut(&mut brush).faces[face].texture = texture.clone();
        }
        command.draft.set_part(id, Part::Brush(brush));
    }
    for (id, mut patch) in surfaces.patches {
        Arc::make_mut(&mut patch).texture = texture.clone();
        command.draft.set_part(id, Part::Patch(patch));
    }
    Ok(())
}

/// `size_of` gives a texture's size in texels.
pub fn adjust(command: &mut Command, adjustment: Adjustment, size_of: impl Fn(&str) -> DVec2) -> Result<(), Refusal> {
    let surfaces = Surfaces::selected(command)?;
    for (id, (brush, faces)) in surfaces.brushes {
        command.draft.set_part(id, Part::Brush(adjustment.apply_to_faces(&brush, &faces, &size_of)?.into()));
    }
    for (id, patch) in surfaces.patches {
        command.draft.set_part(id, Part::Patch(adjustment.apply_to_patch(&patch, size_of(&patch.texture))?.into()));
    }
    Ok(())
}
