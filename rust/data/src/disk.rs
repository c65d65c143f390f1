use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// The file that `path` leads to through symbolic links, which need not exist yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    /// Linux's own limit.
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match std::fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

/// Writes beside `path` and then moves over it, so that the old file stays whole unless the new one is.
/// A symbolic link stays, and the file that it leads to is replaced.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(target_of(path)?)?;
    file.write_all(bytes)?;
    // The commit names the file before it waits for the disk, and a crash in that wait would leave it behind.
    file.sync_all()?;
    file.commit()
}
