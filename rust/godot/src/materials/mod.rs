//! A level's textures: found, loaded and made into materials, each once. Nothing is written to disk.

mod appearance;
mod images;
mod inspect;
mod paint;
mod shader_source;

use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use glam::DVec2;
use godot::classes::base_material_3d::TextureFilter;
use godot::classes::{AnimatedTexture, Material, ResourceLoader, Shader, Texture2D};
use godot::prelude::*;
use hammerite_map::files::Finder;
use hammerite_map::texture::{self, Found, Picture, Search, SearchOptions};
use hammerite_map::{Budget, Cost, Entity, FaceFlags, Message, Warnings};
use hammerite_world::rules::{Draw, Rules};
use hammerite_world::{Style, TextureId, Textures};

use self::images::{Job, Loaded};
use self::inspect::Inspected;
use crate::pace::Pace;

#[derive(Clone, Default)]
pub struct MaterialOptions {
    pub search: SearchOptions,
    pub template: Option<Gd<Material>>,
    pub albedo_uniform: StringName,
    /// `None` leaves it to the kind of image, or to the template.
    pub filter: Option<TextureFilter>,
}

/// What was found for a texture's name.
#[derive(Default)]
struct Artwork {
    name: String,
    /// The game's own.
    material: Option<Inspected>,
    albedo: Option<Gd<Texture2D>>,
    glow: Option<Gd<Texture2D>>,
    maps: Vec<(String, Gd<Texture2D>)>,
    is_paletted: bool,
    flags: Option<FaceFlags>,
}

#[derive(Clone, Default)]
pub struct Library {
    pub textures: Textures,
    options: MaterialOptions,
    template: Option<Inspected>,
    /// By a name's key, so that its spellings share one.
    artworks: HashMap<String, Rc<Artwork>>,
    /// By the name's key; missing textures share the empty one.
    materials: HashMap<(String, Draw, u8), Option<Gd<Material>>>,
    checker: Option<Gd<Texture2D>>,
    sky_shader: Option<Gd<Shader>>,
    /// What `surface` has answered.
    surfaces: HashMap<Style, Option<(GString, Gd<Material>)>>,
    pixels: Arc<AtomicU64>,
}

fn animate(frames: Vec<Gd<Texture2D>>, seconds: f32) -> Option<Gd<Texture2D>> {
    if frames.len() < 2 {
        return frames.into_iter().next();
    }
    let mut animated = AnimatedTexture::new_gd();
    let frames = &frames[..frames.len().min(AnimatedTexture::MAX_FRAMES as usize)];
    animated.set_frames(frames.len() as i32);
    for (place, frame) in frames.iter().enumerate() {
        animated.set_frame_texture(place as i32, frame);
        animated.set_frame_duration(place as i32, seconds);
    }
    Some(animated.upcast())
}

impl Artwork {
    /// `loaded` gives its frames, then its maps.
    fn new(
        name: &str,
        found: &Found,
        loaded: &mut impl Iterator<Item = Option<Loaded>>,
        options: &MaterialOptions,
        warnings: &mut Warnings,
    ) -> Self {
        let frames: Vec<Loaded> = loaded.take(found.frames.len()).flatten().collect();
        let maps = found.maps.iter().filter_map(|(slot, _)| Some((slot.clone(), loaded.next()??.texture)));
        let material = found.material.as_ref().and_then(|path| {
            // Any other resource is not loaded at all, as that would run its scripts.
            let file = crate::resources::ResourceFile::at(path);
            let may_be_material = !file.is_script() && (file.is_a("Material") || !file.states_its_class());
            let resource = if may_be_material { ResourceLoader::singleton().load(path) } else { None };
            let material = resource.and_then(|resource| resource.try_cast().ok());
            if material.is_none() {
                warnings.add(path, 0, "is named like a texture, but is not a material");
            }
            let inspected = Inspected::finished(material?, options);
            // An image beside the material gives the size, whatever the shader holds.
            if let Some(ambiguity) = inspected.ambiguity(options).filter(|_| frames.is_empty()) {
                warnings.add(path, 0, format!("its size is not known, as its shader {ambiguity}"));
            }
            Some(inspected)
        });
        // A frame with nothing that glows still takes its turn.
        let glows = frames.iter().any(|frame| frame.glow.is_some());
        let glow_frames = frames.iter().filter(|_| glows).filter_map(|frame| frame.glow.clone().or_else(images::black));
        Self {
            name: name.to_owned(),
            material,
            glow: animate(glow_frames.collect(), found.frame_seconds),
            maps: maps.collect(),
            albedo: animate(frames.into_iter().map(|frame| frame.texture).collect(), found.frame_seconds),
            is_paletted: matches!(found.frames.first(), Some(Picture::Indexed(_))),
            flags: found.flags,
        }
    }

