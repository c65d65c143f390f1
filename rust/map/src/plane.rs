use glam::DVec3;

/// The inside is where `normal · p <= distance`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plane {
    pub normal: DVec3,
    pub distance: f64,
}

impl Plane {
    /// The points run clockwise seen from outside. Returns `None` if they lie on a line.
    pub fn from_points([p0, p1, p2]: [DVec3; 3]) -> Option<Self> {
        let (a, b) = (p0 - p1, p2 - p1);
        let cross = a.cross(b);
        // The tolerance is relative, so that a tiny face has a plane and a long, nearly straight line has none.
        if cross.length_squared() <= 1e-24 * a.length_squared() * b.length_squared() {
            return None;
        }
        let normal = unit(cross)?;
        let distance = normal.dot(p1);
        distance.is_finite().then_some(Self { normal, distance })
    }

    /// Returns three points that define this plane.
    pub fn to_points(self) -> [DVec3; 3] {
        const SPAN: f64 = 128.0;
        let centre = self.normal * self.distance;
        let (right, up) = self.axes();
        [centre + right * SPAN, centre, centre + up * SPAN]
    }

    /// Two unit directions in the plane, whose cross product is the normal.
    pub fn axes(self) -> (DVec3, DVec3) {
        let helper = if self.normal.z.abs() > 0.7 { DVec3::Y } else { DVec3::Z };
        let right = helper.cross(self.normal).normalize_or_zero();
        (right, self.normal.cross(right))
    }

    /// Returns the signed distance to `point`, which is positive outside.
    #[inline]
    pub fn height(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.distance
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, distance: -self.distance }
    }
}

/// `try_normalize` alone gives a wrong length where the square of the length is subnormal.
pub(crate) fn unit(vector: DVec3) -> Option<DVec3> {
    vector.try_normalize().filter(|_| vector.length_squared().is_normal())
}
