//! The weights and sizes of type.

/// A weight and size of type: one of the five that are built in, or a game's own font.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    /// Small and widely spaced, for labels.
    Caption,
    /// For sentences.
    Body,
    /// Bold and slanted, with digits of one width.
    Heading,
    /// The same, larger.
    Figure,
    /// The same, largest.
    Display,
    /// A font of the game's own, from [`Typeface::style`](super::Typeface::style).
    Custom(CustomStyle),
}

/// Names one of the fonts that a [`Typeface`](super::Typeface) has loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CustomStyle {
    /// The place of its face in the typeface.
    pub(super) face: u16,
    /// The bits of the height of a capital.
    pub(super) height: u32,
}

impl Style {
    /// The built-in styles, in the order of the built-in font's faces.
    pub const ALL: [Self; 5] = [Self::Caption, Self::Body, Self::Heading, Self::Figure, Self::Display];

    /// The height of a capital, in units.
    pub const fn height(self) -> f32 {
        match self {
            Self::Caption => 7.0,
            Self::Body => 8.0,
            Self::Heading => 10.0,
            Self::Figure => 16.0,
            Self::Display => 32.0,
            Self::Custom(custom) => f32::from_bits(custom.height),
        }
    }

    /// The place of its face in a typeface.
    pub(super) const fn face(self) -> usize {
        match self {
            Self::Caption => 0,
            Self::Body => 1,
            Self::Heading => 2,
            Self::Figure => 3,
            Self::Display => 4,
            Self::Custom(custom) => custom.face as usize,
        }
    }
}
