//! Which luxel each texel of each face shows. The flat faces of one plane form a sheet, within which luxels are shared
//! and linked. Any other face is a sheet of its own.

use glam::{IVec2, UVec2};
use hammerite_world::Space;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::faces::{Difference, Faces};
use super::luxels::{Luxel, Luxels, NONE};
use super::placement::{LuxelPlacer, TexelSample};
use super::tracer::{ShadowCache, Tracer};
use crate::bounds::Bounds;
use crate::layer::Doors;

/// Along a chart's rows, and then along its columns.
const STEPS: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];
/// The most times that a luxel's number of rays is doubled.
pub const MAX_DOUBLINGS: u32 = 2;
/// Luxels along the cube of a group.
const GROUP_WIDTH: f32 = 8.0;

/// The luxel of each texel of one face, row by row.
#[derive(Clone, Default, PartialEq)]
pub struct Table {
    pub size: UVec2,
    pub luxels: Vec<u32>,
    /// The groups of those luxels.
    pub groups: SmallVec<[u32; 4]>,
}

impl Table {
    /// Returns [`NONE`] for a texel that has no luxel, or is outside the chart.
    #[inline]
    pub fn at(&self, at: IVec2) -> u32 {
        let at = at.as_uvec2();
        if at.cmplt(self.size).all() { self.luxels[(at.y * self.size.x + at.x) as usize] } else { NONE }
    }

    fn texels(&self) -> impl Iterator<Item = IVec2> + use<> {
        let size = self.size.as_ivec2();
        (0..size.y).flat_map(move |y| (0..size.x).map(move |x| IVec2::new(x, y)))
    }

    /// Fills the texels around the face with the neighbouring luxels, so that bicubic filtering has no seam either.
    fn pad(&mut self, links: &[[u32; 4]]) {
        let mut found = Vec::new();
        for axis in [0, 2] {
            for at in self.texels().filter(|&at| self.at(at) == NONE) {
                let onward = |way: usize| {
                    let from = Some(self.at(at - STEPS[way])).filter(|&from| from != NONE)?;
                    Some(Some(links[from as usize][way]).filter(|&next| next != NONE).unwrap_or(from))
                };
                found.extend(onward(axis).or_else(|| onward(axis + 1)).map(|luxel| (at.as_uvec2(), luxel)));
            }
            for (at, luxel) in found.drain(..) {
                self.luxels[(at.y * self.size.x + at.x) as usize] = luxel;
            }
        }
    }
}

/// A sheet's luxels, numbered within it from 1 on.
struct Draft {
    luxels: Vec<Luxel>,
    links: Vec<[u32; 4]>,
    /// One for each of its faces.
    tables: Vec<Table>,
    /// Metres.
    spacing: f32,
}

impl Draft {
    /// `doors` are the bounds of the doors.
    fn new(placer: &LuxelPlacer, doors: &[Bounds]) -> Self {
        let ((texels, samples), spacing) = (placer.sample_texels(), placer.faces.first().map_or(0.0, |it| it.0.luxel));
        let blank =
            |size: UVec2| Table { size, luxels: vec![NONE; size.element_product() as usize], groups: SmallVec::new() };
        let mut tables: Vec<Table> = placer.faces.iter().map(|(_, chart)| blank(chart.size)).collect();
        let (mut luxels, mut numbers) = (Vec::with_capacity(texels.len() + 1), Vec::with_capacity(texels.len()));
        luxels.push(Luxel::default());
        for (texel, sample) in texels.iter().zip(samples) {
            let number = match sample {
                TexelSample::SameAs(back) => numbers[numbers.len() - back],
                TexelSample::At(surface) => {
                    let phase = (texel.site[0].rem_euclid(3) * 3 + texel.site[1].rem_euclid(3)) as u8;
                    luxels.push(Luxel {
                        surface,
                        finish: placer.faces[texel.chart as usize].0.finish,
                        phase,
                        ..Luxel::default()
                    });
                    luxels.len() as u32 - 1
                }
            };
            numbers.push(number);
            let table = &mut tables[texel.chart as usize];
            table.luxels[usize::from(texel.at[1]) * table.size.x as usize + usize::from(texel.at[0])] = number;
        }
        let mut links = vec![[NONE; 4]; luxels.len()];
        for (texel, &own) in texels.iter().zip(&numbers) {
            for (link, step) in links[own as usize].iter_mut().zip(STEPS).filter(|(link, _)| **link == NONE) {
                *link = tables[texel.chart as usize].at(IVec2::from(texel.at.map(i32::from)) + step);
            }
        }
        tables.iter_mut().for_each(|table| table.pad(&links));
        let mut draft = Self { luxels, links, tables, spacing };
        draft.count_rays();
        let bounds = placer.faces.iter().fold(Bounds::default(), |bounds, (face, _)| bounds.union(face.bounds));
        let near: Vec<Bounds> =
            doors.iter().map(|door| door.grown(spacing)).filter(|door| door.touches(bounds)).collect();
        draft.cut_links_at(&near, placer.tracer);
        draft
    }

