//! A saved game as the dictionary that scripts store.

use std::rc::Rc;
use std::sync::Arc;

use godot::global::Error;
use godot::prelude::*;
use hammerite_rules::Play;
use hammerite_state::{LevelState, MAX_BYTES, PlayerState, SavedGame, VERSION};

use super::builds::Builds;
use crate::engine::Failure;
use crate::engine::convert::{object_of, text_of};
use crate::level::Level;
use crate::level::state::restore::{self, Matches};
use crate::level::state::{Purpose, Reader, capture, players, resources};

const SIGNED_PATHS: &str = "resource_paths";
const SIGNATURE: &str = "resource_signature";

fn finished_level(builds: &Builds) -> Result<Rc<Level>, Failure> {
    let level = builds.level.get().ok_or_else(|| Failure::new(Error::ERR_UNCONFIGURED, "no level is built"))?;
    if builds.is_making_nodes() {
        return Err(Failure::new(Error::ERR_BUSY, "the level is still being built"));
    }
    Ok(level)
}

fn settings_of(level: &Level) -> Option<Gd<Resource>> {
    object_of(&level.context.root()?.get("settings"))
}

/// How the levels that follow are to be played.
fn next_play(level: &Level) -> Option<Play> {
    let settings = settings_of(level)?;
    Some(Play::from_numbers(settings.get("skill").try_to().ok()?, settings.get("game_mode").try_to().ok()?))
}

fn set_next_play(level: &Level, play: Play) {
    if let Some(mut settings) = settings_of(level).filter(|_| next_play(level) != Some(play)) {
        settings.set("skill", &play.skill.to_variant());
        settings.set("game_mode", &(play.mode as i64).to_variant());
    }
}

pub fn save(builds: &Builds) -> Result<VarDictionary, Failure> {
    let level = finished_level(builds)?;
    let game = SavedGame {
        level: capture::level(&level),
        players: players::capture(&level),
        visited: builds.visited.all(),
        next_play: next_play(&level).filter(|play| *play != level.play()).map(Play::to_saved),
    };
    let bytes = hammerite_state::encode(&game);
    if bytes.len() > MAX_BYTES {
        return Err(Failure::new(Error::ERR_OUT_OF_MEMORY, format!("it would have more than {} MiB", MAX_BYTES >> 20)));
    }
    let mut state =
        vdict! { "version" => VERSION, "map" => game.level.map.as_str(), "data" => &PackedByteArray::from(bytes) };
    if let Some((paths, signature)) = resources::sign_captured() {
        state.set(SIGNED_PATHS, paths.as_str());
        state.set(SIGNATURE, signature.as_str());
    }
    Ok(state)
}

pub fn read(state: &AnyDictionary) -> Result<SavedGame, String> {
    const FOREIGN: &str = "it is not what save_state() gives";
    let field = |key: &str, kind: VariantType| state.get(key).filter(|value| value.get_type() == kind).ok_or(FOREIGN);
    match field("version", VariantType::INT)?.try_to().unwrap_or(0) {
        VERSION => {}
        version if version > VERSION => return Err(format!("it has version {version}, and needs a newer Hammerite")),
        _ => return Err(FOREIGN.to_owned()),
    }
    let bytes: PackedByteArray = field("data", VariantType::PACKED_BYTE_ARRAY)?.try_to().unwrap_or_default();
    let game: SavedGame = hammerite_state::decode(bytes.as_slice())?;
    if text_of(&field("map", VariantType::STRING)?).as_ref() != Some(&game.level.map) {
        return Err("it is damaged".to_owned());
    }
    Ok(game)
}

pub fn load(builds: &Arc<Builds>, state: &AnyDictionary) -> Result<(), Failure> {
    let game = read(state).map_err(|reason| Failure::new(Error::ERR_INVALID_DATA, reason))?;
    let text = |key: &str| text_of(&state.get(key)?);
    if let Some((paths, signature)) = text(SIGNED_PATHS).zip(text(SIGNATURE)) {
        resources::accept_signed(&paths, &signature);
    }
    let reader = replace_state(builds, &game.level, &game.players, Purpose::Save)?;
    if let Some(play) = game.next_play {
        set_next_play(&reader.level, Play::from_saved(play));
    }
    builds.visited.replace(game.visited);
    reader.level.simulation.resume_frame(game.level.has_ticked);
    Ok(())
}

/// Resets the level, and gives it `state`. If that is of another map, nothing changes.
pub fn replace_state(
    builds: &Arc<Builds>,
    state: &LevelState,
    players: &[PlayerState],
    purpose: Purpose,
) -> Result<Reader, Failure> {
    builds.catch_up_if_idle();
    let level = finished_level(builds)?;
    let find_matches = || Matches::find(&level, state).map_err(|reason| Failure::new(Error::ERR_INVALID_DATA, reason));
    let mut matches = find_matches()?;
    if let Some(play) = state.play.map(Play::from_saved) {
        if play != level.play() {
            level.set_play(play);
            builds.update(&level);
            matches = find_matches()?;
        }
        set_next_play(&level, play);
    }
    // A level change that is still loading belongs to the game that is being left.
    if builds.visited.is_changing() {
        builds.replace_task(None);
    }
    level.wiring.muted(|| {
        level.reset();
        if level.is_out_of_date() && level.context.is_shown() {
            builds.update(&level);
        }
    });
    let reader = matches.into_reader(&level, purpose);
    restore::level(&reader, state, players);
    Ok(reader)
}
