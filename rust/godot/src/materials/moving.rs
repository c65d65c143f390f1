//! The materials with which liquids ripple, conveyors scroll, and a definition's images move or blend.

use std::collections::HashMap;

use godot::classes::base_material_3d::{
    BlendMode, CullMode, EmissionOperator, Feature, Flags, ShadingMode, TextureChannel, Transparency,
};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial};
use godot::prelude::*;
use hammerite_map::material::{self, Paint};
use hammerite_map::texture::slot;

use super::assets::TextureAssets;
use super::paint;

/// In the order of `BaseMaterial3D.TextureFilter`.
const FILTERS: [&str; 6] = [
    "filter_nearest",
    "filter_linear",
    "filter_nearest_mipmap",
    "filter_linear_mipmap",
    "filter_nearest_mipmap_anisotropic",
    "filter_linear_mipmap_anisotropic",
];
/// The uniforms that have the name and the value of one of the material's properties.
const COPIED: [&str; 12] = [
    "alpha_scissor_threshold",
    "albedo_texture",
    "albedo_color",
    "emission",
    "emission_texture",
    "normal_texture",
    "normal_scale",
    "roughness_texture",
    "roughness",
    "metallic",
    "uv1_scale",
    "uv1_offset",
];

/// How a texture moves over its face. The default is not at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Motion {
    pub ripples: bool,
    /// Thousandths of the texture's width in a second.
    pub scroll: i32,
}

#[derive(Clone, Default)]
pub(super) struct MovingMaterials {
    /// By their code.
    shaders: HashMap<String, Gd<Shader>>,
    /// By the material that each stands for, which the library holds.
    materials: HashMap<(InstanceId, Motion), Gd<Material>>,
}

/// Whether a standard material cannot show all of it.
pub(super) fn is_needed(paint: &Paint) -> bool {
    let has_own_glow = !paint.glow.images.is_empty() && (paint.is_unlit || paint.glow.motion != paint.base.motion);
    !paint.base.motion.is_still() || has_own_glow || paint.second_image.is_some()
}

/// `layer` is what the names of its uniforms start with.
fn set_motion(material: &mut Gd<ShaderMaterial>, layer: &str, motion: material::Motion) {
    let material::Motion { scale, scroll, turn, turbulence, clamps, is_reflection } = motion;
    for (name, values) in [
        ("linear", [scale.x, scale.y, scroll.x, scroll.y]),
        ("waves", [turbulence.x, turbulence.y, turn / 360.0, f32::from(u8::from(clamps))]),
    ] {
        material.set_shader_parameter(&format!("{layer}_{name}"), &Vector4::from_array(values).to_variant());
    }
    material.set_shader_parameter(&format!("{layer}_reflects"), &is_reflection.to_variant());
}

fn code_for(still: &Gd<BaseMaterial3D>, assets: &TextureAssets) -> String {
    let is_unshaded = still.get_shading_mode() == ShadingMode::UNSHADED;
    let those = |parts: &[(bool, &str)]| parts.iter().filter(|it| it.0).map(|it| it.1).collect::<String>();
    let modes = those(&[
        (still.get_cull_mode() == CullMode::DISABLED, ", cull_disabled"),
        (still.get_blend_mode() == BlendMode::ADD, ", blend_add"),
        (still.get_blend_mode() == BlendMode::MUL, ", blend_mul"),
        (still.get_blend_mode() == BlendMode::SUB, ", blend_sub"),
        (still.get_cull_mode() == CullMode::FRONT, ", cull_front"),
        (is_unshaded, ", unshaded"),
        (still.get_flag(Flags::DISABLE_FOG), ", fog_disabled"),
    ]);
    let outputs = those(&[
        (
            assets.map(slot::SECOND).is_some(),
            "ALBEDO = mix(ALBEDO, albedo_color.rgb * texture(second_texture, UV).rgb, COLOR.a);",
        ),
        (is_unshaded && assets.paint().is_some(), "ALBEDO += glow;"),
        (still.get_transparency() != Transparency::DISABLED, "ALPHA = albedo.a;"),
        (still.get_transparency() == Transparency::ALPHA_SCISSOR, "ALPHA_SCISSOR_THRESHOLD = alpha_scissor_threshold;"),
        (
            still.get_feature(Feature::NORMAL_MAPPING),
            "NORMAL_MAP = texture(normal_texture, uv).rgb; NORMAL_MAP_DEPTH = normal_scale;",
        ),
    ]);
    let filter = FILTERS.get(still.get_texture_filter().ord() as usize).unwrap_or(&FILTERS[3]);
    let code = include_str!("moving.gdshader");
    code.replace(" MORE_MODES", &modes).replace("MORE_OUTPUTS", &outputs).replace("SAMPLER_FILTER", filter)
}

impl MovingMaterials {
    /// Returns a material that looks like `still`, and moves. `None` if that is a shader's, or for no motion.
    pub fn of(&mut self, still: &Gd<Material>, motion: Motion, assets: &TextureAssets) -> Option<Gd<Material>> {
        let moves = motion != Motion::default() || assets.paint().is_some_and(is_needed);
        let still = moves.then(|| still.clone().try_cast::<BaseMaterial3D>().ok())??;
        let make = || {
            let mut material = ShaderMaterial::new_gd();
            material.set_name(&still.get_name());
            material.set_render_priority(still.get_render_priority());
            material
                .set_shader(&*self.shaders.entry(code_for(&still, assets)).or_insert_with_key(|it| paint::shader(it)));
            for name in COPIED {
                material.set_shader_parameter(name, &still.get(name));
            }
            let energy =
                if still.get_feature(Feature::EMISSION) { still.get_emission_energy_multiplier() } else { 0.0 };
            let is_green = still.get_roughness_texture_channel() == TextureChannel::GREEN;
            let channel = Vector4::new(f32::from(!is_green), f32::from(is_green), 0.0, 0.0);
            material.set_shader_parameter("emission_energy", &energy.to_variant());
            let multiplies = still.get_emission_operator() == EmissionOperator::MULTIPLY;
            material.set_shader_parameter("emission_multiplies", &multiplies.to_variant());
            material.set_shader_parameter("roughness_channel", &channel.to_variant());
            material.set_shader_parameter("specular", &still.get_specular().to_variant());
            material.set_shader_parameter("ripple", &f32::from(motion.ripples).to_variant());
            material.set_shader_parameter("scroll", &(motion.scroll as f32 / 1000.0).to_variant());
            if let Some(Paint { base, glow, .. }) = assets.paint() {
                // The still material has the base's scale already.
                set_motion(&mut material, "albedo", material::Motion { scale: glam::Vec2::ONE, ..base.motion });
                set_motion(&mut material, "emission", glow.motion);
                material.set_shader_parameter("emission_moves_alone", &(!glow.images.is_empty()).to_variant());
                material.set_shader_parameter("second_texture", &assets.map(slot::SECOND).to_variant());
            }
            material.upcast()
        };
        Some(self.materials.entry((still.instance_id(), motion)).or_insert_with(make).clone())
    }

    /// Whether [`Self::of`] has made `material`.
    pub fn has_made(&self, material: &Gd<Material>) -> bool {
        let shader = material.clone().try_cast::<ShaderMaterial>().ok().and_then(|it| it.get_shader());
        shader.is_some_and(|shader| self.shaders.values().any(|own| *own == shader))
    }
}
