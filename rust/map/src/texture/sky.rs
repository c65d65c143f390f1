//! Finds the six images of a skybox.

use super::SearchOptions;
use super::folders::Folders;
use crate::files::Finder;

/// The suffixes of the images that are seen along +X, -X, +Y, -Y, +Z and -Z. Every game has the same.
pub const SKY_SIDES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];
/// Where the games keep them: Quake 2 and Quake 3, Quake's ports and Half-Life, and Source.
const FOLDERS: [&str; 5] = ["", "env/", "gfx/env/", "skybox/", "materials/skybox/"];

/// Returns the file of each of [`SKY_SIDES`], from the first place that has any of them.
pub fn find_sky(finder: &mut Finder, options: &SearchOptions, name: &str) -> [Option<String>; 6] {
    let mut folders = Folders::new(finder, &options.folders);
    let extensions: Vec<String> = options.image_extensions.iter().filter(|it| *it != "wal").cloned().collect();
    let stems = || [name.to_owned(), format!("{name}_")].into_iter();
    let has_any = |sides: &[Option<String>; 6]| sides.iter().any(Option::is_some);
    let direct = FOLDERS
        .iter()
        .flat_map(|folder| stems().map(move |stem| format!("{folder}{stem}")))
        .map(|stem| SKY_SIDES.map(|side| folders.file(&format!("{stem}{side}"), &extensions, |_| true)))
        .find(has_any);
    let in_subfolders = |stem| SKY_SIDES.map(|side| folders.file_in_subfolders(&format!("{stem}{side}"), &extensions));
    direct.or_else(|| stems().map(in_subfolders).find(has_any)).unwrap_or_default()
}
