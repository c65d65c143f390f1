//! The editor's methods that make, configure and connect entities.

use godot::prelude::*;
use hammerite_edit::Object;
use hammerite_edit::commands::entities::{self, ConnectionField};
use hammerite_edit::commands::{linked, renaming};
use rustc_hash::FxHashMap;

use super::HammeriteEditor;
use crate::document::{HammeriteConnection, HammeriteEntity, handles};
use crate::editor::keys;
use crate::editor::session::Session;
use crate::engine::convert;
use crate::types;

fn title_of_setting(key: &str) -> String {
    format!("Set {}", key.chars().take(40).collect::<String>())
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

#[godot_api(secondary)]
impl HammeriteEditor {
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
    /// connections. Several brush entities are merged, unless their keys disagree. A trigger's brushes get the trigger
    /// texture.
    #[func(gd_self)]
    fn create_brush_entity(this: Gd<Self>, classname: GString) -> Option<Gd<HammeriteEntity>> {
        Self::controller(&this).step("Make entity", |session| {
            let id = session.run(|command| entities::create_brush_entity(command, &classname.to_string()))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Moves the selected brushes and patches to the brush entity `entity`, which keeps its keys and connections. An
    /// entity that is left with none is deleted.
    #[func(gd_self)]
    fn move_selection_to_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) -> bool {
        Self::controller(&this)
            .command("Move to entity", |session, command| {
                entities::move_to_entity(command, session.id_of(entity).ok_or("The entity is not in the map")?)
            })
            .is_some()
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

    /// Gives each of `entities` the targetname. The connections and the keys that named one follow, unless another entity
    /// still has its old name. An empty `targetname` erases the key.
    #[func(gd_self)]
    fn rename_entities(this: Gd<Self>, entities: Array<Option<Gd<HammeriteEntity>>>, targetname: GString) -> bool {
        Self::controller(&this)
            .command("Rename", |session, command| {
                let ids: Option<Vec<_>> = entities.iter_shared().map(|entity| session.id_of(entity)).collect();
                renaming::rename(command, &ids.ok_or("The entity is not in the map")?, &targetname.to_string())
            })
            .is_some()
    }

    /// Sets `key` on each entity that `get_selected_entities` returns, as `HammeriteEntity.set_property` does. Null
    /// erases the key. A value that the entity's type cannot read is refused.
    #[func(gd_self)]
    fn set_selection_property(this: Gd<Self>, key: GString, value: Variant) -> bool {
        let key = key.to_string().trim().to_owned();
        let set = |session: &Session| keys::set(session, &session.selection(), &key, |_| value.clone());
        Self::controller(&this).step(&title_of_setting(&key), set).is_some()
    }

    /// Like `set_selection_property`, but `values` is a dictionary that has each entity's own value, by that entity.
    #[func(gd_self)]
    fn set_entities_property(this: Gd<Self>, key: GString, values: AnyDictionary) -> bool {
        let key = key.to_string().trim().to_owned();
        let set = |session: &Session| {
            let with_id =
                |(entity, value)| Some((session.id_of::<HammeriteEntity>(convert::object_of(&entity))?, value));
            let values: FxHashMap<_, Variant> = values.iter_shared().filter_map(with_id).collect();
            let objects: Vec<_> = values.keys().copied().map(Object::Entity).collect();
            keys::set(session, &objects, &key, |id| values.get(&id).cloned().unwrap_or_default())
        };
        Self::controller(&this).step(&title_of_setting(&key), set).is_some()
    }

    /// Drags the handle `id` of `entity`'s node to `position`.
    #[func(gd_self)]
    fn move_handle(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>, id: StringName, position: Vector3) -> bool {
        Self::controller(&this)
            .step("Move handle", |session| {
                session.units().point(position)?;
                let (entity, host) = session.host(entity)?;
                host.move_editor_handle(&id, position);
                // The entity's script has made the edit, which is therefore no command's.
                session.run(|command| linked::update_copies(command, Some(Object::Entity(entity))))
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
}
