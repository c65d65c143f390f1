//! Tells the author which of a map's classnames nothing defines.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hammerite_map::{Message, Warnings};
use hammerite_world::Role;

use super::build_plan::PlannedEntity;

const MAX_LISTED: usize = 100;

/// Adds one warning that lists them, the commonest first. The compilers' own classes need no type.
pub(super) fn warn(entities: &[PlannedEntity], path: &str, warnings: &mut Warnings) {
    let mut counts = BTreeMap::<String, usize>::new();
    for PlannedEntity { data, .. } in entities.iter().filter(|entity| entity.entity_type.is_fallback) {
        if !matches!(Role::fallback(data), Role::World { .. }) && !data.is("func_geo") {
            *counts.entry(data.classname().to_lowercase()).or_default() += 1;
        }
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let mut listed: Vec<_> =
        counts.iter().take(MAX_LISTED).map(|(name, count)| format!("{} ({count})", Message::quote(name))).collect();
    if counts.len() > MAX_LISTED {
        listed.push(format!("and {} more", counts.len() - MAX_LISTED));
    }
    if !listed.is_empty() {
        warnings.add(
            path,
            0,
            format!("these classnames have no type, so their entities do nothing: {}", listed.join(", ")),
        );
    }
}
