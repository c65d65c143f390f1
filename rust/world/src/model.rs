//! A model is the world, or one brush entity.

use std::sync::Arc;

use hammerite_map::{Budget, Document, Message, Warnings};
use rayon::prelude::*;

use crate::curves::Patches;
use crate::flaw::{self, Flaws, checked_solid};
use crate::{Chunk, Context, Geometry, Member, ModelOptions, chunk, patch};

/// What a model is built from.
#[derive(Clone)]
pub struct ModelInput {
    /// The model's own entity comes first.
    pub members: Vec<Member>,
    pub options: ModelOptions,
    /// An earlier version of the model, built with the same options and textures. It only makes the build faster.
    pub previous: Option<Arc<Model>>,
}

pub struct Model {
    pub geometry: Geometry,
    pub options: ModelOptions,
    /// The chunks are sorted by key.
    pub chunks: Vec<Chunk>,
}

/// Builds one model for each input. The result is the same for any number of threads.
pub fn build(inputs: Vec<ModelInput>, context: &Context, warnings: &mut Warnings) -> Result<Vec<Arc<Model>>, Message> {
    build_within(inputs, context, &mut Budget::default(), warnings)
}

/// Like [`build`], but fails if the curves would make more triangles than `budget` allows.
pub fn build_within(
    inputs: Vec<ModelInput>,
    context: &Context,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Vec<Arc<Model>>, Message> {
    let mut curve_triangles = 0;
    let mut planned = Vec::with_capacity(inputs.len());
    for input in inputs {
        let previous = input.previous.as_ref().map(|model| &model.geometry);
        let patches = Patches::new(&input.members, previous, context, warnings);
        patches.count(&input.members, &mut curve_triangles, budget)?;
        planned.push((input, patches));
    }
    let make = |(ModelInput { members, options, previous }, patches): (ModelInput, Patches)| {
        let (mut warnings, known) = (Warnings::default(), previous.as_ref().map(|model| &model.geometry));
        let geometry = Geometry::new(members, options.pivot, patches, known, context, &mut warnings);
        let chunks = || chunk::chunks(&geometry, &options, previous.as_deref(), context);
        // After an edit, the drawing needs the BVH before it can start, so the BVH is built here in parallel.
        let chunks =
            if known.is_some() && options.drawn { rayon::join(chunks, || geometry.tree()).0 } else { chunks() };
        (Arc::new(Model { geometry, options, chunks }), warnings)
    };
    let built: Vec<_> = planned.into_par_iter().with_max_len(1).map(make).collect();
    let report = |(model, own_warnings)| {
        warnings.append(own_warnings);
        model
    };
    Ok(built.into_iter().map(report).collect())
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
