use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Indexed, Palette, Wad, Wal, key};
use crate::files::{self, Finder};
use crate::{Entity, FaceFlags, Message, Warnings, limits};

/// Where a game keeps its textures.
#[derive(Clone, Debug, Default)]
pub struct SearchOptions {
    /// Searched in order, and then the map's own folder.
    pub folders: Vec<String>,
    pub wads: Vec<String>,
    pub palette: String,
    /// Without the dot, in order of preference.
    pub image_extensions: Vec<String>,
    pub material_extensions: Vec<String>,
    /// Names to try after the texture's own, with `%s` standing for it.
    pub albedo_patterns: Vec<String>,
    /// Each material slot, and the names that its image may have.
    pub map_patterns: Vec<(String, Vec<String>)>,
}

#[derive(Clone, Debug)]
pub enum Picture {
    /// An image file, not yet read.
    File(String),
    Indexed(Indexed),
}

/// What a texture's name stands for.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The game's own material, under `res://`.
    pub material: Option<String>,
    /// One for a still texture, and none for a missing one.
    pub frames: Vec<Picture>,
    pub frame_seconds: f32,
    /// Each material slot that has an image, and its file.
    pub maps: Vec<(String, String)>,
    /// From a `.wal`.
    pub flags: Option<FaceFlags>,
}

/// A WAD that is read only once a texture is looked for in it.
struct Archive {
    path: String,
    contents: Option<Option<Wad>>,
    palette: Option<Arc<Palette>>,
}

pub struct Search<'a, 'f> {
    finder: &'a mut Finder<'f>,
    options: &'a SearchOptions,
    pub warnings: Warnings,
    folders: Vec<String>,
    archives: Vec<Archive>,
    /// How many of the archives the settings or the map name. The rest were found lying in the folders.
    named_archives: usize,
    /// The files deep in the texture folders, by name, once they have been walked.
    anywhere: Option<FxHashMap<String, String>>,
    /// WADs that the map names and that were not found.
    pub lost_wads: Vec<String>,
    pixels: u64,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(finder: &'a mut Finder<'f>, options: &'a SearchOptions, world: Option<&Entity>) -> Self {
        let folders = options
            .folders
            .iter()
            .chain([&finder.map_folder])
            .filter(|f| !f.is_empty())
            .map(|f| files::normalise(f))
            .collect();
        let mut search = Self {
            finder,
            options,
            warnings: Warnings::default(),
            folders,
            archives: Vec::new(),
            named_archives: 0,
            anywhere: None,
            lost_wads: Vec::new(),
            pixels: 0,
        };
        options.wads.iter().for_each(|path| search.add_archive(files::normalise(path)));
        let listed = world.and_then(|world| world.properties.get("_wad").or(world.properties.get("wad")));
        const MOST_WADS: usize = 256;
        for name in listed.unwrap_or_default().split(';').map(str::trim).filter(|name| !name.is_empty()).take(MOST_WADS)
        {
            match search.locate(name) {
                Some(path) => search.add_archive(path),
                None => search.lost_wads.push(name.to_owned()),
            }
        }
        let beside = world
            .and_then(|world| files::file_name(&world.file).rsplit_once('.'))
            .map(|(stem, _)| format!("{stem}.wad"));
        if let Some(path) = beside.and_then(|name| search.finder.find(&search.finder.map_folder.clone(), &name)) {
            search.add_archive(path);
        }
        search.named_archives = search.archives.len();
        search
    }

    fn add_archive(&mut self, path: String) {
        if !path.is_empty() && self.archives.iter().all(|archive| archive.path != path) {
            self.archives.push(Archive { path, contents: None, palette: None });
        }
    }

    /// A file by the path that a map gives, which may be from another machine.
    fn locate(&mut self, path: &str) -> Option<String> {
        let folders: Vec<String> =
            [self.finder.map_folder.clone(), "res://".to_owned()].into_iter().chain(self.folders.clone()).collect();
        let name = files::file_name(path);
        let direct =
            [path, name].into_iter().find_map(|path| folders.iter().find_map(|folder| self.finder.find(folder, path)));
        direct.or_else(|| self.anywhere().get(&key(name)).cloned())
    }

    fn anywhere(&mut self) -> &FxHashMap<String, String> {
        if self.anywhere.is_none() {
            let mut by_name = FxHashMap::default();
            for folder in &self.options.folders {
                for path in self.finder.walk(folder) {
                    by_name.entry(key(files::file_name(&path))).or_insert(path);
                }
            }
            self.anywhere = Some(by_name);
        }
        self.anywhere.get_or_insert_default()
    }

