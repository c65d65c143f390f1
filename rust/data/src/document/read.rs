use std::sync::Arc;

use glam::{DVec2, DVec3, DVec4};
use hammerite_map::{
    Brush, Comments, Connection, Dialect, Displacement, Document, Entity, Face, FaceFlags, GameRules, Group, Mapping,
    Message, Patch, PatchPoint, Projection, Properties, State, TextureName, TextureNames,
};
use rayon::prelude::*;

use super::{COMMENTS, GROUP_KINDS, check_brush, check_entity, check_map, check_patch};
use crate::unpack::Cursor;
use crate::{CLASS, Node, VERSION_KEY};

/// Reads the parts of one file, which share their textures' names.
#[derive(Clone)]
pub struct Reader {
    file: Arc<str>,
    textures: TextureNames,
}

/// Rejects unknown fields, so that a misspelt one is not silently lost.
fn check_fields(node: &Node, known: &[&str]) -> Result<(), String> {
    let is_known = |key: &str| [CLASS, VERSION_KEY].contains(&key) || known.contains(&key) || STATE.contains(&key);
    match node.as_table()?.iter().find(|(key, _)| !is_known(key)) {
        Some((key, _)) => Err(format!("{} is not one of its fields", Message::quote(key))),
        None => Ok(()),
    }
}

const STATE: [&str; 3] = ["group", "omit", "hidden"];

fn state(node: &Node) -> Result<State, String> {
    let flag = |key| node.field(key, Node::as_bool).map(Option::unwrap_or_default);
    Ok(State { group: node.field("group", Node::as_int)?, omit: flag("omit")?, hidden: flag("hidden")? })
}

fn comments(node: &Node) -> Result<Comments, String> {
    Ok(Comments::new(node.field(COMMENTS, Node::as_text)?.unwrap_or_default()))
}

fn list<T>(node: &Node, key: &str, read: impl FnMut(&Node) -> Result<T, String>) -> Result<Vec<T>, String> {
    node.field(key, |items| items.each(read)).map(Option::unwrap_or_default)
}

/// The fast path for a list that is still encoded. If it returns `None`, the general path reads the list or reports the
/// error.
fn rows<'a, T>(node: &'a Node, key: &str, quick: impl FnMut(&mut Cursor<'a>) -> Option<T>) -> Option<Vec<T>> {
    if let Node::Rows(rows) = node.get(key)? { rows.cursor().each(quick) } else { None }
}

fn word<T: Copy>(node: &Node, words: &[(&str, T)]) -> Result<T, String> {
    let text = node.as_text()?;
    let meaning = words.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|&(_, meaning)| meaning);
    meaning.ok_or_else(|| format!("{} is not known", Message::quote(text)))
}

fn integers<T: TryFrom<i64>, const N: usize>(node: &Node) -> Result<[T; N], String> {
    node.each(Node::as_int)?.try_into().map_err(|_| format!("expected {N} numbers"))
}

/// A row's optional third item is read by the Godot binding.
fn keys(node: &Node) -> Result<Properties, String> {
    let pairs = list(node, "keys", |row| match &row.as_list()?[..] {
        [key, text] | [key, text, _] => Ok((key.as_text()?.to_owned(), text.as_text()?.to_owned())),
        _ => Err("expected a key and its text".to_owned()),
    })?;
    crate::limits::check(pairs.len(), hammerite_map::limits::KEYS_PER_ENTITY, "keys in an entity")?;
    let mut repeated = None;
    let properties = Properties::from_pairs(pairs, |key| repeated = Some(Message::quote(key)));
    repeated.map_or(Ok(properties), |key| Err(format!("the key {key} has two values")))
}

fn group(node: &Node) -> Result<Group, String> {
    check_fields(node, &["id", "type", "name", "keys", COMMENTS])?;
    Ok(Group {
        id: node.required("id", Node::as_int)?,
        kind: node.field("type", |kind| word(kind, &GROUP_KINDS))?.unwrap_or_default(),
        name: node.field("name", Node::as_text)?.unwrap_or_default().to_owned(),
        state: state(node)?,
        properties: keys(node)?,
        comments: comments(node)?,
        line: 0,
    })
}

fn projection(numbers: &[f64]) -> Result<Projection, String> {
    Ok(match *numbers {
        [u, v, rotation, su, sv] => {
            Projection::Standard { offset: DVec2::new(u, v), rotation, scale: DVec2::new(su, sv) }
        }
        [ux, uy, uz, u, vx, vy, vz, v, rotation, su, sv] => Projection::Valve {
            axes: [DVec3::new(ux, uy, uz), DVec3::new(vx, vy, vz)],
            offset: DVec2::new(u, v),
            rotation,
            scale: DVec2::new(su, sv),
        },
        [a, b, c, d, e, f, g, h] => {
            Projection::Repeats(Mapping { u: DVec4::new(a, b, c, d), v: DVec4::new(e, f, g, h) })
        }
        _ => return Err("a projection has 5, 8 or 11 numbers".to_owned()),
    })
}

