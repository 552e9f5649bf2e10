//! Draws the world from above.
