use std::sync::Arc;

/// The author's comments before or inside an object of a `.map`, without the comment markers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Comments(Option<Arc<str>>);

impl Comments {
    pub fn new(text: &str) -> Self {
        Self((!text.is_empty()).then(|| text.into()))
    }

    /// Returns the text, with one line for each comment.
    pub fn text(&self) -> Option<&str> {
        self.0.as_deref()
    }

    pub fn append(&mut self, later: &Self) {
        match (self.text(), later.text()) {
            (_, None) => {}
            (None, Some(_)) => self.clone_from(later),
            (Some(first), Some(second)) => *self = Self::new(&format!("{first}\n{second}")),
        }
    }
}
