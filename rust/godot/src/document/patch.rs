use std::sync::Arc;

use glam::{DAffine3, DVec2};
use godot::prelude::*;
use hammerite_map::{Patch, PatchPoint};

use super::parts::{Link, part_lists, state_accessors};
use super::{Change, HammeriteGroup, Home, Part};
use crate::convert;

/// A curved surface: a quadratic Bézier patch over each 3x3 block of a grid of control points.
///
/// It is a handle to a part of a `HammeriteEntity`. One whose `size` and `points` disagree is left out of the build.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeritePatch {
    /// The texture's name, as the map spells it.
    #[var(get, set = via_set_texture)]
    texture: PhantomVar<GString>,
    /// Points along each side of the grid. Both are odd, and at least 3.
    #[var(get, set = via_set_size)]
    size: PhantomVar<Vector2i>,
    /// The control points. Point (i, j) is at `i * size.y + j`.
    #[var(get, set = via_set_points)]
    points: PhantomVar<PackedVector3Array>,
    /// One for each point, in repeats of the texture.
    #[var(get, set = via_set_uvs)]
    uvs: PhantomVar<PackedVector2Array>,
    /// When false it is not drawn while `HammeriteMap3D.editor_active` is on. Players still see it.
    #[var(get = via_is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// When true it is left out of the build.
    #[var(get = via_get_omit, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// The group or layer that it is in, or null.
    #[var(get = via_get_group, set = via_set_group)]
    group: PhantomVar<Option<Gd<HammeriteGroup>>>,

    #[init(val = Link::new(Arc::new(blank()), Home::new()))]
    link: Link<HammeritePatch>,
    /// So that reading `points[i]` in a loop does not convert them all each time.
    arrays: std::sync::Mutex<Option<Arrays>>,
}

crate::unbound::accessors_via! {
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

impl Part for HammeritePatch {
    type Data = Arc<Patch>;
    const CHANGE: Change = Change::Layout;

    part_lists!(patches);

    fn is_same(a: &Self::Data, b: &Self::Data) -> bool {
        Arc::ptr_eq(a, b) || a == b
    }

    fn with_link(link: Link<Self>) -> Gd<Self> {
        let mut patch = Self::new_gd();
        patch.bind_mut().link = link;
        patch
    }

    fn emigrate(patch: &mut Arc<Patch>, resize: Option<&DAffine3>) {
        let patch = Arc::make_mut(patch);
        patch.state.group = None;
        resize.into_iter().for_each(|resize| patch.transform(resize));
    }
}

impl HammeritePatch {
    fn arrays<R>(&self, read: impl FnOnce(&Arrays) -> R) -> R {
        let (patch, space) = (self.link.data(), self.link.home().space());
        let mut cached = super::home::lock(&self.arrays);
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
    /// Moves it by `offset`, with its textures locked.
    #[func]
    fn translate(&self, offset: Vector3) {
        self.link.translate(offset, |data, shift| Arc::make_mut(data).transform(shift));
    }

    /// See `texture`.
    #[func]
    fn get_texture(&self) -> GString {
        GString::from(&*self.link.data().texture)
    }

    /// See `texture`.
    #[func]
    fn set_texture(&self, texture: GString) {
        self.link.edit(|patch| Arc::make_mut(patch).texture = texture.to_string().into());
    }

    /// See `size`.
    #[func]
    fn get_size(&self) -> Vector2i {
        Vector2i::from_array(self.link.data().size.map(|side| side as i32))
    }

    /// See `size`.
    #[func]
    fn set_size(&self, size: Vector2i) {
        let size = size.to_array().map(|side| side.max(0) as usize);
        match Patch::check_size(size) {
            Ok(()) => self.link.edit(|patch| Arc::make_mut(patch).size = size),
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
        let space = self.link.home().space();
        self.link.edit(|patch| {
            let held = &mut Arc::make_mut(patch).points;
            held.resize(points.len(), PatchPoint::default());
            for (point, &position) in held.iter_mut().zip(points.as_slice()) {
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
        self.link.edit(|patch| {
            let held = &mut Arc::make_mut(patch).points;
            held.resize(held.len().max(uvs.len()), PatchPoint::default());
            for (point, uv) in held.iter_mut().zip(uvs.as_slice()) {
                point.uv = DVec2::new(uv.x.into(), uv.y.into());
            }
        });
    }
}

state_accessors!(HammeritePatch);
