//! Paths, and finding the files that a map names. A path may begin with `res://` or `user://`.

mod finder;
mod path;

pub use finder::Finder;
pub use path::{extension, file_name, fold, join, normalise, parent, relative_to};

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("no such file")]
    Missing,
    #[error("the file is {size} bytes, over the limit of {limit}")]
    TooLarge { size: u64, limit: u64 },
    #[error("cannot be read: {0}")]
    Unreadable(String),
}

/// The file system, which in a game includes its packed files.
pub trait Files: Sync {
    /// Refuses a file of more than `limit` bytes without reading it.
    fn read(&self, path: &str, limit: u64) -> Result<Vec<u8>, FileError>;

    /// The names of the files and of the folders in `folder`; none if it does not exist.
    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>);
}

/// The operating system's files.
pub struct Disk;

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
        std::fs::read(path).map_err(|error| FileError::Unreadable(error.to_string()))
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        for entry in std::fs::read_dir(folder).into_iter().flatten().flatten() {
            let names = if entry.path().is_dir() { &mut folders } else { &mut files };
            names.extend(entry.file_name().into_string());
        }
        (files, folders)
    }
}
