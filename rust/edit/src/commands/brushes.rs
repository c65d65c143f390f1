//! Commands that make, cut and reshape brushes.

use std::collections::HashSet;
use std::sync::Arc;

use glam::DVec3;
use hammerite_map::Brush;
use hammerite_world::{Bounds, Solid};

use super::{Command, textures};
use crate::geometry::{self, Primitive};
use crate::selection::Members;
use crate::{Filter, Object, Part, PartId, Refusal, Scene};

/// What a clip keeps of each brush.
#[derive(Clone, Copy, Debug)]
pub enum Keep {
    Back,
    Front,
    Both,
}

/// Adds brushes to the world that fill `bounds`, and selects them.
pub fn create(
    command: &mut Command,
    primitive: Primitive,
    bounds: Bounds,
    texture: &str,
) -> Result<Vec<PartId>, Refusal> {
    let brushes = primitive.brushes(bounds, &textures::checked_name(texture)?)?;
    let (world, layer) = (command.world()?, command.layer()?);
    let mut ids = Vec::new();
    for mut brush in brushes {
        brush.state.group = layer;
        ids.push(command.draft.add_part(world, Part::Brush(brush.into())));
    }
    command.select(ids.iter().copied().map(Object::Part));
    Ok(ids)
}

/// Slides each of `faces` along its normal.
pub fn move_faces(command: &mut Command, faces: &[Object], distance: f64) -> Result<(), Refusal> {
    let faces = Members::of(&command.draft, faces).faces;
    if faces.is_empty() {
        return Err("No face is given".into());
    }
    for (id, face) in faces {
        if let Some(brush) = command.draft.part_data::<Arc<Brush>>(id) {
            command.draft.set_part(id, Part::Brush(geometry::move_face(&brush, face, distance)?.into()));
        }
    }
    Ok(())
}

/// Makes a new brush on each of `faces`, or with a negative `distance` splits one off behind it. Selects the new ones.
pub fn extrude(command: &mut Command, faces: &[Object], distance: f64) -> Result<Vec<PartId>, Refusal> {
    let (mut added, mut split) = (Vec::new(), HashSet::new());
    for (id, _, polygon) in command.faces(faces)? {
        let Some((brush, owner)) = command.draft.part_data::<Arc<Brush>>(id).zip(command.draft.owner(id)) else {
            continue;
        };
        // A split gives the brush's faces other indices.
        if distance < 0.0 && !split.insert(id) {
            return Err("A brush can be split at only one face at a time".into());
        }
        let [rest, new] = geometry::extrude(&brush, polygon.face, distance)?.map(|it| Part::Brush(it.into()));
        command.draft.set_part(id, rest);
        added.push(command.draft.add_part(owner, new));
    }
    command.select(added.iter().copied().map(Object::Part));
    Ok(added)
}

/// Cuts the selected brushes with the plane through `points`.
pub fn clip(command: &mut Command, points: [DVec3; 3], keep: Keep) -> Result<(), Refusal> {
    let (mut replacements, mut is_any_cut) = (Vec::new(), false);
    for (id, brush) in command.selected_brushes()? {
        let [back, front] = geometry::clip(&brush, points)?;
        is_any_cut |= back.is_some() && front.is_some();
        let kept = match keep {
            Keep::Back => [back, None],
            Keep::Front => [None, front],
            Keep::Both => [back, front],
        };
        replacements.push((id, kept.into_iter().flatten().collect()));
    }
    if !is_any_cut {
        return Err("The plane misses the selection".into());
    }
    replace(command, replacements);
    Ok(())
}

