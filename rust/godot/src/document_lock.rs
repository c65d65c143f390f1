//! Lets another thread save a map that the main thread is editing.
//!
//! gdext panics when one thread changes an object that another is reading. So the main thread holds this lock during
//! each call into the library, and another thread takes it while it copies what it is to save.

use std::time::{Duration, Instant};

use godot::classes::RenderingServer;
use godot::global::Error;
use godot::obj::Singleton;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use crate::files::Failure;

/// After this long, the two threads are taken to be waiting for each other.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

static LOCK: ReentrantMutex<()> = ReentrantMutex::new(());

pub type Guard = ReentrantMutexGuard<'static, ()>;

/// For a call from the engine. On any other thread than the main one, it does nothing.
pub fn hold_on_main_thread() -> Option<Guard> {
    if !godot::init::is_main_thread() {
        return None;
    }
    LOCK.try_lock().or_else(wait_on_main_thread)
}

fn wait_on_main_thread() -> Option<Guard> {
    let start = Instant::now();
    while start.elapsed() < LONGEST_WAIT {
        if let Some(guard) = LOCK.try_lock_for(Duration::from_millis(5)) {
            return Some(guard);
        }
        // The other thread may have asked for a texture's image, which only this one can fetch.
        RenderingServer::singleton().force_sync();
    }
    None
}

/// For reading a map's objects in order to write the file at `path`, on any thread.
pub fn hold_to_save(path: &str) -> Result<Guard, Failure> {
    let guard = if godot::init::is_main_thread() { hold_on_main_thread() } else { LOCK.try_lock_for(LONGEST_WAIT) };
    guard.ok_or_else(|| Failure::of_file(Error::ERR_BUSY, path, "is not saved, as another thread is busy with a map"))
}
