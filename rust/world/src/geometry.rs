//! A model's brushes and curves as shapes, each knowing what it came from and how it is built.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use glam::DVec3;
use hammerite_map::{GroupId, GroupStates, Warnings, limits};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::block::{self, Block, Conduct, Shape};
use crate::context::Wishes;
use crate::curves::{Curves, Patches};
use crate::flaw::{self, Flaws};
use crate::rules::Contents;
use crate::sheet::area_vector;
use crate::tree::BoundsTree;
use crate::{Bounds, Context, Member, Pivot};

/// Where in a model's members something came from.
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
    pub(crate) blocks: Vec<Block>,
    pub(crate) curves: Curves,
    tree: OnceLock<BoundsTree>,
    /// What its blocks took from their groups.
    groups: (Arc<GroupStates>, Arc<HashMap<GroupId, Wishes>>),
    is_welded: bool,
}

/// One face or curve, in map space.
pub struct FaceInfo<'a> {
    pub part: Part,
    pub texture: &'a str,
    pub centre: DVec3,
    pub normal: DVec3,
    pub triangles: Vec<[DVec3; 3]>,
    /// Which brush or curve it is of, as [`crate::Chunk::sources`] counts them.
    pub source: usize,
}

impl Part {
    pub fn member(self) -> usize {
        let (Self::Face { member, .. } | Self::Patch { member, .. }) = self;
        member
    }
}

/// Whether a brush would be built in the same way in both.
fn is_alike(a: &Member, b: &Member) -> bool {
    (a.collides, a.hides, a.casts_shadow) == (b.collides, b.hides, b.casts_shadow)
        && (Arc::ptr_eq(&a.entity, &b.entity)
            || (a.entity.state == b.entity.state && a.entity.properties == b.entity.properties))
}

/// The blocks of `previous` that stand just as they did, and the others.
fn sort_out<'a>(
    members: &[Member],
    previous: Option<&'a Geometry>,
    context: &Context,
) -> (Vec<&'a Block>, Vec<&'a Block>) {
    let Some(previous) = previous else { return Default::default() };
    let (states, wishes) = &previous.groups;
    let is_regrouped =
        !(Arc::ptr_eq(states, &context.states) || (*states == context.states && *wishes == context.group_wishes));
    let alike: Vec<bool> =
        members.iter().zip(&previous.members).map(|(a, b)| !is_regrouped && is_alike(a, b)).collect();
    let stands = |&&Block { member, place, .. }: &&Block| {
        let brush = |members: &[Member]| members[member].entity.brushes.get(place).map(Arc::as_ptr);
        alike.get(member) == Some(&true) && brush(members) == brush(&previous.members)
    };
    let (standing, mut others): (Vec<_>, Vec<_>) = previous.blocks.iter().partition(stands);
    others.extend(&previous.curves.displaced);
    (standing, others)
}

/// One result for each brush that is not omitted, with the place of its member.
fn make_blocks(
    members: &[Member],
    previous: Option<&Geometry>,
    context: &Context,
) -> Vec<(usize, Option<Block>, Flaws)> {
    /// Brushes that are worth another thread.
    const BATCH: usize = 32;
    let (standing, others) = sort_out(members, previous, context);
    let known: FxHashMap<usize, &Arc<Shape>> =
        others.iter().map(|block| (Arc::as_ptr(&block.brush).addr(), &block.shape)).collect();
    let of_members: Vec<OnceLock<(Wishes, bool)>> = members.iter().map(|_| OnceLock::new()).collect();
    let make = |(member, place, standing): (usize, usize, Option<&Block>)| {
        if let Some(block) = standing {
            return Some((member, Some(block.clone()), Flaws::new()));
        }
        let entity = &members[member].entity;
        let (own, is_world) = *of_members[member]
            .get_or_init(|| (Wishes::new(&entity.properties, &context.options), entity.is("worldspawn")));
        let brush = &entity.brushes[place];
        let state = Some(context.states.of_part(entity.state, brush.state)).filter(|state| !state.omit)?;
        // Only the world's own brushes are held by the group itself, whose keys the compilers read.
        let group = state.group.filter(|_| is_world).and_then(|id| context.group_wishes.get(&id));
        let conduct = Conduct::new(&members[member], state, group.map_or(own, |group| group.or(own)), context);
        let (shape, flaws) = match known.get(&Arc::as_ptr(brush).addr()).filter(|shape| shape.conduct == conduct) {
            Some(&shape) => (Some(shape.clone()), Flaws::new()),
            None if context.is_cancelled() => return None,
            None => {
                let (shape, flaws) = Shape::new(brush, conduct, context);
                (shape.map(Arc::new), flaws)
            }
        };
        Some((member, shape.map(|shape| Block { member, place, bounds: shape.bounds, shape }), flaws))
    };
    let places =
        members.iter().enumerate().flat_map(|(member, m)| (0..m.entity.brushes.len()).map(move |at| (member, at)));
    let mut next = standing.iter().copied().peekable();
    let with_block = |(member, place)| (member, place, next.next_if(|it| (it.member, it.place) == (member, place)));
    let places: Vec<_> = places.map(with_block).collect();
    match places.len() - standing.len() > BATCH {
        true => places.into_par_iter().with_min_len(BATCH).filter_map(make).collect(),
        false => places.into_iter().filter_map(make).collect(),
    }
}

