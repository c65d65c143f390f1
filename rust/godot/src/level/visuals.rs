//! A model's meshes, made ready away from the engine.

use std::sync::Arc;

use hammerite_light::Bake;
use hammerite_map::{Entity, Warnings};
use hammerite_world::{Context, Drawing, Faces, Model, Occluder, Packed, Surface};
use rayon::prelude::*;

/// Chunks that share their mesh nodes.
#[derive(Clone)]
pub struct Batch(pub Vec<Arc<Faces>>);

impl Batch {
    pub fn all(drawing: &Drawing, is_joined: bool) -> Vec<Self> {
        drawing.faces.chunks(if is_joined { usize::MAX } else { 1 }).map(|faces| Self(faces.to_vec())).collect()
    }

    /// Equal for the very same chunks.
    pub fn identity(&self) -> Vec<usize> {
        self.0.iter().map(|faces| Arc::as_ptr(faces).addr()).collect()
    }

    pub fn pack(&self, drawing: &Drawing, context: &Context, bake: Option<&Bake>) -> PackedBatch {
        let pack = |surfaces: Vec<Surface>| surfaces.iter().map(Surface::pack).collect();
        match bake.map(|bake| bake.atlas.surfaces(&self.0, drawing.model.geometry.pivot, context)) {
            Some(lit) => {
                PackedBatch { surfaces: pack(lit.surfaces), slice: Some(lit.slice), lacks_light: !lit.is_whole }
            }
            None => PackedBatch { surfaces: pack(drawing.surfaces(&self.0, context)), slice: None, lacks_light: false },
        }
    }
}

pub struct PackedBatch {
    pub surfaces: Vec<Packed>,
    /// Of the lightmap.
    pub slice: Option<u32>,
    pub lacks_light: bool,
}

pub struct Visuals {
    pub drawing: Arc<Drawing>,
    pub context: Arc<Context>,
    pub bake: Option<Arc<Bake>>,
    /// The surfaces of the batches that are new, by their identity.
    pub packed: Vec<(Vec<usize>, PackedBatch)>,
    pub occluder: Option<Occluder>,
    pub shell: Option<Occluder>,
    pub warnings: Warnings,
    pub is_from_cache: bool,
}

/// How a model is to be drawn.
#[derive(Default)]
pub struct Order {
    /// All that are built. Only the world has them.
    pub entities: Option<Vec<Arc<Entity>>>,
    /// What is drawn of it now.
    pub previous: Option<Arc<Drawing>>,
    /// Whether each chunk gets meshes of its own.
    pub is_chunked: bool,
    /// If it is to have a lightmap.
    pub bake: Option<Arc<Bake>>,
    /// The map's file, beside which there may be a cache.
    pub path: String,
    /// Whether the map is trusted, and so any cache is believed.
    pub is_trusted: bool,
}

impl Visuals {
    pub fn new(model: &Arc<Model>, order: Order, context: &Arc<Context>) -> Self {
        let (entities, mut warnings) = (order.entities.as_deref(), Warnings::default());
        let cached = || crate::data::cache::read(&order.path, order.is_trusted)?.drawing(model, entities?, context);
        let (drawing, is_from_cache) = match &order.previous {
            Some(previous) => (previous.after(model, context), false),
            None => cached().map_or_else(|| (Drawing::new(model, entities, context), false), |it| (it, true)),
        };
        drawing.warn(entities.filter(|_| order.previous.is_none()).unwrap_or_default(), &mut warnings);
        let visuals =
            Self::of(Arc::new(drawing), context.clone(), order.bake, order.is_chunked, order.previous.as_deref());
        Self { warnings, is_from_cache, ..visuals }
    }

    /// What it shares with `previous` has its nodes already.
    pub fn of(
        drawing: Arc<Drawing>,
        context: Arc<Context>,
        bake: Option<Arc<Bake>>,
        is_chunked: bool,
        previous: Option<&Drawing>,
    ) -> Self {
        let known = previous.iter().flat_map(|previous| Batch::all(previous, !is_chunked));
        let known: std::collections::HashSet<_> = known.map(|batch| batch.identity()).collect();
        let new = Batch::all(&drawing, !is_chunked).into_par_iter().filter(|it| !known.contains(&it.identity()));
        let pack = || new.map(|batch| (batch.identity(), batch.pack(&drawing, &context, bake.as_deref()))).collect();
        let whole = || (drawing.occluder(&context), drawing.shell(&context));
        let (packed, (occluder, shell)) = if previous.is_some() { rayon::join(pack, whole) } else { (pack(), whole()) };
        Self { drawing, context, bake, packed, occluder, shell, warnings: Warnings::default(), is_from_cache: false }
    }
}
