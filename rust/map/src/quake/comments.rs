//! Reads and writes the comments of a `.map`: the author's own, and those that store data which the syntax cannot.

use super::quoting::EXACT_MARK;
use crate::Comments;

/// Starts the comment that stores Hexen 2's number in formats that have no field for it.
pub const HEXEN2_MARK: &str = "// hexen2 ";
/// Starts the comment that stores the subdivisions of a `patchDef3` when it is written as a `patchDef2`.
pub const SUBDIVISIONS_MARK: &str = "// subdivisions ";

/// The numbers in a comment that begins with `mark`.
pub fn marked_numbers<const N: usize>(comment: &str, mark: &str) -> Option<[f64; N]> {
    crate::parse_numbers(comment.strip_prefix(mark)?)?.as_slice().try_into().ok()
}

/// Whether the reader takes the comment, with its slashes, as data.
fn is_data(comment: &str) -> bool {
    matches!(comment, "//TX1" | "//TX2")
        || comment.strip_prefix(EXACT_MARK).is_some_and(|value| value.contains('%') && !value.contains(' '))
        || marked_numbers::<1>(comment, HEXEN2_MARK).is_some()
        || marked_numbers::<2>(comment, SUBDIVISIONS_MARK).is_some()
}

/// Editors number each object, as in `// brush 12`.
fn is_numbering(text: &str) -> bool {
    text.trim().split_once(' ').is_some_and(|(word, number)| {
        ["brush", "entity", "patch", "primitive"].iter().any(|known| word.eq_ignore_ascii_case(known))
            && number.bytes().all(|byte| byte.is_ascii_digit())
    })
}

/// Whether `text`, which follows a comment's slashes, is a line of a file's header.
pub fn is_header(text: &str) -> bool {
    text.split_once(':').is_some_and(|(name, _)| {
        ["Game", "Format", "Generator", "Dialect"].iter().any(|known| name.trim().eq_ignore_ascii_case(known))
    })
}

/// The author's comments that have been read and not yet given to an object.
#[derive(Default)]
pub struct PendingComments(String);

impl PendingComments {
    /// `comment` includes its `//`, `;`, `#` or `/* */` markers.
    pub fn add(&mut self, comment: &str) {
        let comment = comment.trim_end();
        if let Some(block) = comment.strip_prefix("/*") {
            for line in block.strip_suffix("*/").unwrap_or(block).split(['\n', '\r']) {
                if !line.trim().is_empty() {
                    self.add_line(line);
                }
            }
        } else if !is_data(comment) {
            self.add_line(comment.strip_prefix("//").or(comment.get(1..)).unwrap_or_default());
        }
    }

    pub fn add_line(&mut self, text: &str) {
        if !is_numbering(text) {
            self.0.extend([text.trim_end(), "\n"]);
        }
    }

    pub fn drop_header(&mut self) {
        self.0 = self.0.split_inclusive('\n').filter(|line| !is_header(line)).collect();
    }

    pub fn append(&mut self, later: Self) {
        self.0 += &later.0;
    }

    pub fn take(&mut self) -> Comments {
        Comments::new(std::mem::take(&mut self.0).strip_suffix('\n').unwrap_or_default())
    }
}

/// Formats each line as a `//` comment, which is the only kind that every program reads.
pub fn format_lines(comments: &Comments) -> impl Iterator<Item = String> {
    comments.text().into_iter().flat_map(|text| text.split(['\n', '\r'])).map(|line| {
        // TrenchBroom parses what follows `/// `.
        let gap = if line.starts_with("/ ") { " " } else { "" };
        format!("//{gap}{}", line.replace('\0', " "))
    })
}