fn flags(numbers: &[f64]) -> Result<FaceFlags, String> {
    let (bits, byte) = (|n: f64| Node::number(n).as_int(), |n: f64| Node::number(n).as_int());
    let (contents, surface, value, colour) = match *numbers {
        [contents, surface, value] => (contents, surface, value, None),
        [contents, surface, value, r, g, b] => (contents, surface, value, Some([byte(r)?, byte(g)?, byte(b)?])),
        _ => return Err("a face's flags are 3 or 6 numbers".to_owned()),
    };
    Ok(FaceFlags { contents: bits(contents)?, surface: bits(surface)?, value: value as f32, colour })
}

fn displacement(node: &Node) -> Result<Box<Displacement>, String> {
    check_fields(node, &["power", "start", "elevation", "offsets", "alphas"])?;
    let numbers = |key| node.field(key, Node::as_numbers).map(Option::unwrap_or_default);
    let (power, offsets, alphas) =
        (node.required("power", Node::as_int::<u8>)?, numbers("offsets")?, numbers("alphas")?);
    let (offsets, []) = offsets.as_chunks() else { return Err("its offsets are not in threes".to_owned()) };
    Ok(Box::new(Displacement {
        power,
        start: node.required("start", Node::as_array)?.into(),
        elevation: node.field("elevation", Node::as_number)?.unwrap_or_default(),
        offsets: offsets.iter().copied().map(DVec3::from_array).collect(),
        alphas: alphas.to_vec(),
    }))
}

fn corners(points: [f64; 9]) -> [DVec3; 3] {
    [0, 3, 6].map(|at| DVec3::from_slice(&points[at..]))
}

impl Reader {
    /// Messages about the entities will name `file`.
    pub fn new(file: &str) -> Self {
        Self { file: file.into(), textures: TextureNames::default() }
    }

    /// Reads a map without its entities.
    pub fn map(node: &Node) -> Result<Document, String> {
        Ok(Document {
            entities: Vec::new(),
            groups: list(node, "groups", group)?,
            dialect: node.field("dialect", |dialect| word(dialect, &Dialect::NAMES))?.unwrap_or_default(),
            game: node.field("game", Node::as_text)?.map(str::to_owned),
            detected_rules: node.field("game_rules", |rules| word(rules, &GameRules::NAMES))?,
        })
    }

    /// Reads a map whose entities are all stored inline.
    pub fn whole(&mut self, node: &Node) -> Result<Document, String> {
        let entities = list(node, "entities", |entity| self.entity(entity).map(Arc::new))?;
        let document = Document { entities, ..Self::map(node)? };
        check_map(&document).map(|()| document)
    }

    /// Reads `batches` on all cores, unless there are too few to be worth waking the workers.
    fn map_batches<B: Sync, T: Send>(&mut self, batches: &[B], read: impl Fn(&mut Self, &B) -> T + Sync) -> Vec<T> {
        if batches.len() <= 5 {
            return batches.iter().map(|batch| read(self, batch)).collect();
        }
        let work = |reader: &mut Self, batch| {
            hammerite_map::grow_heap();
            read(reader, batch)
        };
        batches.par_iter().map_with(self.clone(), work).collect()
    }

    pub fn entities(&mut self, nodes: &[&Node]) -> impl Iterator<Item = Result<Arc<Entity>, String>> + use<> {
        let read = |reader: &mut Self, nodes: &&[&Node]| -> Vec<_> {
            nodes.iter().map(|node| reader.entity(node).map(Arc::new)).collect()
        };
        self.map_batches(&Vec::from_iter(nodes.chunks(64)), read).into_iter().flatten()
    }

    pub fn entity(&mut self, node: &Node) -> Result<Entity, String> {
        let brushes = self.packed_brushes(node);
        let entity = Entity {
            properties: keys(node)?,
            brushes: brushes.map_or_else(|| list(node, "brushes", |brush| self.brush(brush).map(Arc::new)), Ok)?,
            patches: list(node, "patches", |patch| self.patch(patch).map(Arc::new))?,
            connections: list(node, "connections", Self::connection)?,
            state: state(node)?,
            comments: comments(node)?,
            file: self.file.clone(),
            line: 0,
        };
        check_entity(&entity).map(|()| entity)
    }

