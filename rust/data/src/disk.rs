use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

/// Writes beside `path` and then moves over it, so that the old file stays whole unless the new one is.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    // The commit names the file before it waits for the disk, and a crash in that wait would leave it behind.
    file.sync_all()?;
    file.commit()
}
