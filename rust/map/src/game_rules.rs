//! Works out which game a map was made for.

use crate::{Dialect, Entity};

/// The game whose flags, defaults and units a map's entities follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GameRules {
    #[default]
    Hammerite,
    Quake,
    Quake2,
    Quake3,
    HalfLife,
    Source,
}

/// Classnames that only Quake has.
const QUAKE_CLASSES: [&str; 7] = [
    "item_armorinv",
    "item_artifact_super_damage",
    "item_spikes",
    "monster_army",
    "monster_demon1",
    "monster_shambler",
    "weapon_supernailgun",
];
/// Classnames that only Half-Life has. No stock class may be in either list, or placing one would change a map's rules.
const HALF_LIFE_CLASSES: [&str; 5] =
    ["env_render", "monster_barney", "monster_scientist", "scripted_sequence", "weapon_9mmhandgun"];

impl GameRules {
    /// The key of worldspawn that names the rules. Unlike a comment, it survives a save in any map editor.
    pub const KEY: &str = "_game_rules";
    /// The name of each in files.
    pub const NAMES: [(&str, Self); 6] = [
        ("hammerite", Self::Hammerite),
        ("quake", Self::Quake),
        ("quake2", Self::Quake2),
        ("quake3", Self::Quake3),
        ("halflife", Self::HalfLife),
        ("source", Self::Source),
    ];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize].0
    }

    /// Letter case, spaces and hyphens do not count, so this also reads TrenchBroom's "Quake 2" and "Half-Life".
    pub fn named(text: &str) -> Option<Self> {
        let name: String = text.chars().filter(|c| c.is_alphanumeric()).map(|c| c.to_ascii_lowercase()).collect();
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, rules)| rules)
    }

    /// The rules that worldspawn's key names.
    pub fn of_key(world: &Entity) -> Option<Self> {
        Self::named(world.properties.get(Self::KEY)?)
    }

    /// What a file's syntax, its `// Game:` header and its contents say. Worldspawn's key overrides this.
    pub fn detect<'a>(
        dialect: Dialect,
        game: Option<&str>,
        entities: impl Iterator<Item = &'a Entity> + Clone,
    ) -> Self {
        if dialect == Dialect::Source {
            return Self::Source;
        }
        if let Some(game) = game.filter(|game| !game.eq_ignore_ascii_case("Generic")) {
            return Self::named(game).unwrap_or_default();
        }
        let world = entities.clone().find(|entity| entity.is("worldspawn"));
        let world_key = |key| world.and_then(|world| world.properties.get(key));
        let wads = world_key("wad").unwrap_or_default().to_ascii_lowercase().replace('\\', "/");
        let has_any = |classnames: &[&str]| entities.clone().any(|it| classnames.iter().any(|name| it.is(name)));
        let has_half_life_keys = wads.contains("halflife.wad") || world_key("MaxRange").is_some();
        let first_face = || entities.clone().flat_map(|it| &it.brushes).flat_map(|it| &it.faces).next();
        match dialect {
            // In Quake's own maps, `worldtype` chooses the look of the keys, and the WADs are in `gfx`.
            Dialect::Quake if world_key("worldtype").is_some() || wads.starts_with("gfx/") => Self::Quake,
            // None of these games has Hammer's outputs.
            _ if entities.clone().any(|entity| !entity.connections.is_empty()) => Self::Hammerite,
            Dialect::Quake if has_half_life_keys || has_any(&HALF_LIFE_CLASSES) => Self::HalfLife,
            Dialect::Quake if has_any(&QUAKE_CLASSES) => Self::Quake,
            Dialect::Quake2 => Self::Quake2,
            // That game's editors write flags after each face. Without them, only a patch has given the map its dialect.
            Dialect::Quake3 if first_face().is_none_or(|face| face.flags.is_some()) => Self::Quake3,
            _ => Self::Hammerite,
        }
    }
}
