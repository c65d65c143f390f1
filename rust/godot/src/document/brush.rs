use std::sync::{Arc, Weak};

use godot::prelude::*;
use hammerite_edit::{Part, PartId};
use hammerite_map::{Brush, FaceFlags};
use hammerite_world::rules::{Contents, Rules};
use hammerite_world::{Solid, Space};
use parking_lot::Mutex;

use super::handles::Handle;
use super::parts::{self, PartHandle, PartLink, state_accessors};
use super::{HammeriteFace, HammeriteGroup, Store};
use crate::engine::convert;

/// A convex solid in a map. It is the space that lies behind the planes of all its faces.
///
/// A brush belongs to a `HammeriteEntity`. Asking for the same brush again returns the same object, so you can compare
/// brushes with `==`.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteBrush {
    /// The brush's faces, in the file's order. The array is read-only.
    #[var(get, no_set)]
    faces: PhantomVar<Array<Gd<HammeriteFace>>>,
    /// The plane of each face, with its normal pointing out of the brush. The array is read-only.
    #[var(get, no_set)]
    planes: PhantomVar<Array<Plane>>,
    /// Whether this is an origin brush, which only marks its entity's pivot. Every face of such a brush has the origin
    /// texture.
    #[var(get = get_is_origin, no_set)]
    is_origin: PhantomVar<bool>,
    /// If false, the brush is not drawn while `HammeriteMap3D.editor_active` is on. Players still see it.
    #[var(get = via_is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// If true, the brush is left out of the build.
    #[var(get = via_get_omit, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// The group or layer that the brush is in, or null.
    #[var(get = via_get_group, set = via_set_group)]
    group: PhantomVar<Option<Gd<HammeriteGroup>>>,

    link: Arc<PartLink>,
    shape: Arc<ShapeCache>,
    face_array: Mutex<Array<Gd<HammeriteFace>>>,
}

crate::engine::unbound::accessors_via! {
    HammeriteBrush, __godot_HammeriteBrush_Funcs,
    get: [via_is_visible, via_get_omit, via_get_group],
    set: [via_set_visible, via_set_omit, via_set_group]
}

/// The solid of the brush that was last asked about.
#[derive(Default)]
pub(super) struct ShapeCache(Mutex<(Weak<Brush>, Option<Arc<Solid>>)>);

impl ShapeCache {
    pub fn solid(&self, brush: &Arc<Brush>) -> Option<Arc<Solid>> {
        let mut cache = self.0.lock();
        if cache.0.as_ptr() != Arc::as_ptr(brush) {
            *cache = (Arc::downgrade(brush), Solid::new(brush).ok().map(Arc::new));
        }
        cache.1.clone()
    }
}

impl PartHandle for HammeriteBrush {
    type Data = Arc<Brush>;
}

impl Handle for HammeriteBrush {
    type Id = PartId;

    fn link(&self) -> &Arc<PartLink> {
        &self.link
    }

    fn from_link(link: Arc<PartLink>) -> Gd<Self> {
        Gd::from_object(Self {
            faces: PhantomVar::default(),
            planes: PhantomVar::default(),
            is_origin: PhantomVar::default(),
            visible: PhantomVar::default(),
            omit: PhantomVar::default(),
            group: PhantomVar::default(),
            link,
            shape: Arc::default(),
            face_array: Mutex::default(),
        })
    }
}

#[godot_api]
impl HammeriteBrush {
    /// Returns a new brush that fills `aabb`, with `texture` on all six faces.
    #[func(rename = box)]
    fn cuboid(aabb: Aabb, texture: GString) -> Gd<Self> {
        let store = Store::empty();
        let [a, b] = [aabb.position, aabb.position + aabb.size].map(|corner| parts::rounded_position(&store, corner));
        parts::new_loose(&store, Part::Brush(Brush::cuboid(a.min(b), a.max(b), &texture.to_string()).into()))
    }

    /// Returns whether the faces enclose a volume. An invalid brush is left out of the build.
    #[func]
    fn is_valid(&self) -> bool {
        self.shape.solid(&self.data()).is_some()
    }

    /// Returns the line at which the brush starts in the file of its entity, or 0 for one that was made in code.
    #[func]
    fn get_line(&self) -> i64 {
        parts::data::<Arc<Brush>>(&self.link).line.into()
    }

    /// Returns the brush's bounding box. The box is empty if the brush is invalid.
    #[func]
    fn get_aabb(&self) -> Aabb {
        let solid = self.shape.solid(&self.data());
        solid.map_or_else(Aabb::default, |solid| convert::aabb(solid.bounds, self.link.store().space()))
    }

    /// Moves the brush by `offset`, in metres. Its textures move with it.
    #[func]
    fn translate(&self, offset: Vector3) {
        parts::translate(self, offset);
    }

    /// See `faces`.
    #[func]
    pub fn get_faces(&self) -> Array<Gd<HammeriteFace>> {
        let count = self.data().faces.len();
        let mut array = self.face_array.lock();
        if array.len() != count || !array.is_read_only() {
            let face = |index| {
                array.get(index).unwrap_or_else(|| HammeriteFace::new(self.link.clone(), self.shape.clone(), index))
            };
            *array = (0..count).map(face).collect::<Array<_>>().into_read_only();
        }
        array.clone()
    }

    /// See `planes`.
    #[func]
    fn get_planes(&self) -> Array<Plane> {
        let space = self.link.store().space();
        self.data().faces.iter().map(|face| plane_of(face, space)).collect::<Array<_>>().into_read_only()
    }

    /// See `is_origin`.
    #[func]
    fn get_is_origin(&self) -> bool {
        static RULES: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(Rules::standard);
        let brush = self.data();
        let marks = |face: &hammerite_map::Face| {
            RULES.traits(&face.texture).contents == Contents::Origin
                || face.flags.is_some_and(|flags| flags.contents & FaceFlags::CONTENTS_ORIGIN != 0)
        };
        !brush.faces.is_empty() && brush.faces.iter().all(marks)
    }
}

state_accessors!(HammeriteBrush);

/// All zero for a face whose points lie on a line.
pub(super) fn plane_of(face: &hammerite_map::Face, space: Space) -> Plane {
    face.plane().map_or(Plane { normal: Vector3::ZERO, d: 0.0 }, |plane| convert::plane(plane, space))
}
