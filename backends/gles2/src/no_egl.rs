//! Stands in for EGL on systems that have none, so that one program builds everywhere.

use std::rc::Rc;

use grapnel_hal::{Error, Result, Size};

use crate::Gles2;

pub enum Context {}

impl Context {
    pub fn headless() -> Result<Rc<Self>> {
        Err(Error::Unavailable("this system has no EGL".into()))
    }

    pub fn in_window<W>(_: W, _: Size) -> Result<Rc<Self>> {
        Self::headless()
    }

    pub fn backend(self: Rc<Self>) -> Result<Gles2> {
        match *self {}
    }

    pub fn show(&self, _: Size, _: impl FnOnce() -> Result<()>) -> Result<()> {
        match *self {}
    }
}
