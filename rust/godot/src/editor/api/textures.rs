//! The editor's methods that give textures to faces, align them and describe them.

use std::cell::Cell;
use std::sync::Arc;

use glam::DVec2;
use godot::prelude::*;
use hammerite_edit::commands::textures;
use hammerite_edit::geometry::uv::{Adjustment, Alignment};
use hammerite_edit::{Object, Refusal};
use hammerite_map::Brush;
use hammerite_world::Solid;

use super::HammeriteEditor;
use crate::document::{HammeriteFace, handles};
use crate::editor::session::Session;
use crate::editor::texture_browser;
use crate::editor::units::pair;
use crate::engine::convert;

/// Each step of a drag first takes the last one back. Bringing the level up to date for that would double its time, so
/// that is done only if the level lacks one of the textures.
fn adjust_textures(session: &Session, adjustment: Adjustment) -> Result<(), Refusal> {
    let known = session.level_as_built().map(|level| level.builder.textures()).unwrap_or_default();
    let lacks_one = Cell::new(false);
    let size_of = |name: &str| {
        let info = &known.infos[known.id(name)];
        lacks_one.set(lacks_one.get() || *info.name != *name);
        info.size
    };
    let outcome = session.run(|command| {
        textures::adjust(command, adjustment, size_of)?;
        if lacks_one.get() { Err("A texture has not been loaded".into()) } else { Ok(()) }
    });
    if !lacks_one.get() {
        return outcome;
    }
    let size_of = texture_browser::sizes_in_use(session);
    session.run(|command| textures::adjust(command, adjustment, size_of))
}

