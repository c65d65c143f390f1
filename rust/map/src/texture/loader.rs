//! Reads paletted images, finds their palettes, and enforces the limit on their total pixels.

use std::collections::HashMap;
use std::sync::Arc;

use super::folders::Folders;
use super::{Indexed, Palette, Wal};
use crate::{Cost, Warnings, files, limits};

pub struct Loader<'a, 'f> {
    pub folders: Folders<'a, 'f>,
    /// The palette from the settings, if there is one. It overrides any palette that is found.
    chosen_palette: &'a str,
    palettes: HashMap<String, Option<Arc<Palette>>>,
    pixels: u64,
}

impl<'a, 'f> Loader<'a, 'f> {
    pub fn new(folders: Folders<'a, 'f>, chosen_palette: &'a str) -> Self {
        Self { folders, chosen_palette, palettes: HashMap::new(), pixels: 0 }
    }

    pub fn read(&mut self, path: &str, warnings: &mut Warnings) -> Option<Vec<u8>> {
        self.folders.finder.read(path).map_err(|error| warnings.add(path, 0, error)).ok()
    }

    fn palette_near(&mut self, file: &str, names: &[&str]) -> Option<String> {
        let Folders { finder, searched, .. } = &mut self.folders;
        // A `.wal` lies two folders below the one that holds `pics`.
        let near = std::iter::successors(Some(files::parent(file)), |folder| Some(files::parent(folder))).take(3);
        // The settings may name a WAD in a folder that the map could not name itself.
        names.iter().find_map(|name| finder.entry(&files::parent(file), name)).or_else(|| {
            near.chain(searched.iter().cloned())
                .find_map(|folder| names.iter().find_map(|name| finder.find(&folder, name)))
        })
    }

    /// The settings' palette, or else the first of `names` near `file`.
    pub fn palette(&mut self, file: &str, names: &[&str], warnings: &mut Warnings) -> Option<Arc<Palette>> {
        let path = match self.chosen_palette {
            "" => self.palette_near(file, names)?,
            chosen => chosen.to_owned(),
        };
        if !self.palettes.contains_key(&path) {
            let palette = self.read(&path, warnings).map(|bytes| Palette::parse(&bytes));
            if palette == Some(None) {
                warnings.add(&path, 0, "is too short to be a palette of 256 colours");
            }
            self.palettes.insert(path.clone(), palette.flatten().map(Arc::new));
        }
        self.palettes.get(&path)?.clone()
    }

    pub fn is_over_limit(&self) -> bool {
        self.pixels > limits::IMAGE_PIXELS || self.folders.finder.refusal.is_some()
    }

    /// Counts an image's pixels against the limits. Many entries of a WAD can share pixels, so the file's size does not
    /// bound them.
    pub fn count_pixels(&mut self, path: &str, image: Indexed, warnings: &mut Warnings) -> Option<Indexed> {
        self.pixels += image.indices.len() as u64;
        self.folders.finder.spend(Cost::Pixels, image.indices.len(), path).ok()?;
        if self.is_over_limit() {
            warnings.add(path, 0, format!("textures are skipped: over the limit of {} pixels", limits::IMAGE_PIXELS));
            return None;
        }
        Some(Indexed { file: path.to_owned(), ..image })
    }

    pub fn wal(&mut self, path: &str, warnings: &mut Warnings) -> Option<Wal> {
        if self.is_over_limit() {
            return None;
        }
        let mut wal = Wal::parse(&self.read(path, warnings)?).map_err(|error| warnings.add(path, 0, error)).ok()?;
        let palette = self.palette(path, &["pics/colormap.pcx", "colormap.pcx", "palette.lmp"], warnings);
        wal.image.palette = Some(palette.unwrap_or_else(|| grey(&files::parent(path), warnings)));
        Some(Wal { image: self.count_pixels(path, wal.image, warnings)?, ..wal })
    }
}

pub fn grey(file: &str, warnings: &mut Warnings) -> Arc<Palette> {
    warnings.add(file, 0, "has no palette, so it is shown grey; put palette.lmp beside it, or set palette_path");
    Arc::new(Palette::grey())
}