    fn is_missing(&self) -> bool {
        self.material.is_none() && self.albedo.is_none()
    }

    /// What a map editor shows for it, and so what the mapper laid it out by.
    fn image(&self) -> Option<Gd<Texture2D>> {
        self.albedo.clone().or_else(|| self.material.as_ref()?.albedo())
    }

    /// A `.wal` is paletted too, but has flags.
    fn is_from_wad(&self) -> bool {
        self.is_paletted && self.flags.is_none()
    }
}

impl Library {
    pub fn new(options: MaterialOptions) -> Self {
        let template = options.template.clone().map(|template| Inspected::template(template, &options));
        Self { options, template, ..Self::default() }
    }

    /// Looks for the drawn textures that have been collected since the last call.
    pub async fn find_new(
        &mut self,
        finder: Finder<'static>,
        world: Option<Arc<Entity>>,
        rules: &Rules,
        budget: &mut Budget,
        pace: &Pace,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        let mut seen = std::collections::HashSet::new();
        let drawn = self.textures.infos.iter().enumerate().filter(|(_, info)| info.first_drawn.is_some());
        let keys: Vec<(TextureId, String)> = drawn.map(|(id, info)| (id, texture::key(&info.name))).collect();
        let new: Vec<_> = keys.iter().filter(|(_, key)| !self.artworks.contains_key(key) && seen.insert(key)).collect();
        budget
            .add(Cost::Textures, new.len())
            .map_err(|text| Message::new(world.as_ref().map_or("", |it| &it.file), 0, text))?;
        if !new.is_empty() {
            self.load(&new, finder, world, budget, pace, warnings).await?;
        }
        for (id, key) in keys {
            let (Some(artwork), info) = (self.artworks.get(&key), &mut self.textures.infos[id]) else { continue };
            if let Some(size) = artwork.image().map(|image| image.get_size()) {
                info.size = DVec2::new(size.x.into(), size.y.into()).max(DVec2::ONE);
            }
            if artwork.is_from_wad() && !info.has_image {
                info.traits = rules.traits_in_wad(&info.name);
            }
            (info.flags, info.has_image) = (artwork.flags, !artwork.is_missing());
            info.see_through = artwork.material.as_ref().or(self.template.as_ref()).is_some_and(|it| it.is_see_through);
        }
        Ok(())
    }

