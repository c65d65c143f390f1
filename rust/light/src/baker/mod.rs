//! Bakes one scene after another, and works out only what each has changed.

mod bvh;
mod charts;
mod face;
mod face_lights;
mod faces;
mod lamps;
mod luxels;
mod placement;
mod probe_layout;
mod probe_luxels;
mod seams;
mod sheets;
mod solver;
mod tracer;

use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rustc_hash::FxHashSet;

use self::charts::{Charts, Lit};
use self::faces::Faces;
use self::lamps::Lamps;
use self::luxels::Luxels;
use self::probe_layout::ProbeLayout;
use self::probe_luxels::ProbeLuxels;
use self::seams::Seams;
use self::sheets::{Replaced, Sheets, Surroundings};
use self::solver::{Inputs, Solver};
use self::tracer::Tracer;
use crate::bounds::{Bounds, joined};
use crate::{Bake, BakeError, Options, Progress, Scene, Shadow};

/// Luxels between probes.
const PROBE_SPACING: f32 = 6.0;
/// The number of luxels in the first step after a change. Each further step takes twice as many.
const FIRST_STEP: usize = 16_000;
/// The luxels that a blur reads are in groups that begin at most this many luxels farther from the eye.
const BLUR_MARGIN: f32 = 16.0;

/// Bakes a scene in one go. The result is the same for any number of threads.
pub fn bake(scene: Scene, options: Options, progress: &Progress) -> Result<Baker, BakeError> {
    let options = Options { quality: options.quality, ..options.clamped() };
    let mut baker = Baker { bake: Bake::empty(options), solution: None };
    baker.set_scene(scene)?;
    while baker.step(None, progress) {}
    if progress.is_cancelled() { Err(BakeError::Cancelled) } else { Ok(baker) }
}

pub struct Baker {
    bake: Bake,
    solution: Option<Solution>,
}

/// All that is known of the present scene.
struct Solution {
    scene: Scene,
    /// It counts from 1.
    scene_number: u32,
    faces: Faces,
    tracer: Tracer,
    luxels: Luxels,
    sheets: Sheets,
    seams: Seams,
    lamps: Lamps,
    solver: Solver,
    charts: Charts,
    probe_layout: ProbeLayout,
    probes: ProbeLuxels,
    /// Where the probes have to be laid out again. `None` if they are up to date.
    stale_probes: Option<Vec<Bounds>>,
    /// Whether any scene has been completed, so that every luxel has bounced light to show with its direct light.
    is_warm: bool,
    step_size: usize,
}

impl Baker {
    /// Each chart of `bake` keeps its light until there is new light for it. The first scene is worked out whole.
    pub fn new(bake: Bake) -> Self {
        Self { bake: Bake { options: bake.options.clamped(), ..bake }, solution: None }
    }

    /// Returns the light as far as it has been worked out.
    pub fn bake(&self) -> &Bake {
        &self.bake
    }

