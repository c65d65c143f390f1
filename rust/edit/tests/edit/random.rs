//! Random runs of the editor's commands.

use glam::{DVec2, DVec3};
use hammerite_edit::commands::groups::Setting;
use hammerite_edit::commands::repeat::{self, Repeats};
use hammerite_edit::commands::selecting::{self, Overlap};
use hammerite_edit::commands::{
    Command, brushes, clipboard, entities, groups, linked, patches, renaming, terrain, textures, transforms, vertices,
    visibility,
};
use hammerite_edit::geometry::patches::PatchShape;
use hammerite_edit::geometry::terrain::{Effect, Stroke};
use hammerite_edit::geometry::uv::Adjustment;
use hammerite_edit::geometry::{Primitive, PrimitiveShape};
use hammerite_edit::{ChangeSet, Draft, Filter, Object, Refusal, Scene, selection};
use hammerite_world::Bounds;
use proptest::prelude::*;

use crate::editor::Editor;

const COMMANDS: u8 = 44;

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
        (0..COMMANDS + 8, prop::collection::vec(any::<prop::sample::Index>(), 1..4), any::<[i8; 3]>(), any::<bool>());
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
        let repeats = editor.repeats.clone();
        editor.run_in_scene(|command, scene, filter| self.edit(command, scene, filter, &repeats)).ok()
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

    fn edit(&self, command: &mut Command, scene: &Scene, filter: Filter, repeats: &Repeats) -> Result<(), Refusal> {
        let (offset, objects) = (DVec3::from(self.offset.map(f64::from)), command.selection.clone());
        let first_entity = selection::entities(&command.draft, &objects).first().copied();
        let members = selection::Members::of(&command.draft, &objects);
        let (bounds, parts) = (scene.bounds_of(command.draft.base(), &members), members.geometry(&command.draft));
        let faces: Vec<_> = parts.iter().map(|&part| Object::Face(part, offset.x.abs() as usize % 5)).collect();
        let size_of = |_: &str| DVec2::splat(64.0);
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
            8 => textures::adjust(command, Adjustment::Shift(offset.truncate()), size_of),
            9 => entities::create_point_entity(command, "light", offset, &[]).map(drop),
            10 => entities::create_brush_entity(command, if self.flag { "func_door" } else { "func_detail" }).map(drop),
            11 => entities::move_to_world(command),
            12 => entities::delete(command),
            13 => entities::set_key(command, &objects, "_phong", |_, _| Ok(self.flag.then(|| "1".to_owned()))),
            14 => entities::set_key(command, &objects, "origin", |_, _| Ok(Some(format!("{} 0 0", offset.x)))),
            15 => {
                entities::create_connection(command, first_entity.ok_or("none")?, ["used", "lamp", "toggle"]).map(drop)
            }
            16 => groups::group(command, "group").map(drop),
            17 => groups::ungroup(command),
            18 => groups::set(command, &objects, &Setting::Visible(false)),
            19 => groups::set(command, &objects, &Setting::Omit(self.flag)),
            20 => visibility::show_all(command),
            21 => clipboard::duplicate(command, offset).map(drop),
            22 => brushes::extrude(command, &faces, offset.y / 8.0).map(drop),
            23 => clipboard::duplicate(command, offset / 16.0).and_then(|_| {
                command.selection.extend(objects);
                brushes::intersect(command)
            }),
            24 => vertices::translate(command, &[bounds.max], offset / 8.0),
            25 => vertices::delete(command, &[bounds.min]),
            26 => vertices::snap(command, &[], 24.0),
            27 => transforms::shear(command, DVec3::Z, offset, bounds),
            28 => transforms::drop_to_floor(command, scene),
            29 => repeat::again(command, repeats).map(drop),
            30 => {
                let bounds = Bounds { min: offset, max: offset + 32.0 };
                patches::create(command, (PatchShape::Bevel, offset), bounds, "wall", size_of).map(drop)
            }
            31 => patches::from_faces(command, &faces, size_of).map(drop),
            32 => {
                patches::from_faces(command, &faces, size_of).ok();
                if self.flag { patches::invert(command) } else { patches::subdivide(command, 1) }
            }
            33 => terrain::create(command, scene, filter, &faces, 2 + u8::from(self.flag)),
            34 => {
                let effect = if self.flag { Effect::Raise(offset.z) } else { Effect::Smooth(0.5) };
                terrain::sculpt(
                    command,
                    scene,
                    filter,
                    Stroke { effect, centre: offset, radius: 512.0, direction: DVec3::Z },
                )
            }
            35 => textures::copy(
                command,
                *faces.first().ok_or("none")?,
                &parts.iter().map(|&it| Object::Face(it, 5)).collect::<Vec<_>>(),
            ),
            36 => textures::replace(command, "wall", "brick"),
            37 => textures::adjust(command, Adjustment::AlignToEdge(None), size_of),
            38 => entities::move_to_entity(command, *command.draft.entity_ids().get(1).ok_or("none")?),
            39 => renaming::rename(command, &[first_entity.ok_or("none")?], if self.flag { "lamp" } else { "torch" }),
            40 => {
                let last = command.draft.groups().last().map(|group| Object::Group(group.id));
                command.select(last);
                linked::duplicate(command, offset).map(drop)
            }
            41 => visibility::isolate(command, scene),
            42 => visibility::set_class(command, "func_door", &Setting::Locked(self.flag)),
            _ => selecting::by_brushes(command, scene, filter, Overlap::Touching),
        }
    }
}

#[test]
fn every_command_changes_the_map_in_some_run() {
    use proptest::strategy::ValueTree;

    let mut runner = prop::test_runner::TestRunner::new(crate::seeded(1));
    let mut effective = std::collections::BTreeSet::new();
    for _ in 0..256 {
        let mut editor = Editor::new(crate::editor::small_map());
        for action in actions().new_tree(&mut runner).unwrap().current() {
            effective.extend(action.run(&mut editor).filter(|changes| !changes.is_empty()).map(|_| action.command));
        }
    }
    assert_eq!(Vec::from_iter(effective), Vec::from_iter(0..COMMANDS + 8));
}
