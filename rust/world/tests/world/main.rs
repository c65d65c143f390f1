//! Reads and builds maps as the addon does, but without Godot.

mod cache;
mod cases;
mod collision;
mod contents;
mod corpus;
mod covering;
mod curves;
mod decals;
mod edits;
mod flood;
mod level;
mod looks;
mod meshes;
mod models;
mod navigation;
mod piles;
mod rays;
mod rooms;
mod round_trip;
mod rules;
mod scaling;
mod seams;
mod shapes;
mod solids;
mod sound;
mod threads;
mod visibility;
#[path = "../../../map/tests/map/work.rs"]
mod work;
