//! Finds files by a texture's name in the texture folders.

use std::collections::HashMap;

use super::key;
use crate::files::{self, Finder};

pub struct Folders<'a, 'f> {
    pub finder: &'a mut Finder<'f>,
    /// The settings' folders, and then the map's own.
    pub searched: Vec<String>,
    /// Only the settings' folders are searched recursively, because a map's folder could contain anything.
    walked: &'a [String],
    /// All files under the settings' folders, by name. It is filled on first use.
    files_by_name: Option<HashMap<String, String>>,
}

impl<'a, 'f> Folders<'a, 'f> {
    pub fn new(finder: &'a mut Finder<'f>, folders: &'a [String]) -> Self {
        let map_folders = finder.map_folders();
        let all = folders.iter().chain(&map_folders);
        let searched = all.filter(|folder| !folder.is_empty()).map(|folder| files::normalise(folder)).collect();
        Self { finder, searched, walked: folders, files_by_name: None }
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

    /// Finds `name` with one of `extensions`, in a folder that `usable` accepts.
    pub fn file(&mut self, name: &str, extensions: &[String], usable: fn(&str) -> bool) -> Option<String> {
        let name = name.replace('\\', "/");
        let (subfolder, stem) = name.rsplit_once('/').unwrap_or(("", &name));
        // Quake 3 leaves `textures/` out of its names, and Doom 3 includes it.
        let other_subfolder = match subfolder.split_once('/').unwrap_or((subfolder, "")) {
            (first, rest) if first.eq_ignore_ascii_case("textures") => rest.to_owned(),
            _ => format!("textures/{subfolder}"),
        };
        let names = std::cell::LazyCell::new(|| file_names(stem, extensions));
        for index in 0..self.searched.len() {
            for subfolder in [subfolder, &other_subfolder] {
                let root = self.searched[index].clone();
                let Some(folder) =
                    self.finder.find_folder(&root, subfolder.trim_start_matches('/')).filter(|folder| usable(folder))
                else {
                    continue;
                };
                let listing = self.finder.listing(&folder);
                let mut paths =
                    names.iter().filter_map(|name| Some(files::join(&folder, listing.files.get(name)?.first()?)));
                if let Some(path) = paths.find(|path| !self.finder.is_escaping_link(path)) {
                    return Some(path);
                }
            }
        }
        None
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
