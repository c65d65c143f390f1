//! A model's brushes and curves as shapes, each knowing what it came from and how it is built.

use std::sync::OnceLock;

use glam::{DVec2, DVec3};
use hammerite_map::{Brush, Dialect, Face, Message, State, Warnings, limits};
use rayon::prelude::*;
use smallvec::SmallVec;

use crate::flaw::{self, Flaw, Flaws, checked_solid};
use crate::rules::{Contents, Traits};
use crate::sheet::{Sheet, area_vector};
use crate::space::BoundsTree;
use crate::{Bounds, Context, Member, Pivot, Solid, Source, TextureId, displacement, patch};

/// Where in a model's members something came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Face { member: usize, brush: usize, face: usize },
    Patch { member: usize, patch: usize },
}

/// How one face or curve is built.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Finish {
    pub texture: TextureId,
    pub traits: Traits,
    /// Percent.
    pub opacity: u8,
}

pub(crate) struct Block {
    pub member: usize,
    pub brush: usize,
    pub state: State,
    pub solid: Solid,
    /// One for each polygon.
    pub finishes: SmallVec<[Finish; 6]>,
    pub contents: Contents,
}

pub(crate) struct Curve {
    pub part: Part,
    pub state: State,
    pub finish: Finish,
    pub sheet: Sheet,
    pub bounds: Bounds,
}

/// What is kept of a model after its build, to answer questions about its faces.
pub struct Geometry {
    pub members: Vec<Member>,
    /// Where the model's node stands, in map space.
    pub pivot: DVec3,
    pub bounds: Bounds,
    pub(crate) blocks: Vec<Block>,
    pub(crate) curves: Vec<Curve>,
    /// Blocks, then curves. Made on the first pick.
    pub(crate) tree: OnceLock<BoundsTree>,
}

/// One face or curve, in map space.
pub struct FaceInfo<'a> {
    pub part: Part,
    pub texture: &'a str,
    pub centre: DVec3,
    pub normal: DVec3,
    pub triangles: Vec<[DVec3; 3]>,
    /// Which brush or curve it is of, as [`crate::Hull::sources`] counts them.
    pub source: usize,
}

impl Part {
    pub fn member(self) -> usize {
        let (Self::Face { member, .. } | Self::Patch { member, .. }) = self;
        member
    }
}

impl Context<'_> {
    fn finish(&self, texture: &str, flags: Option<hammerite_map::FaceFlags>) -> Finish {
        let texture = self.textures.id(texture);
        let info = &self.textures.infos[texture];
        // Quake 3 gives the same bits other meanings, and leaves stale ones about.
        let flags = flags.or(info.flags).filter(|_| self.dialect != Dialect::Quake3);
        let (traits, opacity) = flags.map_or((info.traits, 100), |flags| info.traits.with_flags(flags));
        Finish { texture, traits, opacity }
    }

    pub(crate) fn size(&self, finish: Finish) -> DVec2 {
        self.textures.infos[finish.texture].size
    }
}

/// The patches of a model that will be built, with their steps.
pub(crate) struct PatchPlan(Vec<(Part, State, patch::Steps)>);

impl PatchPlan {
    pub fn new(source: &Source, context: &Context, warnings: &mut Warnings) -> Self {
        let (mut parts, mut patches) = (Vec::new(), Vec::new());
        for (member, Member { entity, .. }) in source.members.iter().enumerate() {
            let mut flaws = Flaws::new();
            for (index, patch) in entity.patches.iter().enumerate() {
                let state = context.states.of_part(entity.state, patch.state);
                match patch::flaw(patch) {
                    _ if state.omit => {}
                    Some(flaw) => flaws.push(flaw),
                    None => {
                        parts.push((Part::Patch { member, patch: index }, state));
                        patches.push(&**patch);
                    }
                }
            }
            flaw::report(entity, flaws, warnings);
        }
        let steps = patch::choose_steps(&patches, context.options.curve_tolerance.max(1e-3));
        Self(parts.into_iter().zip(steps).map(|((part, state), steps)| (part, state, steps)).collect())
    }

    /// Adds the triangles that the model's curves will make to `total`, and refuses too many.
    pub fn count(&self, source: &Source, total: &mut usize) -> Result<(), Message> {
        let patches = self.0.iter().filter_map(|(part, _, steps)| {
            let Part::Patch { member, patch } = *part else { return None };
            Some((member, source.members[member].entity.patches[patch].line, patch::triangle_count(steps)))
        });
        let displacements = source.members.iter().enumerate().flat_map(|(member, Member { entity, .. })| {
            let faces = entity.brushes.iter().flat_map(|brush| &brush.faces);
            faces.filter_map(move |face| {
                Some((member, face.line, displacement::triangle_count(face.displacement.as_ref()?)))
            })
        });
        for (member, line, triangles) in patches.chain(displacements) {
            *total += triangles;
            if *total > limits::CURVE_TRIANGLES {
                let text =
                    format!("over the limit of {} triangles from patches and displacements", limits::CURVE_TRIANGLES);
                return Err(source.members[member].entity.message(line, text));
            }
        }
        Ok(())
    }
}

