/// Lets a property's accessor be a `gd_self` method, which can call out to scripts, or any other that
/// `#[var]` would refuse. Write `#[var(set = via_set_x)]` for the method `set_x`, and list `via_set_x` here.
///
/// gdext checks an accessor's signature on the Rust function of that name, but hands Godot the name that
/// it finds in its table `$table`. So each entry is a function that is never called, and the real name.
macro_rules! accessors_via {
    ($class:ident, $table:ident, get: [$($getter:ident),*], set: [$($setter:ident),*]) => {
        #[allow(non_snake_case)]
        impl $class {
            $(fn $getter<T: Default>(&self) -> T {
                T::default()
            })*
            $(fn $setter<T>(&mut self, _: T) {})*
        }

        #[allow(non_upper_case_globals)]
        impl $table {
            $(const $getter: &str = stringify!($getter).split_at("via_".len()).1;)*
            $(const $setter: &str = stringify!($setter).split_at("via_".len()).1;)*
        }
    };
}
pub(crate) use accessors_via;
