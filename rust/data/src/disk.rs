use std::io::{self, Write};
use std::path::{Path, PathBuf};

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
    replace_target(&target_of(path)?, bytes)
}

#[cfg(not(windows))]
fn replace_target(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    // `commit` links the temporary file before it syncs, so a crash during a long sync would leave that file behind.
    file.sync_all()?;
    file.commit()
}

/// Windows cannot replace a file that another program has open. A virus scanner or an indexer soon closes it again, so
/// that is waited for. `atomic_write_file` would leave its temporary file behind after each attempt.
#[cfg(windows)]
fn replace_target(path: &Path, bytes: &[u8]) -> io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const ATTEMPTS: usize = 20;
    const PAUSE: std::time::Duration = std::time::Duration::from_millis(50);

    let folder = path.parent().unwrap_or(Path::new(""));
    // `tempfile` alone would set the attribute "temporary", and would not rename a long path.
    let mut file = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    let written = file.into_temp_path();
    for _ in 0..ATTEMPTS {
        match std::fs::rename(&written, path) {
            Err(error) if matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) && path.is_file() => {
                std::thread::sleep(PAUSE);
            }
            result => return result,
        }
    }
    Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is open in another program, or is read-only"))
}
