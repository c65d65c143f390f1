//! Writes a `.map` that TrenchBroom can open.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::sync::Arc;

use glam::{DAffine3, DVec2};

use super::comments::{self, HEXEN2_MARK, SUBDIVISIONS_MARK};
use super::dialect::quake_shift;
use super::format::Format;
use super::output_groups::OutputGroups;
use super::{layers, quoting};
use crate::{
    Brush, Comments, Connection, Dialect, Document, Entity, Face, GameRules, Group, GroupKind, Message, Patch,
    Properties, State, Warnings, files, format_numbers, limits, linked_groups,
};

/// Returns the text of `document`, and warnings about what a `.map` cannot store. `file` is only used in the warnings.
/// `texture_size` is called only for faces whose UVs are stored in repeats and for faces in linked groups. It should
/// return `None` for a missing texture.
pub fn write(document: &Document, file: &str, texture_size: &dyn Fn(&str) -> Option<DVec2>) -> (String, Warnings) {
    let mut writer = Writer {
        text: String::new(),
        line: 1,
        file,
        format: Format::of(document),
        is_for_quake: document.game_rules() == GameRules::Quake,
        warnings: Warnings::default(),
        losses: Vec::new(),
        texture_size,
    };
    let mut document = document.clone();
    name_rules(&mut document, writer.format);
    layers::make_ids_positive(&mut document);
    for name in linked_groups::unlink_edited(&mut document, texture_size) {
        let name = Message::quote(&name);
        writer.warnings.add(file, 0, format!("the linked group {name} differs from its copies, and is unlinked"));
    }
    if document.entities.iter().any(|entity| files::extension(&entity.file) == "vmf") {
        writer.warnings.add(
            file,
            0,
            "a .map cannot hold Hammer's groups, second visgroups, cameras, cordons or lightmap scales",
        );
    }
    writer.document(&document);
    for (loss, line, count) in writer.losses {
        writer.warnings.add(file, line, format!("{loss} ({count} in all)"));
    }
    (writer.text, writer.warnings)
}

/// Gives worldspawn the key of the rules, unless a reader would detect them even after another editor has saved the map.
fn name_rules(document: &mut Document, format: Format) {
    let rules = document.game_rules();
    let detected =
        GameRules::detect(format.dialect(), document.game.as_deref(), document.entities.iter().map(Arc::as_ref));
    if let Some(world) =
        document.entities.first_mut().filter(|world| GameRules::of_key(world).unwrap_or(detected) != rules)
    {
        Arc::make_mut(world).properties.set(GameRules::KEY, rules.name());
    }
}

struct Writer<'a> {
    text: String,
    line: u32,
    file: &'a str,
    format: Format,
    is_for_quake: bool,
    warnings: Warnings,
    /// Each kind of loss, with its first line and its count.
    losses: Vec<(&'static str, u32, usize)>,
    texture_size: &'a dyn Fn(&str) -> Option<DVec2>,
}

