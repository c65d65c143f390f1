//! The editor's methods that choose objects. Only those that delete something are undo steps.

use godot::prelude::*;
use hammerite_edit::commands::selecting::{self, Overlap};

use super::HammeriteEditor;
use crate::editor::session::Session;
use crate::engine::script::name;

#[godot_api(secondary)]
impl HammeriteEditor {
    /// Replaces the selection with `objects`, which are entities, brushes, faces, patches and groups. An object that is
    /// not in the map is ignored. This is not an undo step.
    #[func(gd_self)]
    fn select(this: Gd<Self>, objects: AnyArray) {
        let controller = Self::controller(&this);
        let select = |session: &Session| session.select(session.objects(&objects));
        if let Some(session) = controller.session().filter(|session| select(session)) {
            session.repeats.borrow_mut().end();
            controller.notifier.emit(name!(c"selection_changed"), &[]);
        }
    }

    /// Selects whatever the selected brushes touch, and deletes those brushes.
    #[func(gd_self)]
    fn select_touching(this: Gd<Self>) -> bool {
        Self::controller(&this)
            .step("Select touching", |session| {
                session.run_in_scene(|command, scene, filter| {
                    selecting::by_brushes(command, scene, filter, Overlap::Touching)
                })
            })
            .is_some()
    }

    /// Selects whatever lies wholly inside one of the selected brushes, and deletes those brushes.
    #[func(gd_self)]
    fn select_inside(this: Gd<Self>) -> bool {
        Self::controller(&this)
            .step("Select inside", |session| {
                session.run_in_scene(|command, scene, filter| {
                    selecting::by_brushes(command, scene, filter, Overlap::Inside)
                })
            })
            .is_some()
    }

    /// Selects everything that can be selected and is not. This is not an undo step.
    #[func(gd_self)]
    fn select_inverse(this: Gd<Self>) -> bool {
        Self::controller(&this).step("Select", |session| session.run_in_scene(selecting::inverse)).is_some()
    }

    /// Selects every entity that has the class of a selected one. This is not an undo step.
    #[func(gd_self)]
    fn select_same_class(this: Gd<Self>) -> bool {
        Self::controller(&this).step("Select", |session| session.run_in_scene(selecting::same_class)).is_some()
    }

    /// Selects every face and patch that has `texture`. This is not an undo step.
    #[func(gd_self)]
    fn select_by_texture(this: Gd<Self>, texture: GString) -> bool {
        Self::controller(&this)
            .step("Select", |session| {
                session.run_in_scene(|command, scene, filter| {
                    selecting::by_texture(command, scene, filter, &texture.to_string())
                })
            })
            .is_some()
    }

    /// Selects every face of the selected brushes, and of the brushes of the selected faces. This is not an undo step.
    #[func(gd_self)]
    fn select_brush_faces(this: Gd<Self>) -> bool {
        Self::controller(&this).command("Select", |_, command| selecting::brush_faces(command)).is_some()
    }

    /// Adds the faces that lie in one plane with a selected face, and are joined to it. This is not an undo step.
    #[func(gd_self)]
    fn select_coplanar_faces(this: Gd<Self>) -> bool {
        Self::controller(&this).step("Select", |session| session.run_in_scene(selecting::coplanar_faces)).is_some()
    }
}
