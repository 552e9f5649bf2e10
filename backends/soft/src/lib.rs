//! The software reference renderer.
