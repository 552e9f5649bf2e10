//! The suite on every backend, and tests of the suite itself.

mod backends;