/// Cuts the selected brushes out of all others that `filter` lets through, and deletes them.
pub fn subtract(command: &mut Command, scene: &Scene, filter: Filter) -> Result<(), Refusal> {
    let selected = command.selected_brushes()?;
    let mut cutters = Vec::new();
    for (_, brush) in &selected {
        cutters.push((Solid::new(brush).map_err(|_| Refusal::Invalid)?.bounds, &**brush));
    }
    let cutter_ids: HashSet<PartId> = selected.iter().map(|(id, _)| *id).collect();
    let mut replacements = Vec::new();
    for object in scene.objects(filter, |item| cutters.iter().any(|(bounds, _)| bounds.touches(item.bounds))) {
        if let Object::Part(id) = object
            && !cutter_ids.contains(&id)
            && let Some(brush) = command.draft.part_data::<Arc<Brush>>(id)
        {
            replacements.extend(subtract_all(&brush, &cutters)?.map(|pieces| (id, pieces)));
        }
    }
    if replacements.is_empty() {
        return Err("The selection overlaps no other brush".into());
    }
    replacements.extend(selected.iter().map(|(id, _)| (*id, Vec::new())));
    replace(command, replacements);
    Ok(())
}

/// What is left of `brush`, or `None` if no cutter overlaps it.
fn subtract_all(brush: &Brush, cutters: &[(Bounds, &Brush)]) -> Result<Option<Vec<Brush>>, Refusal> {
    let (mut pieces, mut is_cut) = (vec![brush.clone()], false);
    let bounds = Solid::new(brush).map(|solid| solid.bounds).unwrap_or_default();
    for (_, cutter) in cutters.iter().filter(|(cutter_bounds, _)| cutter_bounds.touches(bounds)) {
        for piece in std::mem::take(&mut pieces) {
            let rest = geometry::subtract(&piece, cutter)?;
            is_cut |= rest.is_some();
            pieces.extend(rest.unwrap_or_else(|| vec![piece]));
        }
    }
    Ok(is_cut.then_some(pieces))
}

/// Turns each selected brush into walls, just inside its faces.
pub fn hollow(command: &mut Command, thickness: f64) -> Result<(), Refusal> {
    let mut replacements = Vec::new();
    for (id, brush) in command.selected_brushes()? {
        replacements.push((id, geometry::hollow(&brush, thickness)?));
    }
    replace(command, replacements);
    Ok(())
}

/// Replaces the selected brushes with the smallest one that holds them all, and selects that.
pub fn merge(command: &mut Command) -> Result<(), Refusal> {
    combine(command, geometry::merge)
}

/// Replaces the selected brushes with what they all have in common, and selects that.
pub fn intersect(command: &mut Command) -> Result<(), Refusal> {
    combine(command, |all| all[1..].iter().try_fold(all[0].clone(), |common, next| geometry::intersect(&common, next)))
}

/// `make` gets two brushes or more.
fn combine(command: &mut Command, make: impl FnOnce(&[&Brush]) -> Result<Brush, Refusal>) -> Result<(), Refusal> {
    let selected = command.selected_brushes()?;
    let [(first, _), others @ ..] = &selected[..] else { return Ok(()) };
    if others.is_empty() {
        return Err("Select two brushes or more".into());
    }
    let merged = make(&selected.iter().map(|(_, brush)| &**brush).collect::<Vec<_>>())?;
    let mut replacements = vec![(*first, vec![merged])];
    replacements.extend(others.iter().map(|(id, _)| (*id, Vec::new())));
    replace(command, replacements);
    command.select([Object::Part(*first)]);
    Ok(())
}

/// Replaces each brush with its pieces, of which the first keeps its id. The pieces of a selected brush are selected.
fn replace(command: &mut Command, replacements: Vec<(PartId, Vec<Brush>)>) {
    let selected: HashSet<Object> = command.selection.iter().copied().collect();
    let mut owners = Vec::new();
    for (id, pieces) in replacements {
        let Some(owner) = command.draft.owner(id) else { continue };
        let mut pieces = pieces.into_iter().map(|piece| Part::Brush(piece.into()));
        match pieces.next() {
            Some(first) => command.draft.set_part(id, first),
            None => command.draft.remove_part(id),
        }
        for piece in pieces {
            let added = command.draft.add_part(owner, piece);
            if selected.contains(&Object::Part(id)) {
                command.selection.push(Object::Part(added));
            }
        }
        owners.push(owner);
    }
    command.remove_if_empty(owners);
}
