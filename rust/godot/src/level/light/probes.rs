//! Gives the rendering server the light of the probes.

use godot::classes::{RenderingServer, VisualInstance3D};
use godot::prelude::*;
use hammerite_light::{Capture, Mixer, Modulations};

use crate::engine::convert::{self, alive};
use crate::engine::scheduler::Scheduler;

/// The part of [`ShownProbes`] that takes time to work out, which a worker can do.
pub struct PreparedProbes {
    capture: Capture,
    harmonics: Vec<Color>,
    mixed_with: Modulations,
}

pub struct ShownProbes {
    capture: Capture,
    points: PackedVector3Array,
    tetrahedra: PackedInt32Array,
    tree: PackedInt32Array,
    /// Two arrays take turns, each with the modulations that it was mixed with. The first is the one to show. The server
    /// keeps the last that it was given, and writing to that would copy all of it.
    harmonics: [(PackedColorArray, Modulations); 2],
}

fn write(capture: &Capture, mixer: &Mixer, earlier: Option<&Modulations>, all: &mut [Color]) {
    /// The other coefficients are always black.
    const USED: [usize; 6] = [0, 1, 2, 3, 6, 8];
    let all = all.as_chunks_mut::<9>().0;
    capture.harmonics(mixer, earlier, |harmonics, points| {
        for &point in points {
            let colours = &mut all[point as usize];
            for index in USED {
                // `Color::from_rgb` would be a call for each.
                let [r, g, b] = harmonics[index].to_array();
                colours[index] = Color { r, g, b, a: 1.0 };
            }
        }
    });
}

impl PreparedProbes {
    pub fn new(mixer: &Mixer) -> Self {
        let capture = Capture::new(mixer.bake());
        let mut harmonics = vec![Color::BLACK; capture.points.len() * 9];
        write(&capture, mixer, None, &mut harmonics);
        Self { capture, harmonics, mixed_with: mixer.modulations() }
    }

    /// Copies the arrays to the engine, which may take some frames.
    pub async fn into_shown(self, scheduler: &Scheduler) -> ShownProbes {
        let Self { mut capture, harmonics, mixed_with } = self;
        let points = convert::vectors(std::mem::take(&mut capture.points));
        let [tetrahedra, tree] =
            [&mut capture.tetrahedra, &mut capture.tree].map(|it| std::mem::take(it).as_slice().into());
        scheduler.yield_if_due().await;
        let first = (harmonics.as_slice().into(), mixed_with.clone());
        scheduler.yield_if_due().await;
        let second = (harmonics.as_slice().into(), mixed_with);
        scheduler.yield_if_due().await;
        ShownProbes { capture, points, tetrahedra, tree, harmonics: [first, second] }
    }
}

impl ShownProbes {
    /// Mixes what has been modulated, and returns whether anything has.
    pub fn follow(&mut self, mixer: &Mixer) -> bool {
        if !mixer.has_changed_since(&self.harmonics[0].1) {
            return false;
        }
        self.harmonics.swap(0, 1);
        let (harmonics, mixed_with) = &mut self.harmonics[0];
        write(&self.capture, mixer, Some(mixed_with), harmonics.as_mut_slice());
        *mixed_with = mixer.modulations();
        true
    }

    /// `node` is the instance of `lightmap`.
    pub fn send(&self, lightmap: Rid, node: &Gd<VisualInstance3D>) {
        let (mut server, [min, max]) = (RenderingServer::singleton(), self.capture.bounds.map(convert::vector));
        let Some(node) = alive(node) else { return };
        server.lightmap_set_probe_bounds(lightmap, Aabb::new(min, max - min));
        if !self.points.is_empty() {
            server.lightmap_set_probe_capture_data(
                lightmap,
                &self.points,
                &self.harmonics[0].0,
                &self.tetrahedra,
                &self.tree,
            );
        }
        // An object that is not moving reads its probes again only when the lightmap's instance has changed.
        server.instance_set_extra_visibility_margin(node.get_instance(), 0.0);
    }
}
