//! Reads and writes the direction that an entity faces. With no rotation, it faces +X.

use glam::{DAffine3, DMat3, DVec3, EulerRot};

use crate::Entity;
use crate::plane::unit;

/// The keys that can turn an entity.
pub const KEYS: [&str; 5] = ["rotation", "mangle", "angles", "angle", "pitch"];
/// Keys that hold a direction as pitch, yaw and roll.
pub(crate) const DIRECTION_KEYS: [&str; 2] = ["movedir", "pushdir"];
/// The keys that hold the axes of an overlay.
const BASIS_KEYS: [&str; 3] = ["BasisU", "BasisV", "BasisNormal"];

/// Returns the sine and cosine of an angle in degrees. The result is exact for right angles.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    match degrees.rem_euclid(360.0) {
        0.0 => (0.0, 1.0),
        90.0 => (1.0, 0.0),
        180.0 => (0.0, -1.0),
        270.0 => (-1.0, 0.0),
        other => other.to_radians().sin_cos(),
    }
}

/// Makes a rotation from pitch (positive down), yaw and roll in degrees.
pub fn from_angles(angles: DVec3) -> DMat3 {
    let [(sp, cp), (sy, cy), (sr, cr)] = angles.to_array().map(sin_cos);
    let yaw = DMat3::from_cols_array(&[cy, sy, 0.0, -sy, cy, 0.0, 0.0, 0.0, 1.0]);
    let pitch = DMat3::from_cols_array(&[cp, 0.0, -sp, 0.0, 1.0, 0.0, sp, 0.0, cp]);
    let roll = DMat3::from_cols_array(&[1.0, 0.0, 0.0, 0.0, cr, sr, 0.0, -sr, cr]);
    yaw * pitch * roll
}

/// The inverse of [`from_angles`], rounded so that right angles print as such.
pub fn to_angles(rotation: DMat3) -> DVec3 {
    let (yaw, pitch, roll) = rotation.to_euler(EulerRot::ZYX);
    DVec3::new(pitch, yaw, roll).map(|radians| (radians.to_degrees() * 1e6).round() / 1e6)
}

/// Makes a rotation from Quake's `angle`, which is a yaw, or -1 for up and -2 for down.
pub fn from_angle(angle: f64) -> DMat3 {
    from_angles(angles_of(angle))
}

fn angles_of(angle: f64) -> DVec3 {
    match angle {
        -1.0 => DVec3::new(-90.0, 0.0, 0.0),
        -2.0 => DVec3::new(90.0, 0.0, 0.0),
        yaw => DVec3::new(0.0, yaw, 0.0),
    }
}

impl Entity {
    fn is_light(&self) -> bool {
        self.classname_starts_with("light")
    }

    /// Half-Life's and Source's lights count pitch upward.
    fn pitches_up(&self) -> bool {
        self.is_light() && ["_light", "pitch"].iter().any(|key| self.properties.get(key).is_some())
    }

    /// On a Quake spotlight, `angle` is the width of the cone.
    pub(crate) fn aims_at_target(&self) -> bool {
        let has = |key| self.properties.get(key).is_some();
        self.is_light() && !self.pitches_up() && has("target") && !has("mangle")
    }

    /// The rotation that the entity's keys give it.
    pub fn orientation(&self) -> DMat3 {
        let keys = &self.properties;
        if let Some(rotation) = keys.numbers::<9>("rotation").and_then(|m| without_scale(DMat3::from_cols_array(&m))) {
            return rotation;
        }
        if let Some(mangle) = keys.vector("mangle") {
            return from_angles(if self.is_light() { DVec3::new(-mangle.y, mangle.x, mangle.z) } else { mangle });
        }
        let (angles, angle) = (keys.vector("angles"), keys.number("angle"));
        let angles = match (angles, angle) {
            // Editors write a default `angles` beside the `angle` that the mapper set.
            (Some(DVec3::ZERO) | None, Some(angle)) => angles_of(angle),
            (Some(angles), _) if self.pitches_up() => angles.with_x(-angles.x),
            (angles, _) => angles.unwrap_or_default(),
        };
        let pitch = keys.number("pitch").filter(|&pitch| pitch != 0.0 && self.pitches_up());
        from_angles(pitch.map_or(angles, |pitch| angles.with_x(-pitch)))
    }

