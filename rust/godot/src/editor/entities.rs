//! Commands that make, delete, configure and wire entities.

use std::rc::Rc;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::{Connection, Entity, Message, State, limits};
use hammerite_world::edit::Refusal;
use indexmap::IndexSet;

use super::HammeriteEditor;
use super::objects::{Members, Object, data_of, parts_of, seat, set_data};
use super::session::{Outcome, Refused, Session};
use super::steps::Action;
use crate::document::{HammeriteConnection, HammeriteEntity, HammeriteMap, Link, Part};
use crate::entity::Host;
use crate::{convert, types};

fn can_be_saved(value: &Variant) -> bool {
    match value.get_type() {
        VariantType::OBJECT => convert::object_of::<Resource>(value).is_some(),
        VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        _ => true,
    }
}

/// The selected entity that the rest of the selection is to join, with one of `classname` preferred.
fn entity_to_join(members: &Members, classname: &str) -> Option<Gd<HammeriteEntity>> {
    let whole: Vec<_> = members.entities.iter().filter(|it| it.bind().data.has_geometry()).cloned().collect();
    let seats = members.brushes.iter().filter_map(seat).chain(members.patches.iter().filter_map(seat));
    let in_part: IndexSet<_> = seats.map(|(owner, _)| owner).collect();
    // Some of one entity's brushes, with nothing else, are to be split off.
    let is_split = whole.is_empty() && in_part.len() == 1;
    let mut candidates = whole.iter().chain(in_part.iter().filter(|_| !is_split));
    candidates.find(|entity| entity.bind().data.is(classname)).or(whole.first()).cloned()
}

/// Gives `entity` the class, and the keys and connections of the other brush entities that are wholly selected.
fn merge_into(entity: &Gd<HammeriteEntity>, members: &Members, classname: &str) -> Outcome {
    let mut keys = entity.bind().data.properties.clone();
    keys.set("classname", classname);
    let others = members.entities.iter().filter(|other| *other != entity && other.bind().data.has_geometry());
    for other in others {
        let data = other.bind().data.clone();
        let is_shared = |key: &str| !["classname", "origin"].iter().any(|own| key.eq_ignore_ascii_case(own));
        for (key, value) in data.properties.iter().filter(|(key, _)| is_shared(key)) {
            if keys.get(key).is_some_and(|held| held != value) {
                return Err(Refused(format!(
                    "The selected entities differ in {}, so they are not merged",
                    Message::quote(key)
                )));
            }
            keys.set(key, value);
        }
        let connections: Vec<Gd<HammeriteConnection>> = parts_of(other);
        HammeriteEntity::take_parts(connections.clone());
        HammeriteEntity::append_parts(entity, connections);
    }
    HammeriteEntity::replace_keys(entity, keys, None);
    Ok(())
}

impl Session {
    fn new_entity(&self, classname: &GString, is_brush: bool) -> Outcome<Entity> {
        let entity = Entity::new(classname.to_string().trim());
        match types::find(entity.classname()).map(|kind| kind.bind().is_brush()) {
            _ if entity.classname().is_empty() => Err("An entity needs a classname".into()),
            _ if entity.is("worldspawn") => Err("The map has its worldspawn".into()),
            Some(true) if !is_brush => Err("That class is made of brushes: select some first".into()),
            Some(false) if is_brush => Err("That class is a point entity, and has no brushes".into()),
            _ => Ok(entity),
        }
    }

    fn add(&self, data: Entity) -> Gd<HammeriteEntity> {
        let entity = HammeriteEntity::of(Arc::new(data), &self.home, false);
        HammeriteMap::splice(&self.map, [], &[(usize::MAX, entity.clone())]);
        self.select([Object::Entity(entity.clone())]);
        entity
    }

    /// Gives `owner` the parts that are not yet its own, each in the state that `restate` makes of its entity's and its own.
    fn hand_over(
        &self,
        members: &Members,
        owner: &Gd<HammeriteEntity>,
        restate: impl Fn(State, State) -> State,
    ) -> Vec<Object> {
        let (mut brushes, mut patches) = (members.all_brushes(), members.all_patches());
        brushes.retain(|brush| seat(brush).is_some_and(|(former, _)| former != *owner));
        patches.retain(|patch| seat(patch).is_some_and(|(former, _)| former != *owner));
        let moved: Vec<_> =
            brushes.iter().cloned().map(Object::Brush).chain(patches.iter().cloned().map(Object::Patch)).collect();
        let formers: Vec<_> = moved.iter().filter_map(Object::entity).collect();
        for (object, former) in moved.iter().zip(&formers) {
            let state = restate(former.bind().data.state, object.state());
            match object {
                Object::Brush(it) => set_data(it, hammerite_map::Brush { state, ..(*data_of(it)).clone() }.into()),
                Object::Patch(it) => set_data(it, hammerite_map::Patch { state, ..(*data_of(it)).clone() }.into()),
                _ => {}
            }
        }
        HammeriteEntity::take_parts(brushes.clone());
        HammeriteEntity::take_parts(patches.clone());
        HammeriteEntity::append_parts(owner, brushes);
        HammeriteEntity::append_parts(owner, patches);
        self.remove_emptied(formers);
        moved
    }

