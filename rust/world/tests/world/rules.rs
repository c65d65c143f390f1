//! What texture names and face flags do to a brush.

use hammerite_map::material::Shaders;
use hammerite_map::{Dialect, Document, FaceFlags, Warnings};
use hammerite_world::rules::{Contents, DEFAULT_RULES, Draw, Rules, Traits};

use crate::level::Level;
use crate::shapes::*;

fn contents(level: &Level) -> Vec<Contents> {
    level.models[0].colliders.iter().map(|collider| collider.contents).collect()
}

#[test]
fn every_default_pattern_parses_and_none_is_shadowed() {
    let standard = Rules::standard();
    for (_, patterns, traits, surface_type) in DEFAULT_RULES {
        for pattern in patterns {
            assert_eq!(Rules::default().push(pattern, traits, surface_type), Ok(()));
            let name = pattern.trim_start_matches('/').replace('*', "x");
            let name = name.replace("[#!]", "*").replace("[0-9]", "1").replace("[_-]", "_");
            let found = name.strip_prefix("wad:").map_or(standard.traits(&name), |name| standard.traits_in_wad(name));
            assert_eq!(found, traits, "{pattern}");
        }
    }
    assert!(Rules::default().push("[a", Traits::default(), "").is_err());
}

#[test]
fn names_match_by_their_last_parts_in_any_case() {
    let rules = Rules::standard();
    for (names, draw, contents) in [
        (
            &["CLIP", "e1u1/clip", "textures/common/player_clip", "TOOLS\\TOOLSCLIP"][..],
            Draw::Hidden,
            Contents::PlayerClip,
        ),
        (&["skip", "NULL", "common/caulk", "tools/toolsnodraw"], Draw::Hidden, Contents::Solid),
        (&["common/skip", "textures/common/nodraw", "hint"], Draw::Hidden, Contents::Empty),
        (&["sky4", "sky5_blu", "sky_star", "e1u1/sky1", "tools/toolsskybox"], Draw::Sky, Contents::Solid),
        (&["*LAVA1", "!lava"], Draw::Liquid, Contents::Lava),
        (&["*teleport", "#water", "!blue"], Draw::Liquid, Contents::Water),
        (&["{fence"], Draw::CutOut, Contents::Solid),
        (
            &[
                "eclipse",
                "clip/wall",
                "city/skyscraper",
                "skylight",
                "city/sky_blue_tiles",
                "tools/toolsblack",
                "common/terrain",
                "__TB_empty",
                "",
            ],
            Draw::Opaque,
            Contents::Solid,
        ),
    ] {
        for name in names {
            assert_eq!((rules.traits(name).draw, rules.traits(name).contents), (draw, contents), "{name}");
        }
    }
}

#[test]
fn contents_belong_to_the_whole_brush() {
    for (back, front, expected) in [
        ("skip", "*water", &[Contents::Water][..]),
        ("skip", "hint", &[]),
        ("common/nodraw", "wall", &[Contents::Solid]),
        ("origin", "wall", &[Contents::Solid]),
        ("trigger", "trigger", &[]),
    ] {
        let mut brush = cube([0.0; 3], back);
        brush.faces[5].texture = front.into();
        assert_eq!(contents(&Level::of(world(&[], [brush]))), expected, "{back} {front}");
    }
}

#[test]
fn face_flags_count_in_quake_2_but_not_in_quake_3() {
    let build = |dialect, contents, surface| {
        let mut brush = cube([0.0; 3], "wall");
        brush
            .faces
            .iter_mut()
            .for_each(|face| face.flags = Some(FaceFlags { contents, surface, ..Default::default() }));
        let level = Level::of(Document { dialect, ..world(&[], [brush]) });
        (
            level.models[0]
                .surfaces
                .first()
                .map(|s| (s.surface_key.material_key.draw, s.surface_key.material_key.opacity)),
            self::contents(&level),
        )
    };
    assert_eq!(build(Dialect::Quake2, 0x20, 0x28), (Some((Draw::Liquid, 66)), vec![Contents::Water]));
    assert_eq!(build(Dialect::Quake2, 0x40, 0), (Some((Draw::Opaque, 100)), vec![]));
    assert_eq!(build(Dialect::Quake2, 0x1_0000, 0), (None, vec![Contents::PlayerClip]));
    assert_eq!(build(Dialect::Quake2, 0, 0x84), (Some((Draw::Sky, 100)), vec![Contents::Solid]));
    assert_eq!(build(Dialect::Quake3, 0x20, 4), (Some((Draw::Opaque, 100)), vec![Contents::Solid]));
}

#[test]
fn a_shader_overrides_the_default_rules_but_not_a_games_own() {
    let mut shaders = Shaders::default();
    let text = "liquids/water { }\ncommon/trigger { surfaceparm nodraw }\nx/mine { surfaceparm sky }\n\
                x/grate { surfaceparm metalsteps\n{ map a\nalphafunc GE128 } }";
    shaders.add("a.shader", text.as_bytes(), &mut Warnings::default());
    let mut rules = Rules::standard();
    rules.push("mine", Traits { draw: Draw::Hidden, ..Traits::default() }, "").unwrap();
    rules.push("grate", Traits::default(), "iron").unwrap();
    for (name, expected) in [
        ("liquids/water", (Draw::Opaque, Contents::Solid, None)),
        ("common/trigger", (Draw::Hidden, Contents::Trigger, None)),
        ("x/mine", (Draw::Hidden, Contents::Solid, None)),
        ("x/grate", (Draw::CutOut, Contents::Solid, Some("iron"))),
    ] {
        let (traits, surface_type) = rules.of_definition(name, &shaders.get(name, &mut Warnings::default()).unwrap());
        assert_eq!((traits.draw, traits.contents, surface_type.as_deref()), expected, "{name}");
    }
}
