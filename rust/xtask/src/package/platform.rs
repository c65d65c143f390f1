//! The platforms that the zip has libraries for.

pub struct Platform {
    pub name: &'static str,
    /// As in `hammerite.gdextension`.
    pub file: &'static str,
    /// Rust's names for it. A library for macOS holds two.
    pub targets: &'static [&'static str],
    /// What has been run with its library, for the zip's README.
    pub tested: &'static str,
}

pub const LINUX: Platform = Platform {
    name: "Linux on x86-64",
    file: "bin/libhammerite.so",
    targets: &["x86_64-unknown-linux-gnu"],
    tested: "Every test",
};
pub const LINUX_ARM64: Platform = Platform {
    name: "Linux on arm64",
    file: "bin/libhammerite.arm64.so",
    targets: &["aarch64-unknown-linux-gnu"],
    tested: "An exported game, under QEMU",
};
pub const WINDOWS: Platform = Platform {
    name: "Windows",
    file: "bin/hammerite.dll",
    targets: &["x86_64-pc-windows-gnu"],
    tested: "Loaded under Wine, but never in Godot",
};
pub const MACOS: Platform = Platform {
    name: "macOS",
    file: "bin/libhammerite.dylib",
    targets: &["x86_64-apple-darwin", "aarch64-apple-darwin"],
    tested: "Never run",
};
