//! A face as the baker keeps it: one polygon, curve, or island of a prop.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use glam::{DVec3, Mat3A, Vec2, Vec3A};
use hammerite_map::material::Sides;
use hammerite_map::texture;
use hammerite_world::rules::Draw;
use hammerite_world::{DrawnFace, FaceLighting, FaceShape, Space};
use smallvec::SmallVec;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::luxels::Finish;
use super::tracer::{Triangle, TriangleInfo};
use crate::bounds::Bounds;
use crate::chart::Chart;
use crate::keys::shaders;
use crate::{Ambience, Mask, Material, Prop, Scene, colour};

/// A face smaller than this many square metres does not separate probes.
pub const LARGE: f32 = 0.5;
/// An emissive polygon up to this many square metres becomes a spotlight. Gather rays find the larger ones.
const LARGEST_LAMP: f32 = 4.0;
/// The minimum light on a liquid. Quake does not darken liquids at all.
const LIQUID_LIGHT: f32 = 0.5;
/// The grey that ericw-tools takes every texture for, unless it is told otherwise.
const GREY: f32 = 127.0 / 255.0;

/// What a body's faces have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Role {
    pub is_lit: bool,
    pub casts_shadow: bool,
    /// The number of its door, or 0.
    pub door: u16,
}

/// What makes a polygon a source of lamps.
#[derive(Clone, Copy, Default)]
pub struct Source {
    /// A hash of its texture's name, for the lights that name it.
    pub texture: u64,
    /// The emission of a polygon that is small enough to be one lamp.
    pub glow: Vec3A,
    /// The light that a Quake 2 face gives from each square unit, at a distance of one unit.
    pub surface_light: Vec3A,
    pub area_light: Option<AreaLight>,
}

/// The light of a Quake 3 shader's face.
#[derive(Clone, Copy)]
pub struct AreaLight {
    /// The light on a surface that sees nothing but the face.
    pub colour: Vec3A,
    /// As in the shader's [`Emission`](hammerite_map::material::Emission).
    pub backsplash: Vec2,
    pub is_two_sided: bool,
}

pub struct Face {
    /// It covers everything that affects the face's light or its shadow.
    pub hash: u64,
    /// In map space. A polygon's first `corners` points are its corners. Any other face has no corners.
    pub points: SmallVec<[DVec3; 6]>,
    pub corners: usize,
    /// The normal of a polygon's plane.
    pub flat: DVec3,
    /// One for each point, or none if it is shaded flat.
    pub normals: Vec<DVec3>,
    pub triangles: SmallVec<[[u32; 3]; 4]>,
    pub bounds: Bounds,
    /// `None` if it gets no light.
    pub chart: Option<Chart>,
    /// Metres.
    pub luxel: f32,
    pub finish: Finish,
    pub source: Source,
    pub is_sky: bool,
    /// `None` if rays pass through it.
    obstacle: Option<TriangleInfo>,
    /// The mask of a face with holes, and the UV of each point.
    holes: Option<(Arc<Mask>, Vec<Vec2>)>,
}

pub fn texture_hash(name: &str) -> u64 {
    xxh3_64(texture::key(name).as_bytes())
}

fn finish(material: &Material, lighting: FaceLighting, least: Vec3A, ambience: &Ambience) -> Finish {
    let texture = ambience.response.summed(material.albedo);
    let albedo = Vec3A::splat(GREY).lerp(texture, ambience.bounce.colour_share) * ambience.bounce.scale;
    let tint = Vec3A::from(lighting.minlight_colour.map(f32::from)) / 255.0;
    let own = Some(lighting.minlight() * ambience.minlight_unit).filter(|&own| own > ambience.minlight.max_element());
    Finish {
        albedo: if lighting.reflects { colour::pack(albedo.min(Vec3A::splat(4.0))) } else { 0 },
        minlight: colour::pack(own.map_or(ambience.minlight, |own| tint * own).max(least)),
        takes_dirt: lighting.takes_dirt && least == Vec3A::ZERO,
        takes_light: lighting.takes_light,
    }
}

