//! Sculpts the player, the giants and the small life of the town.
