use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::{Document, Entity, GroupId, State, orientation};
use hammerite_world::{Bounds, Solid, Space};

use super::home::emit;
use super::parts::{Handles, resize};
use super::{
    Change, HammeriteBrush, HammeriteConnection, HammeriteGroup, HammeriteMap, HammeritePatch, Home, Part, keys,
    storage,
};
use crate::convert;
use crate::lenient::List;
use crate::optional::OptionalValue;
use crate::script::name;
use crate::types::{self, HammeriteEntityType};

/// One thing in a map as its author left it: a classname, keys, and any brushes, patches and connections.
///
/// The node that is built for it follows its edits. Keys are matched in any letter case.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteEntity {
    /// What kind of thing it is. It chooses the `HammeriteEntityType`.
    #[var(get, set = via_set_classname)]
    classname: PhantomVar<GString>,
    /// When false its node is hidden while `HammeriteMap3D.editor_active` is on. Players still see it.
    #[var(get = is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// When true it is left out of the build.
    #[var(get, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// The group or layer that it is in, or null.
    #[var(get, set = via_set_group)]
    group: PhantomVar<Option<Gd<HammeriteGroup>>>,
    /// Its brushes. The array is read-only.
    #[var(get = via_get_brushes, no_set)]
    brushes: PhantomVar<Array<Gd<HammeriteBrush>>>,
    /// Its patches. The array is read-only.
    #[var(get = via_get_patches, no_set)]
    patches: PhantomVar<Array<Gd<HammeritePatch>>>,
    /// Its connections. The array is read-only.
    #[var(get = via_get_connections, no_set)]
    connections: PhantomVar<Array<Gd<HammeriteConnection>>>,
    /// The turn that its `angle`, `angles` or `mangle` gives it; -Z is the way it faces. Setting it
    /// writes the key that the entity already uses, or `angles`.
    #[var(get = via_get_facing, set = via_set_facing)]
    facing: PhantomVar<Basis>,
    /// A move that the author is trying out. The node shows it, and the map does not change.
    #[var(set = via_set_drag_preview)]
    pub drag_preview: Transform3D,

    #[var(rename = _data, get = _get_data, set = via__set_data, usage_flags = [STORAGE, INTERNAL])]
    stored: PhantomVar<List<Variant>>,

    pub data: Arc<Entity>,
    /// What a script gave, by key in lower case, where the key's text cannot stand for it.
    pub values: Vec<(String, Variant)>,
    #[init(val = Home::new())]
    pub home: Arc<Home>,
    pub(super) is_in_map: bool,
    /// The stranger's file that it came from, while it passes through maps that are not trusted either.
    pub(super) foreign_source: Option<String>,
    pub(super) handles: PartHandles,
    base: Base<Resource>,
}

crate::unbound::accessors_via! {
    HammeriteEntity, __godot_HammeriteEntity_Funcs,
    get: [via_get_brushes, via_get_patches, via_get_connections, via_get_facing],
    set: [via__set_data, via_set_classname, via_set_visible, via_set_omit, via_set_group, via_set_facing, via_set_drag_preview]
}

#[derive(Default)]
pub(super) struct PartHandles {
    pub brushes: Handles<HammeriteBrush>,
    pub patches: Handles<HammeritePatch>,
    pub connections: Handles<HammeriteConnection>,
}

impl HammeriteEntity {
    pub fn of(data: Arc<Entity>, home: &Arc<Home>, is_in_map: bool) -> Gd<Self> {
        Gd::from_init_fn(|base| Self {
            classname: PhantomVar::default(),
            visible: PhantomVar::default(),
            omit: PhantomVar::default(),
            group: PhantomVar::default(),
            brushes: PhantomVar::default(),
            patches: PhantomVar::default(),
            connections: PhantomVar::default(),
            facing: PhantomVar::default(),
            drag_preview: Transform3D::IDENTITY,
            stored: PhantomVar::default(),
            data,
            values: Vec::new(),
            home: home.clone(),
            is_in_map,
            foreign_source: None,
            handles: PartHandles::default(),
            base,
        })
    }

    pub(super) fn data_mut(&mut self) -> &mut Entity {
        keys::note_edit();
        Arc::make_mut(&mut self.data)
    }

    /// Gives a new entity what a file holds.
    pub fn replace(&mut self, data: Arc<Entity>, home: &Arc<Home>) {
        self.release_parts::<HammeriteBrush>();
        self.release_parts::<HammeritePatch>();
        self.release_parts::<HammeriteConnection>();
        keys::note_edit();
        (self.data, self.home) = (data, home.clone());
    }

