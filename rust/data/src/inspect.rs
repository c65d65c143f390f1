//! Inspects what a file refers to without making any of its objects.

use std::collections::BTreeSet;
use std::sync::Arc;

use hammerite_map::Document;
use hammerite_map::files::UNTRUSTED_MAP_KEY;

use crate::document::Reader;
use crate::{CLASS, File, Node};

impl File {
    /// Every table in the file. A shared one comes once.
    fn tables(&self) -> Vec<&Node> {
        let mut waiting: Vec<&Node> = self.shared.values().chain([&self.root]).collect();
        let mut tables = Vec::new();
        while let Some(node) = waiting.pop() {
            if matches!(node, Node::Table(_)) {
                tables.push(node);
            }
            waiting.extend(node.children());
        }
        tables
    }

    /// The texts that the file has under any of the keys `marks`, such as the names of its classes.
    pub fn marked_texts(&self, marks: &[&str]) -> BTreeSet<&str> {
        let values = self.tables().into_iter().flat_map(|table| marks.iter().filter_map(|mark| table.get(mark)));
        values.filter_map(|value| value.as_text().ok()).collect()
    }

    /// Whether the worldspawn of any map in the file has the [`UNTRUSTED_MAP_KEY`].
    pub fn has_untrusted_map(&self) -> bool {
        let is_the_key = |row: &Node| {
            let row = row.as_list().unwrap_or_default();
            row.first().is_some_and(|key| key.as_text().is_ok_and(|key| key.eq_ignore_ascii_case(UNTRUSTED_MAP_KEY)))
        };
        let records = self.tables().into_iter().filter(|table| table.get(CLASS).is_some());
        let mut worlds = records.filter_map(|record| record.get("entities")?.children().next());
        worlds.any(|world| {
            let world = self.follow(world).ok().flatten().map_or(world, |(_, shared)| shared);
            world.get("keys").is_some_and(|keys| keys.as_list().unwrap_or_default().iter().any(is_the_key))
        })
    }

    /// The document of each map in the file, whatever class the map has. A damaged one is left out.
    /// Messages about the entities will name `path`.
    pub fn documents(&self, path: &str) -> Vec<Document> {
        let is_map = |table: &&Node| [CLASS, "units_per_meter", "entities"].iter().all(|key| table.get(key).is_some());
        let mut reader = Reader::new(path);
        self.tables().into_iter().filter(is_map).filter_map(|map| self.document(map, &mut reader).ok()).collect()
    }

    fn document(&self, map: &Node, reader: &mut Reader) -> Result<Document, String> {
        let mut document = Reader::map(map)?;
        for entity in map.required("entities", Node::as_list)?.iter() {
            let entity = self.follow(entity)?.map_or(entity, |(_, shared)| shared);
            document.entities.push(Arc::new(reader.entity(entity)?));
        }
        Ok(document)
    }
}