    fn own(&self, entity: Option<Gd<HammeriteEntity>>) -> Outcome<Gd<HammeriteEntity>> {
        entity.filter(|entity| self.holds(&Object::Entity(entity.clone()))).ok_or("The entity is not in the map".into())
    }

    fn host(&self, entity: &Gd<HammeriteEntity>) -> Outcome<Rc<Host>> {
        let host = self.level().and_then(|level| level.host_of(entity));
        host.filter(|host| host.standing().is_some()).ok_or("The entity has no node".into())
    }

    fn connection(&self, connection: Option<Gd<HammeriteConnection>>) -> Outcome<Gd<HammeriteConnection>> {
        let is_own = |connection: &Gd<_>| self.own(seat(connection).map(|(owner, _)| owner)).is_ok();
        connection.filter(is_own).ok_or("The connection is not in the map".into())
    }

    fn set_key(&self, entity: &Gd<HammeriteEntity>, key: &str, value: &Variant) -> Outcome {
        let (data, text) = (entity.bind().data.clone(), convert::text_of(value));
        if key.eq_ignore_ascii_case("classname") {
            if Some(entity) == self.entity(0).as_ref() {
                return Err("Worldspawn keeps its classname".into());
            }
            self.new_entity(&GString::from(&text.clone().unwrap_or_default()), data.has_geometry())?;
        }
        let schema = types::schema_of(types::find(data.classname()).as_ref());
        let complaint = schema.get(key).filter(|_| !value.is_nil()).and_then(|property| {
            let spelled = || property.coerce(value).map(|value| property.to_text(&value, self.space()));
            match text.clone().or_else(spelled) {
                None => Some(format!("{} cannot be given that", Message::quote(key))),
                Some(_) if text.is_none() && property.is_resource() => None,
                Some(text) => Some(property.read(&text, &self.home).1?.split(", so ").next()?.to_owned()),
            }
        });
        complaint.map_or(Ok(()), |complaint| Err(Refused(complaint)))?;
        HammeriteEntity::set_property(entity.clone(), key.into(), value.clone());
        Ok(())
    }
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Adds a point entity, and selects it.
    #[func(gd_self)]
    fn create_entity(this: Gd<Self>, classname: GString, position: Vector3) -> Option<Gd<HammeriteEntity>> {
        Self::command(&this, "Add entity", |session| {
            let mut data = session.new_entity(&classname, false)?;
            data.state.group = session.layer()?;
            data.properties.set_numbers("origin", &session.point(position)?.to_array());
            data.origin().ok_or(Refusal::TooFar)?;
            Ok(session.add(data))
        })
    }

    /// Makes one brush entity of the selected brushes and patches, and selects it. If a brush entity is among them, the
    /// rest join it, and it keeps its keys and connections. Several are merged, unless their keys disagree.
    #[func(gd_self)]
    fn create_brush_entity(this: Gd<Self>, classname: GString) -> Option<Gd<HammeriteEntity>> {
        Self::command(&this, "Make entity", |session| {
            let (members, mut data) = (session.selected()?, session.new_entity(&classname, true)?);
            let first = members.all_brushes().into_iter().map(Object::Brush).next();
            let first = first.or(members.all_patches().pop().map(Object::Patch)).ok_or("No brush is selected")?;
            let entity = match entity_to_join(&members, data.classname()) {
                Some(entity) => {
                    merge_into(&entity, &members, data.classname())?;
                    session.select([Object::Entity(entity.clone())]);
                    entity
                }
                None => {
                    data.state.group = first.state().group.or_else(|| first.entity()?.bind().data.state.group);
                    session.add(data)
                }
            };
            session.hand_over(&members, &entity, |_, own| State { group: None, ..own });
            Ok(entity)
        })
    }

    /// Gives the selected brushes and patches to worldspawn. An entity that is left with none is deleted.
    #[func(gd_self)]
    fn move_selection_to_world(this: Gd<Self>) -> bool {
        let dissolve = |session: &Session| {
            let moved = session.hand_over(&session.selected()?, &session.world()?, |entity, own| own.within(entity));
            session.select(Some(moved).filter(|moved| !moved.is_empty()).ok_or("No brush entity is selected")?);
            Ok(())
        };
        Self::command(&this, "Move to world", dissolve).is_some()
    }

    /// Deletes the selection. A group goes with all that is in it.
    #[func(gd_self)]
    fn delete_selection(this: Gd<Self>) -> bool {
        let delete = |session: &Session| {
            let Members { groups, entities, brushes, patches, .. } = session.selected()?;
            HammeriteEntity::take_parts(brushes);
            HammeriteEntity::take_parts(patches);
            HammeriteMap::splice(&session.map, &entities, &[]);
            HammeriteMap::dissolve_groups(&session.map, &groups);
            Ok(())
        };
        Self::command(&this, "Delete", delete).is_some()
    }

