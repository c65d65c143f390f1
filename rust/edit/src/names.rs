//! Gives copied entities names of their own, and keeps the connections between them.

use std::collections::{BTreeSet, HashMap, HashSet};

use hammerite_map::files::fold;
use hammerite_map::{Entity, Properties, instance};

use crate::Draft;

/// Which copies are renamed when the map already has their name.
#[derive(Clone, Copy, PartialEq)]
pub enum Renames {
    All,
    /// Only those that another copy targets. A copied lamp is then still turned on by the same switch.
    Wired,
}

/// Whether an entity of any class acts on those that the key names, when it fires its targets.
pub(crate) fn is_fired_key(key: &str) -> bool {
    ["target", "target2", "target3", "target4", "killtarget"].iter().any(|name| key.eq_ignore_ascii_case(name))
}

/// Each key and connection that names other entities. `is_target_key` knows the keys that a type has marked.
pub(crate) fn targets<'a>(entity: &'a mut Entity, is_target_key: &impl Fn(&str, &str) -> bool) -> Vec<&'a mut String> {
    let classname = entity.classname().to_owned();
    let names_others = |key: &str| {
        let is_plain_name = instance::is_name_key(key) || is_fired_key(key);
        !key.eq_ignore_ascii_case("targetname") && (is_plain_name || is_target_key(&classname, key))
    };
    let keys = entity.properties.iter_mut().filter(|(key, _)| names_others(key)).map(|(_, text)| text);
    keys.chain(entity.connections.iter_mut().map(|connection| &mut connection.target)).collect()
}

/// The entity's targetname, with its letter case folded as targets are matched.
pub fn name_of(keys: &Properties) -> Option<String> {
    keys.get("targetname").map(|name| fold(name.trim())).filter(|name| !name.is_empty())
}

/// The folded names of all the entities.
pub(crate) fn in_map(draft: &Draft) -> HashSet<String> {
    draft.entity_ids().into_iter().filter_map(|id| name_of(draft.keys(id)?)).collect()
}

/// `door` and `door_2` are both followed by `door_3`, if that is the first that is free. `last_numbers` has the last number
/// given to each stem, or a family of thousands would take quadratic time.
pub(crate) fn take_next(name: &str, taken: &mut HashSet<String>, last_numbers: &mut HashMap<String, u64>) -> String {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let stem = name.rsplit_once('_').filter(|(_, number)| is_number(number)).map_or(name, |(stem, _)| stem);
    let number = last_numbers.entry(fold(stem)).or_insert(1);
    loop {
        *number += 1;
        let name = format!("{stem}_{number}");
        if taken.insert(fold(&name)) {
            return name;
        }
    }
}

/// `in_map` has the folded names in the map. `is_target_key` takes a classname and a key.
pub fn make_unique(
    copies: &mut [Entity],
    in_map: &HashSet<String>,
    renames: Renames,
    is_target_key: impl Fn(&str, &str) -> bool,
) {
    let own: BTreeSet<String> = copies.iter().filter_map(|copy| name_of(&copy.properties)).collect();
    let targeted: HashSet<String> =
        copies.iter_mut().flat_map(|copy| targets(copy, &is_target_key)).map(|target| fold(target.trim())).collect();
    let starting = |stem: &str| {
        own.range(stem.to_owned()..).take_while(|name| name.starts_with(stem)).cloned().collect::<Vec<_>>()
    };
    let stems = targeted.iter().filter_map(|target| target.strip_suffix('*'));
    let stems: HashSet<&str> = stems.filter(|stem| !stem.is_empty() && !starting(stem).is_empty()).collect();
    let in_families: HashSet<String> = stems.iter().flat_map(|stem| starting(stem)).collect();
    let is_free = |start: &str| !in_map.iter().any(|name| name.starts_with(start));

    // A wildcard matches the start of a name, so its family is told apart there.
    let mut prefixes = (1..).map(|number: u64| if number == 1 { String::new() } else { format!("{number}_") });
    let prefix = prefixes.find(|prefix| stems.iter().all(|stem| is_free(&format!("{prefix}{stem}"))));
    let prefix = prefix.unwrap_or_default();
    let mut taken: HashSet<String> = in_map.iter().chain(&own).cloned().collect();
    let (mut new_names, mut last_numbers) = (HashMap::new(), HashMap::new());
    for copy in copies.iter_mut() {
        let (Some(name), Some(spelled)) = (name_of(&copy.properties), copy.properties.get("targetname")) else {
            continue;
        };
        let new = new_names.entry(name).or_insert_with_key(|name| match name {
            _ if in_families.contains(name) => Some(format!("{prefix}{}", spelled.trim())),
            _ if !in_map.contains(name) || (renames == Renames::Wired && !targeted.contains(name)) => None,
            _ => Some(take_next(spelled.trim(), &mut taken, &mut last_numbers)),
        });
        if let Some(new) = new {
            copy.properties.set("targetname", &*new);
        }
    }
    for target in copies.iter_mut().flat_map(|copy| targets(copy, &is_target_key)) {
        let name = fold(target.trim());
        if let Some(Some(new)) = new_names.get(&name) {
            target.clone_from(new);
        } else if name.strip_suffix('*').is_some_and(|stem| stems.contains(stem)) {
            *target = format!("{prefix}{}", target.trim());
        }
    }
}
