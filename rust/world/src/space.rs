use glam::{DMat3, DVec3, Mat3, Vec3, Vec3Swizzles};

/// Converts between map space and Godot's, whose (x, y, z) is the map's (y, z, x).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space {
    pub units_per_meter: f64,
}

impl Default for Space {
    fn default() -> Self {
        Self { units_per_meter: 32.0 }
    }
}

impl Space {
    #[inline]
    pub fn position(self, point: DVec3) -> Vec3 {
        (point.yzx() / self.units_per_meter).as_vec3()
    }

    pub fn map_position(self, point: Vec3) -> DVec3 {
        point.as_dvec3().zxy() * self.units_per_meter
    }

    /// Takes map space to Godot's, as [`Self::position`] does.
    pub fn matrix(self) -> DMat3 {
        DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y) / self.units_per_meter
    }

    #[inline]
    pub fn direction(direction: DVec3) -> Vec3 {
        direction.yzx().as_vec3()
    }

    pub fn map_direction(direction: Vec3) -> DVec3 {
        direction.as_dvec3().zxy()
    }

    /// The basis of a node whose -Z faces the way that an entity turned by `rotation` does.
    pub fn basis(rotation: DMat3) -> Mat3 {
        Mat3::from_cols(
            Self::direction(-rotation.y_axis),
            Self::direction(rotation.z_axis),
            Self::direction(-rotation.x_axis),
        )
    }

    pub fn map_rotation(basis: Mat3) -> DMat3 {
        DMat3::from_cols(
            Self::map_direction(-basis.z_axis),
            Self::map_direction(-basis.x_axis),
            Self::map_direction(basis.y_axis),
        )
    }
}

/// An axis-aligned box in map space. The default box is empty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: DVec3,
    pub max: DVec3,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { min: DVec3::INFINITY, max: DVec3::NEG_INFINITY }
    }
}

impl FromIterator<DVec3> for Bounds {
    fn from_iter<I: IntoIterator<Item = DVec3>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), |bounds, point| bounds.union(Self { min: point, max: point }))
    }
}

impl Bounds {
    pub fn point(point: DVec3) -> Self {
        Self { min: point, max: point }
    }

    pub fn is_empty(self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn centre(self) -> DVec3 {
        (self.min + self.max) / 2.0
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        // Six branches would each be hard to predict.
        (self.min.cmple(other.max) & other.min.cmple(self.max)).bitmask() == 0b111
    }

    #[inline]
    pub fn contains(self, point: DVec3) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }
}
