//! Grows the walled town from a seed.
