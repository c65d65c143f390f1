//! Gathers from a level what the baker needs, and keeps what is costly to find out until the next edit.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_light::{Body, BrushHashes, Fingerprint, Kind, Lights, Material, Scene, Shadow};
use hammerite_map::{Entity, GroupStates, Message};
use hammerite_world::{Context, Drawing, Role};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::props::Props;
use crate::engine::scheduler::Scheduler;
use crate::entity::ResolvedType;
use crate::level::nodes::BuiltEntity;
use crate::level::{Builder, Nodes};

/// Hammerite's keys for what a compiler's `light` or `_light` says in its own way.
const OWN_KEYS: [&str; 4] = ["light_energy", "light_color", "range", "spot_angle"];

/// The lights, and the entity of each of their records.
pub struct LevelLights {
    pub lights: Lights,
    pub entities: Vec<EntityId>,
}

pub struct Survey {
    nodes: Rc<Nodes>,
    builder: Rc<Builder>,
    lights: RefCell<Option<Rc<LevelLights>>>,
    /// Each light as it was last read, without and with its defaults.
    filled: RefCell<FxHashMap<EntityId, [Arc<Entity>; 2]>>,
    fingerprint: Cell<Option<u64>>,
    brush_hashes: RefCell<BrushHashes>,
    pub props: RefCell<Props>,
}

pub fn light_kind(BuiltEntity { entity_type, role, entity, .. }: &BuiltEntity) -> Option<Kind> {
    let is_named_so = || entity.bind().data().classname_starts_with("light");
    match entity_type.definition.light {
        1 => Some(Kind::Point),
        2 => Some(Kind::Spot),
        3 => Some(Kind::Sun),
        _ => (entity_type.is_fallback && *role == Role::Point && is_named_so()).then_some(Kind::Point),
    }
}

/// Returns a light with its type's defaults written in, since the baker reads only keys.
pub fn with_defaults(data: &Arc<Entity>, entity_type: &ResolvedType) -> Arc<Entity> {
    let has_compiler_keys = data.properties.get("light").or(data.properties.get("_light")).is_some();
    let mut data = entity_type.defaults.fill(data, |key| match key {
        "switchable" => !entity_type.definition.always_switchable,
        _ => !(has_compiler_keys && OWN_KEYS.contains(&key)),
    });
    if entity_type.definition.always_switchable
        && !entity_type.is_fallback
        && data.properties.get("switchable").is_none()
    {
        Arc::make_mut(&mut data).properties.set("switchable", "1");
    }
    data
}

impl Survey {
    pub fn new(nodes: Rc<Nodes>, builder: Rc<Builder>) -> Self {
        let (lights, filled, fingerprint, brush_hashes, props) = Default::default();
        Self { nodes, builder, lights, filled, fingerprint, brush_hashes, props }
    }

    /// The level has changed.
    pub fn forget(&self) {
        self.lights.take();
        self.fingerprint.take();
    }

    pub fn lights(&self) -> Rc<LevelLights> {
        self.lights.borrow_mut().get_or_insert_with(|| Rc::new(self.read_lights())).clone()
    }

    fn read_lights(&self) -> LevelLights {
        let (context, all) = (&self.nodes.context, self.nodes.map_entities());
        let data: Vec<Arc<Entity>> = all.iter().map(|entity| entity.data()).collect();
        let mut former = self.filled.take();
        let lamp = |(entity, data): (&Rc<BuiltEntity>, &Arc<Entity>)| {
            let kind = light_kind(entity)?;
            let known = former.remove(&entity.id).filter(|[plain, _]| Arc::ptr_eq(plain, data));
            let filled = known.map_or_else(|| with_defaults(data, &entity.entity_type), |[_, filled]| filled);
            self.filled.borrow_mut().insert(entity.id, [data.clone(), filled.clone()]);
            Some(((filled, kind), entity.id))
        };
        let (lamps, entities): (Vec<_>, _) = all.iter().zip(&data).filter_map(lamp).unzip();
        let world = all.first().map(|world| world.entity_type.defaults.fill(&data[0], |_| true));
        let everything = world.iter().chain(data.iter().skip(1)).map(|data| &**data);
        let lamps = lamps.iter().map(|(data, kind)| (&**data, *kind));
        LevelLights {
            lights: Lights::read(everything, lamps, context.rules, context.store.document().dialect(), context.space),
            entities,
        }
    }

    /// Looks for the props again, and returns whether any has changed. `luxel` is in metres.
    pub fn find_props(&self, luxel: f64) -> bool {
        // Reading a mesh can run a script, so the props are not borrowed meanwhile.
        let mut props = self.props.take();
        let has_changed = props.update(&self.nodes, luxel);
        self.props.replace(props);
        if has_changed {
            self.fingerprint.take();
        }
        has_changed
    }

    /// Whether an entity's brushes get a lightmap, and what shadow they cast.
    fn part_of(&self, entity_type: &ResolvedType, role: Role, data: &Arc<Entity>) -> (bool, Shadow) {
        let shadow = match role {
            Role::World { casts_shadow, .. } => {
                if casts_shadow {
                    Shadow::Fixed
                } else {
                    Shadow::None
                }
            }
            Role::Model(_) => entity_type.baked_shadow(data, self.nodes.context.rules),
            Role::Point => Shadow::None,
        };
        (entity_type.is_lightmapped(role, &self.nodes.context.settings), shadow)
    }

