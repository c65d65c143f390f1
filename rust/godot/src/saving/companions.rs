//! The WADs, images, instances and other files beside a map, which it would lose by being saved somewhere else.

use godot::classes::DirAccess;
use godot::prelude::*;
use hammerite_map::files::{self, FileError, Files};
use hammerite_map::{Document, Message, Warnings, limits};

use crate::document::HammeriteMap;
use crate::files::{GameFiles, PROJECT, lands_in_project};
use crate::needs;
use crate::settings::Recipe;
use crate::trust::{MEDIA_EXTENSIONS, Trust};

/// What has to be done for a map to find its files from a new path.
#[derive(Default)]
pub struct Companions {
    /// A map under `res://` that the saved one is to name. Those files cannot be copied, as an exported game holds
    /// them only in imported form, and a material is never loaded from elsewhere.
    pub original: Option<String>,
    /// Each file, and where it is to be copied to.
    copies: Vec<(String, String)>,
    /// Those that a copy would not be found for.
    lost: Vec<String>,
    /// Those that a stranger's map names, and that are no image, sound, text or map.
    refused: Vec<String>,
    /// Whether the map is a stranger's.
    is_foreign: bool,
}

/// The path less its extension.
fn stem(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}

fn files_of(document: &Document, trust: &Trust, recipe: &Recipe) -> Vec<String> {
    let needs = needs::all(document, trust, recipe);
    needs.named_files().into_iter().chain(needs.files).chain(needs.materials).collect()
}

impl Companions {
    pub fn plan(map: &Gd<HammeriteMap>, path: &str, recipe: &Recipe) -> Self {
        let (mut document, old) = (map.bind().document(), map.bind().home.trust());
        if !old.path.contains('/') || stem(&old.path) == stem(path) {
            return Self::default();
        }
        let mut missing = files_of(&document, &old, recipe);
        let mut new = old.clone();
        new.read_from(path);
        new.trusted &= !old.is_foreign();
        // A map's namesake WAD is found by the name of the file that its world was read from.
        if let Some(world) = document.entities.first_mut() {
            std::sync::Arc::make_mut(world).file = path.into();
        }
        let found = files_of(&document, &new, recipe);
        missing.retain(|file| !found.contains(file));

        let mut companions = Self { is_foreign: old.is_foreign(), ..Self::default() };
        if old.path.starts_with(PROJECT) {
            companions.original = (!missing.is_empty()).then_some(old.path);
            return companions;
        }
        let (old_folder, new_folder) = (files::parent(&old.path), files::parent(path));
        for file in missing.into_iter().filter(|file| !file.starts_with(PROJECT)) {
            let (extension, is_namesake) =
                (files::extension(&file), files::fold(stem(&file)) == files::fold(stem(&old.path)));
            // A stranger could name a script as a WAD, to have it copied into the project.
            let is_image =
                recipe.materials.search.image_extensions.iter().any(|it| it.eq_ignore_ascii_case(&extension));
            let is_media = is_image || MEDIA_EXTENSIONS.iter().chain(&["lmp", "pcx"]).any(|it| *it == extension);
            if companions.is_foreign && !is_media {
                companions.refused.push(file);
                continue;
            }
            // A WAD or a palette is looked for by its bare name too.
            let is_found_by_name = ["wad", "lmp", "pcx"].contains(&extension.as_str());
            let name = files::relative_to(&old_folder, &file).or(is_found_by_name.then(|| files::file_name(&file)));
            let Some(name) = name else {
                companions.lost.push(file);
                continue;
            };
            let is_listed = || {
                let world = document.entities.first().map(|world| &world.properties);
                let lists = ["wad", "_wad"].into_iter().filter_map(|key| world?.get(key));
                lists
                    .flat_map(|list| list.split(';'))
                    .any(|wad| files::fold(files::file_name(wad.trim())) == files::fold(name))
            };
            let copy = match is_namesake && extension == "wad" && !is_listed() {
                true => format!("{}.wad", stem(path)),
                false => files::join(&new_folder, name),
            };
            companions.copies.push((file, copy));
        }
        companions
    }

    /// Call it once the map has been written to `path`. No file that is there already is replaced.
    pub fn copy(&self, path: &str, warnings: &mut Warnings) {
        for file in &self.lost {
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
        if self.is_foreign {
            if files::leaves_map_folder(&GameFiles, map_folder, &[], to) {
                return Err(format!("{} goes through a link that leads out of the map's folder", Message::quote(to)));
            }
            if crate::map_loader::EXTENSIONS.contains(&files::extension(to).as_str()) && lands_in_project(to) {
                bytes = files::mark_untrusted(&bytes, to).ok_or("it cannot be marked as not trusted")?;
            }
        }
        match GameFiles.read(to, limits::FILE_BYTES) {
            Ok(there) if there == bytes => Ok(()),
            Err(FileError::Missing) => {
                DirAccess::make_dir_recursive_absolute(&files::parent(to));
                crate::files::write(to, &bytes).map_err(|failure| failure.text)
            }
            _ => Err(format!("{} is another file", Message::quote(to))),
        }
    }
}
