//! What the editor tells of, to handlers that may call it again.

use godot::prelude::*;

use super::HammeriteEditor;
use super::session::Refused;
use crate::convert::alive;
use crate::map_3d::HammeriteMap3D;
use crate::script::name;

/// Signals within signals. Deeper ones are dropped, as their handlers would never end.
const DEEPEST: u32 = 8;

/// How things stand, in enough detail to tell that they have changed.
#[derive(PartialEq)]
struct Stamp {
    map: InstanceId,
    edits: u64,
    builds: (u64, bool),
    saves: u64,
    has_open_step: bool,
}

#[derive(Default)]
pub struct Told {
    /// At the last `edited`.
    stamp: Option<Stamp>,
    depth: u32,
}

impl HammeriteEditor {
    pub(super) fn emit(this: &Gd<Self>, signal: &StringName, arguments: &[Variant]) {
        let Some(mut this) = alive(this).filter(|this| this.bind().told.depth < DEEPEST) else { return };
        this.bind_mut().told.depth += 1;
        this.emit_signal(signal, arguments);
        alive(&this).into_iter().for_each(|mut this| this.bind_mut().told.depth -= 1);
    }

    pub(super) fn refuse(this: &Gd<Self>, Refused(reason): &Refused) {
        let Some(mut this) = alive(this) else { return };
        this.bind_mut().error = reason.into();
        Self::emit(&this, name!(c"refused"), &[reason.to_variant()]);
        // A handler's own commands have written over it.
        alive(&this).into_iter().for_each(|mut this| this.bind_mut().error = reason.into());
    }

    /// Whether anything has changed since this was last called.
    pub(super) fn note_told(this: &Gd<Self>) -> bool {
        let stamp = Self::session(this).and_then(|session| {
            session.look_for_edits();
            Some(Stamp {
                map: session.map.instance_id(),
                edits: session.home.edits(),
                builds: HammeriteMap3D::builds(&session.map_3d()?),
                saves: Self::open_file(this)?.saves.get(),
                has_open_step: session.open_step.borrow().is_some(),
            })
        });
        alive(this).is_some_and(|mut this| {
            let told = &mut this.bind_mut().told;
            std::mem::replace(&mut told.stamp, stamp) != told.stamp
        })
    }

    pub(super) fn tell_of_command(this: &Gd<Self>) {
        // A handler that saves or copies must not set itself off again.
        if Self::note_told(this) || alive(this).is_some_and(|this| this.bind().told.depth == 0) {
            Self::emit(this, name!(c"edited"), &[]);
        }
    }

    pub(super) fn tell_of_outside_edits(this: &Gd<Self>) {
        let map = this.bind().told.stamp.as_ref().map(|stamp| stamp.map);
        if !Self::note_told(this) {
            return;
        }
        if Self::session(this).is_none_or(|session| session.prune_selection() || Some(session.map.instance_id()) != map)
        {
            Self::emit(this, name!(c"selection_changed"), &[]);
        }
        Self::emit(this, name!(c"edited"), &[]);
    }
}
