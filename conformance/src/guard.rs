//! Keeps a backend's panic inside the case that caused it.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use grapnel_hal::{Backend, Capture, Device, Error, Image, Result};

thread_local! {
    /// While this thread is guarded, where it last panicked.
    static PLACE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Runs `call`, and turns a panic into an error instead of printing it.
pub(crate) fn guarded<T>(call: impl FnOnce() -> Result<T>) -> Result<T> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let usual = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let place = info.location().map(|place| format!(" at {place}")).unwrap_or_default();
            if PLACE.with_borrow_mut(|slot| slot.as_mut().map(|slot| *slot = place)).is_none() {
                usual(info);
            }
        }));
    });
    let outer = PLACE.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    let place = PLACE.replace(outer).unwrap_or_default();
    result.unwrap_or_else(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str);
        let message = message.or(payload.downcast_ref::<&str>().copied()).unwrap_or("no message");
        Err(Error::Device(format!("panicked{place}: {message}")))
    })
}

pub(crate) type Open<'a> = Box<dyn Fn() -> Result<Box<dyn Backend>> + 'a>;

/// A backend that is opened again after it fails, so that one fault cannot spoil what follows.
pub(crate) struct Subject<'a> {
    open: Open<'a>,
    device: Option<Device<Box<dyn Backend>>>,
}

impl<'a> Subject<'a> {
    pub fn new(open: Open<'a>) -> Self {
        Self { open, device: None }
    }

    pub fn with<T>(&mut self, call: impl FnOnce(&mut Device) -> Result<T>) -> Result<T> {
        let result = guarded(|| match &mut self.device {
            Some(device) => call(device),
            closed => call(closed.insert(Device::new((self.open)()?))),
        });
        // A backend that has run out of something promises to stay usable, and is held to that.
        if !matches!(result, Ok(_) | Err(Error::Exhausted { .. })) {
            self.close();
        }
        result
    }

    pub fn draw(&mut self, capture: &Capture) -> Result<Image> {
        self.with(|device| capture.draw(device))
    }

    pub fn close(&mut self) {
        // What a panic left half done may panic again as it is dropped.
        _ = guarded(|| Ok(self.device.take().map(drop)));
    }
}

impl Drop for Subject<'_> {
    fn drop(&mut self) {
        self.close();
    }
}
