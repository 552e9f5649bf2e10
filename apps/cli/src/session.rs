//! The game without a window, for shots, captures and benchmarks.
