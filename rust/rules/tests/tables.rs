use hammerite_map::{GameRules, Properties};
use hammerite_rules::{Mode, Play, Table, Translation};

fn keys(pairs: &[(&str, &str)]) -> Properties {
    Properties::from_pairs(pairs.iter().map(|&(key, text)| (key.into(), text.into())).collect(), |_| {})
}

fn translate(game: GameRules, classnames: &[&str], pairs: &[(&str, &str)]) -> Translation {
    let classnames: Vec<String> = classnames.iter().map(|&name| name.into()).collect();
    let keys = keys(pairs);
    Translation::new(&Table::of(game).rules_of(&classnames), |key| keys.get(key))
}

const DOOR: &[&str] = &["mover", "door", "func_door"];

#[test]
fn one_flag_means_something_else_in_each_game() {
    let flag_8 = |game| translate(game, DOOR, &[("SpawnFlags", " 8 ")]);
    assert_eq!(flag_8(GameRules::Quake).get("needs_key"), Some(Some("gold")));
    assert_eq!(flag_8(GameRules::Quake2).get("by_characters"), Some(Some("0")));
    assert_eq!(flag_8(GameRules::HalfLife).get("passable"), Some(Some("1")));
    assert_eq!(flag_8(GameRules::HalfLife).get("needs_key"), None);
}

#[test]
fn zero_is_missing_however_it_is_written() {
    for zero in ["0", "0.000000", " -0 "] {
        assert_eq!(translate(GameRules::Quake, DOOR, &[("wait", zero)]).get("wait"), Some(None));
        assert_eq!(translate(GameRules::Hammerite, DOOR, &[("wait", zero)]), Translation::default());
    }
}

#[test]
fn the_maps_own_key_overrides_a_games_default() {
    assert_eq!(translate(GameRules::Quake, DOOR, &[]).get("usable"), Some(Some("0")));
    assert_eq!(translate(GameRules::Quake, DOOR, &[("usable", "1")]).get("usable"), None);
}

#[test]
fn rules_build_on_each_other_and_report_what_an_edit_changes() {
    let hurt = |pairs| translate(GameRules::HalfLife, &["trigger", "trigger_hurt"], pairs);
    let (before, after) = (hurt(&[("dmg", "10")]), hurt(&[("dmg", "10"), ("spawnflags", "2")]));
    assert_eq!(before.get("damage"), Some(Some("5")));
    assert_eq!(before.differences(&after), ["start_disabled"]);
    assert_eq!(after.differences(&before), ["start_disabled"]);
}

#[test]
fn nightmare_counts_as_hard_and_deathmatch_has_no_skill() {
    let is_left_out = |game, play| Table::of(game).leaves_out(&keys(&[("spawnflags", "1024")]), play);
    assert!(is_left_out(GameRules::Quake2, Play::from_numbers(99, -1)));
    assert!(!is_left_out(GameRules::Quake2, Play { skill: 3, mode: Mode::Deathmatch }));
    assert!(!is_left_out(GameRules::Source, Play::from_numbers(3, 0)));
}
