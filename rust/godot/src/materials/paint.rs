//! Puts a texture's images on a material.

use godot::classes::base_material_3d::{
    BlendMode, CullMode, EmissionOperator, Feature, Flags, ShadingMode, TextureChannel, TextureFilter, TextureParam,
    Transparency,
};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial, StandardMaterial3D, Texture2D};
use godot::prelude::*;
use hammerite_map::material::{Blend, Paint, Sides};
use hammerite_map::texture::slot;
use hammerite_world::rules::Draw;
use hammerite_world::{Decal, MaterialKey};

use super::assets::TextureAssets;
use super::inspect::InspectedMaterial;

const ROUGHNESS: &str = "roughness_texture";

/// `filter` is the settings' choice, if they make one.
pub fn face(
    assets: &TextureAssets,
    albedo: &Gd<Texture2D>,
    style: MaterialKey,
    template: Option<&InspectedMaterial>,
    filter: Option<TextureFilter>,
) -> Gd<Material> {
    let material = with_images(assets, albedo, template, filter);
    if let Ok(mut standard) = material.clone().try_cast() {
        set_style(&mut standard, style);
    }
    material
}

pub fn decal(
    assets: &TextureAssets,
    albedo: &Gd<Texture2D>,
    decal: &Decal,
    template: Option<&InspectedMaterial>,
    filter: Option<TextureFilter>,
) -> Gd<Material> {
    /// Decals are drawn before glass and water, which may be in front of them.
    const LOWEST_PRIORITY: i32 = -8;
    // A shader that is meant for walls would ignore the image's alpha.
    let template = template.filter(|template| template.material.is_class("BaseMaterial3D"));
    let mut material = with_images(assets, albedo, template, filter);
    material.set_render_priority(LOWEST_PRIORITY + i32::from(decal.order));
    if let Ok(mut standard) = material.clone().try_cast::<BaseMaterial3D>() {
        standard.set_transparency(Transparency::ALPHA);
        standard.set_flag(Flags::USE_TEXTURE_REPEAT, decal.repeats());
    }
    material
}

fn with_images(
    assets: &TextureAssets,
    albedo: &Gd<Texture2D>,
    template: Option<&InspectedMaterial>,
    filter: Option<TextureFilter>,
) -> Gd<Material> {
    // A game's shader knows nothing of how a definition blends.
    let needs_standard = assets.blend != Blend::Opaque || assets.paint().is_some_and(|paint| paint.is_unlit);
    let template = template.filter(|template| !needs_standard || template.material.is_class("BaseMaterial3D"));
    let mut material = match template {
        Some(template) => template.material.duplicate_resource(),
        None => matte(assets.is_paletted).upcast(),
    };
    material.set_name(&assets.name);
    let has_emission = assets.maps.iter().any(|(slot, _)| slot == slot::EMISSION);
    let glow = assets.glow.iter().filter(|_| !has_emission).map(|glow| (slot::EMISSION, glow));
    let maps = assets.maps.iter().filter_map(|(slot, texture)| match slot.as_str() {
        slot::SPECULAR => assets.map(ROUGHNESS).is_none().then_some((ROUGHNESS, texture)),
        slot::SECOND | slot::EDITOR | slot::LIGHT | slot::INDEX_MAP | slot::TERRAIN_LAYER => None,
        property => Some((property, texture)),
    });
    let maps = maps.chain(glow);
    if let Ok(mut standard) = material.clone().try_cast::<BaseMaterial3D>() {
        standard.set_texture(TextureParam::ALBEDO, albedo);
        for (slot, texture) in maps {
            set_map(&mut standard, slot, texture);
        }
        if let Some(filter) = filter {
            standard.set_texture_filter(filter);
        }
        if let Some(paint) = assets.paint() {
            set_paint(&mut standard, paint, assets.blend);
        }
    } else if let Ok(mut shaded) = material.clone().try_cast::<ShaderMaterial>() {
        if let Some(uniform) = template.and_then(InspectedMaterial::albedo_uniform) {
            shaded.set_shader_parameter(uniform, &albedo.to_variant());
        }
        for (slot, texture) in maps {
            shaded.set_shader_parameter(slot, &texture.to_variant());
        }
    }
    material
}

fn matte(is_paletted: bool) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_specular(0.0);
    material.set_texture_filter(match is_paletted {
        true => TextureFilter::NEAREST_WITH_MIPMAPS_ANISOTROPIC,
        false => TextureFilter::LINEAR_WITH_MIPMAPS_ANISOTROPIC,
    });
    material
}

