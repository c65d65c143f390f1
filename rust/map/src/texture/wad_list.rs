//! A list of WADs. Each is read only when a texture is first looked for in it.

use std::sync::Arc;

use super::folders::Folders;
use super::loader::{Loader, grey};
use super::{Indexed, Palette, Wad};
use crate::{Entity, Message, Warnings, files, limits};

#[derive(Default)]
pub struct WadList(Vec<LazyWad>);

struct LazyWad {
    path: String,
    contents: Option<Option<Wad>>,
    palette: Option<Arc<Palette>>,
}

impl WadList {
    /// Collects the WADs from the settings, those that `world` lists, and the one named after the map. Also returns the
    /// listed names that were not found.
    pub fn named(folders: &mut Folders, settings: &[String], world: Option<&Entity>) -> (Self, Vec<String>) {
        let (mut archives, mut missing) = (Self::default(), Vec::new());
        settings.iter().for_each(|path| archives.add(files::normalise(path)));
        let Some(world) = world else { return (archives, missing) };
        let lists = ["_wad", "wad"].map(|key| world.properties.get(key).unwrap_or_default().trim());
        let list = lists.into_iter().find(|list| !list.is_empty()).unwrap_or_default();
        for name in list.split(';').map(str::trim).filter(|name| !name.is_empty()).take(limits::WADS) {
            match folders.locate(name) {
                Some(path) => archives.add(path),
                None => missing.push(name.to_owned()),
            }
        }
        let own = files::join(&folders.finder.map_folder, files::file_name(&world.file));
        for map in [own].into_iter().chain(folders.finder.original.clone()) {
            if let Some((stem, _)) = files::file_name(&map).rsplit_once('.')
                && let Some(path) = folders.finder.find(&files::parent(&map), &format!("{stem}.wad"))
            {
                archives.add(path);
            }
        }
        (archives, missing)
    }

    /// Returns the WADs in the texture folders that are not in this list.
    pub fn others(&self, folders: &mut Folders) -> Self {
        let wads = folders.files_by_name().iter().filter(|(name, path)| name.ends_with(".wad") && !self.has(path));
        let mut paths: Vec<String> = wads.map(|(_, path)| path.clone()).collect();
        paths.sort();
        Self(paths.into_iter().map(LazyWad::new).collect())
    }

    fn has(&self, path: &str) -> bool {
        self.0.iter().any(|archive| archive.path == path)
    }

    fn add(&mut self, path: String) {
        if !path.is_empty() && !self.has(&path) {
            self.0.push(LazyWad::new(path));
        }
    }

    pub fn names(&mut self, loader: &mut Loader, warnings: &mut Warnings) -> Vec<String> {
        let wads = self.0.iter_mut().filter_map(|archive| open(&archive.path, &mut archive.contents, loader, warnings));
        wads.flat_map(Wad::names).map(|name| name.replacen('#', "*", usize::from(name.starts_with('#')))).collect()
    }

    pub fn texture(&mut self, name: &str, loader: &mut Loader, warnings: &mut Warnings) -> Option<Indexed> {
        self.0.iter_mut().find_map(|archive| archive.texture(name, loader, warnings))
    }
}

fn open<'a>(
    path: &str,
    contents: &'a mut Option<Option<Wad>>,
    loader: &mut Loader,
    warnings: &mut Warnings,
) -> Option<&'a Wad> {
    let parse = || Wad::parse(loader.read(path, warnings)?).map_err(|error| warnings.add(path, 0, error)).ok();
    contents.get_or_insert_with(parse).as_ref()
}

impl LazyWad {
    fn new(path: String) -> Self {
        Self { path, contents: None, palette: None }
    }

    fn texture(&mut self, name: &str, loader: &mut Loader, warnings: &mut Warnings) -> Option<Indexed> {
        if loader.is_over_limit() {
            return None;
        }
        let path = self.path.as_str();
        let wad = open(path, &mut self.contents, loader, warnings)?;
        let skip = |error| warnings.add(path, 0, format!("the texture {} is skipped: {error}", Message::quote(name)));
        let mut image = wad.texture(name)?.map_err(skip).ok()?;
        if image.palette.is_none() {
            let palette = self.palette.get_or_insert_with(|| {
                let found = loader.palette(path, &["palette.lmp", "gfx/palette.lmp"], warnings);
                found.or_else(|| wad.palette.clone().map(Arc::new)).unwrap_or_else(|| grey(path, warnings))
            });
            image.palette = Some(palette.clone());
        }
        loader.count_pixels(path, image, warnings)
    }
}
