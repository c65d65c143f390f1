//! The shapes of a model's brushes and curves, each with its origin in the map and its build settings.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use hammerite_map::{GroupId, GroupStates, Warnings, limits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::brush::{self, BrushSettings, BrushShape, ModelBrush};
use crate::context::FaceSettings;
use crate::curves::{Curves, Patches};
use crate::flaw::{self, Flaws};
use crate::rules::Contents;
use crate::sheet::area_vector;
use crate::tree::BoundsTree;
use crate::{Bounds, Context, Member, Pivot};

/// Identifies a face or a patch among a model's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Face { member: usize, brush: usize, face: usize },
    Patch { member: usize, patch: usize },
}

pub struct Geometry {
    pub members: Vec<Member>,
    /// Where the model's node stands, in map space.
    pub pivot: DVec3,
    pub bounds: Bounds,
    pub(crate) brushes: Vec<ModelBrush>,
    pub(crate) curves: Curves,
    tree: OnceLock<BoundsTree>,
    /// The group settings that the brushes were built with.
    groups: (Arc<GroupStates>, Arc<HashMap<GroupId, FaceSettings>>),
    is_welded: bool,
}

/// One face or curve, in map space.
pub struct FaceInfo<'a> {
    pub part: Part,
    pub texture: &'a str,
    pub centre: DVec3,
    pub normal: DVec3,
    pub triangles: Vec<[DVec3; 3]>,
    /// The index of its brush or curve, numbered as in [`crate::Chunk::primitives`].
    pub primitive: usize,
}

impl Part {
    pub fn member(self) -> usize {
        let (Self::Face { member, .. } | Self::Patch { member, .. }) = self;
        member
    }
}

/// Whether a brush would be built in the same way in both members.
fn is_alike(a: &Member, b: &Member) -> bool {
    (a.collides, a.hides, a.casts_shadow) == (b.collides, b.hides, b.casts_shadow)
        && (Arc::ptr_eq(&a.entity, &b.entity)
            || (a.entity.state == b.entity.state && a.entity.properties == b.entity.properties))
}

/// Splits the brushes of `previous` into those that are unchanged and at the same index, and the others.
fn find_unchanged<'a>(
    members: &[Member],
    previous: Option<&'a Geometry>,
    context: &Context,
) -> (Vec<&'a ModelBrush>, Vec<&'a ModelBrush>) {
    let Some(previous) = previous else { return Default::default() };
    let (states, face_settings) = &previous.groups;
    let is_regrouped = !(Arc::ptr_eq(states, &context.states)
        || (*states == context.states && *face_settings == context.group_settings));
    let alike: Vec<bool> =
        members.iter().zip(&previous.members).map(|(a, b)| !is_regrouped && is_alike(a, b)).collect();
    let is_unchanged = |&&ModelBrush { member, index, .. }: &&ModelBrush| {
        let brush = |members: &[Member]| members[member].entity.brushes.get(index).map(Arc::as_ptr);
        alike.get(member) == Some(&true) && brush(members) == brush(&previous.members)
    };
    let (unchanged, mut others): (Vec<_>, Vec<_>) = previous.brushes.iter().partition(is_unchanged);
    others.extend(&previous.curves.displaced);
    (unchanged, others)
}

