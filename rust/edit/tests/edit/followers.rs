//! What follows a document by its change sets must end up as it would if it were made afresh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use hammerite_edit::commands::transforms;
use hammerite_edit::{Dirty, EntityId, Filter, LiveDocument, Object, Scene, links};
use hammerite_map::{Entity, Warnings};
use hammerite_world::plan::{Candidate, Layout, Listed, Planner, Request, Scope};
use hammerite_world::rules::Rules;
use hammerite_world::{
    Bounds, BuildOptions, Collider, Context, Drawing, ModelOptions, Pivot, Role, Space, Surface, Textures,
};
use proptest::prelude::*;

use crate::editor::{Editor, Types, small_map};
use crate::random::actions;
use crate::{cuboid, seeded};

/// A level with no nodes. It plans and builds in the same steps as a real one.
#[derive(Default)]
struct Level {
    planner: Planner<EntityId>,
    /// What each entity draws, if it has a model.
    entities: BTreeMap<EntityId, Option<Drawing>>,
}

impl Level {
    fn new(document: &LiveDocument, shows_author: bool) -> Self {
        let mut level = Self::default();
        level.follow(document, &Dirty { groups: true, ..Dirty::default() }, shows_author);
        level
    }

    fn context(&self, document: &LiveDocument, layout: &Layout) -> Context {
        let mut textures = Textures::default();
        let brushes =
            ["wall", "metal", "clip"].map(|name| hammerite_map::Brush::cuboid(DVec3::ZERO, DVec3::ONE, name).into());
        textures.collect(&Entity { brushes: brushes.into(), ..Entity::default() }, true, &Rules::standard());
        let options = BuildOptions { hide_hidden: layout.hides_hidden, ..BuildOptions::default() };
        Context::new(&document.world_and_groups(), textures, options, Space { units_per_meter: 32.0 })
    }

    /// Returns how many entities it has looked at.
    fn follow(&mut self, document: &LiveDocument, dirty: &Dirty<EntityId>, shows_author: bool) -> usize {
        let world = document.world().unwrap();
        let find = |id| Some(((document.entity_order(id)?, 0), document.entity(id)?.clone()));
        let edited = self.planner.select_edited(world, dirty.ids.iter().copied(), shows_author, find);
        let (listed, scope, layout) = match edited.filter(|_| !dirty.groups) {
            Some((listed, scope)) => (listed, scope, self.planner.layout().clone()),
            None => {
                let layout = Layout::new(&document.to_document(), shows_author);
                let included = document.entities().filter(|(_, data)| layout.includes(data));
                let listed = included.map(|(id, data)| (id, find(id).unwrap().0, data.clone())).collect();
                (listed, Scope::Everything, Arc::new(layout))
            }
        };
        let candidate = |(id, sort_key, entity): Listed<EntityId>| Candidate {
            id,
            sort_key,
            role: Role::fallback(&entity),
            entity,
            type_id: 0,
            is_forced: false,
        };
        let context = self.context(document, &layout);
        let (plan, models) = self.planner.plan(Request {
            candidates: listed.into_iter().map(candidate).collect(),
            scope,
            layout,
            options: &context.options,
            world_options: ModelOptions { pivot: Pivot::MapOrigin, ..ModelOptions::default() },
            world_model: self.entities.get(&world).and_then(|drawing| Some(drawing.as_ref()?.model.clone())),
        });
        for id in &plan.removed {
            assert!(self.entities.remove(id).is_some());
        }
        let mut former_world = None;
        for step in plan.steps.iter().filter(|step| step.is_new || step.reshapes) {
            let former = self.entities.insert(step.candidate.id, None);
            assert_eq!(former.is_none(), step.is_new);
            former_world =
                former_world.or(former.flatten().filter(|_| step.candidate.id == world && !plan.is_world_fresh));
        }
        for planned in models {
            let model =
                hammerite_world::build(vec![planned.input], &context, &mut Warnings::default()).unwrap().remove(0);
            let drawing = match former_world.take() {
                Some(former) => former.after(&model, &context),
                None => Drawing::new(&model, None, &context),
            };
            self.entities.insert(plan.steps[planned.step].candidate.id, Some(drawing));
        }
        self.planner.commit(&plan);
        plan.steps.len()
    }

