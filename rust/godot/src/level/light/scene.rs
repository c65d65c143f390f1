//! Gathers from a level what the baker needs.

use std::rc::Rc;
use std::sync::Arc;

use glam::Vec3A;
use godot::classes::MeshInstance3D;
use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::prelude::*;
use hammerite_light::{Body, Fingerprint, Kind, Lights, Scene};
use hammerite_map::{Entity, GroupStates, Message, Warnings};
use hammerite_world::{Drawing, Role};
use rayon::prelude::*;

use crate::convert;
use crate::level::{Item, Level, Stopwatch};
use crate::pace::Pace;

/// Hammerite's keys for what a compiler's `light` or `_light` says in its own way.
const OWN_KEYS: [&str; 4] = ["light_energy", "light_color", "range", "spot_angle"];
/// Triangles of props that cast shadows. Further props cast none.
const MOST_PROP_TRIANGLES: usize = 4_000_000;

/// An item, and its entity as it is now.
type Snapshot = (Rc<Item>, Arc<Entity>);

fn snapshots(items: impl IntoIterator<Item = Rc<Item>>) -> Vec<Snapshot> {
    items.into_iter().map(|item| (item.clone(), item.entity.bind().data.clone())).collect()
}

fn casts_shadow((item, data): &Snapshot) -> bool {
    item.blueprint.casts_baked_shadow(data)
}

/// `node` and what is under it, with `place` as its transform.
fn add_triangles(node: &Gd<Node>, place: Transform3D, triangles: &mut Vec<[Vec3A; 3]>) {
    let casts = |it: &Gd<MeshInstance3D>| it.is_visible() && it.get_cast_shadows_setting() != ShadowCastingSetting::OFF;
    let corners = node
        .clone()
        .try_cast::<MeshInstance3D>()
        .ok()
        .filter(casts)
        .and_then(|it| it.get_mesh())
        .map(|mesh| mesh.get_faces());
    if let Some(corners) = corners.filter(|corners| triangles.len() + corners.len() / 3 <= MOST_PROP_TRIANGLES) {
        triangles.extend(
            corners.as_slice().as_chunks().0.iter().map(|corners| corners.map(|it| convert::vec3(place * it).into())),
        );
    }
    for child in node.get_children().iter_shared().filter(|child| !child.is_queued_for_deletion()) {
        let own = child.clone().try_cast::<Node3D>().map_or(Transform3D::IDENTITY, |child| child.get_transform());
        add_triangles(&child, place * own, triangles);
    }
}

impl Level {
    /// Whether an entity's meshes get a lightmap. The probes light those that move.
    pub(in crate::level) fn is_lightmapped(&self, item: &Item) -> bool {
        match item.role {
            Role::World { .. } => true,
            Role::Model(options) => options.drawn && item.blueprint.body(&self.recipe, false).gi_mode == GiMode::STATIC,
            Role::Point => false,
        }
    }

    /// With its type's defaults written in, since the baker reads only keys.
    fn lamp(&self, (item, data): &Snapshot) -> Option<(Arc<Entity>, Kind)> {
        let blueprint = &item.blueprint;
        let kind = match blueprint.kind.light {
            1 => Kind::Point,
            2 => Kind::Spot,
            3 => Kind::Sun,
            _ if blueprint.is_fallback && item.role == Role::Point && data.classname_starts_with("light") => {
                Kind::Point
            }
            _ => return None,
        };
        let has_compiler_keys = data.properties.get("light").or(data.properties.get("_light")).is_some();
        let mut data = blueprint.defaults.fill(data, |key| match key {
            "switchable" => !blueprint.kind.always_switchable,
            _ => !(has_compiler_keys && OWN_KEYS.contains(&key)),
        });
        if blueprint.kind.always_switchable && !blueprint.is_fallback && data.properties.get("switchable").is_none() {
            Arc::make_mut(&mut data).properties.set("switchable", "1");
        }
        Some((data, kind))
    }

