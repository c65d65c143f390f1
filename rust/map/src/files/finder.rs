use std::collections::HashMap;
use std::sync::Arc;

use super::path::split_root;
use super::{FileError, Files, file_name, fold, join, leaves_map_folder, normalise, parent, relative_to};
use crate::{Budget, Cost, Message, limits};

/// A folder's entries: their real names, sorted, by folded name.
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
    /// The folder that the map is in; empty for one that has no file.
    pub map_folder: String,
    /// The map that this one is a copy of. What lies beside that counts as lying beside this one.
    pub original: Option<String>,
    /// Counts the bytes that are read from the map's own folder, and the pixels of paletted textures.
    pub budget: Budget,
    /// Why a file or a texture was left out, once the budget has been passed.
    pub refusal: Option<Message>,
    roots: Vec<String>,
    trusted: bool,
    listings: HashMap<String, Arc<Listing>>,
}

impl<'a> Finder<'a> {
    /// Unless it is `trusted`, the map reaches only `res://`, `folders` and its own folder.
    /// `map_path` must name that folder: a bare file name has none.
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
        }
    }

    /// What lies beside the map came with it, and so counts against its budget.
    pub(crate) fn read(&mut self, path: &str) -> Result<Vec<u8>, FileError> {
        if relative_to(&self.map_folder, path).is_none() {
            return self.files.read(path, limits::FILE_BYTES);
        }
        let read = self.files.read(path, limits::FILE_BYTES.min(self.budget.left(Cost::FileBytes)));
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

    pub(crate) fn spend(&mut self, cost: Cost, amount: usize, path: &str) -> Result<(), String> {
        self.budget.add(cost, amount).inspect_err(|text| _ = self.refusal.get_or_insert(Message::new(path, 0, text)))
    }

    /// The map's folder, and then its original's.
    pub(crate) fn map_folders(&self) -> Vec<String> {
        [self.map_folder.clone()].into_iter().chain(self.original.as_deref().map(parent)).collect()
    }

    pub(crate) fn listing(&mut self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = self.listings.get(folder) {
            return listing.clone();
        }
        let index = |mut names: Vec<String>| {
            // Joined to its folder, a backslash would count as a step to another.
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
        self.split(path).is_some() && !self.is_barred_link(path)
    }

    /// Whether the map is not trusted, and `path` goes through a link that leads out of its folder.
    pub(crate) fn is_barred_link(&self, path: &str) -> bool {
        !self.trusted && leaves_map_folder(self.files, &self.map_folder, &self.roots, path)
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
        self.entry(&folder, file_name(&path))
    }

    /// The real spelling of the file `name` in `folder`, whether or not the map may look there.
    pub(crate) fn entry(&mut self, folder: &str, name: &str) -> Option<String> {
        pick(&self.listing(folder).files, name)
            .map(|name| join(folder, &name))
            .filter(|path| !self.is_barred_link(path))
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
                let names = entries.values().flatten().filter(|name| !name.starts_with('.'));
                paths.extend(names.map(|name| join(&folder, name)).filter(|path| !self.is_barred_link(path)));
                paths[start..].sort();
            }
        }
        found
    }
}
