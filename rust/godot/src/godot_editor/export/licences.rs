//! The folder of licences that an export puts beside the game.

use hammerite_map::files;

use crate::files::on_disk;

/// In the addon's folder.
pub const FILES: [&str; 2] = ["LICENSE", "THIRD-PARTY-NOTICES.txt"];
/// Godot copies it under this name. Loose files would replace the game's own `LICENSE`, and on Windows Godot would
/// try to sign them.
const FOLDER: &str = "res://.godot/hammerite-licenses";

/// Returns the folder.
pub fn copy_to_folder(sources: &[String]) -> std::io::Result<&'static str> {
    std::fs::create_dir_all(on_disk(FOLDER))?;
    for source in sources {
        let bytes = std::fs::read(on_disk(source))?;
        std::fs::write(on_disk(&files::join(FOLDER, files::file_name(source))), bytes)?;
    }
    Ok(FOLDER)
}
