//! Finds what an author points at. It knows every brush whole, whether that is drawn or not.

use std::collections::BTreeSet;

use glam::DVec3;
use hammerite_map::{GroupStates, Plane, State};
use hammerite_world::rules::{Draw, Rules};
use hammerite_world::{Bounds, PickShape};
use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::locks::{ClassKey, Locks};
use crate::selection::Members;
use crate::{Dirty, Draft, EntityId, LiveDocument, Object, Order, Part, PartId};

/// How many items are drawn in one batch. An edit has its items' whole batches drawn again.
const BATCH_SIZE: usize = 64;

/// A brush, a patch, or the box of a point entity.
pub struct Item {
    /// This is kept beside the other items' bounds, so that a ray passes most items without following a pointer.
    pub bounds: Bounds,
    pub object: Object,
    pub entity: EntityId,
    pub shape: Box<PickShape>,
    /// Whether none of its faces is drawn.
    pub is_tool: bool,
    /// That of its entity.
    pub class: ClassKey,
    /// The index of its batch, which stays the same when the item is edited.
    batch: usize,
    /// Its entity's order and its own.
    order: (Order, Order),
    /// Its own state, combined with its entity's.
    state: State,
}

/// What may be picked. A hidden object never is.
#[derive(Clone, Copy, Debug, Default)]
pub struct Filter {
    pub tools: bool,
    pub points: bool,
    pub locked: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    pub object: Object,
    /// The index of the face, if the object is a brush.
    pub face: usize,
    pub point: DVec3,
    pub normal: DVec3,
}

#[derive(Default)]
pub struct Scene {
    items: IndexMap<Object, Item, FxBuildHasher>,
    states: GroupStates,
    locks: Locks,
    batches: Vec<Vec<Object>>,
    batches_with_room: BTreeSet<usize>,
    /// The batches that have changed since [`Self::take_changed_batches`].
    changed_batches: BTreeSet<usize>,
}

