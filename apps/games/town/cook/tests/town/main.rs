//! The real town, cooked, drawn and played.

mod autopilot;
#[path = "../../../../../../cook/tests/cook/frames.rs"]
mod frames;
mod released;
mod route;
