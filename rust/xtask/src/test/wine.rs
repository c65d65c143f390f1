//! What can be run of the build for Windows on Linux. There is no Godot for Windows here, so it is all without one.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Pass, Suite, Tally, cargo};
use crate::cross::Toolchain;
use crate::package::FOLDER;
use crate::package::library::ENTRY_SYMBOL;
use crate::package::platform::WINDOWS;
use crate::process;
use crate::project::Scratch;

/// Loads a DLL and finds a symbol in it, as Godot does.
const LOADER: &str = r#"#include <stdio.h>
#include <windows.h>

int main(int count, char **arguments) {
    HMODULE library = LoadLibraryA(arguments[1]);
    if (!library || !GetProcAddress(library, arguments[2])) {
        fprintf(stderr, "Windows error %lu\n", GetLastError());
        return 1;
    }
    return 0;
}
"#;

/// Rust takes its random numbers from this function of Windows 10, which Debian 12's Wine lacks. A Wine that has the
/// function finds its own first.
const PROCESS_PRNG: &str = r#"#include <windows.h>

BOOLEAN NTAPI SystemFunction036(PVOID bytes, ULONG count);

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) {
    return SystemFunction036(bytes, count);
}
"#;

fn find_wine() -> Result<PathBuf> {
    // Debian keeps the program off PATH unless 32-bit Wine is installed too.
    let found = ["wine", "wine64", "/usr/lib/wine/wine64"].into_iter().find_map(|name| which::which(name).ok());
    found.context("Wine is needed; on Debian, install the package wine64")
}

pub fn run(suite: &Suite, zip: &Path) -> Result<Tally> {
    let (wine, toolchain, scratch) = (find_wine()?, Toolchain::get()?, Scratch::new()?);
    let confine = |command: &mut Command| {
        command.env("WINEPREFIX", scratch.beside("wine")).env("WINEDEBUG", "-all").env("LC_ALL", "C.UTF-8");
        command.env("WINEPATH", scratch.beside("dlls"));
    };
    toolchain.compile_for_windows(PROCESS_PRNG, &scratch.beside("dlls/bcryptprimitives.dll"))?;
    scratch.unzip(zip)?;
    let (dll, loader) = (scratch.project().join(FOLDER).join(WINDOWS.file), scratch.beside("load.exe"));
    ensure!(dll.exists(), "the zip has no library for Windows");
    toolchain.compile_for_windows(LOADER, &loader)?;
    let mut load = Command::new(&wine);
    confine(load.arg(loader).arg(dll).arg(ENTRY_SYMBOL));
    process::output(&mut load).context("the DLL does not load")?;
    Pass::Wine.print("ok      the DLL loads, and has its entry symbol");

    let mut test = toolchain.cargo("test", WINDOWS.targets)?;
    test.args(["--workspace", "--exclude=hammerite", "--exclude=xtask"]);
    confine(test.env("CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER", &wine));
    let mut tally = cargo::run_tests(suite, Pass::Wine, test)?;
    tally.passed += 1;
    Ok(tally)
}
