//! How undo, a level, its light and the autosave learn of a map's edits.

use std::sync::{Arc, Weak};

use hammerite_edit::LiveDocument;
use parking_lot::{Mutex, MutexGuard};

use super::Edit;

/// Adds an edit to what a subscriber has gathered. The document is the one that the edit has led to. This runs on the
/// editing thread before any script hears of the edit, and must not call one.
pub type Gather<T> = fn(&mut T, &Edit, &LiveDocument);

/// Gathers a store's edits in a `T` until its holder looks. Dropping it and its clones ends that.
pub struct Subscription<T>(Arc<Gathered<T>>);

struct Gathered<T> {
    value: Mutex<T>,
    gather: Gather<T>,
}

trait Subscriber {
    fn receive(&self, edit: &Edit, document: &LiveDocument);
}

impl<T> Subscriber for Gathered<T> {
    fn receive(&self, edit: &Edit, document: &LiveDocument) {
        (self.gather)(&mut self.value.lock(), edit, document);
    }
}

impl<T> Clone for Subscription<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default> Subscription<T> {
    /// Returns what has been gathered, and starts afresh.
    pub fn take(&self) -> T {
        std::mem::take(&mut self.lock())
    }

    /// An edit waits for the guard, so drop it before calling a script.
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.value.lock()
    }
}

#[derive(Default)]
pub struct Subscribers(Mutex<Vec<Weak<dyn Subscriber>>>);

impl Subscribers {
    pub fn add<T: Default + 'static>(&self, gather: Gather<T>) -> Subscription<T> {
        let gathered = Arc::new(Gathered { value: Mutex::default(), gather });
        let mut all = self.0.lock();
        all.retain(|subscriber| subscriber.strong_count() > 0);
        all.push(Arc::downgrade(&gathered) as Weak<dyn Subscriber>);
        Subscription(gathered)
    }

    pub fn send(&self, edit: &Edit, document: &LiveDocument) {
        let all: Vec<_> = self.0.lock().iter().filter_map(Weak::upgrade).collect();
        for subscriber in all {
            subscriber.receive(edit, document);
        }
    }
}
