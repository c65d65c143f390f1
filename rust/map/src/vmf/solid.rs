//! A VMF's solids, their sides and their displacements.

use glam::{DVec2, DVec3};

use super::blocks::Item;
use super::{Membership, Parser};
use crate::cursor::is_non_number;
use crate::{Brush, Displacement, Face, Message, Projection, limits, parse_numbers};

/// The maximum number of points along a displacement's side, which is reached at power 4.
const MAX_SIDE: usize = 17;

/// One of a `dispinfo`'s blocks: each row's line and numbers, by its index.
#[derive(Default)]
struct Rows([Option<(u32, Vec<f64>)>; MAX_SIDE]);

impl Parser<'_> {
    pub(super) fn solid(&mut self) -> Result<(Brush, Membership), Message> {
        self.counts.primitive().map_err(|e| self.blocks.error(e))?;
        let mut brush = Brush { line: self.blocks.line(), ..Brush::default() };
        let mut membership = Membership::default();
        while let Some(item) = self.blocks.next()? {
            if item.opens("side") {
                limits::check(brush.faces.len() + 1, limits::FACES_PER_BRUSH, "faces in one brush")
                    .map_err(|e| self.blocks.error(e))?;
                brush.faces.push(self.side()?);
            } else if item.opens("editor") {
                membership = self.editor()?;
            } else {
                self.blocks.skip(&item)?;
            }
        }
        brush.faces.shrink_to_fit();
        Ok((brush, membership))
    }

    /// The numbers of `item`, if it is the key `key`.
    fn numbers<const N: usize>(&self, item: &Item, key: &str) -> Result<Option<[f64; N]>, Message> {
        let Some(text) = item.value_of(key) else { return Ok(None) };
        let numbers = parse_numbers(text).and_then(|numbers| numbers.as_slice().try_into().ok());
        numbers.map(Some).ok_or_else(|| {
            let wanted = if N == 1 { "a number".to_owned() } else { format!("{N} numbers") };
            self.blocks.error(format!("{key} should be {wanted}, but is {}", Message::quote(text)))
        })
    }

    /// Hammer saves a NaN where a texture was fitted to a flat edge, or a grid collapsed; the map is still good.
    fn zero_non_numbers(&mut self, item: &mut Item) {
        let Item::Pair(key, text) = item else { return };
        // Every spelling has one of these characters.
        if memchr::memchr3(b'n', b'N', b'#', text.as_bytes()).is_none() {
            return;
        }
        let plain = text.replace("(ind)", "");
        let words = || plain.split([' ', '\t', '[', ']']);
        if words().any(is_non_number) {
            let warning = format!("{} holds a number that is not finite, which counts as 0", Message::quote(key));
            self.warnings.push(self.blocks.error(warning));
            *text = words().flat_map(|word| [if is_non_number(word) { "0" } else { word }, " "]).collect();
        }
    }

    fn side(&mut self) -> Result<Face, Message> {
        let line = self.blocks.line();
        let (mut plane, mut texture, mut u, mut v, mut displacement) = (None, None, None, None, None);
        let (mut rotation, mut smoothing_groups, mut lightmap_scale) = (0.0, 0, Face::DEFAULT_LIGHTMAP_SCALE);
        while let Some(mut item) = self.blocks.next()? {
            if item.value_of("uaxis").or(item.value_of("vaxis")).is_some() {
                self.zero_non_numbers(&mut item);
            }
            plane = self.numbers::<9>(&item, "plane")?.or(plane);
            u = self.numbers::<5>(&item, "uaxis")?.or(u);
            v = self.numbers::<5>(&item, "vaxis")?.or(v);
            if let Some(name) = item.value_of("material") {
                texture = Some(self.counts.textures.get(name).map_err(|e| self.blocks.error(e))?);
            } else if let Some(text) = item.value_of("rotation") {
                rotation = text.trim().parse().ok().filter(|r: &f64| r.is_finite()).unwrap_or_default();
            } else if let Some(text) = item.value_of("smoothing_groups") {
                smoothing_groups = text.trim().parse::<i64>().unwrap_or_default() as u32;
            } else if let Some(text) = item.value_of("lightmapscale") {
                let units = text.trim().parse().ok().filter(|&units: &f64| units >= 1.0);
                lightmap_scale = units.map_or(lightmap_scale, |units| units as u16);
            } else if item.opens("dispinfo") {
                displacement = Some(Box::new(self.displacement()?));
            } else {
                self.blocks.skip(&item)?;
            }
        }
        let plane = plane.ok_or_else(|| Message::new(&self.file, line, "a side has no plane"))?;
        let points = [0, 3, 6].map(|start| DVec3::from_slice(&plane[start..]));
        let projection = u.zip(v).map_or_else(Projection::default, |(u, v)| Projection::Valve {
            axes: [DVec3::from_slice(&u), DVec3::from_slice(&v)],
            offset: DVec2::new(u[3], v[3]),
            rotation,
            scale: DVec2::new(u[4], v[4]),
        });
        Ok(Face {
            points,
            texture: texture.unwrap_or_default(),
            projection,
            flags: None,
            hexen2_number: None,
            smoothing_groups,
            lightmap_scale,
            displacement,
            line,
        })
    }

    fn displacement(&mut self) -> Result<Displacement, Message> {
        self.counts.displacement().map_err(|e| self.blocks.error(e))?;
        let line = self.blocks.line();
        let mut displacement = Displacement::default();
        let mut blocks = ["normals", "distances", "offsets", "alphas"].map(|name| (name, Rows::default()));
        while let Some(item) = self.blocks.next()? {
            if let Some([power]) = self.numbers(&item, "power")? {
                displacement.power = if power.fract() == 0.0 { power as u8 } else { 0 };
            } else if let Some(start) = self.numbers(&item, "startposition")? {
                displacement.start = DVec3::from_array(start);
            } else if let Some([elevation]) = self.numbers(&item, "elevation")? {
                displacement.elevation = elevation;
            } else if let Some((_, rows)) = blocks.iter_mut().find(|(name, _)| item.opens(name)) {
                *rows = self.rows()?;
            } else {
                self.blocks.skip(&item)?;
            }
        }
        if !(2..=4).contains(&displacement.power) {
            return Err(Message::new(&self.file, line, "a displacement's power must be 2, 3 or 4"));
        }
        let side = displacement.side();
        let [normals, distances, offsets, alphas] = blocks.map(|(_, rows)| rows);
        let (normals, offsets) = (self.grid(normals, side, 3)?, self.grid(offsets, side, 3)?);
        let distances = self.grid(distances, side, 1)?;
        displacement.alphas = self.grid(alphas, side, 1)?;
        if !offsets.is_empty() || !distances.is_empty() {
            let vector = |grid: &[f64], i: usize| grid.get(i * 3..i * 3 + 3).map_or(DVec3::ZERO, DVec3::from_slice);
            let offset = |i| vector(&normals, i) * distances.get(i).copied().unwrap_or_default() + vector(&offsets, i);
            displacement.offsets = (0..side * side).map(offset).collect();
            if !displacement.offsets.iter().all(|offset| offset.is_finite()) {
                return Err(Message::new(&self.file, line, "a displacement's distances are too large to be numbers"));
            }
        }
        Ok(displacement)
    }

    fn rows(&mut self) -> Result<Rows, Message> {
        let mut rows = Rows::default();
        while let Some(mut item) = self.blocks.next()? {
            self.zero_non_numbers(&mut item);
            if let Item::Pair(key, text) = &item
                && let Some(index) = key.to_ascii_lowercase().strip_prefix("row").and_then(|n| n.parse::<usize>().ok())
                && let Some(row) = rows.0.get_mut(index)
            {
                let numbers = parse_numbers(text)
                    .ok_or_else(|| self.blocks.error(format!("{key} holds something that is not a number")))?;
                *row = Some((self.blocks.line(), numbers.into_vec()));
            }
            self.blocks.skip(&item)?;
        }
        Ok(rows)
    }

    /// Concatenates the rows, with zeros for missing ones. The result is empty if all rows are missing.
    fn grid(&self, rows: Rows, side: usize, width: usize) -> Result<Vec<f64>, Message> {
        let mut grid = Vec::new();
        let length = side * width;
        for (index, row) in rows.0.into_iter().take(side).enumerate() {
            let Some((line, numbers)) = row else { continue };
            if numbers.len() != length {
                return Err(Message::new(
                    &self.file,
                    line,
                    format!("row{index} should be {length} numbers, but is {}", numbers.len()),
                ));
            }
            grid.resize(side * length, 0.0);
            grid[index * length..][..length].copy_from_slice(&numbers);
        }
        Ok(grid)
    }
}
