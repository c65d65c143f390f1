//! Converts brushes and curves to collision shapes, grouped into bodies of a size that Godot handles well.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use glam::{DVec3, Vec3};
use hammerite_map::{GroupId, Plane};
use smallvec::SmallVec;

use crate::brush::BrushSettings;
use crate::curves::Curve;
use crate::rules::Contents;
use crate::sheet::area_vector;
use crate::{Bounds, Collision, Geometry, ModelOptions, Solid, Space, Winding, shell};

/// Godot takes quadratic time to free a body's shapes.
pub const SHAPES_PER_BODY: usize = 256;
/// Godot adds a whole body in one frame, and each triangle takes a few microseconds.
const TRIANGLES_PER_BODY: usize = 16_384;
/// The thickness of a curve's convex hull, in map units. A flat hull would not be a valid shape.
const CURVE_THICKNESS: f64 = 1.0;
/// How far a ladder's area stands out of its brush, in map units, so that a body which touches the brush is inside it.
pub(crate) const LADDER_REACH: f64 = 4.0;

/// Shapes of one kind that lie near each other.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub contents: Contents,
    /// Set only when the model is split by group.
    pub group: Option<GroupId>,
    pub hulls: Vec<Hull>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    /// Relative to the model's pivot.
    pub centre: Vec3,
    pub shape: HullShape,
    /// The brushes and curves that the shape was made from, as indices into its chunk's `primitives`.
    pub primitives: SmallVec<[usize; 1]>,
}

/// Coordinates are relative to the hull's centre.
#[derive(Clone, Debug)]
pub enum HullShape {
    /// Holds the box's size. A box is much cheaper to make and to test than a convex hull.
    Box(Vec3),
    Convex(Arc<[Vec3]>),
    /// Holds three corners for each triangle. A curve's triangles are solid from both sides.
    Triangles {
        corners: Arc<[Vec3]>,
        two_sided: bool,
    },
}

impl HullShape {
    /// Its kind, whether it is two-sided, and the bits of its coordinates.
    fn identity(&self) -> (Discriminant<Self>, bool, &[[u32; 3]]) {
        let (points, two_sided) = match self {
            Self::Box(size) => (std::slice::from_ref(size), false),
            Self::Convex(points) => (&**points, false),
            Self::Triangles { corners, two_sided } => (&**corners, *two_sided),
        };
        (discriminant(self), two_sided, bytemuck::cast_slice(points))
    }
}

impl PartialEq for HullShape {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for HullShape {}

impl Hash for HullShape {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// What the shapes of one body have in common.
type Kind = (Contents, Option<GroupId>);

struct ShapeBuilder<'a> {
    geometry: &'a Geometry,
    primitives: &'a [usize],
    space: Space,
}

fn is_box(solid: &Solid) -> bool {
    solid.polygons.len() == 6 && solid.polygons.iter().all(|p| p.plane.normal.abs().max_element() > 1.0 - 1e-14)
}

impl ShapeBuilder<'_> {
    fn solid(&self, index: usize) -> &Solid {
        &self.geometry.brushes[self.primitives[index]].solid
    }

    fn hull(
        &self,
        bounds: Bounds,
        primitives: impl IntoIterator<Item = usize>,
        shape: impl FnOnce(&dyn Fn(DVec3) -> Vec3) -> HullShape,
    ) -> Hull {
        let centre = bounds.centre();
        let shape = shape(&|point| self.space.position(point - centre));
        Hull {
            centre: self.space.position(centre - self.geometry.pivot),
            shape,
            primitives: primitives.into_iter().collect(),
        }
    }

