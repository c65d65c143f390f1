//! Finds what fills a point.

use glam::DVec3;

use crate::rules::Contents;
use crate::{Bounds, Geometry, Solid};

/// Map units. A point is moved by this, so that one on a floor is above it, and one on a seam is in one of the brushes.
const NUDGE: DVec3 = DVec3::new(0.0013, 0.0021, 0.01);

impl Solid {
    pub(crate) fn contains(&self, point: DVec3) -> bool {
        self.polygons.iter().all(|polygon| polygon.plane.height(point) <= 0.0)
    }
}

impl Contents {
    /// Of two contents that share a point, returns the one that counts.
    pub fn strongest(self, other: Self) -> Self {
        let order = [Self::Solid, Self::Lava, Self::Slime, Self::Water];
        order.into_iter().find(|contents| [self, other].contains(contents)).unwrap_or(Self::Empty)
    }
}

impl Geometry {
    /// Returns `Solid`, a liquid or `Empty` for a point in map space. Unless the model `is_solid`, only its liquids
    /// count. A curve has no inside.
    pub fn contents_at(&self, point: DVec3, is_solid: bool) -> Contents {
        let (point, mut found) = (point + NUDGE, Contents::Empty);
        if self.bounds.contains(point) {
            self.find_touching(Bounds::point(point), |index| {
                let brush = &self.brushes[index];
                if (brush.contents.is_liquid() || is_solid && brush.settings.collides) && brush.solid.contains(point) {
                    found = found.strongest(brush.contents);
                }
                (found == Contents::Solid).then_some(())
            });
        }
        found
    }
}
