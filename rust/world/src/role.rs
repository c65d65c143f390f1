use std::sync::Arc;

use hammerite_map::{Entity, Properties};

/// How an entity is built.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Point,
    /// Its brushes join the world, and it has no node.
    World {
        collides: bool,
        hides: bool,
        casts_shadow: bool,
    },
    Model(ModelOptions),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ModelOptions {
    pub drawn: bool,
    pub collision: Collision,
    pub pivot: Pivot,
    pub occludes: bool,
    /// Whether all brushes form one trigger volume, whatever their textures.
    pub is_trigger: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Collision {
    None,
    #[default]
    Convex,
    /// Convex hulls, with a shell of triangles around each brush that is not a box, as Godot Physics needs. It is not
    /// for bodies that move.
    ConvexInShell,
    Concave,
    /// Convex hulls even for curved surfaces, because a rigid body supports no other shapes.
    OnlyConvex,
}

/// Where a model's node stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pivot {
    /// The origin brush, else the `origin` key, else the centre.
    #[default]
    Automatic,
    Centre,
    Min,
    Max,
    /// The mean of its corners.
    Average,
    /// The `origin` key, else the centre.
    OriginKey,
    /// The centre, moved by the `origin` key.
    Relative,
    MapOrigin,
}

impl Default for ModelOptions {
    fn default() -> Self {
        Self { drawn: true, collision: Collision::Convex, pivot: Pivot::Automatic, occludes: false, is_trigger: false }
    }
}

/// The keys that control an entity's shadow in each game's compiler.
pub const SHADOW_KEYS: [&str; 5] = ["_shadow", "_castshadows", "_cs", "vrad_brush_cast_shadows", "zhlt_lightflags"];

/// Returns whether an entity outside the world model casts a baked shadow, or `None` if its keys do not say.
pub fn shadow_by_keys(keys: &Properties) -> Option<bool> {
    /// The bit of `zhlt_lightflags` that makes an entity block light.
    const OPAQUE: i64 = 2;
    if let Some(number) = ["_shadow", "_castshadows", "_cs"].iter().find_map(|key| keys.number(key)) {
        return Some(number > 0.0);
    }
    // Hammer writes these two keys as 0 on every brush entity, so only a true value counts.
    let is_opaque = keys.number("zhlt_lightflags").is_some_and(|flags| flags as i64 & OPAQUE != 0);
    (is_opaque || keys.flag("vrad_brush_cast_shadows")).then_some(true)
}

/// Whether brushes that join the world keep their shadow. For them, a `_shadow` of 0 is the default.
pub fn world_shadow_by_keys(keys: &Properties) -> bool {
    keys.number("_shadow") != Some(-1.0)
}

impl Role {
    /// Returns the role with no occluder.
    pub fn see_through(self) -> Self {
        match self {
            Self::Model(options) => Self::Model(ModelOptions { occludes: false, ..options }),
            other => other,
        }
    }

    /// The role of an entity whose classname nothing defines.
    pub fn fallback(entity: &Entity) -> Self {
        let world =
            |collides, hides| Self::World { collides, hides, casts_shadow: world_shadow_by_keys(&entity.properties) };
        if entity.is("func_detail_illusionary") || entity.is("func_illusionary_visblocker") {
            Self::World { collides: false, hides: false, casts_shadow: entity.properties.flag("_shadow") }
        } else if entity.is("func_detail_fence") {
            world(true, false)
        } else if entity.is("worldspawn") || entity.is("func_group") || entity.classname_starts_with("func_detail") {
            world(true, true)
        } else if !entity.has_geometry() {
            Self::Point
        } else if entity.classname_starts_with("trigger_") {
            Self::Model(ModelOptions { drawn: false, is_trigger: true, ..ModelOptions::default() })
        } else if entity.is("func_illusionary") {
            Self::Model(ModelOptions { collision: Collision::None, ..ModelOptions::default() })
        } else if entity.is("func_geo") {
            // func_godot's name for level geometry that has a node of its own.
            Self::Model(ModelOptions { occludes: true, ..ModelOptions::default() })
        } else {
            Self::Model(ModelOptions::default())
        }
    }
}

/// An entity whose brushes and patches are part of a model.
#[derive(Clone, Debug)]
pub struct Member {
    pub entity: Arc<Entity>,
    pub collides: bool,
    pub hides: bool,
    pub casts_shadow: bool,
}

impl Member {
    pub fn new(entity: Arc<Entity>, role: Role) -> Self {
        match role {
            Role::World { collides, hides, casts_shadow } => Self { entity, collides, hides, casts_shadow },
            _ => Self { entity, collides: true, hides: true, casts_shadow: true },
        }
    }
}
