use godot::prelude::*;

use crate::convert;
use crate::files::Failure;

/// How the reading or writing of a file went.
///
/// Each message begins `file:line:`, where line 0 stands for the whole file.
#[derive(GodotClass)]
#[class(tool, init)]
pub struct HammeriteReadReport {
    /// What was read or written; null after an error.
    #[var]
    resource: Option<Gd<Resource>>,
    /// Why it failed; empty if it did not.
    #[var]
    error: GString,
    /// What was skipped, repaired or left out on the way.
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
