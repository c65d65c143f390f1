//! Builds for every platform on Linux, with Zig as the C compiler and the linker.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::package::library::ENTRY_SYMBOL;
use crate::package::platform::{self, LINUX, LINUX_ARM64, MACOS, WINDOWS};
use crate::{cache, files, process, repo};

/// The `rust-version` of the workspace. A standard library works only with the very compiler that built it.
const RUST: &str = "1.94.0";
const ZIG: &str = "0.15.2";
const ZIGBUILD: &str = "0.23.4";
/// The oldest that Godot's own builds run on. Steam's runtime has a newer one.
const GLIBC: &str = "2.28";
/// What the code is compiled for. Zig's linker still marks the library as needing macOS 13.
const OLDEST_MACOS: &str = "11.0";

pub struct Toolchain {
    folder: PathBuf,
}

fn install(folder: &Path) -> Result<()> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this needs Linux on x86-64");
    let micromamba = which::which("micromamba").ok().context(
        "micromamba is needed to fetch the compilers; install it as https://mamba.readthedocs.io describes, and put it on PATH",
    )?;
    eprintln!("Installing Rust {RUST} and Zig {ZIG} into {}, once", folder.display());
    let standard_libraries =
        [LINUX_ARM64.targets, MACOS.targets].concat().into_iter().map(|it| format!("rust-std-{it}"));
    let of_rust = standard_libraries.chain(["rust", "rust-src"].map(String::from)).map(|name| format!("{name}={RUST}"));
    let mut create = Command::new(micromamba);
    create.args(["create", "--yes", "--quiet", "--override-channels", "--channel=conda-forge", "--prefix"]).arg(folder);
    // The last two sign the library for macOS.
    process::output(create.args(of_rust).args(["python", "pip", "sigtool", "cctools_impl_osx-64"]))?;
    let mut pip = Command::new(folder.join("bin/python"));
    pip.args(["-m", "pip", "install", "--quiet", "--root-user-action=ignore"]);
    process::output(pip.args([format!("ziglang=={ZIG}"), format!("cargo-zigbuild=={ZIGBUILD}")])).map(drop)
}

/// `cargo xtask check-platforms`.
pub fn check() -> Result<()> {
    let toolchain = Toolchain::get()?;
    // The other targets each have the system of one of these, or of this machine, and the processor of another.
    let all = [&MACOS.targets[1..], WINDOWS.targets];
    for targets in all {
        process::output(toolchain.cargo("check", targets)?.arg("--package=hammerite"))?;
    }
    println!("The library compiles for {}", all.concat().join(", "));
    Ok(())
}

impl Toolchain {
    pub fn get() -> Result<Toolchain> {
        let folder = cache::folder(&format!("cross-{RUST}-{ZIG}-{ZIGBUILD}"), install);
        Ok(Toolchain { folder: folder.context("cannot install the cross compilers")? })
    }

    /// Cargo would build everything again if two compilers shared a folder.
    fn target_dir() -> Result<PathBuf> {
        Ok(repo::target_dir()?.join("cross"))
    }

    fn command(&self, program: &str) -> Result<Command> {
        let (bin, path) = (self.folder.join("bin"), env::var_os("PATH").unwrap_or_default());
        let mut command = Command::new(bin.join(program));
        command.env("PATH", env::join_paths([bin].into_iter().chain(env::split_paths(&path)))?);
        Ok(command)
    }

    /// Windows has to be alone among `targets`, since its standard library is built from source.
    pub fn cargo(&self, subcommand: &str, targets: &[&str]) -> Result<Command> {
        let mut command = self.command("cargo-zigbuild")?;
        command.arg(subcommand).arg("--locked").arg("--manifest-path").arg(repo::root().join("Cargo.toml"));
        command.env("CARGO", self.folder.join("bin/cargo")).env("RUSTC", self.folder.join("bin/rustc"));
        command.env("CARGO_TARGET_DIR", Self::target_dir()?).env_remove("LD_LIBRARY_PATH");
        // This allows `-Z`. It is set for every target, as Cargo builds the macros again whenever it changes.
        command.env("RUSTC_BOOTSTRAP", "1").env("MACOSX_DEPLOYMENT_TARGET", OLDEST_MACOS);
        for target in targets {
            let glibc = if target.contains("linux") { format!(".{GLIBC}") } else { String::new() };
            command.arg(format!("--target={target}{glibc}"));
        }
        command.args((targets == WINDOWS.targets).then_some("-Zbuild-std"));
        Ok(command)
    }

    /// Returns the release library of each platform.
    pub fn build_libraries(&self) -> Result<Vec<PathBuf>> {
        let folder = Self::target_dir()?;
        // cargo-zigbuild drops Rust's list of exports. The linker would then export more symbols than a DLL can hold.
        let exports = folder.join("exports.def");
        files::write(&exports, &format!("EXPORTS\n{ENTRY_SYMBOL}\n"))?;
        let mut windows = self.cargo("rustc", WINDOWS.targets)?;
        windows.args(["--package=hammerite", "--release", "--"]).arg(format!("-Clink-arg={}", exports.display()));
        process::output(&mut windows)?;
        let others = [LINUX.targets, LINUX_ARM64.targets, MACOS.targets].concat();
        process::output(self.cargo("zigbuild", &others)?.args(["--package=hammerite", "--release"]))?;
        let built = |platform: &platform::Platform, name: &str| -> Vec<PathBuf> {
            platform.targets.iter().map(|target| folder.join(target).join("release").join(name)).collect()
        };
        let universal = folder.join("libhammerite.dylib");
        self.join_and_sign(&built(&MACOS, "libhammerite.dylib"), &universal)?;
        let of_linux = [LINUX, LINUX_ARM64].map(|platform| built(&platform, "libhammerite.so")).concat();
        Ok([of_linux, built(&WINDOWS, "hammerite.dll"), vec![universal]].concat())
    }

    /// Zig signs only the slice for arm64.
    fn join_and_sign(&self, slices: &[PathBuf], universal: &Path) -> Result<()> {
        let tool = |name: &str| format!("x86_64-apple-darwin13.4.0-{name}");
        process::output(self.command(&tool("lipo"))?.arg("-create").args(slices).arg("-output").arg(universal))?;
        let mut codesign = self.command("codesign")?;
        codesign.env("CODESIGN_ALLOCATE", self.folder.join("bin").join(tool("codesign_allocate")));
        process::output(codesign.args(["--force", "--sign", "-"]).arg(universal)).map(drop)
    }

    /// Compiles C into an `.exe` or a `.dll`.
    pub fn compile_for_windows(&self, source: &str, program: &Path) -> Result<()> {
        let path = program.with_extension("c");
        files::write(&path, source)?;
        let mut zig = self.command("python")?;
        zig.args(["-m", "ziglang", "cc", "--target=x86_64-windows-gnu", "-ladvapi32"]);
        zig.args(program.extension().is_some_and(|extension| extension == "dll").then_some("-shared"));
        process::output(zig.arg("-o").args([program, &path])).map(drop)
    }
}
