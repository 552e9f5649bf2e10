// The scale and offset of each tap. The fifth also reads the small images.
uniform vec4 u_vertex[8];

attribute vec2 a_uv;

varying vec2 v_taps[TAPS];
#if BLOOM || SHAFTS
varying vec2 v_small;
#endif
#if GRADE
varying vec2 v_from_centre;
#endif

void main() {
    gl_Position = vec4(a_uv * 2.0 - 1.0, 0.0, 1.0);
    for (int i = 0; i < TAPS; i++) v_taps[i] = a_uv * u_vertex[i].xy + u_vertex[i].zw;
#if BLOOM || SHAFTS
    v_small = a_uv * u_vertex[4].xy;
#endif
#if GRADE
    v_from_centre = a_uv - 0.5;
#endif
}
