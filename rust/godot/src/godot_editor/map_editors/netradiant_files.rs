//! Writes the files of NetRadiant's game pack.

use hammerite_map::fgd::{self, Editor};
use hammerite_map::files;
use hammerite_map::netradiant::{BUILD_MENU, BUILD_MENU_FILE, Game, MARK, pack_name};
use hammerite_map::trenchbroom::FGD_FILE;

use super::folder::Folder;
use super::images;
use crate::disk::{PROJECT, on_disk};
use crate::engine::Failure;
use crate::settings::BuildSettings;
use crate::types;

/// NetRadiant looks for textures in no other folder of a game.
const TEXTURES: &str = "textures";

pub fn write_entities(folder: &mut Folder, settings: &BuildSettings) -> Result<(), Failure> {
    let classes = types::fgd::classes(settings.space, &mut |_| None);
    folder.write(FGD_FILE, fgd::write(&classes, Editor::NetRadiant, false).as_bytes())
}

/// Returns the folder that holds `textures` or the archives, as far as the first texture folder tells.
fn game_folder(folder: &mut Folder, texture_dirs: &[String]) -> String {
    for other in texture_dirs.iter().skip(1) {
        folder.warn(other, "NetRadiant shows only the first texture folder");
    }
    match texture_dirs.first() {
        Some(first) if files::file_name(first) == TEXTURES => files::parent(first),
        Some(first) => {
            folder.warn(first, format!("NetRadiant shows only the images in a folder \"{TEXTURES}\" within it"));
            first.clone()
        }
        None => PROJECT.to_owned(),
    }
}

pub fn write_game(folder: &mut Folder, settings: &BuildSettings, name: &str) -> Result<(), Failure> {
    let (game_file, search) = (format!("../games/{}", pack_name(name)), &settings.materials.search);
    folder.check_ownership(&game_file, MARK)?;
    write_entities(folder, settings)?;
    folder.write(BUILD_MENU_FILE, BUILD_MENU.as_bytes())?;
    // Its browser lists only subfolders.
    images::write_tools(folder, &format!("{TEXTURES}/tools"), &settings.rules)?;
    let (home, pack) =
        (files::normalise(&std::env::var("HOME").unwrap_or_default()), files::normalise(&on_disk(folder.path())));
    let game = Game {
        name: name.to_owned(),
        folder: on_disk(&game_folder(folder, &search.folders)),
        pack_in_home: files::relative_to(&home, &pack).filter(|_| cfg!(target_os = "linux")).map(str::to_owned),
        image_extensions: search.image_extensions.clone(),
    };
    folder.write(&game_file, game.description().as_bytes())
}
