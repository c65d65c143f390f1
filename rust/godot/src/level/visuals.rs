//! A model's meshes, made ready away from the engine.

use std::collections::HashSet;
use std::sync::Arc;

use hammerite_light::Page;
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

    /// With a `luxel`, in map units, the surfaces get UV2 and a page.
    pub fn surfaces(&self, drawing: &Drawing, context: &Context, luxel: Option<f64>) -> BatchSurfaces {
        let (page, surfaces) =
            match luxel.map(|luxel| Page::unwrap(&self.0, drawing.model.geometry.pivot, context, luxel)) {
                Some((page, surfaces)) => (Some(Arc::new(page)), surfaces),
                None => (None, drawing.surfaces(&self.0, context)),
            };
        let surfaces = surfaces.into_iter().flat_map(|surface| surface.split(MAX_SURFACE_TRIANGLES)).collect();
        BatchSurfaces { surfaces, page }
    }
}

pub struct BatchSurfaces {
    pub surfaces: Vec<Surface>,
    pub page: Option<Arc<Page>>,
}

pub struct Visuals {
    pub drawing: Arc<Drawing>,
    pub context: Arc<Context>,
    pub luxel: Option<f64>,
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
    /// The size of a luxel in map units, or `None` if the model gets no lightmap.
    pub luxel: Option<f64>,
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
        let visuals = Self::of(
            Arc::new(drawing),
            context.clone(),
            request.luxel,
            request.is_chunked,
            request.previous.as_deref(),
        );
        Self { warnings, is_from_cache, ..visuals }
    }

    /// The batches that `drawing` shares with `previous` already have their nodes, and get no surfaces.
    pub fn of(
        drawing: Arc<Drawing>,
        context: Arc<Context>,
        luxel: Option<f64>,
        is_chunked: bool,
        previous: Option<&Drawing>,
    ) -> Self {
        let known = previous.iter().flat_map(|previous| Batch::all(previous, !is_chunked));
        let known: HashSet<_> = known.map(|batch| batch.identity()).collect();
        let new = Batch::all(&drawing, !is_chunked).into_par_iter().filter(|it| !known.contains(&it.identity()));
        let of_batches = || new.map(|batch| (batch.identity(), batch.surfaces(&drawing, &context, luxel))).collect();
        let whole = || (drawing.occluder(&context), drawing.shell(&context));
        let (surfaces, (occluder, shell)) =
            if previous.is_some() { rayon::join(of_batches, whole) } else { (of_batches(), whole()) };
        Self { drawing, context, luxel, surfaces, occluder, shell, warnings: Warnings::default(), is_from_cache: false }
    }
}
