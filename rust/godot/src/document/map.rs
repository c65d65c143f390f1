use std::sync::Arc;

use godot::prelude::*;
use hammerite_map::{Dialect, Document, Entity, Group};
use hammerite_world::Space;

use super::{Change, HammeriteEntity, HammeriteGroup, Home, storage};
use crate::data::HammeriteReferences;
use crate::lenient::{List, Table};
use crate::settings::Recipe;

/// A level as its author made it: entities, their brushes and patches, and groups.
///
/// A `HammeriteMap3D` builds it, and follows its edits. Each edit emits `changed`. A new map holds
/// only an empty worldspawn.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct HammeriteMap {
    /// Worldspawn, then the others in the file's order. The array is read-only.
    #[var(get = via_get_entities, no_set)]
    entities: PhantomVar<Array<Gd<HammeriteEntity>>>,
    /// Its groups, layers and visgroups. The array is read-only.
    #[var(get = via_get_groups, no_set)]
    groups: PhantomVar<Array<Gd<HammeriteGroup>>>,
    /// Whatever else a game wants to keep with the map. A `.map` file cannot hold it.
    #[export(storage)]
    pub custom_data: Table,
    /// Who provided what it names, as of its last save to a data file; null before that.
    #[export(storage)]
    pub references: Option<Gd<HammeriteReferences>>,
    /// As `hammerite_light` stores it; empty before a bake.
    #[var(rename = _baked_light, get = _get_baked_light, set = _set_baked_light, usage_flags = [STORAGE, INTERNAL])]
    pub baked_light: PackedByteArray,
    #[var(rename = _data, get = _get_data, set = via__set_data, usage_flags = [STORAGE, INTERNAL])]
    stored: PhantomVar<List<Variant>>,
    /// The scale. Changing it resizes the level, since the map itself is kept in map units.
    #[var(get, set = via_set_units_per_meter)]
    units_per_meter: PhantomVar<f64>,
    /// Whether its keys may name any file, and its connections call any node. A map from `res://` starts
    /// with it, unless its worldspawn has the key `_untrusted_map`, which a stranger's map gets as it is saved there.
    /// No file can give it, and a game should give it only to maps of its own making.
    #[var(get = is_trusted, set = via_set_trusted)]
    trusted: PhantomVar<bool>,

    #[init(val = Home::new())]
    pub home: Arc<Home>,
    /// Otherwise it follows the settings of the node that builds it.
    #[init(val = true)]
    pub has_own_scale: bool,
    /// Empty until it is first asked for, in a map made in code.
    list: std::sync::OnceLock<Vec<Gd<HammeriteEntity>>>,
    pub group_list: Vec<Gd<HammeriteGroup>>,
    entity_array: Option<Array<Gd<HammeriteEntity>>>,
    group_array: Option<Array<Gd<HammeriteGroup>>>,
    /// Where its textures were last looked for.
    pub search: Option<hammerite_map::texture::SearchOptions>,
    /// `None` for a map that was not read from a file.
    pub source: Option<crate::source::Source>,
    /// What it held when it was last read from, or saved whole to, each of its files.
    pub saved: crate::saving::SavedContents,
    pub dialect: Dialect,
    game: Option<String>,
    base: Base<Resource>,
}

crate::unbound::accessors_via! {
    HammeriteMap, __godot_HammeriteMap_Funcs,
    get: [via_get_entities, via_get_groups],
    set: [via__set_data, via_set_units_per_meter, via_set_trusted]
}

impl HammeriteMap {
    pub fn from_document(document: Document, path: &str) -> Gd<Self> {
        let mut this = Self::new_gd();
        let home = this.bind().home.clone();
        home.lock().trust.read_from(path);
        let entities = document.entities.iter().map(|data| HammeriteEntity::of(data.clone(), &home, true)).collect();
        this.bind_mut().hold(document, entities);
        this
    }

    /// Takes `entities` as they are, and all else from `document`.
    pub fn fill(&mut self, document: Document, mut entities: Vec<Gd<HammeriteEntity>>) {
        let home = self.attached_home();
        self.list.take().iter_mut().flatten().for_each(|former| former.bind_mut().is_in_map = false);
        for entity in &mut entities {
            let mut entity = entity.bind_mut();
            let data = entity.data.clone();
            entity.replace(data, &home);
            entity.is_in_map = true;
        }
        self.hold(document, entities);
    }

    /// The map must be empty, and `entities` know it for theirs.
    fn hold(&mut self, document: Document, entities: Vec<Gd<HammeriteEntity>>) {
        if let Some(world) = document.entities.first() {
            self.home.lock().trust.follow_world(world);
        }
        (self.list, self.entity_array) = (entities.into(), None);
        (self.dialect, self.game) = (document.dialect, document.game);
        self.hold_groups(document.groups.into_iter().map(|data| (HammeriteGroup::new_gd(), data)).collect());
    }

