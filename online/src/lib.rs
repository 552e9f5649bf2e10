//! Lobbies, peers and cloud saves for a game on the desktop.
