//! The Variant types that hold no other Variant, each under a mark of its own name.

use godot::prelude::*;
use hammerite_data::Node;

/// A type that is a fixed count of `f32`.
trait Reals: Sized {
    const COUNT: usize;
    fn reals(&self) -> Vec<f32>;
    /// Makes the value from the first `COUNT` numbers.
    fn of(reals: &[f32]) -> Self;
}

impl Reals for f32 {
    const COUNT: usize = 1;

    fn reals(&self) -> Vec<f32> {
        vec![*self]
    }

    fn of(reals: &[f32]) -> Self {
        reals[0]
    }
}

impl<T: Reals> Reals for [T; 3] {
    const COUNT: usize = 3 * T::COUNT;

    fn reals(&self) -> Vec<f32> {
        self.iter().flat_map(T::reals).collect()
    }

    fn of(reals: &[f32]) -> Self {
        [0, 1, 2].map(|index| T::of(&reals[index * T::COUNT..]))
    }
}

macro_rules! reals {
    ($($name:ident { $($field:ident: $part:ty),* })*) => {$(
        impl Reals for $name {
            const COUNT: usize = 0 $(+ <$part>::COUNT)*;

            fn reals(&self) -> Vec<f32> {
                [$(self.$field.reals()),*].concat()
            }

            fn of(mut reals: &[f32]) -> Self {
                Self { $($field: <$part>::of(reals.split_off(..<$part>::COUNT).unwrap_or_default())),* }
            }
        }
    )*};
}

reals! {
    Vector2 { x: f32, y: f32 }
    Vector3 { x: f32, y: f32, z: f32 }
    Vector4 { x: f32, y: f32, z: f32, w: f32 }
    Quaternion { x: f32, y: f32, z: f32, w: f32 }
    Color { r: f32, g: f32, b: f32, a: f32 }
    Rect2 { position: Vector2, size: Vector2 }
    Aabb { position: Vector3, size: Vector3 }
    Plane { normal: Vector3, d: f32 }
    Transform2D { a: Vector2, b: Vector2, origin: Vector2 }
    Basis { rows: [Vector3; 3] }
    Transform3D { basis: Basis, origin: Vector3 }
}

impl Reals for Projection {
    const COUNT: usize = 16;

    fn reals(&self) -> Vec<f32> {
        self.cols.iter().flat_map(Vector4::reals).collect()
    }

    fn of(reals: &[f32]) -> Self {
        Self { cols: [0, 4, 8, 12].map(|start| Vector4::of(&reals[start..])) }
    }
}

fn read_all<T: Reals>(node: &Node) -> Result<Vec<T>, String> {
    let reals: Vec<f32> = node.as_numbers()?.iter().map(|&number| number as f32).collect();
    let is_whole = reals.len().is_multiple_of(T::COUNT);
    is_whole
        .then(|| reals.chunks(T::COUNT).map(T::of).collect())
        .ok_or_else(|| format!("expected a multiple of {} numbers", T::COUNT))
}

fn read_one<T: Reals + ToGodot>(node: &Node) -> Result<Variant, String> {
    match read_all::<T>(node).as_deref() {
        Ok([one]) => Ok(one.to_variant()),
        _ => Err(format!("expected {} numbers", T::COUNT)),
    }
}

fn read_ints<const N: usize>(node: &Node) -> Result<[i32; N], String> {
    node.each(Node::as_int)?.try_into().map_err(|_| format!("expected {N} whole numbers"))
}

fn ints(numbers: &[i32]) -> Node {
    Node::numbers(numbers.iter().map(|&number| number.into()))
}

/// Godot would drop a byte-order mark from the start of UTF-8.
pub fn string(text: &str) -> GString {
    if text.starts_with('\u{feff}') { GString::from(&text.chars().collect::<Vec<_>>()[..]) } else { text.into() }
}

/// Godot would log an error for an empty subname.
pub fn node_path(text: &str) -> Result<NodePath, String> {
    if text.contains("::") { Err("a node path has an empty subname".to_owned()) } else { Ok((&string(text)).into()) }
}

