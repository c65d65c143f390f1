//! The slow tests that only one of a run's passes needs to run.

use super::Pass;

/// These depend on neither the physics engine nor the kind of build, or need the editor build to report their errors.
const FOR_GAME: &[&str] = &[
    "data/test_maps::test_every_case",
    "data/test_refusals",
    "data/test_values",
    "docs/",
    "editor/test_panels",
    "editor/test_random_",
    "game/test_same_run::test_every_stock_class",
    "game/test_same_run::test_the_corpus",
    "io/test_bad_input",
    "io/test_real_maps",
    "level/test_reloading",
    "test_corpus",
    "test_demo_loading",
    "test_misuse::test_a_stock_entity_with_no_entity",
];
/// The demo is played with Jolt.
const FOR_EXPORT: &[&str] = &["test_demo_playthrough::test_the_level_is_played", "game/test_same_run::test_the_demo"];
/// These draw nothing that the other tests of pixels do not draw too.
const FOR_COMPATIBILITY: &[&str] = &[
    "test_baked_light::test_a_bake_of_version_1",
    "test_baked_light::test_a_secret_door",
    "test_baked_light::test_an_edit_shows",
    "test_culling::test_what_is_behind",
    "test_editor_walkthrough",
    "test_sky_and_fog::test_a_fog_controller",
    "test_sky_and_fog::test_a_game",
];

/// Returns parts of the names of the tests that `pass` leaves to another of `passes`.
pub fn left_out(pass: Pass, passes: &[Pass]) -> &'static [&'static str] {
    let (other, tests) = match pass {
        Pass::Game => (Pass::Export, FOR_EXPORT),
        Pass::Export => (Pass::Game, FOR_GAME),
        Pass::ForwardPlus | Pass::Mobile => (Pass::Compatibility, FOR_COMPATIBILITY),
        _ => return &[],
    };
    if passes.contains(&other) { tests } else { &[] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_test_is_left_to_a_pass_that_runs_it() {
        assert!(left_out(Pass::Game, &[Pass::Game, Pass::Rust]).is_empty());
        let [of_game, of_export] = [Pass::Game, Pass::Export].map(|it| left_out(it, &[Pass::Game, Pass::Export]));
        assert!(!of_game.is_empty());
        assert!(of_game.iter().all(|one| of_export.iter().all(|other| !one.contains(other) && !other.contains(one))));
    }
}
