//! Meet.
fn main() {}
