use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{Draft, Object, groups};
use hammerite_map::{Group, GroupId, GroupKind, limits};

use super::commit::edit_object;
use super::handles::{self, Handle, Link};
use super::{Store, detached};

const KINDS: [GroupKind; 3] = [GroupKind::Group, GroupKind::Layer, GroupKind::Visgroup];

/// A TrenchBroom group or layer, or a Hammer visgroup.
///
/// A group has no list of members. To put an entity, a brush or a patch in a group, set that object's `group`. To nest
/// groups, set `parent`.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteGroup {
    /// The kind of group: `TYPE_GROUP`, `TYPE_LAYER` or `TYPE_VISGROUP`.
    #[var(rename = type, get = get_type, set = via_set_type)]
    kind: PhantomVar<i64>,
    /// The group's number, which is unique within its map.
    #[var(get, no_set)]
    id: PhantomVar<i64>,
    /// The name that the mapper gave the group.
    #[var(get, set = via_set_name)]
    name: PhantomVar<GString>,
    /// The group that contains this one, or null.
    #[var(get, set = via_set_parent)]
    parent: PhantomVar<Option<Gd<HammeriteGroup>>>,
    /// The `id` of `parent`, or -1.
    #[var(get, no_set)]
    parent_id: PhantomVar<i64>,
    /// If false, nothing in the group is drawn while `HammeriteMap3D.editor_active` is on.
    #[var(get = is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// If true, everything in the group is left out of the build.
    #[var(get, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// If true, the editor neither picks nor cuts anything in the group.
    #[var(get = is_locked, set = via_set_locked)]
    locked: PhantomVar<bool>,

    #[init(val = detached::add_group(&Store::empty(), Group::default()))]
    link: Arc<Link<GroupId>>,
}

crate::engine::unbound::accessors_via! {
    HammeriteGroup, __godot_HammeriteGroup_Funcs,
    get: [],
    set: [via_set_type, via_set_name, via_set_parent, via_set_visible, via_set_omit, via_set_locked]
}

impl Handle for HammeriteGroup {
    type Id = GroupId;

    fn link(&self) -> &Arc<Link<GroupId>> {
        &self.link
    }

    fn from_link(link: Arc<Link<GroupId>>) -> Gd<Self> {
        Gd::from_object(Self {
            kind: PhantomVar::default(),
            id: PhantomVar::default(),
            name: PhantomVar::default(),
            parent: PhantomVar::default(),
            parent_id: PhantomVar::default(),
            visible: PhantomVar::default(),
            omit: PhantomVar::default(),
            locked: PhantomVar::default(),
            link,
        })
    }
}

/// The handle of the group `id`, if the store's map has that.
pub(super) fn in_map(store: &Arc<Store>, id: Option<GroupId>) -> Option<Gd<HammeriteGroup>> {
    Some(handles::get(store, id.filter(|&id| store.is_in_map(Object::Group(id)))?))
}

/// The group's store, if the group is in a map.
pub(super) fn store_if_in_map(group: &Gd<HammeriteGroup>) -> Option<Arc<Store>> {
    let (store, id) = handles::locate(group);
    (store.is_in_map(Object::Group(id)) && store.map().is_some()).then_some(store)
}

/// The id that an object of `store` holds to be in `group`. If that is not in the store's map, an error is logged.
pub(super) fn checked_id(group: Option<&Gd<HammeriteGroup>>, store: &Arc<Store>) -> Result<Option<GroupId>, ()> {
    let Some(group) = group else { return Ok(None) };
    let id = handles::id_in(store, group).filter(|&id| store.is_in_map(Object::Group(id)));
    id.map(Some).ok_or_else(|| {
        godot_error!("Hammerite: the group is not one of this map's; call HammeriteMap.add_group() first")
    })
}

impl HammeriteGroup {
    pub(super) fn data(&self) -> Group {
        let (store, id) = self.link.target();
        store.find(|document| document.group(id).cloned()).unwrap_or_default()
    }

    fn edit(this: &Gd<Self>, edit: impl FnOnce(&mut Group)) {
        let (store, id) = handles::locate(this);
        edit_object(&store, Object::Group(id), |draft| draft.edit_group(id, edit));
    }
}

#[godot_api]
impl HammeriteGroup {
    /// A group, whose objects are selected and moved together.
    #[constant]
    const TYPE_GROUP: i32 = 0;
    /// A TrenchBroom layer.
    #[constant]
    const TYPE_LAYER: i32 = 1;
    /// A Hammer visgroup.
    #[constant]
    const TYPE_VISGROUP: i32 = 2;

    /// See `type`.
    #[func]
    fn get_type(&self) -> i64 {
        KINDS.iter().position(|&kind| kind == self.data().kind).unwrap_or_default() as i64
    }

    /// See `type`.
    #[func(gd_self)]
    fn set_type(this: Gd<Self>, kind: i64) {
        match KINDS.get(kind as usize) {
            Some(&kind) => Self::edit(&this, |group| group.kind = kind),
            None => godot_error!("Hammerite: {kind} is not a type of group"),
        }
    }

    /// See `id`.
    #[func]
    fn get_id(&self) -> i64 {
        self.data().id
    }

    /// See `name`.
    #[func]
    fn get_name(&self) -> GString {
        GString::from(&self.data().name)
    }

    /// See `name`.
    #[func(gd_self)]
    fn set_name(this: Gd<Self>, name: GString) {
        Self::edit(&this, |group| group.name = name.to_string());
    }

    /// See `parent_id`.
    #[func]
    fn get_parent_id(&self) -> i64 {
        self.data().state.group.unwrap_or(-1)
    }

    /// See `parent`.
    #[func]
    fn get_parent(&self) -> Option<Gd<HammeriteGroup>> {
        in_map(&self.link.store(), self.data().state.group)
    }

    /// See `parent`.
    #[func(gd_self)]
    fn set_parent(this: Gd<Self>, parent: Option<Gd<HammeriteGroup>>) {
        let (store, id) = handles::locate(&this);
        let Ok(parent) = checked_id(parent.as_ref(), &store) else { return };
        let outer: Vec<_> = groups::ancestry(&Draft::new(&store.document()), parent).map(|group| group.id).collect();
        if outer.contains(&id) || outer.len() >= limits::NESTING {
            return godot_error!("Hammerite: a group cannot be within itself, or over {} deep", limits::NESTING);
        }
        Self::edit(&this, |group| group.state.group = parent);
    }

    /// See `visible`.
    #[func]
    fn is_visible(&self) -> bool {
        !self.data().state.hidden
    }

    /// See `visible`.
    #[func(gd_self)]
    fn set_visible(this: Gd<Self>, visible: bool) {
        Self::edit(&this, |group| group.state.hidden = !visible);
    }

    /// See `omit`.
    #[func]
    fn get_omit(&self) -> bool {
        self.data().state.omit
    }

    /// See `omit`.
    #[func(gd_self)]
    fn set_omit(this: Gd<Self>, omit: bool) {
        Self::edit(&this, |group| group.state.omit = omit);
    }

    /// See `locked`.
    #[func]
    fn is_locked(&self) -> bool {
        self.data().is_locked()
    }

    /// See `locked`.
    #[func(gd_self)]
    fn set_locked(this: Gd<Self>, locked: bool) {
        Self::edit(&this, |group| group.set_locked(locked));
    }
}
