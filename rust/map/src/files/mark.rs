//! The key that keeps a stranger's map from being trusted once it lies under `res://`.

use super::extension;
use crate::{parse_map, parse_vmf};

/// On worldspawn. A map that has it is not trusted, wherever it lies.
pub const UNTRUSTED_MAP_KEY: &str = "_untrusted_map";

/// The `.map` or `.vmf` file `path` with the key added, and all else as it was. `None` if that cannot be done.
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
            // Only the reader can say that this brace was worldspawn's.
            let read = if is_vmf { parse_vmf(&marked, path) } else { parse_map(&marked, path) }.ok()?;
            return read.document.entities.first()?.properties.get(UNTRUSTED_MAP_KEY).map(|_| marked);
        }
        start += line.len();
    }
    None
}
