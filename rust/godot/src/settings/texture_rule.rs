use godot::prelude::*;
use hammerite_world::rules::{Contents, DEFAULT_RULES, Draw, Traits};

use crate::engine::convert;

// Both lists are in the order of the class's constants.
const DRAWS: [Draw; 6] = [Draw::Opaque, Draw::CutOut, Draw::Liquid, Draw::Sky, Draw::ShadowOnly, Draw::Hidden];
const CONTENTS: [Contents; 9] = {
    use Contents::*;
    [Solid, PlayerClip, MonsterClip, Water, Slime, Lava, Trigger, Origin, Empty]
};

/// A rule that says how to build the faces whose texture has a certain name. Add one to
/// `HammeriteMapSettings.texture_rules` to define a tool texture, a liquid or a sky.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteTextureRule {
    /// The texture names that the rule applies to. They match in any letter case, and may use the wildcards `*` and
    /// `?`. Write `#` for a `*` that is part of the name.
    ///
    /// A pattern is compared with the end of the texture's path, over as many folders as the pattern has. A pattern
    /// that begins with `/` is compared with the whole path. A pattern that begins with `wad:` matches only textures
    /// that were found in a WAD.
    #[export]
    pub patterns: PackedStringArray,
    /// How the face is drawn: one of the `DRAW_` constants.
    #[export(enum = (Opaque, CutOut, Liquid, Sky, ShadowOnly, Hidden))]
    draw: i64,
    /// What the face's brush is filled with: one of the `CONTENTS_` constants.
    #[export(enum = (Solid, PlayerClip, MonsterClip, Water, Slime, Lava, Trigger, Origin, Empty))]
    contents: i64,
    /// Whether the brush may hide the faces that it covers, so that they are removed.
    #[export]
    #[init(val = true)]
    hides: bool,
    /// Whether concave collision has triangles for the face. Without them, a brush is open on that side.
    #[export]
    #[init(val = true)]
    in_concave_collision: bool,
    /// What the face is made of, such as `metal`, as `HammeriteSurface.type` reports it. A texture gets the type of the
    /// first matching rule that has one, so a rule that only gives a type belongs at the end of the list.
    ///
    /// A brush with a face of the type `ladder` gets an Area3D in the node group `ladder`.
    #[export]
    pub surface_type: StringName,
    base: Base<Resource>,
}

#[godot_api]
impl HammeriteTextureRule {
    /// The face is drawn normally, with its material.
    #[constant]
    const DRAW_OPAQUE: i32 = 0;
    /// The face has holes where its image is transparent.
    #[constant]
    const DRAW_CUT_OUT: i32 = 1;
    /// The face is drawn from both sides, and casts no shadow.
    #[constant]
    const DRAW_LIQUID: i32 = 2;
    /// The face is drawn as if it were infinitely far away. If the texture has no image, the environment's sky shows
    /// instead.
    #[constant]
    const DRAW_SKY: i32 = 3;
    /// The face is not drawn, but casts a shadow.
    #[constant]
    const DRAW_SHADOW_ONLY: i32 = 4;
    /// The face is not drawn.
    #[constant]
    const DRAW_HIDDEN: i32 = 5;

    /// The brush is solid on the settings' `collision_layer`.
    #[constant]
    const CONTENTS_SOLID: i32 = 0;
    /// The brush is solid on the settings' `player_clip_layer`.
    #[constant]
    const CONTENTS_PLAYER_CLIP: i32 = 1;
    /// The brush is solid on the settings' `monster_clip_layer`.
    #[constant]
    const CONTENTS_MONSTER_CLIP: i32 = 2;
    /// The brush becomes an Area3D in the node group `water`.
    #[constant]
    const CONTENTS_WATER: i32 = 3;
    /// The brush becomes an Area3D in the node group `slime`.
    #[constant]
    const CONTENTS_SLIME: i32 = 4;
    /// The brush becomes an Area3D in the node group `lava`.
    #[constant]
    const CONTENTS_LAVA: i32 = 5;
    /// The brush is part of the volume of an entity that is an area. In any other entity it is not solid.
    #[constant]
    const CONTENTS_TRIGGER: i32 = 6;
    /// The brush marks its entity's pivot.
    #[constant]
    const CONTENTS_ORIGIN: i32 = 7;
    /// The brush is not solid.
    #[constant]
    const CONTENTS_EMPTY: i32 = 8;
}

impl HammeriteTextureRule {
    pub fn defaults() -> Array<Option<Gd<Self>>> {
        let rule = |(name, patterns, traits, surface_type): (&str, &[&str], Traits, &str)| {
            let mut rule = Gd::from_init_fn(|base| Self {
                patterns: convert::packed(patterns),
                draw: DRAWS.iter().position(|&draw| draw == traits.draw).unwrap_or_default() as i64,
                contents: CONTENTS.iter().position(|&contents| contents == traits.contents).unwrap_or_default() as i64,
                hides: traits.hides,
                in_concave_collision: traits.in_concave_collision,
                surface_type: surface_type.into(),
                base,
            });
            rule.set_name(name);
            Some(rule)
        };
        DEFAULT_RULES.into_iter().map(rule).collect()
    }

    pub fn traits(&self) -> Traits {
        Traits {
            flows: false,
            draw: DRAWS.get(self.draw as usize).copied().unwrap_or_default(),
            contents: CONTENTS.get(self.contents as usize).copied().unwrap_or_default(),
            hides: self.hides,
            in_concave_collision: self.in_concave_collision,
        }
    }
}
