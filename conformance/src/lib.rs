//! Holds backends against the software reference, pixel by pixel.
