//! The online client, on the network in memory.

mod cloud;
#[cfg(feature = "desktop")]
mod desktop;
mod hostile;
mod lobby;
mod messages;
mod party;
mod readers;
