//! Documents made in code.

use std::sync::Arc;

use glam::{DAffine3, DVec2, DVec3};
use hammerite_map::{Brush, Displacement, Document, Entity, Face, Patch, PatchPoint, Plane};

/// A metre each way, with its lowest corner at `metres` on the map's axes.
pub fn cube(metres: [f64; 3], texture: &str) -> Brush {
    let min = DVec3::from(metres) * 32.0;
    Brush::cuboid(min, min + 32.0, texture)
}

pub fn from_planes(planes: impl IntoIterator<Item = (DVec3, f64)>) -> Brush {
    let face = |(normal, distance): (DVec3, f64)| {
        Face::new(Plane { normal: normal.normalize(), distance }.to_points(), "wall".into())
    };
    Brush { faces: planes.into_iter().map(face).collect(), ..Brush::default() }
}

pub fn around(turns: f64) -> DVec3 {
    DVec2::from_angle(turns * std::f64::consts::TAU).extend(0.0)
}

/// Upright about the origin, 32 units to each side and to each end.
pub fn prism(sides: usize) -> Brush {
    let walls = (0..sides).map(|side| around(side as f64 / sides as f64));
    from_planes(walls.chain([DVec3::Z, DVec3::NEG_Z]).map(|normal| (normal, 32.0)))
}

pub fn moved(mut brush: Brush, transform: DAffine3) -> Brush {
    brush.transform(&transform);
    brush
}

pub fn patch(size: [usize; 2], position: impl Fn(usize, usize) -> [f64; 3]) -> Patch {
    let point = |index| {
        let (i, j) = (index / size[1], index % size[1]);
        PatchPoint { position: position(i, j).into(), uv: DVec2::new(i as f64, j as f64) / 2.0 }
    };
    let points = (0..size[0] * size[1]).map(point).collect();
    Patch { texture: "wall".into(), size, points, ..Patch::default() }
}

/// A cube whose top has `height` added at each row and column. Rows count along Y.
pub fn displaced(metres: [f64; 3], height: impl Fn(usize, usize) -> f64) -> Brush {
    let mut brush = cube(metres, "soil");
    brush.faces[5].displacement = Some(Box::new(Displacement {
        power: 2,
        start: DVec3::from(metres) * 32.0,
        offsets: (0..25).map(|index| DVec3::Z * height(index / 5, index % 5)).collect(),
        ..Displacement::default()
    }));
    brush
}

pub fn entity(classname: &str, keys: &[(&str, &str)], brushes: impl IntoIterator<Item = Brush>) -> Entity {
    let mut entity = Entity { brushes: brushes.into_iter().map(Arc::new).collect(), ..Entity::new(classname) };
    keys.iter().for_each(|&(key, value)| entity.properties.set(key, value));
    entity
}

pub fn document(entities: impl IntoIterator<Item = Entity>) -> Document {
    Document { entities: entities.into_iter().map(Arc::new).collect(), ..Document::default() }
}

pub fn world(keys: &[(&str, &str)], brushes: impl IntoIterator<Item = Brush>) -> Document {
    document([entity("worldspawn", keys, brushes)])
}

pub fn patches(patches: impl IntoIterator<Item = Patch>) -> Document {
    document([Entity { patches: patches.into_iter().map(Arc::new).collect(), ..Entity::new("worldspawn") }])
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 1e-4, "{found} is not {expected}");
}

pub fn cuboid(min: [i32; 3], max: [i32; 3], texture: &str) -> Brush {
    Brush::cuboid(min.map(f64::from).into(), max.map(f64::from).into(), texture)
}

/// Six walls, 16 units thick, that stand `half` units from the origin: first towards -X, then +X, and so on.
pub fn room(half: i32) -> Vec<Brush> {
    let wall = |side: usize| {
        let (mut min, mut max) = ([-half - 16; 3], [half + 16; 3]);
        (min[side / 2], max[side / 2]) = [(-half - 16, -half), (half, half + 16)][side % 2];
        cuboid(min, max, "wall")
    };
    (0..6).map(wall).collect()
}

/// A world with a light at each of `origins`.
pub fn lit(brushes: impl IntoIterator<Item = Brush>, origins: &[&str]) -> Document {
    let lights = origins.iter().map(|origin| entity("light", &[("origin", origin)], []));
    document([entity("worldspawn", &[], brushes)].into_iter().chain(lights))
}