    /// A hash of all that a bake depends on.
    pub fn fingerprint(&self) -> u64 {
        if let Some(known) = self.fingerprint.get() {
            return known;
        }
        let (context, lights, library) = (&self.nodes.context, self.lights(), self.builder.library.borrow());
        let (mut hashes, groups) = (self.brush_hashes.borrow_mut(), context.store.document().world_and_groups());
        let mut fingerprint = Fingerprint::new(&lights.lights, context.space, &library.textures, &mut hashes);
        let states = GroupStates::new(&groups);
        for group in &groups.groups {
            fingerprint.add_keys(&group.properties);
        }
        for entity in self.nodes.map_entities().iter().filter(|entity| entity.role != Role::Point) {
            let data = entity.data();
            match self.part_of(&entity.entity_type, entity.role, &data) {
                (false, Shadow::None) => {}
                (is_lit, shadow) => fingerprint.add_entity(&data, is_lit, shadow, &states),
            }
        }
        for prop in &self.props.borrow().all {
            fingerprint.add_prop(&prop.prop);
        }
        self.fingerprint.set(Some(fingerprint.finish()));
        self.fingerprint.get().unwrap_or_default()
    }

    /// Returns the level as it is when this is first polled, with `lights`.
    pub async fn scene(&self, lights: Lights, scheduler: &Scheduler) -> Result<Scene, Message> {
        let fingerprint = self.fingerprint();
        let props: Vec<_> = self.props.borrow().all.iter().map(|it| (it.prop.clone(), it.node())).collect();
        // What the author has hidden is not drawn, but is still part of the map.
        let fork = self.builder.hides_hidden().then(|| self.builder.fork());
        let (context, bodies) = match (&fork, self.drawn_bodies()) {
            (None, Some(drawn)) => drawn,
            _ => self.planned_bodies(fork.as_ref().unwrap_or(&self.builder.fork()), scheduler).await?,
        };
        let library = &fork.as_ref().unwrap_or(&self.builder).library;
        let mut materials = Vec::new();
        for texture in 0..context.textures.infos.len() {
            scheduler.yield_if_due().await;
            materials.push(library.borrow_mut().appearance(texture).unwrap_or_default());
        }
        let mut with_materials = Vec::new();
        for (prop, node) in props {
            scheduler.yield_if_due().await;
            let node = node.filter(Gd::is_instance_valid);
            let surfaces = node
                .iter()
                .flat_map(|it| (0..it.get_surface_override_material_count()).map(|at| it.get_active_material(at)));
            let materials: Vec<Material> = surfaces.map(|it| library.borrow_mut().appearance_of(it)).collect();
            with_materials.push((prop, materials));
        }
        let lights = lights.with_shaders(&context.textures, &materials);
        Ok(Scene { context, bodies, props: with_materials, materials, lights, fingerprint })
    }

    /// Makes a body, unless the entity has no part in a bake.
    fn body(
        &self,
        is_world: bool,
        (is_lit, shadow): (bool, Shadow),
    ) -> Option<impl FnOnce(Arc<Drawing>) -> Body + use<>> {
        let shadow = if is_world { Shadow::Fixed } else { shadow };
        (is_lit || shadow != Shadow::None).then_some(move |drawing| Body {
            drawing,
            is_chunked: is_world,
            is_lit,
            shadow,
        })
    }

    fn drawn_bodies(&self) -> Option<(Arc<Context>, Vec<Body>)> {
        let body = |(index, entity): (usize, &Rc<BuiltEntity>)| {
            let (drawing, _) = entity.host()?.with_body(|body| body.drawing.clone())??;
            Some(self.body(index == 0, self.part_of(&entity.entity_type, entity.role, &entity.data()))?(drawing))
        };
        self.nodes.world_drawing()?;
        Some((self.builder.context()?, self.nodes.map_entities().iter().enumerate().filter_map(body).collect()))
    }

    async fn planned_bodies(
        &self,
        builder: &Builder,
        scheduler: &Scheduler,
    ) -> Result<(Arc<Context>, Vec<Body>), Message> {
        let plan = builder.plan_alone(scheduler).await?;
        let mut models = Vec::new();
        for (index, (step, planned)) in plan.plan.steps.iter().zip(&plan.entities).enumerate() {
            let body = self.body(index == 0, self.part_of(&planned.entity_type, step.candidate.role, &planned.data));
            models
                .extend(planned.model.as_ref().zip(body).map(|(built, body)| (built.model.clone(), index == 0, body)));
        }
        let (context, entities): (_, Vec<_>) =
            (plan.context.clone(), plan.entities.iter().map(|it| it.data.clone()).collect());
        let draw = move || {
            let bodies = models.into_par_iter().map(|(model, is_world, body)| {
                body(Arc::new(Drawing::new(&model, is_world.then_some(&entities), &context)))
            });
            (context.clone(), bodies.collect())
        };
        Ok(scheduler.work(draw).await)
    }
}
