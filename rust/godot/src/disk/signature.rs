//! Tells the files that this installation of the game wrote from those that were downloaded.

use std::hash::{BuildHasher, Hasher, RandomState};

use hammerite_map::files::Files;
use parking_lot::Mutex;
use siphasher::sip128::{Hasher128, SipHasher24};

use crate::disk::{self, GameFiles};

const SECRET_PATH: &str = "user://.hammerite_secret";
type Secret = [u8; 16];

fn read_secret() -> Option<Secret> {
    GameFiles.read(SECRET_PATH, size_of::<Secret>() as u64).ok()?.try_into().ok()
}

fn read_or_make_secret() -> Option<Secret> {
    static MAKING: Mutex<()> = Mutex::new(());
    let _making = MAKING.lock();
    read_secret().or_else(|| {
        // The operating system seeds this, whereas a game may have seeded Godot's generator.
        let random = RandomState::new();
        let secret = (u128::from(random.hash_one(0)) << 64 | u128::from(random.hash_one(1))).to_le_bytes();
        disk::write(SECRET_PATH, &secret).ok().map(|()| secret)
    })
}

fn keyed_hash(secret: &Secret, parts: &[&[u8]]) -> String {
    let mut hasher = SipHasher24::new_with_key(secret);
    for part in parts {
        hasher.write(&(part.len() as u64).to_le_bytes());
        hasher.write(part);
    }
    format!("{:032x}", hasher.finish128().as_u128())
}

/// Returns `None` if there is no secret, and none can be stored.
pub fn sign(parts: &[&[u8]]) -> Option<String> {
    read_or_make_secret().map(|secret| keyed_hash(&secret, parts))
}

pub fn verify(parts: &[&[u8]], signature: &str) -> bool {
    read_secret().is_some_and(|secret| keyed_hash(&secret, parts) == signature)
}
