//! Light that comes straight from a lamp or a sun.

use glam::{Vec2, Vec3A};

use crate::baker::lamps::{Lamp, Lamps};
use crate::baker::luxels::{GROUP_SIZE, Group, Luxels, NONE};
use crate::baker::tracer::{ShadowCache, Tracer, on_disc};
use crate::bounds::Bounds;
use crate::layer::Doors;
use crate::{Falloff, Quality};

/// The edge of a fainter light's shadow cannot be seen, and gets no further rays.
const FAINT: f32 = 1.0 / 64.0;

/// A luxel's index in its group, and the fraction of a lamp's colour that it receives. The index takes the place of the
/// number's lowest bits.
#[derive(Clone, Copy, PartialEq)]
pub struct Lit(u32);

impl Lit {
    pub fn new(index: usize, intensity: f32) -> Self {
        Self(intensity.to_bits() & !0xff | index as u32)
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.0 & 0xff) as usize
    }

    #[inline]
    pub fn intensity(self) -> f32 {
        f32::from_bits(self.0 & !0xff)
    }
}

/// The light of one lamp that reaches a group through the same doors.
#[derive(Clone, PartialEq)]
pub struct Contribution {
    /// The lamp's key.
    pub lamp: u64,
    pub doors: Doors,
    pub lit: Vec<Lit>,
}

/// How much of a lamp a point sees.
#[derive(Clone, Copy, Default, PartialEq)]
struct Visibility {
    open: f32,
    /// The part that is behind doors, and the first such doors.
    behind_doors: f32,
    doors: Doors,
}

impl Visibility {
    const FULL: Self = Self { open: 1.0, behind_doors: 0.0, doors: Doors::NONE };

    #[inline]
    fn of(rays: impl ExactSizeIterator<Item = Option<Doors>>) -> Self {
        let (mut seen, share) = (Self::default(), 1.0 / rays.len() as f32);
        for doors in rays.flatten() {
            if doors == Doors::NONE {
                seen.open += share;
            } else {
                seen.behind_doors += share;
                seen.doors = if seen.doors == Doors::NONE { doors } else { seen.doors };
            }
        }
        seen
    }

    fn is_partial(self) -> bool {
        self.open.fract() + self.behind_doors.fract() > 0.0
    }
}

/// Points on the unit disc, which pick parts of a light that has a size.
pub struct ShadowSamples {
    /// For the first test of a luxel.
    first: Vec<Vec2>,
    /// For the extra rays at the edge of a shadow: the offset within the luxel, and the point on the disc.
    extra: Vec<(Vec2, Vec2)>,
}

impl ShadowSamples {
    pub fn new(quality: Quality) -> Self {
        let count = quality.shadow_rays;
        // The offsets form a lattice, in an order that is uncorrelated with the points on the disc.
        let shift = |number: u32| {
            (Vec2::new((number * 5 % count) as f32, (number * 15 % count) as f32) + 0.5) / count as f32 - 0.5
        };
        Self {
            first: (0..4).map(|number| on_disc(number, 4)).collect(),
            extra: (0..count).map(|number| (shift(number), on_disc(number, count))).collect(),
        }
    }
}

pub struct DirectLighting<'a> {
    pub tracer: &'a Tracer,
    pub luxels: &'a Luxels,
    pub is_inside_wall: &'a [bool],
    pub samples: &'a ShadowSamples,
}

