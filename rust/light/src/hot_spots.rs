//! Spreads out hot spots before they bounce.
//!
//! An inverse-square light next to a wall puts most of its light on a few luxels. Gather rays seldom hit those, and
//! leave a blotch when they do. So that light bounces from a wider and dimmer spot with the same energy.

use crate::{Falloff, Light, Quality};

/// Returns the brightness that one light's hot spot is limited to. More rays can resolve a smaller, brighter spot.
pub fn brightest(quality: Quality) -> f32 {
    // This factor gives about the least error on a real map. A higher one causes blotches, and a lower one misplaces
    // the bounce.
    5.5 * (quality.gather_rays as f32).sqrt()
}

/// Returns the corrections to a light's `intensities` on one region. The excess goes to the next brightest luxels, so
/// none goes into a shadow.
pub fn spread(light: &Light, intensities: &[(u32, f32)], brightest: f32) -> Vec<(u32, f32)> {
    let most = brightest / light.colour.max_element().max(0.0);
    let is_steep = matches!(light.falloff, Falloff::Inverse([.., square]) if square > 0.0);
    if !is_steep || intensities.iter().all(|&(_, intensity)| intensity <= most) {
        return Vec::new();
    }
    let (mut changes, mut excess) = (intensities.to_vec(), 0.0);
    changes.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    let most = most.max(intensities.iter().map(|(_, intensity)| intensity).sum::<f32>() / intensities.len() as f32);
    changes.retain_mut(|(_, intensity)| {
        *intensity = (most - *intensity).min(excess);
        excess -= *intensity;
        *intensity != 0.0
    });
    changes
}
