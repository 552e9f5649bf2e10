//! The layouts and keys of maps.
