//! Random runs of the editor's commands.

use glam::{DVec2, DVec3};
use hammerite_edit::commands::groups::Setting;
use hammerite_edit::commands::{Command, brushes, clipboard, entities, groups, textures, transforms};
use hammerite_edit::geometry::uv::Adjustment;
use hammerite_edit::geometry::{Primitive, PrimitiveShape};
use hammerite_edit::{ChangeSet, Draft, Object, Refusal, selection};
use hammerite_world::Bounds;
use proptest::prelude::*;

use crate::editor::Editor;

const COMMANDS: u8 = 22;

#[derive(Clone, Debug)]
pub struct Action {
    /// From [`COMMANDS`] on, it is an undo or a redo.
    command: u8,
    selection: Vec<prop::sample::Index>,
    offset: [i8; 3],
    flag: bool,
}

pub fn actions() -> impl Strategy<Value = Vec<Action>> {
    let parts =
        (0..COMMANDS + 5, prop::collection::vec(any::<prop::sample::Index>(), 1..4), any::<[i8; 3]>(), any::<bool>());
    prop::collection::vec(
        parts.prop_map(|(command, selection, offset, flag)| Action { command, selection, offset, flag }),
        1..24,
    )
}

impl Action {
    /// `None` if it is refused.
    pub fn run(&self, editor: &mut Editor) -> Option<ChangeSet> {
        if self.command >= COMMANDS {
            return if self.command == COMMANDS { editor.redo() } else { editor.undo() };
        }
        editor.selection = self.objects(&Draft::new(&editor.document));
        editor.run(|command| self.edit(command)).ok()
    }

    /// Deletes or changes one object, as a game might between two steps.
    pub fn run_outside(&self, editor: &mut Editor) -> ChangeSet {
        editor.edit_outside(|draft| match self.objects(draft)[0] {
            Object::Entity(id) if self.flag && Some(id) != draft.world() => draft.remove_entity(id),
            Object::Entity(id) => draft.edit_entity(id, |record| record.properties.set("health", "5")),
            Object::Part(id) | Object::Face(id, _) => draft.remove_part(id),
            Object::Group(id) => hammerite_edit::groups::dissolve(draft, [id]),
        })
    }

    fn objects(&self, draft: &Draft) -> Vec<Object> {
        let all = hammerite_edit::groups::objects_where(draft, |_| true);
        let mut chosen: Vec<Object> = self.selection.iter().map(|index| *index.get(&all)).collect();
        chosen.sort();
        chosen.dedup();
        chosen
    }

    fn edit(&self, command: &mut Command) -> Result<(), Refusal> {
        let (offset, objects) = (DVec3::from(self.offset.map(f64::from)), command.selection.clone());
        let first_entity = selection::entities(&command.draft, &objects).first().copied();
        match self.command {
            0 => {
                let stairs = Primitive { shape: PrimitiveShape::Stairs, count: 2, direction: DVec3::X, thickness: 0.0 };
                brushes::create(command, stairs, Bounds { min: offset, max: offset + 32.0 }, "wall").map(drop)
            }
            1 => transforms::translate(command, offset),
            2 => transforms::rotate(command, DVec3::ZERO, DVec3::Z, std::f64::consts::FRAC_PI_2),
            3 => transforms::flip(command, offset, DVec3::X),
            4 => brushes::clip(
                command,
                [DVec3::ZERO, DVec3::Y, DVec3::Z].map(|it| it + DVec3::X * 48.0),
                brushes::Keep::Both,
            ),
            5 => brushes::hollow(command, 2.0),
            6 => brushes::merge(command),
            7 => textures::paint(command, if self.flag { "clip" } else { "metal" }),
            8 => textures::adjust(command, Adjustment::Shift(offset.truncate()), |_| DVec2::splat(64.0)),
            9 => entities::create_point_entity(command, "light", offset, &[]).map(drop),
            10 => entities::create_brush_entity(command, if self.flag { "func_door" } else { "func_detail" }).map(drop),
            11 => entities::move_to_world(command),
            12 => entities::delete(command),
            13 => entities::set_key(command, "_phong", |_, _| Ok(self.flag.then(|| "1".to_owned()))),
            14 => entities::set_key(command, "origin", |_, _| Ok(Some(format!("{} 0 0", offset.x)))),
            15 => {
                entities::create_connection(command, first_entity.ok_or("none")?, ["used", "lamp", "toggle"]).map(drop)
            }
            16 => groups::group(command, "group").map(drop),
            17 => groups::ungroup(command),
            18 => groups::set(command, &objects, &Setting::Visible(false)),
            19 => groups::set(command, &objects, &Setting::Omit(self.flag)),
            20 => groups::show_all(command),
            _ => clipboard::duplicate(command, offset).map(drop),
        }
    }
}

#[test]
fn every_command_changes_the_map_in_some_run() {
    use proptest::strategy::ValueTree;

    let mut runner = prop::test_runner::TestRunner::new(crate::seeded(1));
    let mut effective = std::collections::BTreeSet::new();
    for _ in 0..128 {
        let mut editor = Editor::new(crate::editor::small_map());
        for action in actions().new_tree(&mut runner).unwrap().current() {
            effective.extend(action.run(&mut editor).filter(|changes| !changes.is_empty()).map(|_| action.command));
        }
    }
    assert_eq!(Vec::from_iter(effective), Vec::from_iter(0..COMMANDS + 5));
}