macro_rules! marks {
    (
        reals { $($kind:ident $mark:literal $type:ty;)* }
        packed { $($packed_kind:ident $packed_mark:literal $element:ty;)* }
        others { $($other_kind:ident $other_mark:literal $other:ty, $write:expr, $read:expr;)* }
    ) => {
        /// Returns `None` for a collection, an object, or a value that has no meaning outside this process.
        pub fn write(value: &Variant) -> Option<Node> {
            Some(match value.get_type() {
                VariantType::NIL => Node::Null,
                VariantType::BOOL => Node::Bool(value.booleanize()),
                VariantType::INT => Node::Int(value.try_to().ok()?),
                VariantType::FLOAT => match value.try_to::<f64>().ok()? {
                    finite if finite.is_finite() => Node::Float(finite),
                    other => Node::mark("$float", Node::number(other)),
                },
                VariantType::STRING => value.stringify().to_string().into(),
                $(VariantType::$kind => Node::mark($mark, Node::singles(value.try_to::<$type>().ok()?.reals())),)*
                $(VariantType::$packed_kind => {
                    let array = value.try_to::<PackedArray<$element>>().ok()?;
                    Node::mark($packed_mark, Node::singles(array.as_slice().iter().flat_map(Reals::reals)))
                })*
                $(VariantType::$other_kind => {
                    let write: fn($other) -> Node = $write;
                    Node::mark($other_mark, write(value.try_to().ok()?))
                })*
                _ => return None,
            })
        }

        pub fn read(mark: &str, node: &Node) -> Result<Variant, String> {
            match mark {
                "$float" => node.as_number().map(|number| number.to_variant()),
                $($mark => read_one::<$type>(node),)*
                $($packed_mark => read_all::<$element>(node).map(|all| PackedArray::from(all.as_slice()).to_variant()),)*
                $($other_mark => {
                    let read: fn(&Node) -> Result<$other, String> = $read;
                    read(node).map(|value| value.to_variant())
                })*
                _ => Err("this is no mark of the format".to_owned()),
            }
        }
    };
}

marks! {
    reals {
        VECTOR2 "$Vector2" Vector2;
        VECTOR3 "$Vector3" Vector3;
        VECTOR4 "$Vector4" Vector4;
        QUATERNION "$Quaternion" Quaternion;
        COLOR "$Color" Color;
        RECT2 "$Rect2" Rect2;
        AABB "$AABB" Aabb;
        PLANE "$Plane" Plane;
        TRANSFORM2D "$Transform2D" Transform2D;
        BASIS "$Basis" Basis;
        TRANSFORM3D "$Transform3D" Transform3D;
        PROJECTION "$Projection" Projection;
    }
    packed {
        PACKED_FLOAT32_ARRAY "$PackedFloat32Array" f32;
        PACKED_VECTOR2_ARRAY "$PackedVector2Array" Vector2;
        PACKED_VECTOR3_ARRAY "$PackedVector3Array" Vector3;
        PACKED_VECTOR4_ARRAY "$PackedVector4Array" Vector4;
        PACKED_COLOR_ARRAY "$PackedColorArray" Color;
    }
    others {
        STRING_NAME "$StringName" StringName, |it| it.to_string().into(), |node| Ok((&string(node.as_text()?)).into());
        NODE_PATH "$NodePath" NodePath, |it| it.to_string().into(), |node| node_path(node.as_text()?);
        VECTOR2I "$Vector2i" Vector2i, |it| ints(&it.to_array()), |node| read_ints(node).map(Vector2i::from_array);
        VECTOR3I "$Vector3i" Vector3i, |it| ints(&it.to_array()), |node| read_ints(node).map(Vector3i::from_array);
        VECTOR4I "$Vector4i" Vector4i, |it| ints(&it.to_array()), |node| read_ints(node).map(Vector4i::from_array);
        RECT2I "$Rect2i" Rect2i,
            |it| ints(&[it.position.x, it.position.y, it.size.x, it.size.y]),
            |node| read_ints(node).map(|[x, y, width, height]| Rect2i::from_components(x, y, width, height));
        PACKED_BYTE_ARRAY "$PackedByteArray" PackedByteArray,
            |it| Node::Bytes(it.to_vec()),
            |node| Ok((&*node.as_bytes()?).into());
        PACKED_INT32_ARRAY "$PackedInt32Array" PackedInt32Array,
            |it| ints(it.as_slice()),
            |node| Ok(node.each(Node::as_int::<i32>)?.as_slice().into());
        PACKED_INT64_ARRAY "$PackedInt64Array" PackedInt64Array,
            |it| Node::List(it.as_slice().iter().copied().map(Node::Int).collect()),
            |node| Ok(node.each(Node::as_int::<i64>)?.as_slice().into());
        PACKED_FLOAT64_ARRAY "$PackedFloat64Array" PackedFloat64Array,
            |it| Node::numbers(it.to_vec()),
            |node| Ok((&*node.as_numbers()?).into());
        PACKED_STRING_ARRAY "$PackedStringArray" PackedStringArray,
            |it| Node::List(it.as_slice().iter().map(|text| text.to_string().into()).collect()),
            |node| Ok(node.each(|text| text.as_text().map(string))?.into_iter().collect());
    }
}
