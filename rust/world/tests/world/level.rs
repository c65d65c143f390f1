//! A whole map built with fallback entities, and the measurements that tests take of it.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use hammerite_map::files::{Disk, Finder};
use hammerite_map::material::Shaders;
use hammerite_map::{Document, Entity, GroupStates, Message, Read, Warnings, instance};
use hammerite_world::rules::Rules;
use hammerite_world::*;

pub const SPACE: Space = Space { units_per_meter: 32.0 };

pub const WORLD: ModelOptions = ModelOptions {
    drawn: true,
    collision: Collision::Convex,
    pivot: Pivot::MapOrigin,
    occludes: false,
    is_trigger: false,
};

pub fn repository() -> PathBuf {
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into()));
    package.ancestors().nth(2).unwrap().to_owned()
}

/// A model, with all of its chunks together.
pub struct Built {
    pub drawing: Arc<Drawing>,
    pub surfaces: Vec<Surface>,
    pub colliders: Vec<Collider>,
    pub occluder: Option<Occluder>,
}

impl std::ops::Deref for Built {
    type Target = Model;

    fn deref(&self) -> &Model {
        &self.drawing.model
    }
}

impl Built {
    pub fn new(drawing: Drawing, context: &Context) -> Self {
        let colliders = drawing.model.chunks.iter().flat_map(|chunk| chunk.colliders.iter().cloned()).collect();
        let (surfaces, occluder) = (drawing.surfaces(&drawing.faces, context), drawing.occluder(context));
        Self { drawing: Arc::new(drawing), surfaces, colliders, occluder }
    }
}

pub struct Level {
    pub document: Document,
    /// The world first.
    pub models: Vec<Built>,
    pub context: Context,
    pub points: Vec<Arc<Entity>>,
    pub warnings: Vec<String>,
}

/// A drawn vertex, in Godot's space.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    pub uv: Vec2,
}

impl Level {
    pub fn load(path: &str) -> Result<Self, Message> {
        Self::build(hammerite_map::read(&Disk, path)?, path, &BuildOptions::default(), WORLD)
    }

    pub fn build(read: Read, path: &str, options: &BuildOptions, world: ModelOptions) -> Result<Self, Message> {
        Self::build_with_shaders(read, path, options, world, &Shaders::default())
    }

    pub fn build_with_shaders(
        read: Read,
        path: &str,
        options: &BuildOptions,
        world: ModelOptions,
        shaders: &Shaders,
    ) -> Result<Self, Message> {
        let Read { document, mut warnings } = read;
        let entities = built_entities(&document, path, &mut warnings)?;
        let (rules, mut textures, mut points) = (Rules::standard(), Textures::default(), Vec::new());
        let mut inputs = vec![ModelInput { members: Vec::new(), options: world, previous: None }];
        for entity in entities {
            textures.collect(&entity, true, &rules);
            match Role::fallback(&entity) {
                Role::Point => points.push(entity),
                role @ Role::World { .. } => inputs[0].members.push(Member::new(entity, role)),
                role @ Role::Model(options) => {
                    inputs.push(ModelInput { members: vec![Member::new(entity, role)], options, previous: None })
                }
            }
        }
        // These values stand in for the result of the texture search.
        for info in &mut textures.infos {
            (info.see_through, info.has_image) =
                (&*info.name == "glass", info.name.starts_with("sky") && &*info.name != "sky");
        }
        textures.define_new(&rules, |name| shaders.get(name, &mut warnings).map(Arc::new));
        let context = Context::new(&document, textures, options.clone(), SPACE);
        let models = build(inputs, &context, &mut warnings)?;
        let draw =
            |(index, model)| Built::new(Drawing::new(model, (index == 0).then_some(&points), &context), &context);
        let models: Vec<Built> = models.iter().enumerate().map(draw).collect();
        models.iter().for_each(|model| model.drawing.warn(&points, &mut warnings));
        Ok(Self { document, models, context, points, warnings: warnings.lines() })
    }

    pub fn of(document: Document) -> Self {
        Self::with(document, &BuildOptions::default(), WORLD)
    }

    pub fn with(document: Document, options: &BuildOptions, world: ModelOptions) -> Self {
        let level = Self::build(Read { document, warnings: Warnings::default() }, "", options, world).unwrap();
        level.assert_valid("");
        level
    }

    pub fn hiding(document: &Document, hidden_faces: HiddenFaces) -> Self {
        Self::with(document.clone(), &BuildOptions { hidden_faces, ..BuildOptions::default() }, WORLD)
    }

    /// In map space.
    pub fn triangles_with_keys(&self) -> impl Iterator<Item = ([DVec3; 3], SurfaceKey)> {
        self.drawn().flat_map(|(pivot, s)| {
            let corner = move |i: i32| SPACE.map_position(pivot) + SPACE.map_position(s.positions[i as usize]);
            s.indices.as_chunks().0.iter().map(move |corners| (corners.map(corner), s.surface_key))
        })
    }

    pub fn texture(&self, surface_key: SurfaceKey) -> &str {
        &self.context.textures.infos[surface_key.material_key.texture].name
    }

    /// Square map units.
    pub fn area_of(&self, texture: &str) -> f64 {
        let own = self.triangles_with_keys().filter(|&(_, surface_key)| self.texture(surface_key) == texture);
        own.map(|([a, b, c], _)| (b - a).cross(c - a).length() / 2.0).sum()
    }

    fn drawn(&self) -> impl Iterator<Item = (Vec3, &Surface)> {
        let surfaces = self.models.iter().flat_map(|model| model.surfaces.iter().map(|s| (pivot(model), s)));
        surfaces.filter(|(_, surface)| !surface.surface_key.shadow_only)
    }

