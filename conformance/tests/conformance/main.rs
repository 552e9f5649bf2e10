//! The suite on every backend, and tests of the suite itself.

mod backends;
mod bench;
mod broken;
mod comparer;
mod runner;
mod wrapper;
