//! Rays through a level's triangles and walls, in map space. It shares no search with the builder.

use glam::DVec3;
use hammerite_map::{Dialect, Face, GroupStates};
use hammerite_world::rules::{Draw, Traits};
use hammerite_world::{Bounds, Solid, SurfaceKey};

use crate::level::Level;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub from: DVec3,
    /// Of length 1.
    pub direction: DVec3,
}

enum Tree<T> {
    Leaf(Vec<T>),
    Fork(Box<[(Bounds, Tree<T>); 2]>),
}

impl<T> Tree<T> {
    fn new(mut items: Vec<(Bounds, T)>) -> Self {
        if items.len() <= 16 {
            return Self::Leaf(items.into_iter().map(|(_, item)| item).collect());
        }
        let spread: Bounds = items.iter().step_by(items.len() / 8).map(|(bounds, _)| bounds.centre()).collect();
        let (axis, middle) = ((spread.max - spread.min).max_position(), items.len() / 2);
        items.select_nth_unstable_by(middle, |a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
        let all = |half: &[(Bounds, T)]| half.iter().map(|item| item.0).fold(Bounds::default(), Bounds::union);
        Self::Fork(Box::new([items.split_off(middle), items].map(|half| (all(&half).grown(1.0), Self::new(half)))))
    }

    fn along(&self, ray: Ray, length: f64, visit: &mut impl FnMut(&T)) {
        match self {
            Self::Leaf(items) => items.iter().for_each(visit),
            Self::Fork(halves) => {
                for (bounds, half) in &**halves {
                    let (a, b) = ((bounds.min - ray.from) / ray.direction, (bounds.max - ray.from) / ray.direction);
                    if a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length) {
                        half.along(ray, length, visit);
                    }
                }
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f64,
    /// The cosine between the ray and the surface's normal.
    pub facing: f64,
    pub surface_key: SurfaceKey,
    pub is_opaque: bool,
}

pub struct Mesh(Tree<([DVec3; 3], SurfaceKey, bool)>);

impl Mesh {
    /// Sky with no image is not drawn.
    pub fn new(level: &Level) -> Self {
        let item = |(corners, surface_key): ([DVec3; 3], SurfaceKey)| {
            let (material_key, info) =
                (surface_key.material_key, &level.context.textures.infos[surface_key.material_key.texture]);
            let is_opaque = matches!(material_key.draw, Draw::Opaque | Draw::Sky)
                && material_key.opacity == 100
                && !info.see_through;
            (material_key.draw != Draw::Sky || info.has_image)
                .then(|| (corners.into_iter().collect(), (corners, surface_key, is_opaque)))
        };
        Self(Tree::new(level.triangles_with_keys().filter_map(item).collect()))
    }

    /// Returns the hits on every triangle that faces the ray, nearest first.
    pub fn hits(&self, ray: Ray) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.0.along(ray, f64::INFINITY, &mut |&(corners, surface_key, is_opaque)| {
            let [a, b, c] = corners.map(|corner| corner - ray.from);
            if [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(ray.direction) >= 0.0) {
                let normal = (b - a).cross(c - a).normalize();
                let facing = normal.dot(ray.direction);
                let distance = normal.dot(a) / facing;
                hits.extend((distance > 0.0).then_some(Hit { distance, facing, surface_key, is_opaque }));
            }
        });
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        hits
    }
}

/// Where a ray enters and leaves a wall.
#[derive(Clone, Copy, Debug)]
pub struct Passage {
    pub entry: f64,
    pub exit: f64,
    pub enters_sky: bool,
}

/// The brushes that may hide what is in them, each with whether its faces are sky.
pub struct Walls(Tree<(Solid, Vec<bool>)>);

impl Walls {
    pub fn new(level: &Level) -> Self {
        let (textures, states) = (&level.context.textures, GroupStates::new(&level.document));
        let traits = |face: &Face| {
            let info = &textures.infos[textures.id(&face.texture)];
            let flags = face.flags.filter(|_| level.document.dialect != Dialect::Quake3);
            let traits = flags.map_or(info.traits, |flags| info.traits.with_flags(flags).0);
            Traits { hides: traits.hides && !info.see_through && face.displacement.is_none(), ..traits }
        };
        let mut walls = Vec::new();
        for member in level.models.iter().flat_map(|model| &model.geometry.members).filter(|member| member.hides) {
            for brush in member.entity.brushes.iter().filter(|it| !states.of_part(member.entity.state, it.state).omit) {
                let Ok(solid) = Solid::new(brush) else { continue };
                let sides: Vec<Traits> = solid.polygons.iter().map(|it| traits(&brush.faces[it.face])).collect();
                if sides.iter().all(|side| side.hides) {
                    walls.push((solid.bounds, (solid, sides.iter().map(|side| side.draw == Draw::Sky).collect())));
                }
            }
        }
        Self(Tree::new(walls))
    }

    /// Whether `point` is inside a wall, or within `margin` of one.
    pub fn hold(&self, point: DVec3, margin: f64) -> bool {
        let mut is_held = false;
        self.0.along(Ray { from: point, direction: DVec3::ONE.normalize() }, 0.0, &mut |(solid, _)| {
            is_held |= solid.polygons.iter().all(|polygon| polygon.plane.height(point) <= margin);
        });
        is_held
    }

    /// Returns the first wall that the ray passes through, with the walls grown by `margin`.
    pub fn passage(&self, ray: Ray, margin: f64) -> Option<Passage> {
        let mut first: Option<Passage> = None;
        self.0.along(ray, f64::INFINITY, &mut |(solid, skies)| {
            let mut own = Passage { entry: 0.0, exit: f64::INFINITY, enters_sky: false };
            for (polygon, &is_sky) in solid.polygons.iter().zip(skies) {
                let (height, facing) =
                    (polygon.plane.height(ray.from) - margin, -polygon.plane.normal.dot(ray.direction));
                if facing == 0.0 && height > 0.0 {
                    return;
                } else if facing < 0.0 {
                    own.exit = own.exit.min(height / facing);
                } else if facing > 0.0 && height / facing > own.entry {
                    (own.entry, own.enters_sky) = (height / facing, is_sky);
                }
            }
            if own.entry < own.exit && first.is_none_or(|first| own.entry < first.entry) {
                first = Some(own);
            }
        });
        first
    }
}
