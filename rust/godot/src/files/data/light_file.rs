//! The `.hlight` beside a `.map` or a `.vmf`, which have no room for a bake themselves.

use godot::classes::DirAccess;
use godot::global::Error;
use hammerite_data::{CLASS, Encoding, File, Node, VERSION_KEY, limits};
use hammerite_map::files::FileError;
use hammerite_map::{Budget, Message};

use crate::disk;
use crate::engine::Failure;
use crate::files::map_file;
use crate::trust::data_files;

const RECORD: &str = "HammeriteLightFile";
const VERSION: i64 = 1;

/// Returns `None` for a map in any other format.
pub fn path_beside(map: &str) -> Option<String> {
    data_files::is_source_path(map).then(|| format!("{map}.hlight"))
}

/// Returns the baked light, which is empty if there is no file.
pub fn read(map: &str, budget: &mut Budget) -> Result<Vec<u8>, Message> {
    let Some(path) = path_beside(map) else { return Ok(Vec::new()) };
    let unused = |why: String| Message::new(&path, 0, format!("the baked light is not used: {why}"));
    disk::check_sidecar(&path).map_err(|_| unused("it is a link that leads out of its folder".to_owned()))?;
    let bytes = match map_file::read_bytes(&path, limits::BYTES as u64, budget) {
        Err(FileError::Missing) => return Ok(Vec::new()),
        bytes => bytes.map_err(|error| unused(error.to_string()))?,
    };
    let root = File::read_within(&bytes, &path, budget).map_err(|error| unused(error.text))?.root;
    if root.get(CLASS) != Some(&RECORD.into()) || root.get(VERSION_KEY) != Some(&Node::Int(VERSION)) {
        return Err(unused("it is another kind of file, or from a later version".to_owned()));
    }
    root.required("bake", Node::as_bytes).map(|bake| bake.into_owned()).map_err(unused)
}

/// An empty `bake` removes the file.
pub fn write(map: &str, bake: Vec<u8>) -> Result<(), Failure> {
    let refusal = || Failure::of_file(Error::ERR_FILE_UNRECOGNIZED, map, "the name must end in .map, .vmf or .hmap");
    let path = path_beside(map).ok_or_else(refusal)?;
    if bake.is_empty() {
        return match disk::exists(&path).then(|| DirAccess::remove_absolute(&path)) {
            None | Some(Error::OK) => Ok(()),
            Some(code) => Err(Failure::of_file(code, &path, "cannot be removed")),
        };
    }
    disk::check_sidecar(&path)?;
    let fields = [(CLASS, RECORD.into()), (VERSION_KEY, Node::Int(VERSION)), ("bake", Node::Bytes(bake))];
    let root = Node::Table(fields.map(|(key, node)| (key.to_owned(), node)).into());
    let bytes = File { root, ..File::default() }.write(Encoding::Binary);
    disk::write(&path, &bytes.map_err(|text| Failure::of_file(Error::FAILED, &path, text))?)
}