    /// The file that `name` gives with one of `extensions`, in a folder that `usable` accepts.
    fn file(&mut self, name: &str, extensions: &[String], usable: fn(&str) -> bool) -> Option<String> {
        let name = name.replace('\\', "/");
        let (place, stem) = name.rsplit_once('/').unwrap_or(("", &name));
        // Quake 3 leaves `textures/` out of its names, and Doom 3 spells it.
        let other_place = match place.split_once('/').unwrap_or((place, "")) {
            (first, rest) if first.eq_ignore_ascii_case("textures") => rest.to_owned(),
            _ => format!("textures/{place}"),
        };
        let names = file_names(stem, extensions);
        for index in 0..self.folders.len() {
            for place in [place, &other_place] {
                let root = self.folders[index].clone();
                let Some(folder) =
                    self.finder.find_folder(&root, place.trim_start_matches('/')).filter(|folder| usable(folder))
                else {
                    continue;
                };
                let listing = self.finder.listing(&folder);
                if let Some(found) = names.iter().find_map(|name| listing.files.get(name)?.first()) {
                    return Some(files::join(&folder, found));
                }
            }
        }
        None
    }

    /// A bare name's file in any subfolder: textures taken out of WADs are often sorted into them.
    fn file_anywhere(&mut self, name: &str, extensions: &[String]) -> Option<String> {
        let names = if name.contains(['/', '\\']) { Vec::new() } else { file_names(name, extensions) };
        names.iter().find_map(|name| self.anywhere().get(name).cloned())
    }

    fn read(&mut self, path: &str) -> Option<Vec<u8>> {
        self.finder.files.read(path, limits::FILE_BYTES).map_err(|error| self.warnings.add(path, 0, error)).ok()
    }

    /// The settings' palette, or else the first of `names` near `file`.
    fn palette(&mut self, file: &str, names: &[&str]) -> Option<Arc<Palette>> {
        let path = if self.options.palette.is_empty() {
            // A `.wal` lies two folders below the one that holds `pics`.
            let near = std::iter::successors(Some(files::parent(file)), |folder| Some(files::parent(folder))).take(3);
            let folders: Vec<String> = near.chain(self.folders.clone()).collect();
            folders.iter().find_map(|folder| names.iter().find_map(|name| self.finder.find(folder, name)))?
        } else {
            self.options.palette.clone()
        };
        let palette = Palette::parse(&self.read(&path)?);
        if palette.is_none() {
            self.warnings.add(&path, 0, "is too short to be a palette of 256 colours");
        }
        palette.map(Arc::new)
    }

    fn grey(&mut self, file: &str) -> Arc<Palette> {
        self.warnings.add(
            file,
            0,
            "has no palette, so it is shown grey; put palette.lmp beside it, or set palette_path",
        );
        Arc::new(Palette::grey())
    }

    fn in_archive(&mut self, index: usize, name: &str) -> Option<Indexed> {
        let path = self.archives[index].path.clone();
        if self.archives[index].contents.is_none() {
            let wad = self
                .read(&path)
                .and_then(|bytes| Wad::parse(bytes).map_err(|error| self.warnings.add(&path, 0, error)).ok());
            self.archives[index].contents = Some(wad);
        }
        let wad = self.archives[index].contents.as_ref()?.as_ref()?;
        let image = wad.texture(name)?.map_err(|error| {
            self.warnings.add(&path, 0, format!("the texture {} is skipped: {error}", Message::quote(name)))
        });
        let mut image = image.ok()?;
        if image.palette.is_none() && self.archives[index].palette.is_none() {
            let own = wad.palette.clone().map(Arc::new);
            let palette = self.palette(&path, &["palette.lmp", "gfx/palette.lmp"]).or(own);
            self.archives[index].palette = Some(palette.unwrap_or_else(|| self.grey(&path)));
        }
        image.palette = image.palette.or_else(|| self.archives[index].palette.clone());
        self.within_budget(&path, image)
    }

    /// Many entries of a WAD can share their pixels, so its size does not bound theirs.
    fn within_budget(&mut self, path: &str, image: Indexed) -> Option<Indexed> {
        self.pixels += image.indices.len() as u64;
        if self.pixels > limits::IMAGE_PIXELS {
            self.warnings.add(
                path,
                0,
                format!("textures are skipped: over the limit of {} pixels", limits::IMAGE_PIXELS),
            );
            self.archives.clear();
            self.named_archives = 0;
            return None;
        }
        Some(image)
    }

    fn wal(&mut self, path: &str) -> Option<Wal> {
        let mut wal = Wal::parse(&self.read(path)?).map_err(|error| self.warnings.add(path, 0, error)).ok()?;
        let palette = self.palette(path, &["pics/colormap.pcx", "colormap.pcx", "palette.lmp"]);
        wal.image.palette = Some(palette.unwrap_or_else(|| self.grey(&files::parent(path))));
        Some(Wal { image: self.within_budget(path, wal.image)?, ..wal })
    }

    fn in_archives(&mut self, from: usize, name: &str) -> Option<Picture> {
        let mut index = from;
        while index < if from == 0 { self.named_archives } else { self.archives.len() } {
            if let Some(image) = self.in_archive(index, name) {
                return Some(Picture::Indexed(image));
            }
            index += 1;
        }
        None
    }

