//! The images and the material that were found for one texture name.

use std::sync::Arc;

use godot::classes::{AnimatedTexture, Material, ResourceLoader, Texture2D};
use godot::prelude::*;
use hammerite_map::files::{self, archive};
use hammerite_map::material::{Blend, Definition, Paint};
use hammerite_map::texture::{Found, Picture, slot};
use hammerite_map::{FaceFlags, Warnings};

use super::MaterialOptions;
use super::images::{self, Job, Loaded, Treatment};
use super::inspect::InspectedMaterial;
use crate::trust::resources::ResourceFile;

#[derive(Clone, Default)]
pub(super) struct TextureAssets {
    pub name: String,
    /// The game's own material for this texture, if it has one.
    pub material: Option<InspectedMaterial>,
    pub albedo: Option<Gd<Texture2D>>,
    /// The albedo's texels that glow.
    pub glow: Option<Gd<Texture2D>>,
    /// By slot.
    pub maps: Vec<(String, Gd<Texture2D>)>,
    pub is_paletted: bool,
    /// Whether it comes from another game, whose compiler takes no light from an image that glows.
    pub is_of_other_game: bool,
    pub flags: Option<FaceFlags>,
    pub definition: Option<Arc<Definition>>,
    pub blend: Blend,
    /// The material of Quake 3's terrain.
    pub terrain: Option<Gd<Material>>,
}

pub(super) fn animate(frames: Vec<Gd<Texture2D>>, seconds: f32) -> Option<Gd<Texture2D>> {
    if frames.len() < 2 {
        return frames.into_iter().next();
    }
    let mut animated = AnimatedTexture::new_gd();
    let frames = &frames[..frames.len().min(AnimatedTexture::MAX_FRAMES as usize)];
    animated.set_frames(frames.len() as i32);
    for (index, frame) in frames.iter().enumerate() {
        animated.set_frame_texture(index as i32, frame);
        animated.set_frame_duration(index as i32, seconds);
    }
    Some(animated.upcast())
}

/// Loads the game's own material for a texture.
fn load_material(
    path: &str,
    has_image: bool,
    options: &MaterialOptions,
    warnings: &mut Warnings,
) -> Option<InspectedMaterial> {
    // A resource that cannot be a material is not loaded at all, because that would run its scripts.
    let file = ResourceFile::at(path);
    let may_be_material = !file.is_script() && (file.is_a("Material") || !file.states_its_class());
    let resource = if may_be_material { ResourceLoader::singleton().load(path) } else { None };
    let material = resource.and_then(|resource| resource.try_cast().ok());
    if material.is_none() {
        warnings.add(path, 0, "is named like a texture, but is not a material");
    }
    let inspected = InspectedMaterial::finished(material?, options);
    // An image beside the material gives the size, whatever the shader holds.
    if let Some(ambiguity) = inspected.ambiguity(options).filter(|_| !has_image) {
        warnings.add(path, 0, format!("its size is not known, as its shader {ambiguity}"));
    }
    Some(inspected)
}

/// Returns the images to load for a texture: its frames, and then its maps.
pub(super) fn jobs(found: &Found, has_holes: impl Fn(&Picture) -> bool) -> Vec<Job> {
    let paint = found.definition.as_ref().map(|definition| &definition.paint);
    let of_frame = |picture: &Picture| match paint {
        Some(Paint { is_alpha_inverted: true, .. }) => Treatment::InvertAlpha,
        _ if has_holes(picture) => Treatment::CutOut,
        Some(Paint { is_self_lit: true, .. }) => Treatment::GlowByAlpha,
        _ => Treatment::Plain,
    };
    let frames = found.frames.iter().map(|picture| Job { picture: picture.clone(), treatment: of_frame(picture) });
    let maps = found.maps.iter().map(|(slot, path)| {
        let picture = Picture::File(path.clone());
        let treatment = match slot.as_str() {
            slot::NORMAL if paint.is_some_and(|paint| paint.is_green_down == Some(true)) => Treatment::InvertGreen,
            slot::SPECULAR => Treatment::SpecularToRoughness,
            // These are mostly the first frame again, which is then loaded only once.
            slot::EDITOR | slot::LIGHT => of_frame(&picture),
            _ => Treatment::Plain,
        };
        Job { picture, treatment }
    });
    frames.chain(maps).collect()
}

