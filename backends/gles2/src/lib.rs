//! Lowers a command list to OpenGL ES 2.0.
