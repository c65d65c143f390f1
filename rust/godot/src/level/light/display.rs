//! Shows a lightmap through the rendering server.

use std::rc::{Rc, Weak};
use std::sync::Arc;

use godot::classes::image::Format;
use godot::classes::node::InternalMode;
use godot::classes::{GeometryInstance3D, Image, RenderingServer, Texture2DArray, VisualInstance3D};
use godot::prelude::*;
use hammerite_light::{Bake, Lightmap, Page, PageId, Placement};
use rustc_hash::FxHashMap;

use super::probes::ShownProbes;
use crate::engine::convert::alive;

/// A page, and the nodes that read it.
struct Readers {
    /// The page is given up when the last copy of this is dropped.
    holder: Weak<PageId>,
    page: Arc<Page>,
    nodes: Vec<Gd<GeometryInstance3D>>,
    /// Whether it belongs to a mover or a prop, for which a bake of version 1 has no light.
    is_optional: bool,
    /// `None` until the next refresh.
    placement: Option<Placement>,
}

pub struct Display {
    pub lightmap: Lightmap,
    probes: ShownProbes,
    /// The server's lightmap.
    pub rid: Rid,
    node: Gd<VisualInstance3D>,
    texture: Gd<Texture2DArray>,
    readers: FxHashMap<PageId, Readers>,
    /// Whether the bake has light for every page, if that is known.
    covers_all: Option<bool>,
}

impl Display {
    pub fn new(bake: Arc<Bake>, probes: ShownProbes) -> Self {
        let (mut server, mut node) = (RenderingServer::singleton(), VisualInstance3D::new_alloc());
        let rid = server.lightmap_create();
        server.lightmap_set_probe_interior(rid, true);
        node.set_name("BakedLight");
        let (lightmap, texture, readers) = (Lightmap::new(bake), Texture2DArray::new_gd(), FxHashMap::default());
        let mut display = Self { lightmap, probes, rid, node, texture, readers, covers_all: None };
        display.probes.send(rid, &display.node);
        display.node.set_base(rid);
        display
    }

    pub fn bake(&self) -> &Arc<Bake> {
        self.lightmap.mixer.bake()
    }

    /// `probes` must be given if the bake has other probes than the present one.
    pub fn set_bake(&mut self, bake: Arc<Bake>, probes: Option<ShownProbes>) {
        self.lightmap.set_bake(bake);
        self.covers_all = None;
        if let Some(probes) = probes {
            self.probes = probes;
            self.probes.send(self.rid, &self.node);
        }
    }

    /// Returns the node that the light needs in the tree, if it is not there yet.
    pub fn orphan(&self) -> Option<Gd<VisualInstance3D>> {
        alive(&self.node).filter(|node| node.get_parent().is_none())
    }

    /// Adds the node as an internal child, since it is not part of the map.
    pub fn enter(node: &Gd<VisualInstance3D>, mut parent: Gd<Node>) {
        parent.add_child_ex(node).internal(InternalMode::FRONT).done();
    }

    /// The nodes read the page from the next refresh on, for as long as the result is kept.
    pub fn add_page(&mut self, page: Arc<Page>, nodes: Vec<Gd<GeometryInstance3D>>, is_optional: bool) -> Rc<PageId> {
        let id = Rc::new(self.lightmap.add(page.clone()));
        self.readers.insert(*id, Readers { holder: Rc::downgrade(&id), page, nodes, is_optional, placement: None });
        self.covers_all = None;
        id
    }

    pub fn page(&self, id: PageId) -> Option<Arc<Page>> {
        Some(self.readers.get(&id)?.page.clone())
    }

    /// Has one more node read a page.
    pub fn add_reader(&mut self, id: PageId, node: Gd<GeometryInstance3D>) {
        let Some(readers) = self.readers.get_mut(&id) else { return };
        // Dropping the freed nodes only when the list has to grow keeps this linear.
        if readers.nodes.len() == readers.nodes.capacity() {
            readers.nodes.retain(Gd::is_instance_valid);
        }
        readers.nodes.push(node.clone());
        if let Some(placement) = readers.placement {
            self.point_at(&[node], placement);
        }
    }

    /// Whether the bake has light for every face that is drawn.
    pub fn covers_all(&mut self) -> bool {
        let bake = self.lightmap.mixer.bake();
        let is_needed = |it: &&Readers| it.holder.strong_count() > 0 && !(it.is_optional && bake.is_version_1());
        *self.covers_all.get_or_insert_with(|| self.readers.values().filter(is_needed).all(|it| bake.covers(&it.page)))
    }

    /// Shows what has changed. Returns false if it has left some new light for later, as `may_go_on` asked.
    pub fn refresh(&mut self, may_go_on: impl Fn() -> bool) -> bool {
        for (id, _) in self.readers.extract_if(|_, it| it.holder.strong_count() == 0) {
            self.lightmap.remove(id);
            self.covers_all = None;
        }
        let changes = self.lightmap.update(may_go_on);
        let atlas = &self.lightmap.atlas;
        let image = |layer: usize| {
            let (side, bytes) = (atlas.side as i32, PackedByteArray::from(atlas.layers[layer].as_flattened()));
            Image::create_from_data(side, side, false, Format::RGBE9995, &bytes)
        };
        if changes.is_resized && !atlas.layers.is_empty() {
            let mut texture = Texture2DArray::new_gd();
            texture.create_from_images(&(0..atlas.layers.len()).filter_map(image).collect::<Array<_>>());
            RenderingServer::singleton().lightmap_set_textures(self.rid, texture.get_rid(), atlas.layers_per_slice > 1);
            self.texture = texture;
        } else {
            for (layer, image) in changes.layers.into_iter().filter_map(|layer| Some((layer, image(layer)?))) {
                self.texture.update_layer(&image, layer as i32);
            }
        }
        for (id, placement) in changes.placed {
            self.readers.entry(id).and_modify(|readers| readers.placement = Some(placement));
            self.point_at(self.readers.get(&id).map_or(&[], |readers| &readers.nodes), placement);
        }
        if self.probes.follow(&self.lightmap.mixer) {
            self.probes.send(self.rid, &self.node);
        }
        !changes.is_unfinished
    }

    fn point_at(&self, nodes: &[Gd<GeometryInstance3D>], Placement { slice, corner, size, .. }: Placement) {
        let Some(lightmap) = alive(&self.node).map(|node| node.get_instance()) else { return };
        let side = self.lightmap.atlas.side as f32;
        let [corner, size] = [corner, size].map(|texels| Vector2::new(texels.x as f32, texels.y as f32) / side);
        for node in nodes.iter().filter_map(alive) {
            let rect = Rect2::new(corner, size);
            RenderingServer::singleton().instance_geometry_set_lightmap(
                node.get_instance(),
                lightmap,
                rect,
                slice as i32,
            );
        }
    }
}

impl Drop for Display {
    fn drop(&mut self) {
        if let Some(mut node) = alive(&self.node) {
            node.set_base(Rid::Invalid);
            if node.get_parent().is_some() { node.queue_free() } else { node.free() }
        }
        RenderingServer::singleton().free_rid(self.rid);
    }
}
