#[path = "../../../map/tests/map/capped.rs"]
mod capped;
mod damage;
#[cfg(target_os = "linux")]
mod disk;
mod limits;
mod maps;
mod samples;
mod trees;
