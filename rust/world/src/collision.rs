//! Brushes and curves to collision shapes, in bodies of a size that the engine handles well.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use hammerite_map::GroupId;
use smallvec::SmallVec;

use crate::block::Conduct;
use crate::curves::Curve;
use crate::rules::Contents;
use crate::sheet::area_vector;
use crate::{Bounds, Collision, Geometry, ModelOptions, Solid, Space, Winding, shell};

/// Godot takes quadratic time to free a body's shapes.
pub const SHAPES_PER_BODY: usize = 256;
/// The engine takes in a body within one frame, at some microseconds a triangle.
const TRIANGLES_PER_BODY: usize = 16_384;
/// Map units. A curve's hull is given this depth, as a flat one is no shape.
const CURVE_THICKNESS: f64 = 1.0;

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
    /// The brushes and curves that it stands for, as places among its chunk's sources.
    pub sources: SmallVec<[usize; 1]>,
}

/// Relative to the hull's centre.
#[derive(Clone, Debug, PartialEq)]
pub enum HullShape {
    /// Its size. A box is much cheaper to make and to test than a hull.
    Box(Vec3),
    Convex(Vec<Vec3>),
    /// Three corners a triangle. A curve's are solid from both sides.
    Triangles {
        corners: Vec<Vec3>,
        two_sided: bool,
    },
}

/// What the shapes of one body have in common.
type Kind = (Contents, Option<GroupId>);

struct Maker<'a> {
    geometry: &'a Geometry,
    sources: &'a [usize],
    space: Space,
}

fn is_box(solid: &Solid) -> bool {
    solid.polygons.len() == 6 && solid.polygons.iter().all(|p| p.plane.normal.abs().max_element() > 1.0 - 1e-14)
}

