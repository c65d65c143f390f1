//! The editor's methods that change the map, the selection or the history.

use glam::DVec3;
use godot::prelude::*;
use hammerite_edit::Refusal;
use hammerite_edit::commands::brushes::{self, Keep};
use hammerite_edit::commands::entities::{self, ConnectionField};
use hammerite_edit::commands::groups::{self, Setting};
use hammerite_edit::commands::{textures, transforms};
use hammerite_edit::geometry::uv::Adjustment;
use hammerite_edit::geometry::{Primitive, PrimitiveShape, tidy};

use super::HammeriteEditor;
use crate::document::{HammeriteBrush, HammeriteConnection, HammeriteEntity, HammeriteGroup, handles};
use crate::editor::session::Session;
use crate::editor::units::{direction, pair};
use crate::editor::{clipboard, keys};
use crate::engine::convert;
use crate::engine::script::name;
use crate::files::data::HammeritePrefabSet;
use crate::types;

/// In the order of the `SHAPE_` constants.
const SHAPES: [PrimitiveShape; 5] = [
    PrimitiveShape::Box,
    PrimitiveShape::Wedge,
    PrimitiveShape::Cylinder,
    PrimitiveShape::Arch,
    PrimitiveShape::Stairs,
];
/// In the order of the `KEEP_` constants.
const KEEPS: [Keep; 3] = [Keep::Back, Keep::Front, Keep::Both];

/// A script's `pivot`, or for an infinite one the middle of the selection.
fn pivot_point(session: &Session, pivot: Vector3) -> Result<DVec3, Refusal> {
    if pivot != Vector3::INF {
        return session.units().point(pivot);
    }
    let bounds = session.view.bounds_of(session, &session.selection());
    Ok(if bounds.is_empty() { DVec3::ZERO } else { bounds.centre().map(tidy) })
}

fn adjust_textures(session: &Session, adjustment: Adjustment) -> Result<(), Refusal> {
    let known = session.level().map(|level| level.builder.textures()).unwrap_or_default();
    session.run(|command| textures::adjust(command, adjustment, |name| known.infos[known.id(name)].size))
}

fn connection_field(property: &str, value: &Variant) -> Option<ConnectionField> {
    let number = || value.try_to_relaxed::<f64>().ok().filter(|number| number.is_finite());
    Some(match property {
        "output" => ConnectionField::Output(convert::text_of(value)?),
        "target" => ConnectionField::Target(convert::text_of(value)?),
        "input" => ConnectionField::Input(convert::text_of(value)?),
        "parameter" => ConnectionField::Parameter(convert::text_of(value)?),
        "delay" => ConnectionField::Delay(number()?),
        "times" => ConnectionField::Times(number()? as i64),
        _ => return None,
    })
}

