mod damage;
#[cfg(target_os = "linux")]
mod disk;
mod limits;
mod maps;
mod samples;
mod trees;
#[path = "../../../map/tests/map/work.rs"]
mod work;
