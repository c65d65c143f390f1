use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// The file that `path` leads to through symbolic links, which need not exist yet.
fn target_of(path: &Path) -> io::Result<PathBuf> {
    /// Linux's own limit.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        match std::fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(_) => return Ok(path),
        }
    }
    Err(io::Error::other("it is a loop of symbolic links"))
}

/// Replaces a file atomically, by writing a temporary file next to it and renaming that. If `path` is a symbolic link,
/// the link is kept and its target is replaced.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(target_of(path)?)?;
    file.write_all(bytes)?;
    // `commit` links the temporary file before it syncs, so a crash during a long sync would leave that file behind.
    file.sync_all()?;
    file.commit()
}
