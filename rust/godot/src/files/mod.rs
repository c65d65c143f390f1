//! Reading and writing maps and data files.

mod companions;
pub mod data;
pub mod map_file;
pub mod map_loader;
pub mod needs;
mod report;
pub mod sounds;
pub mod source;
