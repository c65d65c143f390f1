use std::hash::Hash;

use crate::{Impulse, Wire};

/// How much a level's connections may do.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The calls that the allowance holds when it is full.
    pub calls: u64,
    /// An untrusted map also pays for looking up its targets, and for slow inputs.
    pub is_untrusted: bool,
}

/// The engine's frame counters.
#[derive(Clone, Copy, Debug, Default)]
pub struct Frames {
    pub physics: u64,
    pub drawn: u64,
}

/// What a [`crate::Dispatcher`] needs of the running level. [`Self::receiver`] and [`Self::call`] may run scripts,
/// which may fire further outputs.
pub trait Level: Sized {
    /// Stands for a node, which may have been freed since.
    type Node: Copy + Eq + Hash;
    type Value: Clone;
    /// A node, with what one input does on it.
    type Receiver;

    /// False once the level has been cleared or replaced.
    fn is_shown(&self) -> bool;
    fn limits(&self) -> Limits;
    fn frames(&self) -> Frames;

    /// Whether the delayed calls that `sender` has fired are still to be made.
    fn keeps_calls_of(&self, sender: Self::Node) -> bool;

    /// What a targetname finds stays the same for as long as this does.
    fn names_version(&self) -> u64;

    /// Whether any entity has the targetname, even one whose node has been freed.
    fn has_name(&self, name: &str) -> bool;

    /// The nodes that the wire leads to.
    fn find_nodes(&self, wire: &Wire<Self>, activator: Option<Self::Node>) -> Vec<Self::Node>;

    /// How `node` takes the wire's input, or why it does not.
    fn receiver(
        &self,
        node: Self::Node,
        wire: &Wire<Self>,
        activator: Option<Self::Node>,
    ) -> Result<Self::Receiver, String>;

    fn call(&self, receiver: &Self::Receiver, wire: &Wire<Self>, impulse: &Impulse<Self>) -> Result<(), String>;
    fn warn(&self, wire: &Wire<Self>, text: &str);

    /// A delayed call has been queued, and there was none before. [`crate::Dispatcher::advance`] is now needed.
    fn on_first_queued_call(&self);
}
