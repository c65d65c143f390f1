//! What every way of saving shares: knowing what is unsaved, leaving other programs' work alone, and taking a map's
//! files along.

mod companions;
mod contents;
pub mod versions;

pub use self::companions::Companions;
pub use self::contents::{Contents, SavedContents};

/// The same for each path that leads to one file.
fn identity(path: &str) -> std::path::PathBuf {
    let path = crate::files::on_disk(path);
    std::fs::canonicalize(&path).unwrap_or_else(|_| path.into())
}
