use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::commands::clipboard::without_part_groups;
use hammerite_edit::{EntityId, Object, PartData};
use hammerite_map::{Document, Entity, State};
use hammerite_world::{Bounds, Solid, Space};

use super::commit::{edit_object, emit};
use super::handles::{self, Handle, HandleList, Link};
use super::parts::PartHandle;
use super::{
    HammeriteBrush, HammeriteConnection, HammeriteGroup, HammeriteMap, HammeritePatch, Store, detached, group, keys,
    storage, transfer,
};
use crate::engine::convert;
use crate::engine::lenient::List;
use crate::engine::optional::OptionalValue;
use crate::engine::script::name;
use crate::types::{self, Defaults, HammeriteEntityType};

/// An entity as it is stored in a map: a classname, keys, and any brushes, patches and connections.
///
/// When you edit an entity, the node that was built from it follows the edit. Keys match in any letter case.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteEntity {
    /// The entity's classname, which chooses its `HammeriteEntityType`.
    #[var(get, set = via_set_classname)]
    classname: PhantomVar<GString>,
    /// Each key of the entity and of its type, with the value that `get_property` gives. The dictionary is read-only; use
    /// `set_property`.
    #[var(get = via_get_properties, no_set)]
    properties: PhantomVar<VarDictionary>,
    /// If false, the entity's node is hidden while `HammeriteMap3D.editor_active` is on. Players still see it.
    #[var(get = is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// If true, the entity is left out of the build.
    #[var(get, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// The group or layer that the entity is in, or null.
    #[var(get, set = via_set_group)]
    group: PhantomVar<Option<Gd<HammeriteGroup>>>,
    /// The entity's brushes. The array is read-only; use `add_brush` and `remove_brush`.
    #[var(get = via_get_brushes, no_set)]
    brushes: PhantomVar<Array<Gd<HammeriteBrush>>>,
    /// The entity's patches. The array is read-only; use `add_patch` and `remove_patch`.
    #[var(get = via_get_patches, no_set)]
    patches: PhantomVar<Array<Gd<HammeritePatch>>>,
    /// The entity's connections. The array is read-only; use `add_connection` and `remove_connection`.
    #[var(get = via_get_connections, no_set)]
    connections: PhantomVar<Array<Gd<HammeriteConnection>>>,
    /// The rotation that the key `angle`, `angles` or `mangle` gives the entity, which faces along -Z. Setting it
    /// writes the key that the entity already uses, or `angles` if it has none.
    #[var(get = via_get_facing, set = via_set_facing)]
    facing: PhantomVar<Basis>,
    /// A transform that an editor previews during a drag. The entity's node shows it, but the map does not change.
    #[var(set = via_set_drag_preview)]
    pub drag_preview: Transform3D,

    #[var(rename = _data, get = _get_data, set = via__set_data, usage_flags = [STORAGE, INTERNAL])]
    stored: PhantomVar<List<Variant>>,

    #[init(val = detached::add_entity(&Store::empty(), &Entity::default()))]
    link: Arc<Link<EntityId>>,
    /// The values that scripts gave to keys and that text cannot stand for, by key in lower case.
    pub values: Vec<(String, Variant)>,
    /// The untrusted file that it came from, while it passes through maps that are not trusted either.
    pub(super) unchecked_source: Option<String>,
    base: Base<Resource>,
}

crate::engine::unbound::accessors_via! {
    HammeriteEntity, __godot_HammeriteEntity_Funcs,
    get: [via_get_properties, via_get_brushes, via_get_patches, via_get_connections, via_get_facing],
    set: [via__set_data, via_set_classname, via_set_visible, via_set_omit, via_set_group, via_set_facing, via_set_drag_preview]
}

impl Handle for HammeriteEntity {
    type Id = EntityId;

    fn link(&self) -> &Arc<Link<EntityId>> {
        &self.link
    }

    fn from_link(link: Arc<Link<EntityId>>) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            classname: PhantomVar::default(),
            properties: PhantomVar::default(),
            visible: PhantomVar::default(),
            omit: PhantomVar::default(),
            group: PhantomVar::default(),
            brushes: PhantomVar::default(),
            patches: PhantomVar::default(),
            connections: PhantomVar::default(),
            facing: PhantomVar::default(),
            drag_preview: Transform3D::IDENTITY,
            stored: PhantomVar::default(),
            link,
            values: Vec::new(),
            unchecked_source: None,
            base,
        })
    }
}

