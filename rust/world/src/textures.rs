use std::sync::Arc;

use glam::DVec2;
use hammerite_map::material::Definition;
use hammerite_map::texture::MISSING_SIZE;
use hammerite_map::{Entity, FaceFlags, TextureName};
use rustc_hash::FxHashMap;

use crate::rules::{Draw, Rules, Traits};

/// An index into [`Textures::infos`].
pub type TextureId = usize;

#[derive(Clone, Debug)]
pub struct TextureInfo {
    pub name: TextureName,
    pub traits: Traits,
    /// What it is made of, such as `metal`, if a rule or its material says so.
    pub surface_type: Option<Arc<str>>,
    /// Texels.
    pub size: DVec2,
    /// The default flags from a `.wal`, for faces that have none of their own.
    pub flags: Option<FaceFlags>,
    /// Whether its material may show what is behind it.
    pub see_through: bool,
    /// Whether its material mixes two images by the blend of terrain, which any other face then has as 0.
    pub has_second_image: bool,
    /// Whether an image or a material was found for it.
    pub has_image: bool,
    /// The file and line of its first use in something drawn.
    pub first_drawn: Option<(Arc<str>, u32)>,
    /// The same, even if its traits say that it is not drawn. Its definition may change those.
    first_in_drawn_entity: Option<(Arc<str>, u32)>,
    /// Its Quake 3 shader or Source material.
    pub definition: Option<Arc<Definition>>,
}

/// The textures of a build. The caller finds their images, and fills in the fields that depend on them.
#[derive(Clone, Debug)]
pub struct Textures {
    ids: FxHashMap<TextureName, TextureId>,
    pub infos: Vec<TextureInfo>,
    /// How many of them have been given to [`Self::define_new`].
    defined: usize,
}

impl Default for Textures {
    /// The first entry is the fallback for any name that was not collected.
    fn default() -> Self {
        Self { ids: FxHashMap::default(), infos: vec![TextureInfo::new("".into(), Traits::default())], defined: 1 }
    }
}

impl TextureInfo {
    fn new(name: TextureName, traits: Traits) -> Self {
        Self {
            name,
            traits,
            surface_type: None,
            size: DVec2::splat(MISSING_SIZE.into()),
            flags: None,
            see_through: false,
            has_second_image: false,
            has_image: false,
            first_drawn: None,
            first_in_drawn_entity: None,
            definition: None,
        }
    }

    fn update_first_drawn(&mut self) {
        let is_drawn = !matches!(self.traits.draw, Draw::Hidden | Draw::ShadowOnly);
        self.first_drawn = self.first_in_drawn_entity.clone().filter(|_| is_drawn);
    }
}

impl Textures {
    /// Adds the textures of `entity`. `drawn` tells whether the entity is drawn at all.
    pub fn collect(&mut self, entity: &Entity, drawn: bool, rules: &Rules) {
        self.collect_new(entity, None, drawn, rules);
    }

    /// Like [`Self::collect`], but skips the brushes that are unchanged since `known`, which must have been collected
    /// in the same way.
    pub fn collect_new(&mut self, entity: &Entity, known: Option<&Entity>, drawn: bool, rules: &Rules) {
        if known.is_some_and(|known| std::ptr::eq(known, entity)) {
            return;
        }
        let is_new = |&(index, brush): &(usize, &Arc<_>)| {
            known.and_then(|it| it.brushes.get(index)).is_none_or(|it| !Arc::ptr_eq(it, brush))
        };
        let faces = entity.brushes.iter().enumerate().filter(is_new).flat_map(|(_, brush)| &brush.faces);
        let of_patches = entity.patches.iter().map(|patch| (&patch.texture, patch.line));
        let mut last: Option<&TextureName> = None;
        for (name, line) in faces.map(|face| (&face.texture, face.line)).chain(of_patches) {
            if last.replace(name).is_some_and(|last| Arc::ptr_eq(last, name)) {
                continue;
            }
            let id = self.ids.get(name).copied().unwrap_or_else(|| {
                self.ids.insert(name.clone(), self.infos.len());
                let surface_type = rules.surface_type(name, false);
                self.infos.push(TextureInfo { surface_type, ..TextureInfo::new(name.clone(), rules.traits(name)) });
                self.infos.len() - 1
            });
            let info = &mut self.infos[id];
            if drawn && info.first_in_drawn_entity.is_none() {
                info.first_in_drawn_entity = Some((entity.file.clone(), line));
                info.update_first_drawn();
            }
        }
    }

    pub fn has_undefined(&self) -> bool {
        self.defined < self.infos.len()
    }

    /// Gives each texture that has been collected since the last call the definition that `find` has for it.
    pub fn define_new(&mut self, rules: &Rules, mut find: impl FnMut(&str) -> Option<Arc<Definition>>) {
        for info in &mut self.infos[self.defined..] {
            let Some(definition) = find(&info.name) else { continue };
            (info.traits, info.surface_type) = rules.of_definition(&info.name, &definition);
            info.see_through = definition.paint.blend.is_see_through();
            info.definition = Some(definition);
            info.update_first_drawn();
        }
        self.defined = self.infos.len();
    }

    /// The definitions of the textures that are drawn, each with its texture's id.
    pub fn drawn_definitions(&self) -> impl Iterator<Item = (TextureId, &Definition)> {
        let drawn = self.infos.iter().enumerate().filter(|(_, info)| info.first_drawn.is_some());
        drawn.filter_map(|(id, info)| Some((id, info.definition.as_deref()?)))
    }

    pub fn id(&self, name: &str) -> TextureId {
        self.ids.get(name).copied().unwrap_or_default()
    }
}
