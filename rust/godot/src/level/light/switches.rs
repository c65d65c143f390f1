//! Which entities are baked lights, and how each is modulated.

use std::collections::HashMap;

use hammerite_edit::EntityId;
use hammerite_light::{Bake, Lights, Mixer};
use rustc_hash::FxHashMap;

use super::survey::LevelLights;

/// What has one modulation.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Dimmed {
    Entity(EntityId),
    Group(String),
}

impl Dimmed {
    pub fn new(entity: EntityId, group: &str) -> Self {
        if group.is_empty() { Self::Entity(entity) } else { Self::Group(group.to_owned()) }
    }
}

struct BakedEntity {
    dimmed: Dimmed,
    /// The keys of its switch in the bake, and in the next one. Either is 0 if it has none there.
    switches: [u64; 2],
}

#[derive(Default)]
pub struct Switches {
    entities: FxHashMap<EntityId, BakedEntity>,
    /// The entities, in the map's order.
    order: Vec<EntityId>,
    modulations: HashMap<Dimmed, f32>,
    /// Whether the bake has every light as it is now.
    pub are_all_baked: bool,
}

impl Switches {
    /// Returns the lights for the next bake, in which each that has been modulated has a switch.
    pub fn next_lights(&self, LevelLights { lights, entities }: &LevelLights) -> Lights {
        let mut lights = lights.clone();
        for (record, &entity) in entities.iter().enumerate() {
            if self.modulations.contains_key(&Dimmed::Entity(entity)) {
                lights.add_switch(record);
            }
        }
        lights
    }

    /// Finds each entity's light in the bake. One that has been edited since counts only if it `will_be_baked`. Returns
    /// the entities that have become baked lights, or have ceased to be.
    pub fn match_up(&mut self, level: &LevelLights, bake: &Bake, will_be_baked: bool) -> Vec<EntityId> {
        let mut unmatched: HashMap<u64, Vec<u64>> = HashMap::new();
        for record in bake.records.iter().rev() {
            unmatched.entry(record.key).or_default().push(record.switch);
        }
        // An earlier release may have read the same keys in another way.
        let is_in_order = bake.is_version_1() && bake.records.len() == level.entities.len();
        let (next, former) = (self.next_lights(level).records, std::mem::take(&mut self.entities));
        self.are_all_baked = bake.records.len() == next.len();
        for (index, (&entity, record)) in level.entities.iter().zip(&next).enumerate() {
            let baked = unmatched.get_mut(&record.key).and_then(Vec::pop);
            self.are_all_baked &= baked.is_some();
            let baked = baked.or_else(|| is_in_order.then(|| bake.records[index].switch));
            if baked.is_some() || will_be_baked {
                let switches = [baked.unwrap_or(0), record.switch];
                self.entities.insert(entity, BakedEntity { dimmed: Dimmed::new(entity, &record.group), switches });
            }
        }
        self.order.clone_from(&level.entities);
        self.order.iter().copied().filter(|id| former.contains_key(id) != self.entities.contains_key(id)).collect()
    }

    /// Counts a light as baked before it has been matched up.
    pub fn add(&mut self, entity: EntityId, group: &str) {
        self.entities.entry(entity).or_insert(BakedEntity { dimmed: Dimmed::new(entity, group), switches: [0; 2] });
    }

    pub fn dimmed(&self, entity: EntityId) -> Option<Dimmed> {
        Some(self.entities.get(&entity)?.dimmed.clone())
    }

    pub fn first_of_group(&self, name: &str) -> Option<EntityId> {
        let group = Dimmed::Group(name.to_owned());
        self.order.iter().copied().find(|entity| self.entities.get(entity).is_some_and(|it| it.dimmed == group))
    }

    pub fn modulation(&self, entity: EntityId) -> Option<f32> {
        Some(self.modulations.get(&self.entities.get(&entity)?.dimmed).copied().unwrap_or(1.0))
    }

    /// Returns whether the light needs a switch that it has not been given yet.
    pub fn modulate(&mut self, entity: EntityId, modulation: f32, mixer: &mut Mixer) -> bool {
        let Some(baked) = self.entities.get(&entity).filter(|_| self.modulation(entity) != Some(modulation)) else {
            return false;
        };
        let is_first = self.modulations.insert(baked.dimmed.clone(), modulation).is_none();
        baked.switches.iter().for_each(|&switch| mixer.modulate(switch, modulation));
        is_first && baked.switches[0] == 0
    }

    /// Sets every switch of the mixer that has been modulated.
    pub fn apply(&self, mixer: &mut Mixer) {
        for baked in self.entities.values() {
            if let Some(&modulation) = self.modulations.get(&baked.dimmed) {
                baked.switches.iter().for_each(|&switch| mixer.modulate(switch, modulation));
            }
        }
    }
}
