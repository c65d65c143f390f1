//! Path operations that work on text, and behave the same on every system.

use unicode_normalization::UnicodeNormalization;

/// Splits a path into its root, which `..` cannot leave, and the rest.
pub(super) fn split_root(path: &str) -> (&str, &str) {
    let length = match (path.find("://"), path.as_bytes()) {
        (Some(at), _) if at > 1 && path[..at].bytes().all(|b| b.is_ascii_alphanumeric()) => at + 3,
        (_, [drive, b':', b'/', ..]) if drive.is_ascii_alphabetic() => 3,
        // A network path begins with a server and a share, neither of which can be listed.
        (_, [b'/', b'/', ..]) => path.match_indices('/').nth(3).map_or(path.len(), |(index, _)| index + 1),
        (_, [b'/', ..]) => 1,
        _ => 0,
    };
    path.split_at(length)
}

/// Gives the start of a Windows path one spelling: no `//?/` before it, and its drive in upper case.
fn with_plain_root(path: String) -> String {
    let mut path = match path.strip_prefix("//?/") {
        Some(rest) => rest.strip_prefix("UNC/").map_or_else(|| rest.to_owned(), |share| format!("//{share}")),
        None => path,
    };
    if matches!(path.as_bytes(), [b'a'..=b'z', b':', b'/', ..]) {
        path[..1].make_ascii_uppercase();
    }
    if path.starts_with("//") && path.matches('/').count() == 3 && !path.ends_with('/') {
        path.push('/');
    }
    path
}

/// Converts backslashes to slashes, and resolves `.` and `..`. A `..` that would go above the start is kept.
pub fn normalise(path: &str) -> String {
    let path = with_plain_root(path.replace('\\', "/"));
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

/// Returns `path` resolved against `folder`, normalised.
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

/// Returns the extension in lower case, without the dot.
pub fn extension(path: &str) -> String {
    file_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// Returns `path` relative to `folder`, or `None` if it is outside. Both must be normalised.
pub fn relative_to<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    let rest = if folder.ends_with('/') { rest } else { rest.strip_prefix('/').or(rest.is_empty().then_some(""))? };
    (!folder.is_empty() && rest != ".." && !rest.starts_with("../")).then_some(rest)
}

/// The form in which names are compared: macOS decomposes accents, and mappers ignore case.
pub fn fold(name: &str) -> String {
    if name.is_ascii() { name.to_ascii_lowercase() } else { name.nfc().flat_map(char::to_lowercase).collect() }
}

/// Whether Windows takes a file of this name for a device, whatever its folder and extension.
pub fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_lowercase();
    let port = stem.strip_prefix("com").or(stem.strip_prefix("lpt"));
    port.is_some_and(|number| number.chars().count() == 1 && "0123456789¹²³".contains(number))
        || ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&stem.as_str())
}

/// Whether Windows would open something else than the file that `path` seems to name: a device, a stream of another
/// file as in `file:stream`, or a file whose name lacks the final dot or space. The path must be normalised.
pub fn is_special_on_windows(path: &str) -> bool {
    let is_special = |name: &str| is_device(name) || name.contains(':') || (name.ends_with(['.', ' ']) && name != "..");
    split_root(path).1.split('/').any(is_special)
}