impl Geometry {
    /// It warns only of what `previous` does not have.
    pub(crate) fn new(
        members: Vec<Member>,
        pivot: Pivot,
        patches: Patches,
        previous: Option<&Self>,
        context: &Context,
        warnings: &mut Warnings,
    ) -> Self {
        let made = make_blocks(&members, previous, context);
        let (mut blocks, mut displaced) = (Vec::with_capacity(made.len()), Vec::new());
        let mut flaws: Vec<Flaws> = members.iter().map(|_| Flaws::new()).collect();
        let mut origin = Bounds::default();
        for (member, block, own_flaws) in made {
            flaws[member].extend(own_flaws);
            match block {
                None => {}
                Some(block) if block.contents == Contents::Origin => origin = origin.union(block.solid.bounds),
                Some(block) if block.is_displaced => displaced.push(block),
                Some(block) => blocks.push(block),
            }
        }
        let distance = members.first().and_then(|member| member.entity.properties.number(&context.options.weld_key));
        let distance = distance.filter(|&distance| distance > 0.0);
        match distance {
            Some(distance) => block::weld(&mut blocks, distance.min(limits::COORDINATE)),
            None if previous.is_some_and(|geometry| geometry.is_welded) => block::unweld(&mut blocks),
            None => {}
        }
        let curves = Curves::new(patches, displaced, previous.map(|geometry| &geometry.curves), context, &mut flaws);
        members.iter().zip(flaws).for_each(|(member, flaws)| flaw::report(&member.entity, flaws, warnings));
        let of_blocks = blocks.iter().map(|block| if distance.is_some() { block.solid.bounds } else { block.bounds });
        let bounds =
            of_blocks.chain(curves.all.iter().map(|curve| curve.bounds)).fold(Bounds::default(), Bounds::union);
        let (groups, is_welded) = ((context.states.clone(), context.group_wishes.clone()), distance.is_some());
        let mut geometry =
            Self { members, pivot: DVec3::ZERO, bounds, blocks, curves, tree: OnceLock::new(), groups, is_welded };
        geometry.pivot = geometry.choose_pivot(pivot, origin);
        geometry
    }

    /// Blocks, then curves.
    pub(crate) fn all_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.blocks.iter().map(|block| block.bounds).chain(self.curves.all.iter().map(|curve| curve.bounds))
    }

    /// How many triangles a block or a curve has, by its place in [`Self::all_bounds`].
    pub(crate) fn triangles_of(&self, source: usize) -> usize {
        match self.blocks.get(source) {
            Some(block) => block.solid.polygons.iter().map(|polygon| polygon.winding.0.len().saturating_sub(2)).sum(),
            None => self.curves.all[source - self.blocks.len()].sheet.triangles.len(),
        }
    }

    /// Of [`Self::all_bounds`].
    pub(crate) fn tree(&self) -> &BoundsTree {
        self.tree.get_or_init(|| BoundsTree::new(self.all_bounds().enumerate()))
    }

    /// In no fixed order.
    pub(crate) fn blocks_touching(&self, bounds: Bounds) -> impl Iterator<Item = usize> {
        self.tree().touching(bounds).filter(|&index| index < self.blocks.len())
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
                    self.blocks.iter().flat_map(|block| &block.solid.polygons).flat_map(|polygon| &polygon.winding.0);
                let points = corners.chain(self.curves.all.iter().flat_map(|curve| &curve.sheet.positions));
                points.clone().sum::<DVec3>() / points.count() as f64
            }
        }
    }

    /// Every face and curve, drawn or not.
    pub fn faces(&self) -> impl Iterator<Item = FaceInfo<'_>> {
        let flat = self.blocks.iter().enumerate().flat_map(move |(source, block)| {
            block.solid.polygons.iter().map(move |polygon| {
                let part = Part::Face { member: block.member, brush: block.place, face: polygon.face };
                let (centre, triangles) = (polygon.winding.centre(), polygon.winding.triangles().collect());
                FaceInfo { part, texture: self.texture(part), centre, normal: polygon.plane.normal, triangles, source }
            })
        });
        flat.chain(self.curves.all.iter().enumerate().map(|(index, curve)| FaceInfo {
            part: curve.part,
            texture: self.texture(curve.part),
            centre: curve.bounds.centre(),
            normal: curve.sheet.triangle_points().map(area_vector).sum::<DVec3>().normalize_or(DVec3::Z),
            triangles: curve.sheet.triangle_points().collect(),
            source: self.blocks.len() + index,
        }))
    }
}
