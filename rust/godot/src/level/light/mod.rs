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
use hammerite_map::{Budget, Cost, Message, Warnings};
use rustc_hash::FxHashMap;

use self::display::{Display, Prepared};
pub use self::handle::HammeriteBakedLight;
use super::Level;
use super::visuals::Visuals;
use crate::convert::alive;
use crate::entity::HammeriteEntityComponent;
use crate::files::Failure;
use crate::pace::{Pace, at_once};
use crate::script::{self, name};

/// No light is made brighter than this many times.
const MOST_MODULATION: f64 = 1024.0;

pub(super) struct Lighting {
    /// As it was baked. The meshes are unwrapped for this very one.
    bake: Arc<Bake>,
    mixer: Mixer,
    display: Display,
    /// For each entity that is a light, its record's place and its layer.
    lamps: FxHashMap<InstanceId, (usize, u16)>,
    will_refresh: bool,
}

impl Level {
    pub(super) fn bake(&self) -> Option<Arc<Bake>> {
        Some(self.lighting.borrow().as_ref()?.bake.clone())
    }

    /// The instance through which meshes read the lightmap.
    pub(super) fn lightmap(&self) -> Option<Rid> {
        Some(alive(&self.lighting.borrow().as_ref()?.display.node)?.get_instance())
    }

    fn install(&self, prepared: Option<Prepared>) {
        let lighting = prepared.map(Display::new).map(|(display, mixer)| Lighting {
            bake: mixer.bake.clone(),
            mixer,
            display,
            lamps: FxHashMap::default(),
            will_refresh: false,
        });
        drop(self.lighting.replace(lighting));
    }

    /// Takes up the bake that the map holds, before the first plan.
    pub async fn load_light(&self, budget: &mut Budget, pace: &Pace, warnings: &mut Warnings) -> Result<(), Message> {
        let (bytes, path) = (self.map.bind().baked_light.to_vec(), self.home.trust().path);
        if bytes.is_empty() {
            return Ok(());
        }
        match pace.work(move || Bake::from_bytes(&bytes)).await {
            Ok(bake) => {
                budget.add(Cost::LightCells, bake.cells()).map_err(|text| Message::new(&path, 0, text))?;
                self.install(Some(pace.work(move || Prepared::new(Mixer::new(bake.into()))).await));
            }
            Err(why) => warnings.add(&path, 0, format!("the baked light is not used: {why}")),
        }
        Ok(())
    }

    /// Puts the light in the tree, and finds the entity of each light that was baked. One that has been edited
    /// since has none.
    pub(super) fn bind_light(&self) {
        let Some((bake, owner)) = self.bake().zip(self.owner()) else { return };
        let mut waiting: HashMap<u64, Vec<usize>> = HashMap::new();
        bake.records
            .iter()
            .enumerate()
            .rev()
            .for_each(|(place, record)| waiting.entry(record.key).or_default().push(place));
        let (lights, entities) = self.standing_lights();
        let places = lights.records.iter().map(|record| waiting.get_mut(&record.key)?.pop());
        let lamps = entities
            .into_iter()
            .zip(places)
            .filter_map(|(entity, place)| Some((entity, (place?, bake.records[place?].layer))));
        let node = self.lighting.borrow_mut().as_mut().and_then(|lighting| {
            lighting.lamps = lamps.collect();
            alive(&lighting.display.node)
        });
        node.into_iter().for_each(|node| Display::enter(&node, owner.clone().upcast()));
    }

