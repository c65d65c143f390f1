use glam::{DAffine3, DVec2, DVec3, DVec4};

/// How a face's texture is aligned, in the form that the file used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Projection {
    /// Projects along the nearest world axis. The offset is in texels, and the rotation in degrees.
    Standard { offset: DVec2, rotation: f64, scale: DVec2 },
    /// Projects along explicit axes, which already include the rotation.
    Valve { axes: [DVec3; 2], offset: DVec2, rotation: f64, scale: DVec2 },
    /// UVs in repeats of the texture, independent of the image's size. `brushDef` and `brushDef3` use this.
    Repeats(Mapping),
}

/// Maps a position to a UV. The unit is one repeat of the texture, and v runs down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mapping {
    pub u: DVec4,
    pub v: DVec4,
}

impl Mapping {
    #[inline]
    pub fn uv(&self, point: DVec3) -> DVec2 {
        let point = point.extend(1.0);
        DVec2::new(self.u.dot(point), self.v.dot(point))
    }
}

impl Default for Projection {
    fn default() -> Self {
        Self::Standard { offset: DVec2::ZERO, rotation: 0.0, scale: DVec2::ONE }
    }
}

impl Projection {
    /// Makes a projection from the two rows of a `brushDef` matrix.
    pub fn from_matrix(rows: [DVec3; 2], normal: DVec3) -> Self {
        let n = normal.map(|c| if c.abs() < 1e-6 { 0.0 } else { c });
        let (sin, cos) = n.y.atan2(n.x).sin_cos();
        let s = DVec3::new(-sin, cos, 0.0);
        let t = DVec3::new(n.z * cos, n.z * sin, -n.truncate().length());
        let [u, v] = rows.map(|row| (s * row.x + t * row.y).extend(row.z));
        Self::Repeats(Mapping { u, v })
    }

    /// Makes a projection from QuArK's `//TX1` form, in which a face's three points are at known texels.
    pub fn from_quark(origin: DVec3, along_u: DVec3, along_v: DVec3) -> Self {
        let (a, b) = ((along_u - origin) / 128.0, (along_v - origin) / -128.0);
        let normal = a.cross(b);
        let area = normal.length_squared();
        if !area.is_normal() {
            return Self::default();
        }
        let axes = [b.cross(normal) / area, normal.cross(a) / area];
        Self::from_texel_rows(axes.map(|axis| axis.extend(-axis.dot(origin))))
    }

    fn from_texel_rows(rows: [DVec4; 2]) -> Self {
        let [(u, su), (v, sv)] = rows.map(|row| match row.truncate().try_normalize() {
            Some(axis) => (axis, row.truncate().length_recip()),
            None => (DVec3::ZERO, 1.0),
        });
        Self::Valve { axes: [u, v], offset: DVec2::new(rows[0].w, rows[1].w), rotation: 0.0, scale: DVec2::new(su, sv) }
    }

    /// Returns the equivalent Valve 220 axes, offset, rotation and scale. `size` is the image's size in texels.
    pub fn valve_parts(&self, normal: DVec3, size: DVec2) -> ([DVec3; 2], DVec2, f64, DVec2) {
        match *self {
            Self::Valve { axes, offset, rotation, scale } => (axes, offset, rotation, scale),
            Self::Standard { offset, rotation, scale } => (paraxial(normal, rotation), offset, rotation, scale),
            Self::Repeats(Mapping { u, v }) => {
                Self::from_texel_rows([u * size.x, v * size.y]).valve_parts(normal, size)
            }
        }
    }

    /// Returns the equivalent Standard offset, rotation and scale, if there are any.
    pub fn standard_parts(&self, normal: DVec3) -> Option<(DVec2, f64, DVec2)> {
        match *self {
            Self::Standard { offset, rotation, scale } => Some((offset, rotation, scale)),
            Self::Valve { axes: [u, v], offset, rotation, scale } => {
                let [standard_u, standard_v] = paraxial(normal, rotation);
                let is_same = u.abs_diff_eq(standard_u, 1e-12) && v.abs_diff_eq(standard_v, 1e-12);
                is_same.then_some((offset, rotation, scale))
            }
            Self::Repeats(_) => None,
        }
    }

    /// `size` is the image's size in texels.
    pub fn mapping(&self, normal: DVec3, size: DVec2) -> Mapping {
        if let Self::Repeats(mapping) = *self
            && spans_face(mapping.u.truncate(), mapping.v.truncate(), normal)
        {
            return mapping;
        }
        let ([u, v], offset, _, scale) = self.valve_parts(normal, size);
        if !spans_face(u, v, normal) {
            // Such axes would smear one row of texels over the face.
            let [u, v] = paraxial(normal, 0.0);
            return Mapping { u: u.extend(0.0) / size.x, v: v.extend(0.0) / size.y };
        }
        let scale = scale.map(|s| if s == 0.0 { 1.0 } else { s });
        Mapping { u: (u / scale.x).extend(offset.x) / size.x, v: (v / scale.y).extend(offset.y) / size.y }
    }

    /// The projection that keeps the texture in place on a face moved by `transform`.
    pub fn transformed(&self, normal: DVec3, transform: &DAffine3) -> Self {
        let determinant = transform.matrix3.determinant();
        if !determinant.is_normal() {
            return *self;
        }
        let covector = transform.matrix3.inverse().transpose();
        if let Self::Repeats(Mapping { u, v }) = *self {
            let [u, v] = [u, v].map(|row| {
                let axis = covector * row.truncate();
                axis.extend(row.w - axis.dot(transform.translation))
            });
            return Self::Repeats(Mapping { u, v });
        }
        let (axes, offset, rotation, scale) = self.valve_parts(normal, DVec2::ONE);
        // A resize goes into the scale, so that unit axes stay unit axes.
        let growth = determinant.abs().cbrt();
        let axes = axes.map(|axis| covector * axis * growth);
        let scale = scale.map(|s| if s == 0.0 { 1.0 } else { s }) * growth;
        let shift = DVec2::from_array(axes.map(|axis| axis.dot(transform.translation)));
        Self::Valve { axes, offset: offset - shift / scale, rotation, scale }
    }
}

fn spans_face(u: DVec3, v: DVec3, normal: DVec3) -> bool {
    u.cross(v).dot(normal).abs() > 1e-6 * u.length() * v.length()
}

fn paraxial(normal: DVec3, rotation: f64) -> [DVec3; 2] {
    // The tolerance keeps rounding from deciding a tie. Z wins a tie, and then X.
    const TIE: f64 = 1e-9;
    let n = normal.abs();
    let (u, v) = if n.z + TIE >= n.x && n.z + TIE >= n.y {
        (DVec3::X, DVec3::NEG_Y)
    } else if n.x + TIE >= n.y {
        (DVec3::Y, DVec3::NEG_Z)
    } else {
        (DVec3::X, DVec3::NEG_Z)
    };
    let (sin, cos) = crate::orientation::sin_cos(rotation);
    [u * cos - v * sin, u * sin + v * cos]
}