    /// Gives more rays to the luxels that are linked to few others.
    fn count_rays(&mut self) {
        let (mut is_seen, mut found) = (vec![false; self.luxels.len()], Vec::new());
        is_seen[NONE as usize] = true;
        for start in 0..self.luxels.len() as u32 {
            found.clear();
            found.extend((!std::mem::replace(&mut is_seen[start as usize], true)).then_some(start));
            let mut next = 0;
            while let Some(&luxel) = found.get(next) {
                let others = self.links[luxel as usize].into_iter();
                found.extend(others.filter(|&other| !std::mem::replace(&mut is_seen[other as usize], true)));
                next += 1;
            }
            let doublings = (16 / found.len().max(1)).max(1).ilog2().min(MAX_DOUBLINGS) as u8;
            found.iter().for_each(|&luxel| self.luxels[luxel as usize].doublings = doublings);
        }
    }

    /// Keeps light from being blurred under a door.
    fn cut_links_at(&mut self, doors: &[Bounds], tracer: &Tracer) {
        let start = |luxel: &Luxel| luxel.surface.position + luxel.surface.flat * tracer.ray_bias;
        for (luxel, links) in self.luxels.iter().zip(&mut self.links).take_while(|_| !doors.is_empty()) {
            let is_near = doors.iter().any(|door| door.distance_squared(luxel.surface.position) == 0.0);
            for link in links.iter_mut().filter(|link| is_near && **link != NONE) {
                let doors =
                    tracer.passes(start(luxel), start(&self.luxels[*link as usize]), &mut ShadowCache::default());
                if doors.is_some_and(|doors| doors != Doors::NONE) {
                    *link = NONE;
                }
            }
        }
    }
}

#[derive(Default)]
pub struct Sheets {
    /// By the slot of each face.
    pub tables: Vec<Table>,
    /// The luxels of each sheet.
    luxels: FxHashMap<u64, Vec<u32>>,
}

/// What placing the luxels again has changed.
#[derive(Default)]
pub struct Replaced {
    pub removed: Vec<u32>,
    /// The luxels that were kept, but have other neighbours now.
    pub relinked: Vec<u32>,
    /// The faces that have another table.
    pub faces: Vec<u32>,
}

/// What sheets are made of.
pub struct Surroundings<'a> {
    pub faces: &'a Faces,
    pub tracer: &'a Tracer,
    pub space: Space,
    pub doors: Vec<Bounds>,
    /// Metres.
    pub luxel: f32,
}

impl Sheets {
    /// Returns the slots of the faces of each sheet that has gained or lost a face, or is near a change.
    fn affected(faces: &Faces, difference: &Difference) -> Vec<(u64, Vec<u32>)> {
        let changed =
            difference.added.iter().map(|&slot| &faces[slot]).chain(difference.removed.iter().map(|it| &it.1));
        let near =
            faces.iter().map(|it| it.1).filter(|it| it.bounds.grown(it.luxel * 2.0).touches_any(&difference.changes));
        let keys: FxHashSet<u64> = changed.chain(near).filter_map(|face| face.sheet()).collect();
        let mut sheets: FxHashMap<u64, Vec<u32>> = keys.into_iter().map(|key| (key, Vec::new())).collect();
        for (slot, face) in faces.iter() {
            if let Some(slots) = face.sheet().and_then(|key| sheets.get_mut(&key)) {
                slots.push(slot);
            }
        }
        let mut sheets: Vec<_> = sheets.into_iter().collect();
        sheets.sort_unstable_by_key(|(key, slots)| (slots.first().copied(), *key));
        // The order decides which of two faces owns a luxel on their edge, so it must not depend on earlier edits.
        sheets.iter_mut().for_each(|(_, slots)| slots.sort_unstable_by_key(|&slot| faces[slot].hash));
        sheets
    }

