// Everything that a view or a run of quads draws.

override BIASED = false;
override CUT_OUT = false;
override BLENDED = false;
// 0 for none, 1 for a ramp, 2 for the squared curve.
override HAZE = 0u;

struct Draw {
    clip_from_vertex: mat4x4f,
    uv_scale: vec2f,
    uv_offset: vec2f,
    // Gives a position's place along the haze curve.
    haze_plane: vec4f,
    haze_color: vec3f,
    mip_bias: f32,
    // Only a skinned draw writes the rest.
    ambient: vec3f,
    position_scale: f32,
    // The direction and colour of each.
    beams: array<vec4f, 4>,
    // Three rows for each bone.
    bones: array<mat3x4f, 64>,
}

@group(0) @binding(0) var<uniform> draw: Draw;
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var sampling: sampler;

struct Varyings {
    @builtin(position) @invariant position: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
    @location(2) haze: f32,
}

fn project(position: vec3f, uv: vec2f, color: vec4f) -> Varyings {
    let point = vec4f(position, 1.0);
    return Varyings(
        draw.clip_from_vertex * point,
        color * vec4f(2.0, 2.0, 2.0, 1.0),
        uv * draw.uv_scale + draw.uv_offset,
        dot(draw.haze_plane, point),
    );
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
    let rows = draw.bones[position.w & 255] * weight + draw.bones[position.w >> 8] * (1.0 - weight);
    let turned = vec4f(vec3f(normal.xyz), 0.0) * rows;
    let facing = turned * inverseSqrt(max(dot(turned, turned), 1e-30));
    let light = draw.ambient
        + draw.beams[1].rgb * max(dot(facing, draw.beams[0].xyz), 0.0)
        + draw.beams[3].rgb * max(dot(facing, draw.beams[2].xyz), 0.0);
    let world = vec4f(vec3f(position.xyz) * draw.position_scale, 1.0) * rows;
    return project(world, vec2f(uv), vec4f(min(color.rgb * light, vec3f(1.0)), color.a));
}

fn finish(lit: vec4f, haze: f32) -> vec4f {
    if CUT_OUT && lit.a < 0.5 {
        discard;
    }
    var color = saturate(lit.rgb);
    if HAZE == 1u {
        color = mix(color, draw.haze_color, saturate(haze));
    } else if HAZE == 2u {
        color = mix(draw.haze_color, color, exp(-haze * haze));
    }
    return vec4f(color, select(1.0, lit.a, BLENDED));
}

@fragment
fn plain(in: Varyings) -> @location(0) vec4f {
    return finish(in.color, in.haze);
}

@fragment
fn textured(in: Varyings) -> @location(0) vec4f {
    var texel: vec4f;
    if BIASED {
        texel = textureSampleBias(image, sampling, in.uv, draw.mip_bias);
    } else {
        texel = textureSample(image, sampling, in.uv);
    }
    return finish(texel * in.color, in.haze);
}
