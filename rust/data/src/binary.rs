//! The binary encoding: a header, the tree as MessagePack in a zstd frame, and a checksum.

use hammerite_map::{Budget, Cost};

use crate::{Node, VERSION, limits, unpack};

/// Its first byte is never the start of text, and a transfer that changes line ends breaks it.
pub const MAGIC: &[u8; 8] = b"\x89HMR\r\n\x1a\n";
/// The magic, then three `u32`: the version, and the payload's size unpacked and packed.
const HEADER: usize = 20;
const CHECKSUM: usize = 4;
const LEVEL: i32 = 9;

pub fn read(bytes: &[u8], budget: &mut Budget, max_values: usize) -> Result<Node, String> {
    const CUT_SHORT: &str = "the file is cut short";
    let word = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map(|word| u32::from_le_bytes(*word) as usize);
    let [version, unpacked, packed] = [8, 12, 16].map(word);
    let ((version, unpacked), packed) = version.zip(unpacked).zip(packed).ok_or(CUT_SHORT)?;
    crate::file::check_version(version as i64)?;
    let (body, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    let frame = body.get(HEADER..).and_then(|rest| rest.get(..packed)).ok_or(CUT_SHORT)?;
    if crc32fast::hash(body).to_le_bytes() != checksum {
        return Err("the file is damaged: its checksum does not match".to_owned());
    }
    let allowance = limits::FREE_BYTES.saturating_add(bytes.len().saturating_mul(limits::EXPANSION));
    limits::check(unpacked, allowance.min(limits::BYTES), "bytes that a file of its size may unpack to")?;
    budget.reach(Cost::FileBytes, unpacked as u64)?;
    let payload = zstd::bulk::decompress(frame, unpacked).map_err(|error| format!("it cannot be unpacked: {error}"))?;
    if payload.len() != unpacked {
        return Err("it does not unpack to the size that it states".to_owned());
    }
    unpack::read(payload, max_values.min(allowance / limits::VALUE_BYTES))
}

pub fn write(node: &Node, values: usize) -> Result<Vec<u8>, String> {
    let payload = rmp_serde::to_vec(node).map_err(|error| error.to_string())?;
    limits::check(payload.len(), limits::BYTES, "bytes in a file")?;
    let frame = zstd::bulk::compress(&payload, LEVEL).map_err(|error| error.to_string())?;
    let mut bytes = MAGIC.to_vec();
    bytes.extend([VERSION as u32, payload.len() as u32, frame.len() as u32].map(u32::to_le_bytes).as_flattened());
    bytes.extend(frame);
    // A blank image compresses as well as a decompression bomb, so its file is padded to a size that a reader accepts.
    let least =
        payload.len().max(values * limits::VALUE_BYTES).saturating_sub(limits::FREE_BYTES).div_ceil(limits::EXPANSION);
    bytes.resize(bytes.len().max(least), 0);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Ok(bytes)
}
