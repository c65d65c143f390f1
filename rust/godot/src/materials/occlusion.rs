//! What a material means for culling: whether it hides what is behind it, and whether a wall hides it.

use godot::classes::base_material_3d::{BillboardMode, CullMode, DepthDrawMode, DistanceFadeMode, Flags};
use godot::classes::{BaseMaterial3D, Material, ShaderMaterial, StandardMaterial3D};
use godot::prelude::*;
use rustc_hash::FxHashMap;

use super::{inspect, shader_source};
use crate::engine::script::name;

/// A shader that has one of these words may show through a wall.
const THROUGH_WALL_WORDS: [&str; 5] =
    ["depth_test_disabled", "depth_test_inverted", "DEPTH", "POSITION", "stencil_mode"];

#[derive(Clone, Copy, Default)]
pub struct Occlusion {
    is_see_through: bool,
    /// Whether it may be drawn where a wall is in front of its mesh's box.
    is_unbounded: bool,
    moves_vertices: bool,
    is_double_sided: bool,
}

/// Reads materials, and keeps what is slow to read or to make.
#[derive(Default)]
pub struct Occlusions {
    /// By shader.
    of_shaders: FxHashMap<InstanceId, Occlusion>,
    /// By material. `None` stands for every opaque one.
    double_sided: FxHashMap<Option<InstanceId>, Gd<Material>>,
}

fn assigns(tokens: &[String], variable: &str) -> bool {
    let is_assigned = |rest: &[String]| {
        let rest =
            if rest.first().is_some_and(|token| token == ".") { rest.get(2..).unwrap_or_default() } else { rest };
        let operator: String = rest.iter().take(2).map(String::as_str).collect();
        ["=", "+=", "-=", "*=", "/="].iter().any(|it| operator.starts_with(it)) && !operator.starts_with("==")
    };
    (0..tokens.len()).any(|index| tokens[index] == variable && is_assigned(&tokens[index + 1..]))
}

fn of_shader(tokens: &[String]) -> Occlusion {
    let has = |word: &str| tokens.iter().any(|token| token == word);
    let is_unbounded = THROUGH_WALL_WORDS.into_iter().any(has) || assigns(tokens, "MODELVIEW_MATRIX");
    Occlusion {
        is_see_through: inspect::is_see_through(tokens) || is_unbounded || has("cull_front") || has("depth_draw_never"),
        is_unbounded,
        moves_vertices: assigns(tokens, "VERTEX"),
        is_double_sided: has("cull_disabled"),
    }
}

fn of_standard(material: &Gd<BaseMaterial3D>) -> Occlusion {
    // Godot has these two since 4.5. Their default is 0.
    let is_set = |property: &StringName| material.get(property).booleanize();
    let is_unbounded = material.get_flag(Flags::DISABLE_DEPTH_TEST)
        || material.get_flag(Flags::FIXED_SIZE)
        || material.get_billboard_mode() != BillboardMode::DISABLED
        || is_set(name!(c"depth_test"))
        || is_set(name!(c"stencil_mode"));
    let is_see_through = inspect::is_standard_see_through(material)
        || material.get_cull_mode() == CullMode::FRONT
        || material.get_depth_draw_mode() == DepthDrawMode::DISABLED
        || material.get_distance_fade() != DistanceFadeMode::DISABLED
        || material.is_proximity_fade_enabled();
    Occlusion {
        is_see_through: is_see_through || is_unbounded,
        is_unbounded,
        moves_vertices: material.is_grow_enabled(),
        is_double_sided: material.get_cull_mode() == CullMode::DISABLED,
    }
}

impl Occlusions {
    fn of(&mut self, material: &Gd<Material>) -> Occlusion {
        match material.clone().try_cast::<BaseMaterial3D>() {
            Ok(standard) => of_standard(&standard),
            Err(other) => {
                let Some(shader) = other.try_cast::<ShaderMaterial>().ok().and_then(|it| it.get_shader()) else {
                    return Occlusion::default();
                };
                let read = || of_shader(&shader_source::tokens(&shader));
                *self.of_shaders.entry(shader.instance_id()).or_insert_with(read)
            }
        }
    }

    pub fn hides_what_is_behind(&mut self, material: &Gd<Material>) -> bool {
        !self.of(material).is_see_through
    }

    /// Whether every pass of it is hidden by a wall in front of its mesh.
    pub fn is_hidden_by_walls(&mut self, material: &Gd<Material>) -> bool {
        /// Godot refuses a loop of passes, so this is only a backstop.
        const MAX_PASSES: usize = 16;
        let passes = std::iter::successors(Some(material.clone()), |pass| pass.get_next_pass());
        passes.take(MAX_PASSES).all(|pass| !self.of(&pass).is_unbounded)
    }

    /// Returns a material that casts the same shadow as `material` does, but from both sides.
    pub fn double_sided(&mut self, material: Option<&Gd<Material>>) -> Option<Gd<Material>> {
        /// A game may make new materials without end.
        const MAX_COPIES: usize = 1024;
        let occlusion = material.map(|material| self.of(material)).unwrap_or_default();
        let original = material.filter(|_| occlusion.is_see_through || occlusion.moves_vertices);
        if occlusion.is_double_sided && original.is_some() {
            return original.cloned();
        }
        let key = original.map(Gd::instance_id);
        if !self.double_sided.contains_key(&key) && self.double_sided.len() < MAX_COPIES {
            let mut copy: Gd<BaseMaterial3D> = match original {
                // Copying a material that has a script would run that.
                Some(own) => own
                    .clone()
                    .try_cast::<BaseMaterial3D>()
                    .ok()
                    .filter(|it| it.get_script().is_none())?
                    .duplicate_resource(),
                None => StandardMaterial3D::new_gd().upcast(),
            };
            copy.set_cull_mode(CullMode::DISABLED);
            // Mobile and Compatibility draw shadows with a one-sided material of their own, unless this moves vertices.
            if !copy.is_grow_enabled() {
                copy.set_grow_enabled(true);
                copy.set_grow(0.0);
            }
            self.double_sided.insert(key, copy.upcast());
        }
        self.double_sided.get(&key).cloned()
    }
}
