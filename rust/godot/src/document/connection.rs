use std::sync::Arc;

use godot::prelude::*;
use hammerite_edit::{Part, PartId};
use hammerite_map::Connection;

use super::handles::Handle;
use super::parts::{PartHandle, PartLink};
use super::{Store, detached};

/// A link from an entity's output to an input of other nodes.
///
/// When the entity that holds the connection fires `output`, `input` is called on every node that `target` finds.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteConnection {
    /// The name of the output, which is a signal of the entity that holds the connection.
    #[var(get, set = via_set_output)]
    output: PhantomVar<GString>,
    /// The nodes to call. This is a targetname, or any other target that `HammeriteMap3D.find_entity_nodes` accepts.
    #[var(get, set = via_set_target)]
    target: PhantomVar<GString>,
    /// The name of the input, which is the method to call on each target.
    #[var(get, set = via_set_input)]
    input: PhantomVar<GString>,
    /// Text that is converted to the input's argument. Leave it empty for no parameter.
    #[var(get, set = via_set_parameter)]
    parameter: PhantomVar<GString>,
    /// The time from the output to the call, in seconds.
    #[var(get, set = via_set_delay)]
    delay: PhantomVar<f64>,
    /// How many times the connection may fire. -1 and 0 mean no limit.
    #[var(get, set = via_set_times)]
    times: PhantomVar<i64>,

    #[init(val = detached::add_part(&Store::empty(), Part::Connection(Arc::default())))]
    link: Arc<PartLink>,
}

crate::engine::unbound::accessors_via! {
    HammeriteConnection, __godot_HammeriteConnection_Funcs,
    get: [],
    set: [via_set_output, via_set_target, via_set_input, via_set_parameter, via_set_delay, via_set_times]
}

impl PartHandle for HammeriteConnection {
    type Data = Connection;
}

impl Handle for HammeriteConnection {
    type Id = PartId;

    fn link(&self) -> &Arc<PartLink> {
        &self.link
    }

    fn from_link(link: Arc<PartLink>) -> Gd<Self> {
        Gd::from_object(Self {
            output: PhantomVar::default(),
            target: PhantomVar::default(),
            input: PhantomVar::default(),
            parameter: PhantomVar::default(),
            delay: PhantomVar::default(),
            times: PhantomVar::default(),
            link,
        })
    }
}

macro_rules! accessors {
    ($($field:ident: $get:ident, $set:ident;)*) => {
        #[godot_api]
        impl HammeriteConnection {
            $(
                /// See the property.
                #[func]
                fn $get(&self) -> GString {
                    GString::from(&self.data().$field)
                }

                /// See the property.
                #[func]
                fn $set(&self, $field: GString) {
                    self.edit(|connection| connection.$field = $field.to_string());
                }
            )*

            /// See `delay`.
            #[func]
            fn get_delay(&self) -> f64 {
                self.data().delay
            }

            /// See `delay`.
            #[func]
            fn set_delay(&self, delay: f64) {
                self.edit(|connection| connection.delay = if delay.is_finite() { delay } else { 0.0 });
            }

            /// See `times`.
            #[func]
            fn get_times(&self) -> i64 {
                self.data().times
            }

            /// See `times`.
            #[func]
            fn set_times(&self, times: i64) {
                self.edit(|connection| connection.times = times);
            }
        }
    };
}

accessors! {
    output: get_output, set_output;
    target: get_target, set_target;
    input: get_input, set_input;
    parameter: get_parameter, set_parameter;
}
