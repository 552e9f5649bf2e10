//! The cooker and the scene together: a pack is only right if it draws right.

mod character;
mod content;
mod damage;
mod drawing;
mod frames;
mod hamlet;
mod importing;
mod placing;
mod sound;
mod sources;
mod storing;
mod streaming;
mod text;
mod triangle_planes;

use self::frames::{frame, load, picture};
