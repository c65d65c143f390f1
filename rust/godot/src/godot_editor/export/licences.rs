//! The folder of licences that an export puts beside the game.

use hammerite_map::files;

use crate::disk::on_disk;

/// These files are in the addon's folder.
pub const FILES: [&str; 2] = ["LICENSE", "THIRD-PARTY-NOTICES.txt"];
/// Godot copies the folder under this name. Loose files would replace the game's own `LICENSE`, and on Windows Godot
/// would try to sign them.
const FOLDER: &str = "res://.godot/hammerite-licenses";

/// Copies the licences into one folder, and returns that folder.
pub fn copy_to_folder(sources: &[String]) -> std::io::Result<&'static str> {
    std::fs::create_dir_all(on_disk(FOLDER))?;
    for source in sources {
        let bytes = std::fs::read(on_disk(source))?;
        std::fs::write(on_disk(&files::join(FOLDER, files::file_name(source))), bytes)?;
    }
    Ok(FOLDER)
}
