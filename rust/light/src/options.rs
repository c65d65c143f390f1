//! What a bake is asked for, how far it has got, and why it can fail.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use serde::{Deserialize, Serialize};

/// The limit on the texels of all charts together. A bake needs about 200 bytes for each.
pub const MAX_TEXELS: usize = 1 << 24;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    /// Rays from each luxel toward the sky and other faces.
    pub gather_rays: u32,
    /// Blur passes over the light that those rays gather.
    pub blur: u32,
    /// Rays from each luxel at the edge of a shadow. It must be a power of two, or 0.
    pub shadow_rays: u32,
    pub probe_rays: u32,
}

impl Quality {
    pub const DRAFT: Self = Self { gather_rays: 6, blur: 3, shadow_rays: 0, probe_rays: 16 };
    pub const NORMAL: Self = Self { gather_rays: 20, blur: 2, shadow_rays: 8, probe_rays: 48 };
    pub const FINE: Self = Self { gather_rays: 128, blur: 1, shadow_rays: 32, probe_rays: 256 };
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// Metres.
    pub luxel_size: f64,
    /// A map's own `_bounce` key overrides this, unless this is 0.
    pub bounces: u32,
    pub quality: Quality,
}

impl Options {
    /// Limits options that were read from a file, which could otherwise ask for any amount of work.
    pub fn clamped(self) -> Self {
        let is_known = [Quality::DRAFT, Quality::NORMAL, Quality::FINE].contains(&self.quality);
        let luxel_size = if self.luxel_size.is_nan() { 1.0 } else { self.luxel_size.clamp(0.01, 1e4) };
        Self { luxel_size, quality: if is_known { self.quality } else { Quality::NORMAL }, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum BakeError {
    #[error(
        "its lightmap would be over the limit of {MAX_TEXELS} texels, or 4096 along one mesh; a luxel_size of {fitting} would fit"
    )]
    TooLarge { fitting: f64 },
    #[error("it has too many faces for a lightmap of any luxel_size")]
    TooManyFaces,
    #[error("it was cancelled")]
    Cancelled,
}

/// The progress of a bake. Any thread can read it, and cancel the bake.
#[derive(Default)]
pub struct Progress {
    done: AtomicU64,
    total: AtomicU64,
    pub cancelled: std::sync::Arc<AtomicBool>,
}

impl Progress {
    pub fn new(cancelled: std::sync::Arc<AtomicBool>) -> Self {
        Self { cancelled, ..Self::default() }
    }

    pub fn fraction(&self) -> f64 {
        let [done, total] = [&self.done, &self.total].map(|count| count.load(Ordering::Relaxed) as f64);
        (done / total.max(1.0)).min(1.0)
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    /// Says how much work is left, beside what is done.
    pub(crate) fn expect(&self, work: usize) {
        self.total.store(self.done.load(Ordering::Relaxed) + work as u64, Ordering::Relaxed);
    }

    pub(crate) fn add(&self, work: usize) {
        self.done.fetch_add(work as u64, Ordering::Relaxed);
    }
}
