//! Finds or cooks the pack that a command runs on.
