//! Commands that make terrain of faces, and sculpt it.

use std::sync::Arc;

use hammerite_map::{Brush, Displacement};
use hammerite_world::Bounds;

use super::Command;
use crate::geometry::terrain::{self, Grid, Stroke};
use crate::selection::Members;
use crate::{Draft, Filter, Item, Object, PartId, Refusal, Scene};

/// A brush, and the index of one of its faces.
type FaceId = (PartId, usize);

/// The terrain of each brush that touches `bounds`. What `filter` does not let through is fixed.
pub fn grids_near(draft: &Draft, scene: &Scene, filter: Filter, bounds: Bounds) -> (Vec<FaceId>, Vec<Grid>) {
    let mut found = Vec::new();
    for item in scene.all_items().filter(|item| item.bounds.touches(bounds)) {
        let Object::Part(id) = item.object else { continue };
        let Some(brush) = draft.part_data::<Arc<Brush>>(id) else { continue };
        for polygon in item.shape.polygons() {
            let displacement = brush.faces.get(polygon.face).and_then(|face| face.displacement.as_deref());
            if let Some(mut grid) = displacement.and_then(|it| Grid::new(it, polygon).ok()) {
                grid.is_fixed = !scene.lets_through(filter, item);
                found.push(((id, polygon.face), grid));
            }
        }
    }
    found.sort_by_key(|(face, _)| *face);
    found.into_iter().unzip()
}

fn store(command: &mut Command, (id, index): FaceId, grid: Grid) -> Result<(), Refusal> {
    let displacement = grid.finish()?;
    command.edit_face(id, index, |face| face.displacement = Some(displacement.into()));
    Ok(())
}

/// Gives each of `faces` a grid with 2 to the `power` cells along a side. It is flat, but meets the terrain beside it.
pub fn create(
    command: &mut Command,
    scene: &Scene,
    filter: Filter,
    faces: &[Object],
    power: u8,
) -> Result<(), Refusal> {
    if !(2..=4).contains(&power) {
        return Err("The power of terrain is 2, 3 or 4".into());
    }
    let faces = command.faces(faces)?;
    let bounds: Bounds = faces.iter().flat_map(|(.., polygon)| polygon.winding.0.iter().copied()).collect();
    let (mut ids, mut grids) = grids_near(&command.draft, scene, filter, bounds.grown(1.0));
    let old_count = ids.len();
    for (id, face, polygon) in &faces {
        if face.displacement.is_some() {
            return Err("The face is terrain already".into());
        }
        ids.push((*id, polygon.face));
        grids
            .push(Grid::new(&Displacement { power, start: polygon.winding.0[0], ..Displacement::default() }, polygon)?);
    }
    terrain::join(&mut grids, faces.len());
    for (index, (face, grid)) in ids.into_iter().zip(grids).enumerate() {
        if index >= old_count || grid.is_changed() {
            store(command, face, grid)?;
        }
    }
    Ok(())
}

/// Makes plain faces of the selected terrain.
pub fn remove(command: &mut Command) -> Result<(), Refusal> {
    let members = Members::of(&command.draft, &command.selection);
    let all_faces = |(id, brush): (PartId, Arc<Brush>)| (0..brush.faces.len()).map(move |index| (id, index));
    let mut is_any_removed = false;
    for (id, index) in
        members.geometry_of_kind(&command.draft).into_iter().flat_map(all_faces).chain(members.faces.clone())
    {
        command.edit_face(id, index, |face| is_any_removed |= face.displacement.take().is_some());
    }
    if is_any_removed { Ok(()) } else { Err("No terrain is selected".into()) }
}

/// Applies the stroke to all the terrain within its reach that `filter` lets through, selected or not.
pub fn sculpt(command: &mut Command, scene: &Scene, filter: Filter, stroke: Stroke) -> Result<(), Refusal> {
    let reach = Bounds::point(stroke.centre).grown(stroke.radius);
    let is_reached = |item: &Item| item.bounds.touches(reach) && item.shape.has_terrain();
    // Their neighbours may have to follow their edges.
    let reached = scene.items(filter, is_reached).map(|item| item.bounds).fold(Bounds::default(), Bounds::union);
    if reached.is_empty() {
        return Err("There is no terrain within reach".into());
    }
    let (ids, mut grids) = grids_near(&command.draft, scene, filter, reached.grown(1.0));
    stroke.apply(&mut grids)?;
    for (face, grid) in ids.into_iter().zip(grids).filter(|(_, grid)| grid.is_changed()) {
        store(command, face, grid)?;
    }
    Ok(())
}
