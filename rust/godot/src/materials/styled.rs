//! The material that a face, a prop or a decal shows in a level, which may differ from its texture's plain one.

use std::rc::Rc;

use godot::classes::{AnimatedTexture, Material, ShaderMaterial, Texture2D};
use godot::prelude::*;
use hammerite_map::texture;
use hammerite_world::rules::Draw;
use hammerite_world::{Decal, LiquidOpacities, Look, MaterialKey};

use super::assets::{TextureAssets, animate};
use super::moving::{self, Motion};
use super::{MaterialLibrary, paint};

/// Which frames of its animated textures an entity shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Frames {
    /// No script has chosen. This differs from `Primary` only in that a `.wal` plays all of its frames.
    #[default]
    All,
    Primary,
    Alternate,
}

/// What an entity changes in the materials of its faces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Style {
    pub look: Look,
    pub frames: Frames,
    /// Texels in a second, for the textures of a conveyor's belt.
    pub scroll: i16,
}

pub struct StyledSurface {
    pub material: Gd<Material>,
    /// What is drawn in its place, if its texture moves.
    pub moving: Option<Gd<Material>>,
}

/// Half-Life's belts are named like `scroll_conv3`, and Source's like `metal/conveyor001a`.
fn is_belt(texture: &str) -> bool {
    let key = texture::key(texture);
    key.rsplit('/')
        .next()
        .is_some_and(|name| name.trim_start_matches('{').starts_with("scroll") || name.contains("conveyor"))
}

impl TextureAssets {
    /// Returns a copy that plays only the frame `first` and the next, as one of Quake 2's buttons does.
    fn two_frames(&self, first: i32) -> Option<Self> {
        let all = self.albedo.clone().filter(|_| self.flags.is_some())?.try_cast::<AnimatedTexture>().ok()?;
        let frame = |index: i32| all.get_frame_texture(index % all.get_frames().max(1));
        let frames = [first, first + 1].into_iter().filter_map(frame).collect();
        Some(Self { albedo: animate(frames, all.get_frame_duration(0)), ..self.clone() })
    }
}

impl MaterialLibrary {
    /// Whether a face may show something else than [`Self::surface`] even in the default style.
    pub fn is_always_styled(&self, key: MaterialKey) -> bool {
        let definition = self.textures.infos.get(key.texture).and_then(|info| info.definition.as_ref());
        key.flows
            || matches!(key.draw, Draw::Liquid | Draw::Sky)
            || definition.is_some_and(|it| moving::is_needed(&it.paint))
    }

    pub fn may_have_alternate(&self, key: MaterialKey) -> bool {
        self.textures.infos.get(key.texture).is_some_and(|info| info.flags.is_some() || info.name.contains('+'))
    }

    /// Returns whether that is a change.
    pub fn set_liquid_opacities(&mut self, opacities: LiquidOpacities) -> bool {
        std::mem::replace(&mut self.liquid_opacities, opacities) != opacities
    }

    /// Covers the sky faces with `fog` as far as its alpha says. An environment's fog would hide them by their distance.
    pub fn set_sky_fog(&mut self, fog: Color) {
        self.sky_fog = Some(fog);
        let painted =
            self.materials.iter().filter(|((_, draw, _), _)| *draw == Draw::Sky).filter_map(|it| it.1.as_ref());
        let is_ours = |material: &Gd<ShaderMaterial>| material.get_shader() == self.sky_shader;
        let painted = painted.filter_map(|material| material.clone().try_cast().ok()).filter(is_ours);
        let skybox = self.skybox.iter().filter_map(|skybox| skybox.face_material.clone().try_cast().ok());
        for mut material in painted.chain(skybox) {
            material.set_shader_parameter("fog", &fog.to_variant());
        }
    }

