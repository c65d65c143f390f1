//! Records for the engine's classes whose own stored properties would let a file allocate any amount of memory.

use godot::classes::{ClassDb, Curve, Gradient, Image, ImageTexture};
use godot::prelude::*;
use hammerite_data::value::{image_size, read_curve};
use hammerite_data::{Fields, Node, limits};

use super::decode::Decoder;
use super::encode::{Encoder, Purpose};
use super::{collections, properties};
use crate::engine::convert::{contents, object_of};

const BYTES: &str = "$PackedByteArray";
pub(super) const OWN_FIELDS: [(&str, &[&[&str]]); 3] = [
    ("Image", &[&["size", "format", "mipmaps", "data"]]),
    ("ImageTexture", &[&["size", "image"]]),
    ("Curve", &[&["limits", "bake_resolution", "points"]]),
];

/// Refuses a NaN offset, because Godot's sort can run off the end of a list that has no order.
pub(super) fn check_gradient(object: &Gd<Object>) -> Result<(), String> {
    let offsets = object.clone().try_cast::<Gradient>().map(|gradient| gradient.get_offsets()).unwrap_or_default();
    if offsets.as_slice().iter().any(|it| it.is_nan()) { Err("a gradient's offset is NaN".to_owned()) } else { Ok(()) }
}

fn fields<const N: usize>(all: [(&str, Node); N]) -> Fields {
    all.into_iter().map(|(key, node)| (key.to_owned(), node)).collect()
}

impl Encoder {
    pub(super) fn engine_fields(&mut self, object: &Gd<Object>) -> Result<Option<Fields>, String> {
        if self.purpose == Purpose::Survey {
            return Ok(OWN_FIELDS.iter().any(|(class, _)| object.is_class(*class)).then(Fields::new));
        }
        check_gradient(object)?;
        Ok(Some(if let Ok(image) = object.clone().try_cast::<Image>() {
            let size = [image.get_width(), image.get_height()];
            limits::check(size[0].max(size[1]) as usize, limits::IMAGE_SIDE as usize, "pixels along an image")?;
            fields([
                ("size", Node::numbers(size.map(f64::from))),
                ("format", Node::Int(image.clone().call("get_format", &[]).try_to().unwrap_or(-1))),
                ("mipmaps", Node::Bool(image.has_mipmaps())),
                ("data", Node::mark(BYTES, Node::Bytes(image.get_data().to_vec()))),
            ])
        } else if let Ok(texture) = object.clone().try_cast::<ImageTexture>() {
            let image = if texture.get_width() > 0 { texture.get_image() } else { None };
            let size = Node::numbers([texture.get_width(), texture.get_height()].map(f64::from));
            let own = fields([("size", size), ("image", self.value(&image.to_variant())?)]);
            image_size(&Node::Table(own.clone())).map(|_| own)?
        } else if let Ok(curve) = object.clone().try_cast::<Curve>() {
            let point = |index: i32| {
                let (position, tangents) = (
                    curve.get_point_position(index),
                    [curve.get_point_left_tangent(index), curve.get_point_right_tangent(index)],
                );
                let modes =
                    [curve.get_point_left_mode(index), curve.get_point_right_mode(index)].map(|mode| mode.ord() as f32);
                Node::singles([position.to_array(), tangents, modes].concat())
            };
            let bounds = contents(&curve.get("_limits")).into_iter().map(|it| it.try_to_relaxed().unwrap_or_default());
            let own = fields([
                ("limits", Node::singles(bounds)),
                ("bake_resolution", Node::Int(curve.get_bake_resolution().into())),
                ("points", Node::List((0..curve.get_point_count()).map(point).collect())),
            ]);
            read_curve(&Node::Table(own.clone())).map(|_| own)?
        } else {
            return Ok(None);
        }))
    }
}

fn fill_image(mut image: Gd<Image>, node: &Node) -> Result<(), String> {
    let ([width, height], mipmaps) = (image_size(node)?, node.required("mipmaps", Node::as_bool)?);
    // The format is read as a number, because Godot has gained formats since the API that we build against.
    let format: i64 = node.required("format", Node::as_int)?;
    if !(0..ClassDb::singleton().class_get_integer_constant("Image", "FORMAT_MAX")).contains(&format) {
        return Err(format!("this version of Godot has no image format {format}"));
    }
    let data = node.required("data", |data| data.required(BYTES, Node::as_bytes))?;
    if width == 0 && height == 0 && data.is_empty() {
        return Ok(());
    }
    let mut bytes_of = |width: i32, height: i32, mipmaps: bool| {
        let blank = image.call("create_empty", vslice![width, height, mipmaps, format]);
        object_of::<Image>(&blank).map_or(0, |it| it.get_data_size() as u64)
    };
    // Godot gives the exact size only of an image that it has allocated, so a lower bound is checked first.
    let min_bytes = bytes_of(8, 8, false) * width as u64 * height as u64 / 64;
    if width.min(height) == 0 || min_bytes > data.len() as u64 || bytes_of(width, height, mipmaps) != data.len() as u64
    {
        return Err(format!("an image of {width} by {height} in its format does not have {} bytes", data.len()));
    }
    image.call("set_data", vslice![width, height, mipmaps, format, PackedByteArray::from(&*data)]);
    Ok(())
}

fn fill_curve(mut curve: Gd<Curve>, node: &Node) -> Result<(), String> {
    let (bounds, resolution, points) = read_curve(node)?;
    let entries = |&[x, y, left, right, left_mode, right_mode]: &[f64; 6]| {
        let position = Vector2::new(x as f32, y as f32).to_variant();
        [
            position,
            left.to_variant(),
            right.to_variant(),
            (left_mode as i64).to_variant(),
            (right_mode as i64).to_variant(),
        ]
    };
    curve.set("_limits", &bounds.iter().map(ToGodot::to_variant).collect::<VarArray>().to_variant());
    curve.set("_data", &points.iter().flat_map(entries).collect::<VarArray>().to_variant());
    curve.set_bake_resolution(resolution);
    Ok(())
}

impl Decoder<'_> {
    /// Fills an image, a texture or a curve, and returns the fields that it has read. Returns `None` for any other
    /// object.
    pub(super) fn fill_engine(
        &mut self,
        object: &Gd<Object>,
        node: &Node,
    ) -> Result<Option<Vec<&'static str>>, String> {
        if let Ok(image) = object.clone().try_cast() {
            fill_image(image, node)?;
        } else if let Ok(mut texture) = object.clone().try_cast::<ImageTexture>() {
            let (shown, image) =
                (Vector2i::from_array(image_size(node)?), node.required("image", |image| self.value(image))?);
            match object_of::<Image>(&image).filter(|image| !image.is_empty()) {
                // Each texture copies its image, so sharing one image would multiply the memory.
                Some(image) if !self.used_images.insert(image.instance_id()) => {
                    return Err("two textures have one image".to_owned());
                }
                Some(image) => texture.set_image(&image),
                None if image.is_nil() => {}
                None => return Err(collections::mismatch("an Image with pixels", &image)),
            }
            if !image.is_nil() && texture.get_size() != shown.to_vector2() {
                texture.set_size_override(shown);
            }
        } else if let Ok(curve) = object.clone().try_cast() {
            fill_curve(curve, node)?;
        } else {
            return Ok(None);
        }
        Ok(Some(properties::own_names(object)))
    }
}
