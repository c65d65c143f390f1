//! Finds the faults in Godot's log. Most of them do not show in its exit code.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// An error that a test may provoke on purpose.
    Error,
    /// A panic, a crash or a leak, which no test may expect.
    Fatal,
}

const ERROR_PREFIXES: [&str; 5] = ["ERROR:", "SCRIPT ERROR:", "SHADER ERROR:", "USER ERROR:", "USER SCRIPT ERROR:"];

/// These are whole phrases of the engine and of Rust, so that a warning that a map leaks does not match.
const FATAL_PHRASES: [&str; 10] = [
    "[panic",
    "panicked",
    "handle_crash",
    "Program crashed",
    "leaked at exit",
    "was leaked",
    "were leaked",
    "Leaked instance",
    "still in use at exit",
    "in use exist at exit",
];

/// Some release templates fail to compare two of the engine's own callables, and log an error for every control in a
/// container, with or without Hammerite. Only those callables have no name.
fn is_template_noise(line: &str) -> bool {
    (line.contains("disconnect a nonexistent connection") && line.trim_end().ends_with("callable: ''."))
        || line.contains("is already connected to given callable ''")
}

pub fn fault(line: &str) -> Option<Fault> {
    if is_template_noise(line) {
        return None;
    }
    if FATAL_PHRASES.iter().any(|phrase| line.contains(phrase)) {
        return Some(Fault::Fatal);
    }
    ERROR_PREFIXES.iter().any(|prefix| line.trim_start().starts_with(prefix)).then_some(Fault::Error)
}

/// Godot indents the source location and the backtrace under each message.
pub fn is_detail(line: &str) -> bool {
    line.starts_with([' ', '\t'])
}

/// Returns each fault with its details.
pub fn faults(lines: &[String]) -> Vec<String> {
    let messages = lines.chunk_by(|_, next| is_detail(next));
    messages.filter(|message| message.iter().any(|line| fault(line).is_some())).map(|lines| lines.join("\n")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_disconnection_is_a_fault_unless_it_is_the_engines_own() {
        let line =
            |name| format!("ERROR: Attempt to disconnect a nonexistent connection from 'A'. callable: '{name}'.");
        assert_eq!([fault(&line("")), fault(&line("Node::_on_call"))], [None, Some(Fault::Error)]);
    }
}
