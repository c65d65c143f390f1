//! A level's baked light: making it, showing it and modulating it.

mod display;
mod handle;
mod scene;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3;
use godot::global::Error;
use godot::prelude::*;
use hammerite_light::{Bake, Mixer, Options, Progress};
use hammerite_map::files::fold;
use hammerite_map::{Budget, Cost, Message, Warnings};
use rustc_hash::FxHashMap;

use self::display::{Display, Prepared};
pub use self::handle::HammeriteBakedLight;
use self::scene::Snapshot;
use super::meshes::MeshMaker;
use super::visuals::Visuals;
use super::{Builder, Nodes, body_nodes};
use crate::document::Subscription;
use crate::engine::Failure;
use crate::engine::convert::alive;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::{self, name};
use crate::entity::HammeriteEntityComponent;
use hammerite_edit::EntityId;
use std::cell::RefCell;

/// No light is made brighter than this many times.
const MAX_MODULATION: f64 = 1024.0;

/// The layer of all the lights that were baked as steady.
const STEADY_LAYER: u16 = 0;

#[derive(Clone, Copy)]
struct BakedEntity {
    /// An index into the bake's records.
    record: usize,
    layer: u16,
}

struct Lighting {
    /// The meshes are unwrapped for this bake.
    bake: Arc<Bake>,
    mixer: Mixer,
    display: Display,
    /// The entities that are lights of the bake.
    entities: FxHashMap<EntityId, BakedEntity>,
    will_refresh: bool,
}

/// An entity, or else the name of a light group.
type HandleKey = (Option<EntityId>, String);

pub struct Light {
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    /// `None` while the level has no baked light.
    lighting: RefCell<Option<Lighting>>,
    handles: RefCell<HashMap<HandleKey, Gd<HammeriteBakedLight>>>,
    /// The level's fingerprint, from when it was last asked for until the next edit.
    fingerprint: Subscription<Option<u64>>,
}

impl Light {
    pub(super) fn new(nodes: Rc<Nodes>, builder: Rc<Builder>) -> Self {
        let fingerprint = nodes.context.store.subscribe(|fingerprint, _, _| *fingerprint = None);
        Self { nodes, builder, lighting: RefCell::default(), handles: RefCell::default(), fingerprint }
    }

    pub(super) fn bake(&self) -> Option<Arc<Bake>> {
        Some(self.lighting.borrow().as_ref()?.bake.clone())
    }

