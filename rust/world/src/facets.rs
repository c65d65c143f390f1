//! Chooses which of a model's faces are drawn, and how.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};

use hammerite_map::{Properties, State, limits};
use rayon::prelude::*;

use crate::cover::Cover;
use crate::geometry::{Block, Curve, Finish, Geometry};
use crate::mesh::Facet;
use crate::rules::Draw;
use crate::smooth::{Smoothing, smooth};
use crate::weld::Welder;
use crate::{BuildOptions, Context, Look, Member, Style};

/// Degrees; just short of smoothing over a box's edges.
const DEFAULT_SMOOTHING_ANGLE: f64 = 89.0;

/// What an entity's or a group's keys ask of its faces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Wishes {
    smoothing: Smoothing,
    culls: bool,
}

impl Wishes {
    pub fn new(keys: &Properties, options: &BuildOptions) -> Self {
        let angle = keys.number(&options.smoothing_angle_key).filter(|&angle| angle > 0.0);
        let switched_off = keys.number(&options.smoothing_key).is_some_and(|number| number <= 0.0);
        let smooths = options.smoothing && (keys.flag(&options.smoothing_key) || (angle.is_some() && !switched_off));
        let ridge = angle.unwrap_or(DEFAULT_SMOOTHING_ANGLE);
        let valley = keys
            .number(&format!("{}_concave", options.smoothing_angle_key))
            .filter(|&angle| angle > 0.0)
            .unwrap_or(ridge);
        Self {
            smoothing: if smooths { Smoothing::by_angle(ridge, valley) } else { Smoothing::default() },
            culls: keys.flag(&options.cull_key),
        }
    }

    fn or(self, other: Self) -> Self {
        let smoothing = if self.smoothing.cosines.is_some() { self.smoothing } else { other.smoothing };
        Self { smoothing, culls: self.culls || other.culls }
    }
}

fn look(finish: Finish, state: State, member: &Member, options: &BuildOptions) -> Option<Look> {
    let draw = finish.traits.draw;
    (draw != Draw::Hidden && !(state.hidden && options.hide_hidden)).then_some(Look {
        group: state.group.filter(|_| options.split_groups),
        shadow_only: draw == Draw::ShadowOnly,
        casts_shadow: member.casts_shadow && finish.opacity == 100 && !matches!(draw, Draw::Sky | Draw::Liquid),
        style: Style { texture: finish.texture, draw, opacity: finish.opacity },
    })
}

pub fn curves<'a>(geometry: &'a Geometry, context: &Context) -> Vec<(Look, &'a Curve)> {
    let looks = |curve: &'a Curve| {
        Some((look(curve.finish, curve.state, &geometry.members[curve.part.member()], context.options)?, curve))
    };
    geometry.curves.iter().filter_map(looks).collect()
}

/// Adds to `liquid_pieces`, and once that is over its limit cuts no more.
pub fn facets<'a>(geometry: &'a Geometry, context: &Context, liquid_pieces: &AtomicUsize) -> Vec<Facet<'a>> {
    let options = context.options;
    let of_member =
        |Member { entity, .. }: &Member| (Wishes::new(&entity.properties, options), entity.is("worldspawn"));
    let of_members: Vec<(Wishes, bool)> = geometry.members.iter().map(of_member).collect();
    let wishes = |block: &Block| {
        let (own, is_world) = of_members[block.member];
        // Only the world's own brushes are held by the group itself, whose keys the compilers read.
        let group = block.state.group.filter(|_| is_world).and_then(|id| context.group_wishes.get(&id));
        group.map_or(own, |group| group.or(own))
    };
    let is_opaque = |block: &Block| {
        let shown = !(block.state.hidden && options.hide_hidden);
        shown
            && geometry.members[block.member].hides
            && block.finishes.iter().all(|finish| finish.traits.hides && context.is_opaque(*finish))
    };
    let wishes: Vec<Wishes> = geometry.blocks.iter().map(wishes).collect();
    let needs_cover =
        geometry.blocks.iter().zip(&wishes).any(|(block, wishes)| block.contents.is_liquid() || wishes.culls);
    let cover = needs_cover.then(|| Cover::new(geometry, |block| block.contents.is_liquid() || is_opaque(block)));

    let of_block = |(index, block): (usize, &'a Block)| {
        let (cover, wishes, opaque) = (cover.as_ref(), wishes[index], is_opaque(block));
        block.solid.polygons.iter().zip(&block.finishes).flat_map(move |(polygon, &finish)| {
            let look = look(finish, block.state, &geometry.members[block.member], options);
            let mut pieces = smallvec::SmallVec::<[Cow<crate::Winding>; 1]>::new();
            match cover {
                _ if look.is_none() || liquid_pieces.load(Ordering::Relaxed) > limits::LIQUID_PIECES => {}
                // A liquid is seen from within, where its faces would show against walls and each other.
                Some(cover) if block.contents.is_liquid() => {
                    let hides = |other: &Block| !other.contents.is_liquid() || other.contents == block.contents;
                    pieces.extend(cover.uncovered(index, polygon, hides).into_iter().map(Cow::Owned));
                    liquid_pieces.fetch_add(pieces.len(), Ordering::Relaxed);
                }
                Some(cover)
                    if wishes.culls
                        && cover.uncovered(index, polygon, |other| !other.contents.is_liquid()).is_empty() => {}
                _ => pieces.push(Cow::Borrowed(&polygon.winding)),
            }
            let face = &geometry.brush(block).faces[polygon.face];
            pieces.into_iter().filter(|winding| winding.0.len() >= 3).filter_map(move |winding| {
                Some(Facet {
                    look: look?,
                    plane: polygon.plane,
                    winding,
                    mapping: face.projection.mapping(polygon.plane.normal, context.size(finish)),
                    smoothing: Smoothing {
                        groups: if options.smoothing { face.smoothing_groups } else { 0 },
                        ..wishes.smoothing
                    },
                    normals: Vec::new(),
                    occludes: opaque && finish.traits.draw == Draw::Opaque,
                })
            })
        })
    };
    let mut facets: Vec<Facet> =
        geometry.blocks.par_iter().enumerate().with_min_len(64).flat_map_iter(of_block).collect();
    if let Some(distance) = geometry
        .members
        .first()
        .and_then(|member| member.entity.properties.number(&options.weld_key))
        .filter(|&d| d > 0.0)
    {
        weld(&mut facets, distance.min(limits::COORDINATE));
    }
    smooth(&mut facets);
    facets
}

/// Moves corners within `distance` of each other, in map units, to one place.
fn weld(facets: &mut Vec<Facet>, distance: f64) {
    let mut welder = Welder::new(distance);
    facets.retain_mut(|facet| {
        let winding = facet.winding.to_mut();
        for corner in &mut winding.0 {
            let index = welder.weld(*corner);
            *corner = welder.points[index];
        }
        winding.tidy();
        winding.0.len() >= 3
    });
}
