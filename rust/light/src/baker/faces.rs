//! The faces of a scene, and how they differ from those of the scene before it.

use std::hash::Hasher;
use std::sync::Arc;

use glam::Vec3A;
use hammerite_world::{Faces as Chunk, Primitive, Space};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::Xxh3;

use super::face::{Face, LARGE, Role};
use super::tracer::{Triangle, TriangleInfo};
use crate::bounds::Bounds;
use crate::{Body, MAX_TEXELS, Material, Prop, Scene, Shadow, door_key, page};

/// A chunk or a prop is known by its address, which holds for as long as the scene that has it is kept.
type Address = (usize, Role);

#[derive(Clone, Copy)]
enum Part<'a> {
    Chunk(&'a Arc<Chunk>, Role),
    Prop(&'a Arc<Prop>, &'a [Material]),
}

impl Part<'_> {
    fn address(self) -> Address {
        match self {
            Self::Chunk(chunk, role) => (Arc::as_ptr(chunk).addr(), role),
            Self::Prop(prop, _) => (Arc::as_ptr(prop).addr(), Role { is_lit: true, casts_shadow: true, door: 0 }),
        }
    }

    fn faces(self, scene: &Scene, luxel: f64) -> Vec<Face> {
        match self {
            Self::Chunk(chunk, role) => chunk.drawn_faces().map(|it| Face::of_brush(&it, role, scene, luxel)).collect(),
            Self::Prop(prop, materials) => Face::of_prop(prop, materials, scene, luxel),
        }
    }
}

/// Returns the parts of each mesh. `doors` has the number of each door's key.
fn meshes<'a>(scene: &'a Scene, doors: &FxHashMap<u64, u32>) -> Vec<Vec<Part<'a>>> {
    let of_body = |body: &'a Body| {
        let (role, count) = (role(body, doors), if body.is_chunked { 1 } else { usize::MAX });
        body.drawing.faces.chunks(count).map(move |chunks| chunks.iter().map(|it| Part::Chunk(it, role)).collect())
    };
    let props = scene.props.iter().map(|(prop, materials)| vec![Part::Prop(prop, materials)]);
    scene.bodies.iter().flat_map(of_body).chain(props).collect()
}

fn role(body: &Body, doors: &FxHashMap<u64, u32>) -> Role {
    // A door whose number does not fit casts no shadow.
    let door = (body.shadow == Shadow::Door).then(|| u16::try_from(*doors.get(&door_key(&body.drawing.model))?).ok());
    Role {
        is_lit: body.is_lit,
        casts_shadow: body.shadow != Shadow::None && door != Some(None),
        door: door.flatten().unwrap_or(0),
    }
}

/// Whether the charts of a scene's brushes would fit with luxels of this size, in metres.
pub fn fits(scene: &Scene, luxel: f64) -> bool {
    let meshes = meshes(scene, &FxHashMap::default());
    let sizes = |parts: &Vec<Part>| {
        let chunks = parts.iter().filter(|part| matches!(part, Part::Chunk(..)));
        chunks.flat_map(|part| part.faces(scene, luxel)).filter_map(|face| Some(face.chart?.size)).collect()
    };
    are_within_limits(meshes.par_iter().map(sizes).collect::<Vec<_>>().iter().map(|sizes| (sizes, true)))
}

/// `meshes` has the chart sizes of each mesh, and whether it is yet to be tried on a page.
fn are_within_limits<'a>(mut meshes: impl Iterator<Item = (&'a Vec<glam::UVec2>, bool)>) -> bool {
    let mut texels = 0;
    meshes.all(|(sizes, is_new)| {
        texels += sizes.iter().map(|size| size.as_u64vec2().element_product()).sum::<u64>();
        texels <= MAX_TEXELS as u64 && (!is_new || page::pack(sizes).is_some())
    })
}

#[derive(Default)]
pub struct Faces {
    /// A face keeps its slot for as long as it lasts.
    slots: Vec<Option<Face>>,
    free: Vec<u32>,
    /// By its hash, each face's slot and how many parts have it.
    counts: FxHashMap<u64, (u32, u32)>,
    /// The hashes of each part's faces, and the sizes of its charts.
    parts: FxHashMap<Address, (Vec<u64>, Vec<glam::UVec2>)>,
    /// The hash and the bounds of each brush, curve and prop that casts a shadow.
    solids: FxHashMap<Address, (u64, Bounds)>,
}

/// What a new scene has changed.
#[derive(Default)]
pub struct Difference {
    /// The slots of the new faces.
    pub added: Vec<u32>,
    /// The faces that have gone, with the slots that they had.
    pub removed: Vec<(u32, Face)>,
    /// Boxes around everything that casts another shadow now.
    pub changes: Vec<Bounds>,
    /// The owners of the triangles that have gone.
    pub gone: FxHashSet<u64>,
    /// The undrawn sides of the new brushes.
    pub walls: Vec<Triangle>,
}

impl std::ops::Index<u32> for Faces {
    type Output = Face;

    fn index(&self, slot: u32) -> &Face {
        self.slots[slot as usize].as_ref().expect("only the slot of a face that lasts is kept")
    }
}