    /// Sets `key` on each of `get_selected_entities`, as `HammeriteEntity.set_property` does. Null erases it. A value
    /// that the entity's type could not read is refused.
    #[func(gd_self)]
    fn set_selection_property(this: Gd<Self>, key: GString, value: Variant) -> bool {
        let key = key.to_string().trim().to_owned();
        // A typed variable that is null comes as an object.
        let is_null = value.get_type() == VariantType::OBJECT && value.object_id_unchecked().is_none();
        let value = if is_null { Variant::nil() } else { value };
        let set = |session: &Session| {
            let entities =
                Some(session.selected_entities()).filter(|all| !all.is_empty()).ok_or("No entity is selected")?;
            match key.as_str() {
                "" => Err("A key needs a name".into()),
                _ if !can_be_saved(&value) => Err("A map cannot be saved with such a value".into()),
                key if key.to_ascii_lowercase().starts_with("out.") => Err("Add a connection as an output".into()),
                key if key.len().max(convert::text_of(&value).map_or(0, |it| it.len())) > limits::TEXT_BYTES => {
                    Err("The text is too long".into())
                }
                key => entities.iter().try_for_each(|entity| session.set_key(entity, key, &value)),
            }
        };
        Self::command(&this, &format!("Set {}", key.chars().take(40).collect::<String>()), set).is_some()
    }

    /// Drags one of the handles of `entity`'s node to `position`.
    #[func(gd_self)]
    fn move_handle(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>, id: StringName, position: Vector3) -> bool {
        let drag = |session: &Session| {
            session.point(position)?;
            session.host(&session.own(entity)?).map(|host| host.move_editor_handle(&id, position))
        };
        Self::command(&this, "Move handle", drag).is_some()
    }

    /// Sets one of the runtime properties of `entity`'s node. It can be undone, and is not saved.
    #[func(gd_self)]
    fn set_runtime_property(
        this: Gd<Self>,
        entity: Option<Gd<HammeriteEntity>>,
        key: StringName,
        value: Variant,
    ) -> bool {
        let set = |session: &Session| {
            let entity = session.own(entity)?;
            let host = session.host(&entity)?;
            let before = host.get_runtime_properties().get(&key).ok_or("The entity has no such runtime property")?;
            host.set_runtime_property(&key, value.clone());
            let action = Action::Runtime(entity, key.clone(), [before, value]);
            session
                .open_step
                .borrow_mut()
                .as_mut()
                .into_iter()
                .zip([action])
                .for_each(|((step, _), it)| step.actions.push(it));
            Ok(())
        };
        Self::command(&this, &format!("Set running {key}"), set).is_some()
    }

    /// Wires `output` of `entity` to `input` of whatever `target` finds.
    #[func(gd_self)]
    fn create_connection(
        this: Gd<Self>,
        entity: Option<Gd<HammeriteEntity>>,
        output: GString,
        target: GString,
        input: GString,
    ) -> Option<Gd<HammeriteConnection>> {
        Self::command(&this, "Connect", |session| {
            let [output, target, input] = [output, target, input].map(|text| text.to_string().trim().to_owned());
            let output = Some(output).filter(|output| !output.is_empty()).ok_or("A connection needs an output")?;
            let data = Connection { output, target, input, ..Connection::default() };
            let connection = HammeriteConnection::with_link(Link::new(data, session.home.clone()));
            HammeriteEntity::append_parts(&session.own(entity)?, [connection.clone()]);
            Ok(connection)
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
        let set = |session: &Session| {
            let connection = session.connection(connection)?;
            let (mut data, text) = (data_of(&connection), convert::text_of(&value));
            let number = value.try_to_relaxed::<f64>().ok().filter(|number| number.is_finite());
            match (property.to_string().as_str(), text, number) {
                ("output", Some(text), _) if !text.trim().is_empty() => data.output = text.trim().to_owned(),
                ("target", Some(text), _) => data.target = text.trim().to_owned(),
                ("input", Some(text), _) => data.input = text.trim().to_owned(),
                ("parameter", Some(text), _) => data.parameter = text,
                ("delay", _, Some(seconds)) if seconds >= 0.0 => data.delay = seconds,
                ("times", _, Some(times)) => data.times = times as i64,
                _ => return Err("A connection cannot have that value".into()),
            }
            set_data(&connection, data);
            Ok(())
        };
        Self::command(&this, "Edit connection", set).is_some()
    }

    /// Takes a connection from its entity.
    #[func(gd_self)]
    fn delete_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) -> bool {
        let delete = |session: &Session| session.connection(connection).map(|it| HammeriteEntity::take_parts([it]));
        Self::command(&this, "Disconnect", delete).is_some()
    }
}
