//! What a level hides, and how many draws it takes.
