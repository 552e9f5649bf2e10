//! Decodes the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use gltf::json::buffer::View;
use meshopt::ffi;
use serde::Deserialize;
use serde_json::Value;

use super::Expansion;
use crate::import::Result;

/// What the extension says of a buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    filter: Option<Filter>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

fn extension(object: &Value) -> Option<&Value> {
    let extensions = &object["extensions"];
    extensions.get("KHR_meshopt_compression").or(extensions.get("EXT_meshopt_compression"))
}

/// Whether a buffer is only for readers that cannot decode. It need not exist.
pub fn is_fallback(buffer: &Value) -> bool {
    extension(buffer).is_some_and(|extension| extension["fallback"] == true)
}

pub(super) fn expand(json: &Value, expansion: &mut Expansion) -> Result<()> {
    for index in 0..expansion.root.buffer_views.len() {
        let Some(extension) = extension(&json["bufferViews"][index]) else { continue };
        let bytes = read(extension, expansion)
            .map_err(|cause| format!("the meshopt data of buffer view {index}: {cause}"))?;
        let byte_stride = expansion.root.buffer_views[index].byte_stride;
        let view = View { byte_stride, ..expansion.add_buffer(bytes) };
        expansion.root.buffer_views[index] = view;
    }
    Ok(())
}

fn read(extension: &Value, expansion: &mut Expansion) -> Result<Vec<u8>> {
    let stream = Stream::deserialize(extension).map_err(|error| error.to_string())?;
    expansion.spend(stream.byte_length)?;
    expansion.spend(stream.count.saturating_mul(stream.byte_stride))?;
    decode(&stream, expansion.bytes(stream.buffer, stream.byte_offset, stream.byte_length)?)
}

/// The crate's safe functions take the stride as a type, and here the file gives it.
fn decode(stream: &Stream, encoded: &[u8]) -> Result<Vec<u8>> {
    let Stream { count, byte_stride: stride, mode, .. } = *stream;
    let filter = stream.filter.unwrap_or(Filter::None);
    let is_allowed = match (mode, filter) {
        (Mode::Attributes, Filter::None | Filter::Exponential) => {
            (4..=256).contains(&stride) && stride.is_multiple_of(4)
        }
        (Mode::Attributes, Filter::Octahedral | Filter::Color) => matches!(stride, 4 | 8),
        (Mode::Attributes, Filter::Quaternion) => stride == 8,
        (Mode::Triangles, Filter::None) => matches!(stride, 2 | 4) && count.is_multiple_of(3),
        (Mode::Indices, Filter::None) => matches!(stride, 2 | 4),
        _ => false,
    };
    if !is_allowed {
        return Err("its mode, filter, stride and count do not go together".into());
    }
    let decoder = match mode {
        Mode::Attributes => ffi::meshopt_decodeVertexBuffer,
        Mode::Triangles => ffi::meshopt_decodeIndexBuffer,
        Mode::Indices => ffi::meshopt_decodeIndexSequence,
    };
    let len = count * stride;
    let mut words = vec![0u32; len.div_ceil(4)];
    let out = words.as_mut_ptr().cast();
    // SAFETY: `out` is aligned for any component and holds `count` elements of `stride` bytes, which were checked
    // against what the decoder requires. The library documents its decoders as safe for untrusted input.
    if unsafe { decoder(out, count, stride, encoded.as_ptr(), encoded.len()) } != 0 {
        return Err("it is damaged".into());
    }
    // SAFETY: as above. A filter changes each element in place, and the stride is one that it takes.
    unsafe {
        match filter {
            Filter::None => {}
            Filter::Octahedral => ffi::meshopt_decodeFilterOct(out, count, stride),
            Filter::Quaternion => ffi::meshopt_decodeFilterQuat(out, count, stride),
            Filter::Exponential => ffi::meshopt_decodeFilterExp(out, count, stride),
            Filter::Color => ffi::meshopt_decodeFilterColor(out, count, stride),
        }
    }
    Ok(bytemuck::cast_slice(&words)[..len].to_vec())
}
