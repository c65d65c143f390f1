//! Copies of materials that have an entity's [`Look`].
//!
//! A node's `transparency` would need no copy, but only Forward+ has that.

use std::collections::HashMap;

use godot::classes::base_material_3d::{BlendMode, Flags, ShadingMode, Transparency};
use godot::classes::{BaseMaterial3D, Material, Shader, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use hammerite_world::{Blend, Look};

use super::{paint, shader_source};

/// The uniform that is added to a game's shader.
const TINT: &str = "hammerite_tint";

/// What a look changes in a shader's code.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Patch {
    is_see_through: bool,
    is_added: bool,
    is_unlit: bool,
}

#[derive(Clone, Default)]
pub(super) struct Variants {
    /// By the original. That is held too, so that no other material can get its id.
    materials: HashMap<(Gd<Material>, Look), Gd<Material>>,
    shaders: HashMap<(Gd<Shader>, Patch), Gd<Shader>>,
}

fn tint(Look { tint: [r, g, b], opacity, .. }: Look) -> Color {
    Color::from_rgba8(r, g, b, opacity)
}

fn give_look(mut material: Gd<BaseMaterial3D>, look: Look) -> Gd<Material> {
    let colour = material.get_albedo();
    material.set_albedo(colour * tint(look));
    if look.is_see_through() {
        material.set_transparency(Transparency::ALPHA);
    }
    if look.blend == Blend::Add {
        material.set_blend_mode(BlendMode::ADD);
        // The fog's colour would be added too.
        material.set_flag(Flags::DISABLE_FOG, true);
    }
    if look.is_unlit {
        material.set_shading_mode(ShadingMode::UNSHADED);
    }
    material.upcast()
}

/// Returns the offset of the brace that ends each `fragment()`. There may be one in each branch of an `#if`.
fn fragment_ends(code: &str) -> Vec<usize> {
    let is_definition = |&(at, word): &(usize, &str)| {
        code[..at].trim_end().ends_with("void") && code[at + word.len()..].trim_start().starts_with('(')
    };
    let end = |(start, _): (usize, &str)| {
        let mut depth = 0;
        let is_end = |&(_, brace): &(usize, &str)| {
            depth += if brace == "{" { 1 } else { -1 };
            depth == 0
        };
        Some(start + code[start..].match_indices(['{', '}']).find(is_end)?.0)
    };
    code.match_indices("fragment").filter(is_definition).filter_map(end).collect()
}

impl Patch {
    /// `code` must have no comments and no includes.
    fn apply(self, mut code: String) -> String {
        let mut outputs = format!("ALBEDO *= {TINT}.rgb;");
        if self.is_see_through {
            outputs += &format!(" ALPHA *= {TINT}.a;");
        }
        let ends = fragment_ends(&code);
        if ends.is_empty() {
            code += &format!("\nvoid fragment() {{ {outputs} }}\n");
        }
        for end in ends.into_iter().rev() {
            code.insert_str(end, &format!("\n{outputs}\n"));
        }
        if self.is_see_through {
            // With a threshold, a cut-out would be either opaque or invisible.
            code = code.replace("ALPHA_SCISSOR_THRESHOLD", "float hammerite_unused_threshold");
        }
        let mut head = format!("\nuniform vec4 {TINT} : source_color;\n");
        if self.is_added {
            for other in ["blend_mix", "blend_sub", "blend_mul", "blend_premul_alpha"] {
                code = code.replace(other, "blend_add");
            }
        }
        for (is_wanted, mode) in
            [(self.is_added, "blend_add"), (self.is_added, "fog_disabled"), (self.is_unlit, "unshaded")]
        {
            if is_wanted && !code.contains(mode) {
                head += &format!("render_mode {mode};\n");
            }
        }
        // `shader_type` has to be the first statement.
        code.insert_str(code.find(';').map_or(0, |end| end + 1), &head);
        code
    }
}

impl Variants {
    /// `None` stands for Godot's default material.
    pub fn of(&mut self, original: Option<&Gd<Material>>, look: Look) -> Gd<Material> {
        let Some(original) = original else { return give_look(StandardMaterial3D::new_gd().upcast(), look) };
        if look.is_plain() {
            return original.clone();
        }
        let key = (original.clone(), look);
        if let Some(known) = self.materials.get(&key) {
            return known.clone();
        }
        let variant = self.make(original, look);
        self.materials.insert(key, variant.clone());
        variant
    }

    fn make(&mut self, original: &Gd<Material>, look: Look) -> Gd<Material> {
        if look.blend == Blend::Fill {
            return give_look(StandardMaterial3D::new_gd().upcast(), look);
        }
        let mut shaded = match original.duplicate_resource().try_cast::<ShaderMaterial>() {
            Ok(shaded) => shaded,
            Err(other) => return other.try_cast().map_or_else(|other| other, |standard| give_look(standard, look)),
        };
        let Some(shader) = shaded.get_shader() else { return self.of(None, look) };
        let patch = Patch {
            is_see_through: look.is_see_through(),
            is_added: look.blend == Blend::Add,
            is_unlit: look.is_unlit,
        };
        let patched = |(shader, _): &(Gd<Shader>, _)| paint::shader(&patch.apply(shader_source::flattened(shader)));
        shaded.set_shader(&*self.shaders.entry((shader, patch)).or_insert_with_key(patched));
        shaded.set_shader_parameter(TINT, &tint(look).to_variant());
        shaded.upcast()
    }
}
