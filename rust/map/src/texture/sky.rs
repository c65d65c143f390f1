//! Finds the six images of a skybox.

use super::SearchOptions;
use super::definitions::find_vmt;
use super::folders::Folders;
use crate::Warnings;
use crate::files::Finder;

/// The suffixes of the images that are seen along +X, -X, +Y, -Y, +Z and -Z. Every game has the same.
pub const SKY_SIDES: [&str; 6] = ["rt", "lf", "bk", "ft", "up", "dn"];
/// Where the games keep them: Quake 2 and Quake 3, Quake's ports and Half-Life, and Source.
const FOLDERS: [&str; 4] = ["", "env/", "gfx/env/", "skybox/"];

/// Returns the file of each of [`SKY_SIDES`], from the first place that has any of them.
pub fn find_sky(
    finder: &mut Finder,
    options: &SearchOptions,
    name: &str,
    warnings: &mut Warnings,
) -> [Option<String>; 6] {
    let (mut folders, extensions) = (Folders::new(finder, &options.folders, warnings), options.painted_extensions());
    // Source has a material for each side, and those may share an image.
    let of_materials = SKY_SIDES.map(|side| {
        let material = find_vmt(&mut folders, &format!("skybox/{name}{side}"), warnings)?;
        folders.image(material.paint.base.images.first()?, &extensions)
    });
    if of_materials.iter().any(Option::is_some) {
        return of_materials;
    }
    let stems = || [name.to_owned(), format!("{name}_")].into_iter();
    let has_any = |sides: &[Option<String>; 6]| sides.iter().any(Option::is_some);
    let direct = FOLDERS
        .iter()
        .flat_map(|folder| stems().map(move |stem| format!("{folder}{stem}")))
        .map(|stem| SKY_SIDES.map(|side| folders.image(&format!("{stem}{side}"), &extensions)))
        .find(has_any);
    let in_subfolders = |stem| SKY_SIDES.map(|side| folders.file_in_subfolders(&format!("{stem}{side}"), &extensions));
    direct.or_else(|| stems().map(in_subfolders).find(has_any)).unwrap_or_default()
}
