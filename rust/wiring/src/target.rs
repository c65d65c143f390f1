/// What a connection's target says to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target<'a> {
    /// A targetname, or the start of one followed by `*`.
    Name(&'a str),
    Sender,
    Activator,
    Player,
    /// The name of one of the engine's groups. An entity that is named with the `@` comes first, as in Source.
    Group(&'a str),
    /// An absolute node path.
    Path(&'a str),
}

impl<'a> Target<'a> {
    pub fn parse(text: &'a str) -> Self {
        let text = text.trim();
        match text.to_ascii_lowercase().as_str() {
            "!self" | "!caller" => Self::Sender,
            "!activator" => Self::Activator,
            "!player" => Self::Player,
            _ if text.starts_with('/') => Self::Path(text),
            _ => text.strip_prefix('@').map_or(Self::Name(text), Self::Group),
        }
    }

    /// Whether it is a mistake for this to find nothing. An activator or a group's members may just be absent.
    pub fn must_exist(self) -> bool {
        matches!(self, Self::Name(_) | Self::Path(_))
    }
}
