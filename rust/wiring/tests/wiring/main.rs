//! Entity I/O, with no engine.

mod arguments;
mod calls;
mod level;
mod targets;
