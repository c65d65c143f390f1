//! Brushes and patches in a `.map`.

use std::sync::Arc;

use glam::{DVec2, DVec3};

use super::comments::{HEXEN2_MARK, SUBDIVISIONS_MARK, marked_numbers};
use super::reader::Parser;
use crate::{
    Brush, Comments, Face, FaceFlags, Message, Patch, PatchPoint, Plane, Projection, State, TextureName, limits,
};

#[derive(Clone, Copy, PartialEq)]
pub enum BrushSyntax {
    Plain,
    BrushDef,
    BrushDef3,
}

pub enum Primitive {
    Brush(Arc<Brush>, BrushSyntax),
    Patch(Arc<Patch>),
}

impl Primitive {
    /// Inserts `earlier` before the primitive's own comments.
    pub fn prepend_comments(&mut self, mut earlier: Comments) {
        if earlier.text().is_none() {
            return;
        }
        let own = match self {
            Self::Brush(brush, _) => &mut Arc::make_mut(brush).comments,
            Self::Patch(patch) => &mut Arc::make_mut(patch).comments,
        };
        earlier.append(own);
        *own = earlier;
    }
}

impl Parser<'_> {
    /// Reads what follows the opening brace on `line`, up to and including the closing one.
    pub(super) fn primitive_body(&mut self, line: u32, entity_line: u32) -> Result<Primitive, Message> {
        let syntax = if self.lexer.accept_keyword("patchDef2") || self.lexer.accept_keyword("patchDef3") {
            None
        } else if self.lexer.accept_keyword("brushDef3") {
            self.hints.doom3_syntax = true;
            Some(BrushSyntax::BrushDef3)
        } else if self.lexer.accept_keyword("brushDef") {
            Some(BrushSyntax::BrushDef)
        } else if self.lexer.peek() == Some(b'"') {
            return Err(self
                .error(format!("a key stands inside a brush; is the entity of line {entity_line} missing its '}}'?")));
        } else {
            return Ok(Primitive::Brush(Arc::new(self.brush(BrushSyntax::Plain, line)?), BrushSyntax::Plain));
        };
        self.hints.quake3_syntax = true;
        self.lexer.expect(b'{', "to begin the definition")?;
        let mut primitive = match syntax {
            Some(syntax) => Primitive::Brush(Arc::new(self.brush(syntax, line)?), syntax),
            None => Primitive::Patch(Arc::new(self.patch(line)?)),
        };
        self.lexer.expect(b'}', "after the definition")?;
        primitive.prepend_comments(self.lexer.comments.take());
        Ok(primitive)
    }

    /// Reads faces up to and including the closing brace.
    fn brush(&mut self, syntax: BrushSyntax, line: u32) -> Result<Brush, Message> {
        let mut faces = Vec::with_capacity(6);
        loop {
            self.primitive_keys()?;
            if self.lexer.accept(b'}') {
                faces.shrink_to_fit();
                return Ok(Brush { faces, state: State::default(), comments: self.lexer.comments.take(), line });
            }
            if self.lexer.peek() != Some(b'(') {
                return Err(self.lexer.cursor.expected("'(' to begin a face, or '}' to end the brush"));
            }
            limits::check(faces.len() + 1, limits::FACES_PER_BRUSH, "faces in one brush").map_err(|e| self.error(e))?;
            let line = self.lexer.line();
            faces.push(self.face(syntax, line).map_err(|error| self.locate_face_error(error, line))?);
        }
    }

    /// Doom 3's editor keeps its own keys inside brushes and patches. No other syntax has room for them, so they
    /// are kept as comments.
    fn primitive_keys(&mut self) -> Result<(), Message> {
        while self.lexer.peek() == Some(b'"') {
            let (key, value) = self.pair()?;
            self.lexer.comments.add_line(&format!(" {key:?} {value:?}"));
        }
        Ok(())
    }

    /// Moves an error back to the line of an incomplete face. The parser notices such a face only on the next line.
    fn locate_face_error(&self, mut error: Message, line: u32) -> Message {
        if error.line > line && matches!(self.lexer.cursor.byte(), Some(b'(' | b'}')) {
            error.text = format!("the face is cut short: {} on line {}", error.text, error.line);
            error.line = line;
        }
        error
    }

    fn face(&mut self, syntax: BrushSyntax, line: u32) -> Result<Face, Message> {
        let points = match syntax {
            BrushSyntax::BrushDef3 => self.plane_equation()?,
            _ => [self.point()?, self.point()?, self.point()?],
        };
        let matrix = if syntax == BrushSyntax::Plain { None } else { Some(self.matrix()?) };
        let mut face = Face { line, ..Face::new(points, self.texture()?) };
        face.projection = match matrix {
            Some(rows) => Projection::from_matrix(rows, face.normal()),
            None => self.projection()?,
        };
        let mut numbers = smallvec::SmallVec::<[f64; 6]>::new();
        let comment = loop {
            let comment = self.lexer.trailing_comment();
            match if numbers.len() < 6 { self.lexer.accept_number() } else { None } {
                Some(number) => numbers.push(number),
                None => break comment,
            }
        };
        let hexen2_number = match numbers[..] {
            [number] if syntax == BrushSyntax::Plain => Some([number]),
            _ => comment.and_then(|comment| marked_numbers(comment, HEXEN2_MARK)),
        };
        face.hexen2_number = hexen2_number.map(|[number]| (number as f32).clamp(f32::MIN, f32::MAX));
        let has_meaning = match syntax {
            BrushSyntax::BrushDef3 => false,
            BrushSyntax::BrushDef if numbers.len() == 1 => false,
            _ => !matches!(numbers.len(), 4 | 5),
        };
        if !has_meaning {
            self.keep_as_comment("after a face", &numbers);
        }
        if let ([contents, surface, rest @ ..], false) = (&numbers[..], syntax == BrushSyntax::BrushDef3) {
            face.flags = Some(FaceFlags {
                // The cast goes through `i64` because some editors print the top bit as a sign.
                contents: *contents as i64 as u32,
                surface: *surface as i64 as u32,
                value: rest.first().map_or(0.0, |&value| (value as f32).clamp(f32::MIN, f32::MAX)),
                colour: if let [_, r, g, b] = *rest { Some([r as u8, g as u8, b as u8]) } else { None },
            });
            self.hints.face_flags = true;
        }
        let [p0, p1, p2] = points;
        match comment.filter(|_| matches!(face.projection, Projection::Standard { .. })).map(str::trim_end) {
            Some("//TX1") => face.projection = Projection::from_quark(p0, p2, p1),
            Some("//TX2") => face.projection = Projection::from_quark(p0, p1, p2),
            _ => {}
        }
        Ok(face)
    }

    /// Preserves numbers that the document has no field for.
    fn keep_as_comment(&mut self, position: &str, numbers: &[f64]) {
        if numbers.iter().any(|&number| number != 0.0) {
            self.lexer.comments.add_line(&format!(" numbers {position}: {}", crate::format_numbers(numbers)));
        }
    }

    fn point(&mut self) -> Result<DVec3, Message> {
        self.lexer.expect(b'(', "to begin a point")?;
        let point = self.lexer.vector()?;
        self.lexer.expect(b')', "after a point's three coordinates")?;
        Ok(point)
    }

    fn plane_equation(&mut self) -> Result<[DVec3; 3], Message> {
        self.lexer.expect(b'(', "to begin a plane")?;
        let (normal, w) = (self.lexer.vector()?, self.lexer.number("a plane's distance")?);
        self.lexer.expect(b')', "after a plane's four numbers")?;
        let points =
            normal.try_normalize().map(|unit| Plane { normal: unit, distance: -w / normal.length() }.to_points());
        Ok(points.filter(|points| points.iter().all(|point| point.is_finite())).unwrap_or_default())
    }

    fn texture(&mut self) -> Result<TextureName, Message> {
        let name = self.lexer.texture()?;
        self.counts.textures.get(&name).map_err(|e| self.error(e))
    }

    /// Editors save a NaN where a texture was fitted to a flat edge; the map is still good.
    fn texture_number(&mut self) -> Result<f64, Message> {
        match self.lexer.accept_number() {
            Some(number) => Ok(number),
            None if self.lexer.accept_non_number() => {
                self.warnings.push(self.error("a texture coordinate is not finite, and counts as 0"));
                Ok(0.0)
            }
            None => Err(self.lexer.cursor.expected("a number for the texture's alignment")),
        }
    }

    fn texture_pair(&mut self) -> Result<DVec2, Message> {
        Ok(DVec2::new(self.texture_number()?, self.texture_number()?))
    }

    fn texture_triple(&mut self) -> Result<DVec3, Message> {
        Ok(self.texture_pair()?.extend(self.texture_number()?))
    }

    fn projection(&mut self) -> Result<Projection, Message> {
        if self.lexer.peek() != Some(b'[') {
            let offset = self.texture_pair()?;
            return Ok(Projection::Standard { offset, rotation: self.texture_number()?, scale: self.texture_pair()? });
        }
        let mut axis = || {
            self.lexer.expect(b'[', "to begin a texture axis")?;
            let axis = (self.texture_triple()?, self.texture_number()?);
            self.lexer.expect(b']', "after a texture axis").map(|()| axis)
        };
        let ((u, offset_u), (v, offset_v)) = (axis()?, axis()?);
        let offset = DVec2::new(offset_u, offset_v);
        Ok(Projection::Valve { axes: [u, v], offset, rotation: self.texture_number()?, scale: self.texture_pair()? })
    }

    fn matrix(&mut self) -> Result<[DVec3; 2], Message> {
        self.lexer.expect(b'(', "to begin a texture matrix")?;
        let mut row = || {
            self.lexer.expect(b'(', "to begin a row of the texture matrix")?;
            let row = self.texture_triple()?;
            self.lexer.expect(b')', "after a row of the texture matrix").map(|()| row)
        };
        let rows = [row()?, row()?];
        self.lexer.expect(b')', "after the texture matrix").map(|()| rows)
    }

    /// Reads a patch's body, up to and including its closing brace.
    fn patch(&mut self, line: u32) -> Result<Patch, Message> {
        let texture = self.texture()?;
        self.lexer.expect(b'(', "to begin the patch's size")?;
        let header: Vec<f64> = std::iter::from_fn(|| self.lexer.accept_number()).take(7).collect();
        let (size, subdivisions) = match header[..] {
            [w, h, i, j, _, _, _] => ([w as usize, h as usize], Some([i as u32, j as u32])),
            [w, h, ..] => ([w as usize, h as usize], None),
            _ => return Err(self.lexer.cursor.expected("the patch's width and height")),
        };
        for side in size {
            limits::check(side, limits::PATCH_SIDE, "points along a patch").map_err(|e| self.error(e))?;
        }
        self.keep_as_comment("after the patch's size", &header[if subdivisions.is_some() { 4 } else { 2 }..]);
        self.lexer.expect(b')', "after the patch's size")?;
        let marked = self.lexer.trailing_comment().and_then(|comment| marked_numbers(comment, SUBDIVISIONS_MARK));
        let subdivisions = subdivisions.or(marked.map(|steps| steps.map(|count| count as u32)));
        self.lexer.expect(b'(', "to begin the patch's points")?;
        let mut points = Vec::new();
        for _ in 0..size[0] {
            self.lexer.expect(b'(', "to begin a row, as many as the patch's size says")?;
            for _ in 0..size[1] {
                self.lexer.expect(b'(', "to begin a point, as many as the patch's size says")?;
                points.push(PatchPoint { position: self.lexer.vector()?, uv: self.texture_pair()? });
                self.lexer.expect(b')', "after a patch point's five numbers")?;
            }
            self.lexer.expect(b')', "to end a row, as long as the patch's size says")?;
        }
        self.lexer.expect(b')', "after as many rows as the patch's size says")?;
        self.primitive_keys()?;
        self.lexer.expect(b'}', "to end the patch")?;
        Ok(Patch {
            texture,
            size,
            points,
            subdivisions,
            state: State::default(),
            comments: self.lexer.comments.take(),
            line,
        })
    }
}