    pub fn vertices(&self) -> impl Iterator<Item = Vertex> {
        self.drawn().flat_map(|(pivot, s)| {
            (0..s.positions.len()).map(move |i| Vertex {
                position: pivot + s.positions[i],
                normal: s.normals[i],
                uv: s.uvs[i],
            })
        })
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.drawn().flat_map(|(pivot, s)| {
            s.indices.as_chunks().0.iter().map(move |corners| corners.map(|i| pivot + s.positions[i as usize]))
        })
    }

    /// Square metres.
    pub fn drawn_area(&self) -> f64 {
        self.triangles().map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0).sum()
    }

    /// The first point of any collision shape on the way, in Godot's space.
    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let hulls = self.models.iter().flat_map(|m| m.colliders.iter().flat_map(|c| &c.hulls).map(|h| (pivot(m), h)));
        let triangles = hulls.flat_map(|(pivot, hull)| {
            shape_triangles(&hull.shape).into_iter().map(move |corners| corners.map(|c| c + pivot + hull.centre))
        });
        let fractions = triangles.filter_map(|corners| crossing(corners, from, to));
        fractions.min_by(f64::total_cmp).map(|fraction| from.lerp(to, fraction as f32))
    }

    /// Checks what Godot assumes about meshes and shapes.
    pub fn assert_valid(&self, name: &str) {
        for (_, surface) in self.drawn() {
            let count = surface.positions.len();
            assert_eq!([surface.normals.len(), surface.tangents.len(), surface.uvs.len()], [count; 3], "{name}");
            assert!(surface.blends.is_empty() || surface.blends.len() == count, "{name}");
            assert!(!surface.indices.is_empty() && surface.indices.len() % 3 == 0, "{name}");
            assert!(surface.indices.iter().all(|&i| (i as usize) < count), "{name}");
            assert!(surface.positions.iter().all(|p| p.is_finite()) && surface.uvs.iter().all(|p| p.is_finite()));
            for (normal, tangent) in surface.normals.iter().zip(&surface.tangents) {
                assert!(normal.is_normalized() && tangent.truncate().is_normalized(), "{name}: {normal} {tangent}");
                assert!(normal.dot(tangent.truncate()).abs() < 1e-3, "{name}: {normal} {tangent}");
            }
        }
        for collider in self.models.iter().flat_map(|model| &model.colliders) {
            assert!((1..=SHAPES_PER_BODY).contains(&collider.hulls.len()), "{name}");
            for hull in &collider.hulls {
                let is_valid = match &hull.shape {
                    HullShape::Box(size) => size.min_element() > 0.0,
                    HullShape::Convex(corners) => corners.len() >= 4,
                    HullShape::Triangles { corners, .. } => !corners.is_empty() && corners.len() % 3 == 0,
                };
                assert!(is_valid && hull.centre.is_finite(), "{name}: {hull:?}");
            }
        }
    }
}

pub fn pivot(model: &Model) -> Vec3 {
    SPACE.position(model.geometry.pivot)
}

/// Square and cubic metres, of every brush that encloses something.
pub fn area_and_volume(document: &Document) -> (f64, f64) {
    let solids = document.entities.iter().flat_map(|e| &e.brushes).filter_map(|brush| Solid::new(brush).ok());
    let (area, volume) = solids.fold((0.0, 0.0), |(area, volume), s| (area + s.area(), volume + s.volume()));
    (area / SPACE.units_per_meter.powi(2), volume / SPACE.units_per_meter.powi(3))
}

fn built_entities(document: &Document, path: &str, warnings: &mut Warnings) -> Result<Vec<Arc<Entity>>, Message> {
    let states = GroupStates::new(document);
    let kept = document.entities.iter().filter(|entity| !states.of_entity(entity).omit);
    let (instances, own): (Vec<_>, Vec<_>) = kept.partition(|entity| instance::is_instance(entity));
    let instances: Vec<&Entity> = instances.into_iter().map(|entity| &**entity).collect();
    let placed = instance::expand(&instances, &mut Finder::new(&Disk, path, &[], false), &[], warnings)?;
    Ok(own.into_iter().cloned().chain(placed.into_iter().flatten().map(Arc::new)).collect())
}

/// For a convex shape, every triangle of its corners: a ray from outside meets one on the hull first.
fn shape_triangles(shape: &HullShape) -> Vec<[Vec3; 3]> {
    let corners: Vec<Vec3> = match shape {
        HullShape::Triangles { corners, .. } => return corners.as_chunks().0.to_vec(),
        HullShape::Convex(corners) => corners.to_vec(),
        HullShape::Box(size) => {
            (0..8).map(|bits| *size * (Vec3::from([1, 2, 4].map(|bit| (bits & bit).min(1) as f32)) - 0.5)).collect()
        }
    };
    let triples = (0..corners.len()).flat_map(|a| (0..a).flat_map(move |b| (0..b).map(move |c| [a, b, c])));
    triples.map(|triple| triple.map(|i| corners[i])).collect()
}

/// How far along the segment it crosses the triangle, from 0 to 1.
fn crossing(corners: [Vec3; 3], from: Vec3, to: Vec3) -> Option<f64> {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3() - from.as_dvec3());
    let direction: DVec3 = (to - from).as_dvec3();
    let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(direction));
    let normal = (b - a).cross(c - a);
    let is_within = sides.iter().all(|&side| side >= -1e-9) || sides.iter().all(|&side| side <= 1e-9);
    let fraction = normal.dot(a) / normal.dot(direction);
    (is_within && normal.dot(direction).abs() > 1e-9 && (0.0..=1.0).contains(&fraction)).then_some(fraction)
}
