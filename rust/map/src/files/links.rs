//! Detects symbolic links that lead out of a downloaded map's folder.

use super::{Files, relative_to};

/// Whether `path` is in or below `folder` once the links in both have been followed.
pub fn really_lies_in(files: &dyn Files, folder: &str, path: &str) -> bool {
    match (files.real_path(folder), files.real_path(path)) {
        (Some(folder), Some(path)) => path.starts_with(folder),
        _ => false,
    }
}

/// Whether `path` seems to be in `map_folder`, but a link takes it elsewhere. All paths must be normalised.
///
/// Links under `res://`, or in one of the `game_folders` that is inside the map's folder, belong to the game and are
/// allowed.
pub fn leaves_map_folder(files: &dyn Files, map_folder: &str, game_folders: &[String], path: &str) -> bool {
    let is_games = |folder: &String| folder.len() > map_folder.len() && relative_to(folder, path).is_some();
    relative_to(map_folder, path).is_some()
        && !path.starts_with("res://")
        && !game_folders.iter().any(is_games)
        && !really_lies_in(files, map_folder, path)
}
