use std::sync::Arc;

use godot::classes::IResource;
use godot::prelude::*;
use hammerite_edit::{EntityId, Object, groups};
use hammerite_map::texture::SearchOptions;
use hammerite_map::{Document, Entity};
use hammerite_world::{BuildOptions, Collision, Space};

use super::commit::{announce_everything, edit_object};
use super::handles::{self, ChildHandles, HandleList};
use super::saved_state::SavedStates;
use super::{
    HammeriteEntity, HammeriteGroup, HammeriteReferences, SourceFile, Store, extras, group, storage, transfer,
};
use crate::engine::lenient::{List, Table};

use crate::settings::{BuildSettings, HammeriteMapSettings};
use crate::trust::Trust;

/// A map as its author made it: entities, their brushes and patches, and groups.
///
/// Use it to generate a map or to change one from a script. A `HammeriteMap3D` builds the map, and follows its edits.
/// Each edit emits `changed`. A new map holds only an empty worldspawn.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteMap {
    /// The map's entities: worldspawn first, and then the others in the file's order. The array is read-only.
    #[var(get = via_get_entities, no_set)]
    entities: PhantomVar<Array<Gd<HammeriteEntity>>>,
    /// The map's groups, layers and visgroups. The array is read-only.
    #[var(get = via_get_groups, no_set)]
    groups: PhantomVar<Array<Gd<HammeriteGroup>>>,
    /// Any other data that your game wants to keep with the map. A `.map` file cannot hold it.
    #[export(storage)]
    pub custom_data: Table,
    /// Where the classes, entity types and textures that the map names came from, as of its last save to a data file.
    /// It is null before such a save.
    #[export(storage)]
    pub references: Option<Gd<HammeriteReferences>>,
    /// The baked light, in Hammerite's own format. It is empty before a bake.
    #[var(rename = _baked_light, get = _get_baked_light, set = _set_baked_light, usage_flags = [STORAGE, INTERNAL])]
    stored_light: PhantomVar<PackedByteArray>,
    #[var(rename = _data, get = _get_data, set = via__set_data, usage_flags = [STORAGE, INTERNAL])]
    stored: PhantomVar<List<Variant>>,
    /// How many map units make a metre. The map itself is stored in map units, so changing this resizes the level.
    #[var(get, set = via_set_units_per_meter)]
    units_per_meter: PhantomVar<f64>,
    /// Whether the map's keys may name any file, and its connections may call any node. Turn it on only for your own
    /// maps.
    ///
    /// A map from `res://` starts as trusted, unless its worldspawn has the key `_untrusted_map`. An untrusted map gets
    /// that key when it is saved under `res://`. Nothing in a file can make a map trusted.
    #[var(get = is_trusted, set = via_set_trusted)]
    trusted: PhantomVar<bool>,

    #[init(val = Store::new(blank_document(), crate::settings::project::space(), Arc::default()))]
    store: Arc<Store>,
    handles: Arc<ChildHandles>,
    pub baked_light: super::BakedLight,
    /// When false, the scale follows the settings of the node that builds the map.
    #[init(val = true)]
    pub has_own_scale: bool,
    /// Where its textures were last looked for.
    pub search: Option<SearchOptions>,
    /// The rest of what its entities need to answer as its last build would.
    built_with: Option<(BuildOptions, Collision)>,
    /// `None` for a map that was not read from a file.
    pub source: Option<SourceFile>,
    /// What it held when it was last read from each of its files, or saved whole to it.
    pub saved: SavedStates,
    base: Base<Resource>,
}

crate::engine::unbound::accessors_via! {
    HammeriteMap, __godot_HammeriteMap_Funcs,
    get: [via_get_entities, via_get_groups],
    set: [via__set_data, via_set_units_per_meter, via_set_trusted]
}

fn blank_document() -> Document {
    Document { entities: vec![Entity::new("worldspawn").into()], ..Document::default() }
}

impl HammeriteMap {
    /// `path` is the file that the document was read from.
    pub fn from_document(document: Document, path: &str) -> Gd<Self> {
        let (this, mut trust) = (Self::new_gd(), Trust::default());
        trust.read_from(path);
        let space = this.bind().store.space();
        Self::load(&this, document, space, trust.into(), &[]);
        this
    }

    /// Gives the map a new store, and tells nobody. `handles` become those of the entities at their indices. The handles
    /// that the map had before stay whole, in the former store.
    pub fn load(
        this: &Gd<Self>,
        document: Document,
        space: Space,
        mut trust: Arc<Trust>,
        handles: &[(usize, Gd<HammeriteEntity>)],
    ) {
        if let Some(world) = document.entities.first() {
            Arc::make_mut(&mut trust).follow_world(world);
        }
        let store = Store::new(document, space, trust);
        Self::replace_store(this, store.clone(), Arc::default());
        let ids: Vec<EntityId> = store.document().entities().map(|(id, _)| id).collect();
        for (entity, &id) in handles.iter().filter_map(|(index, entity)| Some((entity, ids.get(*index)?))) {
            transfer::adopt(entity, &store, id);
        }
    }

