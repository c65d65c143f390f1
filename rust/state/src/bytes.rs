//! Records as bytes: MessagePack with named fields, and then its CRC-32.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::MAX_DEPTH;

pub const MAX_BYTES: usize = 64 << 20;
/// One level of a script's collections takes three of MessagePack's, and the records around it take a few more.
const MAX_NESTING: usize = 3 * MAX_DEPTH + 16;

pub fn encode<T: Serialize>(record: &T) -> Vec<u8> {
    // Writing into memory cannot fail.
    let mut bytes = rmp_serde::to_vec_named(record).unwrap_or_default();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, String> {
    if bytes.len() > MAX_BYTES {
        return Err(format!("it has more than {} MiB", MAX_BYTES >> 20));
    }
    let is_whole = |(payload, checksum): &(&[u8], &[u8; 4])| crc32fast::hash(payload).to_le_bytes() == **checksum;
    let (payload, _) = bytes.split_last_chunk().filter(is_whole).ok_or("it is damaged")?;
    let mut reader = rmp_serde::Deserializer::from_read_ref(payload);
    reader.set_max_depth(MAX_NESTING);
    T::deserialize(&mut reader).map_err(|_| "it is damaged".to_owned())
}
