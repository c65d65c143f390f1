//! Escapes names and text for each editor, so that its parser never takes them for syntax.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Editor {
    #[default]
    TrenchBroom,
    Jack,
    Hammer,
    NetRadiant,
}

/// These two lengths, in bytes, fit the buffers of Hammer and NetRadiant.
pub(super) const LABEL_BYTES: usize = 127;
pub(super) const HELP_BYTES: usize = 1000;
/// NetRadiant copies a flag's label into 32 bytes, unchecked.
pub(super) const FLAG_BYTES: usize = 31;

impl Editor {
    pub const ALL: [Self; 4] = [Self::TrenchBroom, Self::Jack, Self::Hammer, Self::NetRadiant];

    /// Valve's tokeniser knows only C's identifiers.
    fn needs_identifiers(self) -> bool {
        matches!(self, Self::Jack | Self::Hammer)
    }

    /// Returns `name` as a single token that cannot be taken for syntax.
    pub(super) fn word(self, name: &str) -> String {
        let strict = self.needs_identifiers();
        let is_kept =
            |c: char| if strict { c.is_ascii_alphanumeric() } else { c.is_alphanumeric() || ".-".contains(c) };
        let word: String = name.chars().map(|c| if is_kept(c) { c } else { '_' }).collect();
        let is_number = (strict || word.chars().all(|c| c.is_ascii_digit() || ".-eE".contains(c)))
            && !word.starts_with(|c: char| c.is_alphabetic() || c == '_');
        if is_number { format!("_{word}") } else { word }
    }

    /// Whether a key can be listed unchanged. A renamed key would set nothing, so other keys are left out.
    pub(super) fn has_key(self, name: &str) -> bool {
        let is_keyword = ["input", "output"].iter().any(|word| name.eq_ignore_ascii_case(word));
        self.word(name) == name && (self == Self::TrenchBroom || !is_keyword)
    }

    /// Quotes `text`. The editors disagree about escapes, so characters that would need one are replaced.
    pub(super) fn quoted(self, text: &str, max_bytes: usize) -> String {
        let plain = text.chars().map(|c| match c {
            '"' => '\'',
            '\\' => '/',
            c if c.is_control() => ' ',
            c => c,
        });
        let plain: String = plain.collect();
        let mut plain = plain.trim();
        if self != Self::TrenchBroom {
            plain = &plain[..plain.floor_char_boundary(max_bytes)];
        }
        // NetRadiant forgets that a token was quoted.
        let pad = if self == Self::NetRadiant && [":", "]", ")", "+"].contains(&plain) { " " } else { "" };
        format!("\"{plain}{pad}\"")
    }
}