    /// Gives the map the entities and groups of `other`, which is then of no more use. The map keeps its scale and trust.
    pub fn take_contents(this: &Gd<Self>, other: Gd<Self>) {
        let (former, store, handles) = (this.bind().store(), other.bind().store(), other.bind().handles.clone());
        let document = store.document();
        store.set_space(former.space());
        store.edit_trust(|trust| {
            trust.clone_from(&former.trust());
            if let Some((_, world)) = document.entities().next() {
                trust.follow_world(world);
            }
        });
        Self::replace_store(this, store, handles);
    }

    fn replace_store(this: &Gd<Self>, store: Arc<Store>, handles: Arc<ChildHandles>) {
        store.set_map(this.instance_id(), &handles);
        this.clone().bind_mut().store = store;
        // An entity's script may run as it is freed, so the map is no longer bound by then.
        let former = std::mem::replace(&mut this.clone().bind_mut().handles, handles);
        drop(former);
    }

    pub fn store(&self) -> Arc<Store> {
        // A resource has no usable instance id while it is being made, so a new map's store learns of it here.
        if self.store.map_handles().is_none() {
            self.store.set_map(self.base().instance_id(), &self.handles);
        }
        self.store.clone()
    }

    /// A copy that later edits leave alone. It shares its entities with the map.
    pub fn document(&self) -> Document {
        self.store.document().to_document()
    }

    /// For each entity, its handle if it has one. Only those can have a script, metadata or given values.
    pub fn existing_handles(&self) -> Vec<Option<Gd<HammeriteEntity>>> {
        self.store.document().entities().map(|(id, _)| handles::find(&self.store, id)).collect()
    }

    /// Takes from the settings what the map's own keys need.
    pub fn follow(&mut self, settings: &BuildSettings) {
        self.search = Some(settings.materials.search.clone());
        self.built_with = Some((settings.build.clone(), settings.body.collision));
        self.store.edit_trust(|trust| {
            trust.shared.clone_from(&settings.shared_folders);
            trust.folders.clone_from(&settings.materials.search.folders);
        });
        if !self.has_own_scale {
            self.store.set_space(settings.space);
            self.saved.follow_scale(settings.space);
        }
    }

    /// The project's default settings, with the folders, the options and the collision that the map was last given.
    pub fn last_settings(this: &Gd<Self>) -> BuildSettings {
        let (mut settings, map) = (BuildSettings::new(&HammeriteMapSettings::project_default()), this.bind());
        if let Some(search) = map.search.clone() {
            (settings.materials.search, settings.shared_folders) = (search, map.store.trust().shared.clone());
        }
        if let Some(built_with) = map.built_with.clone() {
            (settings.build, settings.body.collision) = built_with;
        }
        settings
    }

    /// The options and the collision of [`Self::last_settings`], or of the project if `store` has no map.
    pub(super) fn last_options(store: &Store) -> (BuildOptions, Collision) {
        store.map().and_then(|map| map.bind().built_with.clone()).unwrap_or_else(|| {
            let settings = BuildSettings::new(&HammeriteMapSettings::project_default());
            (settings.build, settings.body.collision)
        })
    }

    /// If it was made in code, its entities from untrusted files that have not been checked.
    pub fn unchecked_entities(&self) -> Vec<Gd<HammeriteEntity>> {
        let trust = self.store.trust();
        if trust.trusted || trust.is_from_untrusted_file() {
            return Vec::new();
        }
        self.existing_handles().into_iter().flatten().filter(|it| it.bind().unchecked_source.is_some()).collect()
    }

    /// Call it before the map is saved in the project, from where a map made in code is read as a trusted one.
    pub fn check_entities(this: &Gd<Self>) {
        let unchecked = this.bind().unchecked_entities();
        for mut entity in unchecked {
            let Some(path) = entity.bind_mut().unchecked_source.take() else { continue };
            let ((store, id), mut data) = (handles::locate(&entity), Entity::clone(&entity.bind().data()));
            transfer::restrict(&mut data, &store.trust().for_untrusted_file(path));
            edit_object(&store, Object::Entity(id), |draft| {
                draft.edit_entity(id, |it| it.properties = data.properties)
            });
        }
    }
}

#[godot_api]
impl IResource for HammeriteMap {
    fn reset_state(&mut self) {
        if let Some(source) = &mut self.source {
            source.is_reloading = true;
        }
    }
}

