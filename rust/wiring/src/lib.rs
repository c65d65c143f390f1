//! Hammer-style entity I/O, with no engine in it.
//!
//! A [`Wire`] is a connection of a running level. When an output fires, the [`Dispatcher`] calls each wire's input at
//! once or after its delay, and stops loops that would never end. It knows nodes and values only through the [`Level`]
//! trait. [`arguments`] turns a wire's parameter into the arguments of an input.

mod allowance;
pub mod arguments;
mod dispatcher;
mod level;
mod meter;
mod name_index;
mod parameter;
mod queue;
mod router;
mod target;
mod wire;

pub use dispatcher::{Dispatcher, MAX_DEPTH, WaitingCall};
pub use level::{Frames, Level, Limits};
pub use name_index::NameIndex;
pub use parameter::{Parameter, Placeholder, guess_value};
pub use target::Target;
pub use wire::{Impulse, Usage, Wire};
