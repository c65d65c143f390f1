//! Quoted text in a `.map`. The only escape is `\"`, and paths may end in a backslash.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::steps;

/// Starts the comment that stores a value which cannot be written in quotes.
pub const EXACT_MARK: &str = "// exact ";

/// The length of the text that `bytes` begins with, up to its closing quote.
pub fn length(bytes: &[u8]) -> Option<usize> {
    let mut in_quotation = false;
    memchr::memchr_iter(b'"', bytes).find(|&at| {
        let backslashes = bytes[..at].iter().rev().take_while(|&&b| b == b'\\').count();
        steps::add(backslashes + 1);
        let closes = backslashes % 2 == 0 || ends_path(&bytes[at + 1..], in_quotation);
        in_quotation = !in_quotation;
        closes
    })
}

/// Whether what follows a `\"` shows it to be the end of a path rather than an escaped quote.
fn ends_path(after: &[u8], in_quotation: bool) -> bool {
    let blanks = after.iter().take_while(|b| matches!(b, b' ' | b'\t')).count();
    match &after[blanks..] {
        [] | [b'\n' | b'\r', ..] => true,
        _ if in_quotation => false,
        [b'}', ..] => true,
        _ if blanks == 0 => false,
        [b'{', ..] | [b'/', b'/', ..] => true,
        [b'"', next, ..] => *next > b' ' && *next != b'}',
        _ => false,
    }
}

/// Halves the backslashes before each quote. All other backslashes are literal.
pub fn unescape(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.contains('"') { with_backslashes(&text, |count| count / 2).into() } else { text }
}

fn with_backslashes(text: &str, change: impl Fn(usize) -> usize) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive('"') {
        match piece.strip_suffix('"') {
            Some(before) => {
                let plain = before.trim_end_matches('\\');
                result.extend([plain, &"\\".repeat(change(before.len() - plain.len())), "\""]);
            }
            None => result.push_str(piece),
        }
    }
    result
}

/// Returns `text` in quotes, or `None` if this reader or TrenchBroom would read it back differently. `following` is the
/// text that will come after it.
pub fn quote(text: &str, following: &str) -> Option<String> {
    let escaped = with_backslashes(text, |count| count * 2 + 1);
    let probe = format!("{escaped}\"{following}");
    let safe = !text.contains(['\r', '\0']) && !text.contains("\"}") && length(probe.as_bytes()) == Some(escaped.len());
    safe.then(|| format!("\"{escaped}\""))
}

/// Returns the closest text that is safe in quotes at the end of a line. Characters are replaced instead of removed,
/// because removing them could produce a reserved key.
pub fn sanitize(text: &str) -> String {
    text.replace('"', "'").replace(['\r', '\0'], " ")
}

pub fn exact_comment(value: &str) -> String {
    const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'"').add(b' ').add(b'\\').add(b'{').add(b'}');
    format!("{EXACT_MARK}{}", utf8_percent_encode(value, ESCAPED))
}

/// Returns the value stored in `comment`, unless the quoted value has been edited since it was written.
pub fn exact_value(written: &str, comment: &str) -> Option<String> {
    let exact = percent_decode_str(comment.strip_prefix(EXACT_MARK)?.trim_end()).decode_utf8().ok()?;
    (!exact.contains('\0') && sanitize(&exact) == written).then(|| exact.into_owned())
}
