//! Pup in a shell with no screen, played with fingers and with a pad.

mod behaviours;
mod fingers;
mod frames;
mod random;
mod rig;
mod visits;
