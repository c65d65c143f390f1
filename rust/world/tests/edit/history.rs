use hammerite_world::edit::{History, Splice, interleave};
use proptest::prelude::*;

use crate::seeded;

#[test]
fn a_new_step_cuts_off_what_was_undone() {
    let mut history = History::default();
    history.push("draw");
    history.push("move");
    assert_eq!(history.undo(), Some(&"move"));
    history.undo();
    assert_eq!((history.undo().copied(), history.next_redo()), (None, Some(&"draw")));
    history.push("paste");
    assert_eq!((history.redo().copied(), history.next_undo()), (None, Some(&"paste")));
}

#[test]
fn the_oldest_steps_are_forgotten() {
    let mut history = History::default();
    (0..History::<usize>::LONGEST + 5).for_each(|step| history.push(step));
    assert_eq!(std::iter::from_fn(|| history.undo().copied()).last(), Some(5));
}

#[test]
fn a_splice_names_only_what_changed() {
    let splice = Splice::between([6, 5], |at| b"abcdef"[at], |at| b"acdef"[at], |from, _| from != 4);
    assert_eq!(splice, Splice { left: vec![1, 4], entered: vec![3] });
}

fn list() -> impl Strategy<Value = Vec<(u8, bool)>> {
    let all: Vec<u8> = (0..12).collect();
    let ids = prop_oneof![prop::sample::subsequence(all.clone(), 0..12), Just(all).prop_shuffle()];
    (ids, any::<[bool; 12]>()).prop_map(|(ids, values)| ids.into_iter().zip(values).collect())
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn a_splice_turns_either_list_into_the_other(a in list(), b in list()) {
        let splice = Splice::between([a.len(), b.len()], |at| a[at].0, |at| b[at].0, |from, to| a[from] == b[to]);
        for (from, to, left, entered) in [(&a, &b, &splice.left, &splice.entered), (&b, &a, &splice.entered, &splice.left)] {
            let kept = (0..from.len()).filter(|at| !left.contains(at)).map(|at| from[at]);
            prop_assert_eq!(&interleave(kept, entered.iter().map(|&at| (at, to[at]))), to);
        }
    }
}
