//! Cooks a world into a pack for one device profile.
