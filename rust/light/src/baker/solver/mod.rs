//! Works out the light of the luxels in stages, a group at a time. Each group knows which stages it has yet to go
//! through. A stage that changes something marks the later stages of the groups that depend on it.

mod direct;
mod field;
mod hot_spots;
mod rays;
mod shading;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::direct::{Contribution, DirectLighting, ShadowSamples};
use self::field::Field;
use self::rays::{Fans, RayTracer, Rays};
use self::shading::{COLUMN, ROW, Shading};
use super::lamps::{Lamp, Lamps};
use super::luxels::{Group, Luxels, NONE};
use super::sheets::{Replaced, Table};
use super::tracer::Tracer;
use crate::bounds::{Bounds, joined};
use crate::layer::Doors;
use crate::sample::{SampleRef, Sum};
use crate::{Ambience, Progress, Quality};

/// The targets of up to this many rays are kept for the bounces. A larger bake traces its rays again.
const MAX_KEPT_RAYS: usize = 96 << 20;
pub const MAX_BOUNCES: u32 = 16;
/// A change of reflected light is passed on once it is over this share. Many luxels add up to each bounce, so the error
/// that shows is far smaller.
const REFLECTED_TOLERANCE: f32 = 0.02;
/// The same, for the light of the later stages.
const SHOWN_TOLERANCE: f32 = 0.003;
/// More changes than this are joined into fewer and larger ones.
const MAX_CHANGES: usize = 24;

/// The stages, as bits.
type Stages = u32;
const TRACE: Stages = 1;
const DIRECT: Stages = 1 << 1;
const GATHER: Stages = 1 << 2;
const BLUR: Stages = 1 << 3;
const SHOW: Stages = 1 << 4;
/// There is one such stage for each bounce, with the next bits.
const REFLECT: Stages = 1 << 5;

/// The work of some stages on one luxel, for the progress.
fn cost(stages: Stages) -> usize {
    (stages.count_ones() + (stages & (TRACE | DIRECT)).count_ones() * 7) as usize
}

#[derive(Default)]
struct GroupState {
    pending: Stages,
    rays: Rays,
    /// Sorted by lamp.
    contributions: Vec<Contribution>,
    /// The numbers of the scenes in which the rays and the direct light were last brought up to date, or 0.
    traced_in: u32,
    lit_in: u32,
    has_been_shown: bool,
    /// Whether what it shows has changed since that was last asked.
    is_changed: bool,
}

/// What the stages work on.
pub struct Inputs<'a> {
    pub tracer: &'a Tracer,
    pub luxels: &'a Luxels,
    pub tables: &'a [Table],
    pub lamps: &'a Lamps,
    pub ambience: &'a Ambience,
    pub scene_number: u32,
    pub progress: &'a Progress,
}

pub struct Solver {
    quality: Quality,
    is_directional: bool,
    has_dirt: bool,
    fans: Fans,
    shadow_samples: ShadowSamples,
    groups: Vec<GroupState>,
    /// Where shadows have changed, each with the number of the scene that changed it.
    changes: Vec<(u32, Bounds)>,
    is_dead: Vec<bool>,
    is_inside_wall: Vec<bool>,
    under_door: Vec<Doors>,
    dirt: Vec<f32>,
    /// The light from the sky and from emissive faces.
    sky: Field,
    /// For each bounce, the light that leaves each luxel after that many earlier ones.
    reflected: Vec<Field>,
    /// All indirect light, before and after the blur along the rows.
    gathered: Field,
    blurred: Field,
    shown: Field,
}

impl Solver {
    pub fn new(quality: Quality, bounces: u32, is_directional: bool, has_dirt: bool) -> Self {
        let (groups, changes, is_dead, is_inside_wall, under_door, dirt, sky, gathered, blurred, shown) =
            Default::default();
        Self {
            quality,
            is_directional,
            has_dirt,
            fans: Fans::new(quality),
            shadow_samples: ShadowSamples::new(quality),
            groups,
            changes,
            is_dead,
            is_inside_wall,
            under_door,
            dirt,
            sky,
            reflected: vec![Field::default(); bounces.min(MAX_BOUNCES) as usize],
            gathered,
            blurred,
            shown,
        }
    }

    fn all_reflections(&self) -> Stages {
        ((1 << self.reflected.len()) - 1) * REFLECT
    }