    /// Returns the key of the assets that stand for those of `name` in these frames, if there are such.
    fn key_in_frames(&mut self, name: &str, frames: Frames) -> Option<String> {
        let (key, is_alternate) = (texture::key(name), frames == Frames::Alternate);
        let own = self.assets_by_name.get(&key)?.clone();
        if own.flags.is_none() {
            let alternate = texture::key(&texture::alternate_name(name).filter(|_| is_alternate)?);
            return self.assets_by_name.get(&alternate).is_some_and(|it| !it.is_missing()).then_some(alternate);
        }
        // No texture's name has a line break.
        let (key, first) = (format!("{key}\n{is_alternate}"), if is_alternate { 2 } else { 0 });
        if !self.assets_by_name.contains_key(&key) {
            self.assets_by_name.insert(key.clone(), Rc::new(own.two_frames(first)?));
        }
        Some(key)
    }

    /// Returns `None` for a surface that is not drawn.
    pub fn styled_surface(&mut self, key: MaterialKey, style: Style) -> Option<StyledSurface> {
        let (mut material, mut look) = (self.surface(key)?.1, style.look);
        let info = self.textures.infos.get(key.texture)?.clone();
        if let Some(other) =
            (style.frames != Frames::All).then(|| self.key_in_frames(&info.name, style.frames)).flatten()
        {
            material = self.material(other, key)?;
        }
        let assets = self.assets_by_name.get(&texture::key(&info.name)).filter(|it| !it.is_missing()).cloned();
        let assets = assets.unwrap_or_default();
        let is_games_own = assets.material.is_some();
        if let Some(skybox) = self.skybox.as_ref().filter(|_| key.draw == Draw::Sky && !is_games_own) {
            material = skybox.face_material.clone();
        }
        // An opacity that the entity, the face or the game's material has chosen comes first.
        if key.draw == Draw::Liquid && look.opacity == u8::MAX && key.opacity == 100 && !info.see_through {
            look.opacity = self.liquid_opacities.of(&info);
        }
        let material = self.variants.of(Some(&material), look);
        let ripples =
            key.draw == Draw::Liquid && self.options.liquids_ripple && !is_games_own && assets.paint().is_none();
        let widths_per_second = match key.draw {
            // The speeds at which Quake 2's faces flow.
            Draw::Liquid if key.flows => 0.5,
            _ if key.flows => 1.6,
            _ if is_belt(&info.name) => f64::from(style.scroll) / self.size_of(&info.name).x,
            _ => 0.0,
        };
        let motion = Motion { ripples, scroll: (widths_per_second * 1000.0) as i32 };
        Some(StyledSurface { moving: self.moving.of(&material, motion, &assets), material })
    }

    /// Whether `material` is the `moving` of a [`StyledSurface`].
    pub fn is_moving(&self, material: &Gd<Material>) -> bool {
        self.moving.has_made(material)
    }

    /// Returns a prop's material with a look.
    pub fn with_look(&mut self, material: Option<&Gd<Material>>, look: Look) -> Gd<Material> {
        self.variants.of(material, look)
    }

    /// Returns the size of a texture's image in texels, or that of the checker.
    fn size_of(&self, name: &str) -> glam::DVec2 {
        let size =
            self.image(name).as_deref().map_or(Vector2::splat(texture::MISSING_SIZE as f32), Texture2D::get_size);
        glam::DVec2::new(size.x.into(), size.y.into()).max(glam::DVec2::ONE)
    }

    /// Returns the map units that a decal of the texture covers.
    pub fn decal_size_of(&self, name: &str) -> glam::DVec2 {
        let definition = self.assets_by_name.get(&texture::key(name)).and_then(|assets| assets.definition.as_ref());
        self.size_of(name) * definition.map_or(1.0, |it| f64::from(it.paint.decal_scale))
    }

    pub fn decal_material(&mut self, decal: &Decal) -> Option<Gd<Material>> {
        let key = (texture::key(&decal.texture), decal.order, decal.repeats());
        let assets = self.assets_by_name.get(&key.0).cloned().unwrap_or_default();
        if let Some(own) = &assets.material {
            return Some(own.material.clone());
        }
        if !self.decal_materials.contains_key(&key) {
            let albedo = self.albedo_or_checker(&assets)?;
            let material = paint::decal(&assets, &albedo, decal, self.template.as_ref(), self.options.filter);
            self.decal_materials.insert(key.clone(), material);
        }
        self.decal_materials.get(&key).cloned()
    }
}
