//! What is done to an image before a material can use it.

use godot::classes::Image;
use godot::classes::image::{AlphaMode, Format};
use godot::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Treatment {
    Plain,
    CutOut,
    /// Its alpha says how much of its colour glows.
    GlowByAlpha,
    /// For an image whose holes are where it is opaque.
    InvertAlpha,
    /// For a normal map whose green points down.
    InvertGreen,
    /// Godot's materials have no specular map, so what shines most becomes the smoothest.
    SpecularToRoughness,
}

/// Converts the image to `format`, and has `change` work on its bytes.
fn edit(image: &mut Gd<Image>, format: Format, change: impl FnOnce(&mut [u8])) {
    image.clear_mipmaps();
    image.convert(format);
    let (mut bytes, size) = (image.get_data(), image.get_size());
    change(bytes.as_mut_slice());
    image.set_data(size.x, size.y, false, format, &bytes);
}

impl Treatment {
    /// Returns the image of what glows, if it makes one.
    pub(super) fn apply(self, image: &mut Gd<Image>) -> Option<Gd<Image>> {
        match self {
            Self::Plain => {}
            // Without this, filtering would bleed the colour of the holes into their edges.
            Self::CutOut => image.fix_alpha_edges(),
            Self::GlowByAlpha if image.detect_alpha() == AlphaMode::NONE => {}
            Self::GlowByAlpha => {
                let mut glow = image.duplicate_resource();
                glow.convert(Format::RGBA8);
                glow.premultiply_alpha();
                // What glows takes no light as well.
                edit(image, Format::RGBA8, |bytes| {
                    for [red, green, blue, alpha] in bytes.as_chunks_mut().0 {
                        for channel in [red, green, blue] {
                            *channel = (u16::from(*channel) * u16::from(!*alpha) / 255) as u8;
                        }
                        *alpha = u8::MAX;
                    }
                });
                return Some(glow);
            }
            Self::InvertAlpha => edit(image, Format::RGBA8, |bytes| {
                for [_, _, _, alpha] in bytes.as_chunks_mut().0 {
                    *alpha = !*alpha;
                }
            }),
            Self::InvertGreen => edit(image, Format::RGB8, |bytes| {
                for [_, green, _] in bytes.as_chunks_mut().0 {
                    *green = !*green;
                }
            }),
            Self::SpecularToRoughness => edit(image, Format::L8, |bytes| {
                for shine in bytes {
                    *shine = u8::MAX - *shine / 2 - *shine / 8;
                }
            }),
        }
        None
    }
}
