//! Bakes sun and sky light into vertex colours.
