//! Where baked light needs more triangles.
