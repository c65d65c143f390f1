//! Converts a scene to charts, their placements in the atlas, and triangles to trace.

use glam::Vec3A;
use hammerite_world::DrawnFace;
use hammerite_world::rules::Draw;
use rayon::prelude::*;

use crate::atlas::{ChartPlacement, FALLBACK_SIDE};
use crate::chart::{Chart, takes_light};
use crate::luxels::{Luxels, NONE};
use crate::stored::{BLACK, FALLBACK, FIRST_LUXEL};
use crate::tracer::{Tracer, TriangleInfo};
use crate::{Atlas, BakeError, MAX_TEXELS, Scene};

/// A face smaller than this many square metres does not separate probes.
const LARGE: f32 = 0.5;

/// The faces of the meshes that share a slice, and the body that they belong to.
pub struct Batch<'a> {
    pub drawn_faces: Vec<DrawnFace<'a>>,
    body: &'a crate::Body,
}

impl<'a> Batch<'a> {
    pub fn all(scene: &'a Scene) -> Vec<Self> {
        let of_body = |body: &'a crate::Body| {
            body.drawing.faces.chunks(if body.is_chunked { 1 } else { usize::MAX }).map(move |it| (body, it))
        };
        let batches: Vec<_> = scene.bodies.iter().flat_map(of_body).collect();
        batches
            .into_par_iter()
            .map(|(body, chunks)| Self { drawn_faces: chunks.iter().flat_map(|it| it.drawn_faces()).collect(), body })
            .collect()
    }

    pub fn is_lit(&self, drawn_face: &DrawnFace) -> bool {
        self.body.is_lit && takes_light(drawn_face)
    }
}

/// Returns the charts of the lit faces, the atlas, and each chart's placement.
pub fn lay_out(batches: &[Batch], luxel: f64) -> Option<(Vec<Chart>, Atlas, Vec<ChartPlacement>)> {
    let of_batch = |batch: &Batch| {
        batch.drawn_faces.iter().filter(|it| batch.is_lit(it)).map(|it| Chart::new(it, luxel)).collect()
    };
    let charts: Vec<Vec<Chart>> = batches.par_iter().map(of_batch).collect();
    charts
        .iter()
        .flatten()
        .try_fold(0, |sum, chart| Some(sum + chart.area()).filter(|&sum| sum <= MAX_TEXELS as u64))?;
    let (atlas, placements) = Atlas::pack(&charts.iter().map(Vec::as_slice).collect::<Vec<_>>(), luxel)?;
    Some((charts.into_iter().flatten().collect(), atlas, placements))
}

pub fn size_error(batches: &[Batch], luxel_size: f64, units: f64) -> BakeError {
    let round = (-2..5)
        .flat_map(|power| [10, 15, 20, 25, 30, 40, 50, 75].map(|it| f64::from(it) * 10f64.powi(power + 2) / 1000.0));
    let fitting = round.filter(|&size| size > luxel_size).find(|size| lay_out(batches, size * units).is_some());
    fitting.map_or(BakeError::TooManyFaces, |fitting| BakeError::TooLarge { fitting })
}

/// `glows` holds the emission of each face.
pub fn tracer(scene: &Scene, batches: &[Batch], charts: &[Chart], glows: &[Vec3A]) -> Tracer {
    let (mut triangles, mut charts) = (Vec::new(), (0..).zip(charts));
    let drawn_faces =
        batches.iter().flat_map(|batch| batch.drawn_faces.iter().map(move |drawn_face| (batch, drawn_face)));
    for ((batch, drawn_face), &glow) in drawn_faces.zip(glows) {
        let (chart, material_key) =
            (batch.is_lit(drawn_face).then(|| charts.next()).flatten(), drawn_face.surface_key.material_key);
        let (is_sky, mask) = (material_key.draw == Draw::Sky, scene.material(drawn_face).mask.as_ref());
        let is_glass = scene.context.textures.infos[material_key.texture].see_through && mask.is_none();
        // Rays must be able to hit an emissive liquid, even though it then casts a shadow.
        let casts = (drawn_face.surface_key.casts_shadow && !is_glass) || is_sky || glow != Vec3A::ZERO;
        let is_thin = mask.is_some() || matches!(material_key.draw, Draw::CutOut | Draw::Liquid);
        let is_large = !is_thin && scene.area(drawn_face) >= LARGE;
        for corners in
            drawn_face.triangles.iter().filter(|_| casts && batch.body.casts_shadow).map(|it| it.map(|at| at as usize))
        {
            let uvs = || corners.map(|corner| (drawn_face.uv(corner) - drawn_face.uv(corners[0]).floor()).as_vec2());
            let chart = chart.map(|(index, chart)| (index, corners.map(|corner| chart.coords[corner])));
            let info = TriangleInfo {
                is_sky,
                is_thin,
                is_large,
                emission: glow,
                chart,
                mask: mask.map(|mask| Box::new((mask.clone(), uvs()))),
            };
            triangles.push((corners.map(|corner| scene.position(drawn_face.points[corner])), info));
        }
    }
    for wall in scene
        .bodies
        .iter()
        .filter(|body| body.casts_shadow)
        .flat_map(|body| body.drawing.model.geometry.undrawn_walls())
    {
        // The wall is moved back, so that rays hit a coincident drawn face first.
        let position = |corner| scene.position(corner - wall.plane.normal * 0.05);
        let info = TriangleInfo {
            is_large: wall.winding.area() as f32 >= LARGE * (scene.context.space.units_per_meter as f32).powi(2),
            ..TriangleInfo::default()
        };
        triangles.extend(wall.winding.triangles().map(|corners| (corners.map(position), info.clone())));
    }
    triangles.extend(scene.props.iter().map(|&corners| (corners, TriangleInfo::default())));
    Tracer::new(triangles)
}

/// Returns each texel's sample index, delta-encoded as [`crate::Bake`] stores it.
pub fn texels(atlas: &Atlas, placements: &[ChartPlacement], luxels: &Luxels) -> Vec<i32> {
    let (side, mut samples) = (atlas.side as usize, vec![BLACK as i32; atlas.texels()]);
    for rows in samples.chunks_mut(side * side).map(|slice| slice.chunks_mut(side)) {
        rows.take(FALLBACK_SIDE as usize).for_each(|row| row[..FALLBACK_SIDE as usize].fill(FALLBACK as i32));
    }
    for (chart, placement) in placements.iter().enumerate() {
        let first = (usize::from(placement.slice) * side + usize::from(placement.corner[1])) * side
            + usize::from(placement.corner[0]);
        for (at, luxel) in luxels.texels_of(chart).map(|at| (at, luxels.at(chart, at))).filter(|it| it.1 != NONE) {
            samples[first + at.y as usize * side + at.x as usize] = (luxel + FIRST_LUXEL) as i32;
        }
    }
    let mut last = 0;
    samples.iter_mut().for_each(|sample| *sample -= std::mem::replace(&mut last, *sample));
    samples
}