impl Writer<'_> {
    fn line(&mut self, text: impl std::fmt::Display) {
        let start = self.text.len();
        // Writing to a String cannot fail.
        let _ = writeln!(self.text, "{text}");
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[start..]).count() as u32;
    }

    fn warn(&mut self, text: String) {
        self.warnings.has_loss = true;
        self.warnings.add(self.file, self.line, text);
    }

    fn warn_reserved(&mut self, key: &str) {
        self.warn(format!("the key {} has a meaning of its own in a .map, and is left out", Message::quote(key)));
    }

    fn note_loss(&mut self, loss: &'static str) {
        self.warnings.has_loss = true;
        self.note_difference(loss);
    }

    /// For what leaves the level as it is when Hammerite reads the file again.
    fn note_difference(&mut self, loss: &'static str) {
        match self.losses.iter_mut().find(|(known, ..)| *known == loss) {
            Some((.., count)) => *count += 1,
            None => self.losses.push((loss, self.line, 1)),
        }
    }

    fn comments(&mut self, comments: &Comments) {
        for line in comments::format_lines(comments) {
            self.line(line);
        }
    }

    fn header(&mut self, document: &Document) {
        if let Some(game) = &document.game {
            self.line(format_args!("// Game: {}", game.replace(char::is_control, " ")));
        }
        let format = self.format;
        self.line(format_args!("// Format: {}", format.name()));
        for (name, dialect) in Dialect::NAMES {
            if dialect == document.dialect && dialect != format.dialect() {
                self.line(format_args!("// Dialect: {name}"));
            }
        }
    }

    /// Compilers and other editors use this key to detect that the faces have texture axes.
    fn set_map_version(&mut self, world: &mut Entity) {
        const KEY: &str = "mapversion";
        let existing = world.properties.get(KEY).map(str::trim);
        if self.format.has_texture_axes() {
            if let Some(other) = existing.filter(|&version| version != "220") {
                let text = format!("the {KEY} {} is replaced by the format's own, 220", Message::quote(other));
                self.warnings.add(self.file, self.line, text);
            }
            world.properties.set(KEY, "220");
        } else if existing == Some("220") {
            world.properties.remove(KEY);
        }
    }

    fn document(&mut self, document: &Document) {
        self.header(document);
        let mut output_groups = OutputGroups::new(&document.groups);
        let mut world = None;
        let mut others = Vec::new();
        for entity in &document.entities {
            let mut entity = Entity::clone(entity);
            let is_world = world.is_none() && entity.is("worldspawn");
            self.move_parts_to_groups(&mut entity, is_world, &mut output_groups);
            if is_world {
                world = Some(entity);
            } else {
                others.push((output_groups.output_group(entity.state), entity));
            }
        }
        let loose = output_groups.contents.remove(&None).unwrap_or_default();
        let mut world = Entity {
            brushes: loose.brushes,
            patches: loose.patches,
            ..world.unwrap_or_else(|| Entity::new("worldspawn"))
        };
        self.set_map_version(&mut world);
        self.entity(&world, &Properties::default(), None);
        for group in &output_groups.groups {
            let contents = output_groups.contents.get(&Some(group.id)).cloned().unwrap_or_default();
            let mut entity =
                Entity { properties: group.properties.clone(), comments: group.comments.clone(), ..contents };
            for (key, _) in group.properties.iter().filter(|(key, _)| layers::is_flag(key)) {
                self.warn_reserved(key);
                entity.properties.remove(key);
            }
            if group.kind == GroupKind::Layer && !layers::is_layer(group) {
                self.note_difference("layers cannot nest, so a layer that has a parent is written as a group");
            }
            if layers::is_unnamed(group) {
                self.note_difference("TrenchBroom needs a name for each group, so one that has none is called Unnamed");
            }
            self.entity(&entity, &layers::keys(group), output_groups.group(group.state.group));
        }
        for (output_group, mut entity) in others {
            if let Some(shift) = quake_shift(&entity).filter(|_| self.is_for_quake) {
                entity.transform_geometry(&DAffine3::from_translation(-shift));
            }
            if layers::group_kind(&entity).is_some() {
                self.warn("a func_group's \"_tb_type\" would make it a group, and is left out".to_owned());
                entity.properties.remove("_tb_type");
            }
            self.entity(&entity, &Properties::default(), output_groups.group(output_group));
        }
    }

    /// Moves the brushes and patches that cannot be written inside `entity` to their groups.
    fn move_parts_to_groups(&mut self, entity: &mut Entity, is_world: bool, output_groups: &mut OutputGroups) {
        let owner = entity.state;
        if owner.hidden {
            self.note_difference("a .map cannot hide one object, so a hidden one is written as shown");
        }
        let mut moved_state = |state: State| {
            if state.hidden {
                self.note_difference("a .map cannot hide one object, so a hidden one is written as shown");
            }
            if is_world {
                return Some(state.within(owner));
            }
            if state.omit && !owner.omit {
                self.note_loss("a .map cannot omit part of an entity, so the part joins the world on an omitted layer");
                return Some(state.within(owner));
            }
            if state.group.is_some() && state.group != owner.group {
                self.note_loss(
                    "a .map keeps an entity's brushes in the entity's group, so a brush's own group is dropped",
                );
            }
            None
        };
        entity.brushes.retain(|b| {
            moved_state(b.state).map(|state| output_groups.contents(state).brushes.push(Arc::clone(b))).is_none()
        });
        entity.patches.retain(|p| {
            moved_state(p.state).map(|state| output_groups.contents(state).patches.push(Arc::clone(p))).is_none()
        });
    }

    /// `own` holds the format's reserved keys. They are written first, and override the entity's keys.
    fn entity(&mut self, entity: &Entity, own: &Properties, parent: Option<&Group>) {
        // Before the first brace, such a comment would be read as the file's header.
        if entity.comments.text().is_some_and(|text| text.split(['\n', '\r']).any(comments::is_header)) {
            self.line("{");
            self.comments(&entity.comments);
        } else {
            self.comments(&entity.comments);
            self.line("{");
        }
        own.iter().for_each(|(key, value)| self.pair(key, value));
        for (key, value) in entity.properties.iter().filter(|(key, _)| own.get(key).is_none()) {
            let is_connection =
                Connection::output_of_key(key).is_some_and(|output| Connection::parse(output, value, 0).is_ok());
            if is_connection || [layers::LAYER, layers::GROUP].iter().any(|reserved| key.eq_ignore_ascii_case(reserved))
            {
                self.warn_reserved(key);
            } else {
                self.pair(key, value);
            }
        }
        self.connections(&entity.connections);
        if let Some(parent) = parent {
            self.pair(if layers::is_layer(parent) { layers::LAYER } else { layers::GROUP }, &parent.id.to_string());
        }
        entity.brushes.iter().for_each(|brush| self.brush(brush));
        entity.patches.iter().for_each(|patch| self.patch(patch));
        self.line("}");
    }

    fn connections(&mut self, connections: &[Connection]) {
        let mut ordinals: HashMap<String, usize> = HashMap::new();
        for connection in connections {
            let ordinal = ordinals.entry(connection.output.to_ascii_lowercase()).or_default();
            *ordinal += 1;
            let value = connection.value();
            if Connection::parse(&connection.output, &value, connection.line).as_ref() != Ok(connection) {
                self.warn(format!(
                    "the connection from {} will not read back the same",
                    Message::quote(&connection.output)
                ));
            }
            self.pair(&connection.key(*ordinal), &value);
        }
    }

    /// Quotes a name that has more text after it on its line. A name that cannot be quoted is changed, with a warning.
    fn name(&mut self, name: &str, following: &str) -> String {
        quoting::quote(name, following).filter(|_| !name.contains('\n') && !name.ends_with('\\')).unwrap_or_else(|| {
            let sanitized = quoting::sanitize(name).replace('\n', " ").replace('\\', "/");
            self.warn(format!(
                "a .map cannot hold the name {}; it is written as {}",
                Message::quote(name),
                Message::quote(&sanitized)
            ));
            format!("\"{sanitized}\"")
        })
    }

    fn pair(&mut self, key: &str, value: &str) {
        if self.is_for_quake && !value.is_ascii() {
            self.note_difference("text is written as UTF-8, whose letters beyond ASCII Quake itself shows as others");
        }
        let name = self.name(key, " \"value");
        let quoted = quoting::quote(value, "\n");
        // The length excludes the two quotes.
        if quoted.as_ref().map_or(value.len(), |quoted| quoted.len() - 2).max(name.len() - 2) > limits::TEXT_BYTES {
            return self.warn(format!("the key {} is too long to be read back, and is left out", Message::quote(key)));
        }
        if let Some(value) = quoted {
            return self.line(format_args!("{name} {value}"));
        }
        let text =
            format!("quotes cannot hold the value of {}; other programs will see it changed", Message::quote(key));
        self.warnings.add(self.file, self.line, text);
        // A comment after a closing backslash would keep the quote from closing in other programs.
        let sanitized = quoting::sanitize(value);
        let is_lost = sanitized.ends_with('\\');
        self.warnings.has_loss |= is_lost;
        let comment = if is_lost { String::new() } else { format!(" {}", quoting::exact_comment(value)) };
        self.line(format_args!("{name} \"{sanitized}\"{comment}"));
    }

    fn texture(&mut self, name: &str) -> String {
        let is_plain = !name.is_empty()
            && !matches!(name, "[" | "]" | "{" | "}" | "(" | ")")
            && !name.starts_with(';')
            && !name.starts_with("//")
            && !name.starts_with("/*")
            && !name.contains(|c: char| c <= ' ' || matches!(c, '"' | '\u{a0}' | '\u{feff}'));
        if is_plain { name.to_owned() } else { self.name(name, " [") }
    }

    fn brush(&mut self, brush: &Brush) {
        if brush.faces.is_empty() {
            return self.note_loss("TrenchBroom cannot open a brush that has no faces, so it is left out");
        }
        self.comments(&brush.comments);
        self.line("{");
        brush.faces.iter().for_each(|face| self.face(face));
        self.line("}");
    }

    fn face(&mut self, face: &Face) {
        if face.displacement.is_some() {
            self.note_loss("a .map cannot hold a displacement, so its face is written flat");
        }
        if face.smoothing_groups != 0 {
            self.note_loss("a .map cannot hold a face's smoothing groups");
        }
        if face.lightmap_scale != Face::DEFAULT_LIGHTMAP_SCALE {
            self.note_loss("a .map cannot hold a face's lightmap scale");
        }
        let [p0, p1, p2] = face.points.map(|point| finite(&point.to_array()));
        let (texture, alignment, numbers) =
            (self.texture(&face.texture), self.alignment(face), self.face_numbers(face));
        self.line(format_args!("( {p0} ) ( {p1} ) ( {p2} ) {texture} {alignment}{numbers}"));
    }

    fn alignment(&self, face: &Face) -> String {
        if !self.format.has_texture_axes()
            && let Some((offset, rotation, scale)) = face.projection.standard_parts(face.normal())
        {
            return finite(&[offset.x, offset.y, rotation, scale.x, scale.y]);
        }
        let size = if matches!(face.projection, crate::Projection::Repeats(_)) {
            (self.texture_size)(&face.texture).unwrap_or(DVec2::splat(f64::from(crate::texture::MISSING_SIZE)))
        } else {
            DVec2::ONE
        };
        let (axes, offset, rotation, scale) = face.projection.valve_parts(face.normal(), size);
        let [u, v] = [0, 1].map(|i| finite(&axes[i].extend(offset[i]).to_array()));
        format!("[ {u} ] [ {v} ] {}", finite(&[rotation, scale.x, scale.y]))
    }

    /// Returns the numbers that follow a face's alignment, with a leading space.
    fn face_numbers(&mut self, face: &Face) -> String {
        let mut text = String::new();
        if let Some(flags) = face.flags {
            let value = if flags.value.is_finite() { flags.value } else { 0.0 };
            text = format!(" {} {} {}", flags.contents as i32, flags.surface as i32, value);
            match flags.colour {
                Some([r, g, b]) if self.format == Format::Daikatana => text += &format!(" {r} {g} {b}"),
                Some(_) => self.note_loss("Valve 220 cannot hold a face's colour"),
                None => {}
            }
        }
        match face.hexen2_number.filter(|number| number.is_finite()) {
            Some(number) if self.format == Format::Hexen2 => text += &format!(" {number}"),
            Some(number) => {
                self.note_difference("this format has no room for Hexen 2's number, so only Hammerite will read it");
                text += &format!(" {HEXEN2_MARK}{number}");
            }
            None => {}
        }
        text
    }

    fn patch(&mut self, patch: &Patch) {
        if !patch.is_well_formed() {
            return self.note_loss("a patch whose size is not valid, or is not filled by its points, is left out");
        }
        let [width, height] = patch.size;
        let mut subdivisions = String::new();
        if let Some([i, j]) = patch.subdivisions {
            self.note_difference(
                "TrenchBroom cannot open a patchDef3, so only Hammerite will read a patch's subdivisions",
            );
            subdivisions = format!(" {SUBDIVISIONS_MARK}{i} {j}");
        }
        self.comments(&patch.comments);
        let texture = self.texture(&patch.texture);
        self.line(format_args!("{{\npatchDef2\n{{\n{texture}\n( {width} {height} 0 0 0 ){subdivisions}\n("));
        for row in (0..width).map(|i| &patch.points[i * height..][..height]) {
            let points =
                row.iter().map(|p| format!("( {} {} )", finite(&p.position.to_array()), finite(&p.uv.to_array())));
            self.line(format_args!("( {} )", points.collect::<Vec<_>>().join(" ")));
        }
        self.line(")\n}\n}");
    }
}

/// Writes any number that is not finite as 0, so that the file can be read back.
fn finite(numbers: &[f64]) -> String {
    let numbers: smallvec::SmallVec<[f64; 4]> = numbers.iter().map(|&n| if n.is_finite() { n } else { 0.0 }).collect();
    format_numbers(&numbers)
}
