use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::path::split_root;
use super::{FileError, Files, archive, file_name, fold, join, leaves_map_folder, normalise, parent, relative_to};
use crate::{Budget, Cost, Message, Warnings, limits};

/// A folder's entries. Each case-folded name maps to the sorted real names that have it.
#[derive(Default)]
pub(crate) struct Listing {
    pub files: HashMap<String, Vec<String>>,
    pub folders: HashMap<String, Vec<String>>,
}

fn pick(entries: &HashMap<String, Vec<String>>, name: &str) -> Option<String> {
    let spellings = entries.get(&fold(name))?;
    spellings.iter().find(|spelling| *spelling == name).or(spellings.first()).cloned()
}

/// Finds files in any letter case, and only where the map may look.
pub struct Finder<'a> {
    pub files: &'a dyn Files,
    /// The folder that contains the map. It is empty for a map that has no file.
    pub map_folder: String,
    /// The map that this one was copied from. Files next to that map count as being next to this one.
    pub original: Option<String>,
    /// Counts the bytes that are read from the map's own folder, and the pixels of paletted textures.
    pub budget: Budget,
    /// The error for the first file or texture that exceeded the budget.
    pub refusal: Option<Message>,
    roots: Vec<String>,
    trusted: bool,
    listings: HashMap<String, Arc<Listing>>,
    /// The archives that have been opened. Only these count as folders.
    archives: HashSet<String>,
    /// The archives, and the files in them, that the budget has been charged for.
    charged: HashSet<String>,
}

impl<'a> Finder<'a> {
    /// An untrusted map can reach only `res://`, `folders` and its own folder. `map_path` must include that folder,
    /// because a bare file name has none.
    pub fn new(files: &'a dyn Files, map_path: &str, folders: &[String], trusted: bool) -> Self {
        let map_folder = if map_path.is_empty() { String::new() } else { parent(map_path) };
        let roots = [map_folder.as_str(), "res://"].into_iter().chain(folders.iter().map(String::as_str));
        let roots = roots.map(normalise).collect();
        Self {
            files,
            roots,
            map_folder,
            original: None,
            budget: Budget::default(),
            refusal: None,
            trusted,
            listings: HashMap::new(),
            archives: HashSet::new(),
            charged: HashSet::new(),
        }
    }

    /// Reads a file. Files in the map's folder came with the map, so they count against its budget.
    pub fn read(&mut self, path: &str) -> Result<Vec<u8>, FileError> {
        self.read_within(path, limits::FILE_BYTES)
    }

    pub(crate) fn read_within(&mut self, path: &str, limit: u64) -> Result<Vec<u8>, FileError> {
        if relative_to(&self.map_folder, path).is_none() {
            return self.files.read(path, limit);
        }
        let read = self.files.read(path, limit.min(self.budget.left(Cost::FileBytes)));
        let size = match &read {
            Ok(bytes) => bytes.len(),
            Err(FileError::TooLarge { size, .. }) => *size as usize,
            Err(_) => 0,
        };
        match self.spend(Cost::FileBytes, size, path) {
            Err(text) => Err(FileError::Unreadable(text)),
            Ok(()) => read,
        }
    }

    fn charge_once(&mut self, path: &str, size: impl FnOnce(&dyn Files) -> usize) {
        let is_maps_own = self.budget.is_limited() && relative_to(&self.map_folder, path).is_some();
        if is_maps_own && self.charged.insert(path.to_owned()) {
            // The refusal is kept.
            _ = self.spend(Cost::FileBytes, size(self.files), path);
        }
    }

    /// Counts the size that a file of the map's own archive unpacks to, since the archive's size does not bound that.
    pub(crate) fn charge_if_archived(&mut self, path: &str) {
        if archive::holds(path) {
            self.charge_once(path, |files| files.stamp(path).map_or(0, |stamp| stamp.size as usize));
        }
    }

    /// Returns the archives in `folder` that can be read, in the order in which they are searched.
    pub(crate) fn archives_in(&mut self, folder: &str, warnings: &mut Warnings) -> Vec<String> {
        let listing = self.listing(folder);
        let names = listing.files.values().chain(listing.folders.values()).flatten();
        let mut paths = Vec::new();
        for name in archive::in_search_order(names) {
            let path = join(folder, name);
            if self.refusal.is_some() || self.is_escaping_link(&path) {
                continue;
            }
            // An exported game has a folder in the archive's place, with the files that its maps use.
            let is_folder = listing.folders.contains_key(&fold(name));
            match if is_folder { Ok(0) } else { self.files.open_archive(&path) } {
                Ok(size) => {
                    self.charge_once(&path, |_| size);
                    self.archives.insert(path.clone());
                    paths.push(path);
                }
                Err(error) => warnings.add(&path, 0, error),
            }
        }
        paths
    }

