//! Meshes that are not made of brushes.

use std::sync::Arc;

use glam::{Affine3A, DVec3, Vec3, Vec3A};
use hammerite_light::*;

use crate::baked::*;

/// A square of `count` by `count` cells that faces up, 8 metres wide. Its cells share their corners or stand apart.
fn slab(count: u32, is_joined: bool) -> Arc<PropMesh> {
    let (mut surface, size) = (PropSurface::default(), if is_joined { 1.0 } else { 0.5 });
    for cell in (0..count * count).map(|index| Vec3A::new((index % count) as f32, 0.0, (index / count) as f32)) {
        let first = surface.positions.len() as u32;
        let corners = [Vec3A::ZERO, Vec3A::X, Vec3A::X + Vec3A::Z, Vec3A::Z];
        surface.positions.extend(corners.map(|corner| (cell + corner * size) * 8.0 / count as f32));
        surface.triangles.extend([[0, 1, 2], [0, 2, 3]].map(|corners| corners.map(|corner| first + corner)));
    }
    Arc::new(PropMesh::new(vec![surface]))
}

#[test]
fn a_prop_casts_a_shadow_and_has_light_that_varies_over_it() {
    let lamp: Keys = &[("origin", "-96 -96 128"), ("light_energy", "2"), ("range", "1000")];
    let (mesh, mut scene) = (slab(4, true), scene(vec![floor()], &[lamp]));
    let (transform, unwrapping) =
        (Affine3A::from_translation(Vec3::new(-4.0, 2.0, -4.0)), mesh.unwrap(Vec3A::splat(2.0)).map(Arc::new));
    let prop = Arc::new(Prop { mesh, transform, unwrapping, casts_shadow: true, lighting: Default::default() });
    scene.props.push((prop.clone(), vec![Material { is_double_sided: true, ..Material::default() }]));
    let mixer = mixer(&scene, 0);
    assert_eq!(on_floor(&scene, &mixer, DVec3::ZERO), 0.0);

    let (mut shown, (page, surfaces)) = (Shown::new(&scene, &mixer), prop.page());
    assert!(mixer.bake().covers(&page));
    let page = shown.lightmap.add(page.into());
    shown.lightmap.update(|| true);
    // The far corners of the first, the sixth and the eleventh cell.
    for (vertex, along) in [(2, -2.0), (22, 0.0), (42, 2.0)] {
        let uv2 = surfaces[0].uv2s[surfaces[0].vertices.iter().position(|&it| it == vertex).unwrap()];
        let distance = Vec3::new(along + 3.0, 2.0, along + 3.0).length();
        let expected = 2.0 * (1.0 - (distance / 31.25).powi(4)).powi(2) / distance * 2.0 / distance;
        assert_about(shown.filtered(page, 0, uv2).x, expected);
    }
}

#[test]
fn foliage_is_left_to_the_probes_and_a_vast_mesh_gets_larger_luxels() {
    assert!(slab(64, false).unwrap(Vec3A::ONE).is_none());
    assert!(slab(64, true).unwrap(Vec3A::splat(1e4)).unwrap().texels() < 300_000);
}

#[test]
fn a_broken_mesh_is_harmless() {
    let positions = vec![Vec3A::ZERO, Vec3A::X, Vec3A::NAN, Vec3A::X];
    let triangles = vec![[0, 1, 2], [0, 1, 9], [0, 1, 3]];
    let mesh = PropMesh::new(vec![PropSurface { positions, normals: vec![Vec3A::Y], triangles, ..Default::default() }]);
    assert!(mesh.triangles() == 1 && mesh.unwrap(Vec3A::ONE).is_none());
}
