//! A level's baked light: making it, showing it, modulating it, and having it follow edits.

mod display;
mod follower;
mod handle;
mod movers;
mod probes;
mod prop_mesh;
mod props;
mod relight;
mod shown;
mod survey;
mod switches;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use glam::Vec3;
use godot::classes::GeometryInstance3D;
use godot::global::Error;
use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_light::{BakeError, Mixer, Options, Page, PageId, Progress};
use hammerite_map::files::fold;
use hammerite_map::{Budget, Cost, Message, Warnings};

use self::display::Display;
use self::follower::Follower;
pub use self::handle::HammeriteBakedLight;
use self::probes::PreparedProbes;
use self::shown::ShownLight;
use self::survey::Survey;
use self::switches::Dimmed;
use super::meshes::MeshMaker;
use super::visuals::Visuals;
use super::{Builder, Nodes, body_nodes};
use crate::document::BakedLight;
use crate::engine::convert::alive;
use crate::engine::frames::EachFrame;
use crate::engine::scheduler::{Scheduler, block_on};
use crate::engine::script::{self, name};
use crate::engine::{Failure, document_lock};
use crate::entity::{HammeriteEntityComponent, Host};

/// No light is made brighter than this many times.
const MAX_MODULATION: f64 = 1024.0;

pub struct Light {
    this: Weak<Self>,
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    survey: Rc<Survey>,
    shown: Rc<ShownLight>,
    pub follower: Follower,
    handles: RefCell<HashMap<Dimmed, Gd<HammeriteBakedLight>>>,
    each_frame: RefCell<Option<EachFrame>>,
    will_refresh: Cell<bool>,
    on_new_meshes: OnceCell<Box<dyn Fn()>>,
}

impl Light {
    pub(super) fn new(nodes: Rc<Nodes>, builder: Rc<Builder>) -> Rc<Self> {
        let (survey, shown) =
            (Rc::new(Survey::new(nodes.clone(), builder.clone())), Rc::new(ShownLight::new(nodes.clone())));
        let follower = Follower::new(nodes.clone(), builder.clone(), survey.clone(), shown.clone());
        let (handles, each_frame, will_refresh, on_new_meshes) = Default::default();
        Rc::new_cyclic(|this| Self {
            this: this.clone(),
            nodes,
            builder,
            survey,
            shown,
            follower,
            handles,
            each_frame,
            will_refresh,
            on_new_meshes,
        })
    }

    pub fn is_baked(&self) -> bool {
        self.shown.bake().is_some()
    }

    /// The size in map units of the luxels that meshes are unwrapped for.
    pub(super) fn luxel(&self) -> Option<f64> {
        self.shown.with_display(|display| display.bake().luxel)
    }

    /// The same, or with no bake the size that the settings ask for on behalf of a LightmapGI.
    pub(super) fn mesh_luxel(&self) -> Option<f64> {
        let context = &self.nodes.context;
        self.luxel().or(context.settings.uv2_luxel_size.map(|meters| meters * context.space.units_per_meter))
    }