    /// Bakes, stores the result in the map, and shows it.
    pub async fn bake_light(
        self: &Rc<Self>,
        options: Options,
        pace: &Pace,
        warnings: &mut Warnings,
    ) -> Result<(), Failure> {
        let (scene, fingerprint) =
            self.scene(pace, warnings).await.map_err(|error| Failure::new(Error::ERR_INVALID_DATA, error))?;
        let (progress, path) = (Arc::new(Progress::default()), self.home.trust().path);
        let shared = progress.clone();
        let bake = move || {
            let mut bake = hammerite_light::bake(&scene, &options, &shared)?;
            bake.fingerprint = fingerprint;
            Ok(rayon::join(|| bake.to_bytes(), || Prepared::new(Mixer::new(bake.clone().into()))))
        };
        let baked: Result<_, hammerite_light::BakeError> = pace.watch(bake, || progress.fraction()).await;
        let (bytes, prepared) = baked.map_err(|why| {
            Failure::of_file(Error::ERR_OUT_OF_MEMORY, &path, format!("the light is not baked: {why}"))
        })?;
        self.owner().ok_or(Failure::new(Error::ERR_SKIP, "the level is gone"))?;
        self.map.clone().bind_mut().baked_light = bytes.as_slice().into();
        self.relight(Some(prepared));
        Ok(())
    }

    pub fn clear_light(self: &Rc<Self>) {
        self.relight(None);
    }

    fn relight(self: &Rc<Self>, prepared: Option<Prepared>) {
        let lamps: Vec<InstanceId> = self.lighting.borrow().iter().flat_map(|it| it.lamps.keys().copied()).collect();
        let modulated =
            lamps.into_iter().filter_map(|entity| Some((entity, self.modulation(entity).filter(|it| *it != 1.0)?)));
        let modulated: Vec<_> = modulated.collect();
        self.install(prepared);
        self.bind_light();
        let bake = self.bake();
        for item in self.items().into_iter().filter(|item| self.is_lightmapped(item)) {
            let Some(host) = item.host().filter(|host| host.standing().is_some() && self.owner().is_some()) else {
                continue;
            };
            let drawn = host.with_body(|body| Some((body.drawing.clone()?, body.is_world)));
            let Some(((drawing, context), is_chunked)) = drawn.flatten() else { continue };
            at_once(self.draw(&host, Visuals::of(drawing, context, bake.clone(), is_chunked, None), &Pace::default()));
            self.arrange(&host);
            host.keep_body_as_drawn();
        }
        modulated.into_iter().for_each(|(entity, modulation)| self.modulate(entity, modulation.into()));
        for host in self.hosts() {
            let children: Vec<_> =
                host.standing().map(|it| it.get_children().iter_shared().collect()).unwrap_or_default();
            for child in
                children.iter().filter_map(alive).filter_map(|it| it.try_cast::<HammeriteEntityComponent>().ok())
            {
                script::hook(&child, name!(c"_baked_light_changed"), &[]);
            }
            host.hook(name!(c"_baked_light_changed"), &[]);
        }
    }

    pub fn has_light(&self) -> bool {
        self.lighting.borrow().is_some()
    }

    pub fn is_light_out_of_date(&self) -> bool {
        let Some(bake) = self.bake() else { return false };
        // What the author has hidden lays bare faces that no player sees.
        let mut hosts = self.hosts().filter(|_| !self.built.borrow().hides_hidden);
        hosts.any(|host| host.with_body(|body| body.meshes.iter().any(|it| it.lacks_light)) == Some(true))
            || bake.fingerprint != self.fingerprint()
    }

    /// The same one each time, and for each light of a group.
    pub fn baked_light(self: &Rc<Self>, entity: InstanceId) -> Option<Gd<HammeriteBakedLight>> {
        let group = self
            .lighting
            .borrow()
            .as_ref()
            .and_then(|it| Some(it.bake.records[it.lamps.get(&entity)?.0].group.clone()))?;
        let key = (group.is_empty().then_some(entity), group);
        let mut handles = self.light_handles.borrow_mut();
        Some(handles.entry(key).or_insert_with_key(|(_, group)| HammeriteBakedLight::new(self, entity, group)).clone())
    }