    fn without_groups(&self) -> Arc<Entity> {
        let mut data = Entity::clone(&self.data);
        data.state.group = None;
        data.brushes.iter_mut().for_each(|brush| HammeriteBrush::emigrate(brush, None));
        data.patches.iter_mut().for_each(|patch| HammeritePatch::emigrate(patch, None));
        Arc::new(data)
    }

    pub fn loose_copy(this: &Gd<Self>) -> Gd<Self> {
        let mut copy = Self::of(this.bind().without_groups(), &this.bind().home.loose_copy(), false);
        Self::copy_extras(this, &copy);
        copy.bind_mut().values.clone_from(&this.bind().values);
        copy.bind_mut().foreign_source.clone_from(&this.bind().foreign_source);
        copy
    }

    pub fn map_of(this: &Gd<Self>) -> Option<Gd<HammeriteMap>> {
        let entity = this.bind();
        Gd::try_from_instance_id(*entity.home.map.get().filter(|_| entity.is_in_map)?).ok()
    }

    /// Moves an entity that is in no map to `home`, where it keeps its size and place in metres.
    pub(super) fn move_if_loose(mut this: Gd<Self>, home: &Arc<Home>) {
        if Arc::ptr_eq(&this.bind().home, home) || Self::map_of(&this).is_some() {
            return;
        }
        let trust = this.bind().home.trust();
        let source = this.bind_mut().foreign_source.take().or(trust.is_foreign().then_some(trust.path));
        match source {
            Some(path) if home.trust().trusted => super::entry::check(&mut this, &home.trust().of_stranger(path)),
            source => this.bind_mut().foreign_source = source,
        }
        let resize = resize(&this.bind().home, home);
        let measured = if resize.is_some() { keys::measured(&this) } else { Vec::new() };
        let mut entity = this.bind_mut();
        entity.home = home.clone();
        entity.data_mut().state.group = None;
        entity.move_parts::<HammeriteBrush>(resize.as_ref());
        entity.move_parts::<HammeritePatch>(resize.as_ref());
        entity.move_parts::<HammeriteConnection>(None);
        for (property, value) in measured {
            entity.data_mut().properties.set(&property.key, property.to_text(&value, home.space()));
        }
    }

    /// Changes the state of the entity and of its parts, where they are in a group that `is_meant`.
    pub(super) fn edit_states(&mut self, is_meant: impl Fn(GroupId) -> bool, change: impl Fn(&mut State)) {
        let is_in = |state: State| state.group.is_some_and(&is_meant);
        let parts = self.data.brushes.iter().map(|it| it.state).chain(self.data.patches.iter().map(|it| it.state));
        if !parts.chain([self.data.state]).any(is_in) {
            return;
        }
        let data = self.data_mut();
        change(&mut data.state);
        data.brushes.iter_mut().filter(|b| is_in(b.state)).for_each(|b| change(&mut Arc::make_mut(b).state));
        data.patches.iter_mut().filter(|p| is_in(p.state)).for_each(|p| change(&mut Arc::make_mut(p).state));
        self.refresh_parts::<HammeriteBrush>();
        self.refresh_parts::<HammeritePatch>();
    }

    pub(super) fn edit_state(mut this: Gd<Self>, change: impl FnOnce(&mut State)) {
        let before = this.bind().data.state;
        change(&mut this.bind_mut().data_mut().state);
        let (after, home) = (this.bind().data.state, this.bind().home.clone());
        if home.is_hidden(before) != home.is_hidden(after) || before.hidden != after.hidden {
            emit(&this, name!(c"visibility_changed"), &[]);
        }
        if before != after {
            home.announce(Change::Layout);
        }
    }

    fn placement_defaults(data: &Entity) -> types::Defaults {
        types::Defaults::of_placement(&types::schema_of(types::find(data.classname()).as_ref()))
    }

    /// `data` with its type's default for the key that turns it.
    pub fn with_facing_default(data: &Arc<Entity>) -> Arc<Entity> {
        Self::placement_defaults(data).fill(data, |key| orientation::KEYS.contains(&key))
    }

    /// The factors of its `scale` key, along its own axes.
    pub fn scale_of(data: &Entity) -> Vector3 {
        let keys = &data.properties;
        let factors = |key: &&str| keys.vector(key).or(keys.number(key).map(glam::DVec3::splat));
        // Editors write 0 for "not set".
        let factors = keys::SCALE_KEYS.iter().find_map(factors).map(Space::direction);
        factors.filter(|f| f.is_finite() && f.abs().min_element() > 0.0).map_or(Vector3::ONE, convert::vector)
    }
}

