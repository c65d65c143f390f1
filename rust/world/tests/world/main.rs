//! Maps, read and built as the addon does it, less the engine.

mod cases;
mod corpus;
mod level;
