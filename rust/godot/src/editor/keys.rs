//! Sets a key of some entities to a script's value.

use godot::prelude::*;
use hammerite_edit::commands::entities;
use hammerite_edit::{EntityId, Object, Refusal};
use hammerite_map::Message;

use super::session::Session;
use crate::document::keys::{self, NewKey};
use crate::document::{HammeriteEntity, handles};
use crate::engine::convert;

/// Sets `key` on the entities of `objects`. A value that an entity's type could not read is refused. Null erases the key.
pub fn set(
    session: &Session,
    objects: &[Object],
    key: &str,
    value_for: impl Fn(EntityId) -> Variant,
) -> Result<(), Refusal> {
    let mut given = Vec::new();
    let done = session.draft(|command| {
        let mut planned = Vec::new();
        entities::set_key(command, objects, key, |id, _| {
            let entity = handles::get::<HammeriteEntity>(&session.store, id);
            let new_keys = checked_setting(&entity, key, &value_for(id))?;
            let text = new_keys.first().and_then(|new| new.text.clone());
            if new_keys.first().is_some_and(|new| !new.is_no_change(&entity.bind())) {
                planned.extend(new_keys.into_iter().map(|new| (id, new)));
            }
            Ok(text)
        })?;
        given.extend(planned.into_iter().map(|(id, new)| new.write(&mut command.draft, id)));
        Ok(())
    })?;
    session.commit(done, given);
    Ok(())
}

fn can_be_saved(value: &Variant) -> bool {
    match value.get_type() {
        VariantType::OBJECT => convert::object_of::<Resource>(value).is_some(),
        VariantType::CALLABLE | VariantType::SIGNAL | VariantType::RID => false,
        _ => true,
    }
}

fn checked_setting(entity: &Gd<HammeriteEntity>, key: &str, value: &Variant) -> Result<Vec<NewKey>, Refusal> {
    // A typed variable that is null comes as an object.
    let is_null = value.get_type() == VariantType::OBJECT && value.object_id_unchecked().is_none();
    let value = if is_null { &Variant::nil() } else { value };
    if !can_be_saved(value) {
        return Err("A map cannot be saved with such a value".into());
    }
    let new_keys = keys::plan_setting(entity, key, value);
    let new_keys = new_keys.ok_or_else(|| format!("{} cannot be given that", Message::quote(key)))?;
    let (data, store) = (entity.bind().data(), entity.bind().store());
    let is_text = convert::text_of(value).is_some();
    // A resource that a script has given is used as it is, and not read from its path.
    if let Some(property) = keys::schema(&data).get(key).filter(|property| is_text || !property.is_resource())
        && let Some(text) = new_keys.first().and_then(|new| new.text.as_ref())
        && let Some(complaint) = property.read(text, store.space(), &store.trust()).1
    {
        // The rest of the complaint says what a build would use instead.
        return Err(complaint.split(", so ").next().unwrap_or_default().into());
    }
    Ok(new_keys)
}