#[godot_api]
impl HammeriteEntity {
    /// A key was set or erased. `value` is what `get_property` now answers.
    #[signal]
    fn property_changed(key: StringName, value: Variant);

    /// `visible` was changed.
    #[signal]
    fn visibility_changed();

    /// `drag_preview` was changed.
    #[signal]
    fn drag_previewed();

    /// The value of `key`. A key that the entity's type declares has that type, in Godot's axes and
    /// metres if it is marked as a measure, or its default if the key is missing. Any other
    /// key has the value that it was given, which from a file is a String, or else `default`.
    #[func(gd_self)]
    fn get_property(
        this: Gd<Self>,
        key: StringName,
        #[opt(default = OptionalValue::default())] default: OptionalValue,
    ) -> Variant {
        keys::get(&this, &convert::string(&key)).unwrap_or(default.0)
    }

    /// Sets `key`; the node has heard of it when this returns. A String is taken as map text, in map
    /// units. Null erases the key.
    #[func(gd_self)]
    pub fn set_property(this: Gd<Self>, key: StringName, value: Variant) {
        keys::set(this, &key.to_string(), &value);
    }

    /// Removes `key`, so that it reads as its default.
    #[func(gd_self)]
    fn erase_property(this: Gd<Self>, key: StringName) {
        keys::set(this, &key.to_string(), &Variant::nil());
    }

    /// Whether the entity itself has a value for `key`.
    #[func]
    fn has_property(&self, key: StringName) -> bool {
        self.data.properties.get(&convert::string(&key)).is_some()
    }

    /// The keys that the entity has values for, in the file's order.
    #[func]
    fn get_property_keys(&self) -> PackedStringArray {
        convert::packed(self.data.properties.iter().map(|(key, _)| key))
    }

    /// The value of `key` as a `.map` would spell it: the entity's own, else its type's default, else "".
    #[func(gd_self)]
    fn get_property_text(this: Gd<Self>, key: StringName) -> GString {
        GString::from(&keys::text(&this, &convert::string(&key)))
    }

    /// The type that its classname names, or null if nothing defines it.
    #[func(gd_self)]
    pub fn get_type(this: Gd<Self>) -> Option<Gd<HammeriteEntityType>> {
        let data = this.bind().data.clone();
        types::find(data.classname())
    }

    /// The box around its brushes and patches, or else its type's box, sized and placed at its origin.
    #[func(gd_self)]
    pub fn get_aabb(this: Gd<Self>) -> Aabb {
        let (data, space) = {
            let entity = this.bind();
            (entity.data.clone(), entity.home.space())
        };
        let solids = data.brushes.iter().filter_map(|brush| Solid::new(brush).ok());
        let points = data.patches.iter().flat_map(|patch| &patch.points).map(|point| point.position);
        let bounds = solids.fold(points.collect(), |bounds: Bounds, solid| bounds.union(solid.bounds));
        if !bounds.is_empty() {
            return convert::aabb(bounds, space);
        }
        let kind = types::find(data.classname());
        let (aabb, sizes) = kind.as_ref().map(Gd::bind).map_or((types::DEFAULT_AABB, false), |it| (it.aabb, it.sizes));
        let scale =
            if sizes { Self::scale_of(&Self::placement_defaults(&data).fill_placement(&data)) } else { Vector3::ONE };
        let origin = convert::vector(space.position(data.origin().unwrap_or_default()));
        Aabb::new(origin + aabb.position * scale, aabb.size * scale).abs()
    }

    /// Where it was read from, as `file:line`; empty for one made in code.
    #[func]
    fn get_location(&self) -> GString {
        let Entity { file, line, .. } = &*self.data;
        if file.is_empty() { GString::new() } else { GString::from(&format!("{file}:{line}")) }
    }

    /// How many brushes it has, without making a handle for each.
    #[func]
    fn get_brush_count(&self) -> i64 {
        self.data.brushes.len() as i64
    }

    /// One of its brushes, or null past the end.
    #[func]
    fn get_brush(&mut self, index: i64) -> Option<Gd<HammeriteBrush>> {
        self.part(usize::try_from(index).ok()?)
    }

    /// Adds `brush` at the end, taking it from any other entity.
    #[func(gd_self)]
    fn add_brush(this: Gd<Self>, brush: Option<Gd<HammeriteBrush>>) {
        Self::add_part(this, brush);
    }

