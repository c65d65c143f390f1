//! The editor's methods that add copies: duplicates, pastes and prefabs.

use godot::prelude::*;
use hammerite_edit::commands::clipboard::duplicate;
use hammerite_edit::commands::linked;

use super::HammeriteEditor;
use crate::editor::clipboard;
use crate::files::data::HammeritePrefabSet;

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Adds copies of the selection, moved by `offset`, and selects them. Copies that are connected to each other get
    /// new targetnames, and stay connected.
    #[func(gd_self)]
    fn duplicate_selection(this: Gd<Self>, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        Self::controller(&this)
            .step("Duplicate", |session| {
                clipboard::run_copying(session, |command| duplicate(command, session.units().point(offset)?))
            })
            .is_some()
    }

    /// Adds linked copies of the selected groups, moved by `offset`, and selects them. From then on, a command that edits
    /// one copy also edits the others.
    #[func(gd_self)]
    fn duplicate_linked(this: Gd<Self>, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        Self::controller(&this)
            .step("Duplicate linked", |session| {
                clipboard::run_copying(session, |command| linked::duplicate(command, session.units().point(offset)?))
            })
            .is_some()
    }

    /// Returns the selection as a map in `HammeriteDataFile` text, or "" if the command is refused. This is not an undo
    /// step.
    #[func(gd_self)]
    fn copy_selection(this: Gd<Self>) -> GString {
        let controller = Self::controller(&this);
        controller.act(|session| clipboard::copy(session, &controller.last_copy)).unwrap_or_default()
    }

    /// Adds the objects in `text`, moved by `offset`, and selects them.
    ///
    /// `text` is `HammeriteDataFile` text, a whole `.map`, or part of a `.map`. It is untrusted, unless this editor has
    /// just copied it.
    #[func(gd_self)]
    fn paste(this: Gd<Self>, text: GString, #[opt(default = Vector3::ZERO)] offset: Vector3) -> bool {
        let (controller, text) = (Self::controller(&this), text.to_string());
        controller
            .step("Paste", |session| {
                clipboard::paste(session, &controller.last_copy, &text, session.units().point(offset)?)
            })
            .is_some()
    }

    /// Stores the selection in `prefabs` under `name`. This is not an undo step, and writes no file.
    #[func(gd_self)]
    fn save_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString) -> bool {
        Self::controller(&this).act(|session| clipboard::save_prefab(session, prefabs, &name)).is_some()
    }

    /// Adds a prefab as a new group, and selects it. The minimum corner of its bounding box is placed at `position`.
    ///
    /// Targetnames that the map already uses are changed, and the connections inside the prefab are updated to match.
    #[func(gd_self)]
    fn place_prefab(this: Gd<Self>, prefabs: Option<Gd<HammeritePrefabSet>>, name: GString, position: Vector3) -> bool {
        Self::controller(&this)
            .step("Place prefab", |session| {
                clipboard::place_prefab(session, prefabs, &name, session.units().point(position)?)
            })
            .is_some()
    }
}
