//! The map node's methods for finding and playing sounds.

use godot::classes::{AudioStream, AudioStreamPlayer3D};
use godot::prelude::*;
use hammerite_state::Sound;

use super::HammeriteMap3D;
use crate::engine::convert::{self, text_of};
use crate::level::sounds;

/// `names` is one name, or an array of them.
fn sound(names: &Variant, radius: f32, volume: f32, pitch: f32) -> Sound {
    let names = match names.get_type() {
        VariantType::PACKED_STRING_ARRAY => convert::strings(&names.try_to().unwrap_or_default()),
        VariantType::ARRAY => convert::items(names).iter().filter_map(text_of).collect(),
        _ => Vec::from_iter(text_of(names)),
    };
    let names = names.into_iter().filter(|name| !name.trim().is_empty()).collect();
    Sound { names, radius, volume, pitch }.limited()
}

#[godot_api(secondary)]
impl HammeriteMap3D {
    /// Returns the sound with this name from the settings' `sound_dirs` or from beside the map, or null. The stream loops
    /// only if `loops` is true, whatever its import settings say.
    #[func(gd_self)]
    fn find_sound(this: Gd<Self>, name: GString, #[opt(default = false)] loops: bool) -> Option<Gd<AudioStream>> {
        Self::level(&this)?.sounds.find(&[name.to_string()], loops)
    }

    /// Plays a sound once at `position`, which is in global space. `names` is a name as for `find_sound`, or an array of
    /// which the first that is found is played.
    ///
    /// The sound fades to silence at `radius` metres, or is heard everywhere if that is 0. `volume` is from 0 to 1. It
    /// pauses with the simulation, and co-op clients hear it too. On a client, this does nothing.
    #[func(gd_self)]
    fn play_sound(
        this: Gd<Self>,
        names: Variant,
        position: Vector3,
        #[opt(default = 30.0)] radius: f32,
        #[opt(default = 1.0)] volume: f32,
        #[opt(default = 1.0)] pitch: f32,
    ) {
        if let Some(level) = Self::level(&this) {
            level.sounds.play(sound(&names, radius, volume, pitch), position);
        }
    }

    /// Sets the sound that loops at `node`, with the same arguments as `play_sound` has. An empty name ends it. If that
    /// sound is already playing there, it goes on with the new radius, volume and pitch.
    ///
    /// The sound pauses with the simulation. It is not saved or sent, so set it again whenever your entity's state is
    /// reset, loaded or shared.
    #[func(gd_self)]
    fn set_looping_sound(
        this: Gd<Self>,
        node: Gd<Node3D>,
        names: Variant,
        #[opt(default = 30.0)] radius: f32,
        #[opt(default = 1.0)] volume: f32,
        #[opt(default = 1.0)] pitch: f32,
    ) {
        if let Some(level) = Self::level(&this) {
            level.sounds.set_loop(&node, &sound(&names, radius, volume, pitch));
        }
    }

    /// Returns the names to try for the `key` of the entity of `node`: its value now, and then its default. The key has to
    /// be marked with `HammeriteEntityType.mark_sound`.
    #[func]
    fn get_sound_names(node: Option<Gd<Node>>, key: StringName) -> PackedStringArray {
        convert::packed(node.map(|node| sounds::names_of_key(&node, &key)).unwrap_or_default())
    }

    /// Returns the names of the sounds that the level has so far looked for and not found, sorted.
    #[func(gd_self)]
    fn get_missing_sounds(this: Gd<Self>) -> PackedStringArray {
        convert::packed(Self::level(&this).map(|level| level.sounds.missing()).unwrap_or_default())
    }

    /// Returns a new player such as the stock entities use. It is on the bus that the project setting
    /// `hammerite/sounds/bus` names.
    #[func]
    fn new_audio_player() -> Gd<AudioStreamPlayer3D> {
        sounds::new_player()
    }
}
