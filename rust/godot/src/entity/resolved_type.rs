use std::cell::LazyCell;
use std::sync::Arc;

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting};
use godot::prelude::*;
use hammerite_light::Shadow;
use hammerite_map::value::identifier_key;
use hammerite_map::{Entity, GameRules};
use hammerite_rules::{Rule, Table, Translation, WORLD_PREFIX};
use hammerite_world::{
    BuildOptions, CONTENTS_KEY, Collision, Decal, HiddenFaces, Look, ModelOptions, Pivot, Role, SHADOW_KEYS, Space,
    shadow_by_keys, world_shadow_by_keys,
};

use crate::settings::{self, BodyOptions, BuildSettings};
use crate::types::{self, Component, Defaults, HammeriteEntityType, NodeClass, NodeFactory, Schema};

/// In the order of the `PIVOT_` constants.
const PIVOTS: [Pivot; 8] = {
    use Pivot::*;
    [Automatic, Centre, Min, Max, Average, OriginKey, Relative, MapOrigin]
};

/// A type as it was when a build began.
pub struct ResolvedType {
    pub definition: HammeriteEntityType,
    pub is_fallback: bool,
    pub schema: Arc<Schema>,
    pub factory: NodeFactory,
    pub defaults: Defaults,
    pub(super) rules: Vec<&'static Rule>,
    /// Each tag, and its component if there is one.
    pub components: Vec<(String, Option<Arc<Component>>)>,
}

impl ResolvedType {
    pub fn new(definition: &Gd<HammeriteEntityType>, space: Space, game: GameRules) -> Self {
        let schema = types::schema_of(Some(definition));
        let (table, classnames) = (Table::of(game), types::stock_classnames(definition));
        let (rules, mut definition) = (table.rules_of(&classnames), definition.bind().clone());
        definition
            .input_aliases
            .extend(table.inputs_of(&classnames).map(|(name, input)| (identifier_key(name), input.to_owned())));
        let components = definition.components.iter().map(|tag| (tag.clone(), types::component(tag))).collect();
        let defaults = Defaults::new(&schema, space);
        Self {
            factory: NodeFactory::of(&definition),
            definition,
            is_fallback: false,
            schema,
            defaults,
            rules,
            components,
        }
    }

    /// Returns the type for a classname that nothing defines.
    pub fn fallback(entity: &Entity) -> Self {
        let role = Role::fallback(entity);
        let class = match role {
            Role::Point => NodeClass::Point,
            Role::Model(ModelOptions { is_trigger: true, .. }) => NodeClass::BrushArea,
            _ => NodeClass::BrushStatic,
        };
        let mut definition = HammeriteEntityType::new_gd();
        definition.bind_mut().node_class = class.name();
        definition.bind_mut().turns = class == NodeClass::Point;
        // A model that occludes also casts a baked shadow.
        definition.bind_mut().casts_baked_shadow = matches!(role, Role::Model(ModelOptions { occludes: true, .. }));
        Self { is_fallback: true, ..Self::new(&definition, Space::default(), GameRules::default()) }
    }

    /// The keys that the rules of the map's game give the entity's node.
    pub fn translate(&self, entity: &Entity, find_world: impl Fn() -> Option<Arc<Entity>>) -> Translation {
        let world = LazyCell::new(find_world);
        // A game's own type may give every entity a name or some flags.
        let has_default = |key: &str| ["spawnflags", "targetname"].contains(&key);
        Translation::new(&self.rules, |key| match key.strip_prefix(WORLD_PREFIX) {
            Some(key) => world.as_ref()?.properties.get(key),
            None if has_default(key) => self.defaults.text(entity, key),
            None => entity.properties.get(key),
        })
    }

    /// The entity with the keys that shape its brushes, as the type's defaults and the game's rules have them.
    pub fn with_shaping_keys(&self, entity: &Arc<Entity>, options: &BuildOptions) -> Arc<Entity> {
        let has_geometry = entity.has_geometry();
        let mut filled = self.defaults.fill(entity, |key| has_geometry && options.is_shaping_key(key));
        if self.rules.iter().any(|rule| rule.sets(CONTENTS_KEY))
            && let Some(Some(contents)) = self.translate(entity, || None).get(CONTENTS_KEY)
        {
            Arc::make_mut(&mut filled).properties.set(CONTENTS_KEY, contents);
        }
        filled
    }

    fn with_shadow_defaults(&self, entity: &Arc<Entity>) -> Arc<Entity> {
        self.defaults.fill(entity, |key| SHADOW_KEYS.iter().any(|name| name.eq_ignore_ascii_case(key)))
    }

    /// Returns a reader of the entity's keys that skips those which the type declares, as they may mean anything.
    pub fn undeclared_keys<'a>(&'a self, entity: &'a Entity) -> impl Fn(&str) -> Option<&'a str> {
        |key| entity.properties.get(key).filter(|_| self.schema.get(key).is_none())
    }

