//! Traces the hemisphere rays of a group. They find the sky and emissive faces, measure dirt, and remember the luxels
//! that they hit, so that a bounce needs no tracing.

use glam::Vec3A;

use super::field::Field;
use crate::baker::luxels::{Group, Luxel, Luxels, NONE};
use crate::baker::sheets::{MAX_DOUBLINGS, Table};
use crate::baker::tracer::{Hit, Passage, Tracer, on_disc};
use crate::bounds::Bounds;
use crate::layer::{Doors, Layer};
use crate::sample::{Sample, Sum, Value};
use crate::{Ambience, Quality};

/// A luxel is inside a wall if more than this fraction of its rays hit back faces.
const INSIDE_WALL_FRACTION: f32 = 0.6;
/// The same for a shut door. Half of the rays of a luxel that is level with the door's face go into it.
const INSIDE_DOOR_FRACTION: f32 = 0.3;
/// How far a ray that hits nothing is taken to go, in metres.
const ENDLESS: f32 = 1e9;
/// Converts the sideways part of a ray's direction to a slope. The exact factor, one over the ray's cosine, is noisy.
const SLOPE_GAIN: f32 = 2.0;

/// The luxel that a ray has hit. The low bits hold its distance, as a share of [`crate::light::Bounce::nearest`].
#[derive(Clone, Copy, PartialEq)]
struct Target(u32);

impl Target {
    const NONE: Self = Self(0);
    const BITS: u32 = 6;
    const FAR: u32 = 31;
    /// Set if the luxel is all that the ray has found, as its face gives no light.
    const PLAIN: u32 = 32;

    #[inline]
    fn is_plain(self) -> bool {
        self.0 & Self::PLAIN != 0
    }

    #[inline]
    fn luxel(self) -> u32 {
        self.0 >> Self::BITS
    }

    #[inline]
    fn weight(self) -> f32 {
        let share = (self.0 & Self::FAR) as f32 * (1.0 / Self::FAR as f32);
        share * share
    }
}

/// A ray that meets a door.
#[derive(Clone, Copy)]
struct Crossing {
    /// Its index among the group's rays.
    ray: u32,
    /// The first door, and where the ray hits that.
    door: Doors,
    on_door: Target,
    /// All the doors on its way, and what lies behind them.
    doors: Doors,
    beyond: Target,
}

/// What the rays of one group have hit.
#[derive(Default)]
pub struct Rays {
    /// Luxel after luxel. A bake that is too large to keep them has none.
    targets: Vec<Target>,
    crossings: Vec<Crossing>,
    /// It contains every ray.
    pub bounds: Bounds,
}

impl Rays {
    pub fn luxels(&self) -> impl Iterator<Item = u32> {
        let past_doors = self.crossings.iter().flat_map(|it| [it.on_door, it.beyond]);
        self.targets.iter().copied().chain(past_doors).map(Target::luxel)
    }

    pub fn are_kept(&self) -> bool {
        !self.targets.is_empty()
    }

    pub fn forget_targets(&mut self) {
        (self.targets, self.crossings) = Default::default();
    }

    #[inline]
    fn crossings_of(&self, rays: std::ops::Range<usize>) -> &[Crossing] {
        let [first, end] =
            [rays.start, rays.end].map(|ray| self.crossings.partition_point(|it| (it.ray as usize) < ray));
        &self.crossings[first..end]
    }
}

/// What the rays of one luxel have found, besides other luxels.
pub struct Found {
    pub luxel: u32,
    /// The light from the sky and from emissive faces.
    pub sky: Sample,
    /// The ambient occlusion, from 0 to 1.
    pub dirt: f32,
    pub is_inside_wall: bool,
    /// The door that covers it while that is shut, if there is one.
    pub under_door: Doors,
}

/// Cosine-weighted directions around +Z, for each number of doublings and each phase. The last are those of probes.
pub struct Fans(Vec<[Vec<Vec3A>; 9]>);

