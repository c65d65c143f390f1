//! What a game's own material shows: whether it is opaque, and where its main image goes.

use std::sync::Arc;

use godot::classes::base_material_3d::{BlendMode, Feature, TextureParam, Transparency};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;

use super::{MaterialOptions, shader_source};
use crate::engine::convert::{object_of, text_of};

/// The metadata in which a material names what it is made of.
const SURFACE_TYPE: &str = "surface_type";

/// The sampler that the addon's `terrain_blend.gdshader` blends to.
const SECOND_UNIFORM: &str = "second_texture";

/// A shader that has one of these words shows what is behind it.
const SEE_THROUGH_WORDS: [&str; 6] =
    ["discard", "blend_add", "blend_sub", "blend_mul", "hint_screen_texture", "ALPHA_SCISSOR_THRESHOLD"];
/// The engine fills the samplers that have one of these words.
const ENGINE_SAMPLER_WORDS: [&str; 4] =
    ["global", "hint_screen_texture", "hint_depth_texture", "hint_normal_roughness_texture"];

/// A material, and what was learnt by reading it.
#[derive(Clone)]
pub struct InspectedMaterial {
    pub material: Gd<Material>,
    pub is_see_through: bool,
    pub surface_type: Option<Arc<str>>,
    /// The uniforms that could hold a shader's main image. With more than one, it is not known which does.
    pub albedo_uniforms: Vec<StringName>,
}

impl InspectedMaterial {
    /// Inspects a template. It has no images yet, so every sampler could be the main one.
    pub fn template(material: Gd<Material>, options: &MaterialOptions) -> Self {
        let named = material.has_meta(SURFACE_TYPE).then(|| text_of(&material.get_meta(SURFACE_TYPE))).flatten();
        let surface_type = named.filter(|name| !name.is_empty()).map(Arc::from);
        if let Ok(standard) = material.clone().try_cast::<BaseMaterial3D>() {
            let is_see_through = is_standard_see_through(&standard);
            return Self { material, is_see_through, surface_type, albedo_uniforms: Vec::new() };
        }
        let shader = material.clone().try_cast::<ShaderMaterial>().ok().and_then(|shaded| shaded.get_shader());
        let tokens = shader.map(|shader| shader_source::tokens(&shader)).unwrap_or_default();
        Self {
            material,
            is_see_through: is_see_through(&tokens),
            surface_type,
            albedo_uniforms: albedo_uniforms(&tokens, options),
        }
    }

    /// Inspects a finished material. Only a sampler that has an image could be the main one.
    pub fn finished(material: Gd<Material>, options: &MaterialOptions) -> Self {
        let mut inspected = Self::template(material.clone(), options);
        inspected.albedo_uniforms.retain(|uniform| image_in(&material, uniform).is_some());
        inspected
    }

    pub fn albedo_uniform(&self) -> Option<&StringName> {
        self.albedo_uniforms.first().filter(|_| self.albedo_uniforms.len() == 1)
    }

    pub fn has_second_image(&self) -> bool {
        image_in(&self.material, &SECOND_UNIFORM.into()).is_some()
    }

    /// Returns the main image, whose size sets the scale of the UVs.
    pub fn albedo(&self) -> Option<Gd<Texture2D>> {
        match self.material.clone().try_cast::<BaseMaterial3D>() {
            Ok(standard) => standard.get_texture(TextureParam::ALBEDO),
            Err(other) => image_in(&other, self.albedo_uniform()?),
        }
    }

    /// Returns the end of a warning, if the shader has several samplers and none is named as the main one.
    pub fn ambiguity(&self, options: &MaterialOptions) -> Option<String> {
        let names: Vec<String> = self.albedo_uniforms.iter().map(StringName::to_string).collect();
        (names.len() > 1).then(|| {
            let (names, wanted) = (names.join(", "), &options.albedo_uniform);
            format!("has several images ({names}), and none is \"{wanted}\"; name the main one in albedo_uniform")
        })
    }
}

fn image_in(material: &Gd<Material>, uniform: &StringName) -> Option<Gd<Texture2D>> {
    object_of(&material.clone().try_cast::<ShaderMaterial>().ok()?.get_shader_parameter(uniform))
}

pub(super) fn is_standard_see_through(material: &Gd<BaseMaterial3D>) -> bool {
    material.get_transparency() != Transparency::DISABLED
        || material.get_blend_mode() != BlendMode::MIX
        || material.get_feature(Feature::REFRACTION)
}

pub(super) fn is_see_through(tokens: &[String]) -> bool {
    let is_full_alpha = |statement: &[String]| match statement {
        [_, equals, number, end, ..] => equals == "=" && number.parse() == Ok(1.0) && end == ";",
        _ => false,
    };
    tokens.iter().enumerate().any(|(index, token)| match token.as_str() {
        "ALPHA" => !is_full_alpha(&tokens[index..]),
        word => SEE_THROUGH_WORDS.contains(&word),
    })
}

/// Returns the sampler that the settings name, or else every sampler that has no other known use.
fn albedo_uniforms(tokens: &[String], options: &MaterialOptions) -> Vec<StringName> {
    let statements = tokens.split(|token| token == ";" || token == "}");
    let samplers = statements.filter_map(|statement| {
        let has = |word: &str| statement.iter().any(|token| token == word);
        let name = statement.iter().skip_while(|token| *token != "sampler2D").nth(1)?;
        (has("uniform") && !has("[") && !ENGINE_SAMPLER_WORDS.into_iter().any(has)).then_some(name)
    });
    let samplers: Vec<&String> = samplers.collect();
    if samplers.iter().any(|name| options.albedo_uniform == name.as_str()) {
        return vec![options.albedo_uniform.clone()];
    }
    let is_map = |name: &String| options.search.map_patterns.iter().any(|(slot, _)| slot == name);
    samplers.into_iter().filter(|name| !is_map(name)).map(StringName::from).collect()
}
