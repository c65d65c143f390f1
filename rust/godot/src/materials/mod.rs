//! A level's textures: found, loaded and made into materials, each once. Nothing is written to disk.

mod appearance;
mod images;
mod inspect;
mod moving;
mod occlusion;
mod paint;
mod shader_source;
mod skybox;
mod styled;
mod variants;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;
use godot::classes::base_material_3d::TextureFilter;
use godot::classes::{AnimatedTexture, Material, ResourceLoader, Shader, Texture2D};
use godot::prelude::*;
use hammerite_map::files::Finder;
use hammerite_map::texture::{self, Found, Picture, Search, SearchOptions};
use hammerite_map::{Budget, Cost, Entity, FaceFlags, Message, TextureName, Warnings};
use hammerite_world::rules::{Draw, Rules};
use hammerite_world::{Decal, LiquidOpacities, MaterialKey, SkyName, TextureId, Textures};

use self::images::{Job, Loaded};
use self::inspect::InspectedMaterial;
use self::moving::MovingMaterials;
pub use self::occlusion::Occlusions;
pub use self::skybox::Skybox;
pub use self::styled::{Frames, Style};
use self::variants::Variants;
use crate::engine::scheduler::Scheduler;
use crate::trust::resources::ResourceFile;

#[derive(Clone, Default)]
pub struct MaterialOptions {
    pub search: SearchOptions,
    pub template: Option<Gd<Material>>,
    pub albedo_uniform: StringName,
    /// With `None`, the kind of image or the template chooses the filter.
    pub filter: Option<TextureFilter>,
    pub liquids_ripple: bool,
}