/// Returns one result for each brush that is not omitted, with the index of its member.
fn make_brushes(
    members: &[Member],
    previous: Option<&Geometry>,
    context: &Context,
) -> Vec<(usize, Option<ModelBrush>, Flaws)> {
    /// The minimum number of brushes to give to another thread.
    const BATCH: usize = 32;
    let (unchanged, others) = find_unchanged(members, previous, context);
    let known: FxHashMap<usize, &Arc<BrushShape>> =
        others.iter().map(|brush| (Arc::as_ptr(&brush.map_brush).addr(), &brush.shape)).collect();
    let of_members: Vec<OnceLock<_>> = members.iter().map(|_| OnceLock::new()).collect();
    let make = |(member, index, unchanged): (usize, usize, Option<&ModelBrush>)| {
        if let Some(brush) = unchanged {
            return Some((member, Some(brush.clone()), Flaws::new()));
        }
        let entity = &members[member].entity;
        let face_settings = of_members[member].get_or_init(|| context.face_settings(entity));
        let map_brush = &entity.brushes[index];
        let state = Some(context.states.of_part(entity.state, map_brush.state)).filter(|state| !state.omit)?;
        let settings = BrushSettings::new(&members[member], state, face_settings(state.group), context);
        let (shape, flaws) = match known.get(&Arc::as_ptr(map_brush).addr()).filter(|shape| shape.settings == settings)
        {
            Some(&shape) => (Some(shape.clone()), Flaws::new()),
            None if context.is_cancelled() => return None,
            None => {
                let (shape, flaws) = BrushShape::new(map_brush, settings, context);
                (shape.map(Arc::new), flaws)
            }
        };
        Some((member, shape.map(|shape| ModelBrush { member, index, bounds: shape.bounds, shape }), flaws))
    };
    let jobs =
        members.iter().enumerate().flat_map(|(member, m)| (0..m.entity.brushes.len()).map(move |at| (member, at)));
    let mut next = unchanged.iter().copied().peekable();
    let with_unchanged = |(member, index)| (member, index, next.next_if(|it| (it.member, it.index) == (member, index)));
    let jobs: Vec<_> = jobs.map(with_unchanged).collect();
    match jobs.len() - unchanged.len() > BATCH {
        true => jobs.into_par_iter().with_min_len(BATCH).filter_map(make).collect(),
        false => jobs.into_iter().filter_map(make).collect(),
    }
}

impl Geometry {
    /// It warns only about brushes that are not in `previous`.
    pub(crate) fn new(
        members: Vec<Member>,
        pivot: Pivot,
        patches: Patches,
        previous: Option<&Self>,
        context: &Context,
        warnings: &mut Warnings,
    ) -> Self {
        let made = make_brushes(&members, previous, context);
        let (mut brushes, mut displaced) = (Vec::with_capacity(made.len()), Vec::new());
        let mut flaws: Vec<Flaws> = members.iter().map(|_| Flaws::new()).collect();
        let mut origin = Bounds::default();
        for (member, brush, own_flaws) in made {
            flaws[member].extend(own_flaws);
            match brush {
                None => {}
                Some(brush) if brush.contents == Contents::Origin => origin = origin.union(brush.solid.bounds),
                Some(brush) if brush.is_displaced => displaced.push(brush),
                Some(brush) => brushes.push(brush),
            }
        }
        let distance = members.first().and_then(|member| member.entity.properties.number(&context.options.weld_key));
        let distance = distance.filter(|&distance| distance > 0.0);
        match distance {
            Some(distance) => brush::weld(&mut brushes, distance.min(limits::COORDINATE)),
            None if previous.is_some_and(|geometry| geometry.is_welded) => brush::unweld(&mut brushes),
            None => {}
        }
        let curves = Curves::new(patches, displaced, previous.map(|geometry| &geometry.curves), context, &mut flaws);
        members.iter().zip(flaws).for_each(|(member, flaws)| flaw::report(&member.entity, flaws, warnings));
        let brush_bounds =
            brushes.iter().map(|brush| if distance.is_some() { brush.solid.bounds } else { brush.bounds });
        let bounds =
            brush_bounds.chain(curves.all.iter().map(|curve| curve.bounds)).fold(Bounds::default(), Bounds::union);
        let (groups, is_welded) = ((context.states.clone(), context.group_settings.clone()), distance.is_some());
        let mut geometry =
            Self { members, pivot: DVec3::ZERO, bounds, brushes, curves, tree: OnceLock::new(), groups, is_welded };
        geometry.pivot = geometry.choose_pivot(pivot, origin);
        geometry
    }

