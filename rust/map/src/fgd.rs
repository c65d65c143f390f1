//! Writes the entity definitions that TrenchBroom, J.A.C.K., Hammer and NetRadiant read.

use glam::DVec3;

use crate::format_numbers;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ClassKind {
    Base,
    #[default]
    Point,
    Solid,
}

#[derive(Clone, Debug, Default)]
pub struct Class {
    pub kind: ClassKind,
    pub name: String,
    pub help: String,
    /// Each must come earlier in the file.
    pub bases: Vec<String>,
    pub colour: Option<[u8; 3]>,
    /// The least and the greatest corner.
    pub size: Option<[DVec3; 2]>,
    pub model: Option<Model>,
    pub keys: Vec<Key>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub path: String,
    pub scale: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub kind: KeyKind,
    pub label: String,
    /// As a `.map` would spell it.
    pub default: String,
    pub help: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum KeyKind {
    Text,
    Integer,
    Float,
    Colour255,
    Colour1,
    Name,
    Target,
    /// Each value as written, and its label.
    Choices(Vec<(String, String)>),
    Flags(Vec<(i64, String)>),
}

/// No editor agrees with another on escapes, so what would need one is replaced.
fn quoted(text: &str) -> String {
    let plain = text.chars().map(|c| match c {
        '"' => '\'',
        '\\' => '/',
        c if c.is_control() => ' ',
        c => c,
    });
    format!("\"{}\"", plain.collect::<String>().trim())
}

/// A name that cannot end early or be taken for syntax.
fn word(name: &str) -> String {
    let kept = |c: char| if c.is_alphanumeric() || c == '.' || c == '-' { c } else { '_' };
    let word: String = name.chars().map(kept).collect();
    if word.chars().any(|c| c.is_alphabetic() || c == '_') { word } else { format!("_{word}") }
}

fn number_or_text(text: &str) -> String {
    if text.parse::<i32>().is_ok() { text.to_owned() } else { quoted(text) }
}

impl Key {
    fn write(&self) -> String {
        let name = word(&self.name);
        let line = |kind: &str, default: String| {
            let help = if self.help.is_empty() { String::new() } else { format!(" : {}", quoted(&self.help)) };
            let default = if self.default.is_empty() { String::new() } else { format!(" {default}") };
            let rest = if help.is_empty() && default.is_empty() { String::new() } else { format!(" :{default}{help}") };
            format!("\t{name}({kind}) : {}{rest}", quoted(&self.label))
        };
        let text = quoted(&self.default);
        match &self.kind {
            KeyKind::Text => line("string", text),
            KeyKind::Integer if self.default.parse::<i32>().is_err() => line("string", text),
            KeyKind::Integer => line("integer", self.default.clone()),
            KeyKind::Float => line("float", text),
            KeyKind::Colour255 => line("color255", text),
            KeyKind::Colour1 => line("color1", text),
            KeyKind::Name => line("target_source", text),
            KeyKind::Target => line("target_destination", text),
            KeyKind::Choices(choices) => {
                let row =
                    |(value, label): &(String, String)| format!("\t\t{} : {}\n", number_or_text(value), quoted(label));
                let rows: String = choices.iter().map(row).collect();
                format!("{} =\n\t[\n{rows}\t]", line("choices", number_or_text(&self.default)))
            }
            KeyKind::Flags(flags) => {
                let set: i64 = self.default.parse().unwrap_or_default();
                // An editor shows one box a bit.
                let bits = flags.iter().filter(|(bit, _)| u32::try_from(*bit).is_ok_and(u32::is_power_of_two));
                let row = |(bit, label): &(i64, String)| {
                    format!("\t\t{bit} : {} : {}\n", quoted(label), u8::from(set & bit != 0))
                };
                format!("\t{name}(flags) =\n\t[\n{}\t]", bits.map(row).collect::<String>())
            }
        }
    }
}

impl Class {
    fn write(&self) -> String {
        let mut head = vec![format!("@{:?}Class", self.kind)];
        if !self.bases.is_empty() {
            head.push(format!("base({})", self.bases.iter().map(|base| word(base)).collect::<Vec<_>>().join(", ")));
        }
        head.extend(self.colour.map(|[r, g, b]| format!("color({r} {g} {b})")));
        head.extend(self.size.map(|[min, max]| {
            format!("size({}, {})", format_numbers(&min.round().to_array()), format_numbers(&max.round().to_array()))
        }));
        head.extend(self.model.as_ref().map(|Model { path, scale }| {
            format!("model({{ \"path\": {}, \"scale\": {} }})", quoted(path), format_numbers(&[*scale]))
        }));
        let help = if self.help.is_empty() { String::new() } else { format!(" : {}", quoted(&self.help)) };
        let wires = [("input", &self.inputs), ("output", &self.outputs)]
            .into_iter()
            .flat_map(|(direction, names)| names.iter().map(move |name| format!("\t{direction} {}(void)", word(name))));
        let body: String = self.keys.iter().map(Key::write).chain(wires).map(|line| line + "\n").collect();
        format!("{} = {}{help}\n[\n{body}]\n", head.join(" "), word(&self.name))
    }
}

pub fn write(classes: &[Class]) -> String {
    classes.iter().map(Class::write).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str, kind: KeyKind, default: &str, help: &str) -> Key {
        Key { name: name.into(), kind, label: "Label".into(), default: default.into(), help: help.into() }
    }