impl HammeriteEntity {
    /// A new entity of `store` that is not in its map.
    pub fn new_detached(store: &Arc<Store>, data: &Entity) -> Gd<Self> {
        handles::of_link(detached::add_entity(store, data))
    }

    pub fn store(&self) -> Arc<Store> {
        self.link.store()
    }

    /// The entity as it is now. Later edits leave it alone.
    pub fn data(&self) -> Arc<Entity> {
        self.link.data()
    }

    pub fn map_of(this: &Gd<Self>) -> Option<Gd<HammeriteMap>> {
        let (store, id) = handles::locate(this);
        store.map().filter(|_| store.is_in_map(Object::Entity(id)))
    }

    pub(super) fn given_value(&self, key: &str) -> Option<Variant> {
        self.values.iter().find(|(own, _)| own.eq_ignore_ascii_case(key)).map(|(_, value)| value.clone())
    }

    pub(super) fn set_given_value(&mut self, key: &str, value: Option<Variant>) {
        self.values.retain(|(own, _)| !own.eq_ignore_ascii_case(key));
        self.values.extend(value.map(|value| (key.to_ascii_lowercase(), value)));
    }

    /// The handle of the part at `index` in one of the entity's lists.
    pub fn part<H: PartHandle>(this: &Gd<Self>, index: usize) -> Option<Gd<H>> {
        let (store, id) = handles::locate(this);
        let part = store.find(|document| document.part_id_at(id, H::Data::KIND, index))?;
        Some(handles::get(&store, part))
    }

    fn parts<H: PartHandle>(this: &Gd<Self>) -> Array<Gd<H>> {
        let (link, kind) = (handles::link_of(this), H::Data::KIND);
        let (store, id) = link.target();
        let ids = || store.find(|it| it.entity(id).map(|_| it.part_ids(id, kind).collect())).unwrap_or_default();
        link.children.array(HandleList::Parts(kind), &store, ids)
    }

    fn edit_state(this: &Gd<Self>, edit: impl FnOnce(&mut State)) {
        let (store, id) = handles::locate(this);
        edit_object(&store, Object::Entity(id), |draft| draft.edit_entity(id, |record| edit(&mut record.state)));
    }

    /// The box around the entity's brushes and patches, or else its type's box.
    pub fn aabb_of(data: &Arc<Entity>, space: Space) -> Aabb {
        let solids = data.brushes.iter().filter_map(|brush| Solid::new(brush).ok());
        let points = data.patches.iter().flat_map(|patch| &patch.points).map(|point| point.position);
        let bounds = solids.fold(points.collect(), |bounds: Bounds, solid| bounds.union(solid.bounds));
        if !bounds.is_empty() {
            return convert::aabb(bounds, space);
        }
        let kind = types::find(data.classname());
        let (aabb, sizes) = kind.as_ref().map(Gd::bind).map_or((types::DEFAULT_AABB, false), |it| (it.aabb, it.sizes));
        let with_defaults = || Defaults::of_placement(&keys::schema(data)).fill_placement(data);
        let scale = if sizes { keys::scale_of(&with_defaults()) } else { Vector3::ONE };
        let origin = convert::vector(space.position(data.origin().unwrap_or_default()));
        Aabb::new(origin + aabb.position * scale, aabb.size * scale).abs()
    }
}

#[godot_api]
impl HammeriteEntity {
    /// Emitted when a key is set or erased. `value` is what `get_property` now returns.
    #[signal]
    fn property_changed(key: StringName, value: Variant);

    /// Emitted when `visible` changes.
    #[signal]
    fn visibility_changed();

    /// Emitted when `drag_preview` changes.
    #[signal]
    fn drag_previewed();

    /// Returns the value of `key`.
    ///
    /// If the entity's type declares the key, the value has the declared type, and a missing key gives the type's
    /// default. A key that is marked as a length, a position, an offset or a direction is converted to metres and
    /// Godot's axes.
    ///
    /// For any other key, this returns the value that was set, or `default` if the key is missing. A value that was
    /// read from a file is a String.
    #[func(gd_self)]
    fn get_property(
        this: Gd<Self>,
        key: StringName,
        #[opt(default = OptionalValue::default())] default: OptionalValue,
    ) -> Variant {
        keys::get(&this, &convert::string(&key)).unwrap_or(default.0)
    }

