// Everything that a view or a run of quads draws.

// The flags of `Shading`.
override SKINNED: bool;
override TEXTURED: bool;
override BIASED: bool;
override CUT_OUT: bool;
override BLENDED: bool;
override LINEAR_HAZE: bool;
override SQUARED_HAZE: bool;
override SNAP: bool;
override AFFINE: bool;
override SWELL: bool;
override RAMP: bool;

struct Call {
    // `Constants`.
    clip_from_vertex: mat4x4f,
    uv_scale: vec2f,
    uv_offset: vec2f,
    haze_plane: vec4f,
    haze_color: vec3f,
    mip_bias: f32,
    // Only a styled or a skinned call writes these three,
    snap_cells: vec2f,
    affine_depth: f32,
    swell: f32,
    // and only a skinned one its `Skin`.
    light: array<vec4f, 5>,
    bones: array<mat3x4f, 64>,
}

@group(0) @binding(0) var<uniform> call: Call;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var sampling: sampler;

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) color: vec4f,
    // The third part is the affine weight, which the other two are multiplied by.
    @location(1) uv: vec3f,
    @location(2) haze: f32,
}

fn project(position: vec3f, uv: vec2f, color: vec4f) -> Varyings {
    let point = vec4f(position, 1.0);
    var clip = call.clip_from_vertex * point;
    if SNAP && clip.w >= 0.01 {
        let top_left = vec2f(-1.0, 1.0);
        let cells = call.snap_cells * -top_left;
        let corner = floor((clip.xy / clip.w - top_left) * cells + 0.5);
        clip = vec4f((corner / cells + top_left) * clip.w, clip.zw);
    }
    var placed = vec3f(uv * call.uv_scale + call.uv_offset, 1.0);
    if AFFINE {
        placed *= max(clip.w, call.affine_depth);
    }
    return Varyings(clip, color * vec4f(2.0, 2.0, 2.0, 1.0), placed, dot(call.haze_plane, point));
}

@vertex
fn cells(@location(0) uv: vec2u, @location(1) color: vec4f, @location(2) position: vec4i) -> Varyings {
    return project(vec3f(position.xyz), vec2f(uv), color);
}

@vertex
fn geometry(@location(0) uv: vec2f, @location(1) color: vec4f, @location(2) position: vec3f) -> Varyings {
    return project(position, uv, color);
}

@vertex
fn skinned(
    @location(0) uv: vec2u,
    @location(1) color: vec4f,
    @location(2) position: vec4i,
    @location(3) normal: vec4i,
) -> Varyings {
    let weight = f32(normal.w & 255) / 128.0;
    let rows = call.bones[position.w & 255] * weight + call.bones[position.w >> 8] * (1.0 - weight);
    let turned = vec4f(vec3f(normal.xyz), 0.0) * rows;
    let facing = turned * inverseSqrt(max(dot(turned, turned), 1e-30));
    let cosines = vec2f(dot(facing, call.light[1].xyz), dot(facing, call.light[3].xyz));
    let light = call.light[0].rgb + call.light[2].rgb * max(cosines.x, 0.0) + call.light[4].rgb * max(cosines.y, 0.0);
    var rest = vec3f(position.xyz);
    if SWELL {
        rest += vec3f(normal.xyz) * call.swell;
    }
    let lit = vec4f(min(color.rgb * light, vec3f(1.0)), color.a);
    return project(vec4f(rest, 1.0) * rows, select(vec2f(uv), cosines, RAMP), lit);
}

fn finish(lit: vec4f, haze: f32) -> vec4f {
    if CUT_OUT && lit.a < 0.5 {
        discard;
    }
    var color = saturate(lit.rgb);
    if LINEAR_HAZE {
        color = mix(color, call.haze_color, saturate(haze));
    } else if SQUARED_HAZE {
        color = mix(call.haze_color, color, exp(-haze * haze));
    }
    return vec4f(color, select(1.0, lit.a, BLENDED));
}

@fragment
fn plain(in: Varyings) -> @location(0) vec4f {
    return finish(in.color, in.haze);
}

@fragment
fn textured(in: Varyings) -> @location(0) vec4f {
    var uv = in.uv.xy;
    if AFFINE {
        uv /= in.uv.z;
    }
    var texel: vec4f;
    if BIASED {
        texel = textureSampleBias(image, sampling, uv, call.mip_bias);
    } else {
        texel = textureSample(image, sampling, uv);
    }
    return finish(texel * in.color, in.haze);
}
