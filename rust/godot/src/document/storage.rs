//! A map or an entity as the value of its hidden `_data`, which is how `duplicate()` and Godot's own files copy it.

use std::sync::Arc;

use godot::prelude::*;
use hammerite_data::document::{self, Reader};
use hammerite_data::{Encoding, File, Node};
use hammerite_map::Document;
use hammerite_world::Space;

use super::{HammeriteEntity, Store, extras};
use crate::engine::convert;
use crate::trust::Trust;

/// Returns the bytes of a data file, followed by a dictionary for each entity with the values that its text cannot stand
/// for. A map adds a list that has each entity with a script or metadata, and null for the others.
pub fn store(
    document: &Document,
    handles: &[Option<&HammeriteEntity>],
    store: &Store,
    has_own_scale: bool,
) -> VarArray {
    let source =
        |it: &Option<&HammeriteEntity>| it.and_then(|it| it.unchecked_source.clone()).unwrap_or_default().into();
    let mut fields = document::whole(document);
    let own = [
        ("trusted", Node::Bool(store.trust().trusted)),
        ("scale", Node::number(store.space().units_per_meter)),
        ("path", store.trust().path.clone().into()),
        ("own_scale", Node::Bool(has_own_scale)),
        ("sources", Node::List(handles.iter().map(source).collect())),
    ];
    fields.extend(own.map(|(key, node)| (key.to_owned(), node)));
    let bytes = File { root: Node::Table(fields), ..File::default() }.write(Encoding::Binary);
    let bytes =
        bytes.inspect_err(|error| godot_error!("Hammerite: a map cannot be copied: {error}")).unwrap_or_default();
    let values = |entity: &Option<&HammeriteEntity>| {
        let values = entity.iter().flat_map(|entity| &entity.values);
        values.map(|(key, value)| (key.to_variant(), value.clone())).collect::<VarDictionary>().to_variant()
    };
    [PackedByteArray::from(bytes).to_variant()].into_iter().chain(handles.iter().map(values)).collect()
}

pub struct Restored {
    /// It has at least one entity.
    pub document: Document,
    pub space: Space,
    pub trust: Arc<Trust>,
    pub has_own_scale: bool,
    /// New handles that hold the extras of the entities at these indices. They do not yet stand for those entities.
    pub handles: Vec<(usize, Gd<HammeriteEntity>)>,
}

/// What the stored data does not say of scale and trust is taken from `former`.
pub fn restore(stored: &AnyArray, former: &Store) -> Option<Restored> {
    let bytes = stored.get(0)?.try_to::<PackedByteArray>().ok()?;
    let (mut restored, sources) = read(bytes.as_slice(), former)
        .inspect_err(|error| godot_error!("Hammerite: a stored map cannot be read: {error}"))
        .ok()?;
    let originals = convert::items(&stored.get(restored.document.entities.len() + 1).unwrap_or_default());
    let scratch = Store::new(Document::default(), restored.space, restored.trust.clone());
    for (index, data) in restored.document.entities.iter().enumerate() {
        let original = originals.get(index).and_then(convert::object_of);
        let source = sources.get(index).filter(|source| !source.is_empty()).cloned();
        let values = stored.get(index + 1).and_then(|values| values.try_to::<AnyDictionary>().ok());
        let values: Vec<_> =
            values.iter().flat_map(|it| it.iter_shared()).map(|(key, value)| (key.to_string(), value)).collect();
        if original.is_none() && source.is_none() && values.is_empty() {
            continue;
        }
        let mut entity = HammeriteEntity::new_detached(&scratch, data);
        if let Some(original) = original {
            extras::copy_resource_properties(&original, &entity);
        }
        entity.bind_mut().unchecked_source = source;
        entity.bind_mut().values = values;
        restored.handles.push((index, entity));
    }
    (!restored.document.entities.is_empty()).then_some(restored)
}

/// Returns the unchecked source of each entity too.
fn read(bytes: &[u8], former: &Store) -> Result<(Restored, Vec<String>), String> {
    let root = File::read(bytes, "").map_err(|error| error.text)?.root;
    let (path, units_per_meter) = (root.required("path", Node::as_text)?, root.required("scale", Node::as_number)?);
    let mut trust = Trust::clone(&former.trust());
    trust.read_from(path);
    // What is stored can take trust away, and never give it.
    trust.trusted &= root.required("trusted", Node::as_bool)?;
    let restored = Restored {
        document: Reader::new(path).whole(&root)?,
        space: if crate::settings::SCALES.contains(&units_per_meter) {
            Space { units_per_meter }
        } else {
            former.space()
        },
        trust: trust.into(),
        has_own_scale: root.field("own_scale", Node::as_bool)?.unwrap_or(true),
        handles: Vec::new(),
    };
    let sources = root.field("sources", |all| all.each(|source| source.as_text().map(str::to_owned)))?;
    Ok((restored, sources.unwrap_or_default()))
}