impl Faces {
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Face)> {
        (0..).zip(&self.slots).filter_map(|(slot, face)| Some((slot, face.as_ref()?)))
    }

    /// One more than the highest slot.
    pub fn end(&self) -> usize {
        self.slots.len()
    }

    /// The previous scene must still exist. If the charts are too large, it returns `None` and changes nothing.
    pub fn update(&mut self, scene: &Scene, doors: &FxHashMap<u64, u32>, luxel: f64) -> Option<Difference> {
        let meshes = meshes(scene, doors);
        let new_parts: Vec<Part> =
            meshes.iter().flatten().copied().filter(|it| !self.parts.contains_key(&it.address())).collect();
        let new: Vec<(Address, Vec<Face>)> =
            new_parts.par_iter().map(|it| (it.address(), it.faces(scene, luxel))).collect();
        let summary = |faces: &[Face]| {
            (
                faces.iter().map(|it| it.hash).collect(),
                faces.iter().filter_map(|it| Some(it.chart.as_ref()?.size)).collect(),
            )
        };
        let summaries: FxHashMap<Address, (Vec<u64>, Vec<_>)> =
            new.iter().map(|(it, faces)| (*it, summary(faces))).collect();
        let sizes = |parts: &Vec<Part>| {
            let known = parts.iter().filter_map(|it| summaries.get(&it.address()).or(self.parts.get(&it.address())));
            (
                known.flat_map(|(_, sizes)| sizes).copied().collect(),
                parts.iter().any(|it| summaries.contains_key(&it.address())),
            )
        };
        let sizes: Vec<(Vec<_>, bool)> = meshes.iter().map(sizes).collect();
        if !are_within_limits(sizes.iter().map(|(sizes, is_new)| (sizes, *is_new))) {
            return None;
        }

        let mut difference = self.update_solids(scene, doors);
        let mut seen = FxHashSet::default();
        for face in new.into_iter().filter(|(address, _)| seen.insert(*address)).flat_map(|(_, faces)| faces) {
            difference.added.extend(self.insert(face));
        }
        let present: FxHashSet<Address> = meshes.iter().flatten().map(|part| part.address()).collect();
        let mut gone: Vec<u64> =
            self.parts.extract_if(|it, _| !present.contains(it)).flat_map(|(_, it)| it.0).collect();
        gone.sort_unstable();
        difference.removed.extend(gone.into_iter().filter_map(|hash| self.remove(hash)));
        difference.gone.extend(difference.removed.iter().map(|(_, face)| face.hash));
        self.parts.extend(summaries);
        Some(difference)
    }

    /// Returns the face's slot, unless there is such a face already.
    fn insert(&mut self, face: Face) -> Option<u32> {
        if let Some((_, count)) = self.counts.get_mut(&face.hash) {
            *count += 1;
            return None;
        }
        let slot = self.free.pop().unwrap_or(self.slots.len() as u32);
        self.counts.insert(face.hash, (slot, 1));
        self.slots.resize_with(self.slots.len().max(slot as usize + 1), || None);
        self.slots[slot as usize] = Some(face);
        Some(slot)
    }

    fn remove(&mut self, hash: u64) -> Option<(u32, Face)> {
        let (slot, count) = self.counts.get_mut(&hash)?;
        *count -= 1;
        let slot = Some(*slot).filter(|_| *count == 0)?;
        self.counts.remove(&hash);
        self.free.push(slot);
        Some((slot, self.slots[slot as usize].take()?))
    }

    /// An edit cuts the polygons around it anew, so those do not tell how far it reaches. The brushes do.
    fn update_solids(&mut self, scene: &Scene, doors: &FxHashMap<u64, u32>) -> Difference {
        let (former, space, mut difference) =
            (std::mem::take(&mut self.solids), scene.context.space, Difference::default());
        let known: FxHashMap<u64, Bounds> = former.values().copied().collect();
        for body in &scene.bodies {
            let role = role(body, doors);
            for primitive in body.drawing.model.geometry.primitives().filter(|_| role.casts_shadow) {
                let address = (primitive.address(), role);
                let (hash, bounds) = former.get(&address).copied().unwrap_or_else(|| {
                    let (mut hasher, bounds) = (Xxh3::with_seed(role.door.into()), primitive.bounds());
                    primitive.hash_for_rays(&scene.context, &mut hasher);
                    (
                        hasher.finish(),
                        [bounds.min, bounds.max].map(|it| Vec3A::from(space.position(it))).into_iter().collect(),
                    )
                });
                self.solids.insert(address, (hash, bounds));
                if !known.contains_key(&hash) {
                    difference.changes.push(bounds);
                    difference.walls.extend(undrawn_walls(primitive, hash, role.door, space));
                }
            }
        }
        for (prop, materials) in scene.props.iter().filter(|(prop, _)| prop.casts_shadow) {
            let address = Part::Prop(prop, materials).address();
            let points = prop.mesh.surfaces.iter().flat_map(|surface| &surface.positions);
            let fresh = || (prop.key(), points.map(|&point| prop.transform.transform_point3a(point)).collect());
            let (hash, bounds) = former.get(&address).copied().unwrap_or_else(fresh);
            self.solids.insert(address, (hash, bounds));
            difference.changes.extend((!known.contains_key(&hash)).then_some(bounds));
        }
        let present: FxHashSet<u64> = self.solids.values().map(|&(hash, _)| hash).collect();
        for (hash, bounds) in known.into_iter().filter(|(hash, _)| !present.contains(hash)) {
            difference.gone.insert(hash);
            difference.changes.push(bounds);
        }
        difference
    }
}

fn undrawn_walls(primitive: Primitive, owner: u64, door: u16, space: Space) -> impl Iterator<Item = Triangle> {
    primitive.undrawn_walls().flat_map(move |wall| {
        // The wall is moved back, so that rays hit a coincident drawn face first.
        let position = move |corner| space.position(corner - wall.plane.normal * 0.05).into();
        let is_large = wall.winding.area() as f32 >= LARGE * (space.units_per_meter as f32).powi(2);
        let info = TriangleInfo { owner, door, is_large, ..TriangleInfo::default() };
        wall.winding.triangles().map(move |corners| (corners.map(position), info.clone()))
    })
}