fn crosses(bounds: Bounds, origin: DVec3, inverse_direction: DVec3) -> bool {
    let (a, b) = ((bounds.min - origin) * inverse_direction, (bounds.max - origin) * inverse_direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element() && !bounds.is_empty()
}

/// `None` for a connection, or for a part that is gone.
fn part_item(document: &LiveDocument, id: PartId, rules: &Rules) -> Option<Item> {
    let record = document.part(id)?;
    let (shape, is_tool) = match &record.part {
        Part::Brush(brush) => {
            let is_tool = brush.faces.iter().all(|face| rules.traits(&face.texture).draw == Draw::Hidden);
            (PickShape::of_brush(brush), is_tool)
        }
        Part::Patch(patch) => (PickShape::of_patch(patch), false),
        Part::Connection(_) => return None,
    };
    Some(Item {
        bounds: shape.bounds,
        object: Object::Part(id),
        entity: record.entity,
        shape: shape.into(),
        is_tool,
        class: ClassKey::of(document.entity(record.entity)?.classname()),
        batch: 0,
        order: (document.entity_order(record.entity)?, record.order),
        state: record.part.state().within(document.entity(record.entity)?.state),
    })
}

/// `None` unless it is a point entity.
fn point_item(document: &LiveDocument, id: EntityId, box_of: &mut impl FnMut(EntityId) -> Bounds) -> Option<Item> {
    let data = document.entity(id).filter(|data| !data.has_geometry() && Some(id) != document.world())?;
    let shape = PickShape::of_box(box_of(id));
    Some(Item {
        bounds: shape.bounds,
        object: Object::Entity(id),
        entity: id,
        shape: shape.into(),
        is_tool: false,
        class: ClassKey::of(data.classname()),
        batch: 0,
        order: (document.entity_order(id)?, 0),
        state: data.state,
    })
}

impl Scene {
    /// `box_of` gives the box of a point entity.
    pub fn new(document: &LiveDocument, rules: &Rules, box_of: impl FnMut(EntityId) -> Bounds) -> Self {
        let objects = |(id, _)| document.all_part_ids(id).map(Object::Part).chain([Object::Entity(id)]);
        let everything = Dirty { ids: document.entities().flat_map(objects).collect(), groups: true };
        let mut scene = Self::default();
        scene.update(document, &everything, rules, box_of);
        scene
    }

    /// Catches up with the document. It looks only at the `dirty` objects.
    pub fn update(
        &mut self,
        document: &LiveDocument,
        dirty: &Dirty<Object>,
        rules: &Rules,
        mut box_of: impl FnMut(EntityId) -> Bounds,
    ) {
        let mut parts = Vec::new();
        for &object in &dirty.ids {
            match object {
                Object::Entity(id) => self.replace(object, point_item(document, id, &mut box_of)),
                Object::Part(id) => parts.push(id),
                Object::Face(..) | Object::Group(_) => {}
            }
        }
        let items: Vec<_> = parts.par_iter().with_min_len(64).map(|&id| part_item(document, id, rules)).collect();
        for (id, item) in parts.into_iter().zip(items) {
            self.replace(Object::Part(id), item);
        }
        if dirty.groups {
            self.update_groups(document);
        }
    }

    /// Asks for the box of every point entity again, as a node may have moved or changed its size.
    pub fn update_boxes(&mut self, document: &LiveDocument, mut box_of: impl FnMut(EntityId) -> Bounds) {
        for (id, _) in document.entities() {
            let item = point_item(document, id, &mut box_of);
            if item.as_ref().map(|item| item.bounds) != self.get(Object::Entity(id)).map(|item| item.bounds) {
                self.replace(Object::Entity(id), item);
            }
        }
    }

    fn replace(&mut self, object: Object, item: Option<Item>) {
        let batch = match (self.get(object).map(|former| former.batch), item) {
            (former_batch, Some(item)) => {
                let batch = former_batch.unwrap_or_else(|| self.add_to_batch(object));
                self.items.insert(object, Item { batch, ..item });
                batch
            }
            (Some(batch), None) => {
                self.items.swap_remove(&object);
                self.batches[batch].retain(|&other| other != object);
                self.batches_with_room.insert(batch);
                batch
            }
            (None, None) => return,
        };
        self.changed_batches.insert(batch);
    }

    fn add_to_batch(&mut self, object: Object) -> usize {
        let batch = self.batches_with_room.pop_first().unwrap_or_else(|| {
            self.batches.push(Vec::new());
            self.batches.len() - 1
        });
        self.batches[batch].push(object);
        if self.batches[batch].len() < BATCH_SIZE {
            self.batches_with_room.insert(batch);
        }
        batch
    }

    fn update_groups(&mut self, document: &LiveDocument) {
        let states = GroupStates::new(&document.world_and_groups());
        if states != self.states {
            self.states = states;
            self.changed_batches.extend(0..self.batches.len());
        }
        self.locks = Locks::new(&Draft::new(document));
    }

    pub fn batch_count(&self) -> usize {
        self.batches.len()
    }

    /// The items of one batch that `filter` lets through.
    pub fn batch(&self, index: usize, filter: Filter) -> impl Iterator<Item = &Item> {
        let objects = self.batches.get(index).into_iter().flatten();
        objects.filter_map(|&object| self.get(object)).filter(move |item| self.lets_through(filter, item))
    }

    pub fn take_changed_batches(&mut self) -> BTreeSet<usize> {
        std::mem::take(&mut self.changed_batches)
    }

    pub fn get(&self, object: Object) -> Option<&Item> {
        self.items.get(&object)
    }

    /// The items of the members. Each comes with the index of a face if only that face is meant.
    pub fn items_of(&self, document: &LiveDocument, members: &Members) -> Vec<(&Item, Option<usize>)> {
        let of_entity = |&id: &EntityId| document.all_part_ids(id).map(Object::Part).chain([Object::Entity(id)]);
        let whole = members.entities.iter().flat_map(of_entity).chain(members.parts.iter().copied().map(Object::Part));
        let faces = members.faces.iter().map(|&(brush, face)| (Object::Part(brush), Some(face)));
        let all = whole.map(|object| (object, None)).chain(faces);
        all.filter_map(|(object, face)| Some((self.get(object)?, face))).collect()
    }

    pub fn bounds_of(&self, document: &LiveDocument, members: &Members) -> Bounds {
        let bounds = |(item, face): (&Item, Option<usize>)| match face {
            Some(_) => item.shape.edges(face).concat().into_iter().collect(),
            None => item.bounds,
        };
        self.items_of(document, members).into_iter().map(bounds).fold(Bounds::default(), Bounds::union)
    }

    /// An item's state, with all that it inherits from its groups.
    pub fn state(&self, item: &Item) -> State {
        self.states.of_part(State::default(), item.state)
    }

    /// The items that `filter` lets through and `is_near` accepts, in no fixed order. `is_near` is asked first.
    pub fn items(&self, filter: Filter, is_near: impl Fn(&Item) -> bool) -> impl Iterator<Item = &Item> {
        self.items.values().filter(move |item| is_near(item) && self.lets_through(filter, item))
    }

    /// Every item, hidden or not, in no fixed order.
    pub fn all_items(&self) -> impl Iterator<Item = &Item> {
        self.items.values()
    }

    pub fn lets_through(&self, filter: Filter, item: &Item) -> bool {
        let state = self.state(item);
        !state.hidden
            && (filter.tools || !item.is_tool)
            && (filter.points || !matches!(item.object, Object::Entity(_)))
            && (filter.locked || !self.locks.holds(state.group, item.class))
    }

    /// The objects that `filter` lets through and that are wanted, in the map's order.
    pub fn objects(&self, filter: Filter, is_wanted: impl Fn(&Item) -> bool) -> Vec<Object> {
        in_map_order(self.items(filter, is_wanted))
    }

    /// The brushes and patches that have no usable shape, hidden or not, in the map's order.
    pub fn broken_parts(&self) -> Vec<Object> {
        in_map_order(
            self.items.values().filter(|item| item.bounds.is_empty() && matches!(item.object, Object::Part(_))),
        )
    }

    /// The first object that a ray meets. A view that shows only edges `prefers_small`: it takes the smallest instead.
    pub fn pick(&self, origin: DVec3, direction: DVec3, filter: Filter, prefers_small: bool) -> Option<RayHit> {
        self.pick_all(origin, direction, filter, prefers_small).first().copied()
    }

    /// Every object that a ray meets, in the order in which [`Self::pick`] prefers them.
    pub fn pick_all(&self, origin: DVec3, direction: DVec3, filter: Filter, prefers_small: bool) -> Vec<RayHit> {
        let Some(direction) = direction.try_normalize().filter(|_| origin.is_finite()) else { return Vec::new() };
        let inverse = direction.map(|part| if part == 0.0 { 1e30 } else { part.recip() });
        // The bounds are grown for a ray that runs along a side.
        let near = self.items(filter, |item| crosses(item.bounds.grown(1e-3), origin, inverse));
        let hits = near.filter_map(|item| {
            let (distance, face, normal) = item.shape.cast_ray(origin, direction)?;
            let size = item.bounds.max - item.bounds.min;
            let area = DVec3::new(size.y * size.z, size.z * size.x, size.x * size.y).dot(direction.abs());
            let rank = if prefers_small { (area, distance, item.order) } else { (distance, area, item.order) };
            Some((rank, RayHit { object: item.object, face, point: origin + direction * distance, normal }))
        });
        let mut hits: Vec<_> = hits.collect();
        hits.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        hits.into_iter().map(|(_, hit)| hit).collect()
    }

    /// All that is wholly behind every one of `planes`, in the map's order.
    pub fn within(&self, planes: &[Plane], filter: Filter) -> Vec<Object> {
        self.objects(filter, |Item { bounds, shape, .. }| {
            let is_near = planes.iter().all(|plane| plane.height(bounds.centre()) <= bounds.min.distance(bounds.max));
            is_near && shape.is_behind(planes)
        })
    }
}

fn in_map_order<'a>(items: impl Iterator<Item = &'a Item>) -> Vec<Object> {
    let mut all: Vec<_> = items.map(|item| (item.order, item.object)).collect();
    all.sort_unstable();
    all.into_iter().map(|(_, object)| object).collect()
}
