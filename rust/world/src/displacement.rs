use glam::DVec3;
use hammerite_map::{Displacement, Mapping, limits};

use crate::Polygon;
use crate::sheet::{Sheet, area_vector};
use crate::weld::{SAME_POINT, Welder};

pub fn triangle_count(displacement: &Displacement) -> usize {
    2 * (displacement.side() - 1).pow(2)
}

/// Returns the points of the grid on `polygon`, row by row, before they are displaced.
pub fn flat_points(displacement: &Displacement, polygon: &Polygon) -> Result<Vec<DVec3>, &'static str> {
    // Rounding in the planes can split a corner in two.
    let mut corners = polygon.winding.0.clone();
    while corners.len() > 4 {
        let edge = |i: &usize| corners[*i].distance(corners[(i + 1) % corners.len()]);
        let shortest = (0..corners.len()).min_by(|a, b| edge(a).total_cmp(&edge(b))).filter(|i| edge(i) < 0.5);
        corners.remove(shortest.ok_or("its face does not have four corners")?);
    }
    let mut corners: [DVec3; 4] = corners.as_slice().try_into().map_err(|_| "its face does not have four corners")?;
    let distance = |i: &usize| corners[*i].distance_squared(displacement.start);
    let first = (0..4).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
    corners.rotate_left(first);

    let side = displacement.side();
    let point = |index: usize| {
        let [row, column] = [index / side, index % side].map(|step| step as f64 / (side - 1) as f64);
        corners[0].lerp(corners[1], row).lerp(corners[3].lerp(corners[2], row), column)
    };
    Ok((0..side * side).map(point).collect())
}

/// Returns the displaced surface of `polygon`. Call [`smooth`] afterwards to compute its normals.
pub fn tessellate(displacement: &Displacement, polygon: &Polygon, mapping: Mapping) -> Result<Sheet, &'static str> {
    let side = displacement.side();
    let mut sheet = Sheet { columns: side, ..Sheet::default() };
    for (index, flat) in flat_points(displacement, polygon)?.into_iter().enumerate() {
        let offset = displacement.offsets.get(index).copied().unwrap_or_default();
        let position = flat + offset + polygon.plane.normal * displacement.elevation;
        if !position.abs().cmple(DVec3::splat(limits::COORDINATE)).all() {
            return Err("it reaches past the limit on coordinates");
        }
        sheet.positions.push(position);
        sheet.uvs.push(mapping.uv(flat));
        sheet.blends.push(displacement.alphas.get(index).map_or(0.0, |alpha| (alpha / 255.0).clamp(0.0, 1.0) as f32));
    }
    for q in (0..side * (side - 1)).filter(|q| q % side != side - 1) {
        let (right, below, across) = (q + 1, q + side, q + side + 1);
        let halves = if q % 2 == 0 {
            [[q, below, across], [q, across, right]]
        } else {
            [[q, below, right], [right, below, across]]
        };
        halves.into_iter().for_each(|corners| sheet.add_triangle(corners));
    }
    Ok(sheet)
}

/// Gives displacements normals that agree where they are sewn together.
pub fn smooth(sheets: &mut [&mut Sheet]) {
    let mut welder = Welder::new(SAME_POINT * 10.0);
    let welded: Vec<Vec<usize>> =
        sheets.iter().map(|sheet| sheet.positions.iter().map(|&p| welder.weld(p)).collect()).collect();
    let mut shared = vec![DVec3::ZERO; welder.points.len()];
    for (sheet, welded) in sheets.iter_mut().zip(&welded) {
        let mut own = vec![DVec3::ZERO; sheet.positions.len()];
        for (corners, points) in sheet.triangles.iter().zip(sheet.triangle_points()) {
            corners.iter().for_each(|&corner| own[corner as usize] += area_vector(points));
        }
        sheet.normals = own.into_iter().map(|normal| normal.normalize_or(DVec3::Z)).collect();
        sheet.normals.iter().zip(welded).for_each(|(normal, &point)| shared[point] += normal);
    }
    for (sheet, welded) in sheets.iter_mut().zip(&welded) {
        for (normal, &point) in sheet.normals.iter_mut().zip(welded) {
            // Two sides of a thin ridge would cancel out.
            *normal = shared[point].try_normalize().filter(|mean| mean.dot(*normal) > 0.5).unwrap_or(*normal);
        }
    }
}
