//! Tells the lightmap how far each door is open, and where each mover is.

use std::rc::Rc;

use glam::{Affine3A, BVec3A, Vec3A};
use godot::prelude::*;
use hammerite_light::{Lightmap, Shadow, door_key, openness};

use crate::engine::convert;
use crate::entity::Host;
use crate::level::Nodes;

/// Metres that a corner of a mover has to move before its light is worked out again.
const STEP: f32 = 0.05;
/// Metres within which a mover is where it was baked.
const AT_REST: f32 = 0.002;

pub struct Mover {
    host: Rc<Host>,
    bounds: [Vec3A; 2],
    /// Its key, if it stops light.
    door: Option<u64>,
    follows_probes: bool,
    /// The motion that was last acted on, or `Some(None)` if the node was hidden or gone.
    last: Option<Option<Affine3A>>,
}

impl Mover {
    pub fn all(nodes: &Nodes) -> Vec<Self> {
        let (settings, space) = (&nodes.context.settings, nodes.context.space);
        let models = nodes.entities().into_iter().skip(1).filter_map(|entity| {
            let (host, entity_type) = (entity.host()?, &entity.entity_type);
            let model = host.with_body(|body| body.model.clone())?;
            let door = (entity_type.baked_shadow(&entity.data(), nodes.context.rules) == Shadow::Door)
                .then(|| door_key(&model));
            let bounds = [model.geometry.bounds.min, model.geometry.bounds.max].map(|it| space.position(it).into());
            Some(Self { host, bounds, door, follows_probes: entity_type.follows_probes(settings), last: None })
        });
        models.filter(|mover| mover.door.is_some() || mover.follows_probes).collect()
    }

    /// Returns what takes the brushes from where the map has them to where they are.
    fn motion(&self) -> Option<Affine3A> {
        let node = self.host.active_node_3d().filter(|node| node.is_visible())?;
        let (unturned, pivot) = self.host.with_body(|body| (body.counter_rotation, body.pivot()))?;
        Some(convert::affine(node.get_transform() * Transform3D::new(unturned, unturned * -pivot)))
            .filter(Affine3A::is_finite)
    }

    /// The farthest that any corner is from where `other` would put it.
    fn distance(&self, motion: Affine3A, other: Affine3A) -> f32 {
        let corner = |bits: u8| {
            Vec3A::select(BVec3A::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.bounds[0], self.bounds[1])
        };
        (0..8)
            .map(corner)
            .map(|it| motion.transform_point3a(it).distance(other.transform_point3a(it)))
            .fold(0.0, f32::max)
    }

    /// Returns whether it has moved.
    pub fn follow(&mut self, lightmap: &mut Lightmap) -> bool {
        let motion = self.motion();
        if self.last == Some(motion) {
            return false;
        }
        let motion =
            motion.map(|it| if self.distance(it, Affine3A::IDENTITY) < AT_REST { Affine3A::IDENTITY } else { it });
        if let (Some(Some(last)), Some(motion)) = (self.last, motion)
            && (motion == last || (motion != Affine3A::IDENTITY && self.distance(motion, last) < STEP))
        {
            return false;
        }
        self.last = Some(motion);
        if let Some(door) = self.door {
            lightmap.mixer.open(door, motion.map_or(1.0, |motion| openness(self.bounds, motion)));
        }
        let moved = motion.filter(|&motion| self.follows_probes && motion != Affine3A::IDENTITY);
        self.host.with_body(|body| {
            body.meshes.iter().filter_map(|it| it.page.as_deref()).for_each(|&page| lightmap.set_motion(page, moved));
        });
        true
    }
}
