//! The whole contract between Grapnel and a device.

use alloc::boxed::Box;
use serde::{Deserialize, Serialize};

use crate::{Capabilities, CommandList, Image, Mesh, MeshId, Result, Screen, Texture, TextureId};

/// Lowers command lists to one graphics API.
///
/// A [`Device`](crate::Device) makes every call, after validating it against [`Self::capabilities`]: handles
/// are live, ranges are in bounds, numbers are finite, and resources come in a declared format. In return a
/// backend draws all of it, or returns an error. It never skips a command.
///
/// Safe code can also call these methods directly. A backend may then panic, but one that uses `unsafe` must not
/// rely on its caller: it goes inside [`Validated`](crate::Validated).
pub trait Backend {
    /// What this backend can do. The answer never changes.
    fn capabilities(&self) -> &Capabilities;

    /// Takes a new mesh. To read it in place, keep a clone: that shares its bytes.
    fn create_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()>;

    /// Replaces a mesh with one of any size and layout. After an error the mesh must be gone.
    fn update_mesh(&mut self, id: MeshId, mesh: &Mesh) -> Result<()> {
        self.destroy_mesh(id);
        self.create_mesh(id, mesh)
    }

    /// Forgets a mesh. Frames already submitted must still draw it.
    fn destroy_mesh(&mut self, id: MeshId);

    /// Takes a new texture. To read it in place, keep a clone: that shares its bytes.
    fn create_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()>;

    /// Replaces a texture with one of any size and format. After an error the texture must be gone.
    fn update_texture(&mut self, id: TextureId, texture: &Texture) -> Result<()> {
        self.destroy_texture(id);
        self.create_texture(id, texture)
    }

    /// Forgets a texture. Frames already submitted must still draw it.
    fn destroy_texture(&mut self, id: TextureId);

    /// Starts drawing a frame. The caller may change the list as soon as this returns. A screen that the
    /// list does not name keeps its picture.
    fn submit(&mut self, list: &CommandList) -> Result<FrameStats>;

    /// Waits until every submitted frame is drawn.
    fn finish(&mut self) -> Result<()> {
        Ok(())
    }

    /// Copies a screen's finished picture into `image`, which already has its size: top row first, alpha 255.
    fn read_back(&mut self, screen: Screen, image: &mut Image) -> Result<()>;
}

/// What one frame gave the device.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FrameStats {
    /// Draw calls.
    pub draws: u32,
    /// Triangles in those calls, before the device culls any.
    pub triangles: u32,
    /// Changes of pipeline, program, texture or fixed-function state between draws.
    pub state_changes: u32,
    /// Bytes of commands, uniforms and per-frame vertices written for the device.
    pub command_bytes: u32,
    /// Fragments that triangles covered before the depth test, where the backend counts them.
    pub fragments: Option<u64>,
}

/// A backend that can be chosen by name.
#[derive(Clone, Copy, Debug)]
pub struct Driver {
    /// The name that users type.
    pub name: &'static str,
    /// Opens it without a window, or says why not with [`Error::Unavailable`](crate::Error::Unavailable).
    pub open: fn() -> Result<Box<dyn Backend>>,
}

/// Writes every method of [`Backend`] as a call on another backend: `forward_backend!(self => self.inner)`.
#[macro_export]
macro_rules! forward_backend {
    ($self:ident => $inner:expr) => {
        fn capabilities(&$self) -> &$crate::Capabilities {
            $inner.capabilities()
        }
        fn create_mesh(&mut $self, id: $crate::MeshId, mesh: &$crate::Mesh) -> $crate::Result<()> {
            $inner.create_mesh(id, mesh)
        }
        fn update_mesh(&mut $self, id: $crate::MeshId, mesh: &$crate::Mesh) -> $crate::Result<()> {
            $inner.update_mesh(id, mesh)
        }
        fn destroy_mesh(&mut $self, id: $crate::MeshId) {
            $inner.destroy_mesh(id);
        }
        fn create_texture(&mut $self, id: $crate::TextureId, texture: &$crate::Texture) -> $crate::Result<()> {
            $inner.create_texture(id, texture)
        }
        fn update_texture(&mut $self, id: $crate::TextureId, texture: &$crate::Texture) -> $crate::Result<()> {
            $inner.update_texture(id, texture)
        }
        fn destroy_texture(&mut $self, id: $crate::TextureId) {
            $inner.destroy_texture(id);
        }
        fn submit(&mut $self, list: &$crate::CommandList) -> $crate::Result<$crate::FrameStats> {
            $inner.submit(list)
        }
        fn finish(&mut $self) -> $crate::Result<()> {
            $inner.finish()
        }
        fn read_back(&mut $self, screen: $crate::Screen, image: &mut $crate::Image) -> $crate::Result<()> {
            $inner.read_back(screen, image)
        }
    };
}

impl<B: Backend + ?Sized> Backend for Box<B> {
    forward_backend!(self => **self);
}