    /// Returns the bounds of the brushes, followed by those of the curves.
    pub(crate) fn all_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.brushes.iter().map(|brush| brush.bounds).chain(self.curves.all.iter().map(|curve| curve.bounds))
    }

    /// Returns the number of triangles of a brush or a curve, by its index in [`Self::all_bounds`].
    pub(crate) fn triangles_of(&self, primitive: usize) -> usize {
        match self.brushes.get(primitive) {
            Some(brush) => brush.solid.polygons.iter().map(|polygon| polygon.winding.0.len().saturating_sub(2)).sum(),
            None => self.curves.all[primitive - self.brushes.len()].sheet.triangles.len(),
        }
    }

    /// Returns a BVH of [`Self::all_bounds`].
    pub(crate) fn tree(&self) -> &BoundsTree {
        self.tree.get_or_init(|| BoundsTree::new(self.all_bounds().enumerate()))
    }

    /// Returns the indices of the brushes that touch `bounds`, in no particular order.
    pub(crate) fn brushes_touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.tree().touching(bounds).filter(|&index| index < self.brushes.len())
    }

    /// Calls `visit` with each brush that touches `bounds`, in no particular order, and returns its first `Some`.
    pub(crate) fn find_touching<T>(&self, bounds: Bounds, mut visit: impl FnMut(usize) -> Option<T>) -> Option<T> {
        self.tree().find_map(bounds, |&(index, _)| if index < self.brushes.len() { visit(index) } else { None })
    }

    pub fn texture(&self, part: Part) -> &str {
        match part {
            Part::Face { member, brush, face } => &self.members[member].entity.brushes[brush].faces[face].texture,
            Part::Patch { member, patch } => &self.members[member].entity.patches[patch].texture,
        }
    }

    fn choose_pivot(&self, pivot: Pivot, origin_brush: Bounds) -> DVec3 {
        let key = self.members.first().and_then(|member| member.entity.origin());
        match pivot {
            Pivot::MapOrigin => DVec3::ZERO,
            Pivot::Automatic if !origin_brush.is_empty() => origin_brush.centre(),
            _ if self.bounds.is_empty() => key.unwrap_or_default(),
            Pivot::Automatic | Pivot::OriginKey => key.unwrap_or(self.bounds.centre()),
            Pivot::Relative => self.bounds.centre() + key.unwrap_or_default(),
            Pivot::Centre => self.bounds.centre(),
            Pivot::Min => self.bounds.min,
            Pivot::Max => self.bounds.max,
            Pivot::Average => {
                let corners =
                    self.brushes.iter().flat_map(|brush| &brush.solid.polygons).flat_map(|polygon| &polygon.winding.0);
                let points = corners.chain(self.curves.all.iter().flat_map(|curve| &curve.sheet.positions));
                points.clone().sum::<DVec3>() / points.count() as f64
            }
        }
    }

    /// Every face and curve, drawn or not.
    pub fn faces(&self) -> impl Iterator<Item = FaceInfo<'_>> {
        let flat = self.brushes.iter().enumerate().flat_map(move |(primitive, brush)| {
            brush.solid.polygons.iter().map(move |polygon| {
                let part = Part::Face { member: brush.member, brush: brush.index, face: polygon.face };
                let (centre, triangles) = (polygon.winding.centre(), polygon.winding.triangles().collect());
                FaceInfo {
                    part,
                    texture: self.texture(part),
                    centre,
                    normal: polygon.plane.normal,
                    triangles,
                    primitive,
                }
            })
        });
        flat.chain(self.curves.all.iter().enumerate().map(|(index, curve)| FaceInfo {
            part: curve.part,
            texture: self.texture(curve.part),
            centre: curve.bounds.centre(),
            normal: curve.sheet.triangle_points().map(area_vector).sum::<DVec3>().normalize_or(DVec3::Z),
            triangles: curve.sheet.triangle_points().collect(),
            primitive: self.brushes.len() + index,
        }))
    }
}
