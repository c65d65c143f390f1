use std::sync::Arc;

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::prelude::*;
use hammerite_map::Entity;
use hammerite_world::{
    Collision, HiddenFaces, ModelOptions, Pivot, Role, SHADOW_KEYS, Space, shadow_by_keys, world_shadow_by_keys,
};

use super::{Maker, NodeClass};
use crate::settings::{self, BodyOptions, Recipe};
use crate::types::{self, Component, Defaults, HammeriteEntityType, Schema};

/// In the order of the `PIVOT_` constants.
const PIVOTS: [Pivot; 8] = {
    use Pivot::*;
    [Automatic, Centre, Min, Max, Average, OriginKey, Relative, MapOrigin]
};

/// A type as it was when a build began.
pub struct Blueprint {
    pub kind: HammeriteEntityType,
    pub is_fallback: bool,
    pub schema: Arc<Schema>,
    pub maker: Maker,
    pub defaults: Defaults,
    /// Each tag, and its component if there is one.
    pub components: Vec<(String, Option<Arc<Component>>)>,
}

impl Blueprint {
    pub fn new(kind: &Gd<HammeriteEntityType>, space: Space) -> Self {
        let schema = types::schema_of(Some(kind));
        let kind = kind.bind().clone();
        let components = kind.components.iter().map(|tag| (tag.clone(), types::component(tag))).collect();
        let defaults = Defaults::new(&schema, space);
        Self { maker: Maker::of(&kind), kind, is_fallback: false, schema, defaults, components }
    }

    /// For a classname that nothing defines.
    pub fn fallback(entity: &Entity) -> Self {
        let role = Role::fallback(entity);
        let class = match role {
            Role::Point => NodeClass::Point,
            Role::Model(ModelOptions { senses: true, .. }) => NodeClass::BrushArea,
            _ => NodeClass::BrushStatic,
        };
        let mut kind = HammeriteEntityType::new_gd();
        kind.bind_mut().node_class = class.name();
        kind.bind_mut().turns = class == NodeClass::Point;
        // What hides other things from the camera hides them from the light too.
        kind.bind_mut().casts_baked_shadow = matches!(role, Role::Model(ModelOptions { occludes: true, .. }));
        Self { is_fallback: true, ..Self::new(&kind, Space::default()) }
    }

    fn with_shadow_defaults(&self, entity: &Arc<Entity>) -> Arc<Entity> {
        self.defaults.fill(entity, |key| SHADOW_KEYS.iter().any(|name| name.eq_ignore_ascii_case(key)))
    }

    /// For an entity that is no part of the world.
    pub fn casts_baked_shadow(&self, entity: &Arc<Entity>) -> bool {
        shadow_by_keys(&self.with_shadow_defaults(entity).properties).unwrap_or(self.kind.casts_baked_shadow)
    }

    pub fn role(&self, entity: &Arc<Entity>, recipe: &Recipe) -> Role {
        let (kind, class) = (&self.kind, self.maker.class);
        let collision = self.body(recipe, false).collision;
        let entity = &*self.with_shadow_defaults(entity);
        match Role::fallback(entity) {
            world @ Role::World { .. } if self.is_fallback || entity.is("worldspawn") => world,
            Role::Model(options) if self.is_fallback && options.collision == Collision::Convex && !options.senses => {
                Role::Model(ModelOptions { collision, occludes: options.occludes && recipe.body.occludes, ..options })
            }
            fallback if self.is_fallback => fallback,
            _ if kind.joins_world => {
                let collides = collision != Collision::None;
                let casts_shadow = kind.cast_shadow != 0 && world_shadow_by_keys(&entity.properties);
                Role::World { collides, hides: collides, casts_shadow }
            }
            _ if !entity.has_geometry() => Role::Point,
            _ => Role::Model(ModelOptions {
                drawn: kind.drawn,
                collision: match class {
                    NodeClass::BrushArea if kind.collision != 0 => Collision::OnlyConvex,
                    NodeClass::BrushRigid | NodeClass::PointRigid if collision != Collision::None => {
                        Collision::OnlyConvex
                    }
                    _ if class.moves() && collision == Collision::ConvexInShell => Collision::Convex,
                    _ => collision,
                },
                pivot: PIVOTS.get(kind.pivot as usize).copied().unwrap_or_default(),
                occludes: kind.occluder,
                senses: class == NodeClass::BrushArea,
            }),
        }
    }

    /// The type's choices, and the settings' where it makes none.
    pub fn body(&self, recipe: &Recipe, is_world: bool) -> BodyOptions {
        let (kind, class, mut body) = (&self.kind, self.maker.class, recipe.body);
        if class == NodeClass::BrushArea {
            (body.layer, body.mask) = (recipe.area_layer, recipe.area_mask);
        }
        if !is_world && body.shadows != ShadowCastingSetting::OFF {
            body.shadows = ShadowCastingSetting::ON;
        }
        if class.moves() {
            body.gi_mode = GiMode::DYNAMIC;
        }
        let chosen = |bits: i64| u32::try_from(bits).ok();
        let real = |number: f64| (number >= 0.0).then_some(number as f32);
        BodyOptions {
            collision: settings::collision(kind.collision).unwrap_or(body.collision),
            layer: chosen(kind.collision_layer).unwrap_or(body.layer),
            mask: chosen(kind.collision_mask).unwrap_or(body.mask),
            priority: real(kind.collision_priority).unwrap_or(body.priority),
            margin: real(kind.collision_margin).unwrap_or(body.margin),
            render_layers: chosen(kind.render_layers).unwrap_or(body.render_layers),
            shadows: match ShadowCastingSetting::try_from_ord(kind.cast_shadow as i32).unwrap_or(body.shadows) {
                // The sun would shine through the backs of walls that have lost their outside.
                ShadowCastingSetting::ON if is_world && recipe.build.hidden_faces != HiddenFaces::Keep => {
                    ShadowCastingSetting::DOUBLE_SIDED
                }
                shadows => shadows,
            },
            gi_mode: GiMode::try_from_ord(kind.gi_mode as i32).unwrap_or(body.gi_mode),
            occludes: kind.occluder || (is_world && body.occludes),
        }
    }
}