    /// Removes `brush`, which stays whole and can be added again.
    #[func(gd_self)]
    fn remove_brush(this: Gd<Self>, brush: Option<Gd<HammeriteBrush>>) {
        Self::remove_part(this, brush);
    }

    /// Adds `patch` at the end, taking it from any other entity.
    #[func(gd_self)]
    fn add_patch(this: Gd<Self>, patch: Option<Gd<HammeritePatch>>) {
        Self::add_part(this, patch);
    }

    /// Removes `patch`, which stays whole and can be added again.
    #[func(gd_self)]
    fn remove_patch(this: Gd<Self>, patch: Option<Gd<HammeritePatch>>) {
        Self::remove_part(this, patch);
    }

    /// Adds `connection` at the end, taking it from any other entity.
    #[func(gd_self)]
    fn add_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) {
        Self::add_part(this, connection);
    }

    /// Removes `connection`, which stays whole and can be added again.
    #[func(gd_self)]
    fn remove_connection(this: Gd<Self>, connection: Option<Gd<HammeriteConnection>>) {
        Self::remove_part(this, connection);
    }

    #[func]
    fn _get_data(&self) -> List<Variant> {
        let document = Document { entities: vec![self.without_groups()], ..Document::default() };
        List(storage::store(&document, &[self], &self.home, true))
    }

    #[func(gd_self)]
    fn _set_data(mut this: Gd<Self>, stored: AnyArray) {
        let home = Home::new();
        let restored = storage::restore(&stored, &home).filter(|_| Self::map_of(&this).is_none());
        if let Some(read) = restored.and_then(|restored| restored.entities.into_iter().next()) {
            this.bind_mut().replace(read.bind().data.clone(), &home);
            this.bind_mut().values.clone_from(&read.bind().values);
            this.bind_mut().foreign_source.clone_from(&read.bind().foreign_source);
        }
    }

    /// See `classname`.
    #[func]
    fn get_classname(&self) -> GString {
        GString::from(self.data.classname())
    }

    /// See `classname`.
    #[func(gd_self)]
    fn set_classname(this: Gd<Self>, classname: GString) {
        keys::set(this, "classname", &classname.to_variant());
    }

    /// See `visible`.
    #[func]
    fn is_visible(&self) -> bool {
        !self.data.state.hidden
    }

    /// See `visible`.
    #[func(gd_self)]
    fn set_visible(this: Gd<Self>, visible: bool) {
        Self::edit_state(this, |state| state.hidden = !visible);
    }

    /// See `omit`.
    #[func]
    fn get_omit(&self) -> bool {
        self.data.state.omit
    }

    /// See `omit`.
    #[func(gd_self)]
    fn set_omit(this: Gd<Self>, omit: bool) {
        Self::edit_state(this, |state| state.omit = omit);
    }

    /// See `group`.
    #[func]
    fn get_group(&self) -> Option<Gd<HammeriteGroup>> {
        self.home.group(self.data.state.group)
    }

    /// See `group`.
    #[func(gd_self)]
    pub fn set_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        if let Some(home) = group.as_ref().and_then(|group| group.bind().home()) {
            Self::move_if_loose(this.clone(), &home);
        }
        let id = HammeriteGroup::id_in(group.as_ref(), &this.bind().home);
        if let Some(id) = id {
            Self::edit_state(this, |state| state.group = id);
        }
    }

    /// See `brushes`.
    #[func]
    fn get_brushes(&mut self) -> Array<Gd<HammeriteBrush>> {
        self.parts()
    }

    /// See `patches`.
    #[func]
    fn get_patches(&mut self) -> Array<Gd<HammeritePatch>> {
        self.parts()
    }

    /// See `connections`.
    #[func]
    fn get_connections(&mut self) -> Array<Gd<HammeriteConnection>> {
        self.parts()
    }

    /// See `facing`.
    #[func(gd_self)]
    pub fn get_facing(this: Gd<Self>) -> Basis {
        let data = this.bind().data.clone();
        convert::basis(Space::basis(Self::with_facing_default(&data).orientation()))
    }

    /// See `facing`.
    #[func(gd_self)]
    fn set_facing(this: Gd<Self>, facing: Basis) {
        keys::turn(this, facing);
    }

    /// See `drag_preview`.
    #[func(gd_self)]
    pub fn set_drag_preview(mut this: Gd<Self>, preview: Transform3D) {
        this.bind_mut().drag_preview = if preview.is_finite() { preview } else { Transform3D::IDENTITY };
        emit(&this, name!(c"drag_previewed"), &[]);
    }
}
