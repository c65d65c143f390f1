//! Converts a script's metres and axes to a map's, and takes out the rounding that an `f32` has added.

use glam::{DAffine3, DVec2, DVec3};
use godot::prelude::*;
use hammerite_edit::Refusal;
use hammerite_edit::geometry::tidy;
use hammerite_world::{Bounds, Space};

use crate::engine::convert;

#[derive(Clone, Copy)]
pub struct Units(pub Space);

/// A direction or a set of factors, which only changes its axes.
pub fn direction(vector: Vector3) -> DVec3 {
    Space::map_direction(convert::vec3(vector))
}

pub fn pair(vector: Vector2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into()).map(|part| (part * 1e6).round() / 1e6)
}

impl Units {
    pub fn point(self, point: Vector3) -> Result<DVec3, Refusal> {
        if point.is_finite() { Ok(self.0.map_position(convert::vec3(point)).map(tidy)) } else { Err(Refusal::Numbers) }
    }

    pub fn points(self, points: &PackedVector3Array) -> Result<Vec<DVec3>, Refusal> {
        points.as_slice().iter().map(|&point| self.point(point)).collect()
    }

    /// The planes just as they are, without any rounding.
    pub fn planes(self, planes: &Array<Plane>) -> Vec<hammerite_map::Plane> {
        let exact = |plane: Plane| hammerite_map::Plane {
            normal: direction(plane.normal),
            distance: f64::from(plane.d) * self.0.units_per_meter,
        };
        planes.iter_shared().map(exact).collect()
    }

    pub fn length(self, meters: f64) -> f64 {
        tidy(meters * self.0.units_per_meter)
    }

    pub fn bounds(self, aabb: Aabb) -> Result<Bounds, Refusal> {
        Ok([self.point(aabb.position)?, self.point(aabb.end())?].into_iter().collect())
    }

    /// The box just as it is, without any rounding.
    pub fn exact_bounds(self, aabb: Aabb) -> Bounds {
        [aabb.position, aabb.end()].map(|corner| self.0.map_position(convert::vec3(corner))).into_iter().collect()
    }

    /// Three points on `plane`. They are on the grid where it is square to an axis.
    pub fn plane_points(self, plane: Plane) -> Result<[DVec3; 3], Refusal> {
        let normal = direction(plane.normal);
        let distance = self.length(f64::from(plane.d) / normal.length());
        let normal = normal.try_normalize().filter(|_| distance.is_finite()).ok_or(Refusal::Numbers)?;
        Ok(hammerite_map::Plane { normal, distance }.to_points())
    }

    pub fn transform(self, transform: Transform3D) -> Result<DAffine3, Refusal> {
        let nearly_whole =
            |factor: f64| if (factor - factor.round()).abs() < 1e-6 { factor.round() + 0.0 } else { factor };
        let matrix = convert::mat3(transform.basis);
        let [x, y, z] =
            [matrix.z_axis, matrix.x_axis, matrix.y_axis].map(|it| Space::map_direction(it).map(nearly_whole));
        Ok(DAffine3::from_cols(x, y, z, self.point(transform.origin)?))
    }
}
