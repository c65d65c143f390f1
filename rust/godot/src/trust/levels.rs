//! Which other maps a map may name as the next level.

use godot::prelude::*;
use hammerite_map::Message;
use hammerite_map::files::{self, Finder};

use super::Trust;
use super::data_files::{MAP_EXTENSION, SOURCE_EXTENSIONS};
use crate::disk::{GameFiles, resolve};

/// A level stays the same one when its map is saved as another kind of file.
pub fn without_extension(path: &str) -> &str {
    let is_map = [&[MAP_EXTENSION][..], &SOURCE_EXTENSIONS].concat().contains(&files::extension(path).as_str());
    path.rsplit_once('.').filter(|_| is_map).map_or(path, |(stem, _)| stem)
}

/// Finds the map that `text` names, beside the present one unless its path is absolute. As in Quake, the extension may
/// be left off, and letter case does not matter.
pub fn find_map(trust: &Trust, text: &str) -> Result<String, String> {
    let (text, folder) = (text.trim().replace('\\', "/"), files::parent(&trust.path));
    let is_absolute = GString::from(&text).is_absolute_path() || trust.path.is_empty();
    let path = if is_absolute { resolve(&text) } else { files::join(&folder, &text) };
    let extensions = [&[MAP_EXTENSION][..], &SOURCE_EXTENSIONS].concat();
    let mut candidates = vec![path.clone()];
    if without_extension(&path) == path {
        // The kind of file that the present map is comes first.
        let own = files::extension(&trust.path);
        let in_order = extensions.iter().filter(|it| **it == own).chain(&extensions);
        candidates = in_order.map(|extension| format!("{}.{extension}", path.trim_end_matches(".bsp"))).collect();
    }
    let is_allowed = |path: &String| {
        let is_inside =
            files::relative_to(&folder, path).is_some() && !(cfg!(windows) && files::is_special_on_windows(path));
        !trust.is_from_untrusted_file() || (is_inside && !files::leaves_map_folder(&GameFiles, &folder, &[], path))
    };
    if !candidates.iter().all(is_allowed) {
        return Err(format!("the map is not trusted, and {} is outside its folder", Message::quote(&text)));
    }
    let mut finder = Finder::new(&GameFiles, &trust.path, &[], !trust.is_from_untrusted_file());
    let found = candidates.iter().find_map(|path| finder.find("", path));
    found.ok_or_else(|| format!("the map {} was not found", Message::quote(&text)))
}
