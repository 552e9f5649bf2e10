//! Draws text and shapes as 2D quads.
