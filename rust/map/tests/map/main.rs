//! The readers, the writer and the texture search, through the public API.

mod capped;
mod comments;
mod dialects;
mod disk;
mod fgd;
mod instances;
mod layers;
mod limits;
mod linked_groups;
mod marks;
mod samples;
mod textures;
mod vmf;
mod writer;
