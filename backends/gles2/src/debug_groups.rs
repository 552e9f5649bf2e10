//! Names draws for a graphics debugger.

use glow::HasContext;

use crate::gl::Gl;

type PushMarker = unsafe extern "system" fn(length: i32, marker: *const u8);
type PopMarker = unsafe extern "system" fn();

/// The extension through which a context takes the names.
#[derive(Clone, Copy)]
pub enum DebugGroups {
    /// `KHR_debug`, or OpenGL ES 3.2.
    Khr,
    /// `EXT_debug_marker`.
    #[cfg_attr(target_family = "wasm", allow(dead_code, reason = "WebGL has no such extension"))]
    Markers(PushMarker, PopMarker),
}

impl DebugGroups {
    /// # Safety
    ///
    /// `find` must return the named function or null.
    #[cfg(not(target_family = "wasm"))]
    pub unsafe fn load_markers(
        mut find: impl FnMut(&std::ffi::CStr) -> *const std::ffi::c_void,
    ) -> Option<Self> {
        use std::{ffi::c_void, mem::transmute};
        // SAFETY: the caller's promise; the two types are the signatures that the extension gives.
        unsafe {
            let push = transmute::<*const c_void, Option<PushMarker>>(find(c"glPushGroupMarkerEXT"))?;
            let pop = transmute::<*const c_void, Option<PopMarker>>(find(c"glPopGroupMarkerEXT"))?;
            Some(Self::Markers(push, pop))
        }
    }

    /// Opens a group.
    pub fn push(self, gl: &Gl, name: &str) {
        // A length of zero would have the driver look for a terminator.
        if name.is_empty() {
            return self.push(gl, "?");
        }
        // SAFETY: see `Gl`; the pointer and length describe `name`.
        unsafe {
            match self {
                Self::Khr => gl.push_debug_group(glow::DEBUG_SOURCE_APPLICATION, 0, name),
                Self::Markers(push, _) => push(name.len() as i32, name.as_ptr()),
            }
        }
    }

    /// Closes the group that was opened last.
    pub fn pop(self, gl: &Gl) {
        // SAFETY: see `Gl`.
        unsafe {
            match self {
                Self::Khr => gl.pop_debug_group(),
                Self::Markers(_, pop) => pop(),
            }
        }
    }
}

#[cfg(all(test, feature = "egl", not(any(target_family = "wasm", target_vendor = "apple"))))]
mod tests {
    use glow::HasContext;
    use grapnel_hal::*;

    #[test]
    fn the_driver_sees_each_labelled_draw_in_a_group() {
        let size = Size::new(16, 16);
        let mut list = CommandList::default();
        list.target(Target::new(size, Color::BLACK));
        list.view(View::overlay(size));
        for label in [DrawLabel::new("giant").numbered(7), DrawLabel::NONE, DrawLabel::new("sky")] {
            list.label(label);
            list.geometry(
                Material::default(),
                Quad::filled([0.0, 0.0, 8.0, 8.0], Color::WHITE).0,
                Quad::INDICES,
            );
        }
        let mut backend = crate::egl::Context::headless().unwrap().backend().unwrap();
        // The log is short, so the program is compiled before it starts.
        backend.submit(&list).unwrap();
        // SAFETY: see `Gl`; the context is still current.
        unsafe { backend.renderer.inner_mut().gl.enable(glow::DEBUG_OUTPUT) };
        backend.submit(&list).unwrap();
        // SAFETY: as above.
        let log = unsafe { backend.renderer.inner_mut().gl.get_debug_message_log(8) };
        // An entry's fields are private. A group is logged when it opens and when it closes.
        let log = format!("{log:?}");
        assert_eq!([log.matches("giant 7").count(), log.matches("sky").count()], [2, 2], "{log}");
    }
}
