use hammerite_map::parse_map;
use hammerite_state::identity::{Identity, find, fingerprint};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn at(classname: &str, name: &str, x: f32, keys: u64) -> Identity {
    Identity { id: 0, classname: classname.into(), name: name.into(), position: [x, 0.0, 0.0], keys }
}

#[test]
fn an_entity_is_found_after_one_change() {
    let other = at("ogre", "", 50.0, 1);
    for (before, after) in [
        (at("ogre", "boss", 0.0, 1), at("Ogre", "boss", 90.0, 2)),
        (at("ogre", "", 0.0, 1), at("ogre", "", 0.0, 2)),
        (at("ogre", "", 0.0, 1), at("ogre", "", 1.5, 1)),
        (at("ogre", "", 0.0, 7), at("ogre", "", 90.0, 7)),
        (at("ogre", "old", 0.0, 1), at("ogre", "new", 0.0, 1)),
    ] {
        assert_eq!(find(&[before, other.clone()], &[other.clone(), after]), [Some(1), Some(0)]);
    }
}

#[test]
fn a_new_entity_does_not_take_the_state_of_a_removed_one() {
    let kept = at("ogre", "", 1.0, 1);
    for new in [at("ogre", "", 40.0, 1), at("knight", "", 0.0, 1), at("ogre", "boss", 0.0, 2)] {
        assert_eq!(find(&[at("ogre", "", 0.0, 1), kept.clone()], &[kept.clone(), new]), [None, Some(0)]);
    }
}

#[test]
fn the_halves_of_a_door_that_has_been_moved_keep_their_sides() {
    let halves = |x: f32| [at("func_door", "gate", x, 1), at("func_door", "gate", x + 1.0, 2)];
    assert_eq!(find(&halves(0.0), &halves(1.0)), [Some(0), Some(1)]);
}

#[test]
fn the_spelling_of_a_file_changes_neither_an_identity_nor_a_fingerprint() {
    let read = |text: &str| {
        let entities = parse_map(text.as_bytes(), "a.map").unwrap().document.entities;
        (Identity::new(&entities[1]), fingerprint(entities.iter().map(|entity| &**entity)))
    };
    let text =
        "{\"classname\" \"worldspawn\"}\n{\"classname\" \"ogre\" \"a\" \"1\" \"out.died\" \"x,open\" \"b\" \"2\"}";
    let respelled =
        text.replace("\"a\" \"1\"", "").replace("\"2\"", "\"2 \" \"A\" \"1\"").replace('\n', "\r\n// Hi\r\n");
    assert_eq!(read(text), read(&format!("\u{feff}{respelled}")));
    assert_ne!(read(text).0, read(&text.replace('2', "3")).0);
    assert_ne!(read(text).1, read(&text.replace("open", "shut")).1);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn unchanged_entities_are_found_among_any_new_ones_in_any_order(
        order in Just((0..30).collect::<Vec<usize>>()).prop_shuffle(),
        kept in 0..30usize,
    ) {
        let entity = |index: usize| at(["a", "b"][index % 2], ["", "", "n"][index % 3], index as f32 * 0.25, index as u64 % 2);
        let (saved, present): (Vec<_>, Vec<_>) = ((0..kept).map(entity).collect(), order.iter().copied().map(entity).collect());
        let found: Vec<_> = find(&saved, &present).into_iter().map(|index| Some(order[index?])).collect();
        prop_assert_eq!(found, (0..kept).map(Some).collect::<Vec<_>>());
    }
}
