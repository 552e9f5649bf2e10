precision COARSE float;

#if AFFINE
#define UV vec3
#define READ texture2DProj
#else
#define UV vec2
#define READ texture2D
#endif

// The haze's colour, and the mip bias.
uniform vec4 u_fragment;

varying vec4 v_color;
#if TEXTURED
uniform COARSE sampler2D u_image;
varying FINE UV v_uv;
#endif
#if LINEAR_HAZE || SQUARED_HAZE
varying FINE float v_haze;
#endif

void main() {
    vec4 color = v_color;
#if BIASED
    color *= READ(u_image, v_uv, u_fragment.w);
#elif TEXTURED
    color *= READ(u_image, v_uv);
#endif
#if CUT_OUT
    if (color.a < 0.5) discard;
#endif
#if LINEAR_HAZE
    color.rgb = mix(clamp(color.rgb, 0.0, 1.0), u_fragment.rgb, clamp(v_haze, 0.0, 1.0));
#elif SQUARED_HAZE
    color.rgb = mix(u_fragment.rgb, clamp(color.rgb, 0.0, 1.0), exp(-v_haze * v_haze));
#endif
#if !BLENDED
    color.a = 1.0;
#endif
    gl_FragColor = color;
}
