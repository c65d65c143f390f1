//! Writes the files of TrenchBroom's game folder.

use hammerite_map::fgd::{self, Editor};
use hammerite_map::files::{self, Files};
use hammerite_map::texture::SearchOptions;
use hammerite_map::trenchbroom::{ASSETS_FOLDER, CONFIG_FILE, FACE_TAGS, FGD_FILE, Game, ICON_FILE, MARK};
use hammerite_world::rules::Draw;

use super::folder::Folder;
use super::{images, models};
use crate::disk::{GameFiles, PROJECT};
use crate::engine::Failure;
use crate::settings::BuildSettings;
use crate::types;

/// Our folder under [`ASSETS_FOLDER`], which TrenchBroom searches after the project's own files.
const OUR_ASSETS: &str = "hammerite";
const PALETTE_BYTES: u64 = 1 << 20;

pub fn write_entities(folder: &mut Folder, settings: &BuildSettings) -> Result<(), Failure> {
    let mut converted = Vec::new();
    let classes = types::fgd::classes(settings.space, &mut |entity_type| match models::of(entity_type)? {
        Ok(models::EditorModel::InProject(path)) => Some(path),
        Ok(models::EditorModel::Converted { name, bytes }) => {
            let path = format!("{OUR_ASSETS}/{name}");
            converted.push((format!("{ASSETS_FOLDER}/{path}"), bytes));
            Some(path)
        }
        Err((path, text)) => {
            folder.warn(&path, text);
            None
        }
    });
    converted.iter().try_for_each(|(path, bytes)| folder.write(path, bytes))?;
    Editor::ALL.into_iter().try_for_each(|editor| {
        let name = match editor {
            Editor::TrenchBroom => FGD_FILE,
            Editor::Jack => "other_editors/jack.fgd",
            Editor::Hammer => "other_editors/hammer.fgd",
            Editor::NetRadiant => "other_editors/netradiant.fgd",
        };
        folder.write(name, fgd::write(&classes, editor, editor == Editor::Hammer).as_bytes())
    })
}

/// Chooses one texture folder, because TrenchBroom supports only one, and it must be in the project.
fn texture_folder(folder: &mut Folder, search: &SearchOptions) -> String {
    let chosen = search.folders.iter().find_map(|path| Some((path, files::relative_to(PROJECT, path)?)));
    for other in search.folders.iter().filter(|path| chosen.is_none_or(|(chosen, _)| chosen != *path)) {
        folder.warn(other, format!("TrenchBroom shows only the first texture folder under {PROJECT}"));
    }
    chosen.map_or("textures", |(_, relative)| relative).to_owned()
}

/// Copies the palette, because it may be outside the project, and TrenchBroom shows no textures without it.
fn write_palette(folder: &mut Folder, search: &SearchOptions) -> Result<Option<String>, Failure> {
    let near = search.wads.iter().map(|wad| files::parent(wad)).chain(search.folders.iter().cloned());
    let usual =
        near.flat_map(|near| ["palette.lmp", "gfx/palette.lmp", "colormap.pcx"].map(|name| files::join(&near, name)));
    let named = (!search.palette.is_empty()).then(|| search.palette.clone());
    let read = |path: String| Some((GameFiles.read(&path, PALETTE_BYTES).ok()?, files::extension(&path)));
    let found = named.clone().map_or_else(|| usual.into_iter().find_map(read), read);
    let Some((bytes, extension)) = found.filter(|(bytes, _)| bytes.len() >= 256 * 3) else {
        if let Some(path) = named {
            folder.warn(&path, "the palette cannot be read");
        }
        return Ok(None);
    };
    let path = format!("{OUR_ASSETS}/palette.{}", if extension == "pcx" { "pcx" } else { "lmp" });
    folder.write(&format!("{ASSETS_FOLDER}/{path}"), &bytes)?;
    Ok(Some(path))
}

pub fn write_game(folder: &mut Folder, settings: &BuildSettings, name: &str) -> Result<(), Failure> {
    folder.check_ownership(CONFIG_FILE, MARK)?;
    write_entities(folder, settings)?;
    let search = &settings.materials.search;
    let draw = |texture: &str| settings.rules.traits(texture).draw;
    let game = Game {
        name: name.to_owned(),
        texture_folder: texture_folder(folder, search),
        image_extensions: search.image_extensions.clone(),
        hidden_images: search.map_patterns.iter().flat_map(|(_, patterns)| patterns.clone()).collect(),
        palette: write_palette(folder, search)?,
        face_tags: FACE_TAGS
            .into_iter()
            .filter(|tag| matches!(draw(tag.example), Draw::Hidden | Draw::Liquid))
            .collect(),
    };
    images::write_tools(folder, &format!("{ASSETS_FOLDER}/{}", game.texture_folder), &settings.rules)?;
    folder.write(ICON_FILE, &images::icon())?;
    folder.write(CONFIG_FILE, game.config().as_bytes())
}
