//! Writes entity classes as FGD text.

use super::dialect::{FLAG_BYTES, HELP_BYTES, LABEL_BYTES};
use super::{Class, ClassKind, Editor, Key, KeyKind, Model, ModelSource};
use crate::format_numbers;

/// With `with_io`, inputs and outputs are listed as Hammer has them.
pub fn write(classes: &[Class], editor: Editor, with_io: bool) -> String {
    classes.iter().map(|class| class.write(editor, with_io)).collect::<Vec<_>>().join("\n")
}

fn is_integer(text: &str) -> bool {
    !text.starts_with('+') && text.parse::<i32>().is_ok()
}

impl Key {
    fn write(&self, editor: Editor) -> String {
        let (name, label) = (&self.name, editor.quoted(&self.label, LABEL_BYTES));
        let line = |kind: &str, default: String| {
            let help = editor.quoted(&self.help, HELP_BYTES);
            let help = if self.help.is_empty() { String::new() } else { format!(" : {help}") };
            let default = if self.default.is_empty() { String::new() } else { format!(" {default}") };
            let rest = if help.is_empty() && default.is_empty() { String::new() } else { format!(" :{default}{help}") };
            format!("\t{name}({kind}) : {label}{rest}")
        };
        let value = |text: &str| if is_integer(text) { text.to_owned() } else { editor.quoted(text, LABEL_BYTES) };
        let text = editor.quoted(&self.default, LABEL_BYTES);
        match &self.kind {
            // Only TrenchBroom shows flags on any other key.
            KeyKind::Flags(flags) if editor == Editor::TrenchBroom || name == "spawnflags" => {
                format!("\t{name}(flags) =\n\t[\n{}\t]", self.flag_rows(flags, editor))
            }
            KeyKind::Integer | KeyKind::Flags(_) if is_integer(&self.default) => line("integer", self.default.clone()),
            // Half-Life's FGD, which J.A.C.K. follows, has no floats.
            KeyKind::Float if editor != Editor::Jack => line("float", text),
            KeyKind::Colour1 if editor != Editor::NetRadiant => line("color1", text),
            KeyKind::Colour255 => line("color255", text),
            KeyKind::Name => line("target_source", text),
            KeyKind::Target => line("target_destination", text),
            KeyKind::Choices(choices) => {
                let row = |(choice, label): &(String, String)| {
                    format!("\t\t{} : {}\n", value(choice), editor.quoted(label, LABEL_BYTES))
                };
                let rows: String = choices.iter().map(row).collect();
                format!("{} =\n\t[\n{rows}\t]", line("choices", value(&self.default)))
            }
            _ => line("string", text),
        }
    }

    /// Editors show one checkbox for each bit of a signed 32-bit number.
    fn flag_rows(&self, flags: &[(i64, String)], editor: Editor) -> String {
        let set: i64 = self.default.parse().unwrap_or_default();
        let max_bytes = if editor == Editor::NetRadiant { FLAG_BYTES } else { LABEL_BYTES };
        let (mut rows, mut seen) = (String::new(), 0);
        for (bit, label) in flags {
            if (1..1 << 31).contains(bit) && bit.count_ones() == 1 && seen & bit == 0 {
                seen |= bit;
                rows += &format!("\t\t{bit} : {} : {}\n", editor.quoted(label, max_bytes), u8::from(set & bit != 0));
            }
        }
        rows
    }

    /// Outside Hammer, a connection is an ordinary key.
    fn of_output(output: &str) -> Self {
        Self {
            name: format!("out.{output}"),
            kind: KeyKind::Text,
            label: format!("Output: {output}"),
            default: String::new(),
            help: "target,input,parameter,delay,times. The last three may be left off.".into(),
        }
    }
}

impl Model {
    /// Returns the model as an expression in TrenchBroom's expression language.
    fn write(&self) -> String {
        // Mirroring two axes is half a turn.
        let scale = match self.faces_back {
            true => format!("\"{}\"", format_numbers(&[-self.scale, -self.scale, self.scale])),
            false => format_numbers(&[self.scale]),
        };
        let path = match &self.source {
            ModelSource::File(path) => &Editor::TrenchBroom.quoted(path, usize::MAX),
            // The `res://` prefix cannot be stripped, because TrenchBroom rejects the whole file if a key is
            // subscripted.
            ModelSource::Key => "model",
        };
        format!("{{ \"path\": {path}, \"scale\": {scale} }}")
    }
}

impl Class {
    fn head(&self, editor: Editor) -> String {
        let mut head = vec![format!("@{:?}Class", self.kind)];
        if !self.bases.is_empty() {
            let bases: Vec<_> = self.bases.iter().map(|base| editor.word(base)).collect();
            head.push(format!("base({})", bases.join(", ")));
        }
        head.extend(self.colour.map(|[r, g, b]| format!("color({r} {g} {b})")));
        head.extend(self.size.map(|[min, max]| {
            format!("size({}, {})", format_numbers(&min.round().to_array()), format_numbers(&max.round().to_array()))
        }));
        // The other editors can neither scale a model nor read Godot's formats.
        let model = self.model.as_ref().filter(|_| editor == Editor::TrenchBroom);
        head.extend(model.map(|model| format!("model({})", model.write())));
        // NetRadiant needs a description on every class but a base, where it refuses one.
        let has_help = self.kind != ClassKind::Base && (editor != Editor::TrenchBroom || !self.help.is_empty());
        let help = if has_help { format!(" : {}", editor.quoted(&self.help, HELP_BYTES)) } else { String::new() };
        format!("{} = {}{help}", head.join(" "), editor.word(&self.name))
    }

    fn write(&self, editor: Editor, with_io: bool) -> String {
        let outputs: Vec<Key> = self.outputs.iter().map(|output| Key::of_output(output)).collect();
        let keys = self.keys.iter().chain(&outputs).filter(|key| editor.has_key(&key.name));
        let mut lines: Vec<String> = keys.map(|key| key.write(editor)).collect();
        if with_io {
            lines.extend(self.inputs.iter().map(|input| {
                let kind = if input.takes_parameter { "string" } else { "void" };
                format!("\tinput {}({kind})", editor.word(&input.name))
            }));
            lines.extend(self.outputs.iter().map(|output| format!("\toutput {}(void)", editor.word(output))));
        }
        let body: String = lines.into_iter().map(|line| line + "\n").collect();
        format!("{}\n[\n{body}]\n", self.head(editor))
    }
}