impl Fans {
    pub fn new(quality: Quality) -> Self {
        let fans = |count: u32| {
            std::array::from_fn(|phase| {
                // Neighbours get phases that are far apart.
                let point = |ray: u32| on_disc(ray * 9 + (phase as u32 * 4) % 9, count * 9);
                (0..count).map(point).map(|it| it.extend((1.0 - it.length_squared()).sqrt()).into()).collect()
            })
        };
        let counts = (0..=MAX_DOUBLINGS).map(|doublings| quality.gather_rays.max(1) << doublings);
        Self(counts.chain([quality.probe_rays.div_ceil(6).max(1)]).map(fans).collect())
    }

    #[inline]
    fn of(&self, luxel: &Luxel, group: &Group) -> &[Vec3A] {
        &self.0[if group.is_of_probes { self.0.len() - 1 } else { luxel.doublings.into() }][usize::from(luxel.phase)]
    }
}

/// Returns a function that turns a direction of a fan to the luxel's normal.
#[inline]
fn turn_to(luxel: &Luxel) -> impl Fn(Vec3A) -> Vec3A {
    let (surface, (across, up)) = (luxel.surface, luxel.surface.normal.any_orthonormal_pair());
    move |ray| {
        let direction = across * ray.x + up * ray.y + surface.normal * ray.z;
        // On a smoothed face, some would go into the face itself.
        direction - surface.flat * (2.0 * direction.dot(surface.flat).min(0.0))
    }
}

/// Returns the light that arrives from `direction`.
#[inline]
fn directed(colour: Vec3A, direction: Vec3A, normal: Vec3A) -> Value {
    Value { colour, slope: (direction - normal * direction.dot(normal)) * (colour.element_sum() * SLOPE_GAIN) }
}

/// What the rays of one luxel add up to.
#[derive(Default)]
struct Totals {
    sky: Sum,
    dirt: f32,
    /// How many have hit back faces.
    backs: u32,
    /// How many have hit the back of a door's face, and the last such door.
    door_backs: u32,
    door: Doors,
}

pub struct RayTracer<'a> {
    pub tracer: &'a Tracer,
    pub luxels: &'a Luxels,
    pub tables: &'a [Table],
    pub fans: &'a Fans,
    pub ambience: &'a Ambience,
    pub is_directional: bool,
}

