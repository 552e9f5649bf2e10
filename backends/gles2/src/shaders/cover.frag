// A high threshold or contrast magnifies rounding, so colours are fine here too.
precision FINE float;

uniform vec4 u_fragment[6];
// `PostSettings`, which start with the taps' weights.
#define THRESHOLD u_fragment[2].x
#define PER_BRIGHT_RANGE u_fragment[2].y
#define VIGNETTE u_fragment[2].z
#define SHAFT_COLOR u_fragment[3].rgb
#define BLOOM_AMOUNT u_fragment[3].w
#define SHADOWS u_fragment[4].rgb
#define CONTRAST u_fragment[4].w
#define HIGHLIGHTS u_fragment[5].rgb
#define SATURATION u_fragment[5].w
// `CopySettings`, which have the rows of the dither in between.
#define TEXELS u_fragment[0].xy
#define ZOOM u_fragment[0].zw
#define QUANTUM u_fragment[5].rgb

uniform FINE sampler2D u_image;
uniform FINE sampler2D u_glow;
uniform FINE sampler2D u_rays;

varying vec2 v_taps[TAPS];
#if BLOOM || SHAFTS
varying vec2 v_small;
#endif
#if GRADE
varying vec2 v_from_centre;
#endif

const vec3 LUMA = vec3(0.299, 0.587, 0.114);

#define TAP(i) texture2D(u_image, v_taps[i]).rgb

void main() {
#if SHARPENED
    // Texels stay square and sharp; only a pixel that straddles two is a mix, in proportion.
    vec2 place = v_taps[0] * TEXELS;
    vec2 edge = floor(place + 0.5);
    vec3 color = texture2D(u_image, (edge + clamp((place - edge) * ZOOM, -0.5, 0.5)) / TEXELS).rgb;
#elif TAPS == 1
    vec3 color = TAP(0);
#else
    vec4 weights = u_fragment[0];
    vec3 color = TAP(0) * weights.x + TAP(1) * weights.y + TAP(2) * weights.z + TAP(3) * weights.w;
#endif
#if TAPS > 4
    weights = u_fragment[1];
    color += TAP(4) * weights.x;
#endif
#if TAPS > 5
    color += TAP(5) * weights.y + TAP(6) * weights.z + TAP(7) * weights.w;
#endif
#if KEEP_BRIGHT
    color *= clamp((dot(color, LUMA) - THRESHOLD) * PER_BRIGHT_RANGE, 0.0, 1.0);
#endif
#if BLOOM
    color += texture2D(u_glow, v_small).rgb * BLOOM_AMOUNT;
#endif
#if SHAFTS
    color += texture2D(u_rays, v_small).rgb * SHAFT_COLOR;
#endif
#if GRADE
    color = (min(color, 1.0) - 0.5) * CONTRAST + 0.5;
    float luma = dot(color, LUMA);
    vec3 tone = mix(SHADOWS, HIGHLIGHTS, clamp(luma, 0.0, 1.0));
    color = (mix(vec3(luma), color, SATURATION) + tone) * (1.0 - VIGNETTE * dot(v_from_centre, v_from_centre));
#endif
#if DITHERED
    vec2 cell = mod(floor(v_taps[0] * TEXELS), 4.0);
    const vec4 PLACES = vec4(0.0, 1.0, 2.0, 3.0);
    vec4 row = mat4(u_fragment[1], u_fragment[2], u_fragment[3], u_fragment[4]) * vec4(equal(PLACES, cell.yyyy));
    color = clamp(color * 255.0 + 0.5 + dot(row, vec4(equal(PLACES, cell.xxxx))), 0.0, 255.0);
    color = floor(color / QUANTUM) * QUANTUM;
    color = (color + floor(color * QUANTUM / 256.0)) / 255.0;
#endif
    gl_FragColor = vec4(color, 1.0);
}
