//! The options of a build, and the state that its models share.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec2;
use hammerite_map::{Dialect, Document, Entity, FaceFlags, GroupId, GroupStates, Properties};

use crate::brush::FaceMaterial;
use crate::faces::Smoothing;
use crate::rules::{Contents, Draw, LADDER, has_ladder_flag};
use crate::{FaceLighting, MaterialKey, Space, TextureInfo, Textures, face_lighting};

/// The surface flag that makes a Quake 2 face give off light.
const SURFACE_LIGHT: u32 = 0x1;
/// Degrees; just short of smoothing over a box's edges.
pub const DEFAULT_SMOOTHING_ANGLE: f64 = 89.0;
/// The key that fills the brushes of an entity with a liquid, whatever their textures.
pub const CONTENTS_KEY: &str = "_contents";
/// As in ericw-tools, this key on worldspawn also smooths every entity that has no smoothing key of its own.
pub(crate) const INHERITED_KEY: &str = "_phong";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HiddenFaces {
    /// Every face is drawn whole.
    Keep,
    #[default]
    Covered,
    Unreachable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct BuildOptions {
    pub hidden_faces: HiddenFaces,
    /// Map units that a patch's triangles may stray from its curve.
    pub curve_tolerance: f64,
    pub smoothing: bool,
    pub smoothing_key: String,
    pub smoothing_angle_key: String,
    pub weld_key: String,
    pub cull_key: String,
    /// Keeps each group's surfaces and colliders apart from the others'.
    pub split_groups: bool,
    /// Leaves what the author has hidden undrawn.
    pub hide_hidden: bool,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            hidden_faces: HiddenFaces::default(),
            curve_tolerance: 0.5,
            smoothing: true,
            smoothing_key: "_phong".to_owned(),
            smoothing_angle_key: "_phong_angle".to_owned(),
            weld_key: "_vertex_merge_distance".to_owned(),
            cull_key: "_cull_interior_faces".to_owned(),
            split_groups: false,
            hide_hidden: false,
        }
    }
}

impl BuildOptions {
    /// Whether an entity's `key` affects its meshes or collision shapes.
    pub fn is_shaping_key(&self, key: &str) -> bool {
        let names = [&self.smoothing_key, &self.smoothing_angle_key, &self.weld_key, &self.cull_key];
        names.iter().any(|name| key.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))
            || face_lighting::KEYS.iter().chain([&CONTENTS_KEY]).any(|name| name.eq_ignore_ascii_case(key))
    }
}

/// The smoothing, culling, lighting and liquid that an entity's or a group's keys set for its faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FaceSettings {
    pub smoothing: Smoothing,
    pub culls: bool,
    pub lighting: FaceLighting,
    pub liquid: Option<Contents>,
}

impl FaceSettings {
    pub fn new(keys: &Properties, options: &BuildOptions) -> Self {
        let angle = keys.number(&options.smoothing_angle_key).filter(|&angle| angle > 0.0);
        let switched_off = keys.number(&options.smoothing_key).is_some_and(|number| number <= 0.0);
        let smooths = options.smoothing && (keys.flag(&options.smoothing_key) || (angle.is_some() && !switched_off));
        let ridge = angle.unwrap_or(DEFAULT_SMOOTHING_ANGLE);
        let valley = keys
            .number(&format!("{}_concave", options.smoothing_angle_key))
            .filter(|&angle| angle > 0.0)
            .unwrap_or(ridge);
        Self {
            smoothing: if smooths { Smoothing::by_angle(ridge, valley) } else { Smoothing::default() },
            culls: keys.flag(&options.cull_key),
            lighting: FaceLighting::default().with_keys(keys),
            liquid: keys.get(CONTENTS_KEY).and_then(|text| {
                [Contents::Water, Contents::Slime, Contents::Lava]
                    .into_iter()
                    .find(|it| it.name().eq_ignore_ascii_case(text.trim()))
            }),
        }
    }

    pub fn or(self, other: Self) -> Self {
        let smoothing = if self.smoothing.cosines.is_some() { self.smoothing } else { other.smoothing };
        let lighting = if self.lighting == FaceLighting::default() { other.lighting } else { self.lighting };
        Self { smoothing, culls: self.culls || other.culls, lighting, liquid: self.liquid.or(other.liquid) }
    }
}