    /// With the entity of each of its records.
    fn lights(&self, all: &[Snapshot]) -> (Lights, Vec<InstanceId>) {
        let (lamps, entities): (Vec<_>, _) =
            all.iter().filter_map(|it| Some((self.lamp(it)?, it.0.entity.instance_id()))).unzip();
        let (lamps, dialect) = (lamps.iter().map(|(data, kind)| (&**data, *kind)), self.map.bind().dialect);
        let world = all.first().map(|(item, data)| item.blueprint.defaults.fill(data, |_| true));
        let others = all.iter().skip(1).map(|(_, data)| &**data);
        (Lights::read(world.as_deref().into_iter().chain(others), lamps, dialect, self.space), entities)
    }

    pub(super) fn standing_lights(&self) -> (Lights, Vec<InstanceId>) {
        self.lights(&snapshots(self.items()))
    }

    fn fingerprint_of(&self, all: &[Snapshot], lights: &Lights) -> u64 {
        let (mut fingerprint, states) =
            (Fingerprint::new(lights, self.space), GroupStates::new(&self.map.bind().document()));
        for snapshot in all.iter().filter(|it| self.is_lightmapped(&it.0) || casts_shadow(it)) {
            fingerprint.add(&snapshot.1, &states);
        }
        fingerprint.finish()
    }

    pub(super) fn fingerprint(&self) -> u64 {
        let all = snapshots(self.items());
        self.fingerprint_of(&all, &self.lights(&all).0)
    }

    /// With its fingerprint. It is of a build of its own, as this level may hide brushes from their author,
    /// or keep unreachable faces after an edit.
    pub(super) async fn scene(&self, pace: &Pace, warnings: &mut Warnings) -> Result<(Scene, u64), Message> {
        let twin = self.twin().ok_or_else(|| Message::new("", 0, "the level is gone"))?;
        let plan = twin.plan(pace, &mut Warnings::default(), &mut Stopwatch::default()).await?;
        let all: Vec<Snapshot> = plan.steps.iter().map(|step| (step.item.clone(), step.data.clone())).collect();
        let (lights, mut props) = (self.lights(&all).0, Vec::new());
        let fingerprint = self.fingerprint_of(&all, &lights);
        for (item, _) in all.iter().filter(|it| it.0.role == Role::Point && casts_shadow(it)) {
            pace.breathe().await;
            if let Some((host, node)) =
                self.host_of(&item.entity).and_then(|host| Some((host.clone(), host.standing()?)))
            {
                add_triangles(&node.upcast(), host.rest(), &mut props);
            }
        }
        let mut materials = Vec::new();
        for texture in 0..plan.context.textures.infos.len() {
            pace.breathe().await;
            materials.push(twin.library.borrow_mut().appearance(texture).unwrap_or_default());
        }
        let mut models = Vec::new();
        for (place, (step, snapshot)) in plan.steps.iter().zip(&all).enumerate() {
            let (is_lit, casts_shadow) = (self.is_lightmapped(&step.item), place == 0 || casts_shadow(snapshot));
            models.extend(
                step.model
                    .as_ref()
                    .filter(|_| is_lit || casts_shadow)
                    .map(|it| (it.model.clone(), place == 0, is_lit, casts_shadow)),
            );
        }
        let (context, entities): (_, Vec<_>) = (plan.context.clone(), all.into_iter().map(|(_, data)| data).collect());
        let draw = move || {
            let mut warnings = Warnings::default();
            let body = |(model, is_world, is_lit, casts_shadow): (_, bool, _, _)| {
                let drawing = Arc::new(Drawing::new(&model, is_world.then_some(&entities), &context));
                Body { drawing, is_chunked: is_world, is_lit, casts_shadow }
            };
            let bodies: Vec<Body> = models.into_par_iter().map(body).collect();
            bodies.iter().for_each(|body| body.drawing.warn(&entities, &mut warnings));
            (Scene { context, bodies, props, materials, lights }, warnings)
        };
        let (scene, own_warnings) = pace.work(draw).await;
        warnings.append(own_warnings);
        Ok((scene, fingerprint))
    }
}
