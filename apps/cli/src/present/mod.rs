//! Shows a backend's screens in a window.
