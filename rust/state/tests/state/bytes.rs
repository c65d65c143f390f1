use hammerite_state::messages::{ToClient, ToHost};
use hammerite_state::{EntityState, LevelState, MAX_BYTES, MAX_DEPTH, NodeRef, SavedGame, Value, decode, encode};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn game_with(state: Value) -> SavedGame {
    let entities = vec![EntityState { id: 3, state, modulation: Some(0.5), ..EntityState::default() }];
    SavedGame { level: LevelState { entities, ..LevelState::default() }, ..SavedGame::default() }
}

fn nested(depth: usize) -> Value {
    (0..depth).fold(Value::Node(NodeRef::Entity(1, "Hull".into())), |inner, _| Value::Array("Node".into(), vec![inner]))
}

fn with_checksum(mut payload: Vec<u8>) -> Vec<u8> {
    payload.extend(crc32fast::hash(&payload).to_le_bytes());
    payload
}

#[test]
fn the_deepest_value_that_is_saved_is_read_in_any_level() {
    let mut game = game_with(nested(MAX_DEPTH));
    game.visited.push(game.level.clone());
    assert_eq!(decode(&encode(&game)), Ok(game));
    assert!(decode::<SavedGame>(&encode(&game_with(nested(200)))).is_err());
}

#[test]
fn every_flipped_bit_and_every_cut_is_noticed() {
    let bytes = encode(&game_with(Value::Float(1.5)));
    for index in 0..bytes.len() * 8 {
        let mut flipped = bytes.clone();
        flipped[index / 8] ^= 1 << (index % 8);
        assert!(decode::<SavedGame>(&flipped).is_err() && decode::<SavedGame>(&bytes[..index / 8]).is_err());
    }
}

#[test]
fn too_many_bytes_are_refused_by_their_number() {
    assert_eq!(decode::<SavedGame>(&vec![0; MAX_BYTES + 1]), Err("it has more than 64 MiB".to_owned()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn forged_bytes_are_refused_or_read_as_what_can_be_written_again(edits: Vec<(prop::sample::Index, u8)>) {
        let mut payload = encode(&game_with(nested(3)));
        payload.truncate(payload.len() - 4);
        for (index, byte) in edits.into_iter().take(3) {
            *index.get_mut(&mut payload) = byte;
        }
        let bytes = with_checksum(payload);
        prop_assert!(decode::<ToHost>(&bytes).is_err() && decode::<ToClient>(&bytes).is_err());
        if let Ok(game) = decode::<SavedGame>(&bytes) {
            prop_assert!(decode::<SavedGame>(&encode(&game)).is_ok());
        }
    }
}
