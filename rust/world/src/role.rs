use std::sync::Arc;

use hammerite_map::Entity;

/// What the build makes of an entity.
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
    /// Every brush is part of one volume, whatever its texture.
    pub senses: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Collision {
    None,
    #[default]
    Convex,
    Concave,
    /// Convex, and curved surfaces too: a moving rigid body can hold nothing else.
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
        Self { drawn: true, collision: Collision::Convex, pivot: Pivot::Automatic, occludes: false, senses: false }
    }
}

impl Role {
    /// The role of an entity whose classname nothing defines.
    pub fn fallback(entity: &Entity) -> Self {
        let world = |collides, hides| Self::World {
            collides,
            hides,
            casts_shadow: entity.properties.number("_shadow") != Some(-1.0),
        };
        if entity.is("func_detail_illusionary") || entity.is("func_illusionary_visblocker") {
            Self::World { collides: false, hides: false, casts_shadow: entity.properties.flag("_shadow") }
        } else if entity.is("func_detail_fence") {
            world(true, false)
        } else if entity.is("worldspawn") || entity.is("func_group") || entity.classname_starts_with("func_detail") {
            world(true, true)
        } else if !entity.has_geometry() {
            Self::Point
        } else if entity.classname_starts_with("trigger_") {
            Self::Model(ModelOptions { drawn: false, senses: true, ..ModelOptions::default() })
        } else if entity.is("func_illusionary") {
            Self::Model(ModelOptions { collision: Collision::None, ..ModelOptions::default() })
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
