//! One table for each game. Distances are in map units, and times in seconds.

mod common;
mod half_life;
mod hammerite;
mod quake;
mod quake_2;
mod quake_3;
pub(crate) mod sounds;
mod source;
mod valve;

pub(crate) use common::COMMON;
pub(crate) use half_life::HALF_LIFE;
pub(crate) use hammerite::HAMMERITE;
pub(crate) use quake::QUAKE;
pub(crate) use quake_2::QUAKE_2;
pub(crate) use quake_3::QUAKE_3;
pub(crate) use source::SOURCE;
