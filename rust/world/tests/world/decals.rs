//! Where decals go, and what they show there. Positions are in map units.

use glam::{DAffine3, DVec2, DVec3, Vec2};
use hammerite_map::{Brush, Document, Entity, GameRules, Projection};
use hammerite_world::{Decal, DecalMeshes, DecalReceiver, DrawnFace, Surface, project_decals};

use crate::level::Level;
use crate::shapes::{displaced, entity, world};

type Keys<'a> = &'a [(&'a str, &'a str)];

const SIZE: DVec2 = DVec2::new(32.0, 16.0);
const OVERLAY: Keys = &[
    ("BasisU", "0 1 0"),
    ("BasisV", "-1 0 0"),
    ("BasisNormal", "0 0 1"),
    ("BasisOrigin", "0 0 0"),
    ("StartV", "1"),
    ("EndV", "0"),
    ("uv0", "-24 -32 0"),
    ("uv1", "-24 32 0"),
    ("uv2", "24 32 0"),
    ("uv3", "24 -32 0"),
];

fn cuboid(min: [i32; 3], max: [i32; 3], texture: &str) -> Brush {
    Brush::cuboid(min.map(f64::from).into(), max.map(f64::from).into(), texture)
}

fn floor() -> Brush {
    cuboid([-128, -128, -2], [128, 128, 0], "wall")
}

fn decal(keys: Keys) -> Entity {
    entity("infodecal", &[&[("texture", "stain")], keys].concat(), [])
}

/// A lightmap UV is the x and y of its point.
fn project(document: Document, decals: &[Entity], rules: GameRules, max_cost: usize) -> Option<Vec<DecalMeshes>> {
    let level = Level::of(document);
    let receiver = |(model, built): (usize, &crate::level::Built)| DecalReceiver {
        chunks: built.drawing.faces.clone(),
        bounds: built.geometry.bounds,
        model,
        pivot: DVec3::ZERO,
    };
    let receivers: Vec<_> = level.models.iter().enumerate().map(receiver).collect();
    let decals: Vec<_> = decals.iter().map(|it| (Decal::of(it, rules).unwrap(), SIZE)).collect();
    let uv2s = |_, _, face: &DrawnFace| face.points.iter().map(|point| point.truncate().as_vec2()).collect();
    project_decals(&decals, &receivers, uv2s, &level.context, max_cost)
}

struct Painted(Vec<(usize, Surface)>);

impl Painted {
    fn by(rules: GameRules, document: Document, decal: Entity) -> Self {
        Self(project(document, &[decal], rules, usize::MAX).unwrap().remove(0).surfaces)
    }

    fn on(brushes: impl IntoIterator<Item = Brush>, keys: Keys) -> Self {
        Self::by(GameRules::Hammerite, world(&[], brushes), decal(keys))
    }

    fn vertices(&self) -> impl Iterator<Item = (DVec3, Vec2, Vec2)> {
        self.0.iter().flat_map(|(_, it)| {
            (0..it.positions.len())
                .map(|at| (crate::level::SPACE.map_position(it.positions[at]), it.uvs[at], it.uv2s[at]))
        })
    }

    /// The area that is seen from `direction`.
    fn area(&self, direction: DVec3) -> f64 {
        let of_surface = |(_, surface): &(usize, Surface)| {
            let point = |index: i32| crate::level::SPACE.map_position(surface.positions[index as usize]);
            let area = |&[a, b, c]: &[i32; 3]| (point(c) - point(a)).cross(point(b) - point(a)).dot(direction) / 2.0;
            surface.indices.as_chunks().0.iter().map(area).map(|area| area.max(0.0)).sum::<f64>()
        };
        self.0.iter().map(of_surface).sum::<f64>().round()
    }

    /// Where the image's top left corner is.
    fn corner(&self) -> [i32; 3] {
        self.vertices().find(|(_, uv, _)| uv.length() < 1e-4).unwrap().0.round().as_ivec3().into()
    }
}

#[test]
fn a_decal_lies_on_the_nearest_face_and_takes_its_lightmap_uvs() {
    let painted = Painted::on([floor()], &[("origin", "10 20 8")]);
    assert_eq!((painted.area(DVec3::Z), painted.area(DVec3::NEG_Z), painted.corner()), (512.0, 0.0, [-6, 28, 0]));
    assert!(
        painted.vertices().all(|(point, _, uv2)| point.z > 0.0 && point.truncate().as_vec2().abs_diff_eq(uv2, 1e-3))
    );
    assert!(Painted::on([floor()], &[("origin", "0 0 17")]).0.is_empty());
    for texture in ["*water", "sky1", "clip"] {
        assert!(Painted::on([cuboid([-64; 3], [64, 64, 0], texture)], &[]).0.is_empty(), "{texture}");
    }
}

