//! What must hold for anything that a reader accepts.

pub mod data;
mod values;
mod world;

use std::hint::black_box;

use glam::{DAffine3, DVec2, DVec3};
use hammerite_map::texture::Indexed;
use hammerite_map::{Document, Entity, GroupStates, orientation, parse_map, write_map};

const TEXTURE_SIZE: DVec2 = DVec2::new(64.0, 32.0);

/// The document can be built, and once written it reads back with the same counts.
pub fn check_document(document: &Document) {
    assert!(document.entities[0].is("worldspawn"));
    document.entities.iter().for_each(|entity| check_entity(entity));
    world::check_build(document);
    let (text, _) = write_map(document, "written.map", &|_| Some(TEXTURE_SIZE));
    let again = parse_map(text.as_bytes(), "written.map").unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(counts(document), counts(&again.document), "{text}");
}

fn check_entity(entity: &Entity) {
    for face in entity.brushes.iter().flat_map(|brush| &brush.faces) {
        assert!(face.normal().is_normalized());
        black_box(face.projection.mapping(face.normal(), TEXTURE_SIZE));
    }
    let turn = orientation::from_angles(DVec3::new(10.0, 20.0, 30.0));
    let mut moved = entity.clone();
    moved.transform_geometry(&DAffine3::from_mat3_translation(turn, DVec3::ONE));
    moved.set_orientation(turn * entity.orientation());
    assert!(moved.orientation().is_finite());
}

/// Entities, groups, connections, brushes, faces, patches, and the omitted among entities and brushes.
fn counts(document: &Document) -> [usize; 8] {
    let states = GroupStates::new(document);
    let entities = || document.entities.iter();
    let brushes = || entities().flat_map(|entity| entity.brushes.iter().map(|brush| (entity.state, brush)));
    // The writer leaves out brushes and patches that TrenchBroom could not open.
    let brushes = || brushes().filter(|(_, brush)| !brush.faces.is_empty());
    [
        entities().count(),
        document.groups.len(),
        entities().map(|entity| entity.connections.len()).sum(),
        brushes().count(),
        brushes().map(|(_, brush)| brush.faces.len()).sum(),
        entities().flat_map(|entity| &entity.patches).filter(|patch| patch.is_well_formed()).count(),
        entities().skip(1).filter(|entity| states.of_entity(entity).omit).count(),
        brushes().filter(|(owner, brush)| states.of_part(*owner, brush.state).omit).count(),
    ]
}

/// Checks that the image converts to as many texels as its size says.
pub fn check_image(image: &Indexed) {
    let bytes = image.size[0] as usize * image.size[1] as usize * 4;
    for cut_out in [false, true] {
        assert_eq!(image.rgba(cut_out).len(), bytes);
        assert!(image.fullbright_rgba(cut_out).is_none_or(|glow| glow.len() == bytes));
    }
}
