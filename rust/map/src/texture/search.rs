//! The order in which a texture's name is tried against materials, images and WADs.

use std::collections::HashSet;
use std::sync::Arc;

use super::folders::{Folders, GAME_FOLDERS};
use super::loader::Loader;
use super::wad_list::WadList;
use super::{Definitions, Indexed, Terrain, key, painted, terrain};
use crate::files::{self, Finder, archive};
use crate::material::Definition;
use crate::{Entity, FaceFlags, Warnings};

/// Where a game keeps its textures.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SearchOptions {
    /// These folders are searched in order, followed by the map's own.
    pub folders: Vec<String>,
    pub wads: Vec<String>,
    pub palette: String,
    /// Extensions without the dot, in order of preference.
    pub image_extensions: Vec<String>,
    pub material_extensions: Vec<String>,
    /// Patterns to try after the texture's own name. `%s` is replaced by that name.
    pub albedo_patterns: Vec<String>,
    /// Each material slot, and the names that its image may have.
    pub map_patterns: Vec<(String, Vec<String>)>,
}

impl SearchOptions {
    /// The extensions of the images that can be read with no palette.
    pub(super) fn plain_extensions(&self) -> Vec<String> {
        self.image_extensions.iter().filter(|it| !it.eq_ignore_ascii_case("wal")).cloned().collect()
    }

    /// Source's own images come first, so that a game which has both shows what Hammer does.
    pub(super) fn painted_extensions(&self) -> Vec<String> {
        [vec!["vtf".to_owned()], self.plain_extensions()].concat()
    }

    /// Returns the base names of a texture's material and other maps: its own name, and `rock` for `rock_albedo`.
    fn set_names(&self, name: &str) -> Vec<String> {
        let own = key(name);
        let stems = self.albedo_patterns.iter().filter_map(|pattern| unfill(&key(pattern), &own));
        [name.to_owned()].into_iter().chain(stems).collect()
    }
}

#[derive(Clone, Debug)]
pub enum Picture {
    /// An image file, not yet read.
    File(String),
    Indexed(Indexed),
}

/// The slots that a [`Definition`] fills. The first two are properties of Godot's materials.
pub mod slot {
    pub const NORMAL: &str = "normal_texture";
    pub const EMISSION: &str = "emission_texture";
    pub const SPECULAR: &str = "specular map";
    pub const SECOND: &str = "second image";
    pub const EDITOR: &str = "editor image";
    pub const LIGHT: &str = "light image";
    pub const INDEX_MAP: &str = "index map";
    pub const TERRAIN_LAYER: &str = "terrain layer";
}

/// The material and images that were found for a texture's name.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The game's own material, under `res://`.
    pub material: Option<String>,
    /// A still texture has one frame, and a missing texture has none.
    pub frames: Vec<Picture>,
    pub frame_seconds: f32,
    /// Each material slot that has an image, and its file. A slot that is animated has an entry for each frame.
    pub maps: Vec<(String, String)>,
    /// The default flags from a `.wal` file.
    pub flags: Option<FaceFlags>,
    pub definition: Option<Arc<Definition>>,
    pub terrain: Option<Terrain>,
}

pub struct Search<'a, 'f> {
    pub(super) loader: Loader<'a, 'f>,
    options: &'a SearchOptions,
    pub warnings: Warnings,
    pub definitions: Definitions,
    /// The WADs that the settings or the map name.
    named: WadList,
    /// The other WADs in the texture folders, once they have been looked for.
    unlisted: Option<WadList>,
    /// WADs that the map names and that were not found.
    pub missing_wads: Vec<String>,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(finder: &'a mut Finder<'f>, options: &'a SearchOptions, world: Option<&Entity>) -> Self {
        let mut warnings = Warnings::default();
        let mut folders = Folders::new(finder, &options.folders, &mut warnings);
        let (named, missing_wads) = WadList::named(&mut folders, &options.wads, world);
        let loader = Loader::new(folders, &options.palette);
        Self { loader, options, warnings, definitions: Definitions::default(), named, unlisted: None, missing_wads }
    }

    /// Returns the texture's Quake 3 shader or Source material.
    pub fn definition(&mut self, name: &str) -> Option<Arc<Definition>> {
        self.definitions.find(&mut self.loader.folders, name, &mut self.warnings)
    }

    pub(super) fn picture(&mut self, name: &str) -> Option<Picture> {
        let Self { loader, options, warnings, named, unlisted, .. } = self;
        let names: Vec<String> =
            [name.to_owned()].into_iter().chain(options.albedo_patterns.iter().map(|p| fill(p, name))).collect();
        let extensions = &options.image_extensions;
        (names.iter().find_map(|name| loader.folders.file(name, extensions, |_| true)).map(Picture::File))
            .or_else(|| named.texture(name, loader, warnings).map(Picture::Indexed))
            .or_else(|| {
                names.iter().find_map(|name| loader.folders.file_in_subfolders(name, extensions)).map(Picture::File)
            })
            .or_else(|| {
                // A map often names WADs by paths that are gone, so any WAD in the texture folders will do.
                let unlisted = unlisted.get_or_insert_with(|| named.others(&mut loader.folders));
                unlisted.texture(name, loader, warnings).map(Picture::Indexed)
            })
    }

