//! Commands that choose objects by where they are and what they look like. They find only what a click could select.

use std::collections::HashSet;
use std::sync::Arc;

use hammerite_map::{Brush, Plane, texture};
use hammerite_world::{Bounds, BoundsTree, Polygon};
use indexmap::IndexSet;

use super::{Command, entities};
use crate::selection::{self, Members};
use crate::{Filter, Item, Object, Part, Refusal, Scene};

/// Map units. Things this near to each other touch.
const TOUCHES: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    Touching,
    Inside,
}

fn select_found(command: &mut Command, found: impl IntoIterator<Item = Object>, refusal: &str) -> Result<(), Refusal> {
    let found: IndexSet<Object> = found.into_iter().collect();
    if found.is_empty() {
        return Err(refusal.into());
    }
    command.select(found);
    Ok(())
}

fn selected_items(command: &Command, scene: &Scene) -> HashSet<Object> {
    let members = Members::of(&command.draft, &command.selection);
    scene.items_of(command.draft.base(), &members).into_iter().map(|(item, _)| item.object).collect()
}

/// For each of `found`, the outermost group or entity that holds none of `others`.
fn outermost_apart(command: &Command, found: Vec<Object>, others: impl IntoIterator<Item = Object>) -> Vec<Object> {
    let targets = |object| selection::click_targets(&command.draft, object);
    let shared: HashSet<Object> = others.into_iter().flat_map(targets).collect();
    found.into_iter().filter_map(|object| targets(object).into_iter().find(|it| !shared.contains(it))).collect()
}

/// Selects what the selected brushes touch or hold. Those brushes only mark out the space, and are deleted.
pub fn by_brushes(command: &mut Command, scene: &Scene, filter: Filter, overlap: Overlap) -> Result<(), Refusal> {
    let brushes = command.selected_brushes()?;
    let grown = |polygon: &Polygon| Plane { distance: polygon.plane.distance + TOUCHES, ..polygon.plane };
    let markers = brushes.iter().filter_map(|(id, _)| scene.get(Object::Part(*id)));
    let markers: Vec<(&Item, Vec<Plane>)> =
        markers.map(|it| (it, it.shape.polygons().iter().map(grown).collect())).collect();
    let own = selected_items(command, scene);
    let is_found = |item: &Item| {
        let mut near = markers.iter().filter(|(marker, _)| marker.bounds.grown(TOUCHES).touches(item.bounds));
        let is_marked = near.any(|(marker, planes)| match overlap {
            Overlap::Inside => item.shape.is_behind(planes),
            Overlap::Touching => {
                let corner = marker.shape.polygons().first().map(|polygon| polygon.winding.0[0]);
                item.shape.points_behind(planes).next().is_some() || corner.is_some_and(|at| item.shape.contains(at))
            }
        });
        is_marked && !own.contains(&item.object)
    };
    // A group is touched if any of it is, but is inside only if all of it is.
    let outside = scene.items(filter, |item| overlap == Overlap::Inside && !is_found(item)).map(|item| item.object);
    let found = outermost_apart(command, scene.objects(filter, is_found), outside.chain(own.iter().copied()));
    command.select(brushes.iter().map(|(id, _)| Object::Part(*id)));
    entities::delete(command)?;
    select_found(command, found, if overlap == Overlap::Inside { "Nothing is inside" } else { "Nothing touches it" })
}

pub fn inverse(command: &mut Command, scene: &Scene, filter: Filter) -> Result<(), Refusal> {
    let own = selected_items(command, scene);
    let found = outermost_apart(command, scene.objects(filter, |item| !own.contains(&item.object)), own);
    command.selection = found.into_iter().collect::<IndexSet<_>>().into_iter().collect();
    Ok(())
}

/// Selects every entity that has the class of a selected one.
pub fn same_class(command: &mut Command, scene: &Scene, filter: Filter) -> Result<(), Refusal> {
    let selected = selected_items(command, scene).into_iter().filter_map(|object| scene.get(object));
    let classes: HashSet<_> =
        selected.filter(|it| Some(it.entity) != command.draft.world()).map(|it| it.class).collect();
    let items = scene.objects(filter, |item| classes.contains(&item.class));
    let found = items.into_iter().filter_map(|object| Some(Object::Entity(scene.get(object)?.entity)));
    select_found(command, found, "No entity is selected")
}

/// Selects every face and patch that has the texture.
pub fn by_texture(command: &mut Command, scene: &Scene, filter: Filter, name: &str) -> Result<(), Refusal> {
    let (key, mut found) = (texture::key(name.trim()), Vec::new());
    for object in scene.objects(Filter { points: false, ..filter }, |_| true) {
        let Object::Part(id) = object else { continue };
        match command.draft.part(id).map(|record| record.part) {
            Some(Part::Brush(brush)) => {
                let faces = brush.faces.iter().enumerate().filter(|(_, face)| texture::key(&face.texture) == key);
                found.extend(faces.map(|(index, _)| Object::Face(id, index)));
            }
            Some(Part::Patch(patch)) if texture::key(&patch.texture) == key => found.push(object),
            _ => {}
        }
    }
    select_found(command, found, "No face that can be selected has that texture")
}

/// Selects every face of the selected brushes, and of the brushes of the selected faces.
pub fn brush_faces(command: &mut Command) -> Result<(), Refusal> {
    let mut members = Members::of(&command.draft, &command.selection);
    members.parts.extend(members.faces.iter().map(|(brush, _)| *brush));
    let brushes = members.geometry_of_kind::<Arc<Brush>>(&command.draft).into_iter();
    let faces = brushes.flat_map(|(id, brush)| (0..brush.faces.len()).map(move |index| Object::Face(id, index)));
    select_found(command, faces, "No brush is selected")
}

/// Adds the faces that lie in the plane of a selected face, and can be reached from it without leaving that plane.
pub fn coplanar_faces(command: &mut Command, scene: &Scene, filter: Filter) -> Result<(), Refusal> {
    let bounds = |polygon: &Polygon| polygon.winding.0.iter().copied().collect::<Bounds>().grown(TOUCHES);
    let items: Vec<&Item> = scene.items(filter, |item| matches!(item.object, Object::Part(_))).collect();
    let tree = BoundsTree::new(items.iter().map(|item| item.bounds).enumerate());
    let mut found = IndexSet::new();
    for (id, _, start) in command.faces(&command.selection)? {
        let is_in_plane = |polygon: &Polygon| {
            polygon.plane.normal.dot(start.plane.normal) > 0.999
                && polygon.winding.0.iter().all(|&corner| start.plane.height(corner).abs() <= TOUCHES)
        };
        let mut reached = if found.insert(Object::Face(id, start.face)) { vec![bounds(&start)] } else { Vec::new() };
        while let Some(near) = reached.pop() {
            for item in tree.touching(near.grown(TOUCHES)).map(|index| items[index]) {
                let Object::Part(id) = item.object else { continue };
                for polygon in item.shape.polygons().iter().filter(|it| is_in_plane(it) && bounds(it).touches(near)) {
                    if found.insert(Object::Face(id, polygon.face)) {
                        reached.push(bounds(polygon));
                    }
                }
            }
        }
    }
    command.select(found);
    Ok(())
}