/// Returns the title of the step too.
fn setting(property: &str, value: &Variant) -> Option<(Setting, &'static str)> {
    let is_on = value.booleanize();
    Some(match (property, value.get_type()) {
        ("visible", VariantType::BOOL) => (Setting::Visible(is_on), if is_on { "Show" } else { "Hide" }),
        ("omit", VariantType::BOOL) => (Setting::Omit(is_on), if is_on { "Omit" } else { "Include" }),
        ("locked", VariantType::BOOL) => (Setting::Locked(is_on), if is_on { "Lock" } else { "Unlock" }),
        ("name", VariantType::STRING) => (Setting::Name(convert::text_of(value)?), "Rename"),
        _ => return None,
    })
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Replaces the selection with `objects`, which are entities, brushes, faces, patches and groups. An object that is
    /// not in the map is ignored. This is not an undo step.
    #[func(gd_self)]
    fn select(this: Gd<Self>, objects: AnyArray) {
        let controller = Self::controller(&this);
        if controller.session().is_some_and(|session| session.select(session.objects(&objects))) {
            controller.notifier.emit(name!(c"selection_changed"), &[]);
        }
    }

    /// Undoes the last step, and restores the selection from before it.
    #[func(gd_self)]
    fn undo(this: Gd<Self>) -> bool {
        Self::controller(&this).act(Session::undo).is_some()
    }

    /// Redoes the last step that was undone.
    #[func(gd_self)]
    fn redo(this: Gd<Self>) -> bool {
        Self::controller(&this).act(Session::redo).is_some()
    }

    /// Begins an undo step that holds every change until `end_step`, whether it is made by a command or through the
    /// map's own classes.
    ///
    /// Steps may nest. A step that changes nothing is dropped. Inside a command, such as in an entity's hook,
    /// `begin_step` and `end_step` do nothing.
    #[func(gd_self)]
    fn begin_step(this: Gd<Self>, title: GString) {
        if let Some(session) = Self::controller(&this).session_to_edit().ok().filter(|session| !session.is_busy()) {
            session.begin_step(&title.to_string());
        }
    }

    /// Undoes what the open step has done so far, including its changes to the selection, and leaves the step open. A
    /// drag calls this before it tries each new position.
    #[func(gd_self)]
    fn rewind_step(this: Gd<Self>) {
        Self::controller(&this).act(Session::rewind_step);
    }

    /// Ends the step that `begin_step` began, and returns whether there was such a step. It does not change `error`.
    #[func(gd_self)]
    fn end_step(this: Gd<Self>) -> bool {
        let controller = Self::controller(&this);
        if !controller.session().is_some_and(|session| !session.is_busy() && session.has_open_step()) {
            return false;
        }
        let error = controller.notifier.error();
        controller.act(|session| {
            session.end_step();
            Ok(())
        });
        controller.notifier.set_error(error);
        true
    }

    /// Adds a box-shaped brush to the world, and selects it.
    #[func(gd_self)]
    fn create_brush(this: Gd<Self>, aabb: Aabb, texture: GString) -> Option<Gd<HammeriteBrush>> {
        Self::create_shape(this, Self::SHAPE_BOX.into(), aabb, texture, 0, Vector3::ZERO, 0.0).front()
    }

    /// Adds brushes that fill `aabb`, and selects them. `shape` is one of the `SHAPE_` constants.
    ///
    /// `count` is the number of a cylinder's sides, an arch's stones or a staircase's steps, up to 256. `direction` is
    /// a cylinder's axis, which is upright by default, the direction through an arch, or the direction in which a wedge
    /// or stairs climb. `thickness` applies to an arch, and 0 chooses it automatically.
    #[func(gd_self)]
    fn create_shape(
        this: Gd<Self>,
        shape: i64,
        aabb: Aabb,
        texture: GString,
        #[opt(default = 8)] count: i64,
        #[opt(default = Vector3::ZERO)] direction: Vector3,
        #[opt(default = 0.0)] thickness: f64,
    ) -> Array<Gd<HammeriteBrush>> {
        let create = |session: &Session| {
            let (units, shape) = (session.units(), *SHAPES.get(shape as usize).ok_or("There is no such shape")?);
            let (direction, thickness) = (units.point(direction)?, units.length(thickness));
            let primitive = Primitive { shape, count: count as usize, direction, thickness };
            let ids = session
                .run(|command| brushes::create(command, primitive, units.bounds(aabb)?, &texture.to_string()))?;
            Ok(ids.into_iter().map(|id| handles::get(&session.store, id)).collect())
        };
        Self::controller(&this).step("Draw", create).unwrap_or_default()
    }

    /// Moves each of `faces` along its normal. A positive `distance` moves a face outward.
    #[func(gd_self)]
    fn move_faces(this: Gd<Self>, faces: AnyArray, distance: f64) -> bool {
        Self::controller(&this)
            .command("Resize", |session, command| {
                brushes::move_faces(command, &session.objects(&faces), session.units().length(distance))
            })
            .is_some()
    }

    /// Moves the vertices of the selected brushes that are at `points`. Pass one point for a corner, two for an edge,
    /// or all the corners of a face. Faces split and merge so that each brush stays convex.
    #[func(gd_self)]
    fn move_vertices(this: Gd<Self>, points: PackedVector3Array, offset: Vector3) -> bool {
        Self::controller(&this)
            .command("Move vertices", |session, command| {
                let points: Vec<_> =
                    points.as_slice().iter().map(|&it| session.units().point(it)).collect::<Result<_, _>>()?;
                brushes::move_vertices(command, &points, session.units().point(offset)?)
            })
            .is_some()
    }

    /// Cuts the selected brushes with `plane`. `keep` is one of the `KEEP_` constants.
    #[func(gd_self)]
    fn clip_selection(this: Gd<Self>, plane: Plane, #[opt(default = 0)] keep: i64) -> bool {
        Self::controller(&this)
            .command("Clip", |session, command| {
                let keep = *KEEPS.get(keep as usize).ok_or("There is no such side")?;
                brushes::clip(command, session.units().plane_points(plane)?, keep)
            })
            .is_some()
    }

    /// Cuts the selected brushes out of all other brushes that are visible and not locked, and then deletes the
    /// selected brushes.
    #[func(gd_self)]
    fn subtract_selection(this: Gd<Self>) -> bool {
        Self::controller(&this)
            .step("Subtract", |session| {
                let done = session
                    .view
                    .read(session, |scene| session.draft(|it| brushes::subtract(it, scene, session.filter())))?;
                session.commit(done, Vec::new());
                Ok(())
            })
            .is_some()
    }

    /// Replaces each selected brush with walls of `thickness`, which lie just inside its faces.
    #[func(gd_self)]
    fn hollow_selection(this: Gd<Self>, thickness: f64) -> bool {
        Self::controller(&this)
            .command("Hollow", |session, command| brushes::hollow(command, session.units().length(thickness)))
            .is_some()
    }

    /// Replaces the selected brushes with the smallest brush that contains them all.
    #[func(gd_self)]
    fn merge_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Merge", |_, command| brushes::merge(command)).is_some()
    }

    /// Moves the selection by `offset`.
    #[func(gd_self)]
    fn move_selection(this: Gd<Self>, offset: Vector3) -> bool {
        Self::controller(&this)
            .command("Move", |session, command| transforms::translate(command, session.units().point(offset)?))
            .is_some()
    }

    /// Rotates the selection by `angle` radians about `pivot`. The default pivot is the centre of the selection.
    #[func(gd_self)]
    fn rotate_selection(
        this: Gd<Self>,
        axis: Vector3,
        angle: f64,
        #[opt(default = Vector3::INF)] pivot: Vector3,
    ) -> bool {
        Self::controller(&this)
            .step("Rotate", |session| {
                let pivot = pivot_point(session, pivot)?;
                session.run(|command| transforms::rotate(command, pivot, direction(axis), angle))
            })
            .is_some()
    }

    /// Scales the selection along each axis, about `pivot`. Point entities are moved, but not scaled.
    #[func(gd_self)]
    fn scale_selection(this: Gd<Self>, factors: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::controller(&this)
            .step("Scale", |session| {
                let (pivot, bounds) =
                    (pivot_point(session, pivot)?, session.view.bounds_of(session, &session.selection()));
                session.run(|command| transforms::scale(command, pivot, direction(factors), bounds))
            })
            .is_some()
    }

    /// Mirrors the selection along `axis`, about `pivot`.
    #[func(gd_self)]
    fn flip_selection(this: Gd<Self>, axis: Vector3, #[opt(default = Vector3::INF)] pivot: Vector3) -> bool {
        Self::controller(&this)
            .step("Flip", |session| {
                let pivot = pivot_point(session, pivot)?;
                session.run(|command| transforms::flip(command, pivot, direction(axis)))
            })
            .is_some()
    }

    /// Previews the selection moved or rotated by `transform`. Call it inside a step, and rewind that step before each
    /// new preview.
    ///
    /// Brushes and patches really move. Entities get the transform as their `drag_preview`, which the identity
    /// transform clears.
    ///
    /// @experimental It exists for the editor's own panels, and may change with them.
    #[func(gd_self)]
    fn preview_transform(this: Gd<Self>, transform: Transform3D) -> bool {
        Self::controller(&this)
            .step("Move", |session| {
                let entities = session.run(|command| {
                    let mut members = command.selected()?;
                    let entities = std::mem::take(&mut members.entities);
                    transforms::apply(command, &members, &session.units().transform(transform)?)?;
                    Ok(entities)
                })?;
                for id in entities {
                    HammeriteEntity::set_drag_preview(handles::get(&session.store, id), transform);
                }
                Ok(())
            })
            .is_some()
    }

    /// Applies `texture` to the selected faces and patches, and to every face of the selected brushes.
    #[func(gd_self)]
    fn paint_selection(this: Gd<Self>, texture: GString) -> bool {
        Self::controller(&this).command("Paint", |_, command| textures::paint(command, &texture.to_string())).is_some()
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

    /// Adds a point entity, and selects it.
    #[func(gd_self)]
    fn create_entity(this: Gd<Self>, classname: GString, position: Vector3) -> Option<Gd<HammeriteEntity>> {
        let classname = classname.to_string();
        let schema = types::schema_of(types::find(&classname).as_ref());
        let shown = |session: &Session| schema.placeholders(session.store.space());
        Self::controller(&this).step("Add entity", |session| {
            let id = session.run(|command| {
                entities::create_point_entity(command, &classname, session.units().point(position)?, &shown(session))
            })?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Makes one brush entity of the selected brushes and patches, and selects it.
    ///
    /// If the selection includes a brush entity, the rest is added to that entity, which keeps its keys and
    /// connections. Several brush entities are merged, unless their keys disagree.
    #[func(gd_self)]
    fn create_brush_entity(this: Gd<Self>, classname: GString) -> Option<Gd<HammeriteEntity>> {
        Self::controller(&this).step("Make entity", |session| {
            let id = session.run(|command| entities::create_brush_entity(command, &classname.to_string()))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Moves the selected brushes and patches to worldspawn. An entity that is left with none is deleted.
    #[func(gd_self)]
    fn move_selection_to_world(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Move to world", |_, command| entities::move_to_world(command)).is_some()
    }

    /// Deletes the selection. Deleting a group also deletes everything in it.
    #[func(gd_self)]
    fn delete_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Delete", |_, command| entities::delete(command)).is_some()
    }

    /// Sets `key` on each entity that `get_selected_entities` returns, as `HammeriteEntity.set_property` does. Null
    /// erases the key. A value that the entity's type cannot read is refused.
    #[func(gd_self)]
    fn set_selection_property(this: Gd<Self>, key: GString, value: Variant) -> bool {
        let key = key.to_string().trim().to_owned();
        let title = format!("Set {}", key.chars().take(40).collect::<String>());
        Self::controller(&this).step(&title, |session| keys::set_on_selection(session, &key, value)).is_some()
    }

    /// Drags the handle `id` of `entity`'s node to `position`.
    #[func(gd_self)]
    fn move_handle(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>, id: StringName, position: Vector3) -> bool {
        Self::controller(&this)
            .step("Move handle", |session| {
                session.units().point(position)?;
                session.host(entity).map(|(_, host)| host.move_editor_handle(&id, position))
            })
            .is_some()
    }

    /// Sets a runtime property of `entity`'s node. The change can be undone, and is not saved in the map.
    #[func(gd_self)]
    fn set_runtime_property(
        this: Gd<Self>,
        entity: Option<Gd<HammeriteEntity>>,
        key: StringName,
        value: Variant,
    ) -> bool {
        let title = format!("Set running {key}");
        Self::controller(&this).step(&title, |session| session.set_runtime_property(entity, key, value)).is_some()
    }

    /// Adds a connection from `output` of `entity` to `input` of the nodes that `target` finds.
    #[func(gd_self)]
    fn create_connection(
        this: Gd<Self>,
        entity: Option<Gd<HammeriteEntity>>,
        output: GString,
        target: GString,
        input: GString,
    ) -> Option<Gd<HammeriteConnection>> {
        Self::controller(&this).step("Connect", |session| {
            let entity = session.id_of(entity).ok_or("The entity is not in the map")?;
            let [output, target, input] = [output, target, input].map(|text| text.to_string());
            let id = session.run(|command| entities::create_connection(command, entity, [&output, &target, &input]))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Sets a connection's `output`, `target`, `input`, `parameter`, `delay` or `times`.
    #[func(gd_self)]
    fn set_connection_property(
        this: Gd<Self>,
        connection: Option<Gd<HammeriteConnection>>,
        property: GString,
        value: Variant,
    ) -> bool {
        Self::controller(&this)
            .command("Edit connection", |session, command| {
                let id = session.id_of(connection).ok_or("The connection is not in the map")?;
                let field =
                    connection_field(&property.to_string(), &value).ok_or("A connection cannot have that value")?;
                entities::edit_connection(command, id, field)
            })
            .is_some()
    }

    /// Removes `connection` from its entity.
    #[func(gd_self)]
    fn delete_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) -> bool {
        Self::controller(&this)
            .command("Disconnect", |session, command| {
                entities::delete_connection(
                    command,
                    session.id_of(connection).ok_or("The connection is not in the map")?,
                )
            })
            .is_some()
    }

    /// Puts the selection in a new group, and selects that group.
    #[func(gd_self)]
    fn group_selection(this: Gd<Self>, #[opt(default = "Group")] name: GString) -> Option<Gd<HammeriteGroup>> {
        Self::controller(&this).step("Group", |session| {
            let id = session.run(|command| groups::group(command, &name.to_string()))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Removes the selected groups and layers, and selects their former members.
    #[func(gd_self)]
    fn ungroup_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Ungroup", |_, command| groups::ungroup(command)).is_some()
    }

    /// Adds an empty layer.
    #[func(gd_self)]
    fn create_layer(this: Gd<Self>, name: GString) -> Option<Gd<HammeriteGroup>> {
        Self::controller(&this).step("Add layer", |session| {
            let id = session.run(|command| Ok(groups::create_layer(command, &name.to_string())))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Moves the selection into a group or a layer. Null moves it out of every group and layer.
    #[func(gd_self)]
    fn move_selection_to_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) -> bool {
        Self::controller(&this)
            .command("Move to group", |session, command| {
                let id = group.map(|group| session.id_of(Some(group)).ok_or("The group is not in the map"));
                groups::move_to_group(command, id.transpose()?)
            })
            .is_some()
    }

    /// Sets `visible` or `omit` on each of `objects`. On groups, it can also set `locked` or `name`. An object that
    /// becomes hidden or locked is deselected.
    #[func(gd_self)]
    fn set_objects_property(this: Gd<Self>, objects: AnyArray, property: GString, value: Variant) -> bool {
        let (setting, title) = setting(&property.to_string(), &value).unzip();
        Self::controller(&this)
            .command(title.unwrap_or_default(), |session, command| {
                groups::set(command, &session.objects(&objects), &setting.ok_or("The object cannot have that value")?)
            })
            .is_some()
    }

    /// Shows every entity, brush, patch and group that is hidden.
    #[func(gd_self)]
    fn show_all(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Show all", |_, command| groups::show_all(command)).is_some()
    }

    /// Adds copies of the selection, moved by `offset`, and selects them. Copies that are connected to each other get
    /// new targetnames, and stay connected.
    #[func(gd_self)]
    fn duplicate_selection(this: Gd<Self>, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        Self::controller(&this)
            .step("Duplicate", |session| clipboard::duplicate(session, session.units().point(offset)?))
            .is_some()
    }

    /// Returns the selection as a map in `HammeriteDataFile` text, or "" if the command is refused. This is not an undo
    /// step.
    #[func(gd_self)]
    fn copy_selection(this: Gd<Self>) -> GString {
        let controller = Self::controller(&this);
        controller.act(|session| clipboard::copy(session, &controller.last_copy)).unwrap_or_default()
    }

    /// Adds the objects in `text`, moved by `offset`, and selects them.
    ///
    /// `text` is `HammeriteDataFile` text, a whole `.map`, or part of a `.map`. It is untrusted, unless this editor has
    /// just copied it.
    #[func(gd_self)]
    fn paste(this: Gd<Self>, text: GString, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        let (controller, text) = (Self::controller(&this), text.to_string());
        controller
            .step("Paste", |session| {
                clipboard::paste(session, &controller.last_copy, &text, session.units().point(offset)?)
            })
            .is_some()
    }

    /// Stores the selection in `prefabs` under `name`. This is not an undo step, and writes no file.
    #[func(gd_self)]
    fn save_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString) -> bool {
        Self::controller(&this).act(|session| clipboard::save_prefab(session, prefabs, &name)).is_some()
    }

    /// Adds a prefab as a new group, and selects it. The minimum corner of its bounding box is placed at `position`.
    ///
    /// Targetnames that the map already uses are changed, and the connections inside the prefab are updated to match.
    #[func(gd_self)]
    fn place_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString, position: Vector3) -> bool {
        Self::controller(&this)
            .step("Place prefab", |session| {
                clipboard::place_prefab(session, prefabs, &name, session.units().point(position)?)
            })
            .is_some()
    }
}
