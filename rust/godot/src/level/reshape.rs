//! The short way to a plan, after edits of nothing but brushes and patches. It looks only at their entities.

use std::rc::Rc;
use std::sync::Arc;

use hammerite_world::{Context, Role, Source};
use rustc_hash::{FxHashMap, FxHashSet};

use super::plan::{Outline, Step, brush_entities, has_hidden_part, same_shape};
use super::{Item, Level};

impl Level {
    /// `None` where the long way is needed. `edits` and `context` are those of the last plan.
    pub(super) fn outline_reshaped(&self, edits: u64, context: &Context) -> Option<Outline> {
        let world = self.built.borrow().items.first()?.clone();
        let (mut edited, mut seen) = (self.home.reshaped_since(edits)?, FxHashSet::default());
        let is_world_edited = edited.contains(&world.entity.instance_id());
        seen.insert(world.entity.instance_id());
        edited.retain(|&entity| seen.insert(entity));
        let mut steps = vec![match is_world_edited {
            true => self.reshaping_step(world.clone(), context)?,
            false => {
                let data = world.entity.bind().data.clone();
                Step { item: world.clone(), is_new: false, data, reshapes: false, model: None }
            }
        }];
        for entity in edited {
            let item = self.built.borrow().by_entity.get(&entity)?.clone();
            steps.push(self.reshaping_step(item, context)?);
        }

        let in_world = steps.iter().filter(|step| step.reshapes && matches!(step.item.role, Role::World { .. }));
        let in_world: FxHashMap<_, _> = in_world.map(|step| (step.item.entity.instance_id(), step)).collect();
        let (mut sources, host) = (Vec::new(), world.host().filter(|host| host.standing().is_some())?);
        let drawn = host.with_body(|body| {
            let (drawing, _) = body.drawing.clone().filter(|(drawing, _)| Arc::ptr_eq(&drawing.model, &body.model))?;
            if !in_world.is_empty() {
                let mut members = body.model.geometry.members.clone();
                for (member, entity) in members.iter_mut().zip(&body.members) {
                    if let Some(step) = in_world.get(&entity.instance_id_unchecked()) {
                        *member = step.member(&context.options);
                    }
                }
                let source = Source { members, options: body.model.options, previous: Some(body.model.clone()) };
                sources.push((0, source, None));
            }
            Some(drawing)
        })??;
        steps[0].reshapes = !sources.is_empty();
        sources.extend(brush_entities(&steps, &context.options));
        steps.iter().for_each(|step| drop(step.item.planned.replace(Arc::downgrade(&step.data))));
        Some(Outline { steps, layout: None, sources, context: context.clone(), drawn: Some(drawn) })
    }

    /// `None` if the edit bears on more than the entity's meshes and shapes.
    fn reshaping_step(&self, item: Rc<Item>, context: &Context) -> Option<Step> {
        let (before, data) = (item.shaped.borrow().clone()?, item.entity.bind().data.clone());
        let stays = data.has_geometry()
            && item.blueprint.role(&data, &self.recipe) == item.role
            && (!self.editor_active.get() || has_hidden_part(&before) == has_hidden_part(&data));
        let reshapes = !same_shape(&before, &data, &context.options);
        stays.then_some(Step { item, is_new: false, data, reshapes, model: None })
    }
}