    /// Takes up the luxels that have been added.
    pub fn grow(&mut self, luxels: &Luxels) {
        let (count, reflections) = (luxels.all.len(), self.all_reflections());
        for group in &luxels.groups[self.groups.len()..] {
            let pending = TRACE | DIRECT | GATHER | BLUR | SHOW | if group.is_of_probes { 0 } else { reflections };
            self.groups.push(GroupState { pending, ..GroupState::default() });
        }
        self.is_dead.resize(count, false);
        self.is_inside_wall.resize(count, false);
        self.under_door.resize(count, Doors::NONE);
        self.dirt.resize(if self.has_dirt { count } else { 0 }, 0.0);
        for field in
            self.reflected.iter_mut().chain([&mut self.sky, &mut self.gathered, &mut self.blurred, &mut self.shown])
        {
            field.grow(count);
        }
    }

    /// Marks the work that a new scene makes. It casts other shadows within `changes`, and lacks the lamps that have
    /// the keys `gone`.
    pub fn invalidate(&mut self, inputs: &Inputs, changes: &[Bounds], replaced: &Replaced, gone: &FxHashSet<u64>) {
        let luxels = inputs.luxels;
        let changes: Vec<Bounds> =
            joined(changes, MAX_CHANGES).into_iter().map(|it| it.grown(inputs.tracer.ray_bias * 4.0)).collect();
        if self.changes.len() > MAX_CHANGES * 2 {
            let older: Vec<Bounds> = self.changes.drain(..).map(|(_, bounds)| bounds).collect();
            self.changes
                .extend(joined(&older, MAX_CHANGES).into_iter().map(|bounds| (inputs.scene_number - 1, bounds)));
        }
        self.changes.extend(changes.iter().map(|&bounds| (inputs.scene_number, bounds)));
        let mut dead = Vec::new();
        for &luxel in &replaced.removed {
            self.is_dead[luxel as usize] = true;
            // A ray takes the luxel that is nearest to where it hits.
            dead.push(Bounds::from_iter([luxels[luxel].surface.position]).grown(luxels.spacing_of(luxel) * 2.0));
        }
        for &luxel in &replaced.relinked {
            self.groups[luxels.group_of[luxel as usize] as usize].pending |= BLUR | SHOW;
        }
        let dead = joined(&dead, MAX_CHANGES);
        let is_new = |lamp: &&Lamp| lamp.since == inputs.scene_number;
        let new: Vec<&Lamp> = inputs.lamps.iter().filter(is_new).collect();
        let shaded: Vec<(&Lamp, Bounds)> = changes
            .iter()
            .flat_map(|&change| {
                inputs
                    .lamps
                    .iter()
                    .filter(move |it| it.reaches(change.grown(it.light.radius)))
                    .map(move |it| (it, change))
            })
            .collect();
        self.groups.par_iter_mut().zip(&luxels.groups).filter(|(state, _)| state.traced_in > 0).for_each(
            |(state, group)| {
                if state.rays.bounds.touches_any(&changes) || state.rays.bounds.touches_any(&dead) {
                    state.pending |= TRACE;
                }
                let around = group.bounds.grown(group.spacing);
                if state.contributions.iter().any(|it| gone.contains(&it.lamp))
                    || new.iter().any(|lamp| lamp.reaches(group.bounds))
                    || shaded
                        .iter()
                        .any(|&(lamp, change)| lamp.reaches(group.bounds) && lamp.may_be_blocked(around, change))
                {
                    state.pending |= DIRECT;
                }
            },
        );
    }

    pub fn pending_work(&self, luxels: &Luxels) -> usize {
        self.groups.iter().zip(&luxels.groups).map(|(state, group)| cost(state.pending) * group.luxels.len()).sum()
    }

    pub fn is_pending(&self, group: usize) -> bool {
        self.groups[group].pending != 0
    }

    /// Whether a group waits for its direct light, or for its own rays to tell whether it is now inside a wall.
    pub fn is_urgent(&self, group: usize, bounds: Bounds) -> bool {
        let state = &self.groups[group];
        let is_near = |&(scene, change): &(u32, Bounds)| scene > state.traced_in && change.touches(bounds);
        state.pending & DIRECT != 0 || (state.pending & TRACE != 0 && self.changes.iter().any(is_near))
    }

