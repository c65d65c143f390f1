//! The key that keeps a map untrusted after it has been copied under `res://`.

use super::extension;
use crate::{parse_map, parse_vmf};

/// A worldspawn key. A map that has it is untrusted, wherever the file is.
pub const UNTRUSTED_MAP_KEY: &str = "_untrusted_map";

/// Returns the bytes of a `.map` or `.vmf` with the key added and nothing else changed, or `None` if that is not
/// possible.
pub fn mark_untrusted(bytes: &[u8], path: &str) -> Option<Vec<u8>> {
    let is_vmf = extension(path) == "vmf";
    let (mut start, mut is_world_next) = (0, !is_vmf);
    for line in bytes.split_inclusive(|&byte| byte == b'\n') {
        let text = line.trim_ascii();
        is_world_next |= text.get(..5).is_some_and(|word| word.eq_ignore_ascii_case(b"world"));
        if is_world_next
            && !text.starts_with(b"//")
            && let Some(brace) = line.iter().position(|&byte| byte == b'{')
        {
            let (before, after) = bytes.split_at(start + brace + 1);
            let marked = [before, format!("\n\"{UNTRUSTED_MAP_KEY}\" \"1\"").as_bytes(), after].concat();
            // Parsing is the only way to confirm that this brace belongs to worldspawn.
            let read = if is_vmf { parse_vmf(&marked, path) } else { parse_map(&marked, path) }.ok()?;
            return read.document.entities.first()?.properties.get(UNTRUSTED_MAP_KEY).map(|_| marked);
        }
        start += line.len();
    }
    None
}
