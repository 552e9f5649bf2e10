//! The online client, on the network in memory.

mod cloud;
mod hostile;
mod lobby;
mod messages;
mod party;
mod readers;
