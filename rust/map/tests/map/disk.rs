//! A file system in memory, which notes every path that is touched.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use hammerite_map::files::{FileError, Files, Stamp, relative_to};

#[derive(Default)]
pub struct MemoryDisk {
    files: BTreeMap<String, Vec<u8>>,
    pub touched: Mutex<Vec<String>>,
}

impl MemoryDisk {
    pub fn with(mut self, path: &str, bytes: impl Into<Vec<u8>>) -> Self {
        self.files.insert(path.to_owned(), bytes.into());
        self
    }

    pub fn of_empty_files(paths: &[&str]) -> Self {
        paths.iter().fold(Self::default(), |disk, path| disk.with(path, []))
    }
}

impl Files for MemoryDisk {
    fn read(&self, path: &str, _limit: u64) -> Result<Vec<u8>, FileError> {
        self.touched.lock().unwrap().push(path.to_owned());
        self.files.get(path).cloned().ok_or(FileError::Missing)
    }

    fn read_part(&self, path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        let bytes = self.files.get(path).ok_or(FileError::Missing)?;
        Ok(bytes.iter().skip(offset as usize).take(length).copied().collect())
    }

    fn stamp(&self, path: &str) -> Option<Stamp> {
        self.files.get(path).map(|bytes| Stamp { size: bytes.len() as u64, modified: None })
    }

    fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        self.touched.lock().unwrap().push(folder.to_owned());
        let (mut files, mut folders) = (Vec::new(), BTreeSet::new());
        for rest in self.files.keys().filter_map(|path| relative_to(folder, path)) {
            match rest.split_once('/') {
                Some((name, _)) => drop(folders.insert(name.to_owned())),
                None => files.push(rest.to_owned()),
            }
        }
        (files, folders.into_iter().collect())
    }

    fn real_path(&self, path: &str) -> Option<std::path::PathBuf> {
        Some(path.into())
    }
}
