//! A page is the rectangle of lightmap that one mesh reads, with the mesh's charts packed in it. UV2 spans the page, so
//! a mesh does not depend on any bake, or on where its page lies in the atlas.

use std::sync::Arc;

use glam::{DVec3, UVec2, Vec2, Vec3A};
use hammerite_world::{Context, DrawnFace, Faces, Space, Surface};

use crate::chart::Chart;
use crate::chart_light::Site;

/// The most texels along a page. Every graphics card supports a texture of this size.
pub const MAX_SIDE: u32 = 4096;

pub struct Page {
    pub(crate) size: UVec2,
    pub(crate) charts: Vec<PageChart>,
}

pub(crate) struct PageChart {
    pub key: u64,
    pub corner: UVec2,
    pub size: UVec2,
    pub site: Option<Site>,
    pub frame: Frame,
}

/// Where a chart lies in the level. For a curved chart, that is only one point of it.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    origin: Vec3A,
    steps: [Vec3A; 2],
    /// The range of texel coordinates that lies well within the face.
    inner: [Vec2; 2],
    pub normal: Vec3A,
}

impl Frame {
    pub fn at_point(origin: Vec3A, normal: Vec3A) -> Self {
        Self { origin, steps: [Vec3A::ZERO; 2], inner: [Vec2::ZERO; 2], normal }
    }

    fn of_face(drawn_face: &DrawnFace, chart: &Chart, space: Space) -> Self {
        let position = |point: DVec3| Vec3A::from(space.position(point));
        let Some(grid) = chart.grid else {
            let middle = drawn_face.points.len() / 2;
            let normal = Space::direction(drawn_face.normals[middle]);
            return Self::at_point(position(drawn_face.points[middle]), normal.into());
        };
        let [min, max] =
            [Vec2::min, Vec2::max].map(|pick| chart.coords.iter().copied().reduce(pick).unwrap_or_default());
        let margin = ((max - min) / 2.0).min(Vec2::splat(0.3));
        let normal = Space::direction(grid.normal).into();
        Self {
            origin: position(grid.corner),
            steps: grid.steps.map(position),
            inner: [min + margin, max - margin],
            normal,
        }
    }

    /// Returns the point of the face that is nearest to a texel.
    pub fn position(&self, texel: Vec2) -> Vec3A {
        let texel = texel.max(self.inner[0]).min(self.inner[1]);
        self.origin + self.steps[0] * texel.x + self.steps[1] * texel.y
    }
}

/// Packs rectangles in rows, tallest first. Returns the size of the whole and each corner, or `None` if that would be
/// over [`MAX_SIDE`].
pub(crate) fn pack(sizes: &[UVec2]) -> Option<(UVec2, Vec<UVec2>)> {
    let area: f64 = sizes.iter().map(|size| size.as_dvec2().element_product()).sum();
    let widest = sizes.iter().map(|size| size.x).max().unwrap_or(1);
    let width = Some(((area * 1.1).sqrt() as u32).min(MAX_SIDE).max(widest)).filter(|&width| width <= MAX_SIDE)?;
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(sizes[index].y));
    let (mut corners, mut next, mut whole) = (vec![UVec2::ZERO; sizes.len()], UVec2::ZERO, UVec2::ONE);
    for index in order {
        if next.x + sizes[index].x > width {
            next = UVec2::new(0, whole.y);
        }
        corners[index] = next;
        whole = Some(whole.max(next + sizes[index])).filter(|whole| whole.y <= MAX_SIDE)?;
        next.x += sizes[index].x;
    }
    Some((whole, corners))
}

impl Page {
    /// In luxels.
    pub fn size(&self) -> [u32; 2] {
        self.size.to_array()
    }

    /// Charts that are too large for a page share a few texels, which no bake has light for.
    pub(crate) fn new<'a>(charts: impl Iterator<Item = (&'a Chart, Frame)>) -> Self {
        let unplaced = |(chart, frame): (&Chart, Frame)| PageChart {
            key: chart.key,
            corner: UVec2::ZERO,
            size: chart.size,
            site: chart.site(),
            frame,
        };
        let mut charts: Vec<PageChart> = charts.map(unplaced).collect();
        let Some((size, corners)) = pack(&charts.iter().map(|chart| chart.size).collect::<Vec<_>>()) else {
            let size = UVec2::splat(4);
            return Self { size, charts: vec![PageChart { key: 0, size, site: None, ..charts.swap_remove(0) }] };
        };
        for (chart, corner) in charts.iter_mut().zip(corners) {
            chart.corner = corner;
        }
        Self { size, charts }
    }

    /// Returns the UV2 of a point of the chart that was given at `index`.
    pub(crate) fn uv2(&self, index: usize, coords: Vec2) -> Vec2 {
        match self.charts.get(index).filter(|chart| chart.key != 0) {
            Some(chart) => (coords + chart.corner.as_vec2() + 0.5) / self.size.as_vec2(),
            None => Vec2::splat(0.5),
        }
    }

    /// Returns the UV2 of each point of a face, as [`Self::unwrap`] gave them. `index` counts the faces that take light.
    pub fn uv2s(&self, index: usize, drawn_face: &DrawnFace, luxel: f64) -> Vec<Vec2> {
        Chart::new(drawn_face, luxel).coords.iter().map(|&coords| self.uv2(index, coords)).collect()
    }

    /// Returns the page and the surfaces of chunks that share a mesh. `luxel` is in map units.
    pub fn unwrap(chunks: &[Arc<Faces>], pivot: DVec3, context: &Context, luxel: f64) -> (Self, Vec<Surface>) {
        let (lit, unlit): (Vec<DrawnFace>, Vec<_>) =
            chunks.iter().flat_map(|it| it.drawn_faces()).partition(DrawnFace::takes_light);
        let charts: Vec<Chart> = lit.iter().map(|drawn_face| Chart::new(drawn_face, luxel)).collect();
        let page = Self::new(charts.iter().zip(&lit).map(|(it, face)| (it, Frame::of_face(face, it, context.space))));
        let (charts, placed) = (&charts, &page);
        let unwrapped = lit.iter().chain(&unlit).enumerate().map(|(index, drawn_face)| {
            let coords = move |point: usize| charts.get(index).map_or(Vec2::ZERO, |chart| chart.coords[point]);
            (drawn_face, (0..drawn_face.points.len()).map(move |point| placed.uv2(index, coords(point))))
        });
        let surfaces = Surface::from_drawn_faces(unwrapped, pivot, context);
        (page, surfaces)
    }
}
