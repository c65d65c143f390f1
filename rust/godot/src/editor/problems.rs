//! What is wrong with the map.

use std::collections::HashSet;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{LiveDocument, Object, PartKind, links};
use hammerite_map::{Brush, Message, limits};
use hammerite_world::rules::Draw;
use hammerite_world::{Solid, Textures};

use super::entity_types::GameTypes;
use super::session::Session;
use crate::document::handles;
use crate::level::wiring;

pub struct Problem {
    pub kind: &'static str,
    pub text: String,
    /// The handle of the object to look at.
    pub object: Variant,
}

pub fn find(session: &Session) -> Vec<Problem> {
    let level = session.level();
    let of_nodes = level.iter().flat_map(|level| wiring::problems::of_connections(&level.wiring));
    let mut problems: Vec<_> = of_nodes
        .map(|(entity, message)| Problem { kind: "wiring", text: message.text, object: entity.to_variant() })
        .collect();

    let document = session.store.document();
    let broken_keys = links::broken_keys(&document, &GameTypes::default());
    let mut found: Vec<_> = broken_keys.into_iter().map(|(id, text)| ("wiring", text, Object::Entity(id))).collect();
    found.extend(broken_parts(session).into_iter().map(|(object, text)| ("brush", text, object)));
    let missing = level.iter().flat_map(|level| missing_textures(&document, &level.builder.textures()));
    found.extend(missing.map(|(object, text)| ("texture", text, object)));
    let with_handle =
        |(kind, text, object)| Problem { kind, text, object: handles::to_variant(&session.store, object) };
    problems.extend(found.into_iter().take(limits::WARNINGS).map(with_handle));
    problems.truncate(limits::WARNINGS);
    problems
}

fn broken_parts(session: &Session) -> Vec<(Object, String)> {
    let describe = |object: Object| {
        let Object::Part(id) = object else { return None };
        let text = match session.read(|draft| draft.part_data::<Arc<Brush>>(id)) {
            Some(brush) => format!("A brush is left out: {}", Solid::new(&brush).err()?),
            None => "A patch is left out: its points are not usable".to_owned(),
        };
        Some((object, text))
    };
    let broken = session.view.read(session, |scene| scene.broken_parts());
    broken.into_iter().take(limits::WARNINGS).filter_map(describe).collect()
}

/// For each texture that is missing, the first brush or patch that has it.
fn missing_textures(document: &LiveDocument, textures: &Textures) -> Vec<(Object, String)> {
    let missing =
        textures.infos.iter().filter(|it| it.first_drawn.is_some() && !it.has_image && it.traits.draw != Draw::Sky);
    let (mut missing, mut found): (HashSet<&str>, _) = (missing.map(|info| &*info.name).collect(), Vec::new());
    for (id, entity) in document.entities() {
        let brushes = document.part_ids(id, PartKind::Brush).zip(&entity.brushes);
        let faces = brushes.flat_map(|(id, brush)| brush.faces.iter().map(move |face| (id, &face.texture)));
        let patches =
            document.part_ids(id, PartKind::Patch).zip(&entity.patches).map(|(id, patch)| (id, &patch.texture));
        for (part, name) in faces.chain(patches).filter(|(_, name)| !missing.is_empty() && missing.remove(&***name)) {
            found.push((Object::Part(part), format!("The texture {} is missing", Message::quote(name))));
        }
    }
    found
}