/// What all the models of a build share.
#[derive(Clone)]
pub struct Context {
    pub space: Space,
    pub options: BuildOptions,
    pub textures: Textures,
    /// Setting this makes the build finish early with an unusable result.
    pub cancelled: Arc<AtomicBool>,
    pub(crate) dialect: Dialect,
    pub(crate) states: Arc<GroupStates>,
    pub(crate) group_settings: Arc<HashMap<GroupId, FaceSettings>>,
    world_smoothing: Smoothing,
}

impl Context {
    pub fn new(document: &Document, textures: Textures, options: BuildOptions, space: Space) -> Self {
        let group_settings =
            document.groups.iter().map(|group| (group.id, FaceSettings::new(&group.properties, &options))).collect();
        let (dialect, states) = (document.dialect, Arc::new(GroupStates::new(document)));
        let world = document.entities.first().filter(|it| it.is("worldspawn") && it.properties.flag(INHERITED_KEY));
        Self {
            world_smoothing: world.map(|it| FaceSettings::new(&it.properties, &options).smoothing).unwrap_or_default(),
            space,
            options,
            textures,
            cancelled: Arc::default(),
            dialect,
            states,
            group_settings: Arc::new(group_settings),
        }
    }

    /// Returns a function that gives the settings of an entity's brush or patch, from the group that it is in.
    pub(crate) fn face_settings(&self, entity: &Entity) -> impl Fn(Option<GroupId>) -> FaceSettings + use<'_> {
        let (keys, options, is_world) = (&entity.properties, &self.options, entity.is("worldspawn"));
        let mut own = FaceSettings::new(keys, options);
        if keys.get(&options.smoothing_key).or(keys.get(&options.smoothing_angle_key)).is_none() {
            own.smoothing = self.world_smoothing;
        }
        // The compilers apply a group's keys only to what belongs to the world, which they store in the group's entity.
        move |group| group.filter(|_| is_world).and_then(|id| self.group_settings.get(&id)).map_or(own, |it| it.or(own))
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn material(&self, texture: &str, flags: Option<FaceFlags>) -> FaceMaterial {
        let texture = self.textures.id(texture);
        let info = &self.textures.infos[texture];
        // Quake 3 uses the same bits for other purposes, and its maps often contain stale flags.
        let flags = flags.or(info.flags).filter(|_| self.dialect != Dialect::Quake3 && info.definition.is_none());
        let (mut traits, opacity) = flags.map_or((info.traits, 100), |flags| info.traits.with_flags(flags));
        traits.hides &= !info.see_through;
        // Sky with no image is not drawn, so that the game's own sky shows.
        let is_opaque = traits.hides && (traits.draw == Draw::Opaque || traits.draw == Draw::Sky && info.has_image);
        let surface_light =
            flags.filter(|flags| flags.surface & SURFACE_LIGHT != 0).map_or(0, |flags| flags.value as u16);
        let is_ladder = info.surface_type.as_deref() == Some(LADDER) || flags.is_some_and(has_ladder_flag);
        let surface = info.definition.as_ref().map(|definition| &definition.surface);
        let shade_angle = surface.filter(|_| self.options.smoothing).map_or(0, |surface| surface.shade_angle);
        let luxel_size = surface.map_or(0, |surface| surface.luxel_size);
        FaceMaterial { texture, traits, opacity, is_opaque, is_ladder, surface_light, shade_angle, luxel_size }
    }

    /// Whether the surfaces with this key are built as ones that hide what is behind them.
    pub fn is_opaque(&self, key: MaterialKey) -> bool {
        let is_solid = |info: &TextureInfo| info.traits.hides && !info.see_through;
        matches!(key.draw, Draw::Opaque | Draw::Sky)
            && key.opacity == 100
            && self.textures.infos.get(key.texture).is_some_and(is_solid)
    }

    pub(crate) fn size(&self, material: FaceMaterial) -> DVec2 {
        self.textures.infos[material.texture].size
    }
}
