//! What a built library is for, and the oldest system that loads it, read from the file itself.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use object::read::elf::ElfFile64;
use object::read::macho::{FatArch, MachOFatFile32, MachOFile64};
use object::{Architecture, Endianness, FileKind, Object};

pub struct Platform {
    pub name: &'static str,
    /// As in `hammerite.gdextension`.
    pub file: &'static str,
    /// Rust's, whose dependencies the notices list.
    pub targets: &'static [&'static str],
    /// Whether Hammerite's tests have ever been run there.
    pub is_tested: bool,
}

pub const LINUX: Platform =
    Platform { name: "Linux", file: "bin/libhammerite.so", targets: &["x86_64-unknown-linux-gnu"], is_tested: true };
pub const WINDOWS: Platform =
    Platform { name: "Windows", file: "bin/hammerite.dll", targets: &["x86_64-pc-windows-msvc"], is_tested: false };
pub const MACOS: Platform = Platform {
    name: "macOS",
    file: "bin/libhammerite.dylib",
    targets: &["x86_64-apple-darwin", "aarch64-apple-darwin"],
    is_tested: false,
};

pub struct Library {
    pub platform: &'static Platform,
    /// The processor and the oldest system, in words.
    pub needs: String,
    /// Whether it has no symbols for a debugger, which would make the download several times as large.
    pub is_stripped: bool,
    pub bytes: Vec<u8>,
}

impl Library {
    pub fn read(path: &Path) -> Result<Library> {
        let read = || Library::parse(fs::read(path)?);
        read().with_context(|| format!("cannot pack {}", path.display()))
    }

    fn parse(bytes: Vec<u8>) -> Result<Library> {
        let data = &bytes[..];
        let (platform, needs) = match FileKind::parse(data) {
            Ok(FileKind::Elf64) => (&LINUX, linux(data)?),
            Ok(FileKind::Pe64) => (&WINDOWS, windows(data)?),
            Ok(FileKind::MachO64) => (&MACOS, macos(data)?),
            Ok(FileKind::MachOFat32) => {
                let slices = MachOFatFile32::parse(data)?.arches().iter().map(|arch| macos(arch.data(data)?));
                (&MACOS, slices.collect::<Result<Vec<_>>>()?.join("; "))
            }
            _ => bail!("it is not a 64-bit library for Linux, Windows or macOS"),
        };
        let has_symbols = |file: ElfFile64<Endianness>| file.symbol_table().is_some() || file.has_debug_symbols();
        let is_stripped = !ElfFile64::parse(data).is_ok_and(has_symbols);
        Ok(Library { platform, needs, is_stripped, bytes })
    }
}

const ONLY_X86_64: &str = "it is not for x86-64, the only processor that hammerite.gdextension names there";

fn linux(data: &[u8]) -> Result<String> {
    let file = ElfFile64::<Endianness>::parse(data)?;
    ensure!(file.architecture() == Architecture::X86_64, ONLY_X86_64);

    let (endian, sections) = (file.endian(), file.elf_section_table());
    let (mut libraries, link) = sections.gnu_verneed(endian, data)?.context("it names no version of glibc")?;
    let (names, mut newest) = (sections.strings(endian, data, link)?, Vec::new());
    while let Some((_, mut versions)) = libraries.next()? {
        while let Some(version) = versions.next()? {
            newest = newest.max(glibc_version(version.name(endian, names)?).unwrap_or_default());
        }
    }
    ensure!(!newest.is_empty(), "it names no version of glibc");
    Ok(format!("x86-64, glibc {} or later", newest.iter().map(u32::to_string).collect::<Vec<_>>().join(".")))
}

fn glibc_version(name: &[u8]) -> Option<Vec<u32>> {
    str::from_utf8(name).ok()?.strip_prefix("GLIBC_")?.split('.').map(|part| part.parse().ok()).collect()
}

fn windows(data: &[u8]) -> Result<String> {
    ensure!(object::File::parse(data)?.architecture() == Architecture::X86_64, ONLY_X86_64);
    // The header says less than Rust's standard library needs.
    Ok("x86-64, Windows 10 or later".to_owned())
}

fn macos(data: &[u8]) -> Result<String> {
    use object::read::macho::LoadCommandVariant;

    let file = MachOFile64::<Endianness>::parse(data)?;
    let processor = match file.architecture() {
        Architecture::X86_64 => "x86-64",
        Architecture::Aarch64 => "arm64",
        other => bail!("it is for {other:?}"),
    };
    let mut commands = file.macho_load_commands()?;
    while let Some(command) = commands.next()? {
        let oldest = match command.variant()? {
            LoadCommandVariant::BuildVersion(build, ..) => build.minos.get(file.endian()),
            LoadCommandVariant::VersionMin(older) => older.version.get(file.endian()),
            _ => continue,
        };
        return Ok(format!("{processor}, macOS {}.{} or later", oldest.major(), oldest.minor()));
    }
    bail!("it names no version of macOS")
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A header and an `LC_BUILD_VERSION`.
    fn mach_o(processor: u32, oldest: u32) -> Vec<u8> {
        [0xfeed_facf, processor, 0, 6, 1, 24, 0, 0, 0x32, 24, 1, oldest, 0, 0].map(u32::to_le_bytes).concat()
    }

    #[test]
    fn a_universal_library_names_both_its_processors() {
        let (intel, arm) = (0x0100_0007, 0x0100_000c);
        let table = [0xcafe_babe, 2, intel, 0, 48, 56, 3, arm, 0, 104, 56, 3].map(u32::to_be_bytes).concat();
        let library = Library::parse([table, mach_o(intel, 0x000a_0d00), mach_o(arm, 0x000b_0000)].concat()).unwrap();
        assert_eq!(library.platform.name, "macOS");
        assert_eq!(library.needs, "x86-64, macOS 10.13 or later; arm64, macOS 11.0 or later");
    }

    #[test]
    fn what_is_no_library_is_refused() {
        for bytes in [Vec::new(), b"version https://git-lfs".to_vec(), mach_o(0x0100_0007, 0)[..40].to_vec()] {
            assert!(Library::parse(bytes).is_err());
        }
    }

    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    #[test]
    fn a_linux_library_is_stripped_and_needs_its_newest_symbol() {
        let folder = tempfile::tempdir().unwrap();
        let (source, built) = (folder.path().join("a.c"), folder.path().join("a.so"));
        // Of glibc 2.25, 2.3 and 2.2.5, which sort otherwise as text.
        let calls = "void getrandom(), __ctype_b_loc(), sync(); void f() { getrandom(); __ctype_b_loc(); sync(); }";
        fs::write(&source, calls).unwrap();
        let build = |options: &[&str]| {
            let mut cc = std::process::Command::new("cc");
            cc.args(["-shared", "-fPIC", "-o"]).args([&built, &source]).args(options);
            crate::process::output(&mut cc).unwrap();
            Library::read(&built).unwrap()
        };
        assert_eq!(build(&["-s"]).needs, "x86-64, glibc 2.25 or later");
        assert!(build(&["-s"]).is_stripped && !build(&[]).is_stripped);
    }
}
