//! Shows a bake through the rendering server.

use godot::classes::image::Format;
use godot::classes::node::InternalMode;
use godot::classes::{Image, RenderingServer, Texture2DArray, VisualInstance3D};
use godot::prelude::*;
use hammerite_light::{Capture, Mixer};

use crate::engine::convert::{self, alive};

/// The parts of a [`Display`] that take time to work out, which a worker can do.
pub struct Prepared {
    pub mixer: Mixer,
    pub capture: Capture,
    pub texels: Vec<[u8; 4]>,
    pub harmonics: Vec<Color>,
}

pub struct Display {
    lightmap: Rid,
    pub node: Gd<VisualInstance3D>,
    texture: Gd<Texture2DArray>,
    slices: Vec<PackedByteArray>,
    side: i32,
    capture: Capture,
    /// The capture's points, tetrahedra and tree.
    capture_arrays: (PackedVector3Array, PackedInt32Array, PackedInt32Array),
    /// Two arrays take turns. The server keeps the last that it was given, and writing to that would copy all of it.
    harmonics: [PackedColorArray; 2],
    /// The probes that are out of date in the first of those arrays.
    stale_probes: Vec<u32>,
}

fn write_probes(capture: &Capture, mixer: &Mixer, probes: impl Iterator<Item = u32>, all: &mut [Color]) {
    /// The other coefficients are always black.
    const USED: [usize; 6] = [0, 1, 2, 3, 6, 8];
    let all = all.as_chunks_mut::<9>().0;
    for probe in probes {
        let (harmonics, points) = capture.harmonics(mixer, probe);
        for &point in points {
            let colours = &mut all[point as usize];
            for index in USED {
                // `Color::from_rgb` would be a call for each.
                let [r, g, b] = harmonics[index].to_array();
                colours[index] = Color { r, g, b, a: 1.0 };
            }
        }
    }
}

impl Prepared {
    pub fn new(mixer: Mixer) -> Self {
        let (capture, texels) = rayon::join(|| Capture::new(&mixer.bake), || mixer.slices());
        let mut harmonics = vec![Color::BLACK; capture.points.len() * 9];
        write_probes(&capture, &mixer, 0..capture.probes, &mut harmonics);
        Self { mixer, capture, texels, harmonics }
    }
}

impl Display {
    pub fn new(prepared: Prepared) -> (Self, Mixer) {
        let Prepared { mixer, mut capture, texels, harmonics } = prepared;
        let (mut server, side) = (RenderingServer::singleton(), mixer.bake.atlas.side as usize);
        let (tetrahedra, tree) = (std::mem::take(&mut capture.tetrahedra), std::mem::take(&mut capture.tree));
        let first = PackedColorArray::from(harmonics.as_slice());
        // Where lights can be switched, the copy is made now and not in a frame of the game.
        let second = if mixer.bake.is_switchable() { harmonics.as_slice().into() } else { first.clone() };
        let mut display = Self {
            lightmap: server.lightmap_create(),
            node: VisualInstance3D::new_alloc(),
            texture: Texture2DArray::new_gd(),
            slices: texels.chunks(side * side).map(|slice| slice.as_flattened().into()).collect(),
            side: side as i32,
            capture_arrays: (
                convert::vectors(std::mem::take(&mut capture.points)),
                tetrahedra.as_slice().into(),
                tree.as_slice().into(),
            ),
            capture,
            harmonics: [first, second],
            stale_probes: Vec::new(),
        };
        let images: Array<Gd<Image>> = (0..display.slices.len()).filter_map(|slice| display.image(slice)).collect();
        display.texture.create_from_images(&images);
        let [min, max] = display.capture.bounds.map(convert::vector);
        server.lightmap_set_textures(display.lightmap, display.texture.get_rid(), false);
        server.lightmap_set_probe_bounds(display.lightmap, Aabb::new(min, max - min));
        server.lightmap_set_probe_interior(display.lightmap, true);
        display.node.set_name("BakedLight");
        display.node.set_base(display.lightmap);
        display.send_probes();
        (display, mixer)
    }

    /// Adds the node as an internal child, since it is not part of the map.
    pub fn enter(node: &Gd<VisualInstance3D>, mut parent: Gd<Node>) {
        if node.get_parent().is_none() {
            parent.add_child_ex(node).internal(InternalMode::FRONT).done();
        }
    }

    fn image(&self, slice: usize) -> Option<Gd<Image>> {
        Image::create_from_data(self.side, self.side, false, Format::RGBE9995, &self.slices[slice])
    }

    fn send_probes(&mut self) {
        let (mut server, (points, tetrahedra, tree)) = (RenderingServer::singleton(), &self.capture_arrays);
        let Some(node) = alive(&self.node).filter(|_| !points.is_empty()) else { return };
        server.lightmap_set_probe_capture_data(self.lightmap, points, &self.harmonics[0], tetrahedra, tree);
        // An object that is not moving reads its probes again only when the lightmap's instance has changed.
        server.instance_set_extra_visibility_margin(node.get_instance(), 0.0);
        self.harmonics.swap(0, 1);
    }

    /// Shows what has been modulated since the last call.
    pub fn refresh(&mut self, mixer: &mut Mixer) {
        let mut is_changed = vec![false; self.slices.len()];
        let mut slices: Vec<&mut [[u8; 4]]> =
            self.slices.iter_mut().map(|it| it.as_mut_slice().as_chunks_mut().0).collect();
        let probes = mixer.flush(|slice, index, colour| {
            (slices[slice][index], is_changed[slice]) = (colour, true);
        });
        for slice in (0..is_changed.len()).filter(|&slice| is_changed[slice]) {
            if let Some(image) = self.image(slice) {
                self.texture.update_layer(&image, slice as i32);
            }
        }
        if !probes.is_empty() {
            // Both lists are sorted.
            let mut now = probes.iter().peekable();
            let stale = self.stale_probes.iter().filter(|probe| {
                while now.next_if(|it| it < probe).is_some() {}
                now.peek() != Some(probe)
            });
            write_probes(&self.capture, mixer, probes.iter().chain(stale).copied(), self.harmonics[0].as_mut_slice());
            self.stale_probes = probes;
            self.send_probes();
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some(mut node) = alive(&self.node) {
            node.set_base(Rid::Invalid);
            if node.get_parent().is_some() { node.queue_free() } else { node.free() }
        }
        RenderingServer::singleton().free_rid(self.lightmap);
    }
}