    /// The meshes that it makes show the light as it is now.
    pub(super) fn mesh_maker(&self) -> MeshMaker<'_> {
        let node = self.lighting.borrow().as_ref().and_then(|lighting| alive(&lighting.display.node));
        MeshMaker { nodes: &self.nodes, library: &self.builder.library, lightmap: node.map(|it| it.get_instance()) }
    }

    /// The level has caught up with edits, and may have other entities now.
    pub(super) fn note_update(&self) {
        self.fingerprint.take();
    }

    fn fingerprint(&self) -> u64 {
        let known = *self.fingerprint.lock();
        known.unwrap_or_else(|| {
            let (context, all) = (&self.nodes.context, Snapshot::all(&self.nodes));
            let fingerprint = scene::fingerprint(context, &all, &scene::lights(context, &all).0);
            *self.fingerprint.lock().insert(fingerprint)
        })
    }

    /// Takes the light out of a level that has ended.
    pub(super) fn remove(&self) {
        self.install(None);
    }

    fn install(&self, prepared: Option<Prepared>) {
        let lighting = prepared.map(Display::new).map(|(display, mixer)| Lighting {
            bake: mixer.bake.clone(),
            mixer,
            display,
            entities: FxHashMap::default(),
            will_refresh: false,
        });
        drop(self.lighting.replace(lighting));
    }

    /// Takes up the bake that the map holds, before the first plan.
    pub async fn load(
        &self,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        let (bytes, path) =
            (self.nodes.context.map.bind().baked_light.to_vec(), self.nodes.context.store.trust().path.clone());
        if bytes.is_empty() {
            return Ok(());
        }
        match scheduler.work(move || Bake::from_bytes(&bytes)).await {
            Ok(bake) => {
                budget.add(Cost::LightCells, bake.cells()).map_err(|text| Message::new(&path, 0, text))?;
                self.install(Some(scheduler.work(move || Prepared::new(Mixer::new(bake.into()))).await));
            }
            Err(why) => warnings.add(&path, 0, format!("the baked light is not used: {why}")),
        }
        Ok(())
    }

    /// Puts the light in the tree, and finds the entity of each light that was baked. One that has been edited
    /// since has none.
    pub(super) fn attach(&self) {
        let Some((bake, root)) = self.bake().zip(self.nodes.context.root()) else { return };
        let mut unmatched: HashMap<u64, Vec<usize>> = HashMap::new();
        for (index, record) in bake.records.iter().enumerate().rev() {
            unmatched.entry(record.key).or_default().push(index);
        }
        let (lights, entities) = scene::lights(&self.nodes.context, &Snapshot::all(&self.nodes));
        let matched = entities.into_iter().zip(&lights.records).filter_map(|(entity, light)| {
            let record = unmatched.get_mut(&light.key)?.pop()?;
            Some((entity, BakedEntity { record, layer: bake.records[record].layer }))
        });
        let node = self.lighting.borrow_mut().as_mut().and_then(|lighting| {
            lighting.entities = matched.collect();
            alive(&lighting.display.node)
        });
        if let Some(node) = node {
            Display::enter(&node, root.upcast());
        }
    }

    /// Bakes, stores the result in the map, and shows it.
    pub async fn bake_and_show(
        self: &Rc<Self>,
        options: Options,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Failure> {
        let (scene, fingerprint) = scene::gather(&self.nodes, &self.builder, scheduler, warnings)
            .await
            .map_err(|error| Failure::new(Error::ERR_INVALID_DATA, error))?;
        let (progress, path) = (Arc::new(Progress::default()), self.nodes.context.store.trust().path.clone());
        let shared = progress.clone();
        let bake = move || {
            let mut bake = hammerite_light::bake(&scene, &options, &shared)?;
            bake.fingerprint = fingerprint;
            Ok(rayon::join(|| bake.to_bytes(), || Prepared::new(Mixer::new(bake.clone().into()))))
        };
        let baked: Result<_, hammerite_light::BakeError> = scheduler.watch(bake, || progress.fraction()).await;
        let (bytes, prepared) = baked.map_err(|why| {
            Failure::of_file(Error::ERR_OUT_OF_MEMORY, &path, format!("the light is not baked: {why}"))
        })?;
        self.nodes.context.root().ok_or(Failure::new(Error::ERR_SKIP, "the level is gone"))?;
        self.nodes.context.map.clone().bind_mut().baked_light = bytes.as_slice().into();
        self.relight(Some(prepared));
        Ok(())
    }

    pub fn clear(self: &Rc<Self>) {
        self.relight(None);
    }

    /// Replaces the light of a level that has its nodes. Each light keeps its modulation.
    fn relight(self: &Rc<Self>, prepared: Option<Prepared>) {
        let entities: Vec<EntityId> =
            self.lighting.borrow().iter().flat_map(|it| it.entities.keys().copied()).collect();
        let modulations: Vec<_> = entities.into_iter().filter_map(|id| Some((id, self.modulation(id)?))).collect();
        self.install(prepared);
        self.attach();
        self.remake_meshes();
        for (entity, modulation) in modulations.into_iter().filter(|&(_, modulation)| modulation != 1.0) {
            self.modulate(entity, modulation.into());
        }
        for host in self.nodes.hosts() {
            let children: Vec<_> =
                host.active_node().iter().flat_map(|it| it.get_children().iter_shared().collect::<Vec<_>>()).collect();
            for component in
                children.iter().filter_map(alive).filter_map(|it| it.try_cast::<HammeriteEntityComponent>().ok())
            {
                script::hook(&component, name!(c"_baked_light_changed"), &[]);
            }
            host.hook(name!(c"_baked_light_changed"), &[]);
        }
    }

    /// Gives each lightmapped model meshes that are unwrapped for the present bake.
    fn remake_meshes(&self) {
        let (context, bake) = (&self.nodes.context, self.bake());
        for entity in
            self.nodes.entities().iter().filter(|it| it.entity_type.is_lightmapped(it.role, &context.settings))
        {
            let Some(host) = entity.host().filter(|host| host.active_node().is_some() && context.is_shown()) else {
                continue;
            };
            let drawn = host.with_body(|body| Some((body.drawing.clone()?, body.is_world)));
            let Some(((drawing, build_context), is_chunked)) = drawn.flatten() else { continue };
            let visuals = Visuals::of(drawing, build_context, bake.clone(), is_chunked, None);
            block_on(self.mesh_maker().draw(&host, visuals, &Scheduler::default()));
            body_nodes::arrange(&host);
            host.counter_rotate_body();
        }
    }

    pub fn is_baked(&self) -> bool {
        self.lighting.borrow().is_some()
    }

    pub fn is_out_of_date(&self) -> bool {
        let Some(bake) = self.bake() else { return false };
        // What the author has hidden lays bare faces that no player sees.
        let mut hosts = self.nodes.hosts().filter(|_| !self.builder.hides_hidden());
        hosts.any(|host| host.with_body(|body| body.meshes.iter().any(|it| it.lacks_light)) == Some(true))
            || bake.fingerprint != self.fingerprint()
    }

    /// An entity always gets the same handle, which all the lights of a group share.
    pub fn baked_light(self: &Rc<Self>, entity: EntityId) -> Option<Gd<HammeriteBakedLight>> {
        let group = self.bake()?.records[self.baked_entity(entity)?.record].group.clone();
        let key = (group.is_empty().then_some(entity), group);
        let mut handles = self.handles.borrow_mut();
        Some(handles.entry(key).or_insert_with_key(|(_, group)| HammeriteBakedLight::new(self, entity, group)).clone())
    }

    pub fn light_group(self: &Rc<Self>, name: &str) -> Option<Gd<HammeriteBakedLight>> {
        let name = Some(fold(name.trim())).filter(|name| !name.is_empty())?;
        let first = self.lighting.borrow().as_ref().and_then(|lighting| {
            let members = lighting.entities.iter().filter(|(_, it)| lighting.bake.records[it.record].group == name);
            members.min_by_key(|(_, it)| it.record).map(|(&entity, _)| entity)
        });
        self.baked_light(first?)
    }

    fn baked_entity(&self, entity: EntityId) -> Option<BakedEntity> {
        self.lighting.borrow().as_ref()?.entities.get(&entity).copied()
    }

    pub fn modulation(&self, entity: EntityId) -> Option<f32> {
        let layer = self.baked_entity(entity)?.layer;
        Some(self.lighting.borrow().as_ref()?.mixer.modulation(layer))
    }

    /// The change shows by the end of the frame.
    pub fn modulate(self: &Rc<Self>, entity: EntityId, modulation: f64) {
        let Some(BakedEntity { record, layer }) = self.baked_entity(entity).filter(|_| !modulation.is_nan()) else {
            return;
        };
        let needs_own_layer = layer == STEADY_LAYER && modulation != 1.0;
        let Some(layer) = (if needs_own_layer { self.separate(entity, record) } else { Some(layer) }) else { return };
        if let Some(lighting) = &mut *self.lighting.borrow_mut()
            && lighting.mixer.modulate(layer, modulation.clamp(0.0, MAX_MODULATION) as f32)
            && !std::mem::replace(&mut lighting.will_refresh, true)
        {
            let light = Rc::downgrade(self);
            let refresh = move |_: &[&Variant]| {
                if let Some(light) = light.upgrade() {
                    light.refresh();
                }
            };
            Callable::from_fn("refresh_light", refresh).call_deferred(&[]);
        }
    }

    fn refresh(&self) {
        if let Some(Lighting { mixer, display, will_refresh, .. }) = &mut *self.lighting.borrow_mut() {
            *will_refresh = false;
            display.refresh(mixer);
        }
    }

    /// Whether a light's keys or connections let the map change it, with no help from the game.
    fn can_switch_itself(&self, entity: EntityId) -> bool {
        let data = self.nodes.get(entity).map(|it| it.data());
        data.is_some_and(|data| !data.connections.is_empty() || hammerite_light::can_be_switched(&data.properties))
    }

    /// Traces a light that was baked as steady once more, to give it a layer of its own.
    fn separate(&self, entity: EntityId, record: usize) -> Option<u16> {
        let bake = self.bake()?;
        // Tracing stalls the game, so an untrusted map is not allowed to ask for it.
        let is_forbidden = self.nodes.context.store.trust().is_from_untrusted_file() && self.can_switch_itself(entity);
        let traced =
            if is_forbidden || bake.fingerprint != self.fingerprint() { None } else { self.trace_alone(&bake, record) };
        let mut lighting = self.lighting.borrow_mut();
        let lighting = lighting.as_mut().filter(|it| Arc::ptr_eq(&it.bake, &bake))?;
        let Some(layer) = traced.and_then(|traced| lighting.mixer.separate(&traced)) else {
            lighting.entities.remove(&entity);
            godot_warn!("Hammerite: a steady light cannot be modulated until the light is baked again");
            return None;
        };
        lighting.entities.insert(entity, BakedEntity { record, layer });
        Some(layer)
    }

    /// Bakes one of the lights of `bake` with no others.
    fn trace_alone(&self, bake: &Bake, record: usize) -> Option<Bake> {
        let (scheduler, mut warnings) = (Scheduler::default(), Warnings::default());
        let (mut scene, _) = block_on(scene::gather(&self.nodes, &self.builder, &scheduler, &mut warnings)).ok()?;
        scene.lights = scene.lights.only_light(bake.records[record].key);
        hammerite_light::bake(&scene, &Options { glows: false, ..bake.options.clamped() }, &Progress::default()).ok()
    }

    /// `position` and `normal` are in the map's space.
    pub fn sample(&self, position: Vec3, normal: Vec3) -> Option<Color> {
        let light = self.lighting.borrow().as_ref()?.mixer.sample(position, normal);
        light.is_finite().then(|| Color::from_rgb(light.x, light.y, light.z))
    }
}