    pub(crate) fn spend(&mut self, cost: Cost, amount: usize, path: &str) -> Result<(), String> {
        self.budget.add(cost, amount).inspect_err(|text| _ = self.refusal.get_or_insert(Message::new(path, 0, text)))
    }

    /// Returns the map's folder, followed by the folder of its original.
    pub(crate) fn map_folders(&self) -> Vec<String> {
        [self.map_folder.clone()].into_iter().chain(self.original.as_deref().map(parent)).collect()
    }

    pub(crate) fn listing(&mut self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = self.listings.get(folder) {
            return listing.clone();
        }
        let index = |mut names: Vec<String>| {
            // A backslash in a name would become a path separator once the name is joined to its folder.
            names.retain(|name| !name.contains('\\'));
            names.sort();
            let mut entries: HashMap<String, Vec<String>> = HashMap::new();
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
        self.split(path).is_some() && !self.is_escaping_link(path)
    }

    /// Whether the map is untrusted and `path` goes through a symbolic link that leads out of its folder.
    pub(crate) fn is_escaping_link(&self, path: &str) -> bool {
        !self.trusted && leaves_map_folder(self.files, &self.map_folder, &self.roots, path)
    }

    /// Returns the deepest allowed folder that contains `path`, and the rest of the path.
    fn split<'p>(&self, path: &'p str) -> Option<(String, &'p str)> {
        let within = self.roots.iter().filter_map(|root| Some((root.as_str(), relative_to(root, path)?)));
        let anywhere = Some(split_root(path)).filter(|(root, _)| self.trusted && !root.is_empty());
        within.min_by_key(|(_, rest)| rest.len()).or(anywhere).map(|(root, rest)| (root.to_owned(), rest))
    }

    /// Finds the folder `path` relative to `from`, and returns its path in the letter case on disk.
    pub(crate) fn find_folder(&mut self, from: &str, path: &str) -> Option<String> {
        let path = join(from, path);
        let (mut at, rest) = self.split(&path)?;
        for part in rest.split('/').filter(|part| !part.is_empty()) {
            let archive = || Some(join(&at, part)).filter(|path| self.archives.contains(path));
            at = match (!self.archives.is_empty()).then(archive).flatten() {
                Some(archive) => archive,
                None => self.subfolder(&at, part)?,
            };
        }
        Some(at)
    }

    /// Finds the folder `name` in `folder`, without checking that the map may look there.
    pub(crate) fn subfolder(&mut self, folder: &str, name: &str) -> Option<String> {
        pick(&self.listing(folder).folders, name).map(|name| join(folder, &name))
    }

    /// Finds the file `path` relative to the folder `from`, and returns its path in the letter case on disk.
    pub fn find(&mut self, from: &str, path: &str) -> Option<String> {
        let path = join(from, path);
        let folder = self.find_folder("", &parent(&path))?;
        self.entry(&folder, file_name(&path))
    }

    /// Finds the file `name` in `folder`, without checking that the map may look in that folder.
    pub(crate) fn entry(&mut self, folder: &str, name: &str) -> Option<String> {
        pick(&self.listing(folder).files, name)
            .map(|name| join(folder, &name))
            .filter(|path| !self.is_escaping_link(path))
    }

    /// Returns every file under `folder`, shallowest first.
    pub(crate) fn walk(&mut self, folder: &str) -> Vec<String> {
        // Stops the search if a symbolic link leads back to its own folder.
        const MAX_FOLDERS: usize = 4096;
        let mut queue = vec![normalise(folder)];
        let mut found = Vec::new();
        for next in 0..MAX_FOLDERS {
            let Some(folder) = queue.get(next).cloned() else { break };
            let listing = self.listing(&folder);
            for (entries, paths) in [(&listing.files, &mut found), (&listing.folders, &mut queue)] {
                let start = paths.len();
                let names = entries.values().flatten().filter(|name| !name.starts_with('.'));
                paths.extend(names.map(|name| join(&folder, name)).filter(|path| !self.is_escaping_link(path)));
                paths[start..].sort();
            }
        }
        found
    }
}
