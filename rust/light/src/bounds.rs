//! Axis-aligned boxes.

use glam::Vec3A;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Default for Bounds {
    /// An empty box, which touches nothing.
    fn default() -> Self {
        Self { min: Vec3A::MAX, max: Vec3A::MIN }
    }
}

impl FromIterator<Vec3A> for Bounds {
    fn from_iter<I: IntoIterator<Item = Vec3A>>(points: I) -> Self {
        points.into_iter().fold(Self::default(), Self::with)
    }
}

impl Bounds {
    #[inline]
    pub fn with(self, point: Vec3A) -> Self {
        self.union(Self { min: point, max: point })
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[inline]
    pub fn grown(self, margin: impl Into<Margin>) -> Self {
        let Margin(margin) = margin.into();
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub fn centre(self) -> Vec3A {
        (self.min + self.max) / 2.0
    }

    pub fn half_size(self) -> Vec3A {
        (self.max - self.min) / 2.0
    }

    #[inline]
    pub fn touches(self, other: Self) -> bool {
        (self.min.cmple(other.max) & self.max.cmpge(other.min)).all()
    }

    pub fn touches_any(self, others: &[Self]) -> bool {
        others.iter().any(|&other| self.touches(other))
    }

    #[inline]
    pub fn distance_squared(self, point: Vec3A) -> f32 {
        point.max(self.min).min(self.max).distance_squared(point)
    }

    /// Whether a ray meets the box within `length` times its `direction`.
    #[inline]
    pub fn is_crossed(self, origin: Vec3A, direction: Vec3A, length: f32) -> bool {
        // The inverse is clamped so that a distance is never NaN.
        let inverse = direction.recip().min(Vec3A::splat(1e20)).max(Vec3A::splat(-1e20));
        let (a, b) = ((self.min - origin) * inverse, (self.max - origin) * inverse);
        a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length)
    }
}

/// A distance along each axis.
pub struct Margin(Vec3A);

impl From<f32> for Margin {
    fn from(distance: f32) -> Self {
        Self(Vec3A::splat(distance))
    }
}

impl From<Vec3A> for Margin {
    fn from(distances: Vec3A) -> Self {
        Self(distances)
    }
}

/// Returns at most `most` boxes that cover all of `boxes`.
pub fn joined(boxes: &[Bounds], most: usize) -> Vec<Bounds> {
    if boxes.len() <= most {
        return boxes.to_vec();
    }
    let whole = boxes.iter().copied().fold(Bounds::default(), Bounds::union);
    let (axis, middle): (usize, Vec3A) = (whole.half_size().max_position(), whole.centre());
    let (low, high): (Vec<Bounds>, Vec<Bounds>) = boxes.iter().partition(|it| it.centre()[axis] < middle[axis]);
    if most < 2 || low.is_empty() || high.is_empty() {
        return vec![whole];
    }
    [joined(&low, most / 2), joined(&high, most / 2)].concat()
}
