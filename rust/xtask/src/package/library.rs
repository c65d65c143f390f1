//! What a built library is for, and the oldest system that loads it, read from the file itself.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::ElfFile64;
use object::{Architecture, Endianness, FileKind, Object};

use super::mach_o;
use super::platform::{LINUX, LINUX_ARM64, MACOS, Platform, WINDOWS};

/// As in `hammerite.gdextension`.
pub const ENTRY_SYMBOL: &str = "hammerite_init";

/// The DLLs that every Windows 10 has, besides the API sets.
const SYSTEM_DLLS: [&str; 9] =
    ["advapi32", "bcrypt", "bcryptprimitives", "kernel32", "msvcrt", "ntdll", "ucrtbase", "userenv", "ws2_32"];

pub struct Library {
    pub platform: &'static Platform,
    /// The oldest system, in words.
    pub needs: String,
    /// Why it works here but is not fit to give to users.
    pub flaws: Vec<String>,
    pub bytes: Vec<u8>,
}

impl Library {
    pub fn read(path: &Path) -> Result<Library> {
        let read = || Library::parse(fs::read(path)?);
        read().with_context(|| format!("cannot pack {}", path.display()))
    }

    fn parse(bytes: Vec<u8>) -> Result<Library> {
        let (data, mut flaws) = (&bytes[..], Vec::new());
        let (platform, needs) = match FileKind::parse(data) {
            Ok(FileKind::Elf64) => linux(data, &mut flaws)?,
            Ok(FileKind::Pe64) => (&WINDOWS, windows(data, &mut flaws)?),
            Ok(FileKind::MachO64 | FileKind::MachOFat32) => (&MACOS, mach_o::inspect(data, &mut flaws)?),
            _ => bail!("it is not a 64-bit library for Linux, Windows or macOS"),
        };
        Ok(Library { platform, needs, flaws, bytes })
    }
}

pub fn check_export(data: &[u8], symbol: &str) -> Result<()> {
    let exports = object::File::parse(data)?.exports()?.collect::<Result<Vec<_>, _>>()?;
    let is_exported = exports.iter().any(|export| export.name().into_name() == Some(symbol.as_bytes()));
    ensure!(is_exported, "it does not export {symbol}");
    Ok(())
}

fn linux(data: &[u8], flaws: &mut Vec<String>) -> Result<(&'static Platform, String)> {
    let file = ElfFile64::<Endianness>::parse(data)?;
    let platform = match file.architecture() {
        Architecture::X86_64 => &LINUX,
        Architecture::Aarch64 => &LINUX_ARM64,
        other => bail!("it is for {other:?}"),
    };
    check_export(data, ENTRY_SYMBOL)?;
    if file.symbol_table().is_some() || file.has_debug_symbols() {
        flaws.push("it is not stripped".to_owned());
    }
    let (endian, sections) = (file.endian(), file.elf_section_table());
    let (mut libraries, link) = sections.gnu_verneed(endian, data)?.context("it names no version of glibc")?;
    let (names, mut newest) = (sections.strings(endian, data, link)?, Vec::new());
    while let Some((_, mut versions)) = libraries.next()? {
        while let Some(version) = versions.next()? {
            newest = newest.max(glibc_version(version.name(endian, names)?).unwrap_or_default());
        }
    }
    ensure!(!newest.is_empty(), "it names no version of glibc");
    Ok((platform, format!("glibc {} or later", newest.iter().map(u32::to_string).collect::<Vec<_>>().join("."))))
}

fn glibc_version(name: &[u8]) -> Option<Vec<u32>> {
    str::from_utf8(name).ok()?.strip_prefix("GLIBC_")?.split('.').map(|part| part.parse().ok()).collect()
}

fn windows(data: &[u8], flaws: &mut Vec<String>) -> Result<String> {
    let file = object::File::parse(data)?;
    ensure!(file.architecture() == Architecture::X86_64, "it is for {:?}", file.architecture());
    check_export(data, ENTRY_SYMBOL)?;
    for library in file.import_libraries()? {
        let dll = String::from_utf8_lossy(library?.name()).into_owned();
        if !is_part_of_windows(&dll) {
            flaws.push(format!("it needs {dll}, which Windows lacks"));
        }
    }
    // The header says less than Rust's standard library needs.
    Ok("Windows 10 or later, on x86-64".to_owned())
}

fn is_part_of_windows(dll: &str) -> bool {
    let name = dll.to_ascii_lowercase();
    name.starts_with("api-ms-win-") || SYSTEM_DLLS.contains(&name.trim_end_matches(".dll"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_no_library_is_refused() {
        for bytes in
            [Vec::new(), b"version https://git-lfs".to_vec(), [0xfeed_facf_u32; 10].map(u32::to_le_bytes).concat()]
        {
            assert!(Library::parse(bytes).is_err());
        }
    }

    #[test]
    fn a_compilers_runtime_is_no_part_of_windows() {
        assert!(["KERNEL32.dll", "api-ms-win-crt-heap-l1-1-0.dll"].into_iter().all(is_part_of_windows));
        assert!(!["VCRUNTIME140.dll", "libgcc_s_seh-1.dll", "libunwind.dll"].into_iter().any(is_part_of_windows));
    }

    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    #[test]
    fn a_linux_library_is_stripped_has_the_entry_symbol_and_needs_its_newest_symbol() {
        let folder = tempfile::tempdir().unwrap();
        let (source, built) = (folder.path().join("a.c"), folder.path().join("a.so"));
        // These are of glibc 2.25, 2.3 and 2.2.5, which sort otherwise as text.
        let calls = "void getrandom(), __ctype_b_loc(), sync(); void f() { getrandom(); __ctype_b_loc(); sync(); }";
        fs::write(&source, calls).unwrap();
        let build = |options: &[&str]| {
            let mut cc = std::process::Command::new("cc");
            cc.args(["-shared", "-fPIC", "-o"]).args([&built, &source]).args(options);
            crate::process::output(&mut cc).unwrap();
            Library::read(&built).map(|it| (it.needs, it.flaws)).map_err(|error| error.root_cause().to_string())
        };
        assert_eq!(build(&["-Df=hammerite_init", "-s"]), Ok(("glibc 2.25 or later".to_owned(), Vec::new())));
        assert_eq!(build(&["-Df=hammerite_init"]).unwrap().1, ["it is not stripped"]);
        assert_eq!(build(&["-s"]).unwrap_err(), "it does not export hammerite_init");
    }
}
