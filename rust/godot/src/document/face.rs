use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3};
use godot::prelude::*;
use hammerite_edit::Object;
use hammerite_map::texture::MISSING_SIZE;
use hammerite_map::{Brush, Face, Projection};
use hammerite_world::{Space, Winding};

use super::brush::{ShapeCache, plane_of};
use super::displacement::HammeriteDisplacement;
use super::parts::{self, PartLink};
use super::{Store, shading};
use crate::engine::convert;

/// One side of a `HammeriteBrush`. It has a plane, a texture, and the polygon that the other sides cut from that plane.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct HammeriteFace {
    /// The face's plane. Its normal points out of the brush.
    #[var(get, no_set)]
    plane: PhantomVar<Plane>,
    /// The texture's name, as it is written in the map.
    #[var(get, set = via_set_texture)]
    texture: PhantomVar<GString>,
    /// The texture's alignment: its offset in texels, and its scale in map units per texel. The transform also holds
    /// the texture's rotation, unless the face has `uv_axes`.
    #[var(get, no_set)]
    uv: PhantomVar<Transform2D>,
    /// The directions in which u and v increase. The array is empty for a face in the Standard format, which has no
    /// axes.
    #[var(get, no_set)]
    uv_axes: PhantomVar<PackedVector3Array>,
    /// The polygon's corners, clockwise as seen from outside. The array is empty if the face does not bound the brush.
    #[var(get, no_set)]
    vertices: PhantomVar<PackedVector3Array>,
    /// The polygon's triangles, as indices into `vertices`.
    #[var(get, no_set)]
    indices: PhantomVar<PackedInt32Array>,
    /// The normal of each vertex, smoothed as a build would among the brushes of the face's own entity.
    #[var(get, no_set)]
    normals: PhantomVar<PackedVector3Array>,
    /// The tangent of each vertex, as the four numbers that a mesh takes.
    #[var(get, no_set)]
    tangents: PhantomVar<PackedFloat32Array>,
    /// The terrain that replaces this face, or null.
    #[var(get, no_set)]
    displacement: PhantomVar<Option<Gd<HammeriteDisplacement>>>,

    link: Arc<PartLink>,
    shape: Arc<ShapeCache>,
    index: usize,
}

crate::engine::unbound::accessors_via! {
    HammeriteFace, __godot_HammeriteFace_Funcs,
    get: [],
    set: [via_set_texture]
}

/// Where the image's real size makes no difference, or is not known.
const NOMINAL_SIZE: DVec2 = DVec2::splat(MISSING_SIZE as f64);

impl HammeriteFace {
    pub(super) fn new(link: Arc<PartLink>, shape: Arc<ShapeCache>, index: usize) -> Gd<Self> {
        Gd::from_object(Self {
            plane: PhantomVar::default(),
            texture: PhantomVar::default(),
            uv: PhantomVar::default(),
            uv_axes: PhantomVar::default(),
            vertices: PhantomVar::default(),
            indices: PhantomVar::default(),
            normals: PhantomVar::default(),
            tangents: PhantomVar::default(),
            displacement: PhantomVar::default(),
            link,
            shape,
            index,
        })
    }

    /// The face as an object of `store`, if its brush is in that.
    pub(super) fn object_in(&self, store: &Arc<Store>) -> Option<Object> {
        let (own, brush) = self.link.target();
        Arc::ptr_eq(&own, store).then_some(Object::Face(brush, self.index))
    }

    fn brush(&self) -> Arc<Brush> {
        parts::data(&self.link)
    }

    fn read<R: Default>(&self, read: impl FnOnce(&Face) -> R) -> R {
        self.brush().faces.get(self.index).map(read).unwrap_or_default()
    }

    fn winding(&self) -> Winding {
        let solid = self.shape.solid(&self.brush());
        let polygon = solid.as_ref().and_then(|solid| solid.polygons.iter().find(|polygon| polygon.face == self.index));
        polygon.map(|polygon| polygon.winding.clone()).unwrap_or_default()
    }