    /// Sets `key`. The entity's node has the new value before this returns.
    ///
    /// A String is read as map text, in map units. Null erases the key.
    #[func(gd_self)]
    fn set_property(this: Gd<Self>, key: StringName, value: Variant) {
        keys::set(&this, &key.to_string(), &value);
    }

    /// Removes `key`, so that `get_property` returns its default.
    #[func(gd_self)]
    fn erase_property(this: Gd<Self>, key: StringName) {
        keys::set(&this, &key.to_string(), &Variant::nil());
    }

    /// Returns whether the entity has its own value for `key`. A default does not count.
    #[func]
    fn has_property(&self, key: StringName) -> bool {
        self.data().properties.get(&convert::string(&key)).is_some()
    }

    /// Returns the keys that the entity has its own values for, in the file's order.
    #[func]
    fn get_property_keys(&self) -> PackedStringArray {
        convert::packed(self.data().properties.iter().map(|(key, _)| key))
    }

    /// Returns the value of `key` as the text of a `.map`. If the entity lacks the key, this returns the default of its
    /// type, or "" if there is none.
    #[func(gd_self)]
    fn get_property_text(this: Gd<Self>, key: StringName) -> GString {
        GString::from(&keys::text(&this, &convert::string(&key)))
    }

    /// Returns the type that `classname` names, or null if nothing defines that classname.
    #[func(gd_self)]
    pub fn get_type(this: Gd<Self>) -> Option<Gd<HammeriteEntityType>> {
        let data = this.bind().data();
        types::find(data.classname())
    }

    /// Returns the bounding box of the entity's brushes and patches. For an entity that has none, it returns the box of
    /// its type, scaled and placed at the entity's origin.
    #[func(gd_self)]
    pub fn get_aabb(this: Gd<Self>) -> Aabb {
        let (data, space) = (this.bind().data(), this.bind().store().space());
        Self::aabb_of(&data, space)
    }

    /// Returns where the entity was read from, as `file:line`. It is empty for an entity that was made in code.
    #[func]
    fn get_location(&self) -> GString {
        let Entity { file, line, .. } = &*self.data();
        if file.is_empty() { GString::new() } else { GString::from(&format!("{file}:{line}")) }
    }

    /// Returns the number of brushes. Unlike `brushes`, this does not make an object for each brush.
    #[func]
    fn get_brush_count(&self) -> i64 {
        self.data().brushes.len() as i64
    }

    /// Returns the brush at `index`, or null if the index is out of range.
    #[func(gd_self)]
    fn get_brush(this: Gd<Self>, index: i64) -> Option<Gd<HammeriteBrush>> {
        Self::part(&this, usize::try_from(index).ok()?)
    }

    /// Appends `brush`, and removes it from any other entity.
    #[func(gd_self)]
    fn add_brush(this: Gd<Self>, brush: Option<Gd<HammeriteBrush>>) {
        transfer::add_part(&this, brush);
    }

    /// Removes `brush` from the entity. The brush keeps its data, and can be added again.
    #[func(gd_self)]
    fn remove_brush(this: Gd<Self>, brush: Option<Gd<HammeriteBrush>>) {
        transfer::remove_part(&this, brush);
    }

    /// Appends `patch`, and removes it from any other entity.
    #[func(gd_self)]
    fn add_patch(this: Gd<Self>, patch: Option<Gd<HammeritePatch>>) {
        transfer::add_part(&this, patch);
    }

    /// Removes `patch` from the entity. The patch keeps its data, and can be added again.
    #[func(gd_self)]
    fn remove_patch(this: Gd<Self>, patch: Option<Gd<HammeritePatch>>) {
        transfer::remove_part(&this, patch);
    }

