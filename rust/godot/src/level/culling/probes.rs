//! Sees to it that a reflection probe never takes its picture of a level that is culled for another viewer.

use godot::classes::reflection_probe::UpdateMode;
use godot::classes::{ReflectionProbe, RenderingServer, World3D};
use godot::prelude::*;
use indexmap::IndexMap;

/// Godot spreads the picture of a probe that updates once over fewer frames than this, one probe after another.
const FRAMES_PER_PICTURE: usize = 64;

/// Godot takes a probe's picture again when one of these changes.
#[derive(PartialEq)]
struct Setup {
    transform: Transform3D,
    size: Vector3,
    origin_offset: Vector3,
    max_distance: f32,
    cull_mask: u32,
}

#[derive(Default)]
pub(super) struct Probes {
    all: IndexMap<InstanceId, (Gd<ReflectionProbe>, Option<Setup>)>,
    /// Godot would wait until a camera sees a probe, so these are exempt from its own culling for now.
    due: Vec<Gd<ReflectionProbe>>,
    frames_left: usize,
}

fn ignore_culling(probe: &Gd<ReflectionProbe>, ignores: bool) {
    RenderingServer::singleton().instance_set_ignore_culling(probe.get_instance(), ignores);
}

impl Probes {
    pub fn add(&mut self, probe: Gd<ReflectionProbe>) {
        self.all.insert(probe.instance_id(), (probe, None));
    }

    /// Call it once in each frame. It returns the global position and the layers of each probe that updates always,
    /// or `None` while another takes its picture.
    pub fn eyes(&mut self, world: &Gd<World3D>) -> Option<Vec<(Vector3, u32)>> {
        self.all.retain(|_, (probe, _)| probe.is_instance_valid() && probe.is_inside_tree());
        self.frames_left = self.frames_left.saturating_sub(1);
        let mut eyes = Vec::new();
        for (probe, pictured) in self.all.values_mut() {
            if !probe.is_visible_in_tree() || probe.get_world_3d().as_ref() != Some(world) {
                *pictured = None;
                continue;
            }
            let setup = Setup {
                transform: probe.get_global_transform(),
                size: probe.get_size(),
                origin_offset: probe.get_origin_offset(),
                max_distance: probe.get_max_distance(),
                cull_mask: probe.get_cull_mask(),
            };
            if probe.get_update_mode() == UpdateMode::ALWAYS {
                eyes.push((setup.transform * setup.origin_offset, setup.cull_mask));
                *pictured = None;
            } else if pictured.as_ref() != Some(&setup) {
                *pictured = Some(setup);
                if !self.due.iter().any(|due| due.instance_id_unchecked() == probe.instance_id()) {
                    ignore_culling(probe, true);
                    self.due.push(probe.clone());
                }
                self.frames_left = (self.frames_left + FRAMES_PER_PICTURE).min(self.due.len() * FRAMES_PER_PICTURE);
            }
        }
        if self.frames_left == 0 {
            self.release();
        }
        (self.frames_left == 0).then_some(eyes)
    }

    fn release(&mut self) {
        self.due.drain(..).filter(Gd::is_instance_valid).for_each(|probe| ignore_culling(&probe, false));
    }
}

impl Drop for Probes {
    fn drop(&mut self) {
        self.release();
    }
}
