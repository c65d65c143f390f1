//! A brush with everything that the build has worked out about it.

use std::sync::Arc;

use hammerite_map::{Brush, GroupId, State};
use smallvec::SmallVec;

use crate::context::FaceSettings;
use crate::faces::Smoothing;
use crate::flaw::{Flaws, checked_solid};
use crate::rules::{Contents, Draw, Traits};
use crate::weld::Welder;
use crate::{Bounds, Context, FaceLighting, MaterialKey, Member, Solid, SurfaceKey, TextureId, Winding};

/// The texture and the build rules of one face or curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct FaceMaterial {
    pub texture: TextureId,
    pub traits: Traits,
    /// Percent.
    pub opacity: u8,
    /// Whether it is drawn, and nothing shows through it.
    pub is_opaque: bool,
    pub is_ladder: bool,
    pub surface_light: u16,
    /// As in its definition's [`Surface`](hammerite_map::material::Surface).
    pub shade_angle: u8,
    pub luxel_size: u8,
}

/// The settings that a brush or a curve inherits from its entity and its groups.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BrushSettings {
    /// Set only when the model is split by group.
    pub group: Option<GroupId>,
    pub is_shown: bool,
    pub collides: bool,
    pub hides: bool,
    pub casts_shadow: bool,
    pub face_settings: FaceSettings,
}

impl BrushSettings {
    /// `state` must already include what is inherited from groups.
    pub fn new(member: &Member, state: State, face_settings: FaceSettings, context: &Context) -> Self {
        Self {
            group: state.group.filter(|_| context.options.split_groups),
            is_shown: !(state.hidden && context.options.hide_hidden),
            collides: member.collides,
            hides: member.hides,
            casts_shadow: member.casts_shadow,
            face_settings,
        }
    }

    /// Returns `None` for a face that is not drawn.
    pub fn surface_key(&self, material: FaceMaterial) -> Option<SurfaceKey> {
        let draw = material.traits.draw;
        (draw != Draw::Hidden && self.is_shown).then_some(SurfaceKey {
            group: self.group,
            shadow_only: draw == Draw::ShadowOnly,
            casts_shadow: self.casts_shadow && material.opacity == 100 && !matches!(draw, Draw::Sky | Draw::Liquid),
            material_key: MaterialKey {
                texture: material.texture,
                draw,
                opacity: material.opacity,
                flows: material.traits.flows,
            },
        })
    }
}

/// How far a brush blocks the view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Occlusion {
    None,
    /// A wall with an undrawn face. It seals a map, but a player could see into it through that face.
    Partial,
    Opaque,
}

/// The data that depends only on the brush itself, so that successive builds can share it.
#[derive(Clone)]
pub(crate) struct BrushShape {
    pub map_brush: Arc<Brush>,
    pub settings: BrushSettings,
    pub solid: Solid,
    /// One for each polygon.
    pub materials: SmallVec<[FaceMaterial; 6]>,
    pub contents: Contents,
    pub occlusion: Occlusion,
    /// Whether any face has a displacement. This flag and the next avoid scanning the faces again.
    pub is_displaced: bool,
    pub has_smoothing_groups: bool,
    /// The polygons after welding. It is empty unless the weld key has moved a corner.
    pub welded_windings: Vec<Winding>,
    /// The bounds of the solid and of the welded polygons.
    pub bounds: Bounds,
}

#[derive(Clone)]
pub(crate) struct ModelBrush {
    pub member: usize,
    /// The index into its member's brushes.
    pub index: usize,
    pub shape: Arc<BrushShape>,
    /// A copy of the shape's bounds, which avoids a pointer lookup in the passes that each edit makes over all brushes.
    pub bounds: Bounds,
}

impl std::ops::Deref for ModelBrush {
    type Target = BrushShape;

    fn deref(&self) -> &BrushShape {
        &self.shape
    }
}

