//! Paths, and finding the files that a map names. A path may begin with `res://` or `user://`.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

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
        let size = std::fs::metadata(path).map_err(|_| FileError::Missing)?.len();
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

/// The part of a path that `..` cannot climb out of, and the rest.
fn split_root(path: &str) -> (&str, &str) {
    let length = match (path.find("://"), path.as_bytes()) {
        (Some(at), _) if at > 1 && path[..at].bytes().all(|b| b.is_ascii_alphanumeric()) => at + 3,
        (_, [drive, b':', b'/', ..]) if drive.is_ascii_alphabetic() => 3,
        (_, [b'/', b'/', ..]) => 2,
        (_, [b'/', ..]) => 1,
        _ => 0,
    };
    path.split_at(length)
}

/// With forward slashes, and `.` and `..` worked out. Those that climb past the start stay.
pub fn normalise(path: &str) -> String {
    let path = path.replace('\\', "/");
    let (root, rest) = split_root(&path);
    let mut parts: Vec<&str> = Vec::new();
    for part in rest.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." && parts.last().is_some_and(|last| *last != "..") {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    format!("{root}{}", parts.join("/"))
}

/// `path` as seen from `folder`, normalised.
pub fn join(folder: &str, path: &str) -> String {
    let path = normalise(path);
    match (split_root(&path).0, folder) {
        ("", _) if folder.ends_with('/') => normalise(&format!("{folder}{path}")),
        ("", _) if !folder.is_empty() => normalise(&format!("{folder}/{path}")),
        _ => path,
    }
}

pub fn parent(path: &str) -> String {
    join(path, "..")
}

pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// In lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// What follows `folder` in `path`, if it lies there. Both must be normalised.
pub fn relative_to<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    let rest = if folder.ends_with('/') { rest } else { rest.strip_prefix('/').or(rest.is_empty().then_some(""))? };
    (!folder.is_empty() && rest != ".." && !rest.starts_with("../")).then_some(rest)
}

/// The form in which names are compared: macOS decomposes accents, and mappers ignore case.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().flat_map(char::to_lowercase).collect() }
}

/// A folder's entries: their real names, sorted, by folded name.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: FxHashMap<String, Vec<String>>,
    pub folders: FxHashMap<String, Vec<String>>,
}

fn pick(entries: &FxHashMap<String, Vec<String>>, name: &str) -> Option<String> {
    let spellings = entries.get(&fold(name))?;
    spellings.iter().find(|spelling| *spelling == name).or(spellings.first()).cloned()
}

/// Finds files in any letter case, and only where the map may look.
pub struct Finder<'a> {
    pub files: &'a dyn Files,
    /// The folder that the map is in; empty for one that has no file.
    pub map_folder: String,
    roots: Vec<String>,
    trusted: bool,
    listings: FxHashMap<String, Arc<Listing>>,
}

impl<'a> Finder<'a> {
    /// Unless it is `trusted`, the map reaches only `res://`, `folders` and its own folder.
    pub fn new(files: &'a dyn Files, map_path: &str, folders: &[String], trusted: bool) -> Self {
        let map_folder = if map_path.is_empty() { String::new() } else { parent(map_path) };
        let roots = [map_folder.as_str(), "res://"].into_iter().chain(folders.iter().map(String::as_str));
        Self { files, roots: roots.map(normalise).collect(), map_folder, trusted, listings: FxHashMap::default() }
    }

    pub(crate) fn listing(&mut self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = self.listings.get(folder) {
            return listing.clone();
        }
        let index = |mut names: Vec<String>| {
            names.sort();
            let mut entries: FxHashMap<String, Vec<String>> = FxHashMap::default();
            names.into_iter().for_each(|name| entries.entry(fold(&name)).or_default().push(name));
            entries
        };
        let (files, folders) = self.files.list(folder);
        let listing = Arc::new(Listing { files: index(files), folders: index(folders) });
        self.listings.insert(folder.to_owned(), listing.clone());
        listing
    }

    /// Whether the map may name `path`, which must be normalised.
    pub fn allows(&self, path: &str) -> bool {
        self.split(path).is_some()
    }

    /// The deepest folder that the map may reach `path` from, and the way from there.
    fn split<'p>(&self, path: &'p str) -> Option<(String, &'p str)> {
        let within = self.roots.iter().filter_map(|root| Some((root.as_str(), relative_to(root, path)?)));
        let anywhere = Some(split_root(path)).filter(|(root, _)| self.trusted && !root.is_empty());
        within.min_by_key(|(_, rest)| rest.len()).or(anywhere).map(|(root, rest)| (root.to_owned(), rest))
    }

    /// The real spelling of the folder `path`, as seen from `from`.
    pub(crate) fn find_folder(&mut self, from: &str, path: &str) -> Option<String> {
        let path = join(from, path);
        let (mut at, rest) = self.split(&path)?;
        for part in rest.split('/').filter(|part| !part.is_empty()) {
            at = join(&at, &pick(&self.listing(&at).folders, part)?);
        }
        Some(at)
    }

    /// The real spelling of the file `path`, as seen from the folder `from`.
    pub fn find(&mut self, from: &str, path: &str) -> Option<String> {
        let path = join(from, path);
        let folder = self.find_folder("", &parent(&path))?;
        pick(&self.listing(&folder).files, file_name(&path)).map(|name| join(&folder, &name))
    }

    /// Every file under `folder`, the shallowest first.
    pub(crate) fn walk(&mut self, folder: &str) -> Vec<String> {
        // Ends the walk of a link that leads back to its own folder.
        const MOST_FOLDERS: usize = 4096;
        let mut queue = vec![normalise(folder)];
        let mut found = Vec::new();
        for next in 0..MOST_FOLDERS {
            let Some(folder) = queue.get(next).cloned() else { break };
            let listing = self.listing(&folder);
            for (entries, paths) in [(&listing.files, &mut found), (&listing.folders, &mut queue)] {
                let start = paths.len();
                paths.extend(
                    entries.values().flatten().filter(|name| !name.starts_with('.')).map(|name| join(&folder, name)),
                );
                paths[start..].sort();
            }
        }
        found
    }
}