#[test]
fn a_decal_is_cut_at_an_edge_and_goes_round_a_near_corner() {
    assert_eq!(Painted::on([floor()], &[("origin", "120 0 0")]).area(DVec3::Z), 24.0 * 16.0);
    let wall = || cuboid([-16, -128, 0], [0, 128, 128], "wall");
    assert_eq!(Painted::on([floor(), wall()], &[("origin", "3 0 0")]).area(DVec3::X), 32.0 * 8.0);
    assert_eq!(Painted::on([floor(), wall()], &[("origin", "8 0 0")]).area(DVec3::X), 0.0);
    assert_eq!(Painted::on([wall()], &[("origin", "0 0 64")]).corner(), [0, -16, 72]);
}

#[test]
fn a_decal_stays_on_one_model() {
    let mut document = world(&[], [floor()]);
    document.entities.push(entity("func_door", &[], [cuboid([0, -64, 0], [64, 64, 2], "wall")]).into());
    let painted = Painted::by(GameRules::Hammerite, document, decal(&[("origin", "8 0 2")]));
    assert_eq!(painted.0.iter().map(|(receiver, _)| *receiver).collect::<Vec<_>>(), [1]);
}

#[test]
fn a_decal_is_scaled_and_turned_by_its_keys_and_in_half_life_by_its_face() {
    assert_eq!(Painted::on([floor()], &[("texture_scale", "2"), ("texture_angle", "90")]).corner(), [16, 32, 0]);
    let mut brush = floor();
    brush.faces[5].projection = Projection::Standard { offset: DVec2::ZERO, rotation: 180.0, scale: DVec2::splat(0.5) };
    let corner = |rules| Painted::by(rules, world(&[], [brush.clone()]), decal(&[])).corner();
    assert_eq!([corner(GameRules::HalfLife), corner(GameRules::Source)], [[8, -4, 0], [-16, 8, 0]]);
}

#[test]
fn an_overlay_has_its_corners_whatever_their_shape() {
    let painted = Painted::on([floor()], OVERLAY);
    assert_eq!((painted.area(DVec3::Z), painted.corner()), (48.0 * 64.0, [-32, -24, 0]));
    for (corner, area) in [("0 32 0", 36.0 * 64.0), ("-12 -16 0", 768.0)] {
        assert_eq!(Painted::on([floor()], &[OVERLAY, &[("uv2", corner)]].concat()).area(DVec3::Z), area, "{corner}");
    }
}

#[test]
fn an_overlay_leaves_its_plane_only_if_it_has_several_sides() {
    let steps = || [floor(), cuboid([0, -128, 0], [128, 128, 8], "wall"), cuboid([-128; 3], [128, 128, -120], "wall")];
    let area = |sides| Painted::on(steps(), &[OVERLAY, &[("sides", sides)]].concat()).area(DVec3::Z);
    assert_eq!([area("1"), area("1 2")], [48.0 * 32.0, 48.0 * 64.0]);
}

#[test]
fn decals_follow_a_displacement() {
    let hill = || [displaced([0.0; 3], |row, _| 40.0 + row as f64 * 2.0)];
    assert_eq!(Painted::on(hill(), &[OVERLAY, &[("origin", "16 16 32")]].concat()).area(DVec3::Z), 32.0 * 32.0);
    let painted = Painted::on(hill(), &[("origin", "16 16 76"), ("texture_scale", "0.5")]);
    assert_eq!(painted.area(DVec3::new(0.0, -1.0, 4.0).normalize()), 128.0);
}

#[test]
fn an_overlay_turns_with_its_instance() {
    let mut overlay = decal(OVERLAY);
    overlay.transform_keys(
        &(DAffine3::from_translation(DVec3::X * 8.0) * DAffine3::from_rotation_z(90f64.to_radians())),
        false,
    );
    assert_eq!(Painted::by(GameRules::Source, world(&[], [floor()]), overlay).corner(), [32, -32, 0]);
}

#[test]
fn too_many_decals_are_refused_and_wild_keys_give_finite_meshes() {
    let many = vec![decal(&[]); 10];
    let fits = |max_cost| project(world(&[], [floor()]), &many, GameRules::Hammerite, max_cost).is_some();
    assert!(fits(40) && !fits(39));
    for key in ["texture_scale", "texture_angle", "origin", "BasisU", "BasisOrigin", "uv1", "EndU"] {
        for value in ["1e300", "1e-300", "0 0 0", "1e300 1e300 -1e300", "1e6 1e6 1e6", "1e-300 0 0"] {
            for keys in [&[][..], OVERLAY] {
                let painted = Painted::on([floor()], &[keys, &[(key, value)]].concat());
                assert!(painted.vertices().all(|(point, uv, _)| point.is_finite() && uv.is_finite()), "{key} {value}");
            }
        }
    }
}
