//! Maps, read and built as the addon does it, less the engine.

#[path = "../../../map/tests/map/capped.rs"]
mod capped;
mod cases;
mod collision;
mod corpus;
mod curves;
mod level;
mod meshes;
mod models;
mod round_trip;
mod rules;
mod scaling;
mod shapes;
mod solids;
