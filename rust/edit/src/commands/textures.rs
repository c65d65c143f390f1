//! Commands that give textures to faces and patches, and align them.

use std::sync::Arc;

use glam::DVec2;
use hammerite_map::{Brush, Patch, TextureName, limits, texture};
use indexmap::IndexMap;

use super::Command;
use crate::geometry::uv::Adjustment;
use crate::geometry::wrap;
use crate::selection::Members;
use crate::{Draft, Object, Part, PartId, Refusal};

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
        Self::of(&command.draft, &Members::of(&command.draft, &command.selection))
    }

    fn of(draft: &Draft, members: &Members) -> Result<Self, Refusal> {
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

    /// Gives `texture` to those whose own texture `is_replaced`. Returns how many they are.
    fn paint(self, draft: &mut Draft, texture: &TextureName, is_replaced: impl Fn(&str) -> bool) -> usize {
        let mut count = 0;
        for (id, (mut brush, mut faces)) in self.brushes {
            faces.retain(|&face| is_replaced(&brush.faces[face].texture));
            faces.iter().for_each(|&face| Arc::make_mut(&mut brush).faces[face].texture = texture.clone());
            count += faces.len();
            if !faces.is_empty() {
                draft.set_part(id, Part::Brush(brush));
            }
        }
        for (id, mut patch) in self.patches.into_iter().filter(|(_, patch)| is_replaced(&patch.texture)) {
            Arc::make_mut(&mut patch).texture = texture.clone();
            draft.set_part(id, Part::Patch(patch));
            count += 1;
        }
        count
    }
}

pub fn paint(command: &mut Command, texture: &str) -> Result<(), Refusal> {
    let texture = checked_name(texture)?;
    Surfaces::selected(command)?.paint(&mut command.draft, &texture, |_| true);
    Ok(())
}

/// Replaces a texture in the selection or, if nothing is selected, in the whole map.
pub fn replace(command: &mut Command, old: &str, new: &str) -> Result<(), Refusal> {
    let (old, new, draft) = (texture::key(old.trim()), checked_name(new)?, &mut command.draft);
    let is_whole_map = command.selection.is_empty();
    let members = if is_whole_map { Members::all(draft) } else { Members::of(draft, &command.selection) };
    match Surfaces::of(draft, &members).map_or(0, |all| all.paint(draft, &new, |name| texture::key(name) == old)) {
        0 if is_whole_map => Err("No face has that texture".into()),
        0 => Err("No selected face has that texture".into()),
        _ => Ok(()),
    }
}

/// Gives the faces `to` the texture and the alignment of the face `from`, wrapped round the edges between them.
pub fn copy(command: &mut Command, from: Object, to: &[Object]) -> Result<(), Refusal> {
    let targets: Vec<Object> = to.iter().copied().filter(|&face| face != from).collect();
    let all = command.faces(&[from])?.into_iter().chain(command.faces(&targets)?);
    let (ids, mut faces): (Vec<PartId>, Vec<_>) = all.map(|(id, face, polygon)| (id, (face, polygon))).unzip();
    wrap::wrap(&mut faces);
    for (id, (wrapped, polygon)) in ids.into_iter().zip(faces).skip(1) {
        command.edit_face(id, polygon.face, |face| *face = wrapped);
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
