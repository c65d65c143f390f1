//! One shared string for each distinct texture name in a file.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::TextureName;
use crate::limits::{TEXTURE_NAME_BYTES, TEXTURES, check};

const SLOT_BITS: u32 = 7;

/// Interns texture names. Clones share one set, and can be used from any thread.
#[derive(Clone)]
pub struct TextureNames {
    all: Arc<Mutex<HashSet<TextureName>>>,
    /// A cache that lets most faces skip the lock and the slower hash. A collision is only a cache miss.
    recent: [Option<TextureName>; 1 << SLOT_BITS],
}

impl Default for TextureNames {
    fn default() -> Self {
        Self { all: Arc::default(), recent: [const { None }; _] }
    }
}

fn slot(name: &[u8]) -> usize {
    let ends = match name.first_chunk().zip(name.last_chunk()) {
        Some((&first, &last)) => u64::from_le_bytes(first).rotate_left(5) ^ u64::from_le_bytes(last),
        None => name.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    (ends.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - SLOT_BITS)) as usize
}

impl TextureNames {
    fn lock(&self) -> MutexGuard<'_, HashSet<TextureName>> {
        self.all.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_full(&self) -> bool {
        self.lock().len() >= TEXTURES
    }

    pub fn get(&mut self, name: &str) -> Result<TextureName, String> {
        let slot = slot(name.as_bytes());
        match &self.recent[slot] {
            Some(known) if **known == *name => Ok(known.clone()),
            _ => self.find_or_add(name).inspect(|name| self.recent[slot] = Some(name.clone())),
        }
    }

    /// Like [`Self::get`], but for unchecked bytes. A cached name does not need to be checked as UTF-8 again.
    pub fn of_bytes(&mut self, name: &[u8]) -> Option<TextureName> {
        match &self.recent[slot(name)] {
            Some(known) if known.as_bytes() == name => Some(known.clone()),
            _ => self.get(str::from_utf8(name).ok()?).ok(),
        }
    }

    fn find_or_add(&self, name: &str) -> Result<TextureName, String> {
        let mut all = self.lock();
        if let Some(known) = all.get(name) {
            return Ok(known.clone());
        }
        check(name.len(), TEXTURE_NAME_BYTES, "bytes in a texture name")?;
        check(all.len() + 1, TEXTURES, "different textures")?;
        let name: TextureName = Arc::from(name);
        all.insert(name.clone());
        Ok(name)
    }
}
