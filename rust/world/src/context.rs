//! What a build is asked for.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::DVec2;
use hammerite_map::{Dialect, Document, FaceFlags, GroupId, GroupStates, Properties};

use crate::block::Finish;
use crate::faces::Smoothing;
use crate::rules::Draw;
use crate::{Space, Textures};

/// Degrees; just short of smoothing over a box's edges.
const DEFAULT_SMOOTHING_ANGLE: f64 = 89.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum HiddenFaces {
    /// Each face is drawn as its brush has it.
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
    /// Whether an entity's `key` has a say in its meshes and shapes.
    pub fn is_shaping_key(&self, key: &str) -> bool {
        let names = [&self.smoothing_key, &self.smoothing_angle_key, &self.weld_key, &self.cull_key];
        names.iter().any(|name| key.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)))
    }
}

/// What an entity's or a group's keys ask of its faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Wishes {
    pub smoothing: Smoothing,
    pub culls: bool,
}

impl Wishes {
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
    /// Once this is set, the build hurries to an end, and what it gives is of no use.
    pub cancelled: Arc<AtomicBool>,
    pub(crate) dialect: Dialect,
    pub(crate) states: Arc<GroupStates>,
    pub(crate) group_wishes: Arc<HashMap<GroupId, Wishes>>,
}

impl Context {
    pub fn new(document: &Document, textures: Textures, options: BuildOptions, space: Space) -> Self {
        let group_wishes =
            document.groups.iter().map(|group| (group.id, Wishes::new(&group.properties, &options))).collect();
        let (dialect, states) = (document.dialect, Arc::new(GroupStates::new(document)));
        Self {
            space,
            options,
            textures,
            cancelled: Arc::default(),
            dialect,
            states,
            group_wishes: Arc::new(group_wishes),
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }

    pub(crate) fn finish(&self, texture: &str, flags: Option<FaceFlags>) -> Finish {
        let texture = self.textures.id(texture);
        let info = &self.textures.infos[texture];
        // Quake 3 gives the same bits other meanings, and leaves stale ones about.
        let flags = flags.or(info.flags).filter(|_| self.dialect != Dialect::Quake3);
        let (mut traits, opacity) = flags.map_or((info.traits, 100), |flags| info.traits.with_flags(flags));
        traits.hides &= !info.see_through;
        // Sky with no image is left out, so that the game's own shows.
        let is_opaque = traits.hides && (traits.draw == Draw::Opaque || traits.draw == Draw::Sky && info.has_image);
        Finish { texture, traits, opacity, is_opaque }
    }

    pub(crate) fn size(&self, finish: Finish) -> DVec2 {
        self.textures.infos[finish.texture].size
    }
}
