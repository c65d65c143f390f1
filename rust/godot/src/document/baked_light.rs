//! The baked light that a map holds.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use hammerite_light::{Bake, Baker};

/// It is cheap to copy. It is decoded and encoded only when that is needed, as light that follows edits changes often.
#[derive(Clone, Default)]
pub struct BakedLight(Option<Arc<Contents>>);

/// At least one of `bytes` and `bake` is set.
struct Contents {
    bytes: OnceLock<Vec<u8>>,
    bake: OnceLock<Result<Arc<Bake>, String>>,
    baker: Arc<KeptBaker>,
    is_from_file: bool,
}

/// The baker that a light's next edit can start from. All that has followed from one bake or one file shares it.
#[derive(Default)]
pub struct KeptBaker(Mutex<Option<Baker>>);

impl KeptBaker {
    pub fn take(&self) -> Option<Baker> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    pub fn put(&self, baker: Baker) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(baker);
    }
}

impl Drop for KeptBaker {
    fn drop(&mut self) {
        // Freeing it would hold up a frame.
        if let Some(baker) = self.take() {
            rayon::spawn(move || drop(baker));
        }
    }
}

impl BakedLight {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        let contents = |bytes: Vec<u8>| Contents {
            bytes: bytes.into(),
            bake: OnceLock::new(),
            baker: Arc::default(),
            is_from_file: true,
        };
        Self(Some(bytes).filter(|bytes| !bytes.is_empty()).map(contents).map(Arc::new))
    }

    pub fn from_bake(bake: Arc<Bake>) -> Self {
        Self::default().followed_by(bake)
    }

    /// Returns the light after it has followed an edit.
    pub fn followed_by(&self, bake: Arc<Bake>) -> Self {
        Self(Some(Arc::new(Contents {
            bytes: OnceLock::new(),
            bake: Ok(bake).into(),
            baker: self.baker(),
            is_from_file: false,
        })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn is_from_file(&self) -> bool {
        self.0.as_ref().is_some_and(|contents| contents.is_from_file)
    }

    pub fn bytes(&self) -> &[u8] {
        let Some(contents) = &self.0 else { return &[] };
        contents
            .bytes
            .get_or_init(|| contents.bake.get().into_iter().flatten().flat_map(|bake| bake.to_bytes()).collect())
    }

    /// Returns `None` if there is no light, and otherwise the bake or what is wrong with it.
    pub fn bake(&self) -> Option<Result<Arc<Bake>, String>> {
        Some(self.0.as_ref()?.bake.get_or_init(|| Bake::from_bytes(self.bytes()).map(Arc::new)).clone())
    }

    pub fn baker(&self) -> Arc<KeptBaker> {
        self.0.as_ref().map(|contents| contents.baker.clone()).unwrap_or_default()
    }

    /// Light that has only followed edits counts as the same, since it would follow them again after a load.
    pub fn is_same_bake(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(a), Some(b)) => Arc::ptr_eq(&a.baker, &b.baker) || self.bytes() == other.bytes(),
            (a, b) => a.is_none() && b.is_none(),
        }
    }
}
