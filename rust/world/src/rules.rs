//! The rules that choose how a face is built, from its texture's name, its material and its Quake 2 flags.

use std::sync::Arc;

use glob::{MatchOptions, Pattern};
use hammerite_map::material::{Blend, Definition, Fill, Visibility};
use hammerite_map::{FaceFlags, files, texture};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Draw {
    #[default]
    Opaque,
    CutOut,
    Liquid,
    Sky,
    ShadowOnly,
    Hidden,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Contents {
    #[default]
    Solid,
    PlayerClip,
    MonsterClip,
    Water,
    Slime,
    Lava,
    /// The brush is ignored unless it belongs to a trigger entity.
    Trigger,
    /// Marks its entity's pivot.
    Origin,
    Empty,
    /// The area around a ladder. Only a collider has these contents, and the ladder's brush keeps its own.
    Ladder,
}

impl Contents {
    pub fn is_liquid(self) -> bool {
        matches!(self, Self::Water | Self::Slime | Self::Lava)
    }

    /// Whether a collider of these contents is an area, and not a body.
    pub fn is_area(self) -> bool {
        self.is_liquid() || self == Self::Ladder
    }

    /// The name that scripts know. Whatever is neither solid nor a liquid nor a ladder is air.
    pub fn name(self) -> &'static str {
        match self {
            Self::Solid => "solid",
            Self::Water => "water",
            Self::Slime => "slime",
            Self::Lava => "lava",
            Self::Ladder => LADDER,
            _ => "air",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    pub draw: Draw,
    pub contents: Contents,
    /// Whether a brush of it may remove the faces that it covers.
    pub hides: bool,
    /// Whether its texture always scrolls, as a face of Quake 2 with that flag does.
    pub flows: bool,
    /// Whether concave collision has triangles for the face.
    pub in_concave_collision: bool,
}

impl Default for Traits {
    fn default() -> Self {
        traits(Draw::Opaque, Contents::Solid, true)
    }
}

const fn traits(draw: Draw, contents: Contents, hides: bool) -> Traits {
    Traits { draw, contents, hides, flows: false, in_concave_collision: true }
}

/// The surface type that gives a brush an area in which a player can climb.
pub const LADDER: &str = "ladder";

/// Each rule's name, its patterns, its result and its surface type. The first rule that matches wins.
pub const DEFAULT_RULES: [(&str, &[&str], Traits, &str); 20] = {
    use Contents::*;
    use Draw::*;
    [
        ("Origin", &["origin", "toolsorigin"], traits(Hidden, Origin, false), ""),
        (
            "Player clip",
            &["clip", "playerclip", "player_clip", "common/*playerclip", "toolsclip", "toolsplayerclip"],
            traits(Hidden, PlayerClip, false),
            "",
        ),
        ("Metal clip", &["metalclip"], traits(Hidden, PlayerClip, false), "metal"),
        ("Ladder clip", &["common/ladder", "toolsinvisibleladder"], traits(Hidden, PlayerClip, false), LADDER),
        (
            "Monster clip",
            &["botclip", "monster_clip", "monsterclip", "toolsnpcclip"],
            traits(Hidden, MonsterClip, false),
            "",
        ),
        (
            "Invisible wall",
            &[
                "weapclip",
                "fullclip",
                "full_clip",
                "nodrawsolid",
                "common/slick",
                "common/cushion",
                "common/invisible",
                "toolsinvisible",
                "toolsblockbullets*",
            ],
            traits(Hidden, Solid, false),
            "",
        ),
        (
            "Compiler hint",
            &[
                "hint",
                "hintskip",
                "nodrawnonsolid",
                "nodrop",
                "areaportal",
                "common/skip",
                "common/nodraw",
                "common/*hint",
                "common/*portal",
                "common/donotenter",
                "common/lightgrid",
                "common/nobuild",
                "common/outside",
                "editor/visportal",
                "toolshint",
                "toolsskip",
                "toolsareaportal",
                "toolsoccluder",
                "toolsfog",
                "toolsblock_los",
            ],
            traits(Hidden, Empty, false),
            "",
        ),
        (
            "Undrawn wall",
            &["skip", "null", "/bevel", "caulk", "nodraw", "toolsnodraw*"],
            traits(Hidden, Solid, true),
            "",
        ),
        ("Trigger", &["trigger", "aaatrigger", "common/trig*", "toolstrigger"], traits(Hidden, Trigger, false), ""),
        ("Shadow", &["toolsblocklight", "common/shadow*"], traits(ShadowOnly, Empty, false), ""),
        (
            "Sky",
            &["wad:sky*", "sky", "sky[0-9]*", "/sky[_-]*", "/skybox*", "skies/*", "common/skycaulk", "toolsskybox*"],
            traits(Sky, Solid, true),
            "",
        ),
        ("Undrawn lava", &["#lavaskip", "common/lavacaulk"], traits(Hidden, Lava, false), "lava"),
        ("Undrawn slime", &["#slimeskip", "common/slimecaulk"], traits(Hidden, Slime, false), "slime"),
        ("Undrawn water", &["#waterskip", "common/watercaulk"], traits(Hidden, Water, false), "water"),
        ("Lava", &["[#!]lava*", "liquids/*lava*"], traits(Liquid, Lava, false), "lava"),
        ("Slime", &["[#!]slime*", "liquids/*slime*"], traits(Liquid, Slime, false), "slime"),
        (
            "Water",
            &["[#!]*", "liquids/*water*", "nature/water*", "dev/dev_water*"],
            traits(Liquid, Water, false),
            "water",
        ),
        ("Ladder", &["ladder*"], traits(Opaque, Solid, true), LADDER),
        ("Cut-out ladder", &["{ladder*"], traits(CutOut, Solid, false), LADDER),
        ("Cut-out", &["{*"], traits(CutOut, Solid, false), ""),
    ]
};

/// A pattern with this prefix applies only to textures that were found in a WAD.
const WAD_PREFIX: &str = "wad:";

#[derive(Clone)]
struct Rule {
    pattern: Pattern,
    /// How many of a name's last parts are compared; `None` for the whole name.
    parts: Option<usize>,
    needs_wad: bool,
    /// Whether it is one of [`DEFAULT_RULES`], and not one that a game has added or changed.
    is_default: bool,
    traits: Traits,
    surface_type: Arc<str>,
}

/// A table of rules, ready for matching.
#[derive(Clone, Default)]
pub struct Rules(Vec<Rule>);

impl Rules {
    pub fn standard() -> Self {
        let mut rules = Self::default();
        for (_, patterns, traits, surface_type) in DEFAULT_RULES {
            // A test checks that all of these parse.
            patterns.iter().for_each(|pattern| drop(rules.push(pattern, traits, surface_type)));
        }
        rules
    }

    /// Adds a rule. A pattern with N parts is compared with the last N parts of a name. With a leading `/`, it must
    /// match the whole name.
    pub fn push(&mut self, pattern: &str, traits: Traits, surface_type: &str) -> Result<(), String> {
        let pattern = files::fold(pattern.trim());
        let is_default =
            DEFAULT_RULES.iter().any(|(_, patterns, own, _)| *own == traits && patterns.contains(&&*pattern));
        let (pattern, needs_wad) = pattern.strip_prefix(WAD_PREFIX).map_or((&*pattern, false), |rest| (rest, true));
        let (glob, parts) = match pattern.strip_prefix('/') {
            Some(whole) => (whole, None),
            None => (pattern, Some(pattern.split('/').count())),
        };
        let pattern = Pattern::new(glob).map_err(|error| error.msg)?;
        self.0.push(Rule { pattern, parts, needs_wad, is_default, traits, surface_type: surface_type.into() });
        Ok(())
    }

    /// The traits of a texture that is not known to come from a WAD.
    pub fn traits(&self, name: &str) -> Traits {
        self.matches(name, false).next().map(|rule| rule.traits).unwrap_or_default()
    }

    /// The traits of a texture that was found in a WAD.
    pub fn traits_in_wad(&self, name: &str) -> Traits {
        self.matches(name, true).next().map(|rule| rule.traits).unwrap_or_default()
    }

    /// The traits and the surface type of a texture that has a shader or a material. That overrides the default rules,
    /// which only guess from a name, but not a game's own.
    pub fn of_definition(&self, name: &str, definition: &Definition) -> (Traits, Option<Arc<str>>) {
        let (own, surface) = (Traits::of_definition(definition), &definition.surface);
        let is_kept = |rule: &&Rule| match rule.is_default {
            // Quake 3 has no parameter for a trigger.
            true => surface.is_hammer_tool || (rule.traits.contents == Contents::Trigger && own.draw == Draw::Hidden),
            false => rule.traits != Traits::default(),
        };
        let traits = self.matches(name, false).next().filter(is_kept).map_or(own, |rule| rule.traits);
        let games_own = self.matches(name, false).find(|rule| !rule.is_default && !rule.surface_type.is_empty());
        let surface_type = games_own.map(|rule| rule.surface_type.clone());
        (traits, surface_type.or_else(|| surface.surface_type.as_deref().map(Arc::from)))
    }

    /// The type of the first matching rule that names one. A rule at the end of the list can thus give a type to
    /// textures that earlier rules build in different ways.
    pub fn surface_type(&self, name: &str, is_in_wad: bool) -> Option<Arc<str>> {
        self.matches(name, is_in_wad).find(|rule| !rule.surface_type.is_empty()).map(|rule| rule.surface_type.clone())
    }

    fn matches(&self, name: &str, is_in_wad: bool) -> impl Iterator<Item = &Rule> {
        const OPTIONS: MatchOptions =
            MatchOptions { case_sensitive: true, require_literal_separator: true, require_literal_leading_dot: false };
        let name = texture::key(name);
        self.0.iter().filter(move |rule| {
            let last_slash = rule.parts.and_then(|parts| name.rmatch_indices('/').nth(parts - 1));
            let tail = last_slash.map_or(&name[..], |(at, _)| &name[at + 1..]);
            (is_in_wad || !rule.needs_wad) && rule.pattern.matches_with(tail, OPTIONS)
        })
    }
}

mod quake2 {
    pub const WINDOW: u32 = 0x2;
    pub const LAVA: u32 = 0x8;
    pub const SLIME: u32 = 0x10;
    pub const WATER: u32 = 0x20;
    pub const MIST: u32 = 0x40;
    pub const AREA_PORTAL: u32 = 0x8000;
    pub const PLAYER_CLIP: u32 = 0x1_0000;
    pub const MONSTER_CLIP: u32 = 0x2_0000;
    pub const LADDER: u32 = 0x2000_0000;

    pub const SKY: u32 = 0x4;
    pub const WARP: u32 = 0x8;
    pub const FLOWING: u32 = 0x40;
    pub const ALPHA_33: u32 = 0x10;
    pub const ALPHA_66: u32 = 0x20;
    pub const NO_DRAW: u32 = 0x80;
    pub const HINT: u32 = 0x100;
    pub const HINT_OR_SKIP: u32 = 0x300;
}

pub(crate) fn has_ladder_flag(flags: FaceFlags) -> bool {
    flags.contents & quake2::LADDER != 0
}

/// Whether a face of an undrawn, empty brush marks where its mapper wants a portal.
pub(crate) fn is_hint(texture: &str, flags: Option<FaceFlags>) -> bool {
    let name = texture::key(texture);
    name.ends_with("hint")
        || name.ends_with("portal")
        || flags.is_some_and(|flags| flags.surface & quake2::HINT != 0 || flags.contents & quake2::AREA_PORTAL != 0)
}

impl Traits {
    fn of_definition(Definition { surface, paint, .. }: &Definition) -> Self {
        let contents = match surface.fill {
            Fill::Solid => Contents::Solid,
            Fill::Empty => Contents::Empty,
            Fill::MonsterClip => Contents::MonsterClip,
            Fill::PlayerClip => Contents::PlayerClip,
            Fill::Trigger => Contents::Trigger,
            Fill::Water => Contents::Water,
            Fill::Slime => Contents::Slime,
            Fill::Lava => Contents::Lava,
            Fill::Origin => Contents::Origin,
        };
        let draw = match (surface.visibility, paint.blend) {
            (Visibility::Undrawn, _) => Draw::Hidden,
            (Visibility::Sky, _) => Draw::Sky,
            _ if contents.is_liquid() => Draw::Liquid,
            (_, Blend::CutOut(_)) => Draw::CutOut,
            _ => Draw::Opaque,
        };
        traits(draw, contents, contents == Contents::Solid && draw != Draw::CutOut && !surface.is_transparent)
    }

    /// Applies a Quake 2 face's flags. Also returns the face's opacity in percent.
    pub fn with_flags(self, flags: FaceFlags) -> (Self, u8) {
        use quake2::*;
        let by_contents = [
            (FaceFlags::CONTENTS_ORIGIN, Contents::Origin, Draw::Hidden),
            (LAVA, Contents::Lava, Draw::Liquid),
            (SLIME, Contents::Slime, Draw::Liquid),
            (WATER, Contents::Water, Draw::Liquid),
            (MIST, Contents::Empty, self.draw),
            (AREA_PORTAL, Contents::Empty, Draw::Hidden),
            (PLAYER_CLIP, Contents::PlayerClip, Draw::Hidden),
            (MONSTER_CLIP, Contents::MonsterClip, Draw::Hidden),
        ];
        let mut result = match by_contents.into_iter().find(|(bit, ..)| flags.contents & bit != 0) {
            Some((_, contents, draw)) => {
                traits(if self.draw == Draw::Hidden { self.draw } else { draw }, contents, false)
            }
            None => self,
        };
        let has = |bits| flags.surface & bits != 0;
        if has(HINT_OR_SKIP) {
            result = traits(Draw::Hidden, Contents::Empty, false);
        } else if has(SKY) {
            result.draw = Draw::Sky;
        } else if has(NO_DRAW) {
            result.draw = Draw::Hidden;
        } else if has(WARP) && result.draw == Draw::Opaque {
            result.draw = Draw::Liquid;
        }
        let opacity =
            [(ALPHA_33, 33), (ALPHA_66, 66)].into_iter().find(|&(bit, _)| has(bit)).map_or(100, |(_, opacity)| opacity);
        result.hides &= opacity == 100 && flags.contents & WINDOW == 0;
        result.flows = has(FLOWING);
        (result, opacity)
    }

    /// Returns the contents of a whole brush. A drawn face takes priority over an undrawn one. An undrawn solid face,
    /// such as caulk, comes last, because mappers put it on the back of any brush.
    pub(crate) fn contents_of(faces: impl Iterator<Item = Traits> + Clone) -> Contents {
        if faces.clone().all(|face| face.contents == Contents::Origin) {
            return Contents::Origin;
        }
        let rank = |face: &Traits| match (face.draw, face.contents) {
            (_, Contents::Origin) => 3,
            (Draw::Hidden, Contents::Solid) => 2,
            (Draw::Hidden | Draw::ShadowOnly, _) => 1,
            _ => 0,
        };
        faces.min_by_key(rank).map_or(Contents::Empty, |face| face.contents)
    }
}
