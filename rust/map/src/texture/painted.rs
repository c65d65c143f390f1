//! Finds the images that a Quake 3 shader or a Source material names.

use super::folders::Folders;
use super::{Found, Picture, SearchOptions, slot, without_extension};
use crate::material::Visibility;
use crate::{Message, Warnings};

/// What DarkPlaces adds to the name of an image for that of its specular map.
pub const GLOSS: &str = "_gloss";

/// Finds the frames, and returns the name that the first was found by.
pub fn find_base(folders: &mut Folders, options: &SearchOptions, name: &str, found: &mut Found) -> Option<String> {
    let (paint, extensions) = (&found.definition.as_ref()?.paint, options.painted_extensions());
    // A material whose images are missing may still have one of its own name.
    let own = [name.to_owned()];
    let names = [&paint.base.images[..], &own].into_iter().filter(|_| !paint.is_plain);
    for names in names {
        found.frames = names.iter().filter_map(|name| folders.image(name, &extensions)).map(Picture::File).collect();
        if !found.frames.is_empty() {
            found.frame_seconds = paint.base.frame_seconds;
            return names.first().map(|name| without_extension(name).to_owned());
        }
    }
    None
}

/// Finds the other images. A texture that has no frames yet gets the editor's image.
pub fn find_others(
    folders: &mut Folders,
    options: &SearchOptions,
    name: &str,
    found: &mut Found,
    warnings: &mut Warnings,
) {
    let Some(definition) = found.definition.clone() else { return };
    let (paint, extensions) = (&definition.paint, options.painted_extensions());
    let mut image = |name: &String| folders.image(name, &extensions);
    // The editors take the image of the shader's name if it names none. Hammer always takes the base.
    let is_shader = definition.files.first().is_some_and(|file| crate::files::extension(file) == "shader");
    let editor =
        paint.editor_image.as_ref().and_then(&mut image).or_else(|| image(&name.to_owned()).filter(|_| is_shader));
    let mut warn = |image: &String| {
        let file = definition.files.first().map_or("", String::as_str);
        warnings.add(file, definition.line, format!("the image {} is missing", Message::quote(image)));
    };
    if found.frames.is_empty() && !paint.is_plain {
        paint.base.images.first().inspect(|image| warn(image));
        // Sky needs some image to be drawn, in whose place it shows its box.
        let of_sky = definition.skybox.as_ref().filter(|_| definition.surface.visibility == Visibility::Sky);
        let path = editor.clone().or_else(|| image(&format!("{}_up", of_sky?)));
        found.frames.extend(path.map(Picture::File));
    }
    let light = definition.light.image.as_ref().filter(|_| definition.light.gives_light());
    let named = [
        (slot::NORMAL, paint.normal_map.as_slice()),
        (slot::SPECULAR, paint.specular_map.as_slice()),
        (slot::SECOND, paint.second_image.as_slice()),
        (slot::EMISSION, &paint.glow.images),
        (slot::LIGHT, light.map_or(&[][..], std::slice::from_ref)),
    ];
    for (slot, names) in named {
        for name in names {
            match image(name) {
                Some(path) => found.maps.push((slot.to_owned(), path)),
                // The editor's image stands in for that one, as it does in q3map2.
                None if slot == slot::LIGHT => {}
                None => warn(name),
            }
        }
    }
    found.maps.extend(editor.map(|path| (slot::EDITOR.to_owned(), path)));
}
