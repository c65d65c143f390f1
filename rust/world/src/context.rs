//! The options of a build, and the state that its models share.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec2;
use hammerite_map::{Dialect, Document, FaceFlags, GroupId, GroupStates, Properties};

use crate::brush::FaceMaterial;
use crate::faces::Smoothing;
use crate::rules::Draw;
use crate::{Space, Textures};

/// Degrees; just short of smoothing over a box's edges.
const DEFAULT_SMOOTHING_ANGLE: f64 = 89.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HiddenFaces {
    /// Every face is drawn whole.
    Keep,
    #[default]
    Covered,
    Unreachable,
}

#[derive(Clone, Debug)]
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
    }
}

/// The smoothing and culling that an entity's or a group's keys set for its faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct FaceSettings {
    pub smoothing: Smoothing,
    pub culls: bool,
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
        }
    }

    pub fn or(self, other: Self) -> Self {
        let smoothing = if self.smoothing.cosines.is_some() { self.smoothing } else { other.smoothing };
        Self { smoothing, culls: self.culls || other.culls }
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
}

impl Context {
    pub fn new(document: &Document, textures: Textures, options: BuildOptions, space: Space) -> Self {
        let group_settings =
            document.groups.iter().map(|group| (group.id, FaceSettings::new(&group.properties, &options))).collect();
        let (dialect, states) = (document.dialect, Arc::new(GroupStates::new(document)));
        Self {
            space,
            options,
            textures,
            cancelled: Arc::default(),
            dialect,
            states,
            group_settings: Arc::new(group_settings),
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn material(&self, texture: &str, flags: Option<FaceFlags>) -> FaceMaterial {
        let texture = self.textures.id(texture);
        let info = &self.textures.infos[texture];
        // Quake 3 uses the same bits for other purposes, and its maps often contain stale flags.
        let flags = flags.or(info.flags).filter(|_| self.dialect != Dialect::Quake3);
        let (mut traits, opacity) = flags.map_or((info.traits, 100), |flags| info.traits.with_flags(flags));
        traits.hides &= !info.see_through;
        // Sky with no image is not drawn, so that the game's own sky shows.
        let is_opaque = traits.hides && (traits.draw == Draw::Opaque || traits.draw == Draw::Sky && info.has_image);
        FaceMaterial { texture, traits, opacity, is_opaque }
    }

    pub(crate) fn size(&self, material: FaceMaterial) -> DVec2 {
        self.textures.infos[material.texture].size
    }
}
