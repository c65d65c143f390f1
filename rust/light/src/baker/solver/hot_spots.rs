//! Spreads out hot spots before they bounce.
//!
//! An inverse-square light next to a wall puts most of its light on a few luxels. Gather rays seldom hit those, and
//! leave a blotch when they do. So that light bounces from a wider and dimmer spot with the same energy.

use std::borrow::Cow;

use super::direct::Lit;
use crate::{Falloff, Light, Quality};

/// Returns the brightness that one light's hot spot is limited to. More rays can resolve a smaller, brighter spot.
pub fn brightest(quality: Quality) -> f32 {
    // This factor gives about the least error on a real map. A higher one causes blotches, and a lower one misplaces
    // the bounce.
    5.5 * (quality.gather_rays as f32).sqrt()
}

/// The excess goes to the next brightest luxels, so none goes into a shadow.
pub fn spread<'a>(light: &Light, lit: &'a [Lit], brightest: f32) -> Cow<'a, [Lit]> {
    let most = brightest / light.colour.max_element();
    let is_steep = matches!(light.falloff, Falloff::Inverse([.., square]) if square > 0.0);
    if !is_steep || lit.iter().all(|it| it.intensity() <= most) {
        return lit.into();
    }
    let most = most.max(lit.iter().map(|it| it.intensity()).sum::<f32>() / lit.len() as f32);
    let (mut spread, mut excess) = (lit.to_vec(), 0.0);
    spread.sort_by(|a, b| b.intensity().total_cmp(&a.intensity()));
    for lit in &mut spread {
        let change = (most - lit.intensity()).min(excess);
        excess -= change;
        *lit = Lit::new(lit.index(), lit.intensity() + change);
    }
    spread.into()
}