impl Geometry {
    pub(crate) fn new(source: Source, patches: PatchPlan, context: &Context, warnings: &mut Warnings) -> Self {
        let members = source.members;
        let mut geometry = Self {
            members,
            pivot: DVec3::ZERO,
            bounds: Bounds::default(),
            blocks: Vec::new(),
            curves: Vec::new(),
            tree: OnceLock::new(),
        };
        let cut = geometry.cut_brushes(context);
        let mut origin = Bounds::default();
        geometry.blocks.reserve_exact(cut.len());
        let mut cut = cut.into_iter();
        for member in 0..geometry.members.len() {
            let mut flaws = Flaws::new();
            for (block, own_flaws) in cut.by_ref().take(geometry.members[member].entity.brushes.len()) {
                flaws.extend(own_flaws);
                let Some(block) = block else { continue };
                if block.contents == Contents::Origin {
                    origin = origin.union(block.solid.bounds);
                } else if geometry.brush(&block).faces.iter().any(|face| face.displacement.is_some()) {
                    geometry.displace(&block, context, &mut flaws);
                } else {
                    geometry.blocks.push(block);
                }
            }
            flaw::report(&geometry.members[member].entity, flaws, warnings);
        }
        displacement::smooth(&mut geometry.curves.iter_mut().map(|curve| &mut curve.sheet).collect::<Vec<_>>());
        let patches = patches.0.into_par_iter().filter_map(|(part, state, steps)| {
            let Part::Patch { member, patch } = part else { return None };
            let patch = &geometry.members[member].entity.patches[patch];
            Curve::new(part, state, context.finish(&patch.texture, None), patch::tessellate(patch, &steps))
        });
        let patches: Vec<Curve> = patches.collect();
        geometry.curves.extend(patches);
        geometry.bounds = geometry.all_bounds().fold(Bounds::default(), Bounds::union);
        geometry.pivot = geometry.choose_pivot(source.options.pivot, origin);
        geometry
    }

    pub(crate) fn all_bounds(&self) -> impl Iterator<Item = Bounds> {
        self.blocks.iter().map(|block| block.solid.bounds).chain(self.curves.iter().map(|curve| curve.bounds))
    }

    pub(crate) fn brush(&self, block: &Block) -> &Brush {
        &self.members[block.member].entity.brushes[block.brush]
    }

    pub fn texture(&self, part: Part) -> &str {
        match part {
            Part::Face { member, brush, face } => &self.members[member].entity.brushes[brush].faces[face].texture,
            Part::Patch { member, patch } => &self.members[member].entity.patches[patch].texture,
        }
    }

    /// One result for each brush of each member.
    fn cut_brushes(&self, context: &Context) -> Vec<(Option<Block>, Flaws)> {
        let places = self
            .members
            .iter()
            .enumerate()
            .flat_map(|(member, m)| (0..m.entity.brushes.len()).map(move |brush| (member, brush)));
        let cut = |(member, index): (usize, usize)| {
            let entity = &self.members[member].entity;
            let brush = &entity.brushes[index];
            let state = context.states.of_part(entity.state, brush.state);
            let (solid, flaws) = if state.omit { Default::default() } else { checked_solid(brush) };
            let block = solid.map(|solid| {
                let faces = solid.polygons.iter().map(|polygon| &brush.faces[polygon.face]);
                let finishes: SmallVec<_> = faces.map(|face| context.finish(&face.texture, face.flags)).collect();
                let contents = Traits::contents_of(finishes.iter().map(|finish: &Finish| finish.traits));
                Block { member, brush: index, state, solid, finishes, contents }
            });
            (block, flaws)
        };
        places.collect::<Vec<_>>().into_par_iter().with_min_len(32).map(cut).collect()
    }

    /// A brush with any displacement gives only its displaced faces.
    fn displace(&mut self, block: &Block, context: &Context, flaws: &mut Flaws) {
        let entity = &self.members[block.member].entity;
        for (polygon, &finish) in block.solid.polygons.iter().zip(&block.finishes) {
            let Face { displacement: Some(displacement), projection, line, .. } =
                &entity.brushes[block.brush].faces[polygon.face]
            else {
                continue;
            };
            let part = Part::Face { member: block.member, brush: block.brush, face: polygon.face };
            match displacement::tessellate(
                displacement,
                polygon,
                projection.mapping(polygon.plane.normal, context.size(finish)),
            ) {
                Ok(sheet) => self.curves.extend(Curve::new(part, block.state, finish, sheet)),
                Err(error) => flaws.push((*line, Flaw::Displacement(error))),
            }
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
                let points = corners.chain(self.curves.iter().flat_map(|curve| &curve.sheet.positions));
                points.clone().sum::<DVec3>() / points.count() as f64
            }
        }
    }

    /// Every face and curve, drawn or not.
    pub fn faces(&self) -> impl Iterator<Item = FaceInfo<'_>> {
        let flat = self.blocks.iter().enumerate().flat_map(move |(source, block)| {
            block.solid.polygons.iter().map(move |polygon| {
                let part = Part::Face { member: block.member, brush: block.brush, face: polygon.face };
                let (centre, triangles) = (polygon.winding.centre(), polygon.winding.triangles().collect());
                FaceInfo { part, texture: self.texture(part), centre, normal: polygon.plane.normal, triangles, source }
            })
        });
        flat.chain(self.curves.iter().enumerate().map(|(index, curve)| FaceInfo {
            part: curve.part,
            texture: self.texture(curve.part),
            centre: curve.bounds.centre(),
            normal: curve.sheet.triangle_points().map(area_vector).sum::<DVec3>().normalize_or(DVec3::Z),
            triangles: curve.sheet.triangle_points().collect(),
            source: self.blocks.len() + index,
        }))
    }
}

impl Curve {
    fn new(part: Part, state: State, finish: Finish, sheet: Sheet) -> Option<Self> {
        let bounds = sheet.positions.iter().copied().collect();
        (!sheet.triangles.is_empty()).then_some(Self { part, state, finish, sheet, bounds })
    }
}