impl RayTracer<'_> {
    #[inline(always)]
    fn target(&self, hit: &Hit) -> Target {
        let luxel = hit.luxel().filter(|_| !hit.is_back);
        let luxel = luxel.map_or(NONE, |(face, at)| self.tables[face as usize].at((at + 0.5).as_ivec2()));
        let share = (hit.distance / self.ambience.bounce.nearest).min(1.0);
        // A branch would wait for the table, which is seldom in the cache.
        let plain = u32::from((luxel != NONE) & (hit.info.emission == Vec3A::ZERO)) * Target::PLAIN;
        Target(luxel << Target::BITS | plain | (share * Target::FAR as f32 + 0.5) as u32)
    }

    /// Traces the rays of the luxels that are new. With `former` rays, those are the luxels that have a ray through one
    /// of `changes`, or to a luxel that `is_dead`.
    pub fn trace(
        &self,
        group: &Group,
        former: Option<&Rays>,
        changes: &[Bounds],
        is_dead: &[bool],
    ) -> (Rays, Vec<Found>) {
        let count = group.luxels.clone().map(|luxel| self.fans.of(&self.luxels[luxel], group).len()).sum();
        let bounds = former.map_or(group.bounds, |former| former.bounds);
        let mut rays = Rays { targets: Vec::with_capacity(count), crossings: Vec::new(), bounds };
        // The rays to trace are those of the stale luxels that are left with no target.
        let (mut stale, mut segments) = (Vec::new(), Vec::with_capacity(if former.is_some() { 0 } else { count }));
        for number in group.luxels.clone() {
            let luxel = &self.luxels[number];
            let fan = self.fans.of(luxel, group);
            let own = rays.targets.len()..rays.targets.len() + fan.len();
            let former = former.filter(|_| luxel.is_alive);
            rays.targets.extend(former.and_then(|it| it.targets.get(own.clone())).unwrap_or_default());
            rays.targets.resize(own.end, Target::NONE);
            let (targets, crossings) = (&mut rays.targets[own.clone()], former.map(|it| it.crossings_of(own.clone())));
            let is_dead = |target: Target| is_dead[target.luxel() as usize];
            let valid = crossings.filter(|crossings| {
                !self.forget_changed(luxel, fan, targets, changes, is_dead)
                    && !crossings.iter().any(|it| is_dead(it.on_door) || is_dead(it.beyond))
            });
            if let Some(crossings) = valid {
                rays.crossings.extend(crossings);
            } else if luxel.is_alive {
                let (origin, turn) = (self.origin(luxel), turn_to(luxel));
                targets.iter_mut().filter(|it| !it.is_plain()).for_each(|it| *it = Target::NONE);
                segments.extend(fan.iter().zip(targets).filter(|it| !it.1.is_plain()).map(|it| [origin, turn(*it.0)]));
                stale.push((number, own));
            }
        }
        let mut results = self.tracer.first_of_each(&segments).zip(&segments);
        let mut add_up = |(luxel, own): (u32, std::ops::Range<usize>)| {
            let (mut totals, weight) = (Totals::default(), 1.0 / own.len() as f32);
            let normal = (self.is_directional && !group.is_of_probes).then_some(self.luxels[luxel].surface.normal);
            for index in own {
                if rays.targets[index].is_plain() {
                    totals.dirt += self.dirt(self.distance(&self.luxels[luxel], rays.targets[index]));
                } else if let Some((result, &segment)) = results.next()
                    && let Some((layer, light)) = self.note(index, segment, result, &mut rays, &mut totals)
                {
                    let value = normal.map_or(Value::flat(light), |normal| directed(light, segment[1], normal));
                    totals.sky.add(layer, value * weight);
                }
            }
            let weight = if group.is_of_probes { 0.0 } else { weight };
            let is_inside_wall = totals.backs as f32 * weight > INSIDE_WALL_FRACTION;
            let under_door =
                if totals.door_backs as f32 * weight > INSIDE_DOOR_FRACTION { totals.door } else { Doors::NONE };
            Found { luxel, sky: totals.sky.take(), dirt: totals.dirt * weight, is_inside_wall, under_door }
        };
        let found = stale.into_iter().map(&mut add_up).collect();
        rays.crossings.sort_unstable_by_key(|crossing| crossing.ray);
        (rays, found)
    }

    fn origin(&self, luxel: &Luxel) -> Vec3A {
        luxel.surface.position + luxel.surface.flat * self.tracer.ray_bias
    }

    /// The length of a ray, to within a luxel.
    fn distance(&self, from: &Luxel, target: Target) -> f32 {
        self.luxels[target.luxel()].surface.position.distance(from.surface.position)
    }

    fn dirt(&self, distance: f32) -> f32 {
        (1.0 - distance / self.ambience.dirt.depth).max(0.0)
    }

    /// Takes the target from each of a luxel's rays that may now hit something else, and returns whether there is one.
    fn forget_changed(
        &self,
        luxel: &Luxel,
        fan: &[Vec3A],
        targets: &mut [Target],
        changes: &[Bounds],
        is_dead: impl Fn(Target) -> bool,
    ) -> bool {
        let (origin, flat, turn, mut is_any) = (self.origin(luxel), luxel.surface.flat, turn_to(luxel), false);
        let mut forget = |target: &mut Target| (*target, is_any) = (Target::NONE, true);
        targets.iter_mut().filter(|it| is_dead(**it)).for_each(&mut forget);
        let length = |target: Target| match target.luxel() {
            NONE => ENDLESS,
            hit => self.distance(luxel, target) + self.luxels.spacing_of(hit) * 2.0,
        };
        let is_ahead = |it: &&Bounds| (it.centre() - origin).dot(flat) + it.half_size().dot(flat.abs()) >= 0.0;
        for change in changes.iter().filter(is_ahead) {
            // The test against a sphere needs no division.
            let (way, radius_squared) = (change.centre() - origin, change.half_size().length_squared());
            let least = (way.length_squared() - radius_squared).max(0.0).sqrt();
            for (direction, target) in fan.iter().map(|&ray| turn(ray)).zip(&mut *targets) {
                if (least == 0.0 || direction.dot(way) >= least)
                    && change.is_crossed(origin, direction, length(*target))
                {
                    forget(target);
                }
            }
        }
        is_any
    }

    /// Records what the ray at `index` has hit, and returns the light that it brings from the sky or an emissive face.
    #[inline]
    fn note(
        &self,
        index: usize,
        [origin, direction]: [Vec3A; 2],
        (hit, passage): (Option<Hit>, Option<Passage>),
        rays: &mut Rays,
        totals: &mut Totals,
    ) -> Option<(Layer, Vec3A)> {
        let (target, mut distance) =
            hit.as_ref().map_or((Target::NONE, ENDLESS), |hit| (self.target(hit), hit.distance));
        rays.bounds = rays.bounds.with(origin + direction * distance);
        let light = match hit {
            Some(hit) if hit.is_back => {
                totals.backs += 1;
                Vec3A::ZERO
            }
            Some(hit) if !hit.info.is_sky => hit.info.emission,
            _ => {
                distance = ENDLESS;
                self.ambience.sky_toward(direction)
            }
        };
        let mut layer = Some(Layer::STEADY);
        if let Some(Passage { doors, door }) = passage {
            layer = doors.and_then(|doors| Layer::STEADY.through(doors));
            let first = Doors::NONE.with(door.info.door).unwrap_or_default();
            if door.is_back {
                (totals.door_backs, totals.door) = (totals.door_backs + 1, first);
            } else {
                distance = door.distance;
            }
            rays.crossings.push(Crossing {
                ray: index as u32,
                door: first,
                on_door: self.target(&door),
                doors: doors.unwrap_or_default(),
                beyond: if doors.is_some() { target } else { Target::NONE },
            });
        } else {
            rays.targets[index] = target;
        }
        totals.dirt += self.dirt(distance);
        layer.filter(|_| light != Vec3A::ZERO).map(|layer| (layer, light))
    }

    /// Adds to the sum of each of a group's luxels the light that its rays find in `reflected`.
    pub fn gather(&self, group: &Group, rays: &Rays, reflected: &Field, wants_slopes: bool, sums: &mut [Sum]) {
        let traced = (!rays.are_kept()).then(|| self.trace(group, None, &[], &[]).0);
        let (rays, mut first) = (traced.as_ref().unwrap_or(rays), 0);
        let is_directed = wants_slopes && self.is_directional && !group.is_of_probes;
        for (luxel, sum) in self.luxels.all[group.luxels.start as usize..group.luxels.end as usize].iter().zip(sums) {
            let fan = self.fans.of(luxel, group);
            let (own, weight) = (first..first + fan.len(), 1.0 / fan.len() as f32);
            first = own.end;
            if is_directed {
                let turn = turn_to(luxel);
                for (target, &ray) in rays.targets[own.clone()].iter().zip(fan) {
                    let unit = directed(Vec3A::X, turn(ray), luxel.surface.normal).slope;
                    let directed = |colour: Vec3A| Value { colour, slope: unit * colour.element_sum() };
                    sum.add_sample(reflected.get(target.luxel()), |it| {
                        directed(it.colour * (weight * target.weight()))
                    });
                }
            } else {
                for target in &rays.targets[own.clone()] {
                    sum.add_sample(reflected.get(target.luxel()), |it| {
                        Value::flat(it.colour * (weight * target.weight()))
                    });
                }
            }
            for crossing in rays.crossings_of(own) {
                crossing.gather(reflected, weight, sum);
            }
        }
    }
}

impl Crossing {
    /// As a door opens, the light from its own face gives way to that from behind it.
    fn gather(&self, reflected: &Field, weight: f32, sum: &mut Sum) {
        let mut add = |target: Target, change: &dyn Fn(Layer) -> Option<Layer>| {
            let sample = reflected.get(target.luxel());
            for &(layer, packed) in
                [(Layer::STEADY, sample.steady)].iter().chain(sample.layers).filter(|it| it.1.colour != 0)
            {
                if let Some(layer) = change(layer) {
                    sum.add(layer, Value::flat(packed.unpack().colour * (weight * target.weight())));
                }
            }
        };
        add(self.on_door, &Some);
        add(self.on_door, &|layer| layer.negated().through(self.door));
        add(self.beyond, &|layer| layer.through(self.doors));
    }
}
