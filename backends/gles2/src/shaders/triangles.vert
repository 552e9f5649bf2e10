// The four columns of the transform, the scale and offset of UVs, and the plane that gives haze.
uniform vec4 u_vertex[6];
// The cells that vertices snap to, the affine depth, and the swell.
uniform vec4 u_style;

attribute vec2 a_uv;
attribute vec4 a_color;
attribute vec4 a_position;

invariant gl_Position;
varying COARSE vec4 v_color;
#if AFFINE
varying vec3 v_uv;
#elif TEXTURED
varying vec2 v_uv;
#endif
#if LINEAR_HAZE || SQUARED_HAZE
varying float v_haze;
#endif

#if SKINNED
// The ambient light, then the direction and colour of each beam.
uniform vec4 u_light[5];
// Three rows for each bone.
uniform vec4 u_bones[BONES * 3];
attribute vec4 a_normal;
#endif

void main() {
    vec3 point = a_position.xyz;
    vec3 color = a_color.rgb;
    vec2 uv = a_uv;
#if SKINNED
    // The bones are the two bytes of a short. The weight is read as signed, so 128 arrives as -128.
    float high = floor(a_position.w * (1.0 / 256.0));
    int first = int(a_position.w - high * 256.0) * 3;
    int second = int(high) * 3;
    float weight = abs(a_normal.w) * (1.0 / 128.0);
    // Mixing the rows leaves one transform to do, not two.
    vec4 x = mix(u_bones[second], u_bones[first], weight);
    vec4 y = mix(u_bones[second + 1], u_bones[first + 1], weight);
    vec4 z = mix(u_bones[second + 2], u_bones[first + 2], weight);
#if SWELL
    point += a_normal.xyz * u_style.w;
#endif
    vec4 rest = vec4(point, 1.0);
    point = vec3(dot(x, rest), dot(y, rest), dot(z, rest));
    vec3 normal = vec3(dot(x.xyz, a_normal.xyz), dot(y.xyz, a_normal.xyz), dot(z.xyz, a_normal.xyz));
    normal *= inversesqrt(max(dot(normal, normal), 1e-18));
    vec2 cosines = vec2(dot(normal, u_light[1].xyz), dot(normal, u_light[3].xyz));
    vec3 light = u_light[0].rgb + u_light[2].rgb * max(cosines.x, 0.0) + u_light[4].rgb * max(cosines.y, 0.0);
    color = min(color * light, 1.0);
#if RAMP
    uv = cosines;
#endif
#endif
    vec4 clip = u_vertex[0] * point.x + u_vertex[1] * point.y + u_vertex[2] * point.z + u_vertex[3];
#if SNAP
    // The picture is upside down, so its top left is at (-1, -1).
    if (clip.w >= 0.01) clip.xy = (floor((clip.xy / clip.w + 1.0) * u_style.xy + 0.5) / u_style.xy - 1.0) * clip.w;
#endif
    gl_Position = clip;
    v_color = vec4(color * 2.0, a_color.a);
#if AFFINE
    v_uv = vec3(uv * u_vertex[4].xy + u_vertex[4].zw, 1.0) * max(clip.w, u_style.z);
#elif TEXTURED
    v_uv = uv * u_vertex[4].xy + u_vertex[4].zw;
#endif
#if LINEAR_HAZE || SQUARED_HAZE
    v_haze = dot(u_vertex[5].xyz, point) + u_vertex[5].w;
#endif
}
