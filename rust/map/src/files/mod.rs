//! Paths, and finding the files that a map names. A path may begin with `res://` or `user://`.

pub mod archive;
mod finder;
mod links;
mod mark;
mod path;

use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use finder::Finder;
pub(crate) use finder::Listing;
pub use links::{leaves_map_folder, really_lies_in};
pub use mark::{UNTRUSTED_MAP_KEY, mark_untrusted};
pub use path::{extension, file_name, fold, is_device, is_special_on_windows, join, normalise, parent, relative_to};

/// A worldspawn key. It names the map under `res://` that this one was saved from, if its files could not be copied.
pub const ORIGINAL_KEY: &str = "_original_map";

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("no such file")]
    Missing,
    #[error("the file is {size} bytes, over the limit of {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

impl From<std::io::Error> for FileError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

/// What tells one version of a file from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    pub modified: Option<SystemTime>,
}

/// The file system, which in a game includes its packed files.
pub trait Files: Sync {
    /// Refuses a file of more than `limit` bytes without reading it.
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError>;

    /// Returns `length` bytes, or fewer where the file ends.
    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError>;

    /// Returns `None` for a folder too.
    fn stamp(&self, path: &str) -> Option<Stamp>;

    /// Makes sure that an archive can be read like a folder, and returns the bytes that the list of its files takes.
    fn open_archive(&self, _path: &str) -> Result<usize, FileError> {
        Err(FileError::Unreadable("this file system has no archives".to_owned()))
    }

    /// Returns the names of the files and of the folders in `folder`. Both lists are empty if it does not exist.
    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>);

    /// Resolves all symbolic links in `path`, which need not exist. Returns `None` for a broken link.
    fn real_path(&self, path: &str) -> Option<PathBuf>;
}

/// The operating system's files.
pub struct Disk;

/// Reads a large file on all cores, because most of the time goes to page faults. Returns `None` if the file is small
/// or its size has changed.
#[cfg(unix)]
fn read_in_parallel(path: &str, size: u64) -> Option<Vec<u8>> {
    use std::os::unix::fs::FileExt;

    use rayon::prelude::*;
    const PIECE_BYTES: usize = 256 << 10;
    let length = usize::try_from(size).ok().filter(|&length| length > 4 * PIECE_BYTES)?;
    let (file, mut bytes) = (std::fs::File::open(path).ok()?, vec![0; length]);
    let pieces = bytes.par_chunks_mut(PIECE_BYTES).enumerate();
    pieces.try_for_each(|(index, piece)| file.read_exact_at(piece, (index * PIECE_BYTES) as u64)).ok()?;
    (file.metadata().ok()?.len() == size).then_some(bytes)
}

#[cfg(not(unix))]
fn read_in_parallel(_path: &str, _size: u64) -> Option<Vec<u8>> {
    None
}

impl Files for Disk {
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        let metadata = std::fs::metadata(path).map_err(|_| FileError::Missing)?;
        // A pipe or a device has no size, and may never end.
        if !metadata.is_file() {
            return Err(FileError::Unreadable("it is not an ordinary file".to_owned()));
        }
        let size = metadata.len();
        if size > limit {
            return Err(FileError::TooLarge { size, limit });
        }
        Ok(read_in_parallel(path, size).map_or_else(|| std::fs::read(path), Ok)?)
    }

    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        let size = self.stamp(path).ok_or(FileError::Missing)?.size;
        let mut bytes = Vec::with_capacity(size.saturating_sub(offset).min(length as u64) as usize);
        let mut file = std::fs::File::open(path)?;
        file.seek(SeekFrom::Start(offset))?;
        file.take(length as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        let metadata = std::fs::metadata(path).ok().filter(std::fs::Metadata::is_file)?;
        Some(Stamp { size: metadata.len(), modified: metadata.modified().ok() })
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let names = if entry.path().is_dir() { &mut folders } else { &mut files };
            names.extend(entry.file_name().into_string());
        }
        (files, folders)
    }

    fn real_path(&self, path: &str) -> Option<PathBuf> {
        let path = std::path::absolute(path).ok()?;
        let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
        let rest: &Path = path.strip_prefix(existing).ok()?;
        Some(existing.canonicalize().ok()?.join(rest))
    }
}