    /// `overrides` are the keys that inputs have set.
    pub fn look(&self, entity: &Entity, overrides: &[(String, String)], rules: GameRules) -> Look {
        let of_map = self.undeclared_keys(entity);
        let text = |key: &str| {
            let set = overrides.iter().find(|(other, _)| other == key && self.schema.get(key).is_none());
            set.map(|(_, text)| text.as_str()).or_else(|| of_map(key))
        };
        if entity.is("worldspawn") { Look::default() } else { Look::of(text, rules) }
    }

    pub fn decal(&self, entity: &Arc<Entity>, rules: GameRules) -> Option<Decal> {
        self.definition.is_decal.then(|| Decal::of(&self.defaults.fill(entity, |_| true), rules))?
    }

    /// This applies only to an entity that is not part of the world.
    pub fn baked_shadow(&self, entity: &Arc<Entity>, rules: GameRules) -> Shadow {
        let is_switched = entity.properties.flag("_switchableshadow");
        match shadow_by_keys(&self.with_shadow_defaults(entity).properties)
            .unwrap_or(self.definition.casts_baked_shadow || is_switched)
        {
            true if self.look(entity, &[], rules).is_see_through() => Shadow::None,
            true if self.factory.class.moves() || is_switched => Shadow::Door,
            true => Shadow::Fixed,
            false => Shadow::None,
        }
    }

    /// Whether its brushes are lightmapped where they stand, and take on the light of the probes as they move away.
    pub fn follows_probes(&self, settings: &BuildSettings) -> bool {
        matches!(self.factory.class, NodeClass::BrushAnimatable | NodeClass::PointAnimatable)
            && GiMode::try_from_ord(self.definition.gi_mode as i32).is_none()
            && settings.body.gi_mode == GiMode::STATIC
    }

    pub fn role(&self, entity: &Arc<Entity>, settings: &BuildSettings) -> Role {
        let (definition, class) = (&self.definition, self.factory.class);
        let collision = self.body(settings, false).collision;
        let entity = &*self.with_shadow_defaults(entity);
        match Role::fallback(entity) {
            world @ Role::World { .. } if self.is_fallback || entity.is("worldspawn") => world,
            Role::Model(options)
                if self.is_fallback && options.collision == Collision::Convex && !options.is_trigger =>
            {
                Role::Model(ModelOptions { collision, occludes: options.occludes && settings.body.occludes, ..options })
            }
            fallback if self.is_fallback => fallback,
            _ if definition.joins_world => {
                let collides = collision != Collision::None;
                let casts_shadow = definition.cast_shadow != 0 && world_shadow_by_keys(&entity.properties);
                Role::World { collides, hides: collides, casts_shadow }
            }
            _ if !entity.has_geometry() => Role::Point,
            _ => Role::Model(ModelOptions {
                drawn: definition.drawn,
                collision: definition.collision_among(settings.body.collision),
                pivot: PIVOTS.get(definition.pivot as usize).copied().unwrap_or_default(),
                occludes: definition.occluder,
                is_trigger: class == NodeClass::BrushArea,
            }),
        }
    }

    /// Whether the meshes of an entity with this `role` get a lightmap.
    pub fn is_lightmapped(&self, role: Role, settings: &BuildSettings) -> bool {
        match role {
            Role::World { .. } => true,
            Role::Model(options) => {
                options.drawn && (self.follows_probes(settings) || self.body(settings, false).gi_mode == GiMode::STATIC)
            }
            Role::Point => false,
        }
    }

    /// Returns the settings' body options, with the type's overrides.
    pub fn body(&self, settings: &BuildSettings, is_world: bool) -> BodyOptions {
        let (definition, class, mut body) = (&self.definition, self.factory.class, settings.body);
        if class == NodeClass::BrushArea {
            (body.layer, body.mask) = (settings.area_layer, settings.area_mask);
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
            collision: settings::collision(definition.collision).unwrap_or(body.collision),
            layer: chosen(definition.collision_layer).unwrap_or(body.layer),
            mask: chosen(definition.collision_mask).unwrap_or(body.mask),
            priority: real(definition.collision_priority).unwrap_or(body.priority),
            margin: real(definition.collision_margin).unwrap_or(body.margin),
            render_layers: chosen(definition.render_layers).unwrap_or(body.render_layers),
            shadows: match ShadowCastingSetting::try_from_ord(definition.cast_shadow as i32).unwrap_or(body.shadows) {
                // The sun would shine through the backs of walls that have lost their outside.
                ShadowCastingSetting::ON if is_world && settings.build.hidden_faces != HiddenFaces::Keep => {
                    ShadowCastingSetting::DOUBLE_SIDED
                }
                shadows => shadows,
            },
            gi_mode: GiMode::try_from_ord(definition.gi_mode as i32).unwrap_or(body.gi_mode),
            occludes: definition.occluder || (is_world && body.occludes),
        }
    }
}