    fn convex(&self, index: usize, solid: &Solid) -> Hull {
        self.hull(solid.bounds, [index], |local| {
            if is_box(solid) {
                return HullShape::Box(self.space.position(solid.bounds.max - solid.bounds.min));
            }
            // Each corner comes once from every face that meets there.
            let cell = |point: &DVec3| {
                let [x, y, z] = ((*point - solid.bounds.min) * 256.0 + 0.37).as_uvec3().to_array().map(u128::from);
                x << 64 | y << 32 | z
            };
            let mut corners: SmallVec<[(u128, DVec3); 32]> =
                solid.polygons.iter().flat_map(|p| &p.winding.0).map(|p| (cell(p), *p)).collect();
            corners.sort_unstable_by_key(|&(cell, _)| cell);
            corners.dedup_by_key(|&mut (cell, _)| cell);
            if corners.len() < 4 {
                return HullShape::Box(self.space.position(solid.bounds.max - solid.bounds.min));
            }
            HullShape::Convex(corners.iter().map(|&(_, corner)| local(corner)).collect())
        })
    }

    fn ladder_area(&self, index: usize) -> Hull {
        let solid = self.solid(index);
        let moved = |plane: Plane| Plane { distance: plane.distance + LADDER_REACH, ..plane };
        let planes: Vec<_> = solid.polygons.iter().map(|polygon| (polygon.face, moved(polygon.plane))).collect();
        self.convex(index, Solid::from_planes(&planes).as_ref().unwrap_or(solid))
    }

    /// The sides of `brushes` that concave collision has.
    fn concave_sides(&self, brushes: &[usize]) -> Vec<&Winding> {
        let brushes = brushes.iter().map(|&index| &self.geometry.brushes[self.primitives[index]]);
        let sides = brushes.flat_map(|brush| brush.solid.polygons.iter().zip(&brush.materials));
        sides
            .filter(|(_, material)| material.traits.in_concave_collision)
            .map(|(polygon, _)| &polygon.winding)
            .collect()
    }

    /// Makes one triangle shape of `sides`, which stands for `brushes`.
    fn concave<'w>(&self, brushes: &[usize], sides: impl Iterator<Item = &'w Winding>) -> Hull {
        let solids = || brushes.iter().map(|&index| self.solid(index));
        self.hull(
            solids().fold(Bounds::default(), |bounds, solid| bounds.union(solid.bounds)),
            brushes.iter().copied(),
            |local| {
                let corners = sides.flat_map(Winding::triangles).flatten();
                HullShape::Triangles { corners: corners.map(local).collect(), two_sided: false }
            },
        )
    }

    /// Makes a box or a convex hull for each of `brushes`, and one shell of triangles around all the hulls.
    fn convex_in_shell(&self, brushes: &[usize]) -> Vec<Hull> {
        let (mut hulls, mut shelled) = (Vec::with_capacity(brushes.len() + 1), Vec::new());
        for &index in brushes {
            let solid = self.solid(index);
            let inset = if is_box(solid) { None } else { shell::inset(solid, self.space) };
            hulls.push(self.convex(index, inset.as_ref().unwrap_or(solid)));
            if inset.is_some() {
                shelled.push(index);
            }
        }
        if !shelled.is_empty() {
            let polygons = shelled.iter().flat_map(|&index| &self.solid(index).polygons);
            let lead_ins: Vec<_> = polygons.clone().filter_map(|polygon| shell::lead_in(polygon, self.space)).collect();
            hulls.push(self.concave(&shelled, polygons.map(|polygon| &polygon.winding).chain(&lead_ins)));
        }
        hulls
    }

    fn curve(&self, index: usize, curve: &Curve, convex: bool) -> Hull {
        self.hull(curve.bounds, [index], |local| {
            let sheet = &curve.sheet;
            if !convex {
                return HullShape::Triangles {
                    corners: sheet.triangle_points().flatten().map(local).collect(),
                    two_sided: true,
                };
            }
            let depth = sheet.triangle_points().next().map(area_vector).unwrap_or_default().normalize_or_zero()
                * CURVE_THICKNESS;
            HullShape::Convex(sheet.positions.iter().flat_map(|&point| [local(point), local(point - depth)]).collect())
        })
    }
}