    pub fn update(&mut self, around: &Surroundings, difference: &Difference, luxels: &mut Luxels) -> Replaced {
        let (sheets, mut replaced) = (Self::affected(around.faces, difference), Replaced::default());
        self.tables.resize(around.faces.end(), Table::default());
        for (slot, _) in &difference.removed {
            self.tables[*slot as usize] = Table::default();
        }
        // Each draft comes with the numbers of the luxels that exist already, and with those that it no longer has.
        let draft = |(key, slots): &(u64, Vec<u32>)| {
            let faces: Vec<_> =
                slots.iter().filter_map(|&it| Some((&around.faces[it], around.faces[it].chart.as_ref()?))).collect();
            let draft =
                Draft::new(&LuxelPlacer { space: around.space, tracer: around.tracer, faces: &faces }, &around.doors);
            let (former, mut unmatched) = (self.luxels.get(key).map_or(&[][..], Vec::as_slice), Vec::new());
            let mut known = FxHashMap::with_capacity_and_hasher(former.len(), Default::default());
            unmatched.extend(former.iter().filter_map(|&luxel| known.insert(luxels[luxel].key(), luxel)));
            let number =
                |luxel: &Luxel| if known.is_empty() { NONE } else { known.remove(&luxel.key()).unwrap_or(NONE) };
            let numbers: Vec<u32> = draft.luxels.iter().map(number).collect();
            unmatched.extend(known.into_values());
            (draft, numbers, unmatched)
        };
        let mut drafts: Vec<(Draft, Vec<u32>, Vec<u32>)> = sheets.par_iter().map(draft).collect();

        let first_new = luxels.all.len() as u32;
        let new = drafts.iter().flat_map(|(draft, numbers, _)| {
            draft
                .luxels
                .iter()
                .zip(numbers)
                .skip(1)
                .filter(|(_, it)| **it == NONE)
                .map(|(luxel, _)| (luxel, draft.spacing))
        });
        let new_numbers = luxels.add(&new.collect::<Vec<_>>(), around.luxel * GROUP_WIDTH, false);
        let unnumbered =
            drafts.iter_mut().flat_map(|(_, numbers, _)| numbers.iter_mut().skip(1).filter(|it| **it == NONE));
        unnumbered.zip(new_numbers).for_each(|(number, new)| *number = new);
        drafts.par_iter_mut().for_each(|(draft, numbers, _)| {
            draft.links.as_flattened_mut().iter_mut().for_each(|link| *link = numbers[*link as usize]);
            for table in &mut draft.tables {
                table.luxels.iter_mut().for_each(|luxel| *luxel = numbers[*luxel as usize]);
                table
                    .groups
                    .extend(table.luxels.iter().filter(|&&it| it != NONE).map(|&it| luxels.group_of[it as usize]));
                table.groups.dedup();
                table.groups.sort_unstable();
                table.groups.dedup();
                table.groups.shrink_to_fit();
            }
        });

        for ((key, slots), (draft, mut numbers, unmatched)) in sheets.into_iter().zip(drafts) {
            for (&luxel, links) in numbers.iter().zip(draft.links).skip(1) {
                let former = std::mem::replace(&mut luxels.links[luxel as usize], links);
                replaced.relinked.extend((luxel < first_new && former != links).then_some(luxel));
            }
            for (slot, table) in slots.into_iter().zip(draft.tables) {
                replaced.faces.extend((self.tables[slot as usize] != table).then_some(slot));
                self.tables[slot as usize] = table;
            }
            unmatched.iter().for_each(|&luxel| luxels.remove(luxel));
            replaced.removed.extend(unmatched);
            numbers.swap_remove(0);
            if numbers.is_empty() {
                self.luxels.remove(&key)
            } else {
                self.luxels.insert(key, numbers)
            };
        }
        replaced
    }
}