impl DirectLighting<'_> {
    /// Returns a group's direct light. That of a lamp which is not newer than the scene `since` is taken from `former`,
    /// unless one of `changes` may be in its way.
    pub fn light(
        &self,
        group: &Group,
        lamps: &Lamps,
        former: &[Contribution],
        since: u32,
        changes: &[Bounds],
    ) -> Vec<Contribution> {
        let (mut contributions, around) = (Vec::new(), group.bounds.grown(group.spacing));
        let open: Vec<u32> =
            group.luxels.clone().filter(|&it| self.is_open(it) && self.luxels[it].finish.takes_light).collect();
        let mut lamps = lamps.around(group.bounds);
        lamps.sort_unstable_by_key(|lamp| lamp.key);
        for lamp in lamps {
            if lamp.since > since || changes.iter().any(|&change| lamp.may_be_blocked(around, change)) {
                self.trace(lamp, group, &open, &mut contributions);
            } else {
                let first = former.partition_point(|it| it.lamp < lamp.key);
                contributions.extend(former[first..].iter().take_while(|it| it.lamp == lamp.key).cloned());
            }
        }
        contributions.shrink_to_fit();
        contributions
    }

    fn is_open(&self, luxel: u32) -> bool {
        self.luxels[luxel].is_alive && !self.is_inside_wall[luxel as usize]
    }

    #[inline]
    fn start(&self, luxel: u32) -> Vec3A {
        let surface = &self.luxels[luxel].surface;
        surface.position + surface.flat * self.tracer.ray_bias
    }

    /// `spread` is a point on the unit disc.
    #[inline]
    fn ray(&self, lamp: &Lamp, from: Vec3A, spread: Vec2, shadow_cache: &mut ShadowCache) -> Option<Doors> {
        let light = &lamp.light;
        let aside = |way: Vec3A| {
            let (a, b) = way.any_orthonormal_pair();
            (a * spread.x + b * spread.y) * light.radius
        };
        match light.falloff {
            Falloff::Sun(travel) => self.tracer.passes_to_sky(from, (aside(travel) - travel).normalize(), shadow_cache),
            _ => {
                // A lamp that stands exactly on a face still shines from it.
                let way = (from - light.position).normalize_or(Vec3A::Y);
                let to = light.position + way * self.tracer.ray_bias;
                self.tracer.passes(from, if light.radius > 0.0 { to + aside(way) } else { to }, shadow_cache)
            }
        }
    }

    /// Estimates the visibility of a lamp with a few rays.
    #[inline]
    fn visibility(&self, lamp: &Lamp, from: Vec3A, shadow_cache: &mut ShadowCache) -> Visibility {
        let spreads = if lamp.light.radius > 0.0 { &self.samples.first[..] } else { &[Vec2::ZERO] };
        Visibility::of(spreads.iter().map(|&spread| self.ray(lamp, from, spread, shadow_cache)))
    }

    /// Measures it over the whole area of a luxel.
    fn refined_visibility(&self, lamp: &Lamp, luxel: u32, shadow_cache: &mut ShadowCache) -> Visibility {
        let toward = |axis: usize, shift: f32| match self.luxels.links[luxel as usize][axis + usize::from(shift > 0.0)]
        {
            other if self.is_open(other) => (self.start(other) - self.start(luxel)) * shift.abs(),
            _ => Vec3A::ZERO,
        };
        let from = |shift: Vec2| self.start(luxel) + toward(0, shift.x) + toward(2, shift.y);
        Visibility::of(
            self.samples.extra.iter().map(|&(shift, spread)| self.ray(lamp, from(shift), spread, shadow_cache)),
        )
    }

    /// Adds the light of one lamp on the `open` luxels of a group.
    fn trace(&self, lamp: &Lamp, group: &Group, open: &[u32], contributions: &mut Vec<Contribution>) {
        let mut shadow_cache = ShadowCache::default();
        let mut faced: smallvec::SmallVec<[(u32, f32, Visibility); 256]> = smallvec::SmallVec::new();
        let (mut last, mut is_seen) = ((Vec3A::NAN, Visibility::default()), false);
        for &luxel in open {
            let surface = &self.luxels[luxel].surface;
            let intensity = lamp.intensity_on(lamp.light.incidence(surface.position), surface.normal);
            if intensity > 0.0 {
                // The faces of a probe share their rays.
                if self.start(luxel) != last.0 {
                    last = (self.start(luxel), self.visibility(lamp, self.start(luxel), &mut shadow_cache));
                }
                is_seen |= last.1 != Visibility::default();
                faced.push((luxel, intensity, last.1));
            }
        }
        if !is_seen {
            return;
        }
        if !self.samples.extra.is_empty() && !group.is_of_probes {
            self.refine_edges(lamp, group, &mut faced, &mut shadow_cache);
        }
        let first = contributions.len();
        let mut add = |doors: Doors, lit: Lit| match contributions[first..].iter_mut().find(|it| it.doors == doors) {
            Some(contribution) => contribution.lit.push(lit),
            None => {
                contributions.push(Contribution { lamp: lamp.key, doors, lit: Vec::with_capacity(faced.len()) });
                contributions.last_mut().into_iter().for_each(|it| it.lit.push(lit));
            }
        };
        for &(luxel, intensity, seen) in &faced {
            for (doors, share) in [(Doors::NONE, seen.open), (seen.doors, seen.behind_doors)] {
                if share > 0.0 {
                    add(doors, Lit::new((luxel - group.luxels.start) as usize, intensity * share));
                }
            }
        }
        contributions[first..].iter_mut().for_each(|it| it.lit.shrink_to_fit());
    }

    /// Gives more rays to the luxels at the edges of shadows.
    fn refine_edges(
        &self,
        lamp: &Lamp,
        group: &Group,
        faced: &mut [(u32, f32, Visibility)],
        shadow_cache: &mut ShadowCache,
    ) {
        let mut first_seen = [None; GROUP_SIZE];
        for &(luxel, _, seen) in &*faced {
            first_seen[(luxel - group.luxels.start) as usize] = Some(seen);
        }
        // An edge that runs between two groups nearly always enters both.
        let has_edge = faced.iter().any(|it| it.2 != Visibility::FULL);
        for (luxel, _, seen) in faced.iter_mut().filter(|it| has_edge && it.1 * lamp.strength >= FAINT) {
            let links = self.luxels.links[*luxel as usize];
            let differs = |other: u32| match first_seen.get(other.wrapping_sub(group.luxels.start) as usize) {
                Some(known) if group.luxels.contains(&other) => known.is_some_and(|known| known != *seen),
                _ => {
                    other != NONE
                        && self.is_open(other)
                        && self.visibility(lamp, self.start(other), shadow_cache) != *seen
                }
            };
            if seen.is_partial() || links.into_iter().any(differs) {
                *seen = self.refined_visibility(lamp, *luxel, shadow_cache);
            }
        }
    }
}
