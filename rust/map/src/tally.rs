use std::collections::HashSet;
use std::sync::Arc;

use crate::TextureName;
use crate::limits::{DISPLACEMENTS, ENTITIES, KEYS, KEYS_PER_ENTITY, PRIMITIVES, TEXTURE_NAME_BYTES, TEXTURES, check};

/// Counts what a reader has made, so that it stops at a limit and not at the end of the file.
#[derive(Default)]
pub(crate) struct Tally {
    entities: usize,
    primitives: usize,
    displacements: usize,
    keys: usize,
    textures: HashSet<TextureName>,
}

fn count(counter: &mut usize, limit: usize, what: &str) -> Result<(), String> {
    *counter += 1;
    check(*counter, limit, what)
}

impl Tally {
    pub fn entity(&mut self) -> Result<(), String> {
        count(&mut self.entities, ENTITIES, "entities")
    }

    pub fn primitive(&mut self) -> Result<(), String> {
        count(&mut self.primitives, PRIMITIVES, "brushes and patches")
    }

    pub fn displacement(&mut self) -> Result<(), String> {
        count(&mut self.displacements, DISPLACEMENTS, "displacements")
    }

    /// `held` is how many keys the entity has already.
    pub fn key(&mut self, held: usize) -> Result<(), String> {
        check(held + 1, KEYS_PER_ENTITY, "keys in one entity")?;
        count(&mut self.keys, KEYS, "keys")
    }

    /// One shared string for each distinct name.
    pub fn texture(&mut self, name: &str) -> Result<TextureName, String> {
        if let Some(known) = self.textures.get(name) {
            return Ok(known.clone());
        }
        check(name.len(), TEXTURE_NAME_BYTES, "bytes in a texture name")?;
        check(self.textures.len() + 1, TEXTURES, "different textures")?;
        let name: TextureName = Arc::from(name);
        self.textures.insert(name.clone());
        Ok(name)
    }
}
