//! Lowers a command list to wgpu.
