//! Sessions of a small game, over a network that delays, loses and reorders.

mod coins;
mod hostile;
mod network;
mod playing;
