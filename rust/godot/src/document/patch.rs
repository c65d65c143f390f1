use std::sync::Arc;

use glam::DVec2;
use godot::prelude::*;
use hammerite_edit::{Part, PartId};
use hammerite_map::{Patch, PatchPoint};
use parking_lot::Mutex;

use super::handles::Handle;
use super::parts::{self, PartHandle, PartLink, state_accessors};
use super::{HammeriteGroup, Store, detached};
use crate::engine::convert;

/// A curved surface, as in Quake 3. Each 3x3 block of its grid of control points is a quadratic Bézier patch.
///
/// A patch belongs to a `HammeriteEntity`. If `size` does not match the number of `points`, the patch is left out of
/// the build.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeritePatch {
    /// The texture's name, as it is written in the map.
    #[var(get, set = via_set_texture)]
    texture: PhantomVar<GString>,
    /// The number of control points along each side of the grid. Both numbers are odd, and at least 3.
    #[var(get, set = via_set_size)]
    size: PhantomVar<Vector2i>,
    /// The control points. Point (i, j) is at `i * size.y + j`.
    #[var(get, set = via_set_points)]
    points: PhantomVar<PackedVector3Array>,
    /// The texture coordinates of each control point, where 1 is one repeat of the texture.
    #[var(get, set = via_set_uvs)]
    uvs: PhantomVar<PackedVector2Array>,
    /// If false, the patch is not drawn while `HammeriteMap3D.editor_active` is on. Players still see it.
    #[var(get = via_is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// If true, the patch is left out of the build.
    #[var(get = via_get_omit, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// The group or layer that the patch is in, or null.
    #[var(get = via_get_group, set = via_set_group)]
    group: PhantomVar<Option<Gd<HammeriteGroup>>>,

    #[init(val = detached::add_part(&Store::empty(), Part::Patch(blank().into())))]
    link: Arc<PartLink>,
    /// So that reading `points[i]` in a loop does not convert them all each time.
    arrays: Mutex<Option<Arrays>>,
}

crate::engine::unbound::accessors_via! {
    HammeritePatch, __godot_HammeritePatch_Funcs,
    get: [via_is_visible, via_get_omit, via_get_group],
    set: [via_set_texture, via_set_size, via_set_points, via_set_uvs, via_set_visible, via_set_omit, via_set_group]
}

struct Arrays {
    of: (std::sync::Weak<Patch>, hammerite_world::Space),
    points: PackedVector3Array,
    uvs: PackedVector2Array,
}

fn blank() -> Patch {
    let points = vec![PatchPoint::default(); 9];
    Patch { texture: "".into(), size: [3, 3], points, ..Patch::default() }
}

impl PartHandle for HammeritePatch {
    type Data = Arc<Patch>;
}

impl Handle for HammeritePatch {
    type Id = PartId;

    fn link(&self) -> &Arc<PartLink> {
        &self.link
    }

    fn from_link(link: Arc<PartLink>) -> Gd<Self> {
        Gd::from_object(Self {
            texture: PhantomVar::default(),
            size: PhantomVar::default(),
            points: PhantomVar::default(),
            uvs: PhantomVar::default(),
            visible: PhantomVar::default(),
            omit: PhantomVar::default(),
            group: PhantomVar::default(),
            link,
            arrays: Mutex::default(),
        })
    }
}

impl HammeritePatch {
    fn arrays<R>(&self, read: impl FnOnce(&Arrays) -> R) -> R {
        let (patch, space) = (self.data(), self.link.store().space());
        let mut cached = self.arrays.lock();
        cached.take_if(|arrays| arrays.of.0.as_ptr() != Arc::as_ptr(&patch) || arrays.of.1 != space);
        read(cached.get_or_insert_with(|| Arrays {
            of: (Arc::downgrade(&patch), space),
            points: convert::vectors(patch.points.iter().map(|point| space.position(point.position))),
            uvs: patch.points.iter().map(|point| Vector2::new(point.uv.x as f32, point.uv.y as f32)).collect(),
        }))
    }
}

#[godot_api]
impl HammeritePatch {
    /// Moves the patch by `offset`, in metres. Its texture moves with it.
    #[func]
    fn translate(&self, offset: Vector3) {
        parts::translate(self, offset);
    }

    /// See `texture`.
    #[func]
    fn get_texture(&self) -> GString {
        GString::from(&*self.data().texture)
    }

    /// See `texture`.
    #[func]
    fn set_texture(&self, texture: GString) {
        self.edit(|patch| Arc::make_mut(patch).texture = texture.to_string().into());
    }

    /// See `size`.
    #[func]
    fn get_size(&self) -> Vector2i {
        Vector2i::from_array(self.data().size.map(|side| side as i32))
    }

    /// See `size`.
    #[func]
    fn set_size(&self, size: Vector2i) {
        let size = size.to_array().map(|side| side.max(0) as usize);
        match Patch::check_size(size) {
            Ok(()) => self.edit(|patch| Arc::make_mut(patch).size = size),
            Err(error) => godot_error!("Hammerite: {error}"),
        }
    }

    /// See `points`.
    #[func]
    fn get_points(&self) -> PackedVector3Array {
        self.arrays(|arrays| arrays.points.clone())
    }

    /// See `points`.
    #[func]
    fn set_points(&self, points: PackedVector3Array) {
        let space = self.link.store().space();
        self.edit(|patch| {
            let own_points = &mut Arc::make_mut(patch).points;
            own_points.resize(points.len(), PatchPoint::default());
            for (point, &position) in own_points.iter_mut().zip(points.as_slice()) {
                point.position = space.map_position(convert::vec3(position));
            }
        });
    }

    /// See `uvs`.
    #[func]
    fn get_uvs(&self) -> PackedVector2Array {
        self.arrays(|arrays| arrays.uvs.clone())
    }

    /// See `uvs`.
    #[func]
    fn set_uvs(&self, uvs: PackedVector2Array) {
        self.edit(|patch| {
            let own_points = &mut Arc::make_mut(patch).points;
            own_points.resize(own_points.len().max(uvs.len()), PatchPoint::default());
            for (point, uv) in own_points.iter_mut().zip(uvs.as_slice()) {
                point.uv = DVec2::new(uv.x.into(), uv.y.into());
            }
        });
    }
}

state_accessors!(HammeritePatch);
