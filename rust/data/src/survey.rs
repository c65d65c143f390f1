//! What a file refers to, found without making any of its objects.

use std::collections::BTreeSet;
use std::sync::Arc;

use hammerite_map::Document;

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
