//! Turns the state of the rules into bone transforms, cloth and ropes.