impl BrushShape {
    pub fn new(brush: &Arc<Brush>, settings: BrushSettings, context: &Context) -> (Option<Self>, Flaws) {
        let (solid, flaws) = checked_solid(brush);
        let shape = solid.map(|solid| {
            let faces = solid.polygons.iter().map(|polygon| &brush.faces[polygon.face]);
            let materials: SmallVec<[FaceMaterial; 6]> =
                faces.map(|face| context.material(&face.texture, face.flags)).collect();
            let liquid = settings.face_settings.liquid;
            let contents = match (Traits::contents_of(materials.iter().map(|material| material.traits)), liquid) {
                (Contents::Solid, Some(liquid)) => liquid,
                (own, Some(liquid)) if own.is_liquid() => own.strongest(liquid),
                (own, _) => own,
            };
            let is_wall = settings.is_shown && settings.hides && materials.iter().all(|material| material.traits.hides);
            let occlusion = match is_wall {
                true if materials.iter().all(|material| material.is_opaque) => Occlusion::Opaque,
                true => Occlusion::Partial,
                false => Occlusion::None,
            };
            let (map_brush, bounds) = (brush.clone(), solid.bounds);
            let is_displaced = brush.faces.iter().any(|face| face.displacement.is_some());
            let has_smoothing_groups =
                context.options.smoothing && brush.faces.iter().any(|face| face.smoothing_groups != 0);
            Self {
                map_brush,
                settings,
                solid,
                materials,
                contents,
                occlusion,
                is_displaced,
                has_smoothing_groups,
                welded_windings: Vec::new(),
                bounds,
            }
        });
        (shape, flaws)
    }

    pub fn is_ladder(&self) -> bool {
        self.materials.iter().any(|material| material.is_ladder)
    }

    /// `side` is an index into the solid's polygons.
    pub fn surface_key(&self, side: usize) -> Option<SurfaceKey> {
        self.settings.surface_key(self.materials[side])
    }

    pub fn lighting(&self, side: usize) -> FaceLighting {
        let face = &self.map_brush.faces[self.solid.polygons[side].face];
        self.settings.face_settings.lighting.with_face(face, self.materials[side])
    }

    /// Returns the uncut polygon of a side, after any welding.
    pub fn winding(&self, side: usize) -> &Winding {
        self.welded_windings.get(side).unwrap_or(&self.solid.polygons[side].winding)
    }

    pub fn smoothing(&self, side: usize) -> Smoothing {
        let groups =
            self.has_smoothing_groups.then(|| self.map_brush.faces[self.solid.polygons[side].face].smoothing_groups);
        let by_angle = match (self.settings.face_settings.smoothing, self.materials[side].shade_angle) {
            (Smoothing { cosines: None, .. }, angle @ 1..) => Smoothing::by_angle(angle.into(), angle.into()),
            (of_keys, _) => of_keys,
        };
        Smoothing { groups: groups.unwrap_or(0), ..by_angle }
    }
}

/// Merges drawn corners that are within `distance` map units of each other.
pub(crate) fn weld(brushes: &mut [ModelBrush], distance: f64) {
    let mut welder = Welder::new(distance);
    for brush in brushes {
        let weld_side = |side: usize| {
            let mut winding = brush.solid.polygons[side].winding.clone();
            for corner in winding.0.iter_mut().filter(|_| brush.surface_key(side).is_some()) {
                let index = welder.weld(*corner);
                *corner = welder.points[index];
            }
            winding.snap_and_dedup();
            winding
        };
        let mut welded_windings: Vec<Winding> = (0..brush.materials.len()).map(weld_side).collect();
        if welded_windings.iter().eq(brush.solid.polygons.iter().map(|polygon| &polygon.winding)) {
            welded_windings = Vec::new();
        }
        set_welded_windings(brush, welded_windings);
    }
}

/// Removes the welding from shapes that were reused from an earlier build.
pub(crate) fn unweld(brushes: &mut [ModelBrush]) {
    brushes.iter_mut().for_each(|brush| set_welded_windings(brush, Vec::new()));
}

fn set_welded_windings(brush: &mut ModelBrush, welded_windings: Vec<Winding>) {
    if welded_windings != brush.welded_windings {
        let shape = Arc::make_mut(&mut brush.shape);
        shape.bounds = welded_windings.iter().map(Winding::bounds).fold(shape.solid.bounds, Bounds::union);
        (brush.bounds, shape.welded_windings) = (shape.bounds, welded_windings);
    }
}