    /// Returns the sorted, distinct names of the textures in the WADs and the settings' folders. Normal maps and other
    /// secondary images are left out.
    pub fn names(&mut self) -> Vec<String> {
        let Self { loader, options, warnings, definitions, named, unlisted, .. } = self;
        let (mut names, folders) = (Vec::new(), &mut loader.folders);
        let mut roots: Vec<String> = options.folders.iter().map(|folder| files::normalise(folder)).collect();
        for archive in folders.searched.iter().filter(|root| archive::holds(&format!("{root}/file"))) {
            roots.extend(GAME_FOLDERS.iter().filter_map(|name| folders.finder.subfolder(archive, name)));
        }
        for folder in roots {
            for path in folders.finder.walk(&folder) {
                let extension = files::extension(&path);
                let mut known = options.image_extensions.iter().chain(&options.material_extensions);
                let is_texture = extension == "vmt" || known.any(|known| known.eq_ignore_ascii_case(&extension));
                let name = files::relative_to(&folder, &path).filter(|name| is_texture && !archive::holds(name));
                names.extend(name.and_then(|name| name.rsplit_once('.')).map(|(stem, _)| stem.to_owned()));
            }
        }
        names.extend(definitions.shaders(folders, warnings).names().map(str::to_owned));
        let patterns = || options.map_patterns.iter().flat_map(|(_, patterns)| patterns);
        let sets: Vec<String> = names.iter().flat_map(|name| options.set_names(name)).collect();
        let maps: HashSet<String> = sets.iter().flat_map(|name| patterns().map(|it| key(&fill(it, name)))).collect();
        names.retain(|name| !maps.contains(&key(name)) && !name.ends_with(painted::GLOSS));
        names.extend(named.names(loader, warnings));
        names.extend(unlisted.get_or_insert_with(|| named.others(&mut loader.folders)).names(loader, warnings));
        names.sort_by_cached_key(|name| key(name));
        names.dedup_by_key(|name| key(name));
        names
    }

    /// Like [`Self::find`], for a texture that need not exist. That is not worth opening further WADs for.
    pub fn find_optional(&mut self, name: &str) -> Found {
        let is_closed = self.unlisted.is_none();
        self.unlisted.get_or_insert_default();
        let found = self.find(name);
        self.unlisted.take_if(|_| is_closed);
        found
    }

    pub fn find(&mut self, name: &str) -> Found {
        let options = self.options;
        let set_names = options.set_names(name);
        let in_project = |path: &str| path.starts_with("res://") && !archive::holds(path);
        let material = set_names.iter().find_map(|name| {
            let (folders, extensions) = (&mut self.loader.folders, &options.material_extensions);
            let direct = folders.file(name, extensions, in_project);
            direct.or_else(|| folders.file_in_subfolders(name, extensions).filter(|path| in_project(path)))
        });
        let mut found = Found { material, definition: self.definition(name), ..Found::default() };
        let painted = painted::find_base(&mut self.loader.folders, options, name, &mut found);
        if found.frames.is_empty() {
            match self.picture(name) {
                None => {}
                Some(Picture::File(path)) if files::extension(&path) == "wal" => self.wal_frames(&path, &mut found),
                Some(picture) => {
                    (found.frames, found.frame_seconds) = (self.numbered_frames(name).unwrap_or(vec![picture]), 0.2)
                }
            }
        }
        painted::find_others(&mut self.loader.folders, options, name, &mut found, &mut self.warnings);
        if !found.frames.is_empty() {
            self.find_maps(&painted.map_or(set_names, |name| vec![name]), &mut found);
        }
        found
    }

    /// Fills the slots that are still empty with the images that are named after one of `set_names`.
    fn find_maps(&mut self, set_names: &[String], found: &mut Found) {
        let (folders, extensions) = (&mut self.loader.folders, self.options.plain_extensions());
        // DarkPlaces' specular maps are looked for only where they are sure to be such.
        let is_archived = matches!(found.frames.first(), Some(Picture::File(path)) if archive::holds(path));
        let gloss = (slot::SPECULAR.to_owned(), vec![format!("%s{}", painted::GLOSS)]);
        let gloss = (found.definition.is_some() || is_archived).then_some(&gloss);
        for (slot, patterns) in self.options.map_patterns.iter().chain(gloss) {
            if found.maps.iter().any(|(taken, _)| taken == slot) {
                continue;
            }
            let mut names = set_names.iter().flat_map(|name| patterns.iter().map(|pattern| fill(pattern, name)));
            let path = names.find_map(|name| {
                folders.file(&name, &extensions, |_| true).or_else(|| folders.file_in_subfolders(&name, &extensions))
            });
            found.maps.extend(path.map(|path| (slot.clone(), path)));
        }
    }

    /// Like [`Self::find`], for a texture whose images are chosen by the index map of `entity`.
    pub fn find_terrain(&mut self, name: &str, entity: &Entity) -> Found {
        let mut found = self.find(name);
        let Self { loader, options, warnings, definitions, .. } = self;
        if let Err(text) = terrain::find(&mut loader.folders, definitions, options, entity, &mut found, warnings) {
            warnings.push(entity.message(entity.line, text));
        }
        found
    }
}

/// Replaces the first `%s` with the whole name, and any other with its last part, as in `%s/%s_normal`.
fn fill(pattern: &str, name: &str) -> String {
    match pattern.split_once("%s") {
        Some((before, after)) => format!("{before}{name}{}", after.replace("%s", files::file_name(name))),
        None => pattern.to_owned(),
    }
}

/// The name that [`fill`] turns into `filled`, if there is one.
fn unfill(pattern: &str, filled: &str) -> Option<String> {
    let (before, after) = pattern.split_once("%s")?;
    let rest = filled.strip_prefix(before)?;
    let name = match after.split_once("%s") {
        None => rest.strip_suffix(after)?,
        Some((between, _)) => rest.rsplit_once(between)?.0,
    };
    (!name.is_empty() && fill(pattern, name) == filled).then(|| name.to_owned())
}
