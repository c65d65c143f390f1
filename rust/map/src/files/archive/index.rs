//! The list of one archive's files, whatever its format.

use std::sync::Arc;

use super::pk3::Zip;
use super::{pak, vpk};
use crate::files::{FileError, Files, extension, fold, leaves_map_folder, parent};
use crate::{limits, text};

/// Bytes that are stored as they are.
#[derive(Clone, Copy, Default)]
pub struct Span {
    /// The number of the `.vpk` part that has them, or `None` for the archive's own file.
    pub part: Option<u16>,
    pub offset: u32,
    pub length: u32,
}

pub enum Entry {
    /// Its index in the zip.
    Zipped(usize),
    /// A `.vpk` keeps the start of a file apart from the rest.
    Stored([Span; 2]),
}

/// Each file by its folded path.
#[derive(Default)]
pub struct Entries(Vec<(String, Entry)>);

impl Entries {
    /// Leaves out a folder, and a path that could lead elsewhere.
    pub fn add(&mut self, path: &str, entry: Entry) -> Result<(), String> {
        limits::check(self.0.len() + 1, limits::ARCHIVE_ENTRIES, "files in an archive")?;
        if path.len() <= limits::ARCHIVE_PATH_BYTES {
            let path = fold(path).replace('\\', "/");
            let path = path.trim_start_matches("./").trim_start_matches('/');
            if path.split('/').all(|part| !matches!(part, "" | "." | "..") && !part.contains(':')) {
                self.0.push((path.to_owned(), entry));
            }
        }
        Ok(())
    }

    pub fn add_bytes(&mut self, path: &[u8], entry: Entry) -> Result<(), String> {
        self.add(&text::decode(path).0, entry)
    }
}

pub struct Archive {
    files: Arc<dyn Files + Send>,
    pub path: String,
    /// They are sorted.
    entries: Vec<(String, Entry)>,
    zip: Option<Zip>,
    /// About how much memory the list takes.
    pub list_bytes: usize,
}

impl Archive {
    pub fn open(files: &Arc<dyn Files + Send>, path: &str, size: u64) -> Result<Self, String> {
        const ENTRY_BYTES: usize = 64;
        let read = |offset: u64, length: usize| {
            limits::check(length, limits::ARCHIVE_LIST_BYTES, "bytes in an archive's list of files")?;
            let bytes = files.read_part(path, offset, length).map_err(|error| error.to_string())?;
            if bytes.len() == length { Ok(bytes) } else { Err("its list of files is cut short".to_owned()) }
        };
        let (mut entries, mut zip) = (Entries::default(), None);
        match extension(path).as_str() {
            "pak" => pak::list(&read, &mut entries)?,
            "vpk" => vpk::list(&read, &mut entries)?,
            _ => zip = Some(Zip::open(files.clone(), path, size, &mut entries)?),
        }
        let Entries(mut entries) = entries;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        let own_bytes: usize = entries.iter().map(|(path, _)| path.len() + ENTRY_BYTES).sum();
        let list_bytes = own_bytes + zip.as_ref().map_or(0, |zip| zip.list_bytes);
        Ok(Self { files: files.clone(), path: path.to_owned(), entries, zip, list_bytes })
    }

    fn entry(&self, path: &str) -> Result<&Entry, FileError> {
        let path = fold(path);
        let index = self.entries.binary_search_by(|(own, _)| own.cmp(&path));
        index.map(|index| &self.entries[index].1).map_err(|_| FileError::Missing)
    }

    fn zip(&self) -> Result<&Zip, FileError> {
        self.zip.as_ref().ok_or(FileError::Missing)
    }

    pub fn size(&self, path: &str) -> Result<u64, FileError> {
        match self.entry(path)? {
            Entry::Zipped(index) => self.zip()?.size(*index),
            Entry::Stored(spans) => Ok(spans.iter().map(|span| u64::from(span.length)).sum()),
        }
    }

    /// Returns at most `length` bytes.
    pub fn read_start(&self, path: &str, length: usize) -> Result<Vec<u8>, FileError> {
        let spans = match self.entry(path)? {
            Entry::Zipped(index) => return self.zip()?.read_start(*index, length),
            Entry::Stored(spans) => spans,
        };
        let mut bytes = Vec::new();
        for span in spans.iter().filter(|span| span.length > 0) {
            let file = span.part.map_or_else(|| self.path.clone(), |part| vpk::part_path(&self.path, part));
            let wanted = (span.length as usize).min(length - bytes.len());
            let is_link = span.part.is_some() && leaves_map_folder(&*self.files, &parent(&self.path), &[], &file);
            match (!is_link).then(|| self.files.read_part(&file, span.offset.into(), wanted)) {
                Some(Ok(part)) if part.len() == wanted => bytes.extend(part),
                _ => return Err(FileError::Unreadable(format!("{file} is missing, cut short, or a link"))),
            }
        }
        Ok(bytes)
    }

    /// Returns the names of the files and of the folders in `folder`.
    pub fn list(&self, folder: &str) -> (Vec<String>, Vec<String>) {
        let prefix = if folder.is_empty() { String::new() } else { fold(folder) + "/" };
        let (mut files, mut folders) = (Vec::new(), Vec::new());
        let mut rest = &self.entries[self.entries.partition_point(|(path, _)| *path < prefix)..];
        while let Some(name) = rest.first().and_then(|(path, _)| path.strip_prefix(&prefix)) {
            let count = match name.split_once('/') {
                Some((subfolder, _)) => {
                    folders.push(subfolder.to_owned());
                    let start = format!("{prefix}{subfolder}/");
                    rest.partition_point(|(path, _)| path.starts_with(&start))
                }
                None => {
                    files.push(name.to_owned());
                    1
                }
            };
            rest = &rest[count..];
        }
        (files, folders)
    }
}

/// Reads exactly so many bytes of an archive, from an offset.
pub type ReadExact<'a> = &'a dyn Fn(u64, usize) -> Result<Vec<u8>, String>;
