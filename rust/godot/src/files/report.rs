use godot::prelude::*;

use crate::engine::{Failure, convert};

/// The result of reading or writing a file.
///
/// Each message begins with `file:line:`. Line 0 stands for the whole file.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteReadReport {
    /// The resource that was read or written. It is null after an error.
    #[var]
    resource: Option<Gd<Resource>>,
    /// Why the read or write failed. It is empty after a success.
    #[var]
    error: GString,
    /// A message for each thing that was skipped, repaired or left out.
    #[var]
    warnings: PackedStringArray,
}

impl HammeriteReadReport {
    pub fn new<T: Inherits<Resource>>(outcome: Result<(Gd<T>, Vec<String>), Failure>) -> Gd<Self> {
        Gd::from_object(match outcome {
            Ok((resource, warnings)) => {
                Self { resource: Some(resource.upcast()), error: GString::new(), warnings: convert::packed(warnings) }
            }
            Err(failure) => Self { resource: None, error: (&failure.text).into(), warnings: PackedStringArray::new() },
        })
    }
}
