use godot::global::Error;
use hammerite_map::Message;

/// The error of a read, a build or a write, with the code that a script gets.
#[derive(Clone, Debug)]
pub struct Failure {
    pub code: Error,
    pub text: String,
}

impl Failure {
    pub fn new(code: Error, message: impl ToString) -> Self {
        Self { code, text: message.to_string() }
    }

    pub fn of_file(code: Error, path: &str, text: impl std::fmt::Display) -> Self {
        Self::new(code, Message::new(path, 0, text))
    }
}