impl Maker<'_> {
    fn solid(&self, source: usize) -> &Solid {
        &self.geometry.blocks[self.sources[source]].solid
    }

    fn hull(
        &self,
        bounds: Bounds,
        sources: impl IntoIterator<Item = usize>,
        shape: impl FnOnce(&dyn Fn(DVec3) -> Vec3) -> HullShape,
    ) -> Hull {
        let centre = bounds.centre();
        let shape = shape(&|point| self.space.position(point - centre));
        Hull {
            centre: self.space.position(centre - self.geometry.pivot),
            shape,
            sources: sources.into_iter().collect(),
        }
    }

    fn convex(&self, source: usize, solid: &Solid) -> Hull {
        self.hull(solid.bounds, [source], |local| {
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

    /// The sides of `blocks`, and any `further` polygons, as one shape.
    fn concave(&self, blocks: &[usize], further: &[Winding]) -> Hull {
        let solids = || blocks.iter().map(|&index| self.solid(index));
        self.hull(
            solids().fold(Bounds::default(), |bounds, solid| bounds.union(solid.bounds)),
            blocks.iter().copied(),
            |local| {
                let sides = solids().flat_map(|solid| &solid.polygons).map(|polygon| &polygon.winding);
                let corners = sides.chain(further).flat_map(Winding::triangles).flatten();
                HullShape::Triangles { corners: corners.map(local).collect(), two_sided: false }
            },
        )
    }

    /// A box or a hull for each of `blocks`, and then one shell for all the hulls.
    fn convex_in_shell(&self, blocks: &[usize]) -> Vec<Hull> {
        let (mut hulls, mut shelled) = (Vec::with_capacity(blocks.len() + 1), Vec::new());
        for &index in blocks {
            let solid = self.solid(index);
            let inset = if is_box(solid) { None } else { shell::inset(solid, self.space) };
            hulls.push(self.convex(index, inset.as_ref().unwrap_or(solid)));
            if inset.is_some() {
                shelled.push(index);
            }
        }
        if !shelled.is_empty() {
            let polygons = shelled.iter().flat_map(|&index| &self.solid(index).polygons);
            let lead_ins: Vec<_> = polygons.filter_map(|polygon| shell::lead_in(polygon, self.space)).collect();
            hulls.push(self.concave(&shelled, &lead_ins));
        }
        hulls
    }

    fn curve(&self, source: usize, curve: &Curve, convex: bool) -> Hull {
        self.hull(curve.bounds, [source], |local| {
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

/// Of one chunk, whose `sources` are in order.
pub(crate) fn colliders(geometry: &Geometry, sources: &[usize], options: &ModelOptions, space: Space) -> Vec<Collider> {
    if options.collision == Collision::None {
        return Vec::new();
    }
    let curve = |place: usize| &geometry.curves.all[sources[place] - geometry.blocks.len()];
    let mut sorted: BTreeMap<Kind, Vec<Item>> = BTreeMap::new();
    let mut add = |place: usize, conduct: &Conduct, contents: Contents, bounds: Bounds| {
        let contents = if options.senses { Contents::Solid } else { contents };
        if contents.is_liquid() || (conduct.collides && contents <= Contents::MonsterClip) {
            sorted.entry((contents, conduct.group)).or_default().push(Item {
                place,
                centre: bounds.centre(),
                triangles: geometry.triangles_of(sources[place]),
            });
        }
    };
    for (place, &source) in sources.iter().enumerate() {
        match geometry.blocks.get(source) {
            Some(block) => add(place, &block.conduct, block.contents, block.solid.bounds),
            None if curve(place).finish.traits.contents.is_liquid() => {}
            None => add(place, &curve(place).conduct, curve(place).finish.traits.contents, curve(place).bounds),
        }
    }
    let mut batches = Vec::new();
    // A shell is one shape more.
    let most = SHAPES_PER_BODY - usize::from(options.collision == Collision::ConvexInShell);
    for (&key, places) in &mut sorted {
        split(places, most, &mut |batch| batches.push((key, batch.iter().map(|item| item.place).collect::<Vec<_>>())));
    }
    let maker = Maker { geometry, sources, space };
    let make = |((contents, group), mut places): (Kind, Vec<usize>)| {
        places.sort_unstable();
        let (blocks, curves) = places.split_at(places.partition_point(|&place| sources[place] < geometry.blocks.len()));
        // Triangles have no inside, and a volume is all inside.
        let has_surface = !contents.is_liquid() && !options.senses && !blocks.is_empty();
        let mut hulls = match options.collision {
            Collision::Concave if has_surface => vec![maker.concave(blocks, &[])],
            Collision::ConvexInShell if has_surface => maker.convex_in_shell(blocks),
            _ => blocks.iter().map(|&place| maker.convex(place, maker.solid(place))).collect(),
        };
        let convex = options.collision == Collision::OnlyConvex;
        hulls.extend(curves.iter().map(|&place| maker.curve(place, curve(place), convex)));
        Collider { contents, group, hulls }
    };
    batches.into_iter().map(make).collect()
}

/// A brush or a curve that is yet to be given a body.
struct Item {
    /// Among its chunk's sources.
    place: usize,
    centre: DVec3,
    triangles: usize,
}

/// Halves `items` across their longest extent until no batch has more than `most`, or too many triangles.
fn split(items: &mut [Item], most: usize, batch: &mut impl FnMut(&[Item])) {
    let is_light = || items.iter().map(|item| item.triangles).sum::<usize>() <= TRIANGLES_PER_BODY;
    if items.len() == 1 || (items.len() <= most && is_light()) {
        return batch(items);
    }
    let bounds: Bounds = items.iter().map(|item| item.centre).collect();
    let axis = (bounds.max - bounds.min).max_position();
    let middle = items.len() / 2;
    items.select_nth_unstable_by(middle, |a, b| a.centre[axis].total_cmp(&b.centre[axis]).then(a.place.cmp(&b.place)));
    let (low, high) = items.split_at_mut(middle);
    split(low, most, batch);
    split(high, most, batch);
}
