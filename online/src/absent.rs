//! What stands for the platform on a device with no network.

use alloc::boxed::Box;
use alloc::string::String;

use grapnel_runtime::Host;

use crate::platform::Platform;
use crate::{Error, ErrorKind};

pub fn platform(_server: Option<&str>) -> Result<Box<dyn Platform>, Error> {
    Err(Error::new(ErrorKind::Unavailable, "This device cannot go online."))
}

pub fn share(_link: &str) -> bool {
    false
}

pub fn option(_: &Host, _name: &str) -> Option<String> {
    None
}
