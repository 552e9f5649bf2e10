//! The suite on every backend, and tests of the suite itself.

mod backends;
mod baseline;
mod bench;
mod broken;
mod causes;
mod comparer;
mod edges;
mod inspect;
mod looks;
mod misuse;
mod report;
mod runner;
mod wrapper;
