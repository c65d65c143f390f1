use crate::limits::{DISPLACEMENTS, ENTITIES, KEYS, KEYS_PER_ENTITY, PRIMITIVES, check};
use crate::texture_names::TextureNames;

/// Counts the objects that a reader has made, so that it can stop as soon as a limit is exceeded.
#[derive(Default)]
pub(crate) struct Counts {
    entities: usize,
    primitives: usize,
    displacements: usize,
    keys: usize,
    pub textures: TextureNames,
}

fn count(counter: &mut usize, limit: usize, what: &str) -> Result<(), String> {
    *counter += 1;
    check(*counter, limit, what)
}

impl Counts {
    pub fn new(textures: TextureNames) -> Self {
        Self { textures, ..Self::default() }
    }

    pub fn entity(&mut self) -> Result<(), String> {
        count(&mut self.entities, ENTITIES, "entities")
    }

    pub fn primitive(&mut self) -> Result<(), String> {
        count(&mut self.primitives, PRIMITIVES, "brushes and patches")
    }

    pub fn displacement(&mut self) -> Result<(), String> {
        count(&mut self.displacements, DISPLACEMENTS, "displacements")
    }

    /// `existing` is the number of keys that the entity already has.
    pub fn key(&mut self, existing: usize) -> Result<(), String> {
        check(existing + 1, KEYS_PER_ENTITY, "keys in one entity")?;
        count(&mut self.keys, KEYS, "keys")
    }
}
