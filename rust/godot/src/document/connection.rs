use godot::prelude::*;
use hammerite_map::Connection;

use super::parts::{Link, part_lists};
use super::{Change, Home, Part};

/// A wire: when its entity fires `output`, `input` is called on every node that `target` finds.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteConnection {
    /// The signal of the entity that holds the connection.
    #[var(get, set = via_set_output)]
    output: PhantomVar<GString>,
    /// Who is called: a targetname, or one of the forms that `HammeriteMap3D.find_entity_nodes` takes.
    #[var(get, set = via_set_target)]
    target: PhantomVar<GString>,
    /// The method that is called.
    #[var(get, set = via_set_input)]
    input: PhantomVar<GString>,
    /// Text that is converted to the input's argument; empty for none.
    #[var(get, set = via_set_parameter)]
    parameter: PhantomVar<GString>,
    /// Seconds from the output to the call.
    #[var(get, set = via_set_delay)]
    delay: PhantomVar<f64>,
    /// How often it may fire; -1 is without limit.
    #[var(get, set = via_set_times)]
    times: PhantomVar<i64>,

    #[init(val = Link::new(Connection::default(), Home::new()))]
    link: Link<HammeriteConnection>,
}

crate::unbound::accessors_via! {
    HammeriteConnection, __godot_HammeriteConnection_Funcs,
    get: [],
    set: [via_set_output, via_set_target, via_set_input, via_set_parameter, via_set_delay, via_set_times]
}

impl Part for HammeriteConnection {
    type Data = Connection;
    const CHANGE: Change = Change::Wiring;

    part_lists!(connections);

    fn with_link(link: Link<Self>) -> Gd<Self> {
        let mut connection = Self::new_gd();
        connection.bind_mut().link = link;
        connection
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
                    GString::from(&self.link.seat().data.$field)
                }

                /// See the property.
                #[func]
                fn $set(&self, $field: GString) {
                    self.link.edit(|connection| connection.$field = $field.to_string());
                }
            )*

            /// See `delay`.
            #[func]
            fn get_delay(&self) -> f64 {
                self.link.seat().data.delay
            }

            /// See `delay`.
            #[func]
            fn set_delay(&self, delay: f64) {
                self.link.edit(|connection| connection.delay = if delay.is_finite() { delay } else { 0.0 });
            }

            /// See `times`.
            #[func]
            fn get_times(&self) -> i64 {
                self.link.seat().data.times
            }

            /// See `times`.
            #[func]
            fn set_times(&self, times: i64) {
                self.link.edit(|connection| connection.times = times);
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
