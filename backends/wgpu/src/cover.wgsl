// The draws that cover a whole viewport: post passes, canvases, and scaling into a window.

// `Kernel`.
override TAPS: u32;
override SHARPENED: bool;
override KEEP_BRIGHT: bool;
override BLOOM: bool;
override SHAFTS: bool;
override GRADE: bool;
override DITHERED: bool;

const LUMA = vec3f(0.299, 0.587, 0.114);

// What follows the weights in `PostSettings`.
struct Post {
    threshold: f32,
    vignette: f32,
    shaft_color: vec3f,
    bloom: f32,
    shadows: vec3f,
    contrast: f32,
    highlights: vec3f,
    saturation: f32,
}

struct Cover {
    // The scale and offset of each.
    taps: array<vec4f, 8>,
    settings: array<vec4f, 6>,
}

@group(0) @binding(0) var<uniform> cover: Cover;
@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampling: sampler;
@group(2) @binding(0) var glow: texture_2d<f32>;
@group(2) @binding(1) var glow_sampling: sampler;
@group(3) @binding(0) var rays: texture_2d<f32>;
@group(3) @binding(1) var rays_sampling: sampler;

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn corner(@builtin(vertex_index) n: u32) -> Varyings {
    let uv = vec2f(vec2u(n & 1u, n >> 1u)) * 2.0;
    return Varyings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn post_settings() -> Post {
    let s = cover.settings;
    return Post(s[2].x, s[2].z, s[3].rgb, s[3].w, s[4].rgb, s[4].w, s[5].rgb, s[5].w);
}

fn place(uv: vec2f, i: u32) -> vec2f {
    return uv * cover.taps[i].xy + cover.taps[i].zw;
}

fn read(uv: vec2f) -> vec3f {
    return textureSample(source, source_sampling, uv).rgb;
}

fn tap(uv: vec2f, i: u32) -> vec3f {
    return read(place(uv, i)) * cover.settings[i / 4u][i % 4u];
}

// Written out, because the guard that wgpu puts in every loop stops drivers from unrolling it.
fn taps(uv: vec2f) -> vec3f {
    if SHARPENED {
        // The texels and the zoom of `CopySettings`.
        let texels = cover.settings[0].xy;
        let edge = floor(uv * texels + 0.5);
        return read((edge + clamp((uv * texels - edge) * cover.settings[0].zw, vec2f(-0.5), vec2f(0.5))) / texels);
    }
    if TAPS == 1u {
        return read(place(uv, 0u));
    }
    var color = tap(uv, 0u) + tap(uv, 1u) + tap(uv, 2u) + tap(uv, 3u);
    if TAPS > 4u {
        color += tap(uv, 4u);
    }
    if TAPS > 5u {
        color += tap(uv, 5u) + tap(uv, 6u) + tap(uv, 7u);
    }
    return color;
}

fn finish(sum: vec3f, uv: vec2f) -> vec4f {
    let post = post_settings();
    var color = sum;
    if KEEP_BRIGHT {
        color *= saturate((dot(color, LUMA) - post.threshold) / (1.0 - post.threshold));
    }
    if GRADE {
        color = (saturate(color) - 0.5) * post.contrast + 0.5;
        let luma = dot(color, LUMA);
        let tone = mix(post.shadows, post.highlights, saturate(luma));
        color = (mix(vec3f(luma), color, post.saturation) + tone) * (1.0 - post.vignette * dot(uv - 0.5, uv - 0.5));
    }
    if DITHERED {
        // The texels, the dither and the quantum of `CopySettings`.
        let cell = vec2u(place(uv, 0u) * cover.settings[0].xy) % 4;
        let quantum = cover.settings[5].rgb;
        color = clamp(color * 255.0 + 0.5 + cover.settings[1 + cell.y][cell.x], vec3f(0.0), vec3f(255.0));
        color = floor(color / quantum) * quantum;
        color = (color + floor(color * quantum / 256.0)) / 255.0;
    }
    return vec4f(color, 1.0);
}

@fragment
fn summed(in: Varyings) -> @location(0) vec4f {
    return finish(taps(in.uv), in.uv);
}

@fragment
fn glowing(in: Varyings) -> @location(0) vec4f {
    let small = in.uv * cover.taps[4].xy;
    var color = taps(in.uv);
    if BLOOM {
        color += textureSample(glow, glow_sampling, small).rgb * post_settings().bloom;
    }
    if SHAFTS {
        color += textureSample(rays, rays_sampling, small).rgb * post_settings().shaft_color;
    }
    return finish(color, in.uv);
}