/// A texture that is to be looked for.
#[derive(Clone)]
struct Wanted {
    name: TextureName,
    usage: Usage,
    /// The file and the line that get a warning if it is missing.
    named_at: Option<(Arc<str>, u32)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Usage {
    Face(Draw),
    /// The alternate of a face's texture, which need not exist.
    Alternate(Draw),
    Decal,
}

impl Wanted {
    fn has_holes(&self, picture: &Picture) -> bool {
        match self.usage {
            Usage::Face(draw) | Usage::Alternate(draw) => draw == Draw::CutOut,
            Usage::Decal => matches!(picture, Picture::File(_)) || self.name.starts_with('{'),
        }
    }
}

/// The images and the material that were found for one texture name.
#[derive(Clone, Default)]
struct TextureAssets {
    name: String,
    /// The game's own material for this texture, if it has one.
    material: Option<InspectedMaterial>,
    albedo: Option<Gd<Texture2D>>,
    glow: Option<Gd<Texture2D>>,
    maps: Vec<(String, Gd<Texture2D>)>,
    is_paletted: bool,
    flags: Option<FaceFlags>,
}

#[derive(Clone, Default)]
pub struct MaterialLibrary {
    pub textures: Textures,
    options: MaterialOptions,
    template: Option<InspectedMaterial>,
    /// These are keyed by [`texture::key`], so that all the spellings of a name share one entry.
    assets_by_name: HashMap<String, Rc<TextureAssets>>,
    /// These are keyed by [`texture::key`] too. All missing textures share the empty key.
    materials: HashMap<(String, Draw, u8), Option<Gd<Material>>>,
    checker: Option<Gd<Texture2D>>,
    sky_shader: Option<Gd<Shader>>,
    /// A cache of the results of `surface`.
    surfaces: HashMap<MaterialKey, Option<(GString, Gd<Material>)>>,
    /// How each material looks to the baker.
    appearances: HashMap<InstanceId, hammerite_light::Material>,
    pixels: Arc<AtomicU64>,
    /// The textures that no face has, and that the next search is to look for too.
    wanted: Vec<Wanted>,
    /// The sky that was last looked for, and what was found of it.
    sky_name: Option<SkyName>,
    skybox: Option<Skybox>,
    sky_fog: Option<Color>,
    liquid_opacities: LiquidOpacities,
    variants: Variants,
    moving: MovingMaterials,
    /// By the texture's key, the order, and whether the image repeats.
    decal_materials: HashMap<(String, u8, bool), Gd<Material>>,
}

fn animate(frames: Vec<Gd<Texture2D>>, seconds: f32) -> Option<Gd<Texture2D>> {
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

impl TextureAssets {
    /// `loaded` yields the texture's frames, and then its maps.
    fn new(
        name: &str,
        found: &Found,
        loaded: &mut impl Iterator<Item = Option<Loaded>>,
        options: &MaterialOptions,
        warnings: &mut Warnings,
    ) -> Self {
        let frames: Vec<Loaded> = loaded.take(found.frames.len()).flatten().collect();
        let maps = found.maps.iter().filter_map(|(slot, _)| Some((slot.clone(), loaded.next()??.texture)));
        let material =
            found.material.as_ref().and_then(|path| load_material(path, !frames.is_empty(), options, warnings));
        // A frame with no fullbright texels gets a black image, to keep both animations in step.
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

    /// Returns the image that a map editor shows, which is the one that the mapper aligned the texture by.
    fn image(&self) -> Option<Gd<Texture2D>> {
        self.albedo.clone().or_else(|| self.material.as_ref()?.albedo())
    }

    /// A `.wal` is paletted too, but has flags.
    fn is_from_wad(&self) -> bool {
        self.is_paletted && self.flags.is_none()
    }
}

impl MaterialLibrary {
    pub fn new(options: MaterialOptions) -> Self {
        let template = options.template.clone().map(|template| InspectedMaterial::template(template, &options));
        Self { options, template, ..Self::default() }
    }

    fn want(&mut self, wanted: Wanted) {
        if !self.assets_by_name.contains_key(&texture::key(&wanted.name)) {
            self.wanted.push(wanted);
        }
    }

    /// Has the next search look for the alternates of a brush entity's textures, which must have been collected.
    pub fn want_alternates(&mut self, entity: &Entity) {
        for (name, _) in entity.textures().filter(|(name, _)| name.contains('+')) {
            let usage = Usage::Alternate(self.textures.infos[self.textures.id(name)].traits.draw);
            if let Some(name) = texture::alternate_name(name) {
                self.want(Wanted { name: name.into(), usage, named_at: None });
            }
        }
    }

    /// Has the next search look for the texture of an entity's decal.
    pub fn want_decal(&mut self, decal: &Decal, entity: &Entity) {
        let named_at = Some((entity.file.clone(), entity.line));
        self.want(Wanted { name: decal.texture.as_str().into(), usage: Usage::Decal, named_at });
    }

    /// Charges `budget` for what has been loaded so far, so that a running map cannot load more a little at a time.
    pub fn count_loaded(&self, budget: &mut Budget) {
        // The search reports a budget that is already spent.
        _ = budget.add(Cost::Textures, self.assets_by_name.len());
        _ = budget.reach(Cost::Pixels, self.pixels.load(Ordering::Relaxed));
    }

    pub fn has_wanted(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Looks for the drawn textures that have been collected since the last call, and for those that are wanted.
    pub async fn find_new(
        &mut self,
        finder: Finder<'static>,
        world: Option<Arc<Entity>>,
        rules: &Rules,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        let mut seen = HashSet::new();
        let drawn = self.textures.infos.iter().enumerate().filter(|(_, info)| info.first_drawn.is_some());
        let keys: Vec<(TextureId, String)> = drawn.map(|(id, info)| (id, texture::key(&info.name))).collect();
        let of_faces = keys.iter().filter(|(_, key)| !self.assets_by_name.contains_key(key)).map(|(id, _)| {
            let info = &self.textures.infos[*id];
            let named_at = info.first_drawn.clone().filter(|_| info.traits.draw != Draw::Sky);
            Wanted { name: info.name.clone(), usage: Usage::Face(info.traits.draw), named_at }
        });
        let new: Vec<_> =
            of_faces.chain(self.wanted.drain(..)).filter(|it| seen.insert(texture::key(&it.name))).collect();
        budget
            .add(Cost::Textures, new.len())
            .map_err(|text| Message::new(world.as_ref().map_or("", |it| &it.file), 0, text))?;
        if !new.is_empty() {
            self.load(&new, finder, world, budget, scheduler, warnings).await?;
        }
        for (id, key) in keys {
            let (Some(assets), info) = (self.assets_by_name.get(&key), &mut self.textures.infos[id]) else { continue };
            if let Some(size) = assets.image().map(|image| image.get_size()) {
                info.size = DVec2::new(size.x.into(), size.y.into()).max(DVec2::ONE);
            }
            if assets.is_from_wad() && !info.has_image {
                (info.traits, info.surface_type) =
                    (rules.traits_in_wad(&info.name), rules.surface_type(&info.name, true));
            }
            if let Some(own) = assets.material.as_ref().and_then(|it| it.surface_type.clone()) {
                info.surface_type = Some(own);
            }
            (info.flags, info.has_image) = (assets.flags, !assets.is_missing());
            info.see_through = assets.material.as_ref().or(self.template.as_ref()).is_some_and(|it| it.is_see_through);
        }
        Ok(())
    }

    async fn load(
        &mut self,
        new: &[Wanted],
        mut finder: Finder<'static>,
        world: Option<Arc<Entity>>,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        finder.budget = budget.clone();
        let (all, options) = (new.to_vec(), self.options.search.clone());
        let search = move || {
            let mut search = Search::new(&mut finder, &options, world.as_deref());
            let find = |wanted: &Wanted| match wanted.usage {
                Usage::Alternate(_) => search.find_optional(&wanted.name),
                _ => search.find(&wanted.name),
            };
            let found: Vec<Found> = all.iter().map(find).collect();
            let Search { warnings, missing_wads, .. } = search;
            finder.refusal.map_or(Ok((found, warnings, missing_wads, finder.budget)), Err)
        };
        let (found, own_warnings, missing_wads, spent) = scheduler.work(search).await?;
        *budget = spent;
        warnings.append(own_warnings);
        if let Some(template) = self.template.as_ref().filter(|_| self.assets_by_name.is_empty())
            && let Some(ambiguity) = template.ambiguity(&self.options)
        {
            let path = template.material.get_path().to_string();
            warnings.add(&path, 0, format!("the material_template gets no texture, as its shader {ambiguity}"));
        }

        let mipmaps = !matches!(self.options.filter, Some(TextureFilter::NEAREST | TextureFilter::LINEAR));
        let jobs = new.iter().zip(&found).flat_map(|(wanted, found)| {
            let frames =
                found.frames.iter().map(|picture| Job { picture: picture.clone(), cut_out: wanted.has_holes(picture) });
            frames
                .chain(found.maps.iter().map(|(_, path)| Job { picture: Picture::File(path.clone()), cut_out: false }))
        });
        let jobs: Vec<Job> = jobs.collect();
        images::count_pixels(&jobs, budget, scheduler).await?;
        let mut loaded =
            images::load(jobs, mipmaps, &self.pixels, scheduler, |message| warnings.push(message)).await.into_iter();

        let hint = match &missing_wads[..] {
            [] => String::new(),
            [first, ..] => format!(" (nor was the map's WAD {})", Message::quote(first)),
        };
        for (Wanted { name, named_at, .. }, found) in new.iter().zip(&found) {
            scheduler.yield_if_due().await;
            let assets = TextureAssets::new(name, found, &mut loaded, &self.options, warnings);
            if let Some((file, line)) = named_at.as_ref().filter(|_| assets.is_missing()) {
                warnings.add(file, *line, format!("the texture {} is missing{hint}", Message::quote(name)));
            }
            self.assets_by_name.insert(texture::key(name), Rc::new(assets));
        }
        Ok(())
    }

    /// Returns the image that a map editor would show for a texture that has been found.
    pub fn image(&self, name: &str) -> Option<Gd<Texture2D>> {
        self.assets_by_name.get(&texture::key(name))?.image()
    }

    /// Returns a surface's name and material, or `None` for sky with no image, which should not be drawn.
    pub fn surface(&mut self, style: MaterialKey) -> Option<(GString, Gd<Material>)> {
        if !self.surfaces.contains_key(&style) {
            let name = self.textures.infos.get(style.texture)?.name.clone();
            let surface = self.material(texture::key(&name), style).map(|it| (GString::from(&*name), it));
            self.surfaces.insert(style, surface);
        }
        self.surfaces.get(&style)?.clone()
    }

    /// `key` is that of the assets to make it of.
    fn material(&mut self, key: String, style: MaterialKey) -> Option<Gd<Material>> {
        let assets = self.assets_by_name.get(&key).filter(|assets| !assets.is_missing()).cloned();
        let key = (assets.as_ref().map_or_else(String::new, |_| key), style.draw, style.opacity);
        if !self.materials.contains_key(&key) {
            let material = self.make(&assets.unwrap_or_default(), style);
            self.materials.insert(key.clone(), material);
        }
        self.materials.get(&key)?.clone()
    }

    fn make(&mut self, assets: &TextureAssets, style: MaterialKey) -> Option<Gd<Material>> {
        if let Some(own) = &assets.material {
            return Some(own.material.clone());
        }
        if style.draw == Draw::Sky {
            let image = assets.albedo.as_ref()?;
            return Some(paint::sky(self.sky_shader.get_or_insert_with(paint::sky_shader), image, self.sky_fog));
        }
        let albedo = self.albedo_or_checker(assets)?;
        Some(paint::face(assets, &albedo, style, self.template.as_ref(), self.options.filter))
    }

    fn albedo_or_checker(&mut self, assets: &TextureAssets) -> Option<Gd<Texture2D>> {
        if assets.albedo.is_none() && self.checker.is_none() {
            self.checker = images::checker();
        }
        assets.albedo.clone().or_else(|| self.checker.clone())
    }
}
