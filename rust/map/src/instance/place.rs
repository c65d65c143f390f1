//! Copies an instance's contents into the map: transforms them, replaces their variables and makes their names unique.

use glam::DAffine3;

use super::{Template, is_instance};
use crate::{Entity, limits, steps};

/// Keys that hold an entity's name.
const NAME_KEYS: [&str; 12] = [
    "targetname",
    "target",
    "killtarget",
    "parentname",
    "filtername",
    "damagefilter",
    "destination",
    "landmark",
    "lightingorigin",
    "altpath",
    "attach1",
    "attach2",
];
/// What a key or a connection costs besides its text, in bytes.
const OVERHEAD: usize = 48;

/// Whether the key holds an entity's name, in whatever class.
pub fn is_name_key(key: &str) -> bool {
    NAME_KEYS.iter().any(|name_key| key.eq_ignore_ascii_case(name_key))
}

#[derive(Default)]
pub(super) struct Placer {
    unnamed: usize,
    text_bytes: usize,
    /// Bytes searched for variables.
    searched: usize,
}

/// The transform, name fixup and variables of one `func_instance`.
struct Placement {
    transform: DAffine3,
    prefix: String,
    suffix: String,
    /// Each variable, in lower case, and its value.
    variables: Vec<(String, String)>,
}

impl Placement {
    fn rename(&self, name: &mut String) {
        // `@` marks a global name, and `!` a name that the game resolves, such as `!activator`.
        if !name.is_empty() && !name.starts_with(['@', '!']) {
            *name = format!("{}{name}{}", self.prefix, self.suffix);
        }
    }
}

impl Placer {
    fn placement(&mut self, instance: &Entity) -> Placement {
        let keys = &instance.properties;
        let name = ["targetname", "name"].iter().filter_map(|key| keys.get(key)).find(|name| !name.is_empty());
        let name = name.map(str::to_owned).unwrap_or_else(|| {
            self.unnamed += 1;
            format!("InstanceAuto{}", self.unnamed)
        });
        let (prefix, suffix) = match keys.number("fixup_style") {
            Some(1.0) => (String::new(), format!("-{name}")),
            Some(2.0) => Default::default(),
            _ => (format!("{name}-"), String::new()),
        };
        let mut variables: Vec<_> = (keys.iter())
            .filter(|(key, _)| key.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("replace")))
            .filter_map(|(_, text)| text.trim_start().split_once(' '))
            .map(|(variable, value)| (variable.to_ascii_lowercase(), value.to_owned()))
            .collect();
        // The longest comes first, so that `$a` does not match part of `$ab`.
        variables.sort_by_key(|(variable, _)| std::cmp::Reverse(variable.len()));
        let transform = DAffine3::from_mat3_translation(instance.orientation(), instance.origin().unwrap_or_default());
        Placement { transform, prefix, suffix, variables }
    }

    fn spend(&mut self, bytes: usize) -> Result<(), String> {
        self.text_bytes = self.text_bytes.saturating_add(bytes);
        limits::check(self.text_bytes, limits::INSTANCE_TEXT_BYTES, "bytes of keys from instances")
    }

    fn replace_variables(&mut self, text: &mut String, placement: &Placement) -> Result<(), String> {
        self.spend(text.len() + OVERHEAD)?;
        let mut lower = text.to_ascii_lowercase();
        for (variable, value) in &placement.variables {
            self.searched += text.len() + variable.len() + OVERHEAD;
            limits::check(self.searched, limits::INSTANCE_SEARCH_BYTES, "bytes searched for instance variables")?;
            steps::add(text.len());
            if !lower.contains(variable) {
                continue;
            }
            let offsets: Vec<usize> = lower.match_indices(variable).map(|(at, _)| at).collect();
            // The whole text is copied, even for a value that is empty.
            self.spend(offsets.len().saturating_mul(value.len()).saturating_add(text.len()))?;
            let (mut replaced, mut from) = (String::new(), 0);
            for at in offsets {
                replaced.extend([&text[from..at], value]);
                from = at + variable.len();
            }
            *text = replaced + &text[from..];
            lower = text.to_ascii_lowercase();
        }
        Ok(())
    }

    pub fn place(&mut self, instance: &Entity, template: &Template, placed: &mut Vec<Entity>) -> Result<(), String> {
        let placement = self.placement(instance);
        let affix = placement.prefix.len() + placement.suffix.len();
        for (entity, nested) in &template.entities {
            let mut entity = Entity { state: instance.state, ..entity.clone() };
            for (key, value) in entity.properties.iter_mut() {
                self.spend(key.len())?;
                self.replace_variables(value, &placement)?;
                if is_name_key(key) {
                    self.spend(affix)?;
                    placement.rename(value);
                }
            }
            for connection in &mut entity.connections {
                self.spend(connection.output.len() + affix)?;
                for text in [&mut connection.target, &mut connection.input, &mut connection.parameter] {
                    self.replace_variables(text, &placement)?;
                }
                placement.rename(&mut connection.target);
            }
            entity.transform_geometry(&placement.transform);
            entity.transform_keys(&placement.transform, true);
            match nested {
                Some(nested) => self.place(&entity, nested, placed)?,
                None if is_instance(&entity) || (entity.is("func_group") && !entity.has_geometry()) => {}
                None => placed.push(entity),
            }
        }
        Ok(())
    }
}
