use godot::prelude::*;
use hammerite_world::rules::{Contents, DEFAULT_RULES, Draw, Traits};

use crate::convert;

// In the order of the constants.
const DRAWS: [Draw; 6] = [Draw::Opaque, Draw::CutOut, Draw::Liquid, Draw::Sky, Draw::ShadowOnly, Draw::Hidden];
const CONTENTS: [Contents; 9] = {
    use Contents::*;
    [Solid, PlayerClip, MonsterClip, Water, Slime, Lava, Trigger, Origin, Empty]
};

/// How faces are built whose texture has a certain name: a row of `HammeriteMapSettings.texture_rules`.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteTextureRule {
    /// Names in any letter case, with the wildcards `*` and `?`. A name's own `*` is written `#`. A pattern
    /// is compared with as many of a name's last folders as it has itself, or after a leading `/` with all.
    /// One that begins with `wad:` holds only for a texture that was found in a WAD.
    #[export]
    pub patterns: PackedStringArray,
    /// How the face is drawn: one of the `DRAW_` constants.
    #[export(enum = (Opaque, CutOut, Liquid, Sky, ShadowOnly, Hidden))]
    draw: i64,
    /// What its brush is filled with: one of the `CONTENTS_` constants.
    #[export(enum = (Solid, PlayerClip, MonsterClip, Water, Slime, Lava, Trigger, Origin, Empty))]
    contents: i64,
    /// Whether its brush may remove the faces that it covers.
    #[export]
    #[init(val = true)]
    hides: bool,
    base: Base<Resource>,
}

#[godot_api]
impl HammeriteTextureRule {
    /// As its material has it.
    #[constant]
    const DRAW_OPAQUE: i32 = 0;
    /// With holes where the image is transparent.
    #[constant]
    const DRAW_CUT_OUT: i32 = 1;
    /// From both sides, and with no shadow.
    #[constant]
    const DRAW_LIQUID: i32 = 2;
    /// As if infinitely far away. With no image it is left open to the environment's sky.
    #[constant]
    const DRAW_SKY: i32 = 3;
    /// Only its shadow.
    #[constant]
    const DRAW_SHADOW_ONLY: i32 = 4;
    /// Not at all.
    #[constant]
    const DRAW_HIDDEN: i32 = 5;

    /// Collides, on the settings' `collision_layer`.
    #[constant]
    const CONTENTS_SOLID: i32 = 0;
    /// Collides, on the settings' `player_clip_layer`.
    #[constant]
    const CONTENTS_PLAYER_CLIP: i32 = 1;
    /// Collides, on the settings' `monster_clip_layer`.
    #[constant]
    const CONTENTS_MONSTER_CLIP: i32 = 2;
    /// An Area3D in the node group `water`.
    #[constant]
    const CONTENTS_WATER: i32 = 3;
    /// An Area3D in the node group `slime`.
    #[constant]
    const CONTENTS_SLIME: i32 = 4;
    /// An Area3D in the node group `lava`.
    #[constant]
    const CONTENTS_LAVA: i32 = 5;
    /// Nothing, except in an entity that is an area.
    #[constant]
    const CONTENTS_TRIGGER: i32 = 6;
    /// Marks its entity's pivot.
    #[constant]
    const CONTENTS_ORIGIN: i32 = 7;
    /// Nothing.
    #[constant]
    const CONTENTS_EMPTY: i32 = 8;
}

impl HammeriteTextureRule {
    pub fn defaults() -> Array<Option<Gd<Self>>> {
        let rule = |(name, patterns, traits): (&str, &[&str], Traits)| {
            let mut rule = Gd::from_init_fn(|base| Self {
                patterns: convert::packed(patterns),
                draw: DRAWS.iter().position(|&draw| draw == traits.draw).unwrap_or_default() as i64,
                contents: CONTENTS.iter().position(|&contents| contents == traits.contents).unwrap_or_default() as i64,
                hides: traits.hides,
                base,
            });
            rule.set_name(name);
            Some(rule)
        };
        DEFAULT_RULES.into_iter().map(rule).collect()
    }

    pub fn traits(&self) -> Traits {
        Traits {
            draw: DRAWS.get(self.draw as usize).copied().unwrap_or_default(),
            contents: CONTENTS.get(self.contents as usize).copied().unwrap_or_default(),
            hides: self.hides,
        }
    }
}
