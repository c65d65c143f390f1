//! Checks a library for macOS without a Mac: its slices, its entry symbol, its oldest system and its signature.

use anyhow::{Context, Result, bail, ensure};
use object::macho::LC_CODE_SIGNATURE;
use object::read::macho::{FatArch, LoadCommandVariant, MachOFatFile32, MachOFile64};
use object::{Architecture, Endianness, Object};
use sha2::{Digest, Sha256};

use super::library::{ENTRY_SYMBOL, check_export};

/// Returns the oldest system for each processor, in words.
pub fn inspect(data: &[u8], flaws: &mut Vec<String>) -> Result<String> {
    let slices = match MachOFatFile32::parse(data) {
        Ok(fat) => fat.arches().iter().map(|arch| arch.data(data)).collect::<Result<_, _>>()?,
        Err(_) => vec![data],
    };
    if slices.len() != 2 {
        flaws.push("it does not hold both x86-64 and arm64".to_owned());
    }
    Ok(slices.into_iter().map(|slice| inspect_slice(slice, flaws)).collect::<Result<Vec<_>>>()?.join("; "))
}

fn inspect_slice(data: &[u8], flaws: &mut Vec<String>) -> Result<String> {
    let file = MachOFile64::<Endianness>::parse(data)?;
    let processor = match file.architecture() {
        Architecture::X86_64 => "x86-64",
        Architecture::Aarch64 => "arm64",
        other => bail!("it is for {other:?}"),
    };
    check_export(data, &format!("_{ENTRY_SYMBOL}"))?;
    let (mut commands, endian) = (file.macho_load_commands()?, file.endian());
    let (mut oldest, mut signature_start) = (None, None);
    while let Some(command) = commands.next()? {
        match command.variant()? {
            LoadCommandVariant::BuildVersion(build, ..) => oldest = Some(build.minos.get(endian)),
            LoadCommandVariant::VersionMin(version) => oldest = Some(version.version.get(endian)),
            LoadCommandVariant::LinkeditData(signature) if command.cmd() == LC_CODE_SIGNATURE => {
                signature_start = Some(signature.dataoff.get(endian) as usize);
            }
            LoadCommandVariant::Dylib(dylib) => {
                let path = String::from_utf8_lossy(command.string(endian, dylib.dylib.name)?);
                if !path.starts_with("/usr/lib/") && !path.starts_with("/System/") {
                    flaws.push(format!("its {processor} slice needs {path}, which macOS lacks"));
                }
            }
            _ => {}
        }
    }
    let parts = signature_start.and_then(|start| data.split_at_checked(start)).context("there is none");
    if let Err(error) = parts.and_then(|(code, signature)| check_signature(code, signature)) {
        flaws.push(format!("its {processor} slice has no valid ad hoc signature: {error}"));
    }
    let oldest = oldest.context("it names no version of macOS")?;
    Ok(format!("macOS {}.{} or later on {processor}", oldest.major(), oldest.minor()))
}

/// Checks that `signature` is ad hoc, and has the hash of each page of `code`. macOS kills a process that maps a page
/// with another hash. The offsets are those of `CS_SuperBlob` and `CS_CodeDirectory`, which are big-endian.
fn check_signature(code: &[u8], signature: &[u8]) -> Result<()> {
    const CODE_DIRECTORY: usize = 0xfade_0c02;
    const AD_HOC: usize = 2;
    const SHA256: u8 = 2;
    let word = |bytes: &[u8], offset: usize| {
        let word = bytes.get(offset..).and_then(<[u8]>::first_chunk).context("it is cut short")?;
        anyhow::Ok(u32::from_be_bytes(*word) as usize)
    };
    let directory = signature.get(word(signature, 16)?..).context("it is cut short")?;
    ensure!(word(directory, 0)? == CODE_DIRECTORY, "it has no code directory");
    ensure!(word(directory, 12)? & AD_HOC != 0, "it is not ad hoc");
    ensure!(word(directory, 32)? == code.len(), "it does not cover all of the code");
    let [_, hash_type, _, page_bits] = (word(directory, 36)? as u32).to_be_bytes();
    ensure!(hash_type == SHA256 && (12..=14).contains(&page_bits), "it has an unknown kind of hash");
    let hashes: Vec<u8> = code.chunks(1 << page_bits).flat_map(Sha256::digest).collect();
    let stored = directory.get(word(directory, 16)?..).unwrap_or_default();
    ensure!(stored.starts_with(&hashes), "the code has changed since it was signed");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sign(code: &[u8], flags: u32) -> Vec<u8> {
        let header = [0xfade_0cc0, 0, 1, 0, 20, 0xfade_0c02, 0, 0, flags, 40, 0, 0, 0, code.len() as u32, 0x2002_000c];
        header.into_iter().flat_map(u32::to_be_bytes).chain(code.chunks(4096).flat_map(Sha256::digest)).collect()
    }

    #[test]
    fn a_signature_must_be_ad_hoc_and_match_every_page() {
        let check = |code: &[u8], signature: &[u8]| check_signature(code, signature).map_err(|error| error.to_string());
        let mut code = vec![7; 10_000];
        let signature = sign(&code, 2);
        assert_eq!(check(&code, &signature), Ok(()));
        assert_eq!(check(&code, &sign(&code, 0)).unwrap_err(), "it is not ad hoc");
        assert_eq!(check(&code[..8192], &signature).unwrap_err(), "it does not cover all of the code");
        assert_eq!(check(&code, &signature[..30]).unwrap_err(), "it is cut short");
        code[9999] = 8;
        assert_eq!(check(&code, &signature).unwrap_err(), "the code has changed since it was signed");
    }
}