    async fn load(
        &mut self,
        new: &[&(TextureId, String)],
        mut finder: Finder<'static>,
        world: Option<Arc<Entity>>,
        budget: &mut Budget,
        pace: &Pace,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        finder.budget = budget.clone();
        let infos = || new.iter().map(|(id, _)| &self.textures.infos[*id]);
        let (names, options): (Vec<_>, _) =
            (infos().map(|info| info.name.clone()).collect(), self.options.search.clone());
        let search = move || {
            let mut search = Search::new(&mut finder, &options, world.as_deref());
            let found: Vec<Found> = names.iter().map(|name| search.find(name)).collect();
            let Search { warnings, lost_wads, .. } = search;
            finder.refusal.map_or(Ok((found, warnings, lost_wads, finder.budget)), Err)
        };
        let (found, own_warnings, lost_wads, spent) = pace.work(search).await?;
        *budget = spent;
        warnings.append(own_warnings);
        if let Some(template) = self.template.as_ref().filter(|_| self.artworks.is_empty())
            && let Some(ambiguity) = template.ambiguity(&self.options)
        {
            let path = template.material.get_path().to_string();
            warnings.add(&path, 0, format!("the material_template gets no texture, as its shader {ambiguity}"));
        }

        let mipmaps = !matches!(self.options.filter, Some(TextureFilter::NEAREST | TextureFilter::LINEAR));
        let jobs = infos().zip(&found).flat_map(|(info, found)| {
            let frames = found
                .frames
                .iter()
                .map(|picture| Job { picture: picture.clone(), cut_out: info.traits.draw == Draw::CutOut });
            frames
                .chain(found.maps.iter().map(|(_, path)| Job { picture: Picture::File(path.clone()), cut_out: false }))
        });
        let jobs: Vec<Job> = jobs.collect();
        images::count_pixels(&jobs, budget, pace).await?;
        let mut loaded =
            images::load(jobs, mipmaps, &self.pixels, pace, |message| warnings.push(message)).await.into_iter();

        let hint = match &lost_wads[..] {
            [] => String::new(),
            [first, ..] => format!(" (nor was the map's WAD {})", Message::quote(first)),
        };
        for ((info, found), (_, key)) in infos().zip(&found).zip(new) {
            pace.breathe().await;
            let artwork = Artwork::new(&info.name, found, &mut loaded, &self.options, warnings);
            if let Some((file, line)) =
                info.first_drawn.as_ref().filter(|_| artwork.is_missing() && info.traits.draw != Draw::Sky)
            {
                warnings.add(file, *line, format!("the texture {} is missing{hint}", Message::quote(&info.name)));
            }
            self.artworks.insert(key.clone(), Rc::new(artwork));
        }
        Ok(())
    }

    /// What a map editor would show for a texture that has been found.
    pub fn image(&self, name: &str) -> Option<Gd<Texture2D>> {
        self.artworks.get(&texture::key(name))?.image()
    }

    /// Its name and its material. `None` for one that is better left out: sky with no image.
    pub fn surface(&mut self, style: Style) -> Option<(GString, Gd<Material>)> {
        if !self.surfaces.contains_key(&style) {
            let surface = self.material(style).map(|it| (GString::from(&*self.textures.infos[style.texture].name), it));
            self.surfaces.insert(style, surface);
        }
        self.surfaces.get(&style)?.clone()
    }

    fn material(&mut self, style: Style) -> Option<Gd<Material>> {
        let key = texture::key(&self.textures.infos.get(style.texture)?.name);
        let artwork = self.artworks.get(&key).filter(|artwork| !artwork.is_missing()).cloned();
        let key = (artwork.as_ref().map_or_else(String::new, |_| key), style.draw, style.opacity);
        if !self.materials.contains_key(&key) {
            let material = self.make(&artwork.unwrap_or_default(), style);
            self.materials.insert(key.clone(), material);
        }
        self.materials.get(&key)?.clone()
    }

    fn make(&mut self, artwork: &Artwork, style: Style) -> Option<Gd<Material>> {
        if let Some(own) = &artwork.material {
            return Some(own.material.clone());
        }
        if style.draw == Draw::Sky {
            let image = artwork.albedo.as_ref()?;
            return Some(paint::sky(self.sky_shader.get_or_insert_with(paint::sky_shader), image));
        }
        if artwork.albedo.is_none() && self.checker.is_none() {
            self.checker = images::checker();
        }
        let albedo = artwork.albedo.as_ref().or(self.checker.as_ref())?;
        Some(paint::material(artwork, albedo, style, self.template.as_ref(), self.options.filter))
    }
}
