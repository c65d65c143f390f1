//! The `.hcache` beside a map. Nothing depends on it, so a cache that cannot be used is silently ignored.

use godot::global::Error;
use hammerite_data::{CLASS, Encoding, File, Node, VERSION_KEY, limits};
use hammerite_map::files::{self, Files};
use hammerite_world::Cache;

use super::CACHE_EXTENSION;
use crate::disk::{self, GameFiles, PROJECT, check_sidecar, signature};
use crate::engine::Failure;

const RECORD: &str = "HammeriteBuildCache";
const VERSION: i64 = 1;
const SIGNATURE: &str = "signature";

/// The optional parts of a cache. Each is signed by itself.
pub const NAVIGATION: &str = "navigation";
pub const ROOMS: &str = "rooms";

/// Returns `None` for a map that is not in a data file.
pub fn path_beside(map: &str) -> Option<String> {
    let (stem, _) =
        map.rsplit_once('.').filter(|_| super::is_data_path(map) && files::extension(map) != CACHE_EXTENSION)?;
    Some(format!("{stem}.{CACHE_EXTENSION}"))
}

/// Whether the map has a cache file, which may still be stale.
pub fn exists(map: &str) -> bool {
    path_beside(map).is_some_and(|path| disk::exists(&path))
}

fn read_record(map: &str, is_trusted: bool) -> Option<Node> {
    let path = path_beside(map).filter(|path| is_trusted || check_sidecar(path).is_ok())?;
    let root = File::read(&GameFiles.read(&path, limits::BYTES as u64).ok()?, &path).ok()?.root;
    (root.get(CLASS) == Some(&RECORD.into()) && root.get(VERSION_KEY) == Some(&Node::Int(VERSION))).then_some(root)
}

/// Returns one of the optional parts, under the same conditions as [`read`].
pub fn read_part(map: &str, part: &str, is_trusted: bool) -> Option<Vec<u8>> {
    let root = read_record(map, is_trusted)?;
    let bytes = root.required(part, Node::as_bytes).ok()?;
    let is_signed = |text| signature::verify(&[part.as_bytes(), &bytes], text);
    let signature = root.required(&format!("{part}_{SIGNATURE}"), Node::as_text);
    (is_trusted || signature.is_ok_and(is_signed)).then(|| bytes.to_vec())
}

/// A forged cache could hide faces, so an untrusted map uses only a cache that this installation wrote. This works on
/// any thread, because it makes no object.
pub fn read(map: &str, is_trusted: bool) -> Option<Cache> {
    let root = read_record(map, is_trusted)?;
    let (key, is_sealed) = (root.required("key", Node::as_text).ok()?, root.required("sealed", Node::as_bool).ok()?);
    let layout = root.required("layout", Node::as_bytes).ok()?;
    let corners = root.required("corners", Node::as_bytes).ok()?;
    if !is_trusted {
        let signed = [key.as_bytes(), &[u8::from(is_sealed)], &layout, &corners];
        if !signature::verify(&signed, root.required(SIGNATURE, Node::as_text).ok()?) {
            return None;
        }
    }
    Some(Cache {
        key: key.to_owned(),
        layout: layout.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect(),
        corners: corners.as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
        is_sealed,
    })
}

/// Each of `parts` is a name with its bytes. One that has no bytes is left out.
pub fn write(map: &str, cache: Cache, parts: [(&str, Vec<u8>); 2]) -> Result<(), Failure> {
    let Some(path) = path_beside(map) else { return Ok(()) };
    check_sidecar(&path)?;
    let layout: Vec<u8> = cache.layout.iter().flat_map(|number| number.to_le_bytes()).collect();
    let corners: Vec<u8> = cache.corners.iter().flat_map(|number| number.to_le_bytes()).collect();
    // A cache in the project is not signed. It goes into version control, so it must be the same on every machine.
    let sign = |parts: &[&[u8]]| if path.starts_with(PROJECT) { None } else { signature::sign(parts) };
    let signature = sign(&[cache.key.as_bytes(), &[u8::from(cache.is_sealed)], &layout, &corners]);
    let mut fields = vec![
        (CLASS, RECORD.into()),
        (VERSION_KEY, Node::Int(VERSION)),
        ("key", cache.key.into()),
        ("sealed", Node::Bool(cache.is_sealed)),
        ("layout", Node::Bytes(layout)),
        ("corners", Node::Bytes(corners)),
    ];
    fields.extend(signature.map(|signature| (SIGNATURE, signature.into())));
    let mut fields: Vec<_> = fields.into_iter().map(|(key, node)| (key.to_owned(), node)).collect();
    for (part, bytes) in parts.into_iter().filter(|(_, bytes)| !bytes.is_empty()) {
        fields.extend(sign(&[part.as_bytes(), &bytes]).map(|it| (format!("{part}_{SIGNATURE}"), it.into())));
        fields.push((part.to_owned(), Node::Bytes(bytes)));
    }
    let root = Node::Table(fields.into_iter().collect());
    let bytes = File { root, ..File::default() }.write(Encoding::Binary);
    disk::write(&path, &bytes.map_err(|text| Failure::of_file(Error::FAILED, &path, text))?)
}
