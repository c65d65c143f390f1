//! Finds files by a texture's name in the texture folders.

use std::collections::HashMap;
use std::sync::Arc;

use super::{key, without_extension};
use crate::Warnings;
use crate::files::{self, Finder, Listing};

/// The folders that a game keeps its textures in. A name may have them or leave them out.
pub const GAME_FOLDERS: [&str; 2] = ["textures", "materials"];

/// A folder's path and its entries.
type Place = (String, Arc<Listing>);

pub struct Folders<'a, 'f> {
    pub finder: &'a mut Finder<'f>,
    /// The settings' folders, and then the map's own. Each is followed by the archives in it.
    pub searched: Vec<String>,
    /// The folders that hold the settings' folders.
    pub beside: Vec<String>,
    /// Each folder that a name's subfolder stands for.
    places: HashMap<String, Arc<[Place]>>,
    /// Only the settings' folders are searched recursively, because a map's folder could contain anything.
    walked: &'a [String],
    /// All files under the settings' folders, by name. It is filled on first use.
    files_by_name: Option<HashMap<String, String>>,
}

impl<'a, 'f> Folders<'a, 'f> {
    pub fn new(finder: &'a mut Finder<'f>, folders: &'a [String], warnings: &mut Warnings) -> Self {
        let mut searched = Vec::new();
        for folder in folders.iter().chain(&finder.map_folders()).filter(|folder| !folder.is_empty()) {
            let folder = files::normalise(folder);
            let archives = finder.archives_in(&folder, warnings);
            searched.extend([folder].into_iter().chain(archives));
        }
        let is_in_game = |folder: &&String| {
            GAME_FOLDERS.contains(&files::fold(files::file_name(folder)).as_str())
                || finder.allows(&files::parent(folder))
        };
        let beside = folders.iter().filter(is_in_game).map(|folder| files::parent(folder)).collect();
        Self { finder, searched, beside, places: HashMap::new(), walked: folders, files_by_name: None }
    }

    /// Finds a file by a path from the map, which may have been written on another machine.
    pub fn locate(&mut self, path: &str) -> Option<String> {
        let folders: Vec<String> =
            self.finder.map_folders().into_iter().chain(["res://".to_owned()]).chain(self.searched.clone()).collect();
        let name = files::file_name(path);
        let direct =
            [path, name].into_iter().find_map(|path| folders.iter().find_map(|folder| self.finder.find(folder, path)));
        direct.or_else(|| self.files_by_name().get(&key(name)).cloned())
    }

    pub fn files_by_name(&mut self) -> &HashMap<String, String> {
        if self.files_by_name.is_none() {
            let mut by_name = HashMap::new();
            for folder in self.walked {
                for path in self.finder.walk(folder) {
                    by_name.entry(key(files::file_name(&path))).or_insert(path);
                }
            }
            self.files_by_name = Some(by_name);
        }
        self.files_by_name.get_or_insert_default()
    }

    fn places(&mut self, subfolder: &str) -> Arc<[Place]> {
        if let Some(known) = self.places.get(subfolder) {
            return known.clone();
        }
        // Quake 3 leaves `textures/` out of its names, and Doom 3 includes it.
        let own = subfolder.trim_start_matches('/');
        let (first, rest) = own.split_once('/').unwrap_or((own, ""));
        let others = match GAME_FOLDERS.iter().any(|folder| folder.eq_ignore_ascii_case(first)) {
            true => vec![rest.to_owned()],
            false => GAME_FOLDERS.map(|folder| format!("{folder}/{own}")).into(),
        };
        let mut places = Vec::new();
        for root in &self.searched {
            for subfolder in [own].into_iter().chain(others.iter().map(String::as_str)) {
                if let Some(folder) = self.finder.find_folder(root, subfolder) {
                    places.push((folder.clone(), self.finder.listing(&folder)));
                }
            }
        }
        self.places.entry(subfolder.to_owned()).or_insert(places.into()).clone()
    }

    fn file_in(
        &mut self,
        places: &[Place],
        stem: &str,
        extensions: &[String],
        usable: fn(&str) -> bool,
    ) -> Option<String> {
        let names = std::cell::LazyCell::new(|| file_names(stem, extensions));
        let mut paths = places.iter().flat_map(|(folder, listing)| {
            names.iter().filter_map(|name| Some(files::join(folder, listing.files.get(name)?.first()?)))
        });
        let path = paths.find(|path| usable(path) && !self.finder.is_escaping_link(path))?;
        self.finder.charge_if_archived(&path);
        Some(path)
    }

    /// Finds `name` with one of `extensions`, at a path that `usable` accepts.
    pub fn file(&mut self, name: &str, extensions: &[String], usable: fn(&str) -> bool) -> Option<String> {
        let name = name.replace('\\', "/");
        let (subfolder, stem) = name.rsplit_once('/').unwrap_or(("", &name));
        let places = self.places(subfolder);
        self.file_in(&places, stem, extensions, usable)
    }

    /// Finds an image that a material names. That may also be beside a texture folder, as `env/sky_up.tga` is.
    pub fn image(&mut self, name: &str, extensions: &[String]) -> Option<String> {
        let name = without_extension(name).replace('\\', "/");
        self.file(&name, extensions, |_| true).or_else(|| {
            let (subfolder, stem) = name.trim_start_matches('/').rsplit_once('/')?;
            let folders: Vec<_> =
                self.beside.iter().filter_map(|root| self.finder.find_folder(root, subfolder)).collect();
            let places: Vec<Place> = folders.into_iter().map(|it| (it.clone(), self.finder.listing(&it))).collect();
            self.file_in(&places, stem, extensions, |_| true)
        })
    }

    /// Finds a name that has no folder in any subfolder. Textures extracted from WADs are often sorted into subfolders.
    pub fn file_in_subfolders(&mut self, name: &str, extensions: &[String]) -> Option<String> {
        if name.contains(['/', '\\']) || self.files_by_name().is_empty() {
            return None;
        }
        file_names(name, extensions).iter().find_map(|name| self.files_by_name().get(name).cloned())
    }
}

/// The folded file names that a texture's name may have been saved under.
fn file_names(stem: &str, extensions: &[String]) -> Vec<String> {
    let mut stems = vec![key(stem)];
    if stem.contains(['*', '#']) {
        // Some tools keep the asterisk, and some drop it.
        stems.extend([stems[0].replace('#', "*"), stems[0].replace('#', "")]);
    }
    let named = |stem: &String, extension: &String| {
        let mut name = [stem, ".", extension.trim_start_matches('.')].concat();
        name[stem.len()..].make_ascii_lowercase();
        if stem.ends_with(&name[stem.len()..]) { stem.clone() } else { name }
    };
    stems.iter().flat_map(|stem| extensions.iter().map(move |extension| named(stem, extension))).collect()
}
