//! How a material reflects, emits and blocks light in a bake.

use std::sync::Arc;

use glam::{UVec2, Vec3A};
use godot::classes::base_material_3d::{CullMode, EmissionOperator, Feature, TextureParam, Transparency};
use godot::classes::{BaseMaterial3D, Image, ShaderMaterial, Texture2D};
use godot::prelude::*;
use hammerite_light::{Mask, Material};
use hammerite_map::texture::slot;
use hammerite_world::rules::Draw;
use hammerite_world::{MaterialKey, TextureId};

use super::{MaterialLibrary, images, shader_source};

/// How many texels wide an image is when its colour is averaged.
const AVERAGE_SIDE: i32 = 16;
/// The most texels along a side of a shadow mask.
const MASK_SIDE: i32 = 128;

fn linear(colour: Color) -> Vec3A {
    let colour = colour.srgb_to_linear();
    Vec3A::new(colour.r, colour.g, colour.b)
}

/// Returns the texture's image as RGBA8, scaled down to at most `side` texels each way.
fn downscaled(texture: Gd<Texture2D>, side: i32) -> Option<Gd<Image>> {
    images::resized(texture, |size| size.coord_min(Vector2i::splat(side)))
}

/// The mean of the image's bytes, as q3map2 takes it. Its brightest channel is 1.
fn light_colour(texture: Gd<Texture2D>) -> Option<Vec3A> {
    let bytes = downscaled(texture, AVERAGE_SIDE)?.get_data();
    let texels = bytes.as_slice().as_chunks().0.iter().map(|&[r, g, b, _]| Vec3A::from([r, g, b].map(f32::from)));
    Some(texels.sum::<Vec3A>()).filter(|sum| sum.max_element() > 0.0).map(|sum| sum / sum.max_element())
}

/// Returns the texture's average linear colour. Transparent texels do not count.
fn average_colour(texture: Option<Gd<Texture2D>>) -> Option<Vec3A> {
    let bytes = downscaled(texture?, AVERAGE_SIDE)?.get_data();
    let texels = bytes
        .as_slice()
        .as_chunks()
        .0
        .iter()
        .map(|&[r, g, b, a]| linear(Color::from_rgba8(r, g, b, 255)).extend(1.0) * f32::from(a));
    let sum: glam::Vec4 = texels.sum();
    (sum.w > 0.0).then(|| (sum.truncate() / sum.w).into())
}

fn mask(texture: Option<Gd<Texture2D>>) -> Option<Arc<Mask>> {
    let image = downscaled(texture?, MASK_SIDE)?;
    let is_solid = image.get_data().as_slice().as_chunks::<4>().0.iter().map(|texel| texel[3] >= 128).collect();
    Some(Arc::new(Mask { size: UVec2::new(image.get_width() as u32, image.get_height() as u32), is_solid }))
}

fn emission(material: &Gd<BaseMaterial3D>) -> Vec3A {
    let colour = linear(material.get_emission());
    let image = average_colour(material.get_texture(TextureParam::EMISSION)).unwrap_or_default();
    let emission =
        if material.get_emission_operator() == EmissionOperator::ADD { colour + image } else { colour * image };
    emission * material.get_emission_energy_multiplier()
}

/// `image` is the main image of a material that is not a `BaseMaterial3D`.
fn describe(
    material: Gd<godot::classes::Material>,
    image: Option<Gd<Texture2D>>,
    is_cut_out: bool,
    glows: bool,
) -> Material {
    let shader = material.clone().try_cast::<ShaderMaterial>().ok().and_then(|shaded| shaded.get_shader());
    let words = shader.map(|shader| shader_source::tokens(&shader)).unwrap_or_default();
    let uses = |word: &str| words.iter().any(|token| token == word);
    let standard = material.try_cast::<BaseMaterial3D>().ok();
    let has = |test: fn(&Gd<BaseMaterial3D>) -> bool| standard.as_ref().is_some_and(test);
    let image = standard.as_ref().map_or(image, |standard| standard.get_texture(TextureParam::ALBEDO));
    let has_holes = is_cut_out
        || has(|it| [Transparency::ALPHA_SCISSOR, Transparency::ALPHA_HASH].contains(&it.get_transparency()));
    let mask = if has_holes { mask(image.clone()) } else { None };
    let albedo = average_colour(image).unwrap_or(Vec3A::splat(if standard.is_some() { 1.0 } else { 0.3 }));
    let emission = standard.as_ref().filter(|it| glows && it.get_feature(Feature::EMISSION)).map(emission);
    let sanitise = |colour: Vec3A| {
        Some(colour).filter(|it| it.is_finite()).unwrap_or_default().clamp(Vec3A::ZERO, Vec3A::splat(1e4))
    };
    Material {
        albedo: sanitise(albedo * standard.as_ref().map_or(Vec3A::ONE, |it| linear(it.get_albedo()))).min(Vec3A::ONE),
        emission: sanitise(emission.unwrap_or_default()),
        light_colour: Vec3A::ONE,
        mask,
        has_normal_map: uses("NORMAL_MAP")
            || has(|it| it.get_feature(Feature::NORMAL_MAPPING) && it.get_texture(TextureParam::NORMAL).is_some()),
        is_double_sided: uses("cull_disabled") || has(|it| it.get_cull_mode() == CullMode::DISABLED),
    }
}

impl MaterialLibrary {
    /// Returns `None` for a texture that is not drawn.
    pub fn appearance(&mut self, texture: TextureId) -> Option<Material> {
        let info = self.textures.infos.get(texture).filter(|info| info.first_drawn.is_some())?;
        let (draw, key) = (info.traits.draw, hammerite_map::texture::key(&info.name));
        let (_, material) = self.surface(MaterialKey { texture, draw, opacity: 100, flows: false })?;
        let assets = self.assets_by_name.get(&key).cloned().unwrap_or_default();
        let describe = || {
            // Quake's fullbright texels are seen in the dark, but light nothing.
            let glows = (assets.glow.is_none() && !assets.is_of_other_game) || assets.material.is_some();
            let image = assets.material.as_ref().and_then(|own| own.albedo()).or_else(|| assets.image());
            let own = (draw != Draw::Sky).then(|| describe(material.clone(), image, draw == Draw::CutOut, glows));
            let gives_light = assets.definition.as_ref().is_some_and(|it| it.light.gives_light());
            let light_image = assets.map(slot::LIGHT).or_else(|| assets.image()).filter(|_| gives_light);
            Material {
                light_colour: light_image.and_then(light_colour).unwrap_or(Vec3A::ONE),
                ..own.unwrap_or_default()
            }
        };
        Some(self.appearances.entry(material.instance_id()).or_insert_with(describe).clone())
    }

    /// The same for the material of a prop.
    pub fn appearance_of(&mut self, material: Option<Gd<godot::classes::Material>>) -> Material {
        let Some(material) = material else { return Material::default() };
        self.appearances.entry(material.instance_id()).or_insert_with(|| describe(material, None, false, false)).clone()
    }

    /// A game may have changed its materials since they were looked at.
    pub fn forget_appearances(&mut self) {
        self.appearances.clear();
    }
}
