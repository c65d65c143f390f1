use hammerite_map::Connection;
use hammerite_wiring::{Impulse, MAX_DEPTH};
use proptest::prelude::*;

use crate::level::{FRAME, Relays, to};

#[test]
fn calls_with_no_delay_are_made_depth_first_and_keep_their_activator() {
    let level = Relays::new(vec![vec![to("n1", 0.0), to("n3", 0.0)], vec![to("n2", 0.0)], vec![], vec![]]);
    level.fire(0, Some(7));
    assert_eq!(level.calls.take(), [1, 2, 3].map(|node| (0, node, Some(7))));
    assert_eq!(level.dispatcher.activator(), None);
}

#[test]
fn delayed_calls_come_in_the_frame_that_is_due_and_in_the_order_of_firing() {
    let level = Relays::new(vec![vec![to("n1", 0.5), to("n3", 0.25), to("n2", 0.25)], vec![], vec![], vec![]]);
    level.fire(0, Some(7));
    level.run(60);
    assert_eq!(level.calls.take(), [(15, 3, Some(7)), (15, 2, Some(7)), (30, 1, Some(7))]);
    assert!(!level.dispatcher.has_waiting_calls());
}

#[test]
fn a_call_that_is_queued_in_a_frame_waits_for_the_next_however_short_its_delay() {
    let level = Relays::new(vec![vec![to("n0", 1e-9)]]);
    level.fire(0, None);
    level.run(3);
    assert_eq!(level.calls.take(), [1, 2, 3].map(|frame| (frame, 0, None)));
}

#[test]
fn a_connection_fires_only_as_often_as_it_may() {
    let level = Relays::new(vec![vec![Connection { times: 2, ..to("n1", 0.0) }, to("n2", 0.0)], vec![], vec![]]);
    for _ in 0..3 {
        level.fire(0, None);
    }
    assert_eq!(level.take_receivers(), [1, 2, 1, 2, 2]);
}

#[test]
fn a_delayed_call_is_dropped_with_its_sender() {
    let level = Relays::new(vec![vec![to("n1", 0.1)], vec![]]);
    level.fire(0, None);
    level.freed.set(Some(0));
    assert_eq!(level.dispatcher.waiting_calls(&level).len(), 0);
    level.run(10);
    assert!(level.take_receivers().is_empty());
    assert!(level.warnings.take()[0].contains("its sender was freed"));
}

#[test]
fn a_waiting_call_can_be_saved_and_restored() {
    let level = Relays::new(vec![vec![to("n1", 30.0 * FRAME)], vec![]]);
    level.fire(0, Some(7));
    level.run(10);
    let saved = level.dispatcher.waiting_calls(&level).remove(0);
    assert!((saved.seconds_left - 20.0 * FRAME).abs() < 1e-5);
    level.dispatcher.clear_queue();
    level.dispatcher.restore_call(
        &level,
        &saved.wire,
        saved.seconds_left,
        Impulse::from_activator(saved.impulse.activator),
    );
    level.run(60);
    assert_eq!(level.calls.take(), [(30, 1, Some(7))]);
}

#[test]
fn a_name_is_looked_up_again_only_when_the_names_have_changed() {
    let level = Relays::new(vec![vec![to("n1", 0.0)], vec![]]);
    level.fire(0, None);
    level.fire(0, None);
    assert_eq!((level.take_receivers(), level.lookups.get()), (vec![1, 1], 1));
    level.freed.set(Some(1));
    level.fire(0, None);
    assert_eq!((level.take_receivers(), level.lookups.get()), (vec![], 2));
    assert_eq!(level.warnings.take(), [""; 0], "a node that has been freed is no mistake of the map's");
}

#[test]
fn a_missing_target_or_input_is_reported_but_a_missing_activator_is_not() {
    let wrong_input = Connection { input: "fly".into(), ..to("n0", 0.0) };
    let level = Relays::new(vec![vec![to("nobody", 0.0), to("!activator", 0.0), wrong_input]]);
    level.fire(0, None);
    assert_eq!(level.warnings.take(), ["the target \"nobody\" finds nothing", "n0 has no such input"]);
}

#[test]
fn a_loop_is_cut_and_named_once() {
    let level = Relays::new(vec![vec![to("n1", 0.0)], vec![to("n0", 0.0)]]);
    level.fire(0, None);
    level.fire(0, None);
    assert_eq!(level.take_receivers().len(), 2 * MAX_DEPTH);
    assert_eq!(level.warnings.take(), ["a loop is cut at 128 calls deep: n1.fire -> n0.fire"]);
}

#[test]
fn a_loop_that_multiplies_is_switched_off_and_the_rest_goes_on() {
    let level = Relays::new(vec![vec![to("n0", FRAME), to("n0", FRAME)], vec![to("n2", 0.0)], vec![]]);
    level.fire(0, None);
    level.run(60);
    assert!(level.warnings.borrow().iter().any(|text| text.contains("is switched off")));
    level.calls.take();
    level.fire(0, None);
    level.fire(1, None);
    level.run(10);
    assert_eq!(level.take_receivers(), [2]);
}

#[test]
fn nothing_fires_while_it_is_muted() {
    let level = Relays::new(vec![vec![to("n1", 0.0), to("n1", 0.1)], vec![]]);
    level.dispatcher.muted(&level, || level.fire(0, None));
    level.run(10);
    assert!(level.take_receivers().is_empty());
}

fn connection() -> impl Strategy<Value = Connection> {
    let target = prop::sample::select(vec!["n0", "n1", "n2", "n3", "n*", "!activator"]);
    (target, prop::sample::select(vec![0.0, 0.0, 1e-6, FRAME, 0.1])).prop_map(|(target, delay)| to(target, delay))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 128,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_wiring_makes_many_more_calls_in_a_frame_than_the_limit(
        connections in prop::collection::vec(prop::collection::vec(connection(), 0..5), 4),
    ) {
        let mut level = Relays::new(connections);
        level.limits.calls = 1000;
        for _ in 0..20 {
            level.run(1);
            level.fire(0, Some(1));
            prop_assert!(level.calls.take().len() <= 1500);
        }
    }
}
