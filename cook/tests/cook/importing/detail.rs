//! Levels of detail and the frame limit.
