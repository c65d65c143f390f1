//! The material of Quake 3's terrain.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec2;
use godot::classes::{Image, Material, ShaderMaterial, Texture2D, Texture2DArray};
use godot::prelude::*;
use hammerite_map::texture::{self, Terrain, slot};
use hammerite_map::{Budget, Cost, Entity, Message, TextureName};
use hammerite_world::{Bounds, Solid, Space};
use rayon::prelude::*;

use super::assets::TextureAssets;
use super::{images, paint};

/// The layers are scaled to one size, which is no larger than this.
const MAX_LAYER_SIDE: i32 = 1024;

/// The entities that have an index map.
#[derive(Clone, Default)]
pub(super) struct TerrainEntities {
    /// A texture has one material, so of several entities that use it the largest counts.
    by_texture: HashMap<TextureName, Arc<Entity>>,
    space: Space,
}

/// The material of each entity that has one so far, by the entity's address.
#[derive(Default)]
pub(super) struct TerrainMaterials(HashMap<usize, Option<Gd<Material>>>);

impl TerrainMaterials {
    /// The layers are copied, so they count against the budget once more.
    pub fn get(
        &mut self,
        entities: &TerrainEntities,
        terrain: &Terrain,
        assets: &TextureAssets,
        budget: &mut Budget,
    ) -> Result<Option<Gd<Material>>, Message> {
        let Some(entity) = entities.with_texture(&assets.name) else { return Ok(None) };
        let key = std::ptr::from_ref(entity).addr();
        if let Some(known) = self.0.get(&key) {
            return Ok(known.clone());
        }
        let layers: Vec<_> = assets.maps.iter().filter(|(own, _)| own == slot::TERRAIN_LAYER).map(|it| &it.1).collect();
        let side = layers.iter().map(|it| it.get_width().max(it.get_height())).max().unwrap_or(1).min(MAX_LAYER_SIDE);
        budget
            .add(Cost::Pixels, layers.len() * (side * side) as usize)
            .map_err(|text| entity.message(entity.line, text))?;
        Ok(self.0.entry(key).or_insert(entities.material(terrain, assets, &layers, side)).clone())
    }
}

impl TerrainEntities {
    pub fn note(&mut self, entity: &Arc<Entity>, space: Space) {
        let size = |entity: &Entity| entity.brushes.len() + entity.patches.len();
        if texture::has_index_map(entity) {
            for (name, _) in entity.textures() {
                let largest = self.by_texture.entry(name.clone()).or_insert_with(|| entity.clone());
                if size(entity) > size(largest) {
                    *largest = entity.clone();
                }
            }
            self.space = space;
        }
    }

    pub fn with_texture(&self, name: &str) -> Option<&Entity> {
        self.by_texture.get(name).map(|entity| &**entity)
    }

    fn material(
        &self,
        terrain: &Terrain,
        assets: &TextureAssets,
        layers: &[&Gd<Texture2D>],
        side: i32,
    ) -> Option<Gd<Material>> {
        layers.first()?;
        let scaled = |layer: &&Gd<Texture2D>| {
            let mut image = images::resized((*layer).clone(), |_| Vector2i::splat(side))?;
            image.generate_mipmaps();
            Some(image)
        };
        let mut array = Texture2DArray::new_gd();
        array.create_from_images(&layers.iter().map(scaled).collect::<Option<Array<Gd<Image>>>>()?);

        let (bounds, meters) = (bounds(self.with_texture(&assets.name)?), self.space.units_per_meter.recip() as f32);
        let [min, size] = [bounds.min, bounds.max - bounds.min].map(|it| it.truncate().as_vec2() * meters);
        let repeats = terrain.layers.iter().map(|it| it.paint.projected_size.map_or(Vec2::ZERO, |size| size * meters));
        let mut material = ShaderMaterial::new_gd();
        material.set_name(&assets.name);
        material.set_shader(&paint::shader(include_str!("terrain.gdshader")));
        for (uniform, value) in [
            ("layers", array.to_variant()),
            ("last_layer", (layers.len() as i32 - 1).to_variant()),
            ("index_map", assets.map(slot::INDEX_MAP)?.to_variant()),
            ("index_scale", terrain.index_scale.to_variant()),
            ("bounds", Vector4::new(min.x, min.y, size.x.max(meters), size.y.max(meters)).to_variant()),
            ("repeats", repeats.map(|it| Vector2::new(it.x, it.y)).collect::<PackedVector2Array>().to_variant()),
        ] {
            material.set_shader_parameter(uniform, &value);
        }
        Some(material.upcast())
    }
}

fn bounds(entity: &Entity) -> Bounds {
    let of_brushes = entity.brushes.par_iter().filter_map(|brush| Some(Solid::new(brush).ok()?.bounds));
    let of_patches = entity.patches.iter().flat_map(|patch| &patch.points).map(|point| point.position).collect();
    of_brushes.reduce(Bounds::default, Bounds::union).union(of_patches)
}
