use hammerite_edit::names::{Renames, make_unique};
use hammerite_map::{Connection, Entity};

/// Each entity is `name>target>target`; the first target is a key that its type has marked.
fn placed(entities: &[&str], in_map: &[&str], renames: Renames) -> Vec<String> {
    let read = |text: &&str| {
        let (mut entity, mut words) = (Entity::new("relay"), text.split('>'));
        ["targetname", "friend"].into_iter().zip(words.by_ref()).for_each(|(key, it)| entity.properties.set(key, it));
        entity.connections = words.map(|target| Connection { target: target.into(), ..Default::default() }).collect();
        entity
    };
    let mut copies: Vec<Entity> = entities.iter().map(read).collect();
    make_unique(&mut copies, &in_map.iter().map(|&name| name.into()).collect(), renames, |_, key| key == "friend");
    let write = |entity: &Entity| {
        let keys = entity.properties.iter().skip(1).map(|(_, text)| text);
        keys.chain(entity.connections.iter().map(|it| it.target.as_str())).collect::<Vec<_>>().join(">")
    };
    copies.iter().map(write).collect()
}

#[test]
fn names_that_clash_are_numbered_and_inner_wires_follow_in_any_case() {
    let prefab = ["Tür", "tür", "button>TÜR>tür>alarm>!player", "fresh>button"];
    let expected = ["Tür_3", "Tür_3", "button_2>Tür_3>Tür_3>alarm>!player", "fresh>button_2"];
    assert_eq!(placed(&prefab, &["tür", "tür_2", "button", "alarm"], Renames::All), expected);
    assert_eq!(placed(&prefab, &["alarm"], Renames::All), prefab);
}

#[test]
fn a_wildcard_finds_only_its_own_copies() {
    let prefab = ["lamp1", "lamp2", "switch>lamp1>lamp*>door*"];
    assert_eq!(
        placed(&prefab, &["lamp1", "2_lamp1"], Renames::All),
        ["3_lamp1", "3_lamp2", "switch>3_lamp1>3_lamp*>door*"]
    );
    assert_eq!(placed(&prefab, &["door"], Renames::All), prefab);
}

#[test]
fn a_duplicate_keeps_a_name_that_only_others_target() {
    let in_map = ["lamp", "door", "button"];
    assert_eq!(placed(&["lamp", "door", "button>door"], &in_map, Renames::Wired), ["lamp", "door_2", "button>door_2"]);
}
