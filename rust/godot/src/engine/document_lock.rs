//! Lets another thread save a map that the main thread is editing.
//!
//! gdext panics when one thread changes an object that another is reading. So the main thread holds this lock during
//! each call into the library, and another thread takes it while it copies what it is to save.

use std::time::{Duration, Instant};

use godot::classes::RenderingServer;
use godot::global::Error;
use godot::obj::Singleton;
use parking_lot::{ReentrantMutex, ReentrantMutexGuard};

use crate::engine::Failure;

/// After this long, the two threads are assumed to be deadlocked.
const MAX_WAIT: Duration = Duration::from_secs(10);

static LOCK: ReentrantMutex<()> = ReentrantMutex::new(());

pub type Guard = ReentrantMutexGuard<'static, ()>;

/// Takes the lock for a call from the engine. On any thread but the main one, it does nothing.
pub fn hold_on_main_thread() -> Option<Guard> {
    if !godot::init::is_main_thread() {
        return None;
    }
    LOCK.try_lock().or_else(wait_on_main_thread)
}

fn wait_on_main_thread() -> Option<Guard> {
    let start = Instant::now();
    while start.elapsed() < MAX_WAIT {
        if let Some(guard) = LOCK.try_lock_for(Duration::from_millis(5)) {
            return Some(guard);
        }
        // The other thread may have asked for a texture's image, which only this one can fetch.
        RenderingServer::singleton().force_sync();
    }
    None
}

/// Takes the lock, on any thread, to read a map's objects for the file at `path`.
pub fn hold_to_save(path: &str) -> Result<Guard, Failure> {
    let guard = if godot::init::is_main_thread() { hold_on_main_thread() } else { LOCK.try_lock_for(MAX_WAIT) };
    guard.ok_or_else(|| Failure::of_file(Error::ERR_BUSY, path, "is not saved, as another thread is busy with a map"))
}
