//! Plays, cooks, compares and benchmarks Grapnel on any backend.
