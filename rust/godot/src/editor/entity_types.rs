//! Tells the commands about the game's entity types.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use hammerite_edit::commands::{EntityTypes, KeyKind};
use hammerite_map::Entity;

use crate::document::keys;
use crate::types::{self, KeyMark, Schema};

/// It remembers what it has found, so it is made anew for each command.
#[derive(Default)]
pub struct GameTypes {
    schemas: RefCell<HashMap<String, Arc<Schema>>>,
}

impl GameTypes {
    fn schema(&self, classname: &str) -> Arc<Schema> {
        if let Some(known) = self.schemas.borrow().get(classname) {
            return known.clone();
        }
        let schema = types::schema_of(types::find(classname).as_ref());
        self.schemas.borrow_mut().insert(classname.to_owned(), schema.clone());
        schema
    }
}

impl EntityTypes for GameTypes {
    fn is_brush_class(&self, classname: &str) -> Option<bool> {
        types::find(classname).map(|kind| kind.bind().is_brush())
    }

    fn is_trigger(&self, classname: &str) -> bool {
        types::find(classname).is_some_and(|kind| kind.bind().is_trigger())
    }

    fn turns(&self, classname: &str) -> bool {
        types::find(classname).is_none_or(|kind| kind.bind().turns)
    }

    fn key_kind(&self, classname: &str, key: &str) -> Option<KeyKind> {
        Some(match self.schema(classname).get(key)?.mark {
            KeyMark::Offset => KeyKind::Offset,
            KeyMark::Direction => KeyKind::Direction,
            KeyMark::Target => KeyKind::Target,
            _ => KeyKind::Plain,
        })
    }

    fn with_default_facing(&self, entity: &Arc<Entity>) -> Arc<Entity> {
        keys::with_default_facing(entity)
    }
}
