//! A level's textures: found, loaded and made into materials, each once. Nothing is written to disk.

mod appearance;
mod assets;
mod images;
mod inspect;
mod moving;
mod occlusion;
mod paint;
mod shader_source;
mod skybox;
mod styled;
mod terrain;
mod treatment;
mod variants;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use glam::DVec2;
use godot::classes::base_material_3d::TextureFilter;
use godot::classes::{Material, Shader, Texture2D};
use godot::prelude::*;
use hammerite_map::files::Finder;
use hammerite_map::texture::{self, Definitions, Found, Picture, Search, SearchOptions};
use hammerite_map::{Budget, Cost, Entity, Message, TextureName, Warnings};
use hammerite_world::rules::{Draw, Rules};
use hammerite_world::{Decal, LiquidOpacities, MaterialKey, SkyName, Space, TextureId, Textures};

use self::assets::TextureAssets;
use self::images::Job;
use self::inspect::InspectedMaterial;
use self::moving::MovingMaterials;
pub use self::occlusion::Occlusions;
pub use self::skybox::Skybox;
pub use self::styled::{Frames, Style};
use self::terrain::{TerrainEntities, TerrainMaterials};
use self::variants::Variants;
use crate::engine::scheduler::Scheduler;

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

#[derive(Clone, Default)]
pub struct MaterialLibrary {
    pub textures: Textures,
    options: MaterialOptions,
    template: Option<InspectedMaterial>,
    definitions: Definitions,
    terrain_entities: TerrainEntities,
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

    /// Has the next search use the entity's index map, if it has one.
    pub fn note_terrain(&mut self, entity: &Arc<Entity>, space: Space) {
        self.terrain_entities.note(entity, space);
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
        mut finder: Finder<'static>,
        world: Option<Arc<Entity>>,
        rules: &Rules,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<(), Message> {
        if self.textures.has_undefined() {
            finder.budget = budget.clone();
            finder = self.define(finder, rules, scheduler, warnings).await?;
            *budget = finder.budget.clone();
        }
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
            info.has_second_image = match &assets.material {
                Some(own) => own.has_second_image(),
                None => assets.paint().is_some_and(|paint| paint.second_image.is_some()),
            };
            info.see_through = match &assets.material {
                Some(own) => own.is_see_through,
                None => assets.blend.is_see_through() || self.template.as_ref().is_some_and(|it| it.is_see_through),
            };
        }
        self.terrain_entities = TerrainEntities::default();
        Ok(())
    }

    /// Reads the shaders and the materials of the new textures, since those say which are drawn.
    async fn define(
        &mut self,
        mut finder: Finder<'static>,
        rules: &Rules,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<Finder<'static>, Message> {
        let (mut textures, definitions) = (self.textures.clone(), std::mem::take(&mut self.definitions));
        let (options, rules) = (self.options.search.clone(), rules.clone());
        let define = move || {
            let mut search = Search::new(&mut finder, &options, None);
            search.definitions = definitions;
            textures.define_new(&rules, |name| search.definition(name));
            let Search { definitions, warnings, .. } = search;
            finder.refusal.take().map_or(Ok((textures, definitions, warnings, finder)), Err)
        };
        let (textures, definitions, own_warnings, finder) = scheduler.work(define).await?;
        (self.textures, self.definitions) = (textures, definitions);
        warnings.append(own_warnings);
        Ok(finder)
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
        let (definitions, terrain_entities) = (self.definitions.clone(), self.terrain_entities.clone());
        let search = move || {
            let mut search = Search::new(&mut finder, &options, world.as_deref());
            search.definitions = definitions;
            let find = |Wanted { name, usage, .. }: &Wanted| {
                let is_terrain = search.definition(name).is_some_and(|it| it.surface.is_indexed);
                match (usage, is_terrain.then(|| terrain_entities.with_texture(name)).flatten()) {
                    (Usage::Alternate(_), _) => search.find_optional(name),
                    (_, Some(entity)) => search.find_terrain(name, entity),
                    _ => search.find(name),
                }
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
        let jobs = new.iter().zip(&found).flat_map(|(wanted, found)| assets::jobs(found, |it| wanted.has_holes(it)));
        let jobs: Vec<Job> = jobs.collect();
        images::count_pixels(&jobs, budget, scheduler).await?;
        let mut loaded =
            images::load(jobs, mipmaps, &self.pixels, scheduler, |message| warnings.push(message)).await.into_iter();

        let hint = match &missing_wads[..] {
            [] => String::new(),
            [first, ..] => format!(" (nor was the map's WAD {})", Message::quote(first)),
        };
        let mut terrain_materials = TerrainMaterials::default();
        for (Wanted { name, named_at, .. }, found) in new.iter().zip(&found) {
            scheduler.yield_if_due().await;
            let mut assets = TextureAssets::new(name, found, &mut loaded, &self.options, warnings);
            if let Some(terrain) = &found.terrain {
                assets.terrain = terrain_materials.get(&self.terrain_entities, terrain, &assets, budget)?;
            }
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
        if let Some(terrain) = &assets.terrain {
            return Some(terrain.clone());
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