    pub fn light_group(self: &Rc<Self>, name: &str) -> Option<Gd<HammeriteBakedLight>> {
        let name = Some(hammerite_map::files::fold(name.trim())).filter(|name| !name.is_empty())?;
        let first = self.lighting.borrow().as_ref().and_then(|it| {
            it.lamps
                .iter()
                .filter(|(_, (place, _))| it.bake.records[*place].group == name)
                .min_by_key(|it| it.1)
                .map(|it| *it.0)
        });
        self.baked_light(first?)
    }

    pub fn modulation(&self, entity: InstanceId) -> Option<f32> {
        let lighting = self.lighting.borrow();
        lighting.as_ref().and_then(|it| Some(it.mixer.modulation(it.lamps.get(&entity)?.1)))
    }

    pub fn modulate(self: &Rc<Self>, entity: InstanceId, modulation: f64) {
        let lamp = self.lighting.borrow().as_ref().and_then(|it| it.lamps.get(&entity).copied());
        let Some((place, layer)) = lamp.filter(|_| !modulation.is_nan()) else { return };
        let Some(layer) = (if layer == 0 && modulation != 1.0 { self.separate(entity, place) } else { Some(layer) })
        else {
            return;
        };
        let modulation = modulation.clamp(0.0, MOST_MODULATION) as f32;
        let schedules =
            |it: &mut Lighting| it.mixer.modulate(layer, modulation) && !std::mem::replace(&mut it.will_refresh, true);
        if self.lighting.borrow_mut().as_mut().is_some_and(schedules) {
            let level = Rc::downgrade(self);
            let refresh = move |_: &[&Variant]| {
                let Some(level) = level.upgrade() else { return };
                if let Some(Lighting { mixer, display, will_refresh, .. }) = &mut *level.lighting.borrow_mut() {
                    *will_refresh = false;
                    display.refresh(mixer);
                }
            };
            Callable::from_fn("refresh_light", refresh).call_deferred(&[]);
        }
    }

    /// Whether a light's keys or connections let the map change it, with no help from the game.
    fn can_switch_itself(&self, entity: InstanceId) -> bool {
        let data = self.built.borrow().by_entity.get(&entity).map(|item| item.entity.bind().data.clone());
        data.is_some_and(|data| !data.connections.is_empty() || hammerite_light::can_be_switched(&data.properties))
    }

    /// Traces a light that was baked as steady once more, to give it a layer of its own.
    fn separate(&self, entity: InstanceId, place: usize) -> Option<u16> {
        let (bake, pace) = (self.bake()?, Pace::default());
        // That stalls the game, so a stranger's map is not left to ask for it.
        let is_maps_doing = self.home.trust().is_foreign() && self.can_switch_itself(entity);
        let alone = (!is_maps_doing && bake.fingerprint == self.fingerprint()).then(|| {
            let (mut scene, _) = at_once(self.scene(&pace, &mut Warnings::default())).ok()?;
            scene.lights = scene.lights.alone(bake.records[place].key);
            hammerite_light::bake(
                &scene,
                &Options { glows: false, ..bake.options.within_reason() },
                &Progress::default(),
            )
            .ok()
        });
        let mut lighting = self.lighting.borrow_mut();
        let lighting = lighting.as_mut().filter(|it| Arc::ptr_eq(&it.bake, &bake))?;
        let layer = alone.flatten().and_then(|alone| lighting.mixer.separate(&alone));
        match layer {
            Some(layer) => drop(lighting.lamps.insert(entity, (place, layer))),
            None => {
                lighting.lamps.remove(&entity);
                godot_warn!("Hammerite: a steady light cannot be modulated until the light is baked again");
            }
        }
        layer
    }

    /// `position` and `normal` are in the map's space.
    pub fn sample_light(&self, position: Vec3, normal: Vec3) -> Option<Color> {
        let light = self.lighting.borrow().as_ref()?.mixer.sample(position, normal);
        light.is_finite().then(|| Color::from_rgb(light.x, light.y, light.z))
    }
}
