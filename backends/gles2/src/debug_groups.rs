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
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "WebGL has no such extension"))]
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
