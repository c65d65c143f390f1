//! A model's meshes, made ready away from the engine.

use std::collections::HashSet;
use std::sync::Arc;

use hammerite_light::Bake;
use hammerite_map::{Entity, Warnings};
use hammerite_world::{Context, Drawing, Faces, Model, Occluder, Surface};
use rayon::prelude::*;

use crate::files::data::cache;

/// The engine takes a surface in one call, so a larger one would hold up a frame of a background load.
const MAX_SURFACE_TRIANGLES: usize = 1 << 17;

/// Chunks that share their mesh nodes.
#[derive(Clone)]
pub struct Batch(pub Vec<Arc<Faces>>);

impl Batch {
    pub fn all(drawing: &Drawing, is_joined: bool) -> Vec<Self> {
        drawing.faces.chunks(if is_joined { usize::MAX } else { 1 }).map(|faces| Self(faces.to_vec())).collect()
    }

    /// Two batches have the same identity if they share all of their chunks.
    pub fn identity(&self) -> Vec<usize> {
        self.0.iter().map(|faces| Arc::as_ptr(faces).addr()).collect()
    }

    pub fn surfaces(&self, drawing: &Drawing, context: &Context, bake: Option<&Bake>) -> BatchSurfaces {
        let (surfaces, slice, lacks_light) =
            match bake.map(|bake| bake.atlas.surfaces(&self.0, drawing.model.geometry.pivot, context)) {
                Some(lit) => (lit.surfaces, Some(lit.slice), !lit.is_complete),
                None => (drawing.surfaces(&self.0, context), None, false),
            };
        let surfaces = surfaces.into_iter().flat_map(|surface| surface.split(MAX_SURFACE_TRIANGLES)).collect();
        BatchSurfaces { surfaces, slice, lacks_light }
    }
}

pub struct BatchSurfaces {
    pub surfaces: Vec<Surface>,
    /// The layer of the lightmap that it reads.
    pub slice: Option<u32>,
    pub lacks_light: bool,
}

pub struct Visuals {
    pub drawing: Arc<Drawing>,
    pub context: Arc<Context>,
    pub bake: Option<Arc<Bake>>,
    /// The surfaces of the batches that are new, by their identity.
    pub surfaces: Vec<(Vec<usize>, BatchSurfaces)>,
    pub occluder: Option<Occluder>,
    pub shell: Option<Occluder>,
    pub warnings: Warnings,
    pub is_from_cache: bool,
}

/// How a model is to be drawn.
#[derive(Default)]
pub struct DrawRequest {
    /// The level's entities, from which unreachable faces are found. Only a fresh world has them.
    pub entities: Option<Vec<Arc<Entity>>>,
    /// What is drawn of the model now.
    pub previous: Option<Arc<Drawing>>,
    /// Whether each chunk gets meshes of its own.
    pub is_chunked: bool,
    /// `None` if the model gets no lightmap.
    pub bake: Option<Arc<Bake>>,
    /// The map's file, beside which there may be a cache.
    pub path: String,
    /// Whether the map is trusted, and so any cache is believed.
    pub is_trusted: bool,
}

impl Visuals {
    pub fn new(model: &Arc<Model>, request: DrawRequest, context: &Arc<Context>) -> Self {
        let (entities, mut warnings) = (request.entities.as_deref(), Warnings::default());
        let cached = || cache::read(&request.path, request.is_trusted)?.drawing(model, entities?, context);
        let (drawing, is_from_cache) = match &request.previous {
            Some(previous) => (previous.after(model, context), false),
            None => cached().map_or_else(|| (Drawing::new(model, entities, context), false), |it| (it, true)),
        };
        drawing.warn(entities.filter(|_| request.previous.is_none()).unwrap_or_default(), &mut warnings);
        let visuals =
            Self::of(Arc::new(drawing), context.clone(), request.bake, request.is_chunked, request.previous.as_deref());
        Self { warnings, is_from_cache, ..visuals }
    }

    /// The batches that `drawing` shares with `previous` already have their nodes, and get no surfaces.
    pub fn of(
        drawing: Arc<Drawing>,
        context: Arc<Context>,
        bake: Option<Arc<Bake>>,
        is_chunked: bool,
        previous: Option<&Drawing>,
    ) -> Self {
        let known = previous.iter().flat_map(|previous| Batch::all(previous, !is_chunked));
        let known: HashSet<_> = known.map(|batch| batch.identity()).collect();
        let new = Batch::all(&drawing, !is_chunked).into_par_iter().filter(|it| !known.contains(&it.identity()));
        let of_batches =
            || new.map(|batch| (batch.identity(), batch.surfaces(&drawing, &context, bake.as_deref()))).collect();
        let whole = || (drawing.occluder(&context), drawing.shell(&context));
        let (surfaces, (occluder, shell)) =
            if previous.is_some() { rayon::join(of_batches, whole) } else { (of_batches(), whole()) };
        Self { drawing, context, bake, surfaces, occluder, shell, warnings: Warnings::default(), is_from_cache: false }
    }
}
