use std::sync::{Arc, Weak};

use godot::prelude::*;
use hammerite_map::{Group, GroupId, GroupKind, limits};

use super::{Change, Home};

const KINDS: [GroupKind; 3] = [GroupKind::Group, GroupKind::Layer, GroupKind::Visgroup];

/// A TrenchBroom group or layer, or a Hammer visgroup.
///
/// Entities, brushes, patches and other groups each name the one that they are in.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteGroup {
    /// `TYPE_GROUP`, `TYPE_LAYER` or `TYPE_VISGROUP`.
    #[var(rename = type, get = get_type, set = via_set_type)]
    kind: PhantomVar<i64>,
    /// Its number, which no other group of its map has.
    #[var(get, no_set)]
    id: PhantomVar<i64>,
    /// What the author calls it.
    #[var(get, set = via_set_name)]
    name: PhantomVar<GString>,
    /// The group that it is in, or null.
    #[var(set = via_set_parent)]
    pub(super) parent: Option<Gd<HammeriteGroup>>,
    /// When false, nothing in it is drawn while `HammeriteMap3D.editor_active` is on.
    #[var(get = is_visible, set = via_set_visible)]
    visible: PhantomVar<bool>,
    /// When true, all that is in it is left out of the build.
    #[var(get, set = via_set_omit)]
    omit: PhantomVar<bool>,
    /// When true, the editor picks and cuts nothing that is in it.
    #[var(get = is_locked, set = via_set_locked)]
    locked: PhantomVar<bool>,

    pub data: Group,
    pub(super) home: Weak<Home>,
}

crate::unbound::accessors_via! {
    HammeriteGroup, __godot_HammeriteGroup_Funcs,
    get: [],
    set: [via_set_type, via_set_name, via_set_parent, via_set_visible, via_set_omit, via_set_locked]
}

impl HammeriteGroup {
    pub(super) fn home(&self) -> Option<Arc<Home>> {
        self.home.upgrade()
    }

    /// What to store for membership of `group`; `None`, after an error, if it is another map's.
    pub(super) fn id_in(group: Option<&Gd<Self>>, home: &Home) -> Option<Option<GroupId>> {
        let id = group.map(|group| group.bind().data.id);
        if home.group(id).as_ref() != group {
            godot_error!("Hammerite: the group is not one of this map's; call HammeriteMap.add_group() first");
            return None;
        }
        Some(id)
    }

    pub fn edit(mut this: Gd<Self>, change: impl FnOnce(&mut Self)) {
        change(&mut this.bind_mut());
        let home = this.bind().home();
        home.into_iter().for_each(|home| home.announce(Change::Layout));
    }
}

#[godot_api]
impl HammeriteGroup {
    /// Objects that are selected and moved as one.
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
        KINDS.iter().position(|&kind| kind == self.data.kind).unwrap_or_default() as i64
    }

    /// See `type`.
    #[func(gd_self)]
    fn set_type(this: Gd<Self>, kind: i64) {
        match KINDS.get(kind as usize) {
            Some(&kind) => Self::edit(this, |group| group.data.kind = kind),
            None => godot_error!("Hammerite: {kind} is not a type of group"),
        }
    }

    /// See `id`.
    #[func]
    fn get_id(&self) -> i64 {
        self.data.id
    }

    /// See `name`.
    #[func]
    fn get_name(&self) -> GString {
        GString::from(&self.data.name)
    }

    /// See `name`.
    #[func(gd_self)]
    fn set_name(this: Gd<Self>, name: GString) {
        Self::edit(this, |group| group.data.name = name.to_string());
    }

    /// See `parent`.
    #[func(gd_self)]
    pub fn set_parent(this: Gd<Self>, parent: Option<Gd<HammeriteGroup>>) {
        let above: Vec<_> = std::iter::successors(parent.clone(), |group| group.bind().parent.clone()).collect();
        if above.contains(&this) || above.len() >= limits::NESTING {
            return godot_error!("Hammerite: a group cannot be within itself, or over {} deep", limits::NESTING);
        }
        let home = this.bind().home().unwrap_or_else(Home::new);
        if let Some(id) = Self::id_in(parent.as_ref(), &home) {
            Self::edit(this, |group| (group.parent, group.data.state.group) = (parent, id));
        }
    }

    /// See `visible`.
    #[func]
    fn is_visible(&self) -> bool {
        !self.data.state.hidden
    }

    /// See `visible`.
    #[func(gd_self)]
    fn set_visible(this: Gd<Self>, visible: bool) {
        Self::edit(this, |group| group.data.state.hidden = !visible);
    }

    /// See `omit`.
    #[func]
    fn get_omit(&self) -> bool {
        self.data.state.omit
    }

    /// See `omit`.
    #[func(gd_self)]
    fn set_omit(this: Gd<Self>, omit: bool) {
        Self::edit(this, |group| group.data.state.omit = omit);
    }

    /// See `locked`.
    #[func]
    fn is_locked(&self) -> bool {
        self.data.is_locked()
    }

    /// See `locked`.
    #[func(gd_self)]
    fn set_locked(this: Gd<Self>, locked: bool) {
        Self::edit(this, |group| group.data.set_locked(locked));
    }
}
