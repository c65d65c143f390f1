//! What must hold for the build of any document.

use std::sync::LazyLock;

use hammerite_map::{Document, Warnings};
use hammerite_world::rules::Rules;
use hammerite_world::*;

pub fn check_build(document: &Document) {
    static RULES: LazyLock<Rules> = LazyLock::new(Rules::standard);
    let mut textures = Textures::default();
    let mut inputs = vec![ModelInput {
        members: Vec::new(),
        options: ModelOptions { occludes: true, ..Default::default() },
        previous: None,
    }];
    for (index, entity) in document.entities.iter().enumerate() {
        textures.collect(entity, true, &RULES);
        let role = Role::fallback(entity);
        let member = Member::new(entity.clone(), role);
        match role {
            Role::Point => {}
            Role::World { .. } => inputs[0].members.push(member),
            Role::Model(options) => {
                // Fallbacks alone would leave most options untried.
                let kinds = [Collision::ConvexInShell, Collision::Concave, Collision::OnlyConvex, Collision::Convex];
                let collision = kinds[index % kinds.len()];
                let pivot = [Pivot::Automatic, Pivot::Average][index % 2];
                inputs.push(ModelInput {
                    members: vec![member],
                    options: ModelOptions { collision, pivot, ..options },
                    previous: None,
                });
            }
        }
    }
    let options = BuildOptions { hidden_faces: HiddenFaces::Unreachable, ..BuildOptions::default() };
    let context = Context::new(document, textures, options, Space::default());
    for model in build(inputs, &context, &mut Warnings::default()).iter().flatten() {
        check_model(model);
        let drawing = Drawing::new(model, Some(&document.entities), &context);
        drawing.surfaces(&drawing.faces, &context).iter().for_each(check_surface);
    }
}

fn check_model(model: &Model) {
    assert!(model.geometry.pivot.is_finite());
    for hull in model.chunks.iter().flat_map(|chunk| &*chunk.colliders).flat_map(|collider| &collider.hulls) {
        let is_valid = match &hull.shape {
            HullShape::Box(size) => size.min_element() > 0.0,
            HullShape::Convex(corners) => corners.len() >= 4,
            HullShape::Triangles { corners, .. } => !corners.is_empty() && corners.len() % 3 == 0,
        };
        assert!(is_valid && hull.centre.is_finite(), "{hull:?}");
    }
    if let Some(face) = model.geometry.faces().next() {
        std::hint::black_box(model.geometry.surface_at(face.centre, face.normal, 1.0));
    }
}

fn check_surface(surface: &Surface) {
    let count = surface.positions.len();
    assert_eq!([surface.normals.len(), surface.tangents.len(), surface.uvs.len()], [count; 3]);
    assert!(surface.blends.is_empty() || surface.blends.len() == count);
    assert!(!surface.indices.is_empty() && surface.indices.iter().all(|&index| (index as usize) < count));
    assert!(surface.positions.iter().all(|position| position.is_finite()));
    assert!(surface.uvs.iter().all(|uv| uv.is_finite()));
    assert!(surface.normals.iter().all(|normal| normal.is_normalized()));
    assert!(surface.tangents.iter().all(|tangent| tangent.truncate().is_normalized()));
}