    /// If that fails, the light stays as it is.
    pub fn set_scene(&mut self, scene: Scene) -> Result<(), BakeError> {
        let (options, bake) = (self.bake.options, &mut self.bake);
        let mut solution =
            self.solution.take().filter(|it| it.can_become(&scene)).unwrap_or_else(|| Solution::new(&scene, options));
        let doors = bake.doors.add(scene.door_keys());
        let Some(difference) = solution.faces.update(&scene, &doors, options.luxel_size) else {
            self.solution = Some(solution).filter(|solution| solution.scene_number > 0);
            return Err(size_error(&scene, options.luxel_size));
        };
        let switches = bake.switches.add(scene.lights.records.iter().map(|record| record.switch));
        let luxel = options.luxel_size * scene.context.space.units_per_meter;
        if luxel != bake.luxel {
            (bake.luxel, bake.charts, bake.version_1) = (luxel, Default::default(), None);
        }
        (bake.fingerprint, bake.records) = (None, scene.lights.records.clone());
        (bake.response, bake.is_directional) = (scene.lights.ambience.response, scene.has_normal_map());

        let space = scene.context.space;
        if !(difference.added.is_empty() && difference.gone.is_empty() && difference.walls.is_empty())
            || solution.scene_number == 0
        {
            let added = difference.added.iter().flat_map(|&slot| solution.faces[slot].obstacles(slot, space));
            solution
                .tracer
                .update(|owner| difference.gone.contains(&owner), added.chain(difference.walls.iter().cloned()));
        }
        let bounds_of = |body: &crate::Body| {
            let bounds = body.drawing.model.geometry.bounds;
            [bounds.min, bounds.max].map(|corner| Vec3A::from(space.position(corner))).into_iter().collect()
        };
        let doors = scene.bodies.iter().filter(|body| body.shadow == Shadow::Door).map(bounds_of).collect();
        let around = Surroundings {
            faces: &solution.faces,
            tracer: &solution.tracer,
            space,
            doors,
            luxel: options.luxel_size as f32,
        };
        let first_new_group = solution.luxels.groups.len();
        let replaced = solution.sheets.update(&around, &difference, &mut solution.luxels);
        solution.seams.update(&solution.faces, &difference);
        solution.charts.invalidate(&replaced.faces, solution.faces.end());

        let new_groups = solution.luxels.groups[first_new_group..].iter().map(|group| group.bounds);
        let moved: Vec<Bounds> = difference.changes.iter().copied().chain(new_groups).collect();
        if !moved.is_empty() {
            solution.stale_probes.get_or_insert_default().extend(moved);
        }
        solution.scene_number += 1;
        let lamps = solution.lamps.after(&scene, &solution.faces, &switches, solution.scene_number);
        let gone = solution.lamps.missing_from(&lamps);
        (solution.lamps, solution.scene, solution.step_size) = (lamps, scene, FIRST_STEP);
        solution.invalidate(&difference.changes, &replaced, &gone);
        self.solution = Some(solution);
        Ok(())
    }

    /// Does some of the work that is left, and returns whether there is more. With an `eye`, the direct light comes
    /// first, and what is near before what is far. A cancelled step loses nothing.
    pub fn step(&mut self, eye: Option<Vec3>, progress: &Progress) -> bool {
        let Some(solution) = self.solution.as_mut().filter(|_| self.bake.fingerprint.is_none()) else { return false };
        let luxel = self.bake.options.luxel_size as f32;
        let has_worked = solution.step(eye.map(Vec3A::from), luxel, progress);
        if progress.is_cancelled() {
            return false;
        }
        if has_worked {
            self.bake.charts.extend(solution.take_changed_charts());
            return true;
        }
        let Solution { scene, faces, solver, luxels, probes, .. } = &*solution;
        let keys: FxHashSet<u64> = faces.iter().filter_map(|(_, face)| Some(face.chart.as_ref()?.key)).collect();
        self.bake.charts.retain(|key, _| keys.contains(key));
        self.bake.probes = Arc::new(probes.light(solver, luxels));
        (self.bake.fingerprint, self.bake.version_1) = (Some(scene.fingerprint), None);
        self.bake.switches.retain(scene.lights.records.iter().map(|record| record.switch));
        self.bake.doors.retain(scene.door_keys());
        self.bake.charts.extend(solution.take_changed_charts());
        solution.solver.forget_changes();
        solution.is_warm = true;
        false
    }
}

impl Solution {
    fn new(scene: &Scene, options: Options) -> Self {
        let bounces = scene.lights.ambience.bounce.count.filter(|_| options.bounces > 0).unwrap_or(options.bounces);
        let (faces, tracer, luxels, sheets, seams, lamps, charts, probe_layout, probes) = Default::default();
        Self {
            scene: scene.clone(),
            scene_number: 0,
            faces,
            tracer,
            luxels,
            sheets,
            seams,
            lamps,
            solver: Solver::new(options.quality, bounces, scene.has_normal_map(), scene.lights.has_dirt()),
            charts,
            probe_layout,
            probes,
            stale_probes: None,
            is_warm: false,
            step_size: FIRST_STEP,
        }
    }

    /// Whether what it knows is of use for `scene`. It is also given up once most of its luxels belong to no face.
    fn can_become(&self, scene: &Scene) -> bool {
        let traits = |scene: &Scene| (scene.context.space, scene.has_normal_map(), scene.lights.has_dirt());
        traits(&self.scene) == traits(scene)
            && self.scene.lights.ambience == scene.lights.ambience
            && scene.has_same_materials(&self.scene)
            && self.luxels.dead <= self.luxels.all.len() / 2 + FIRST_STEP
    }

