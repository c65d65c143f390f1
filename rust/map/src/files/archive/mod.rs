//! Archives, which are read as if they were folders: `data.pk3/textures/wall.tga`. Nothing is unpacked to disk.

mod index;
mod pak;
mod pk3;
mod vpk;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use self::index::Archive;
use super::{FileError, Files, Stamp, extension, file_name, fold, join, parent};
use crate::limits;

/// The last two are folders, which some games treat as archives.
const EXTENSIONS: [&str; 7] = ["pk3", "dpk", "pk4", "pak", "vpk", "pk3dir", "dpkdir"];

fn has_extension(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, own)| EXTENSIONS.iter().any(|it| it.eq_ignore_ascii_case(own)))
}

/// Each way to divide `path` into an archive and a path within that.
fn splits(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let ends = path.match_indices('/').map(|(at, _)| at).chain([path.len()]);
    ends.filter(|&end| has_extension(&path[..end])).map(|end| (&path[..end], path.get(end + 1..).unwrap_or_default()))
}

/// The archive that `path` leads into, judging by its name.
pub fn holder_of(path: &str) -> Option<&str> {
    splits(path).find(|(_, inner)| !inner.is_empty()).map(|(archive, _)| archive)
}

/// Whether `path` leads into an archive.
pub fn holds(path: &str) -> bool {
    holder_of(path).is_some()
}

/// Returns the files of the archive that `path` leads into, or none. A `.vpk` may have several.
pub fn files_of(files: &dyn Files, path: &str) -> Vec<String> {
    let Some((archive, _)) = splits(path).find(|(archive, _)| files.stamp(archive).is_some()) else {
        return Vec::new();
    };
    let folder = parent(archive);
    let is_part = |name: &String| vpk::directory_of(name).is_some_and(|it| it == fold(file_name(archive)));
    let parts = files.list(&folder).0.into_iter().filter(is_part).map(|name| join(&folder, &name));
    [archive.to_owned()].into_iter().chain(parts).collect()
}

/// Picks the archives among `names`. A later `.pk3` overrides an earlier one, any of those a `.pak`, and `pak10` comes
/// after `pak9`. Source searches its archives in the order of their names.
pub(super) fn in_search_order<'a>(names: impl Iterator<Item = &'a String>) -> Vec<&'a String> {
    let is_archive =
        |name: &&String| has_extension(name) && !name.starts_with('.') && vpk::directory_of(name).is_none();
    let mut names: Vec<_> = names.filter(is_archive).collect();
    names.sort_by_cached_key(|name| match extension(name).as_str() {
        "vpk" => (2, Reverse((0, String::new())), fold(name)),
        "pak" => (1, Reverse((name.len(), fold(name))), String::new()),
        _ => (0, Reverse((0, fold(name))), String::new()),
    });
    names
}

type Opened = (Stamp, Result<Arc<Archive>, String>);

/// A file system whose archives are folders too. It reads an archive's list again when the file has changed.
pub struct WithArchives {
    plain: Arc<dyn Files + Send>,
    opened: Mutex<HashMap<String, Opened>>,
}

impl WithArchives {
    pub fn new(plain: impl Files + Send + 'static) -> Self {
        Self { plain: Arc::new(plain), opened: Mutex::default() }
    }

    fn opened(&self) -> MutexGuard<'_, HashMap<String, Opened>> {
        self.opened.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns `None` if `path` is no archive and leads into none.
    fn archive<'p>(&self, path: &'p str) -> Option<(Result<Arc<Archive>, FileError>, &'p str)> {
        let (path, inner, stamp) =
            splits(path).find_map(|(path, inner)| Some((path, inner, self.plain.stamp(path)?)))?;
        let known = self.opened().get(path).filter(|(known, _)| *known == stamp).map(|(_, it)| it.clone());
        let archive = known.unwrap_or_else(|| {
            let archive = Archive::open(&self.plain, path, stamp.size).map(Arc::new);
            let mut opened = self.opened();
            // A game may open downloaded archives without end.
            let held: usize = opened.values().flat_map(|(_, it)| it).map(|it| it.list_bytes).sum();
            if held > 2 * limits::ARCHIVE_LIST_BYTES {
                opened.clear();
            }
            opened.insert(path.to_owned(), (stamp, archive.clone()));
            archive
        });
        Some((archive.map_err(FileError::Unreadable), inner))
    }

    fn holder<'p>(&self, path: &'p str) -> Option<(Result<Arc<Archive>, FileError>, &'p str)> {
        holds(path).then(|| self.archive(path)).flatten()
    }
}

impl Files for WithArchives {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        let Some((archive, inner)) = self.holder(path) else { return self.plain.read(path, limit) };
        let (archive, limit) = (archive?, limit.min(limits::FILE_BYTES));
        match archive.size(inner)? {
            size if size > limit => Err(FileError::TooLarge { size, limit }),
            size => archive.read_start(inner, size as usize),
        }
    }

    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        let Some((archive, inner)) = self.holder(path) else { return self.plain.read_part(path, offset, length) };
        let end = offset.saturating_add(length as u64).min(limits::FILE_BYTES);
        let mut bytes = archive?.read_start(inner, end as usize)?;
        bytes.drain(..bytes.len().min(offset as usize));
        Ok(bytes)
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let Some((archive, inner)) = self.holder(path) else { return self.plain.stamp(path) };
        let archive = archive.ok()?;
        Some(Stamp { size: archive.size(inner).ok()?, ..self.plain.stamp(&archive.path)? })
    }

    fn open_archive(&self, path: &str) -> Result<usize, FileError> {
        Ok(self.archive(path).ok_or(FileError::Missing)?.0?.list_bytes)
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        match self.archive(folder) {
            Some((archive, inner)) => archive.map(|archive| archive.list(inner)).unwrap_or_default(),
            None => self.plain.list(folder),
        }
    }

    fn real_path(&self, path: &str) -> Option<PathBuf> {
        self.plain.real_path(path)
    }
}
