//! Chooses the plane that splits a cell.

use glam::DVec3;
use hammerite_map::Plane;

use crate::winding::Side;
use crate::{Bounds, Winding};

/// Map units. A face this near a dividing plane is on it.
const ON_SPLIT_PLANE: f64 = 0.002;
/// A cell with more faces than this is split along an axis, so that the planes of distant faces do not cut it.
const MANY_FACES: usize = 24;
/// A cell narrower than this many map units gains nothing from an axial split.
const NARROW: f64 = 24.0;
/// Map units. A room with walls in it is no longer than this.
const ROOM_SIZE: f64 = 320.0;

/// The part of a face that is within a cell.
pub(super) struct Fragment {
    pub plane: Plane,
    pub winding: Winding,
}

/// A face whose plane divides rooms, in each cell that has at least `min_area` of it.
pub(crate) struct Divider {
    pub plane: Plane,
    pub winding: Winding,
    pub min_area: f64,
}

/// Returns the parts of `faces` that are in front of `plane`, and those behind it. `part` may refuse a part.
fn split_faces<T>(
    faces: Vec<T>,
    plane: Plane,
    winding: impl Fn(&T) -> &Winding,
    part: impl Fn(&T, Winding) -> Option<T>,
) -> [Vec<T>; 2] {
    let (mut ahead, mut behind) = (Vec::new(), Vec::new());
    for face in faces {
        match winding(&face).side(plane, ON_SPLIT_PLANE) {
            Side::On => {}
            Side::Front => ahead.push(face),
            Side::Back => behind.push(face),
            Side::Across => {
                let [front, back] = winding(&face).split(plane, ON_SPLIT_PLANE);
                ahead.extend(part(&face, front));
                behind.extend(part(&face, back));
            }
        }
    }
    [ahead, behind]
}

pub(super) fn split_fragments(fragments: Vec<Fragment>, plane: Plane) -> [Vec<Fragment>; 2] {
    split_faces(fragments, plane, |it| &it.winding, |it, winding| Some(Fragment { plane: it.plane, winding }))
}

pub(super) fn split_dividers(dividers: Vec<Divider>, plane: Plane) -> [Vec<Divider>; 2] {
    let part = |it: &Divider, winding: Winding| {
        (winding.area() >= it.min_area).then_some(Divider { plane: it.plane, winding, min_area: it.min_area })
    };
    split_faces(dividers, plane, |it| &it.winding, part)
}

/// Splits the longest side. One of `planes` that is near the middle is preferred, because it adds no new plane.
fn axial_split(planes: impl Iterator<Item = Plane>, bounds: Bounds) -> Plane {
    let size = bounds.max - bounds.min;
    let axis = size.max_position();
    let middle = bounds.centre()[axis];
    let positions = planes.filter(|plane| plane.normal[axis].abs() == 1.0).map(|it| it.distance * it.normal[axis]);
    let nearest = positions.min_by(|a, b| (a - middle).abs().total_cmp(&(b - middle).abs()));
    let distance = nearest.filter(|position| (position - middle).abs() < size[axis] / 4.0).unwrap_or(middle);
    Plane { normal: DVec3::AXES[axis], distance }
}

fn largest<'a>(faces: impl Iterator<Item = (&'a Winding, Plane)>) -> Option<Plane> {
    faces.map(|(winding, plane)| (winding.area(), plane)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, plane)| plane)
}

/// Returns `None` for a cell that has no faces left.
pub(super) fn wall_split(fragments: &[Fragment], bounds: Bounds) -> Option<Plane> {
    if fragments.len() > MANY_FACES && (bounds.max - bounds.min).max_element() > NARROW {
        return Some(axial_split(fragments.iter().map(|fragment| fragment.plane), bounds));
    }
    // A large face is the likeliest to close off a wall.
    largest(fragments.iter().map(|fragment| (&fragment.winding, fragment.plane)))
}

/// Returns `None` for a cell whose connected space can be one room: no large face stands in it.
pub(super) fn room_split(dividers: &[Divider], fragments: &[Fragment], bounds: Bounds) -> Option<Plane> {
    let is_large = (bounds.max - bounds.min).max_element() > ROOM_SIZE;
    let is_crowded = dividers.len() > MANY_FACES || (dividers.is_empty() && !fragments.is_empty());
    if is_large && is_crowded {
        return Some(axial_split(dividers.iter().map(|divider| divider.plane), bounds));
    }
    largest(dividers.iter().map(|divider| (&divider.winding, divider.plane)))
}
