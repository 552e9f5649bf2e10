//! An input is a script of all that a server and two peers say to one client.

#![no_main]

#[expect(dead_code, reason = "the tests use the rest")]
#[path = "../../../online/tests/online/hostile.rs"]
mod hostile;

libfuzzer_sys::fuzz_target!(|script: &[u8]| {
    hostile::play(script);
});