    /// The meshes that it makes show the light as it is now.
    pub(super) fn mesh_maker(&self) -> MeshMaker<'_> {
        let lightmap = self.shown.with_display(|display| display.rid);
        MeshMaker { nodes: &self.nodes, library: &self.builder.library, light: self, lightmap }
    }

    /// The nodes show the page's light for as long as the result is kept.
    pub(super) fn show_page(
        &self,
        page: Arc<Page>,
        nodes: Vec<Gd<GeometryInstance3D>>,
        moves: bool,
    ) -> Option<Rc<PageId>> {
        self.refresh_soon();
        self.shown.with_display(|display| display.add_page(page, nodes, moves))
    }

    pub(super) fn page(&self, id: PageId) -> Option<Arc<Page>> {
        self.shown.with_display(|display| display.page(id))?
    }

    /// The node shows the light of a page that another mesh has been unwrapped for.
    pub(super) fn add_reader(&self, page: PageId, node: Gd<GeometryInstance3D>) {
        self.shown.with_display(|display| display.add_reader(page, node));
    }

    /// Sets what is called when a bake, or the end of one, has given the models new meshes.
    pub(super) fn on_new_meshes(&self, call: impl Fn() + 'static) {
        _ = self.on_new_meshes.set(Box::new(call));
    }

    /// The level has caught up with edits, and may have other entities now.
    pub(super) fn note_update(&self) {
        self.follower.note_update();
        self.refresh_soon();
    }

    /// Takes the light out of a level that has ended.
    pub(super) fn remove(&self) {
        self.install(None);
    }

    fn install(&self, display: Option<Display>) {
        drop((self.follower.pause(), self.each_frame.take()));
        self.survey.props.borrow_mut().hide();
        self.shown.replace(display);
    }

    /// Takes up the bake that the map holds, before the first plan.
    pub async fn load(
        &self,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        let (held, path) =
            (self.nodes.context.map.bind().baked_light.clone(), self.nodes.context.store.trust().path.clone());
        if held.is_empty() {
            return Ok(());
        }
        match scheduler.work(move || held.bake()).await {
            Some(Ok(bake)) => {
                budget.add(Cost::LightCells, bake.cells()).map_err(|text| Message::new(&path, 0, text))?;
                let mixer = Mixer::new(bake.clone());
                let probes = scheduler.work(move || PreparedProbes::new(&mixer)).await;
                self.install(Some(Display::new(bake, probes.into_shown(scheduler).await)));
            }
            Some(Err(why)) => warnings.add(&path, 0, format!("the baked light is not used: {why}")),
            None => {}
        }
        Ok(())
    }

    /// Puts the light in the tree, and finds the entity of each light that was baked.
    pub(super) fn attach(&self) {
        let Some(root) = self.nodes.context.root().filter(|_| self.is_baked()) else { return };
        self.shown.match_lights(&self.survey.lights(), self.follower.follows_edits());
        if let Some(node) = self.shown.with_display(|display| display.orphan()).flatten() {
            Display::enter(&node, root.clone().upcast());
        }
        self.refresh_soon();
    }

    /// Bakes, stores the result in the map, and shows it.
    pub async fn bake_and_show(
        &self,
        options: Options,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Failure> {
        let (context, _pause) = (&self.nodes.context, self.follower.pause());
        self.survey.forget();
        self.survey.find_props(options.luxel_size);
        self.builder.library.borrow_mut().forget_appearances();
        let lights = self.shown.switches.borrow().next_lights(&self.survey.lights());
        let scene =
            self.survey.scene(lights, scheduler).await.map_err(|error| Failure::new(Error::ERR_INVALID_DATA, error))?;
        if !scene.has_light() {
            let text =
                "the map has no light, no sun and no texture that gives light, so it is baked at full brightness";
            warnings.add(&context.store.trust().path, 0, text);
        }
        let progress = Arc::new(Progress::new(scheduler.cancelled.clone()));
        let shared = progress.clone();
        let work = move || {
            let baker = hammerite_light::bake(scene.or_fully_lit(), options, &shared)?;
            let bake = Arc::new(baker.bake().clone());
            Ok((PreparedProbes::new(&Mixer::new(bake.clone())), bake, baker))
        };
        let (probes, bake, baker) = scheduler.watch(work, || progress.fraction()).await.map_err(|why: BakeError| {
            Failure::of_file(
                Error::ERR_OUT_OF_MEMORY,
                &context.store.trust().path,
                format!("the light is not baked: {why}"),
            )
        })?;
        let (probes, held) = (probes.into_shown(scheduler).await, BakedLight::from_bake(bake.clone()));
        context.root().ok_or(Failure::new(Error::ERR_SKIP, "the level is gone"))?;
        let kept = if context.light_follows_edits() { held.baker() } else { Arc::default() };
        kept.put(baker);
        context.map.clone().bind_mut().baked_light = held;
        self.replace(Some(Display::new(bake, probes)));
        Ok(())
    }

    pub fn clear(&self) {
        self.replace(None);
    }

    /// Replaces the light of a level that has its nodes. Each light keeps its modulation.
    fn replace(&self, display: Option<Display>) {
        self.install(display);

        self.attach();
        self.remake_meshes();
        if let Some(call) = self.on_new_meshes.get() {
            call();
        }
        self.refresh_soon();
        for host in self.nodes.hosts() {
            announce_change(&host);
        }
    }

    /// Gives each lightmapped model meshes that are unwrapped for the present bake.
    fn remake_meshes(&self) {
        let context = &self.nodes.context;
        for entity in
            self.nodes.entities().iter().filter(|it| it.entity_type.is_lightmapped(it.role, &context.settings))
        {
            let Some(host) = entity.host().filter(|host| host.active_node().is_some() && context.is_shown()) else {
                continue;
            };
            let drawn = host.with_body(|body| Some((body.drawing.clone()?, body.is_world)));
            let Some(((drawing, build_context), is_chunked)) = drawn.flatten() else { continue };
            let visuals = Visuals::of(drawing, build_context, self.mesh_luxel(), is_chunked, None);
            block_on(self.mesh_maker().draw(&host, visuals, &Scheduler::default()));
            body_nodes::arrange(&host);
            host.counter_rotate_body();
        }
    }

    /// An entity always gets the same handle, which all the lights of a group share.
    pub fn baked_light(&self, entity: EntityId) -> Option<Gd<HammeriteBakedLight>> {
        // A new light's node asks before the level has been surveyed.
        if self.shown.switches.borrow().dimmed(entity).is_none() && self.is_baked() && self.follower.follows_edits() {
            let built =
                self.nodes.get(entity).filter(|built| !built.is_spawned && survey::light_kind(built).is_some())?;
            let data = survey::with_defaults(&built.data(), &built.entity_type);
            self.shown
                .switches
                .borrow_mut()
                .add(entity, &fold(data.properties.get("light_group").unwrap_or_default().trim()));
        }
        let dimmed = self.shown.switches.borrow().dimmed(entity)?;
        let new = |dimmed: &Dimmed| {
            HammeriteBakedLight::new(
                self.this.clone(),
                entity,
                if let Dimmed::Group(name) = dimmed { name } else { "" },
            )
        };
        Some(self.handles.borrow_mut().entry(dimmed).or_insert_with_key(new).clone())
    }

    pub fn light_group(&self, name: &str) -> Option<Gd<HammeriteBakedLight>> {
        let first = self.shown.switches.borrow().first_of_group(&fold(name.trim()));
        self.baked_light(first?)
    }

    pub fn modulation(&self, entity: EntityId) -> Option<f32> {
        self.shown.switches.borrow().modulation(entity)
    }

    /// The change shows by the end of the frame. A steady light first has to be given a switch, in the background.
    pub fn modulate(&self, entity: EntityId, modulation: f64) {
        if !modulation.is_nan() && self.shown.modulate(entity, modulation.clamp(0.0, MAX_MODULATION) as f32) {
            self.follower.request_relight();
        }
        self.refresh_soon();
    }

    fn on_frame(&self) {
        self.follower.advance();
        if self.follower.is_built() {
            self.shown.follow_movers();
        }
        if self.shown.needs_refresh.get() {
            self.refresh_soon();
        }
    }

    fn refresh_soon(&self) {
        if self.is_baked() && !self.will_refresh.replace(true) {
            let this = self.this.clone();
            let refresh = move |_: &[&Variant]| drop(this.upgrade().inspect(|light| light.refresh()));
            Callable::from_fn("refresh_light", refresh).call_deferred(&[]);
        }
    }

    fn refresh(&self) {
        let _lock = document_lock::hold_on_main_thread();
        if let Some(root) = self.nodes.context.root().filter(|_| self.is_baked() && self.each_frame.borrow().is_none())
        {
            let this = self.this.clone();
            self.each_frame.replace(EachFrame::new(&root.upcast(), move || {
                drop(this.upgrade().inspect(|light| light.on_frame()))
            }));
        }
        // A new level shows its props and its doors rightly from its first frame. An edit's frame has enough to do.
        if self.follower.is_built() && !self.follower.has_seen_edits() {
            self.follower.survey();
            self.shown.follow_movers();
        }
        self.will_refresh.set(false);
        self.shown.refresh();
    }

    /// `position` and `normal` are in the map's space.
    pub fn sample(&self, position: Vec3, normal: Vec3) -> Option<Color> {
        let light = self.shown.with_display(|display| display.lightmap.mixer.sample(position, normal))?;
        light.is_finite().then(|| Color::from_rgb(light.x, light.y, light.z))
    }
}

/// Tells an entity's components, and then its node, that its baked light has come or gone.
fn announce_change(host: &Host) {
    let children: Vec<_> =
        host.active_node().iter().flat_map(|it| it.get_children().iter_shared().collect::<Vec<_>>()).collect();
    for component in children.iter().filter_map(alive).filter_map(|it| it.try_cast::<HammeriteEntityComponent>().ok()) {
        script::hook(&component, name!(c"_baked_light_changed"), &[]);
    }
    host.hook(name!(c"_baked_light_changed"), &[]);
}
