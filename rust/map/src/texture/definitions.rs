//! Finds the Quake 3 shader or the Source material that a texture's name stands for.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::folders::Folders;
use super::{key, without_extension};
use crate::material::{self, Definition, Shaders};
use crate::{Warnings, limits};

const SHADER_FOLDER: &str = "scripts";

/// What has been read so far. A later search with the same folders can go on from it.
#[derive(Clone, Default)]
pub struct Definitions {
    shaders: Option<Arc<Shaders>>,
    by_name: HashMap<String, Option<Arc<Definition>>>,
}

fn read(folders: &mut Folders, path: &str, limit: u64, warnings: &mut Warnings) -> Option<Vec<u8>> {
    folders.finder.read_within(path, limit).map_err(|error| warnings.add(path, 0, error)).ok()
}

fn read_shaders(folders: &mut Folders, warnings: &mut Warnings) -> Shaders {
    // As in the games, a file takes the place of those of its name that are searched later.
    let mut paths = BTreeMap::new();
    for (order, root) in [&folders.searched[..], &folders.beside].concat().iter().enumerate() {
        let Some(folder) = folders.finder.subfolder(root, SHADER_FOLDER) else { continue };
        for name in
            folders.finder.listing(&folder).files.keys().filter(|it| it.ends_with(".shader") && !it.starts_with('.'))
        {
            if let Some(path) = folders.finder.entry(&folder, name) {
                paths.entry(name.clone()).or_insert((order, path));
            }
        }
    }
    let mut paths = Vec::from_iter(paths.into_values());
    paths.sort_by_key(|(order, _)| *order);
    let mut shaders = Shaders::default();
    for (_, path) in paths {
        if let Some(bytes) = read(folders, &path, limits::SHADER_FILE_BYTES, warnings) {
            shaders.add(&path, &bytes, warnings);
        }
    }
    shaders
}

fn vmt_file(folders: &mut Folders, name: &str, warnings: &mut Warnings) -> Option<(String, Vec<u8>)> {
    let path = folders.file(without_extension(name), &["vmt".to_owned()], |_| true)?;
    read(folders, &path, limits::VMT_FILE_BYTES, warnings).map(|bytes| (path, bytes))
}

pub(super) fn find_vmt(folders: &mut Folders, name: &str, warnings: &mut Warnings) -> Option<Definition> {
    let ((path, bytes), mut of_includes) = (vmt_file(folders, name, warnings)?, Warnings::default());
    let result = material::read_vmt(&path, &bytes, |name| vmt_file(folders, name, &mut of_includes), warnings);
    warnings.append(of_includes);
    result.map_err(|message| warnings.push(message)).ok()
}

impl Definitions {
    pub(super) fn shaders(&mut self, folders: &mut Folders, warnings: &mut Warnings) -> &Shaders {
        self.shaders.get_or_insert_with(|| Arc::new(read_shaders(folders, warnings)))
    }

    pub(super) fn find(
        &mut self,
        folders: &mut Folders,
        name: &str,
        warnings: &mut Warnings,
    ) -> Option<Arc<Definition>> {
        let key = key(name);
        if !self.by_name.contains_key(&key) {
            let shader = self.shaders(folders, warnings).get(name, warnings);
            self.by_name.insert(key.clone(), shader.or_else(|| find_vmt(folders, name, warnings)).map(Arc::new));
        }
        self.by_name.get(&key)?.clone()
    }

    /// Every `.shader` file that has been read, whether or not a texture uses it.
    pub fn shader_files(&self) -> impl Iterator<Item = &str> {
        self.shaders.iter().flat_map(|shaders| shaders.paths())
    }
}