#[godot_api]
impl HammeriteMap {
    /// Appends `entity`, and removes it from any other map. A worldspawn replaces the map's own worldspawn, if that is
    /// still empty.
    #[func(gd_self)]
    fn add_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let Some(entity) = entity else { return godot_error!("Hammerite: a null entity cannot be added") };
        match HammeriteEntity::map_of(&entity) {
            Some(holder) if holder == this => return,
            Some(holder) => Self::remove_entity(holder, Some(entity.clone())),
            None => {}
        }
        // It is still in a map if it is that one's worldspawn, or if a script that heard of the removal has placed it.
        if HammeriteEntity::map_of(&entity).is_none() {
            let store = this.bind().store();
            transfer::add_entity(&store, &entity);
        }
    }

    /// Removes `entity` from the map. The entity keeps its data, and can be added again. Worldspawn cannot be removed.
    #[func(gd_self)]
    fn remove_entity(this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let store = this.bind().store();
        let Some(id) = entity.and_then(|entity| handles::id_in(&store, &entity)) else { return };
        if store.document().world() == Some(id) {
            godot_error!("Hammerite: worldspawn cannot be taken from its map");
        } else if store.is_in_map(Object::Entity(id)) {
            edit_object(&store, Object::Entity(id), |draft| draft.remove_entity(id));
        }
    }

    /// Adds `group` to the map, and gives it an id. The group must not be in a map already.
    #[func(gd_self)]
    fn add_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        let store = this.bind().store();
        match group.filter(|group| group::store_if_in_map(group).is_none()) {
            Some(group) => transfer::add_group(&store, &group),
            None => godot_error!("Hammerite: only a group that is in no map can be added"),
        }
    }

    /// Removes `group`, and moves its members to its parent.
    #[func(gd_self)]
    fn remove_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        let store = this.bind().store();
        if let Some(id) = group.and_then(|group| handles::id_in(&store, &group))
            && store.is_in_map(Object::Group(id))
        {
            edit_object(&store, Object::Group(id), |draft| groups::dissolve(draft, [id]));
        }
    }

    /// Makes every node that builds this map check it for edits and wire its connections again. You do not need to call
    /// this after an edit through Hammerite's own classes.
    #[func(gd_self)]
    fn rewire_objects(this: Gd<Self>) {
        let store = this.bind().store();
        announce_everything(&store);
    }

    #[func]
    fn _get_baked_light(&self) -> PackedByteArray {
        self.baked_light.bytes().into()
    }

    #[func]
    fn _set_baked_light(&mut self, bytes: PackedByteArray) {
        self.baked_light = super::BakedLight::from_bytes(bytes.to_vec());
    }

    // Not `gd_self`: Godot reads a class's defaults from an object that a dropped reference would free.
    #[func]
    fn _get_data(&self) -> List<Variant> {
        let handles = self.existing_handles();
        let bound: Vec<_> = handles.iter().map(|handle| handle.as_ref().map(Gd::bind)).collect();
        let entities: Vec<_> = bound.iter().map(Option::as_deref).collect();
        let mut stored = storage::store(&self.document(), &entities, &self.store, self.has_own_scale);
        let original =
            |it: &Option<Gd<HammeriteEntity>>| it.clone().filter(extras::has_resource_properties).to_variant();
        stored.push(&handles.iter().map(original).collect::<VarArray>());
        List(stored)
    }

    #[func(gd_self)]
    fn _set_data(mut this: Gd<Self>, stored: AnyArray) {
        let former = this.bind().store();
        let Some(restored) = storage::restore(&stored, &former) else { return };
        this.bind_mut().has_own_scale = restored.has_own_scale;
        Self::load(&this, restored.document, restored.space, restored.trust, &restored.handles);
        let on_reloaded = this.bind().source.as_ref().filter(|it| it.is_reloading).map(|it| it.on_reloaded);
        if let Some(on_reloaded) = on_reloaded {
            on_reloaded(&this);
        }
        Self::rewire_objects(this);
    }

    /// Returns the family of games that the map's file came from: "quake" (which includes Half-Life and Hexen 2),
    /// "quake2", "quake3" (which includes Doom 3) or "source". Some keys have a different meaning in each family.
    #[func]
    fn get_dialect(&self) -> GString {
        GString::from(&format!("{:?}", self.store.document().dialect()).to_lowercase())
    }

    /// See `entities`.
    #[func]
    pub fn get_entities(&self) -> Array<Gd<HammeriteEntity>> {
        let ids = || self.store.document().entities().map(|(id, _)| id).collect();
        self.handles.array(HandleList::Entities, &self.store(), ids)
    }

    /// See `groups`.
    #[func]
    fn get_groups(&self) -> Array<Gd<HammeriteGroup>> {
        let ids = || self.store.document().groups().into_iter().map(|group| group.id).collect();
        self.handles.array(HandleList::Groups, &self.store(), ids)
    }

    /// See `units_per_meter`.
    #[func]
    fn get_units_per_meter(&self) -> f64 {
        self.store.space().units_per_meter
    }

    /// See `units_per_meter`.
    #[func(gd_self)]
    fn set_units_per_meter(mut this: Gd<Self>, units_per_meter: f64) {
        if crate::settings::accepts_scale(units_per_meter) {
            this.bind_mut().has_own_scale = true;
            this.bind().store.set_space(Space { units_per_meter });
            Self::rewire_objects(this);
        }
    }

    /// See `trusted`.
    #[func]
    fn is_trusted(&self) -> bool {
        self.store.trust().trusted
    }

    /// See `trusted`.
    #[func(gd_self)]
    fn set_trusted(this: Gd<Self>, trusted: bool) {
        this.bind().store.edit_trust(|trust| trust.trusted = trusted);
        Self::rewire_objects(this);
    }
}