impl Face {
    /// `luxel` is in metres.
    pub fn of_brush(drawn_face: &DrawnFace, role: Role, scene: &Scene, luxel: f64) -> Self {
        let (key, lighting, space) = (drawn_face.surface_key, drawn_face.lighting, scene.context.space);
        let (ambience, draw, grey) = (&scene.lights.ambience, key.material_key.draw, Material::default());
        let info = &scene.context.textures.infos[key.material_key.texture];
        let material = scene.materials.get(key.material_key.texture).unwrap_or(&grey);
        let (corners, flat) = match drawn_face.shape {
            FaceShape::Flat { plane, corners } => (corners, plane.normal),
            FaceShape::Curved { .. } => (0, DVec3::Z),
        };
        let area = area(&drawn_face.points, &drawn_face.triangles, space);
        let (is_sky, emission) = (draw == Draw::Sky, ambience.response.summed(material.emission));
        let is_lamp = corners > 0 && area <= LARGEST_LAMP;
        let is_thin = material.mask.is_some() || matches!(draw, Draw::CutOut | Draw::Liquid);
        let is_glass = info.see_through && material.mask.is_none();
        // Rays must be able to hit an emissive liquid, even though it then casts a shadow.
        let stops_rays = (key.casts_shadow && !is_glass) || is_sky || (emission != Vec3A::ZERO && !is_lamp);
        let [of_wall, of_sky, on_itself] = ambience.surface_light_units;
        let value = ambience.response.summed(material.albedo) * f32::from(lighting.surface_light);
        let least = (value * on_itself).max(Vec3A::splat(if draw == Draw::Liquid { LIQUID_LIGHT } else { 0.0 }));
        let uv = |point: usize| (drawn_face.uv(point) - drawn_face.uv(0).floor()).as_vec2();
        let face = Self {
            hash: 0,
            points: drawn_face.points.clone(),
            corners,
            flat,
            normals: drawn_face.normals.clone(),
            triangles: drawn_face.triangles.clone(),
            bounds: Bounds::default(),
            chart: (role.is_lit && drawn_face.takes_light())
                .then(|| Chart::new(drawn_face, luxel * space.units_per_meter)),
            luxel: (luxel * lighting.luxel_scale()) as f32,
            finish: finish(material, lighting, least, ambience),
            source: Source {
                texture: texture_hash(&info.name),
                glow: if is_lamp { emission } else { Vec3A::ZERO },
                surface_light: value * if is_sky { of_sky } else { of_wall },
                // The sky's is part of the ambience.
                area_light: info.definition.as_ref().filter(|it| !is_sky && it.light.surface_light > 0.0).map(|it| {
                    AreaLight {
                        colour: shaders::area_light(it, Some(material)),
                        backsplash: it.light.backsplash,
                        is_two_sided: it.paint.sides == Sides::Both,
                    }
                }),
            },
            is_sky,
            obstacle: (stops_rays && role.casts_shadow).then(|| TriangleInfo {
                door: role.door,
                is_sky,
                is_thin,
                is_large: !is_thin && area >= LARGE,
                emission: if is_lamp { Vec3A::ZERO } else { emission },
                ..TriangleInfo::default()
            }),
            holes: material.mask.clone().map(|mask| (mask, (0..drawn_face.points.len()).map(uv).collect())),
        };
        face.completed(space)
    }

