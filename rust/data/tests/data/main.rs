mod damage;
#[cfg(target_os = "linux")]
mod disk;
mod limits;
mod maps;
mod samples;
mod trees;
#[cfg(windows)]
mod windows;
#[path = "../../../map/tests/map/work.rs"]
mod work;