/// Makes one animation of the images that follow each other in the slot of the glow.
fn animate_glow(mut maps: Vec<(String, Gd<Texture2D>)>, paint: Option<&Paint>) -> Vec<(String, Gd<Texture2D>)> {
    let frames = maps.extract_if(.., |(slot, _)| slot == slot::EMISSION).map(|(_, image)| image).collect();
    let glow = animate(frames, paint.map_or(0.0, |paint| paint.glow.frame_seconds));
    maps.extend(glow.map(|glow| (slot::EMISSION.to_owned(), glow)));
    maps
}

impl TextureAssets {
    /// `loaded` yields the result of each of the texture's [`jobs`].
    pub fn new(
        name: &str,
        found: &Found,
        loaded: &mut impl Iterator<Item = Option<Loaded>>,
        options: &MaterialOptions,
        warnings: &mut Warnings,
    ) -> Self {
        let frames: Vec<Loaded> = loaded.take(found.frames.len()).flatten().collect();
        let maps = found.maps.iter().filter_map(|(slot, _)| Some((slot.clone(), loaded.next()??.texture))).collect();
        let material =
            found.material.as_ref().and_then(|path| load_material(path, !frames.is_empty(), options, warnings));
        // A frame with no fullbright texels gets a black image, to keep both animations in step.
        let glows = frames.iter().any(|frame| frame.glow.is_some());
        let glow_frames = frames.iter().filter(|_| glows).filter_map(|it| it.glow.clone().or_else(|| images::grey(0)));
        let glow = animate(glow_frames.collect(), found.frame_seconds);
        let paint = found.definition.as_ref().map(|definition| &definition.paint);
        let file = if let Some(Picture::File(path)) = found.frames.first() { path.as_str() } else { "" };
        let (blend, albedo) = match paint {
            Some(paint) if paint.is_plain => (paint.blend, images::grey(u8::MAX)),
            // Such an image has no alpha to blend by.
            Some(Paint { blend: Blend::Mix, tint, .. }) if tint.w == 1.0 && files::extension(file) == "jpg" => {
                (Blend::Opaque, None)
            }
            _ => (paint.map(|paint| paint.blend).unwrap_or_default(), None),
        };
        Self {
            name: name.to_owned(),
            material,
            glow,
            maps: animate_glow(maps, paint),
            albedo: albedo.or_else(|| animate(frames.into_iter().map(|it| it.texture).collect(), found.frame_seconds)),
            is_paletted: matches!(found.frames.first(), Some(Picture::Indexed(_))),
            is_of_other_game: paint.is_some() || archive::holds(file),
            flags: found.flags,
            definition: found.definition.clone(),
            blend,
            terrain: None,
        }
    }

    pub fn is_missing(&self) -> bool {
        self.material.is_none() && self.albedo.is_none()
    }

    pub fn map(&self, slot: &str) -> Option<Gd<Texture2D>> {
        self.maps.iter().find(|(own, _)| own == slot).map(|(_, image)| image.clone())
    }

    /// What its definition says of its look, unless the game's own material takes the place of that.
    pub fn paint(&self) -> Option<&Paint> {
        self.definition.as_ref().filter(|_| self.material.is_none()).map(|definition| &definition.paint)
    }

    /// Returns the image that a map editor shows, which is the one that the mapper aligned the texture by.
    pub fn image(&self) -> Option<Gd<Texture2D>> {
        self.map(slot::EDITOR).or_else(|| self.albedo.clone()).or_else(|| self.material.as_ref()?.albedo())
    }

    /// A `.wal` is paletted too, but has flags.
    pub fn is_from_wad(&self) -> bool {
        self.is_paletted && self.flags.is_none() && self.definition.is_none()
    }
}
