//! Puts the state of the rules into the scene.