    pub fn is_open(&self, luxel: u32) -> bool {
        !self.is_dead[luxel as usize] && !self.is_inside_wall[luxel as usize]
    }

    #[inline]
    pub fn door_over(&self, luxel: u32) -> Doors {
        self.under_door[luxel as usize]
    }

    pub fn has_been_shown(&self, group: u32) -> bool {
        self.groups[group as usize].has_been_shown
    }

    /// Returns for each group whether it shows other light than when this was last called.
    pub fn take_changed(&mut self) -> Vec<bool> {
        self.groups.iter_mut().map(|state| std::mem::take(&mut state.is_changed)).collect()
    }

    /// No group is pending, so none needs to know of the changes any more.
    pub fn forget_changes(&mut self) {
        self.changes.clear();
    }

    /// A luxel inside a wall shows the light of one nearby that is not, so that its darkness does not bleed out.
    #[inline]
    pub fn shown(&self, luxel: u32, luxels: &Luxels) -> SampleRef<'_> {
        if !self.is_inside_wall[luxel as usize] {
            return self.shown.get(luxel);
        }
        let step = |from: u32| luxels.links[from as usize].into_iter().filter(|&other| other != NONE);
        // No filter reads more than three luxels into a wall.
        let mut near = step(luxel).chain(step(luxel).flat_map(step)).chain(step(luxel).flat_map(step).flat_map(step));
        self.shown.get(near.find(|&other| !self.is_inside_wall[other as usize]).unwrap_or(luxel))
    }

    /// Brings the direct light of `groups` up to date, and shows it with the bounced light that there is.
    pub fn solve_direct(&mut self, inputs: &Inputs, groups: &[usize]) {
        let is_near = |group: &usize| {
            let bounds = inputs.luxels.groups[*group].bounds;
            self.groups[*group].traced_in == 0 || self.changes.iter().any(|(_, change)| change.touches(bounds))
        };
        self.trace(inputs, &groups.iter().copied().filter(is_near).collect::<Vec<_>>());
        self.light(inputs, groups);
        self.show(inputs, groups, groups);
    }

    /// Takes `groups` through every stage. `around` holds them and their neighbours, which a blur reads.
    pub fn solve(&mut self, inputs: &Inputs, groups: &[usize], around: &[usize]) {
        self.trace(inputs, around);
        let mut is_needed = vec![false; self.groups.len()];
        around.iter().for_each(|&group| is_needed[group] = true);
        if self.groups.iter().zip(&is_needed).any(|(state, is_needed)| state.traced_in == 0 && !is_needed) {
            // What they see has never been lit, so its light is needed too.
            for luxel in around.iter().filter(|&&it| self.is_pending(it)).flat_map(|&it| self.groups[it].rays.luxels())
            {
                is_needed[inputs.luxels.group_of[luxel as usize] as usize] = true;
            }
        }
        let needed: Vec<usize> = (0..self.groups.len()).filter(|&group| is_needed[group]).collect();
        self.trace(inputs, &needed);
        self.light(inputs, &needed);
        for bounce in 0..self.reflected.len() {
            self.reflect(inputs, &needed, bounce);
        }
        self.show(inputs, groups, around);
    }

    /// Does the `work` of a stage on those of `groups` that wait for it, and returns the results.
    fn run<T: Send>(
        &mut self,
        inputs: &Inputs,
        stage: Stages,
        groups: &[usize],
        work: impl Fn(&Self, &Group, &GroupState, &mut [Sum]) -> T + Sync,
    ) -> Vec<(usize, T)> {
        let waiting: Vec<usize> =
            groups.iter().copied().filter(|&group| self.groups[group].pending & stage != 0).collect();
        let on_group = |sums: &mut Vec<Sum>, index: usize| {
            let group = Some(&inputs.luxels.groups[index]).filter(|_| !inputs.progress.is_cancelled())?;
            sums.resize(sums.len().max(group.luxels.len()), Sum::default());
            inputs.progress.add(cost(stage) * group.luxels.len());
            Some((index, work(self, group, &self.groups[index], &mut sums[..group.luxels.len()])))
        };
        let results: Vec<_> =
            waiting.into_par_iter().with_max_len(64).map_init(Vec::new, on_group).flatten_iter().collect();
        results.iter().for_each(|&(group, _)| self.groups[group].pending &= !stage);
        results
    }

    fn changes_since(&self, scene: u32) -> Vec<Bounds> {
        self.changes.iter().filter(|(number, _)| scene > 0 && *number > scene).map(|(_, bounds)| *bounds).collect()
    }

    fn ray_tracer<'a>(&'a self, &Inputs { tracer, luxels, tables, ambience, .. }: &Inputs<'a>) -> RayTracer<'a> {
        RayTracer { tracer, luxels, tables, fans: &self.fans, ambience, is_directional: self.is_directional }
    }

    fn shading<'a>(&'a self, &Inputs { luxels, lamps, ambience, .. }: &Inputs<'a>) -> Shading<'a> {
        let Self { is_inside_wall, dirt, quality, is_directional, .. } = self;
        Shading { luxels, lamps, is_inside_wall, dirt, ambience, quality: *quality, is_directional: *is_directional }
    }

    fn trace(&mut self, inputs: &Inputs, groups: &[usize]) {
        let keeps_targets =
            !self.reflected.is_empty() && inputs.luxels.all.len() * self.quality.gather_rays as usize <= MAX_KEPT_RAYS;
        let results = self.run(inputs, TRACE, groups, |solver, group, state, _| {
            let (former, changes) =
                ((state.traced_in > 0).then_some(&state.rays), solver.changes_since(state.traced_in));
            let (mut rays, found) = solver.ray_tracer(inputs).trace(group, former, &changes, &solver.is_dead);
            if !keeps_targets {
                rays.forget_targets();
            }
            (rays, found)
        });
        let (reflections, mut reshaded) = (self.all_reflections(), Vec::new());
        for (index, (rays, found)) in results {
            let state = &mut self.groups[index];
            (state.rays, state.traced_in) = (rays, inputs.scene_number);
            if !found.is_empty() {
                state.pending |= GATHER | if inputs.luxels.groups[index].is_of_probes { 0 } else { reflections };
            }
            let mut is_reshaded = false;
            for found in found {
                let luxel = found.luxel as usize;
                if std::mem::replace(&mut self.is_inside_wall[luxel], found.is_inside_wall) != found.is_inside_wall {
                    (state.pending, state.lit_in, state.is_changed, is_reshaded) =
                        (state.pending | DIRECT, 0, true, true);
                }
                is_reshaded |=
                    self.dirt.get_mut(luxel).is_some_and(|dirt| std::mem::replace(dirt, found.dirt) != found.dirt);
                state.is_changed |=
                    std::mem::replace(&mut self.under_door[luxel], found.under_door) != found.under_door;
                self.sky.set(found.luxel, found.sky);
            }
            reshaded.extend(is_reshaded.then_some(index));
        }
        self.mark_neighbours(inputs, &reshaded, BLUR | SHOW);
    }

    fn light(&mut self, inputs: &Inputs, groups: &[usize]) {
        let results = self.run(inputs, DIRECT, groups, |solver, group, state, _| {
            let Inputs { tracer, luxels, lamps, .. } = *inputs;
            let lighting = DirectLighting {
                tracer,
                luxels,
                is_inside_wall: &solver.is_inside_wall,
                samples: &solver.shadow_samples,
            };
            let contributions =
                lighting.light(group, lamps, &state.contributions, state.lit_in, &solver.changes_since(state.lit_in));
            Some(contributions).filter(|contributions| *contributions != state.contributions)
        });
        let reflections = self.all_reflections();
        for (index, contributions) in results {
            let state = &mut self.groups[index];
            state.lit_in = inputs.scene_number;
            if let Some(contributions) = contributions {
                state.contributions = contributions;
                state.pending |= SHOW | if inputs.luxels.groups[index].is_of_probes { 0 } else { reflections };
            }
        }
    }

    /// Adds a group's indirect light to `sums`, with the bounced part from `reflected`.
    fn add_indirect(
        &self,
        inputs: &Inputs,
        group: &Group,
        rays: &Rays,
        reflected: Option<&Field>,
        wants_slopes: bool,
        sums: &mut [Sum],
    ) {
        for (luxel, sum) in group.luxels.clone().zip(&mut *sums) {
            sum.add_sample(self.sky.get(luxel), |value| value);
        }
        if let Some(reflected) = reflected {
            self.ray_tracer(inputs).gather(group, rays, reflected, wants_slopes, sums);
        }
    }

    fn reflect(&mut self, inputs: &Inputs, groups: &[usize], bounce: usize) {
        let results = self.run(inputs, REFLECT << bounce, groups, |solver, group, state, sums| {
            let earlier = bounce.checked_sub(1).map(|earlier| &solver.reflected[earlier]);
            solver.add_indirect(inputs, group, &state.rays, earlier, false, sums);
            solver.shading(inputs).reflect(group, &state.contributions, sums);
            solver.reflected[bounce].changes(group, sums, REFLECTED_TOLERANCE)
        });
        let is_last = bounce + 1 == self.reflected.len();
        let next = |group: &Group| {
            if is_last { GATHER } else { (REFLECT << (bounce + 1)) * Stages::from(!group.is_of_probes) }
        };
        let (mut is_changed, mut bounds) = (vec![false; self.is_dead.len()], Vec::new());
        for (index, changed) in results.into_iter().filter(|(_, changed)| !changed.is_empty()) {
            let group = &inputs.luxels.groups[index];
            bounds.push(group.bounds.grown(group.spacing * 2.0));
            for (luxel, sample) in changed {
                is_changed[luxel as usize] = true;
                self.reflected[bounce].set(luxel, sample);
            }
        }
        let bounds = joined(&bounds, MAX_CHANGES);
        self.groups.par_iter_mut().zip(&inputs.luxels.groups).for_each(|(GroupState { pending, rays, .. }, group)| {
            let sees_change = || !rays.are_kept() || rays.luxels().any(|luxel| is_changed[luxel as usize]);
            if *pending | next(group) != *pending && rays.bounds.touches_any(&bounds) && sees_change() {
                *pending |= next(group);
            }
        });
    }

    fn show(&mut self, inputs: &Inputs, groups: &[usize], around: &[usize]) {
        let results = self.run(inputs, GATHER, around, |solver, group, state, sums| {
            solver.add_indirect(inputs, group, &state.rays, solver.reflected.last(), true, sums);
            solver.gathered.changes(group, sums, SHOWN_TOLERANCE)
        });
        let gathered = self.gathered.store(results);
        self.mark_neighbours(inputs, &gathered, BLUR);

        let results = self.run(inputs, BLUR, around, |solver, group, _, sums| {
            let shading = solver.shading(inputs);
            for (luxel, sum) in group.luxels.clone().zip(&mut *sums) {
                shading.blur(luxel, ROW, solver.quality.blur, |other, weight| {
                    sum.add_sample(solver.gathered.get(other), |it| it * weight)
                });
            }
            solver.blurred.changes(group, sums, SHOWN_TOLERANCE)
        });
        let blurred = self.blurred.store(results);
        self.mark_neighbours(inputs, &blurred, SHOW);

        let results = self.run(inputs, SHOW, groups, |solver, group, state, sums| {
            solver.shading(inputs).show(group, &state.contributions, &solver.blurred, sums);
            solver.shown.changes(group, sums, SHOWN_TOLERANCE)
        });
        results.iter().for_each(|&(group, _)| self.groups[group].has_been_shown = true);
        for group in self.shown.store(results) {
            self.groups[group].is_changed = true;
        }
    }

    /// Marks `stages` of some groups, and of those whose blur reads them.
    fn mark_neighbours(&mut self, inputs: &Inputs, groups: &[usize], stages: Stages) {
        if self.groups.iter().all(|state| state.pending & stages == stages) {
            return;
        }
        let shading = self.shading(inputs);
        let neighbours = |&index: &usize| {
            let mut found: smallvec::SmallVec<[u32; 16]> = smallvec::smallvec![index as u32];
            let own = &inputs.luxels.groups[index].luxels;
            for (luxel, axis) in own.clone().flat_map(|luxel| [(luxel, ROW), (luxel, COLUMN)]) {
                shading.blur(luxel, axis, self.quality.blur, |other, _| {
                    if !own.contains(&other) && !found.contains(&inputs.luxels.group_of[other as usize]) {
                        found.push(inputs.luxels.group_of[other as usize]);
                    }
                });
            }
            found
        };
        for group in groups.par_iter().flat_map_iter(neighbours).collect::<Vec<u32>>() {
            self.groups[group as usize].pending |= stages;
        }
    }
}