    pub(super) fn hold_groups(&mut self, groups: Vec<(Gd<HammeriteGroup>, Group)>) {
        let home = self.attached_home();
        self.group_list.iter_mut().for_each(|former| former.bind_mut().home = std::sync::Weak::new());
        home.lock().groups.clear();
        let hold = |(mut group, data): (Gd<HammeriteGroup>, Group)| {
            home.lock().groups.insert(data.id, group.clone());
            group.bind_mut().data = data;
            group.bind_mut().home = Arc::downgrade(&home);
            group
        };
        (self.group_list, self.group_array) = (groups.into_iter().map(hold).collect(), None);
        for group in &mut self.group_list {
            let parent = home.group(group.bind().data.state.group);
            group.bind_mut().parent = parent;
        }
    }

    /// A resource has no usable id until it is made, so its home learns of it late.
    fn attached_home(&self) -> Arc<Home> {
        self.home.map.get_or_init(|| self.base().instance_id());
        self.home.clone()
    }

    pub fn list(&self) -> &[Gd<HammeriteEntity>] {
        let world = || HammeriteEntity::of(Arc::new(Entity::new("worldspawn")), &self.attached_home(), true);
        self.list.get_or_init(|| vec![world()])
    }

    pub(super) fn edit_list(&mut self, change: impl FnOnce(&mut Vec<Gd<HammeriteEntity>>)) {
        self.list();
        if let Some(list) = self.list.get_mut() {
            change(list);
        }
        self.entity_array = None;
    }

    /// A copy that later edits leave alone. It shares all of its parts.
    pub fn document(&self) -> Document {
        Document {
            entities: self.list().iter().map(|entity| entity.bind().data.clone()).collect(),
            groups: self.group_list.iter().map(|group| group.bind().data.clone()).collect(),
            dialect: self.dialect,
            game: self.game.clone(),
        }
    }

    /// Takes from the settings what the map's own keys need.
    pub fn follow(&mut self, recipe: &Recipe) {
        self.search = Some(recipe.materials.search.clone());
        let mut shared = self.home.lock();
        shared.trust.shared.clone_from(&recipe.shared_folders);
        shared.trust.folders.clone_from(&recipe.materials.search.folders);
        if !self.has_own_scale {
            shared.space = recipe.space;
            self.saved.follow_scale(recipe.space);
        }
    }

    /// Each must be this map's, or have been.
    pub(super) fn replace_groups(this: &Gd<Self>, groups: Vec<(Gd<HammeriteGroup>, Group)>) {
        this.clone().bind_mut().hold_groups(groups);
        Self::announce(this);
    }

    pub(super) fn announce(this: &Gd<Self>) {
        let home = this.bind().attached_home();
        home.announce(Change::Layout);
    }
}

#[godot_api]
impl HammeriteMap {
    /// Adds `entity` at the end, taking it from any other map. A worldspawn replaces the map's own
    /// if that is still empty.
    #[func(gd_self)]
    pub fn add_entity(mut this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let Some(mut entity) = entity else { return godot_error!("Hammerite: a null entity cannot be added") };
        match HammeriteEntity::map_of(&entity) {
            Some(holder) if holder == this => return,
            Some(holder) => Self::remove_entity(holder, Some(entity.clone())),
            None => {}
        }
        // It is another map's worldspawn, or a listener to that map has just placed it.
        if HammeriteEntity::map_of(&entity).is_some() {
            return;
        }
        let home = this.bind().attached_home();
        entity.bind_mut().is_in_map = false;
        HammeriteEntity::move_if_loose(entity.clone(), &home);
        entity.bind_mut().is_in_map = true;
        let is_blank = |world: &Entity| !world.has_geometry() && world.properties.iter().len() <= 1;
        this.bind_mut().edit_list(|list| match list.first_mut() {
            Some(world) if entity.bind().data.is("worldspawn") && is_blank(&world.bind().data) => {
                std::mem::replace(world, entity).bind_mut().is_in_map = false;
            }
            _ => list.push(entity),
        });
        Self::announce(&this);
    }

    /// Takes `entity` out of the map. It stays whole, and can be added again. Worldspawn cannot be removed.
    #[func(gd_self)]
    pub fn remove_entity(mut this: Gd<Self>, entity: Option<Gd<HammeriteEntity>>) {
        let Some(mut entity) = entity else { return };
        let place = this.bind().list().iter().rposition(|held| *held == entity);
        match place {
            None => {}
            Some(0) => godot_error!("Hammerite: worldspawn cannot be taken from its map"),
            Some(place) => {
                this.bind_mut().edit_list(|list| drop(list.remove(place)));
                entity.bind_mut().is_in_map = false;
                Self::announce(&this);
            }
        }
    }