    #[test]
    fn a_class_is_written_whole() {
        let lamp = Class {
            name: "lamp".into(),
            help: "Glows.".into(),
            bases: vec!["Named".into()],
            colour: Some([255, 200, 0]),
            size: Some([DVec3::splat(-8.0), DVec3::new(8.0, 8.0, 23.9)]),
            model: Some(Model { path: "lamp.glb".into(), scale: 32.0 }),
            keys: vec![
                key("energy", KeyKind::Float, "1.5", "How bright."),
                key("target", KeyKind::Target, "", "What it aims at."),
                key("style", KeyKind::Choices(vec![("0".into(), "Steady".into()), ("a".into(), "A".into())]), "0", ""),
                key(
                    "spawnflags",
                    KeyKind::Flags(vec![(1, "Off".into()), (2, "On".into()), (3, "All".into())]),
                    "2",
                    "",
                ),
            ],
            outputs: vec!["lit".into()],
            ..Class::default()
        };
        let expected = "@PointClass base(Named) color(255 200 0) size(-8 -8 -8, 8 8 24) \
            model({ \"path\": \"lamp.glb\", \"scale\": 32 }) = lamp : \"Glows.\"\n[\n\
            \tenergy(float) : \"Label\" : \"1.5\" : \"How bright.\"\n\
            \ttarget(target_destination) : \"Label\" : : \"What it aims at.\"\n\
            \tstyle(choices) : \"Label\" : 0 =\n\t[\n\t\t0 : \"Steady\"\n\t\t\"a\" : \"A\"\n\t]\n\
            \tspawnflags(flags) =\n\t[\n\t\t1 : \"Off\" : 0\n\t\t2 : \"On\" : 1\n\t]\n\
            \toutput lit(void)\n]\n";
        assert_eq!(write(&[lamp]), expected);
    }

    #[test]
    fn text_cannot_become_syntax() {
        let hostile = "x\" []\n@include \"y\\";
        let keys = vec![key(hostile, KeyKind::Integer, hostile, hostile)];
        let text = write(&[Class { name: hostile.into(), help: hostile.into(), keys, ..Class::default() }]);
        let syntax: String = text.split('"').step_by(2).collect();
        assert_eq!(syntax, "@PointClass = x______include__y_ : \n[\n\tx______include__y_(string) :  :  : \n]\n");
        assert!(!text.contains('\\'));
    }
}