/// A map does nothing until its feature is switched on.
fn set_map(material: &mut Gd<BaseMaterial3D>, slot: &str, texture: &Gd<Texture2D>) {
    if slot == "orm_texture" && material.is_class("StandardMaterial3D") {
        for slot in ["ao_texture", "roughness_texture", "metallic_texture"] {
            set_map(material, slot, texture);
        }
        material.set_roughness_texture_channel(TextureChannel::GREEN);
        material.set_metallic_texture_channel(TextureChannel::BLUE);
        return;
    }
    material.set(slot, &texture.to_variant());
    match slot {
        slot::NORMAL => material.set_feature(Feature::NORMAL_MAPPING, true),
        slot::EMISSION => material.set_feature(Feature::EMISSION, true),
        "ao_texture" | "orm_texture" => material.set_feature(Feature::AMBIENT_OCCLUSION, true),
        "heightmap_texture" => material.set_feature(Feature::HEIGHT_MAPPING, true),
        "metallic_texture" if material.get_metallic() == 0.0 => material.set_metallic(1.0),
        ROUGHNESS if material.get_specular() == 0.0 => material.set_specular(0.5),
        _ => {}
    }
}

fn set_paint(material: &mut Gd<BaseMaterial3D>, paint: &Paint, blend: Blend) {
    /// Metres.
    const DECAL_LIFT: f32 = 0.004;
    let [red, green, blue, alpha] = paint.tint.to_array();
    let colour = material.get_albedo() * Color::from_rgba(red, green, blue, alpha);
    material.set_albedo(colour);
    let scale = material.get_uv1_scale() * Vector3::new(paint.base.motion.scale.x, paint.base.motion.scale.y, 1.0);
    material.set_uv1_scale(scale);
    match blend {
        Blend::Opaque | Blend::Add | Blend::Multiply | Blend::Subtract => {}
        Blend::CutOut(threshold) => {
            material.set_transparency(Transparency::ALPHA_SCISSOR);
            material.set_alpha_scissor_threshold(threshold);
        }
        Blend::Mix | Blend::AddByAlpha => material.set_transparency(Transparency::ALPHA),
    }
    let mode = match blend {
        Blend::Add | Blend::AddByAlpha => Some(BlendMode::ADD),
        Blend::Multiply => Some(BlendMode::MUL),
        Blend::Subtract => Some(BlendMode::SUB),
        _ => None,
    };
    if let Some(mode) = mode {
        material.set_blend_mode(mode);
        // The fog's colour would be blended in the same way.
        material.set_flag(Flags::DISABLE_FOG, true);
    }
    if let Some(tint) = paint.glow_tint.filter(|_| material.get_texture(TextureParam::EMISSION).is_some()) {
        material.set_emission(Color::from_rgb(tint.x, tint.y, tint.z));
        material.set_emission_operator(EmissionOperator::MULTIPLY);
    }
    match paint.sides {
        Sides::Front => {}
        Sides::Back => material.set_cull_mode(CullMode::FRONT),
        Sides::Both => material.set_cull_mode(CullMode::DISABLED),
    }
    if paint.is_unlit {
        material.set_shading_mode(ShadingMode::UNSHADED);
    }
    if paint.is_decal {
        material.set_grow_enabled(true);
        material.set_grow(DECAL_LIFT);
    }
}

fn set_style(material: &mut Gd<BaseMaterial3D>, style: MaterialKey) {
    match style.draw {
        Draw::CutOut => material.set_transparency(Transparency::ALPHA_SCISSOR),
        Draw::Liquid => material.set_cull_mode(CullMode::DISABLED),
        _ => {}
    }
    if style.opacity < 100 {
        let colour = material.get_albedo();
        material.set_albedo(colour.with_alpha(colour.a * f32::from(style.opacity) / 100.0));
        material.set_transparency(Transparency::ALPHA);
    }
}

pub fn shader(code: &str) -> Gd<Shader> {
    let mut shader = Shader::new_gd();
    shader.set_code(code);
    shader
}

pub fn sky_shader() -> Gd<Shader> {
    shader(include_str!("sky.gdshader"))
}

pub fn sky(shader: &Gd<Shader>, image: &Gd<Texture2D>, fog: Option<Color>) -> Gd<Material> {
    let mut material = ShaderMaterial::new_gd();
    material.set_shader(shader);
    material.set_shader_parameter("image", &image.to_variant());
    material.set_shader_parameter("fog", &fog.unwrap_or(Color::TRANSPARENT_BLACK).to_variant());
    material.set_shader_parameter("layered", &(image.get_width() == 2 * image.get_height()).to_variant());
    material.upcast()
}
