//! The 19 bones that the player and the giants share.
