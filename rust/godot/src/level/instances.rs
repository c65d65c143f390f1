//! The entities that a map's `func_instance`s place.

use std::collections::BTreeSet;
use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::EntityId;
use hammerite_map::{Budget, Entity, Message, Warnings, instance};
use rustc_hash::FxHashMap;

use crate::document::{HammeriteEntity, Store, handles};
use crate::engine::scheduler::Scheduler;
use crate::settings::BuildSettings;

/// The placed entities are detached objects of the map's store, so scripts can use them like any other.
#[derive(Default)]
pub struct Instances {
    references: Vec<(EntityId, Arc<Entity>)>,
    /// For each reference, what it places.
    placed: FxHashMap<EntityId, Vec<Gd<HammeriteEntity>>>,
    /// For each placed entity, its reference and its number there, counted from 1.
    origins: FxHashMap<EntityId, (EntityId, usize)>,
}

impl Instances {
    /// Reads the files of the `references`.
    pub async fn expand(
        references: Vec<(EntityId, Arc<Entity>)>,
        store: &Arc<Store>,
        settings: &BuildSettings,
        budget: &mut Budget,
        scheduler: &Scheduler,
        warnings: &mut Warnings,
    ) -> Result<Self, Message> {
        let (all, shared_folders) = (references.clone(), settings.shared_folders.clone());
        let mut finder = settings.finder(&store.trust());
        finder.budget = budget.clone();
        let expand = move || {
            let (all, mut warnings): (Vec<&Entity>, _) =
                (all.iter().map(|(_, it)| &**it).collect(), Warnings::default());
            let placed = instance::expand(&all, &mut finder, &shared_folders, &mut warnings)?;
            finder.budget.add_entities(placed.iter().flatten())?;
            Ok::<_, Message>((placed, finder.budget, warnings))
        };
        let (placed, spent, own_warnings) = scheduler.work(expand).await?;
        *budget = spent;
        warnings.append(own_warnings);

        let mut instances = Self::default();
        for (&(reference, _), entities) in references.iter().zip(placed) {
            for (index, data) in entities.iter().enumerate() {
                scheduler.yield_if_due().await;
                let entity = HammeriteEntity::new_detached(store, data);
                instances.origins.insert(handles::locate(&entity).1, (reference, index + 1));
                instances.placed.entry(reference).or_default().push(entity);
            }
        }
        Ok(Self { references, ..instances })
    }

    pub fn references(&self) -> &[(EntityId, Arc<Entity>)] {
        &self.references
    }

    pub fn placed_by(&self, reference: EntityId) -> &[Gd<HammeriteEntity>] {
        self.placed.get(&reference).map_or(&[], Vec::as_slice)
    }

    /// The reference that placed the entity, and the entity's number among what that placed.
    pub fn origin_of(&self, entity: EntityId) -> Option<(EntityId, usize)> {
        self.origins.get(&entity).copied()
    }

    /// The files that the entities were read from.
    pub fn files(&self) -> BTreeSet<String> {
        self.placed.values().flatten().map(|entity| entity.bind().data().file.to_string()).collect()
    }
}