    fn with_solver<T>(&mut self, progress: &Progress, work: impl FnOnce(&mut Solver, &Inputs) -> T) -> T {
        let Self { tracer, luxels, sheets, lamps, scene, scene_number, solver, .. } = self;
        let (tables, ambience) = (&sheets.tables, &scene.lights.ambience);
        work(solver, &Inputs { tracer, luxels, tables, lamps, ambience, scene_number: *scene_number, progress })
    }

    fn invalidate(&mut self, changes: &[Bounds], replaced: &Replaced, gone: &FxHashSet<u64>) {
        self.solver.grow(&self.luxels);
        self.with_solver(&Progress::default(), |solver, inputs| solver.invalidate(inputs, changes, replaced, gone));
    }

    /// Returns false if there was nothing to do.
    fn step(&mut self, eye: Option<Vec3A>, luxel: f32, progress: &Progress) -> bool {
        let work = self.solver.pending_work(&self.luxels);
        // The probes come after the faces, and take about a quarter as long.
        progress.expect(if self.stale_probes.is_some() { work + work / 4 } else { work });
        let groups = &self.luxels.groups;
        let distance = |group: usize| eye.map_or(0.0, |eye| groups[group].bounds.distance_squared(eye).sqrt());
        let on_faces = || (0..groups.len()).filter(|&group| !groups[group].is_of_probes);
        // The distance within which a step's worth of some groups lies.
        let radius_of = |mut chosen: Vec<usize>| {
            chosen.sort_by_cached_key(|&group| distance(group).to_bits());
            let mut count = 0;
            let last = chosen.iter().find(|&&group| {
                count += groups[group].luxels.len();
                count > self.step_size
            });
            (!chosen.is_empty()).then(|| last.map_or(f32::INFINITY, |&group| distance(group)))
        };
        let within = |radius: f32| on_faces().filter(|&group| distance(group) <= radius).collect::<Vec<_>>();

        let is_urgent =
            |group: &usize| self.is_warm && eye.is_some() && self.solver.is_urgent(*group, groups[*group].bounds);
        if let Some(radius) = radius_of(on_faces().filter(is_urgent).collect()) {
            let urgent: Vec<usize> = within(radius).into_iter().filter(is_urgent).collect();
            self.with_solver(progress, |solver, inputs| solver.solve_direct(inputs, &urgent));
        } else if let Some(radius) = radius_of(on_faces().filter(|&group| self.solver.is_pending(group)).collect()) {
            let (near, around) = (within(radius), within(radius + BLUR_MARGIN * luxel));
            self.with_solver(progress, |solver, inputs| solver.solve(inputs, &near, &around));
        } else if let Some(changes) = self.stale_probes.take() {
            self.lay_out_probes(&joined(&changes, 16), luxel.max(0.25) * PROBE_SPACING);
        } else {
            let pending: Vec<usize> = (0..groups.len()).filter(|&group| self.solver.is_pending(group)).collect();
            self.with_solver(progress, |solver, inputs| solver.solve(inputs, &pending, &pending));
            return !pending.is_empty();
        }
        self.step_size = self.step_size.saturating_mul(2);
        true
    }

    fn lay_out_probes(&mut self, changes: &[Bounds], spacing: f32) {
        let is_open = |luxel: u32| self.solver.is_open(luxel);
        let (layout, positions) = self.probe_layout.update(&self.tracer, &self.luxels, is_open, changes, spacing);
        self.probes.update(layout, &positions, self.scene.lights.ambience.minlight, &mut self.luxels);
        self.solver.grow(&self.luxels);
    }

    fn take_changed_charts(&mut self) -> Vec<(u64, Arc<crate::chart_light::ChartLight>)> {
        let changed = self.solver.take_changed();
        let Self { faces, sheets, seams, luxels, solver, charts, .. } = self;
        charts.take_changed(&Lit { faces, tables: &sheets.tables, seams, luxels, solver }, &changed)
    }
}

fn size_error(scene: &Scene, luxel_size: f64) -> BakeError {
    let round = (-2..5)
        .flat_map(|power| [10, 15, 20, 25, 30, 40, 50, 75].map(|it| f64::from(it) * 10f64.powi(power + 2) / 1000.0));
    let fitting = round.filter(|&size| size > luxel_size).find(|&size| faces::fits(scene, size));
    fitting.map_or(BakeError::TooManyFaces, |fitting| BakeError::TooLarge { fitting })
}