    /// Adds a new `group`, and gives it an id.
    #[func(gd_self)]
    pub fn add_group(mut this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        let Some(group) = group.filter(|group| group.bind().home().is_none()) else {
            return godot_error!("Hammerite: only a group that is in no map can be added");
        };
        let home = this.bind().attached_home();
        {
            let (groups, mut added) = (&mut home.lock().groups, group.clone());
            let mut held = added.bind_mut();
            let wanted = Some(held.data.id).filter(|&id| id > 0).into_iter();
            held.data.id = wanted.chain(groups.len() as i64 + 1..).find(|id| !groups.contains_key(id)).unwrap_or(1);
            (held.home, held.parent, held.data.state.group) = (Arc::downgrade(&home), None, None);
            groups.insert(held.data.id, group.clone());
        }
        this.bind_mut().group_list.push(group);
        this.bind_mut().group_array = None;
        Self::announce(&this);
    }

    /// Dissolves `group`: what was in it goes to its parent.
    #[func(gd_self)]
    pub fn remove_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) {
        Self::dissolve_groups(&this, group.as_slice());
    }

    /// Has every node that builds this map check it for edits, and wire its connections again. Edits
    /// made through the document's classes do this by themselves.
    #[func(gd_self)]
    fn rewire_objects(this: Gd<Self>) {
        this.bind().home.note(Change::Wiring);
        this.bind().home.note(Change::Name);
        Self::announce(&this);
    }

    #[func]
    fn _get_baked_light(&self) -> PackedByteArray {
        self.baked_light.clone()
    }

    #[func]
    fn _set_baked_light(&mut self, bytes: PackedByteArray) {
        self.baked_light = bytes;
    }

    // Not `gd_self`: Godot reads a class's defaults from an object that a dropped reference would free.
    #[func]
    fn _get_data(&self) -> List<Variant> {
        let (document, bound): (_, Vec<_>) = (self.document(), self.list().iter().map(Gd::bind).collect());
        let entities: Vec<_> = bound.iter().map(|entity| &**entity).collect();
        let mut stored = storage::store(&document, &entities, &self.home, self.has_own_scale);
        let original = |it: &Gd<HammeriteEntity>| Some(it.clone()).filter(HammeriteEntity::has_extras).to_variant();
        stored.push(&self.list().iter().map(original).collect::<VarArray>());
        List(stored)
    }

    #[func(gd_self)]
    fn _set_data(mut this: Gd<Self>, stored: AnyArray) {
        let home = this.bind().home.clone();
        if let Some(storage::Restored { document, entities, has_own_scale }) = storage::restore(&stored, &home) {
            this.bind_mut().has_own_scale = has_own_scale;
            this.bind_mut().fill(document, entities);
            crate::source::Source::note_restored(&this);
            Self::announce(&this);
        }
    }

    /// The family of games that its file came from, which give some keys different meanings: "quake" (with
    /// Half-Life and Hexen 2), "quake2", "quake3" (with Doom 3) or "source".
    #[func]
    fn get_dialect(&self) -> GString {
        GString::from(&format!("{:?}", self.dialect).to_lowercase())
    }

    /// See `entities`.
    #[func]
    fn get_entities(&mut self) -> Array<Gd<HammeriteEntity>> {
        if self.entity_array.is_none() {
            self.entity_array = Some(self.list().iter().cloned().collect::<Array<_>>().into_read_only());
        }
        self.entity_array.clone().unwrap_or_default()
    }

    /// See `groups`.
    #[func]
    fn get_groups(&mut self) -> Array<Gd<HammeriteGroup>> {
        let all = || self.group_list.iter().cloned().collect::<Array<_>>().into_read_only();
        self.group_array.get_or_insert_with(all).clone()
    }

    /// See `units_per_meter`.
    #[func]
    fn get_units_per_meter(&self) -> f64 {
        self.home.space().units_per_meter
    }

    /// See `units_per_meter`.
    #[func(gd_self)]
    fn set_units_per_meter(mut this: Gd<Self>, units_per_meter: f64) {
        if crate::settings::accepts_scale(units_per_meter) {
            this.bind_mut().has_own_scale = true;
            this.bind().home.lock().space = Space { units_per_meter };
            Self::announce(&this);
        }
    }

    /// See `trusted`.
    #[func]
    fn is_trusted(&self) -> bool {
        self.home.lock().trust.trusted
    }

    /// See `trusted`.
    #[func(gd_self)]
    fn set_trusted(this: Gd<Self>, trusted: bool) {
        this.bind().home.lock().trust.trusted = trusted;
        // What its connections may call is settled as their targets are looked up.
        this.bind().home.note(Change::Name);
        Self::announce(&this);
    }
}