fn alignment_entry(session: &Session, face: Object) -> Option<VarDictionary> {
    let Object::Face(id, index) = face else { return None };
    let brush = session.read(|draft| draft.part_data::<Arc<Brush>>(id))?;
    let polygon = Solid::new(&brush).ok()?.polygons.into_iter().find(|polygon| polygon.face == index)?;
    let face = brush.faces.get(index)?;
    let size = texture_browser::sizes_in_use(session)(&face.texture);
    let alignment = Alignment::of(face.projection, polygon.plane.normal, size);
    let vector = |pair: DVec2| Vector2::new(pair.x as f32, pair.y as f32);
    let texels: PackedVector2Array = polygon.winding.0.iter().map(|&corner| vector(alignment.texel(corner))).collect();
    Some(vdict! {
        "offset" => vector(alignment.offset),
        "scale" => vector(alignment.scale),
        "rotation" => alignment.rotation.to_radians(),
        "size" => vector(size),
        "texels" => &texels,
        "is_mirrored" => alignment.looks_mirrored(),
    })
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Applies `texture` to the selected faces and patches, and to every face of the selected brushes.
    #[func(gd_self)]
    fn paint_selection(this: Gd<Self>, texture: GString) -> bool {
        Self::controller(&this).command("Paint", |_, command| textures::paint(command, &texture.to_string())).is_some()
    }

    /// Gives the faces `to` the texture and the alignment of the face `from`. The texture is wrapped round each edge
    /// that the faces share, so it runs on unbroken round a corner or along an arch.
    #[func(gd_self)]
    fn copy_face_texture(this: Gd<Self>, from: Option<Gd<HammeriteFace>>, to: AnyArray) -> bool {
        Self::controller(&this)
            .command("Copy texture", |session, command| {
                let from =
                    handles::from_variant(&session.store, &from.to_variant()).ok_or("The face is not in the map")?;
                textures::copy(command, from, &session.objects(&to))
            })
            .is_some()
    }

    /// Replaces the texture `old` with `new` in the selection or, if nothing is selected, in the whole map.
    #[func(gd_self)]
    fn replace_texture(this: Gd<Self>, old: GString, new: GString) -> bool {
        Self::controller(&this)
            .command("Replace texture", |_, command| textures::replace(command, &old.to_string(), &new.to_string()))
            .is_some()
    }

    /// Adds `texels` to the offset of the selection's textures.
    #[func(gd_self)]
    fn shift_texture(this: Gd<Self>, texels: Vector2) -> bool {
        Self::controller(&this)
            .step("Shift texture", |session| adjust_textures(session, Adjustment::Shift(pair(texels))))
            .is_some()
    }

    /// Scales the selection's textures about the centre of each face. A negative factor mirrors them.
    #[func(gd_self)]
    fn scale_texture(this: Gd<Self>, factors: Vector2) -> bool {
        Self::controller(&this)
            .step("Scale texture", |session| adjust_textures(session, Adjustment::Scale(pair(factors))))
            .is_some()
    }

    /// Rotates the selection's textures anticlockwise by `angle` radians, about the centre of each face.
    #[func(gd_self)]
    fn rotate_texture(this: Gd<Self>, angle: f64) -> bool {
        Self::controller(&this)
            .step("Rotate texture", |session| adjust_textures(session, Adjustment::Rotate(angle)))
            .is_some()
    }

    /// Fits the texture to each selected face and patch, so that it repeats `repeats` times.
    #[func(gd_self)]
    fn fit_texture(this: Gd<Self>, #[opt(default = Vector2::ONE)] repeats: Vector2) -> bool {
        Self::controller(&this)
            .step("Fit texture", |session| adjust_textures(session, Adjustment::Fit(pair(repeats))))
            .is_some()
    }

    /// Aligns the selection's textures with the world's axes, at one texel per map unit.
    #[func(gd_self)]
    fn reset_texture(this: Gd<Self>) -> bool {
        Self::controller(&this).step("Reset texture", |session| adjust_textures(session, Adjustment::Reset)).is_some()
    }

    /// Sets the offset of the selected faces' textures, in texels. `axis` is 0 for across, and 1 for down.
    #[func(gd_self)]
    fn set_texture_offset(this: Gd<Self>, axis: i64, texels: f64) -> bool {
        Self::controller(&this)
            .step("Shift texture", |session| adjust_textures(session, Adjustment::SetOffset(axis as usize, texels)))
            .is_some()
    }

    /// Sets the scale of the selected faces' textures, in map units for each texel. `axis` is 0 for across, and 1 for
    /// down.
    #[func(gd_self)]
    fn set_texture_scale(this: Gd<Self>, axis: i64, scale: f64) -> bool {
        Self::controller(&this)
            .step("Scale texture", |session| adjust_textures(session, Adjustment::SetScale(axis as usize, scale)))
            .is_some()
    }

    /// Sets the rotation of the selected faces' textures to `angle` radians.
    #[func(gd_self)]
    fn set_texture_rotation(this: Gd<Self>, angle: f64) -> bool {
        Self::controller(&this)
            .step("Rotate texture", |session| adjust_textures(session, Adjustment::SetRotation(angle.to_degrees())))
            .is_some()
    }

    /// Shifts each selected face's texture to meet that face. For each axis of `anchor`, 0 is the left or the top, 0.5
    /// is the middle and 1 is the right or the bottom. A negative number leaves that axis as it is.
    #[func(gd_self)]
    fn justify_texture(this: Gd<Self>, anchor: Vector2) -> bool {
        let shares = pair(anchor).to_array().map(|share| if share < 0.0 { None } else { Some(share) });
        Self::controller(&this)
            .step("Justify texture", |session| adjust_textures(session, Adjustment::Justify(shares)))
            .is_some()
    }

    /// Turns each selected face's texture to run along an edge, and starts it at that edge's first corner. By default
    /// that is the nearest edge or, if the texture is on one already, the next.
    #[func(gd_self)]
    fn align_texture_to_edge(this: Gd<Self>, #[opt(default = -1)] edge: i64) -> bool {
        Self::controller(&this)
            .step("Align texture", |session| {
                adjust_textures(session, Adjustment::AlignToEdge(usize::try_from(edge).ok()))
            })
            .is_some()
    }

    /// Returns how the texture lies on `face`, or an empty dictionary if that is not in the map.
    ///
    /// The dictionary has the `offset`, the `scale` and the `rotation` as their setters take them, the texture's `size`,
    /// the `texels` of the face's corners, and whether the texture `is_mirrored`.
    #[func(gd_self)]
    fn get_texture_alignment(this: Gd<Self>, face: Option<Gd<HammeriteFace>>) -> VarDictionary {
        let entry =
            |session: &Session| alignment_entry(session, handles::from_variant(&session.store, &face.to_variant())?);
        Self::query(&this, entry).unwrap_or_default()
    }

    /// Returns the sorted names of the textures that the map uses. Unless `only_used` is true, it includes the textures
    /// in the map's WADs and in the settings' folders.
    #[func(gd_self)]
    fn get_texture_names(this: Gd<Self>, #[opt(default = false)] only_used: bool) -> PackedStringArray {
        Self::query(&this, |session| {
            convert::packed(session.level().iter().flat_map(|level| texture_browser::names(level, only_used)))
        })
    }

    /// Returns a dictionary for each texture in `names`. It has the texture's `image` or null, and its `kind`: "opaque",
    /// "see_through", "sky", "tool" or "missing". Each call reads the files again, so ask for many textures at once.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn describe_textures(this: Gd<Self>, names: PackedStringArray) -> Array<VarDictionary> {
        Self::query(&this, |session| {
            let found = session.level().map(|level| texture_browser::describe(&level, &convert::strings(&names)));
            found
                .into_iter()
                .flatten()
                .map(|it| vdict! { "image" => &it.image.to_variant(), "kind" => it.kind })
                .collect()
        })
    }
}
