#![no_main]

use hammerite_map::files::archive::WithArchives;
use hammerite_map::files::{FileError, Files, Stamp};

const LIMIT: u64 = 1 << 20;

/// Every path leads to the same bytes.
struct OneFile(Vec<u8>);

impl Files for OneFile {
    fn read(&self, _path: &str, _limit: u64) -> Result<Vec<u8>, FileError> {
        Ok(self.0.clone())
    }

    fn read_part(&self, _path: &str, offset: u64, length: usize) -> Result<Vec<u8>, FileError> {
        let rest = self.0.get(offset as usize..).unwrap_or_default();
        Ok(rest[..length.min(rest.len())].to_vec())
    }

    fn stamp(&self, _path: &str) -> Option<Stamp> {
        Some(Stamp { size: self.0.len() as u64, modified: None })
    }

    fn list(&self, _folder: &str) -> (Vec<String>, Vec<String>) {
        Default::default()
    }

    fn real_path(&self, path: &str) -> Option<std::path::PathBuf> {
        Some(path.into())
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let files = WithArchives::new(OneFile(bytes.to_vec()));
    let mut waiting = Vec::from(["/a.pk3", "/a.pak", "/a_dir.vpk"].map(str::to_owned));
    while let Some(folder) = waiting.pop() {
        let (names, folders) = files.list(&folder);
        assert!(names.iter().chain(&folders).all(|name| !["", ".", ".."].contains(&name.as_str())));
        for name in names {
            assert!(files.read(&format!("{folder}/{name}"), LIMIT).unwrap_or_default().len() as u64 <= LIMIT);
        }
        waiting.extend(folders.iter().map(|name| format!("{folder}/{name}")));
    }
});