    /// Appends `connection`, and removes it from any other entity.
    #[func(gd_self)]
    fn add_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) {
        transfer::add_part(&this, connection);
    }

    /// Removes `connection` from the entity. The connection keeps its data, and can be added again.
    #[func(gd_self)]
    fn remove_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) {
        transfer::remove_part(&this, connection);
    }

    #[func]
    fn _get_data(&self) -> List<Variant> {
        let mut data = without_part_groups(&self.data());
        data.state.group = None;
        let document = Document { entities: vec![data.into()], ..Document::default() };
        List(storage::store(&document, &[Some(self)], &self.store(), true))
    }

    #[func(gd_self)]
    fn _set_data(mut this: Gd<Self>, stored: AnyArray) {
        let restored = storage::restore(&stored, &Store::empty()).filter(|_| Self::map_of(&this).is_none());
        let Some(storage::Restored { document, space, trust, handles, .. }) = restored else { return };
        transfer::reset_entity(&this, &Store::new(Document::default(), space, trust), &document.entities[0]);
        let extras =
            handles.first().map(|(_, read)| (read.bind().values.clone(), read.bind().unchecked_source.clone()));
        let entity = &mut *this.bind_mut();
        (entity.values, entity.unchecked_source) = extras.unwrap_or_default();
    }

    /// See `properties`.
    #[func(gd_self)]
    fn get_properties(this: Gd<Self>) -> VarDictionary {
        let data = this.bind().data();
        let schema = keys::schema(&data);
        let declared = schema.properties.iter().map(|property| property.key.as_str());
        let others = data.properties.iter().map(|(key, _)| key).filter(|key| schema.get(key).is_none());
        let entry = |key: &str| (key.to_variant(), keys::get(&this, key).unwrap_or_default());
        others.chain(declared).map(entry).collect::<VarDictionary>().into_read_only()
    }

    /// See `classname`.
    #[func]
    fn get_classname(&self) -> GString {
        GString::from(self.data().classname())
    }

    /// See `classname`.
    #[func(gd_self)]
    fn set_classname(this: Gd<Self>, classname: GString) {
        keys::set(&this, "classname", &classname.to_variant());
    }

    /// See `visible`.
    #[func]
    fn is_visible(&self) -> bool {
        !self.data().state.hidden
    }

    /// See `visible`.
    #[func(gd_self)]
    fn set_visible(this: Gd<Self>, visible: bool) {
        Self::edit_state(&this, |state| state.hidden = !visible);
    }

    /// See `omit`.
    #[func]
    fn get_omit(&self) -> bool {
        self.data().state.omit
    }

    /// See `omit`.
    #[func(gd_self)]
    fn set_omit(this: Gd<Self>, omit: bool) {
        Self::edit_state(&this, |state| state.omit = omit);
    }

    /// See `group`.
    #[func]
    fn get_group(&self) -> Option<Gd<HammeriteGroup>> {
        group::in_map(&self.store(), self.data().state.group)
    }

    /// See `group`.
    #[func(gd_self)]
    fn set_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        // An entity that is in no map goes to the group's, so that it can be put in the group before it is added.
        if let Some(store) = group.as_ref().and_then(group::store_if_in_map) {
            transfer::move_entity_if_detached(&this, &store);
        }
        let store = this.bind().store();
        if let Ok(id) = group::checked_id(group.as_ref(), &store) {
            Self::edit_state(&this, |state| state.group = id);
        }
    }

    /// See `brushes`.
    #[func(gd_self)]
    fn get_brushes(this: Gd<Self>) -> Array<Gd<HammeriteBrush>> {
        Self::parts(&this)
    }

    /// See `patches`.
    #[func(gd_self)]
    fn get_patches(this: Gd<Self>) -> Array<Gd<HammeritePatch>> {
        Self::parts(&this)
    }

    /// See `connections`.
    #[func(gd_self)]
    fn get_connections(this: Gd<Self>) -> Array<Gd<HammeriteConnection>> {
        Self::parts(&this)
    }

    /// See `facing`.
    #[func(gd_self)]
    pub fn get_facing(this: Gd<Self>) -> Basis {
        let data = this.bind().data();
        convert::basis(Space::basis(keys::with_default_facing(&data).orientation()))
    }

    /// See `facing`.
    #[func(gd_self)]
    fn set_facing(this: Gd<Self>, facing: Basis) {
        keys::set_facing(&this, facing);
    }

    /// See `drag_preview`.
    #[func(gd_self)]
    pub fn set_drag_preview(mut this: Gd<Self>, preview: Transform3D) {
        this.bind_mut().drag_preview = if preview.is_finite() { preview } else { Transform3D::IDENTITY };
        emit(&this, name!(c"drag_previewed"), &[]);
    }
}
