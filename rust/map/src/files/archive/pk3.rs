//! The archives of Quake 3 and its successors, which are zips.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use zip::ZipArchive;

use super::index::{Entries, Entry};
use crate::files::{FileError, Files};
use crate::limits;

const BLOCK_BYTES: usize = 64 << 10;

/// A place in a file. It holds no handle, so each thread can have a copy, and the file can be replaced meanwhile.
#[derive(Clone)]
struct Reader {
    files: Arc<dyn Files + Send>,
    path: Arc<str>,
    size: u64,
    position: u64,
    block_start: u64,
    block: Arc<Vec<u8>>,
    /// The bytes that may still be read. This bounds the work of opening a file that is made to mislead.
    allowance: Arc<AtomicUsize>,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !(self.block_start..self.block_start + self.block.len() as u64).contains(&self.position) {
            if self.position >= self.size {
                return Ok(0);
            }
            self.block_start = self.position - self.position % BLOCK_BYTES as u64;
            self.block =
                self.files.read_part(&self.path, self.block_start, BLOCK_BYTES).map_err(io::Error::other)?.into();
            self.spend(self.block.len())?;
        }
        let count = self.block.get((self.position - self.block_start) as usize..).unwrap_or_default().read(buffer)?;
        self.spend(count)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Reader {
    fn spend(&self, bytes: usize) -> io::Result<()> {
        let rest = |left: usize| if left == usize::MAX { Some(left) } else { left.checked_sub(bytes) };
        let refusal = |_| io::Error::other("its list of files is too long");
        self.allowance.fetch_update(Ordering::Relaxed, Ordering::Relaxed, rest).map(drop).map_err(refusal)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub struct Zip {
    archive: ZipArchive<Reader>,
    /// About how much memory its own list takes.
    pub list_bytes: usize,
}

fn unreadable(error: impl std::fmt::Display) -> FileError {
    FileError::Unreadable(error.to_string())
}

impl Zip {
    pub fn open(files: Arc<dyn Files + Send>, path: &str, size: u64, entries: &mut Entries) -> Result<Self, String> {
        const ENTRY_BYTES: usize = 256;
        // Each byte counts once as part of a block, and once as it is used.
        let allowance = Arc::new(AtomicUsize::new(2 * limits::ARCHIVE_LIST_BYTES));
        let (position, block_start, block) = Default::default();
        let reader =
            Reader { files, path: path.into(), size, position, block_start, block, allowance: allowance.clone() };
        let archive = ZipArchive::new(reader).map_err(|error| error.to_string())?;
        allowance.store(usize::MAX, Ordering::Relaxed);
        let mut list_bytes = 0;
        for (index, name) in archive.file_names().enumerate() {
            entries.add(name, Entry::Zipped(index))?;
            list_bytes += ENTRY_BYTES + 2 * name.len();
        }
        Ok(Self { archive, list_bytes })
    }

    pub fn size(&self, index: usize) -> Result<u64, FileError> {
        Ok(self.archive.clone().by_index_raw(index).map_err(unreadable)?.size())
    }

    /// Unpacks no more than `length` bytes, and no more than the archive says that the file has.
    pub fn read_start(&self, index: usize, length: usize) -> Result<Vec<u8>, FileError> {
        let mut archive = self.archive.clone();
        let mut file = archive.by_index(index).map_err(unreadable)?;
        let (size, length) = (file.size(), file.size().min(length as u64));
        let mut bytes = Vec::with_capacity(length as usize);
        file.by_ref().take(length).read_to_end(&mut bytes)?;
        // Reading on to the end also checks the sum.
        if bytes.len() as u64 != length || (length == size && file.read(&mut [0])? > 0) {
            return Err(unreadable("it has not the size that its archive gives"));
        }
        Ok(bytes)
    }
}
