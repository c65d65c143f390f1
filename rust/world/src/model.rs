//! A model is the world, or one brush entity.

use std::sync::Arc;

use hammerite_map::{Budget, Document, Message, Warnings};
use rayon::prelude::*;

use crate::curves::Patches;
use crate::flaw::{self, Flaws, checked_solid};
use crate::{Chunk, Context, Geometry, Member, ModelOptions, chunk, patch};

/// What a model is built from.
#[derive(Clone)]
pub struct Source {
    /// The model's own entity first.
    pub members: Vec<Member>,
    pub options: ModelOptions,
    /// An earlier state of it, built with the same options and textures. It changes only the time taken.
    pub previous: Option<Arc<Model>>,
}

pub struct Model {
    pub geometry: Geometry,
    pub options: ModelOptions,
    /// In the order of their keys.
    pub chunks: Vec<Chunk>,
}

/// One model for each source. The result is the same for any number of threads.
pub fn build(sources: Vec<Source>, context: &Context, warnings: &mut Warnings) -> Result<Vec<Arc<Model>>, Message> {
    build_within(sources, context, &mut Budget::default(), warnings)
}

/// The same, unless the curves would make more triangles than `budget` allows.
pub fn build_within(
    sources: Vec<Source>,
    context: &Context,
    budget: &mut Budget,
    warnings: &mut Warnings,
) -> Result<Vec<Arc<Model>>, Message> {
    let mut curve_triangles = 0;
    let mut planned = Vec::with_capacity(sources.len());
    for source in sources {
        let previous = source.previous.as_ref().map(|model| &model.geometry);
        let patches = Patches::new(&source.members, previous, context, warnings);
        patches.count(&source.members, &mut curve_triangles, budget)?;
        planned.push((source, patches));
    }
    let make = |(Source { members, options, previous }, patches): (Source, Patches)| {
        let (mut warnings, known) = (Warnings::default(), previous.as_ref().map(|model| &model.geometry));
        let geometry = Geometry::new(members, options.pivot, patches, known, context, &mut warnings);
        let chunks = || chunk::chunks(&geometry, &options, previous.as_deref(), context);
        // After an edit, the drawing that follows could do nothing until it had the tree.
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
