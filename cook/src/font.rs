//! Rasterises the interface font.