    /// Returns a face for each island of a prop, or for each of its surfaces if it gets no light.
    pub fn of_prop(prop: &Prop, materials: &[Material], scene: &Scene, luxel: f64) -> Vec<Self> {
        let (space, grey, is_mirrored) =
            (scene.context.space, Material::default(), prop.transform.matrix3.determinant() < 0.0);
        let turn: Mat3A = prop.transform.matrix3.inverse().transpose();
        let face = |index: usize, vertices: &[u32], triangles: &[[u32; 3]], chart: Option<Chart>| {
            let (surface, material) = (&prop.mesh.surfaces[index], materials.get(index).unwrap_or(&grey));
            let vertices = || vertices.iter().map(|&vertex| vertex as usize);
            let place = |vertex: usize| prop.transform.transform_point3a(surface.positions[vertex]);
            let normal = |vertex: usize| Some((turn * surface.normals.get(vertex)?).normalize_or_zero());
            let face = Self {
                hash: 0,
                points: vertices().map(|vertex| space.map_position(place(vertex).into())).collect(),
                corners: 0,
                flat: DVec3::Z,
                normals: vertices().filter_map(normal).map(|normal| Space::map_direction(normal.into())).collect(),
                triangles: triangles.iter().map(|&[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }).collect(),
                bounds: Bounds::default(),
                chart,
                luxel: (luxel * prop.lighting.luxel_scale()) as f32
                    * prop.unwrapping.as_ref().map_or(1.0, |it| it.luxel_scale),
                finish: finish(material, prop.lighting, Vec3A::ZERO, &scene.lights.ambience),
                source: Source::default(),
                is_sky: false,
                obstacle: prop.casts_shadow.then(|| TriangleInfo {
                    is_thin: material.is_double_sided || material.mask.is_some(),
                    ..TriangleInfo::default()
                }),
                holes: material
                    .mask
                    .clone()
                    .filter(|_| !surface.uvs.is_empty())
                    .map(|mask| (mask, vertices().map(|vertex| surface.uvs[vertex]).collect())),
            };
            face.completed(space)
        };
        if prop.unwrapping.is_some() {
            return prop
                .charts()
                .map(|(it, chart)| face(it.surface, &it.vertices, &it.triangles, Some(chart)))
                .collect();
        }
        let whole = |(index, surface): (usize, &crate::PropSurface)| {
            face(index, &(0..surface.positions.len() as u32).collect::<Vec<_>>(), &surface.triangles, None)
        };
        prop.mesh.surfaces.iter().enumerate().map(whole).collect()
    }

    /// Works out the bounds and the hash.
    fn completed(self, space: Space) -> Self {
        let mut bytes: SmallVec<[u8; 512]> = SmallVec::new();
        let colours =
            [self.source.glow, self.source.surface_light, self.obstacle.as_ref().map_or(Vec3A::ZERO, |it| it.emission)];
        let uvs = self.holes.iter().flat_map(|(_, uvs)| uvs).map(|uv| uv.extend(0.0).as_dvec3());
        let colours = colours.into_iter().chain(self.source.area_light.map(|it| it.colour)).map(|it| it.as_dvec3());
        for vector in self.points.iter().chain(&self.normals).copied().chain(uvs).chain(colours) {
            bytes.extend_from_slice(vector.to_array().map(f64::to_le_bytes).as_flattened());
        }
        let mut hasher = Xxh3::new();
        let obstacle = self.obstacle.as_ref().map(|it| (it.door, it.is_thin, it.is_sky));
        (xxh3_64(&bytes), self.chart.as_ref().map(|it| it.key), self.finish, self.source.texture, obstacle)
            .hash(&mut hasher);
        let bounds = self.points.iter().map(|&point| Vec3A::from(space.position(point))).collect();
        Self { hash: hasher.finish(), bounds, ..self }
    }

    /// Returns the triangles that stop rays. `slot` is the face's number.
    pub fn obstacles(&self, slot: u32, space: Space) -> impl Iterator<Item = Triangle> {
        let triangles = self.obstacle.iter().flat_map(|info| self.triangles.iter().map(move |corners| (corners, info)));
        triangles.map(move |(corners, info)| {
            let corners = corners.map(|corner| corner as usize);
            let info = TriangleInfo {
                owner: self.hash,
                chart: self.chart.as_ref().map(|chart| (slot, corners.map(|corner| chart.coords[corner]))),
                mask: self
                    .holes
                    .as_ref()
                    .map(|(mask, uvs)| Box::new((mask.clone(), corners.map(|corner| uvs[corner])))),
                ..info.clone()
            };
            (corners.map(|corner| space.position(self.points[corner]).into()), info)
        })
    }

    /// Faces share luxels if they have the same sheet: flat ones on one plane do.
    pub fn sheet(&self) -> Option<u64> {
        let grid = self.chart.as_ref()?.grid.filter(|_| self.normals.is_empty());
        Some(grid.map_or(self.hash, |grid| grid.plane_key))
    }
}

/// Square metres.
pub fn area(points: &[DVec3], triangles: &[[u32; 3]], space: Space) -> f32 {
    let corners = triangles.iter().map(|corners| corners.map(|corner| points[corner as usize]));
    let area: f64 = corners.map(|[a, b, c]| (b - a).cross(c - a).length()).sum();
    (area / 2.0 / space.units_per_meter.powi(2)) as f32
}
