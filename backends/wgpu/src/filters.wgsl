// The passes that cover a whole viewport: the post passes, and scaling into a window.

override TAPS = 1u;
override KEEP_BRIGHT = false;
override BLOOM = false;
override SHAFTS = false;
override GRADE = false;

const LUMA = vec3f(0.299, 0.587, 0.114);

struct Settings {
    // The scale and offset of each.
    taps: array<vec4f, 8>,
    weights: array<vec4f, 2>,
    shaft_color: vec3f,
    bloom: f32,
    shadows: vec3f,
    contrast: f32,
    highlights: vec3f,
    saturation: f32,
    enlarge: vec2f,
    vignette: f32,
    threshold: f32,
}

struct Scaling {
    texels: vec2f,
    // Window pixels to a texel, and at least 1.
    zoom: vec2f,
    dither: array<vec4f, 4>,
    // Above zero if colours are cut to 5, 6 and 5 bits.
    dithered: f32,
}

@group(0) @binding(0) var<uniform> post: Settings;
@group(0) @binding(0) var<uniform> scaling: Scaling;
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
fn cover(@builtin(vertex_index) corner: u32) -> Varyings {
    let uv = vec2f(vec2u(corner & 1u, corner >> 1u)) * 2.0;
    return Varyings(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}

fn read(uv: vec2f) -> vec3f {
    return textureSample(source, source_sampling, uv).rgb;
}

fn tap(uv: vec2f, i: u32) -> vec3f {
    return read(uv * post.taps[i].xy + post.taps[i].zw) * post.weights[i / 4u][i % 4u];
}

// Written out, because the guard that wgpu puts in every loop stops drivers from unrolling it.
fn taps(uv: vec2f) -> vec3f {
    if TAPS == 1u {
        return read(uv);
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

@fragment
fn sum(in: Varyings) -> @location(0) vec4f {
    var color = taps(in.uv);
    if KEEP_BRIGHT {
        color *= saturate((dot(color, LUMA) - post.threshold) / (1.0 - post.threshold));
    }
    return vec4f(color, 1.0);
}

@fragment
fn compose(in: Varyings) -> @location(0) vec4f {
    var color = taps(in.uv);
    if BLOOM {
        color += textureSample(glow, glow_sampling, in.uv * post.enlarge).rgb * post.bloom;
    }
    if SHAFTS {
        color += textureSample(rays, rays_sampling, in.uv * post.enlarge).rgb * post.shaft_color;
    }
    if GRADE {
        color = (saturate(color) - 0.5) * post.contrast + 0.5;
        let luma = dot(color, LUMA);
        let tone = mix(post.shadows, post.highlights, saturate(luma));
        let light = 1.0 - post.vignette * 2.0 * dot(in.uv - 0.5, in.uv - 0.5);
        color = (mix(vec3f(luma), color, post.saturation) + tone) * light;
    }
    return vec4f(color, 1.0);
}

// Texels stay square and sharp; only a pixel that straddles two is a mix, in proportion.
@fragment
fn present(in: Varyings) -> @location(0) vec4f {
    let place = in.uv * scaling.texels;
    let edge = floor(place + 0.5);
    let sharpened = edge + clamp((place - edge) * scaling.zoom, vec2f(-0.5), vec2f(0.5));
    var color = read(sharpened / scaling.texels);
    if scaling.dithered > 0.0 {
        let cell = vec2u(place) % 4;
        color = clamp(color * 255.0 + 0.5 + scaling.dither[cell.y][cell.x], vec3f(0.0), vec3f(255.0));
        color = floor(color / vec3f(8.0, 4.0, 8.0)) / vec3f(31.0, 63.0, 31.0);
    }
    return vec4f(color, 1.0);
}
