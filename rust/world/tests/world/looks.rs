//! The keys of an entity's look, and those of the fog.

use hammerite_map::GameRules::{self, HalfLife, Hammerite, Quake, Quake3, Source};
use hammerite_world::{Atmosphere, Blend, Fog, Look, Space};

use crate::shapes::entity;

fn look(rules: GameRules, keys: &[(&str, &str)]) -> Look {
    let entity = entity("func_wall", keys, []);
    Look::of(|key| entity.properties.get(key), rules)
}

fn fog(rules: GameRules, text: &str) -> Option<Fog> {
    Atmosphere::of(|key| (key == "fog").then_some(text), rules, Space { units_per_meter: 1.0 }).fog
}

#[test]
fn alpha_is_read_as_quakes_ports_read_it() {
    for (text, opacity) in [("0.5", 128), ("0", 255), ("1", 255), ("30", 255), ("1e-7", 0), ("-1", 0), ("nan", 255)] {
        assert_eq!(look(Quake, &[("alpha", text)]), Look { opacity, ..Look::default() }, "{text}");
    }
}

#[test]
fn each_game_has_its_own_render_modes() {
    let (white, red) = ([255; 3], [255, 0, 0]);
    let cases = [
        (HalfLife, "0", 255, white, Blend::Mix, false),
        (HalfLife, "1", 100, red, Blend::Fill, true),
        (HalfLife, "2", 100, white, Blend::Mix, true),
        (HalfLife, "4", 255, white, Blend::Mix, false),
        (HalfLife, "5", 100, white, Blend::Add, true),
        (Hammerite, "2", 100, white, Blend::Mix, false),
        (Source, "0", 255, red, Blend::Mix, false),
        (Source, "1", 100, red, Blend::Mix, false),
        (Source, "4", 100, red, Blend::Mix, false),
        (Source, "9", 100, red, Blend::Add, true),
        (Source, "10", 0, red, Blend::Mix, false),
    ];
    for (rules, mode, opacity, tint, blend, is_unlit) in cases {
        let keys = [("rendermode", mode), ("renderamt", "100"), ("rendercolor", "255 0 0")];
        assert_eq!(look(rules, &keys), Look { opacity, tint, blend, is_unlit }, "{rules:?} {mode}");
    }
    assert!(look(HalfLife, &[("rendermode", "4")]).is_invisible());
    assert!(look(Source, &[("rendermode", "2")]).is_plain());
}

#[test]
fn fog_is_as_thick_as_in_its_game() {
    // Fog as bright as a dim wall mixes in the same way in linear light.
    let share = |Fog { begin, end, curve, max_density, .. }: Fog, distance: f32| {
        let step = ((distance - begin) / (end - begin)).clamp(0.0, 1.0);
        (step * step * (3.0 - 2.0 * step)).powf(curve) * max_density
    };
    let linear = Fog::linear(glam::Vec3::splat(0.2), 500.0, 2500.0, 0.5).unwrap();
    for distance in (0..40).map(|step| step as f32 * 100.0) {
        let cases = [
            (fog(Quake, "0.05 0.2 0.2 0.2").unwrap(), 1.0 - (-(0.05 / 64.0 * distance).powi(2)).exp()),
            (fog(Quake3, "0.2 0.2 0.2 0.2 1 300").unwrap(), 1.0 - (-0.0008 * (distance - 300.0).max(0.0)).exp()),
            (linear, ((distance - 500.0) / 2000.0).clamp(0.0, 1.0) * 0.5),
        ];
        for (fog, expected) in cases {
            assert!((share(fog, distance) - expected).abs() < 0.09, "{fog:?} at {distance}");
        }
    }
}

#[test]
fn any_fog_key_gives_finite_fog_or_none() {
    assert_eq!(["", "0", "-1 1 1 1", "thick"].map(|text| fog(Quake, text)), [None; 4]);
    for text in ["1e300", "1e-44 1e300 -5 0", "1 0 0 0 1e300 1e300", "1 1 1 1 1 -1e300", "1e-44 1 1 1 1 -1e300"] {
        for Fog { colour, begin, end, curve, max_density, .. } in [Quake, Quake3].iter().filter_map(|&it| fog(it, text))
        {
            assert!(colour.is_finite() && begin < end && (end * curve * max_density).is_finite(), "{text}");
        }
    }
}
