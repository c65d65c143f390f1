//! The build, stage by stage. A model is the world, or one brush entity.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use hammerite_map::{Dialect, Document, GroupId, GroupStates, Message, Warnings, limits};
use rayon::prelude::*;

use crate::facets::Wishes;
use crate::flaw::{self, Flaws, checked_solid};
use crate::geometry::{Finish, PatchPlan};
use crate::{
    Collider, Geometry, Member, ModelOptions, Occluder, Space, Surface, Textures, collision, facets, mesh, patch,
};

#[derive(Clone, Debug)]
pub struct BuildOptions {
    /// Map units that a patch's triangles may stray from its curve.
    pub curve_tolerance: f64,
    pub smoothing: bool,
    pub smoothing_key: String,
    pub smoothing_angle_key: String,
    pub weld_key: String,
    pub cull_key: String,
    /// Keeps each group's surfaces and colliders apart from the others'.
    pub split_groups: bool,
    /// Leaves what the author has hidden undrawn.
    pub hide_hidden: bool,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            curve_tolerance: 0.5,
            smoothing: true,
            smoothing_key: "_phong".to_owned(),
            smoothing_angle_key: "_phong_angle".to_owned(),
            weld_key: "_vertex_merge_distance".to_owned(),
            cull_key: "_cull_interior_faces".to_owned(),
            split_groups: false,
            hide_hidden: false,
        }
    }
}

/// What all the models of a build share.
pub struct Context<'a> {
    pub(crate) space: Space,
    pub(crate) options: &'a BuildOptions,
    pub(crate) textures: &'a Textures,
    pub(crate) dialect: Dialect,
    pub(crate) states: GroupStates,
    pub(crate) group_wishes: HashMap<GroupId, Wishes>,
}

impl<'a> Context<'a> {
    pub fn new(document: &'a Document, textures: &'a Textures, options: &'a BuildOptions, space: Space) -> Self {
        let group_wishes =
            document.groups.iter().map(|group| (group.id, Wishes::new(&group.properties, options))).collect();
        Self { space, options, textures, dialect: document.dialect, states: GroupStates::new(document), group_wishes }
    }

    pub(crate) fn is_opaque(&self, finish: Finish) -> bool {
        !self.textures.infos[finish.texture].see_through
    }
}

/// What a model is built from.
#[derive(Clone, Debug)]
pub struct Source {
    /// The model's own entity first.
    pub members: Vec<Member>,
    pub options: ModelOptions,
}

pub struct Model {
    pub geometry: Geometry,
    pub surfaces: Vec<Surface>,
    pub colliders: Vec<Collider>,
    pub occluder: Option<Occluder>,
}

/// One model for each source. The result is the same for any number of threads.
pub fn build(sources: Vec<Source>, context: &Context, warnings: &mut Warnings) -> Result<Vec<Model>, Message> {
    let mut curve_triangles = 0;
    let mut planned = Vec::with_capacity(sources.len());
    for source in sources {
        let patches = PatchPlan::new(&source, context, warnings);
        patches.count(&source, &mut curve_triangles)?;
        planned.push((source, patches));
    }
    let liquid_pieces = AtomicUsize::new(0);
    let built: Vec<_> = planned
        .into_par_iter()
        .with_max_len(1)
        .map(|(source, patches)| build_model(source, patches, context, &liquid_pieces))
        .collect();
    if liquid_pieces.load(Ordering::Relaxed) > limits::LIQUID_PIECES {
        let file = built.iter().find_map(|(model, _)| model.geometry.members.first()).map_or("", |m| &m.entity.file);
        return Err(Message::new(
            file,
            0,
            format!("over the limit of {} pieces of liquid faces", limits::LIQUID_PIECES),
        ));
    }
    let report = |(model, own_warnings)| {
        warnings.append(own_warnings);
        model
    };
    Ok(built.into_iter().map(report).collect())
}

fn build_model(
    source: Source,
    patches: PatchPlan,
    context: &Context,
    liquid_pieces: &AtomicUsize,
) -> (Model, Warnings) {
    let mut warnings = Warnings::default();
    let options = source.options;
    let geometry = Geometry::new(source, patches, context, &mut warnings);
    let draw = || {
        if !options.drawn {
            return (Vec::new(), None);
        }
        let facets = facets::facets(&geometry, context, liquid_pieces);
        let occluder = options.occludes.then(|| mesh::occluder(&facets, geometry.pivot, context.space));
        let surfaces = mesh::surfaces(&facets, &facets::curves(&geometry, context), geometry.pivot, context.space);
        (surfaces, occluder.filter(|occluder| !occluder.indices.is_empty()))
    };
    let ((surfaces, occluder), colliders) = rayon::join(draw, || collision::colliders(&geometry, &options, context));
    (Model { geometry, surfaces, colliders, occluder }, warnings)
}

/// Warns of the brushes and patches that a build would skip, without building.
pub fn check(document: &Document, warnings: &mut Warnings) {
    for entity in &document.entities {
        let mut flaws: Flaws =
            entity.brushes.par_iter().with_min_len(32).flat_map_iter(|brush| checked_solid(brush).1).collect();
        flaws.extend(entity.patches.iter().filter_map(|patch| patch::flaw(patch)));
        flaw::report(entity, flaws, warnings);
    }
}
