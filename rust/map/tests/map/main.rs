//! The readers, the writer and the texture search, through the public API.

mod archives;
mod comments;
mod dialects;
mod disk;
mod fgd;
mod game_rules;
mod instances;
mod layers;
mod limits;
mod linked_groups;
mod marks;
mod materials;
mod parallel;
mod paths;
mod samples;
mod shaders;
mod sounds;
mod textures;
mod values;
mod vmf;
mod work;
mod writer;
