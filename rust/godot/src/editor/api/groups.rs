//! The editor's methods for groups and layers, and for what is hidden or locked.

use godot::prelude::*;
use hammerite_edit::commands::groups::{self, Setting};
use hammerite_edit::commands::{Command, linked, visibility};
use hammerite_edit::locks;
use hammerite_map::GroupStates;

use super::HammeriteEditor;
use crate::document::{HammeriteGroup, handles};
use crate::editor::session::Session;
use crate::engine::convert;

const NO_SUCH_VALUE: &str = "The object cannot have that value";

/// Returns the title of the step too.
fn setting(property: &str, value: &Variant) -> Option<(Setting, &'static str)> {
    let is_on = value.booleanize();
    Some(match (property, value.get_type()) {
        ("visible", VariantType::BOOL) => (Setting::Visible(is_on), if is_on { "Show" } else { "Hide" }),
        ("omit", VariantType::BOOL) => (Setting::Omit(is_on), if is_on { "Omit" } else { "Include" }),
        ("locked", VariantType::BOOL) => (Setting::Locked(is_on), if is_on { "Lock" } else { "Unlock" }),
        ("name", VariantType::STRING) => (Setting::Name(convert::text_of(value)?), "Rename"),
        _ => return None,
    })
}

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Puts the selection in a new group, and selects that group.
    #[func(gd_self)]
    fn group_selection(this: Gd<Self>, #[opt(default = "Group")] name: GString) -> Option<Gd<HammeriteGroup>> {
        Self::controller(&this).step("Group", |session| {
            let id = session.run(|command| groups::group(command, &name.to_string()))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Removes the selected groups and layers, and selects their former members.
    #[func(gd_self)]
    fn ungroup_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Ungroup", |_, command| groups::ungroup(command)).is_some()
    }

    /// Adds an empty layer.
    #[func(gd_self)]
    fn create_layer(this: Gd<Self>, name: GString) -> Option<Gd<HammeriteGroup>> {
        Self::controller(&this).step("Add layer", |session| {
            let id = session.run(|command| Ok(groups::create_layer(command, &name.to_string())))?;
            Ok(handles::get(&session.store, id))
        })
    }

    /// Moves the selection into a group or a layer. Null moves it out of every group and layer.
    #[func(gd_self)]
    fn move_selection_to_group(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) -> bool {
        Self::controller(&this)
            .command("Move to group", |session, command| {
                let id = group.map(|group| session.id_of(Some(group)).ok_or("The group is not in the map"));
                groups::move_to_group(command, id.transpose()?)
            })
            .is_some()
    }

    /// Takes the selected groups out of their links, so that edits no longer reach them from their copies.
    #[func(gd_self)]
    fn unlink_selection(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Unlink", |_, command| linked::separate(command)).is_some()
    }

    /// Returns the other groups that `group` is linked to.
    #[func(gd_self)]
    fn get_linked_copies(this: Gd<Self>, group: Option<Gd<HammeriteGroup>>) -> Array<Gd<HammeriteGroup>> {
        Self::query(&this, |session| {
            let copies = session.id_of(group).map(|id| session.read(|draft| linked::copies_of(draft, id)));
            copies.into_iter().flatten().map(|id| handles::get(&session.store, id)).collect()
        })
    }

    /// Sets `visible` or `omit` on each of `objects`. On groups, it can also set `locked` or `name`. An object that
    /// becomes hidden or locked is deselected.
    #[func(gd_self)]
    fn set_objects_property(this: Gd<Self>, objects: AnyArray, property: GString, value: Variant) -> bool {
        let (setting, title) = setting(&property.to_string(), &value).unzip();
        Self::controller(&this)
            .command(title.unwrap_or_default(), |session, command| {
                groups::set(command, &session.objects(&objects), &setting.ok_or(NO_SUCH_VALUE)?)
            })
            .is_some()
    }

    /// Sets `visible` or `locked` on the default layer, which holds whatever is in no other layer.
    #[func(gd_self)]
    fn set_default_layer_property(this: Gd<Self>, property: GString, value: Variant) -> bool {
        let (setting, title) = setting(&property.to_string(), &value).unzip();
        let set =
            |_: &Session, command: &mut Command| visibility::set_default_layer(command, &setting.ok_or(NO_SUCH_VALUE)?);
        Self::controller(&this).command(title.unwrap_or_default(), set).is_some()
    }

    /// Sets `visible`, `omit` or `locked` on every entity of a class. A lock also holds for entities that are added
    /// later.
    #[func(gd_self)]
    fn set_class_property(this: Gd<Self>, classname: GString, property: GString, value: Variant) -> bool {
        let (setting, title) = setting(&property.to_string(), &value).unzip();
        let set = |_: &Session, command: &mut Command| {
            visibility::set_class(command, &classname.to_string(), &setting.ok_or(NO_SUCH_VALUE)?)
        };
        Self::controller(&this).command(title.unwrap_or_default(), set).is_some()
    }

    /// Hides everything but the selection.
    #[func(gd_self)]
    fn isolate_selection(this: Gd<Self>) -> bool {
        Self::controller(&this)
            .step("Isolate", |session| session.run_in_scene(|command, scene, _| visibility::isolate(command, scene)))
            .is_some()
    }

    /// Shows every entity, brush, patch, group and layer that is hidden.
    #[func(gd_self)]
    fn show_all(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Show all", |_, command| visibility::show_all(command)).is_some()
    }

    /// Returns how many brushes, patches and point entities are hidden, by themselves or with whatever holds them.
    #[func(gd_self)]
    fn get_hidden_count(this: Gd<Self>) -> i64 {
        Self::query(&this, |session| {
            session.view.read(session, |scene| scene.all_items().filter(|item| scene.state(item).hidden).count() as i64)
        })
    }

    /// Returns a dictionary with the default layer's `visible`, `locked` and `omit`.
    #[func(gd_self)]
    fn get_default_layer_properties(this: Gd<Self>) -> VarDictionary {
        let of_world = |session: &Session| {
            let world = session.store.document().entities().next()?.1.clone();
            let (state, is_locked) =
                (GroupStates::default_layer(&world), GroupStates::is_default_layer_locked(&world.properties));
            Some(vdict! { "visible" => !state.hidden, "locked" => is_locked, "omit" => state.omit })
        };
        Self::query(&this, of_world).unwrap_or_default()
    }

    /// Returns the classnames that `set_class_property` has locked.
    #[func(gd_self)]
    fn get_locked_classes(this: Gd<Self>) -> PackedStringArray {
        Self::query(&this, |session| {
            let world = session.store.document().entities().next().map(|(_, world)| world.clone()).unwrap_or_default();
            convert::packed(locks::locked_classes(&world.properties))
        })
    }
}
