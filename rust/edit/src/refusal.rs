use hammerite_map::limits;

/// Why an edit is not made, in words for the author.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("The brush would have no volume")]
    Flat,
    #[error("It would be over {} units from the origin", limits::COORDINATE)]
    TooFar,
    #[error("The brush would not be convex")]
    Concave,
    #[error("The brush would have over {} faces", limits::FACES_PER_BRUSH)]
    TooManyFaces,
    #[error("The brush would lose a face")]
    LosesFace,
    #[error("The brush is too small for walls that thick")]
    TooThick,
    #[error("A displacement cannot be reshaped")]
    Displacement,
    #[error("The brush is not valid")]
    Invalid,
    #[error("The numbers are not usable")]
    Numbers,
    /// A reason that only one command has.
    #[error("{0}")]
    Other(String),
}

impl From<&str> for Refusal {
    fn from(reason: &str) -> Self {
        Self::Other(reason.to_owned())
    }
}

impl From<String> for Refusal {
    fn from(reason: String) -> Self {
        Self::Other(reason)
    }
}
