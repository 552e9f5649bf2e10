//! Meet.
