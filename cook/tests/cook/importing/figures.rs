//! Skins, morph targets and moving parts in glTF files.
