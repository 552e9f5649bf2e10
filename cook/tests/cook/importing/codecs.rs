//! Compressed and extended glTF files.