    /// Writes `rotation` into the keys that the entity already turns by, or into `angles`.
    pub fn set_orientation(&mut self, rotation: DMat3) {
        let angles = to_angles(rotation);
        let (is_light, pitches_up) = (self.is_light(), self.pitches_up());
        let keys = &mut self.properties;
        if let Some(old) = keys.numbers::<9>("rotation").map(|m| DMat3::from_cols_array(&m))
            && without_scale(old).is_some()
        {
            let scale = DVec3::new(old.x_axis.length(), old.y_axis.length(), old.z_axis.length());
            keys.set_numbers("rotation", &(rotation * DMat3::from_diagonal(scale)).to_cols_array());
        } else if keys.vector("mangle").is_some() {
            let mangle = if is_light { [angles.y, -angles.x, angles.z] } else { angles.to_array() };
            keys.set_numbers("mangle", &mangle);
        } else if pitches_up {
            keys.set_numbers("angles", &[-angles.x, angles.y, angles.z]);
            keys.set_numbers("pitch", &[-angles.x]);
            keys.remove("angle");
        } else if keys.get("angle").is_some() && keys.get("angles").is_none() && angles.x == 0.0 && angles.z == 0.0 {
            keys.set_numbers("angle", &[angles.y.rem_euclid(360.0)]);
        } else {
            keys.set_numbers("angles", &angles.to_array());
            keys.remove("angle");
        }
    }

    /// Transforms the origin and the keys that hold a direction. A point entity's own orientation changes only if
    /// `turns` is true.
    pub fn transform_keys(&mut self, transform: &DAffine3, turns: bool) {
        let (is_point, matrix) = (!self.has_geometry(), transform.matrix3);
        if let Some(origin) = self.origin().or(is_point.then_some(DVec3::ZERO)) {
            self.properties.set_numbers("origin", &transform.transform_point3(origin).to_array());
        }
        if let Some(origin) = self.properties.vector("BasisOrigin") {
            self.properties.set_numbers("BasisOrigin", &transform.transform_point3(origin).to_array());
            for key in BASIS_KEYS {
                if let Some(axis) = self.properties.vector(key) {
                    self.properties.set_numbers(key, &(matrix * axis).to_array());
                }
            }
        }
        if matrix == DMat3::from_diagonal(matrix.diagonal().abs()) {
            return;
        }
        // An upright entity stays upright when it is mirrored.
        let turned = |facing: DMat3| {
            let side = facing.y_axis * matrix.determinant().signum();
            without_scale(matrix * DMat3 { y_axis: side, ..facing }).unwrap_or(facing)
        };
        if is_point && turns && !self.aims_at_target() {
            self.set_orientation(turned(self.orientation()));
        }
        // On a brush entity, `angle` is the direction of movement. Setting `angles` would rotate the brushes twice.
        if let Some(angle) = self.properties.number("angle").filter(|_| !is_point) {
            self.properties.set_numbers("angle", &[nearest_angle(matrix * from_angle(angle).x_axis)]);
        }
        for key in DIRECTION_KEYS {
            if let Some(angles) = self.properties.vector(key) {
                self.properties.set_numbers(key, &to_angles(turned(from_angles(angles))).to_array());
            }
        }
    }
}

/// Returns the closest value of Quake's `angle`, which can only be up, down or horizontal.
fn nearest_angle(direction: DVec3) -> f64 {
    if direction.z.abs() > direction.truncate().length() {
        return if direction.z > 0.0 { -1.0 } else { -2.0 };
    }
    ((direction.y.atan2(direction.x).to_degrees() * 1e6).round() / 1e6).rem_euclid(360.0)
}

fn without_scale(matrix: DMat3) -> Option<DMat3> {
    let (x, y) = (unit(matrix.x_axis)?, unit(matrix.y_axis)?);
    // If the axes are nearly parallel, their cross product is only rounding error.
    let z = Some(x.cross(y)).filter(|z| z.length() > 1e-6).and_then(unit)?;
    Some(DMat3::from_cols(x, z.cross(x), z))
}
