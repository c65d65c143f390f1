//! Copies the WADs, images, instances and other files beside a map, when the map is saved to another folder.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::classes::DirAccess;
use godot::prelude::*;
use hammerite_map::files::{self, FileError, Files, archive};
use hammerite_map::{Document, Message, Warnings, limits};

use crate::disk::{self, GameFiles, PROJECT, is_written_to_project};
use crate::document::HammeriteMap;
use crate::files::needs;
use crate::settings::BuildSettings;
use crate::trust::{MEDIA_EXTENSIONS, Trust, data_files};

/// Further files that textures are read from. Godot runs none of them.
const TEXTURE_EXTENSIONS: [&str; 10] = ["lmp", "pcx", "shader", "vmt", "vtf", "pk3", "pk4", "dpk", "pak", "vpk"];

/// What has to be done for a map to find its files from a new path.
#[derive(Default)]
pub struct Companions {
    /// The map under `res://` that the saved map must name as its original. The files beside that map cannot be copied,
    /// because an exported game holds them only in imported form, and materials are loaded only from the project.
    pub original: Option<String>,
    /// Each file, and where it is to be copied to.
    copies: Vec<(String, String)>,
    /// The files outside the map's folder, whose copies the map would not find.
    outside: Vec<String>,
    /// The files that an untrusted map names, and that are not an image, a sound, text or a map.
    refused: Vec<String>,
    is_from_untrusted_file: bool,
}

/// Returns the path without its extension.
fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

fn files_of(document: &Document, trust: &Trust, settings: &BuildSettings) -> Vec<String> {
    let needs = needs::all(document, trust, settings);
    // An archive is copied whole.
    let or_archive = |path: &String| {
        Some(archive::files_of(&GameFiles, path)).filter(|all| !all.is_empty()).unwrap_or_else(|| vec![path.clone()])
    };
    let read: BTreeSet<String> = needs.files.iter().flat_map(or_archive).collect();
    needs.named_files().into_iter().chain(needs.sounds(settings)).chain(read).chain(needs.materials).collect()
}

/// Whether worldspawn's `wad` or `_wad` key lists a WAD with this file name.
fn lists_wad(document: &Document, name: &str) -> bool {
    let world = document.entities.first().map(|world| &world.properties);
    let lists = ["wad", "_wad"].into_iter().filter_map(|key| world?.get(key));
    lists.flat_map(|list| list.split(';')).any(|wad| files::fold(files::file_name(wad.trim())) == files::fold(name))
}

impl Companions {
    pub fn plan(map: &Gd<HammeriteMap>, path: &str, settings: &BuildSettings) -> Self {
        let (mut document, old) = (map.bind().document(), map.bind().store().trust());
        if !old.path.contains('/') || stem(&old.path) == stem(path) {
            return Self::default();
        }
        let mut missing = files_of(&document, &old, settings);
        let mut new = Trust::clone(&old);
        new.read_from(path);
        new.trusted &= !old.is_from_untrusted_file();
        // The WAD that is named after the map is found through the file that worldspawn was read from.
        if let Some(world) = document.entities.first_mut() {
            Arc::make_mut(world).file = path.into();
        }
        let found = files_of(&document, &new, settings);
        missing.retain(|file| !found.contains(file));

        let mut companions = Self { is_from_untrusted_file: old.is_from_untrusted_file(), ..Self::default() };
        if old.path.starts_with(PROJECT) {
            companions.original = (!missing.is_empty()).then(|| old.path.clone());
            return companions;
        }
        let (old_folder, new_folder) = (files::parent(&old.path), files::parent(path));
        for file in missing.into_iter().filter(|file| !file.starts_with(PROJECT)) {
            let (extension, is_named_after_map) =
                (files::extension(&file), files::fold(stem(&file)) == files::fold(stem(&old.path)));
            // An untrusted map could name a script as a WAD, to have it copied into the project.
            let is_image =
                settings.materials.search.image_extensions.iter().any(|it| it.eq_ignore_ascii_case(&extension));
            let is_media = is_image || MEDIA_EXTENSIONS.iter().chain(&TEXTURE_EXTENSIONS).any(|it| *it == extension);
            if companions.is_from_untrusted_file && !is_media {
                companions.refused.push(file);
                continue;
            }
            // A WAD or a palette is looked for by its bare name too.
            let is_found_by_name = ["wad", "lmp", "pcx"].contains(&extension.as_str());
            let name = files::relative_to(&old_folder, &file).or(is_found_by_name.then(|| files::file_name(&file)));
            let Some(name) = name else {
                companions.outside.push(file);
                continue;
            };
            let copy = match is_named_after_map && extension == "wad" && !lists_wad(&document, name) {
                true => format!("{}.wad", stem(path)),
                false => files::join(&new_folder, name),
            };
            companions.copies.push((file, copy));
        }
        companions
    }

    /// Copies the files, once the map has been written to `path`. An existing file is never replaced.
    pub fn copy(&self, path: &str, warnings: &mut Warnings) {
        for file in &self.outside {
            warnings.add(path, 0, format!("{} is outside the map's folder, so it is not copied", Message::quote(file)));
        }
        for file in &self.refused {
            warnings.add(path, 0, format!("{} is no image, sound or text, so it is not copied", Message::quote(file)));
        }
        for (file, copy) in &self.copies {
            if let Err(reason) = self.copy_file(file, copy, &files::parent(path)) {
                warnings.add(path, 0, format!("{} is not copied beside it: {reason}", Message::quote(file)));
            }
        }
    }

    fn copy_file(&self, from: &str, to: &str, map_folder: &str) -> Result<(), String> {
        let mut bytes = GameFiles.read(from, limits::FILE_BYTES).map_err(|error| error.to_string())?;
        if self.is_from_untrusted_file {
            if files::leaves_map_folder(&GameFiles, map_folder, &[], to) {
                return Err(format!("{} goes through a link that leads out of the map's folder", Message::quote(to)));
            }
            if data_files::is_source_path(to) && is_written_to_project(to) {
                bytes = files::mark_untrusted(&bytes, to).ok_or("it cannot be marked as not trusted")?;
            }
        }
        match GameFiles.read(to, limits::FILE_BYTES) {
            Ok(there) if there == bytes => Ok(()),
            Err(FileError::Missing) => {
                DirAccess::make_dir_recursive_absolute(&files::parent(to));
                disk::write(to, &bytes).map_err(|failure| failure.text)
            }
            _ => Err(format!("{} is another file", Message::quote(to))),
        }
    }
}