    /// Each entity's meshes and colliders.
    fn contents(&self, document: &LiveDocument) -> Vec<(EntityId, Vec<Surface>, Vec<Collider>)> {
        let context = self.context(document, self.planner.layout());
        let of_entity = |(&id, drawing): (&EntityId, &Option<Drawing>)| {
            let surfaces = drawing.iter().flat_map(|it| it.surfaces(&it.faces, &context));
            let chunks = drawing.iter().flat_map(|it| &it.model.chunks);
            (id, surfaces.collect(), chunks.flat_map(|chunk| chunk.colliders.iter().cloned()).collect())
        };
        self.entities.iter().map(of_entity).collect()
    }
}

fn point_box(document: &LiveDocument, id: EntityId) -> Bounds {
    let origin = document.entity(id).unwrap().origin().unwrap_or_default();
    Bounds { min: origin - 8.0, max: origin + 8.0 }
}

/// What can be picked, with its box.
fn pickable(scene: &Scene, tools: bool) -> Vec<(Object, Bounds)> {
    let objects = scene.objects(Filter { tools, points: true, locked: false }, |_| true);
    objects.into_iter().map(|object| (object, scene.get(object).unwrap().bounds)).collect()
}

#[test]
fn after_a_move_the_plan_looks_at_as_little_in_a_large_map_as_in_a_small_one() {
    let mut map = small_map();
    map.entities.resize(1000, Entity::new("light").into());
    map.entities
        .resize(1100, Entity { brushes: vec![cuboid([0; 3], [8; 3]).into()], ..Entity::new("func_wall") }.into());
    let mut editor = Editor::new(map);
    let mut level = Level::new(&editor.document, true);
    for (object, looked_at) in [(Object::Part(editor.world_brush(1)), 1), (Object::Entity(editor.entity(1)), 2)] {
        editor.selection = vec![object];
        let (changes, mut dirty) = (editor.run(|it| transforms::translate(it, DVec3::X)).unwrap(), Dirty::default());
        dirty.add_for_build(&changes, &editor.document);
        assert_eq!(level.follow(&editor.document, &dirty, true), looked_at);
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn a_level_that_follows_the_change_sets_is_what_a_fresh_build_gives(
        actions in actions(),
        edits_per_update in 1..4usize,
        shows_author: bool,
    ) {
        let mut editor = Editor::new(small_map());
        let mut level = Level::new(&editor.document, shows_author);
        for batch in actions.chunks(edits_per_update) {
            let mut dirty = Dirty::default();
            for action in batch {
                dirty.add_for_build(&action.run(&mut editor).unwrap_or_default(), &editor.document);
            }
            level.follow(&editor.document, &dirty, shows_author);
            let fresh = Level::new(&editor.document, shows_author);
            prop_assert!(level.contents(&editor.document) == fresh.contents(&editor.document));
        }
    }

    #[test]
    fn the_links_stay_the_same_unless_a_change_set_says_otherwise(actions in actions()) {
        let mut editor = Editor::new(small_map());
        for action in &actions {
            let before = links::all(&editor.document, &Types, usize::MAX);
            if !links::may_change_with(&action.run(&mut editor).unwrap_or_default()) {
                prop_assert_eq!(links::all(&editor.document, &Types, usize::MAX), before);
            }
        }
    }

    #[test]
    fn a_scene_that_follows_the_change_sets_is_as_a_fresh_one(actions in actions()) {
        let (mut editor, rules) = (Editor::new(small_map()), Rules::standard());
        let mut scene = Scene::new(&editor.document, &rules, |id| point_box(&editor.document, id));
        for action in &actions {
            let (changes, mut dirty) = (action.run(&mut editor).unwrap_or_default(), Dirty::default());
            dirty.add_for_scene(&changes, &editor.document);
            scene.update(&editor.document, &dirty, &rules, |id| point_box(&editor.document, id));
            let fresh = Scene::new(&editor.document, &rules, |id| point_box(&editor.document, id));
            let filter = Filter { tools: true, points: true, locked: false };
            let mut in_batches: Vec<_> = (0..scene.batch_count()).flat_map(|it| scene.batch(it, filter)).map(|it| it.object).collect();
            let mut expected = fresh.objects(filter, |_| true);
            in_batches.sort();
            expected.sort();
            prop_assert_eq!(in_batches, expected);
            for tools in [false, true] {
                prop_assert_eq!(pickable(&scene, tools), pickable(&fresh, tools));
            }
        }
    }
}
