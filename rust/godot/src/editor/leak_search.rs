//! A search for a leak that goes on over frames.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::Poll;

use godot::prelude::*;

use crate::document::Subscription;
use crate::engine::scheduler::Scheduler;
use crate::level::Level;

#[derive(Default)]
pub struct LeakSearch(RefCell<Option<Search>>);

struct Search {
    scheduler: Rc<Scheduler>,
    work: Pin<Box<dyn Future<Output = PackedVector3Array>>>,
    is_edited: Subscription<bool>,
}

impl LeakSearch {
    pub fn start(&self, level: &Level) {
        let (builder, scheduler) = (level.builder.fork(), Rc::new(Scheduler::over_frames()));
        let own_scheduler = scheduler.clone();
        let work = Box::pin(async move { builder.find_leak(&own_scheduler).await });
        let is_edited = level.context.store.subscribe(|is_edited, _, _| *is_edited = true);
        drop(self.0.replace(Some(Search { scheduler, work, is_edited })));
    }

    pub fn cancel(&self) {
        drop(self.0.take());
    }

    /// Gives it this frame's share of time, and returns the leak's path once it has ended.
    pub fn advance(&self) -> Option<PackedVector3Array> {
        // Finding an entity's type can run a script, so nothing stays borrowed.
        let mut search = self.0.take().filter(|search| !search.is_edited.take())?;
        match search.scheduler.advance(search.work.as_mut()) {
            Poll::Ready(path) => Some(path),
            Poll::Pending => {
                self.0.borrow_mut().get_or_insert(search);
                None
            }
        }
    }
}
