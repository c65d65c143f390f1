//! Keeps the symbolic links that came with a download from leading out of its folder.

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
/// The game has made the links under `res://`, and those in any of its `game_folders` that lies below the map's.
pub fn leaves_map_folder(files: &dyn Files, map_folder: &str, game_folders: &[String], path: &str) -> bool {
    let is_games = |folder: &String| folder.len() > map_folder.len() && relative_to(folder, path).is_some();
    relative_to(map_folder, path).is_some()
        && !path.starts_with("res://")
        && !game_folders.iter().any(is_games)
        && !really_lies_in(files, map_folder, path)
}