/// Makes the colliders of one chunk. The indices must be sorted.
pub(crate) fn colliders(
    geometry: &Geometry,
    primitives: &[usize],
    options: &ModelOptions,
    space: Space,
) -> Vec<Collider> {
    if options.collision == Collision::None {
        return Vec::new();
    }
    let curve = |index: usize| &geometry.curves.all[primitives[index] - geometry.brushes.len()];
    let mut sorted: BTreeMap<Kind, Vec<Item>> = BTreeMap::new();
    let mut add = |index: usize, settings: &BrushSettings, contents: Contents, bounds: Bounds| {
        let contents = if options.is_trigger { Contents::Solid } else { contents };
        if contents.is_area() || (settings.collides && contents <= Contents::MonsterClip) {
            sorted.entry((contents, settings.group)).or_default().push(Item {
                index,
                centre: bounds.centre(),
                triangles: geometry.triangles_of(primitives[index]),
            });
        }
    };
    for (index, &primitive) in primitives.iter().enumerate() {
        match geometry.brushes.get(primitive) {
            Some(brush) => {
                add(index, &brush.settings, brush.contents, brush.solid.bounds);
                if !options.is_trigger && brush.is_ladder() {
                    add(index, &brush.settings, Contents::Ladder, brush.solid.bounds);
                }
            }
            None if curve(index).material.traits.contents.is_liquid() => {}
            None => add(index, &curve(index).settings, curve(index).material.traits.contents, curve(index).bounds),
        }
    }
    let mut batches = Vec::new();
    // The shell takes one of the body's shapes.
    let max_count = SHAPES_PER_BODY - usize::from(options.collision == Collision::ConvexInShell);
    for (&key, indices) in &mut sorted {
        split(indices, max_count, &mut |batch| {
            batches.push((key, batch.iter().map(|item| item.index).collect::<Vec<_>>()))
        });
    }
    let builder = ShapeBuilder { geometry, primitives, space };
    let make = |((contents, group), mut indices): (Kind, Vec<usize>)| {
        indices.sort_unstable();
        let (brushes, curves) =
            indices.split_at(indices.partition_point(|&index| primitives[index] < geometry.brushes.len()));
        // Liquids and triggers need an interior, which a triangle shape does not have.
        let has_surface = !contents.is_liquid() && !options.is_trigger && !brushes.is_empty();
        let mut hulls = match options.collision {
            _ if contents == Contents::Ladder => brushes.iter().map(|&index| builder.ladder_area(index)).collect(),
            Collision::Concave if has_surface => {
                let sides = Some(builder.concave_sides(brushes)).filter(|sides| !sides.is_empty());
                Vec::from_iter(sides.map(|sides| builder.concave(brushes, sides.into_iter())))
            }
            Collision::ConvexInShell if has_surface => builder.convex_in_shell(brushes),
            _ => brushes.iter().map(|&index| builder.convex(index, builder.solid(index))).collect(),
        };
        let convex = options.collision == Collision::OnlyConvex;
        hulls.extend(curves.iter().map(|&index| builder.curve(index, curve(index), convex)));
        Collider { contents, group, hulls }
    };
    batches.into_iter().map(make).filter(|collider| !collider.hulls.is_empty()).collect()
}

/// A brush or a curve that has not been assigned to a body yet.
struct Item {
    /// The index into its chunk's `primitives`.
    index: usize,
    centre: DVec3,
    triangles: usize,
}

/// Splits `items` along their longest axis until no batch has more than `max_count` items or too many triangles.
fn split(items: &mut [Item], max_count: usize, batch: &mut impl FnMut(&[Item])) {
    let is_light = || items.iter().map(|item| item.triangles).sum::<usize>() <= TRIANGLES_PER_BODY;
    if items.len() == 1 || (items.len() <= max_count && is_light()) {
        return batch(items);
    }
    let bounds: Bounds = items.iter().map(|item| item.centre).collect();
    let axis = (bounds.max - bounds.min).max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]).then(a.index.cmp(&b.index)));
    let (low, high) = items.split_at_mut(middle);
    split(low, max_count, batch);
    split(high, max_count, batch);
}