    fn corner_normals(&self) -> Vec<DVec3> {
        let (store, brush) = self.link.target();
        let flat = || vec![self.read(Face::normal); self.winding().0.len()];
        shading::normals(&store, brush, self.index).unwrap_or_else(flat)
    }

    fn space(&self) -> Space {
        self.link.store().space()
    }
}

#[godot_api]
impl HammeriteFace {
    /// Returns the average of the vertices, or zero if the face has none.
    #[func]
    fn get_centroid(&self) -> Vector3 {
        convert::vector(self.space().position(self.winding().centre()))
    }

    /// Returns the unit vector along the face's first edge, or zero if the face has no edge.
    #[func]
    fn get_basis(&self) -> Vector3 {
        convert::vector(match self.winding().0[..] {
            [first, second, ..] => Space::direction((second - first).normalize_or_zero()),
            _ => Vec3::ZERO,
        })
    }

    /// See `plane`.
    #[func]
    fn get_plane(&self) -> Plane {
        self.read(|face| Some(plane_of(face, self.space()))).unwrap_or(Plane { normal: Vector3::ZERO, d: 0.0 })
    }

    /// See `texture`.
    #[func]
    fn get_texture(&self) -> GString {
        self.read(|face| GString::from(&*face.texture))
    }

    /// See `texture`.
    #[func]
    fn set_texture(&self, texture: GString) {
        parts::edit(&self.link, |brush: &mut Arc<Brush>| {
            if let Some(face) = Arc::make_mut(brush).faces.get_mut(self.index) {
                face.texture = texture.to_string().into();
            }
        });
    }

    /// See `uv`.
    #[func]
    fn get_uv(&self) -> Transform2D {
        self.read(|face| {
            let (_, offset, rotation, scale) = face.projection.valve_parts(face.normal(), NOMINAL_SIZE);
            let rotation = if matches!(face.projection, Projection::Standard { .. }) { rotation } else { 0.0 };
            let u = DVec2::from_angle(rotation.to_radians());
            let [a, b, origin] =
                [u * scale.x, u.perp() * scale.y, offset].map(|v| Vector2::new(v.x as f32, v.y as f32));
            Transform2D::from_cols(a, b, origin)
        })
    }

    /// See `uv_axes`.
    #[func]
    fn get_uv_axes(&self) -> PackedVector3Array {
        self.read(|face| match face.projection {
            Projection::Standard { .. } => PackedVector3Array::new(),
            projection => convert::vectors(projection.valve_parts(face.normal(), NOMINAL_SIZE).0.map(Space::direction)),
        })
    }

    /// See `vertices`.
    #[func]
    fn get_vertices(&self) -> PackedVector3Array {
        let space = self.space();
        convert::vectors(self.winding().0.iter().map(|&corner| space.position(corner)))
    }

    /// See `indices`.
    #[func]
    fn get_indices(&self) -> PackedInt32Array {
        self.winding().fan().flatten().map(|corner| corner as i32).collect()
    }

    /// See `normals`.
    #[func]
    fn get_normals(&self) -> PackedVector3Array {
        convert::vectors(self.corner_normals().into_iter().map(Space::direction))
    }

    /// See `tangents`.
    #[func]
    fn get_tangents(&self) -> PackedFloat32Array {
        let normals = self.corner_normals();
        let tangents: Vec<[f32; 4]> = self.read(|face| {
            let (flat, mapping) = (face.normal(), face.projection.mapping(face.normal(), NOMINAL_SIZE));
            normals.into_iter().map(|normal| hammerite_world::tangent(&mapping, flat, normal).to_array()).collect()
        });
        tangents.as_flattened().into()
    }

    /// See `displacement`.
    #[func]
    fn get_displacement(&self) -> Option<Gd<HammeriteDisplacement>> {
        self.read(|face| Some(HammeriteDisplacement::new(face.displacement.as_ref()?, self.space())))
    }
}