    pub fn connection(node: &Node) -> Result<Connection, String> {
        let [output, target, input, parameter, delay, times] = &node.as_list()?[..] else {
            return Err("expected an output, a target, an input, a parameter, a delay and a count".to_owned());
        };
        let text = |node: &Node| node.as_text().map(str::to_owned);
        Ok(Connection {
            output: text(output)?,
            target: text(target)?,
            input: text(input)?,
            parameter: text(parameter)?,
            delay: Some(delay.as_number()?).filter(|delay| delay.is_finite()).ok_or("its delay is not finite")?,
            times: times.as_int()?,
            line: 0,
        })
    }

    pub fn brush(&mut self, node: &Node) -> Result<Brush, String> {
        check_fields(node, &["faces", COMMENTS])?;
        let faces = rows(node, "faces", |row| self.packed_face(row));
        let faces = faces.map_or_else(|| list(node, "faces", |face| self.face(face)), Ok)?;
        let brush = Brush { faces, state: state(node)?, comments: comments(node)?, line: 0 };
        check_brush(&brush).map(|()| brush)
    }

    /// A file may hold several maps, so the limit on textures is checked for each map instead of here.
    fn texture(&mut self, name: &str) -> TextureName {
        self.textures.get(name).unwrap_or_else(|_| name.into())
    }

    fn packed_brushes(&mut self, entity: &Node) -> Option<Vec<Arc<Brush>>> {
        let Node::Rows(rows) = entity.get("brushes")? else { return None };
        let read = |reader: &mut Self, &(mut cursor, count): &(Cursor, usize)| -> Option<Vec<_>> {
            (0..count).map(|_| reader.packed_brush(&mut cursor).map(Arc::new)).collect()
        };
        let lists: Option<Vec<_>> = self.map_batches(&rows.batches()?, read).into_iter().collect();
        Some(lists?.into_iter().flatten().collect())
    }

    fn packed_brush(&mut self, table: &mut Cursor) -> Option<Brush> {
        let mut brush = Brush::default();
        for _ in 0..table.table()? {
            match table.bytes_of_text()? {
                b"faces" => brush.faces = table.each(|row| self.packed_face(row))?,
                b"group" => brush.state.group = Some(table.integer()?),
                b"omit" => brush.state.omit = table.flag()?,
                b"hidden" => brush.state.hidden = table.flag()?,
                _ => return None,
            }
        }
        check_brush(&brush).ok().map(|()| brush)
    }

    fn packed_face(&mut self, row: &mut Cursor) -> Option<Face> {
        let (length, mut buffer) = (row.list().filter(|length| (3..=4).contains(length))?, [0.0; 11]);
        let texture = self.textures.of_bytes(row.bytes_of_text()?)?;
        let mut face = Face::new(corners(row.numbers(&mut buffer)?.try_into().ok()?), texture);
        face.projection = projection(row.numbers(&mut buffer)?).ok()?;
        if length == 4 {
            face.flags = Some(flags(row.numbers(&mut buffer)?).ok()?);
        }
        Some(face)
    }

    fn face(&mut self, node: &Node) -> Result<Face, String> {
        let [texture, points, alignment, rest @ ..] = &node.as_list()?[..] else {
            return Err("expected a texture, three points and a projection".to_owned());
        };
        let mut face = Face::new(corners(points.as_array()?), self.texture(texture.as_text()?));
        face.projection = projection(&alignment.as_numbers()?)?;
        for more in rest {
            if let Node::Table(_) = more {
                check_fields(more, &["smoothing_groups", "displacement", "hexen2_number", "lightmap_scale"])?;
                face.lightmap_scale = more.field("lightmap_scale", Node::as_int)?.unwrap_or(face.lightmap_scale);
                face.hexen2_number = more.field("hexen2_number", Node::as_number)?.map(|number| number as f32);
                face.smoothing_groups = more.field("smoothing_groups", Node::as_int)?.unwrap_or_default();
                face.displacement = more.field("displacement", displacement)?;
            } else {
                face.flags = Some(flags(&more.as_numbers()?)?);
            }
        }
        Ok(face)
    }

    pub fn patch(&mut self, node: &Node) -> Result<Patch, String> {
        check_fields(node, &["texture", "size", "subdivisions", "points", COMMENTS])?;
        let point = |[x, y, z, u, v]: [f64; 5]| PatchPoint { position: DVec3::new(x, y, z), uv: DVec2::new(u, v) };
        let points = rows(node, "points", |row| row.numbers(&mut [0.0; 5])?.try_into().ok().map(point));
        let patch = Patch {
            texture: self.texture(node.required("texture", Node::as_text)?),
            size: node.required("size", integers)?,
            points: points.map_or_else(|| list(node, "points", |numbers| numbers.as_array().map(point)), Ok)?,
            subdivisions: node.field("subdivisions", integers)?,
            state: state(node)?,
            comments: comments(node)?,
            line: 0,
        };
        check_patch(&patch).map(|()| patch)
    }
}
