//! Tells how one entity's faces are smoothed, as a build would, for scripts that ask.

use std::sync::Arc;

use glam::DVec3;
use hammerite_map::{Document, Entity, GroupId, Warnings};
use rustc_hash::FxHashMap;

use crate::faces::VisibleFaces;
use crate::rules::Rules;
use crate::{
    BuildOptions, Collision, Context, HiddenFaces, Member, ModelInput, ModelOptions, Role, Space, Textures, build,
};

/// The smoothed normal at each corner of a face, by the indices of its brush and of the face. A flat face has no entry.
pub type SmoothNormals = FxHashMap<(usize, usize), Vec<DVec3>>;

/// The largest angle in degrees that is smoothed on the entity's brushes in `group`, or `None` if they are flat.
/// `document` need only have worldspawn and the groups.
pub fn smoothing_angle(
    document: &Document,
    entity: &Entity,
    group: Option<GroupId>,
    options: &BuildOptions,
) -> Option<f64> {
    let context = Context::new(document, Textures::default(), options.clone(), Space::default());
    context.face_settings(entity)(group).smoothing.angle()
}

pub fn smooth_normals(
    document: &Document,
    entity: Arc<Entity>,
    options: &BuildOptions,
    rules: &Rules,
) -> SmoothNormals {
    let mut textures = Textures::default();
    textures.collect(&entity, true, rules);
    let options = BuildOptions { hidden_faces: HiddenFaces::Keep, ..options.clone() };
    let context = Context::new(document, textures, options, Space::default());
    let options = ModelOptions { collision: Collision::None, ..ModelOptions::default() };
    let input = ModelInput { members: vec![Member::new(entity, Role::Model(options))], options, previous: None };
    let mut normals = SmoothNormals::default();
    for model in build(vec![input], &context, &mut Warnings::default()).unwrap_or_default() {
        let visible = VisibleFaces::new(&model.geometry, None, &context);
        for (brush, clipped) in model.geometry.brushes.iter().zip(&visible.clipped_brushes) {
            for (polygon, shading) in brush.solid.polygons.iter().zip(&clipped.shadings) {
                let Some(shading) = shading else { continue };
                let at_corners = polygon.winding.0.iter().map(|&corner| shading.at(corner, polygon.plane.normal));
                normals.insert((brush.index, polygon.face), at_corners.collect());
            }
        }
    }
    normals
}