    fn picture(&mut self, name: &str) -> Option<Picture> {
        let options = self.options;
        let names: Vec<String> =
            [name.to_owned()].into_iter().chain(options.albedo_patterns.iter().map(|p| fill(p, name))).collect();
        let extensions = &options.image_extensions;
        (names.iter().find_map(|name| self.file(name, extensions, |_| true)).map(Picture::File))
            .or_else(|| self.in_archives(0, name))
            .or_else(|| names.iter().find_map(|name| self.file_anywhere(name, extensions)).map(Picture::File))
            .or_else(|| self.in_stray_archives(name))
    }

    /// A map often names WADs by paths that are gone, so any WAD in the texture folders will do.
    fn in_stray_archives(&mut self, name: &str) -> Option<Picture> {
        if self.archives.len() == self.named_archives && self.pixels <= limits::IMAGE_PIXELS {
            let mut stray: Vec<String> = self
                .anywhere()
                .iter()
                .filter(|(name, _)| name.ends_with(".wad"))
                .map(|(_, path)| path.clone())
                .collect();
            stray.sort();
            // An empty place, so that the folders are combed only once.
            self.archives.push(Archive { path: String::new(), contents: Some(None), palette: None });
            stray.into_iter().for_each(|path| self.add_archive(path));
        }
        self.in_archives(self.named_archives + 1, name)
    }

    pub fn find(&mut self, name: &str) -> Found {
        let options = self.options;
        let in_project = |path: &str| path.starts_with("res://");
        let material = self.file(name, &options.material_extensions, in_project);
        let material =
            material.or_else(|| self.file_anywhere(name, &options.material_extensions).filter(|path| in_project(path)));
        let mut found = Found { material, ..Found::default() };
        match self.picture(name) {
            None => return found,
            Some(Picture::File(path)) if files::extension(&path) == "wal" => self.wal_frames(&path, &mut found),
            Some(picture) => {
                (found.frames, found.frame_seconds) = (self.numbered_frames(name).unwrap_or(vec![picture]), 0.2)
            }
        }
        let extensions: Vec<String> =
            options.image_extensions.iter().filter(|e| !e.eq_ignore_ascii_case("wal")).cloned().collect();
        for (slot, patterns) in &options.map_patterns {
            let names = patterns.iter().map(|pattern| fill(pattern, name));
            let path = names.into_iter().find_map(|name| {
                self.file(&name, &extensions, |_| true).or_else(|| self.file_anywhere(&name, &extensions))
            });
            found.maps.extend(path.map(|path| (slot.clone(), path)));
        }
        found
    }

    /// The frames `+0name` to `+9name`, or `+aname` to `+jname`, that `name` is one of.
    fn numbered_frames(&mut self, name: &str) -> Option<Vec<Picture>> {
        let (place, stem) = name.split_at(name.len() - files::file_name(name).len());
        let mut letters = stem.strip_prefix('+')?.chars();
        let own = letters.next()?.to_ascii_lowercase();
        let series = ['0'..='9', 'a'..='j'].into_iter().find(|series| series.contains(&own))?;
        let is_wal = |picture: &Picture| matches!(picture, Picture::File(path) if files::extension(path) == "wal");
        let frames = series
            .clone()
            .map_while(|frame| self.picture(&format!("{place}+{frame}{}", letters.as_str())).filter(|p| !is_wal(p)));
        let frames: Vec<Picture> = frames.collect();
        series.take(frames.len()).any(|frame| frame == own).then_some(frames)
    }

    /// Each `.wal` names the frame after it.
    fn wal_frames(&mut self, first: &str, found: &mut Found) {
        const MOST_FRAMES: usize = 64;
        let mut seen = vec![first.to_owned()];
        found.frame_seconds = 0.5;
        while let Some(wal) = seen.last().and_then(|path| self.wal(path)) {
            found.flags = found.flags.or(Some(wal.flags));
            found.frames.push(Picture::Indexed(wal.image));
            match self.file(&wal.next_frame, &["wal".to_owned()], |_| true) {
                Some(next) if !seen.contains(&next) && seen.len() < MOST_FRAMES => seen.push(next),
                _ => break,
            }
        }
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
        let ending = format!(".{}", extension.trim_start_matches('.').to_ascii_lowercase());
        if stem.ends_with(&ending) { stem.clone() } else { format!("{stem}{ending}") }
    };
    stems.iter().flat_map(|stem| extensions.iter().map(move |extension| named(stem, extension))).collect()
}

/// The first `%s` is the whole name; any other is its last part, as in `%s/%s_normal`.
fn fill(pattern: &str, name: &str) -> String {
    match pattern.split_once("%s") {
        Some((before, after)) => format!("{before}{name}{}", after.replace("%s", files::file_name(name))),
        None => pattern.to_owned(),
    }
}
