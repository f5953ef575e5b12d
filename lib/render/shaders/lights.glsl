// Follows sky.glsl. The lamps, and the sun's shadow maps.

const int MAX_LAMPS = 8, MAX_CASCADES = 3;

uniform vec3 u_eye, u_ambient;
uniform int u_lamp_count, u_cascade_count;
uniform vec4 u_lamp_positions[MAX_LAMPS];  // and range
uniform vec4 u_lamp_directions[MAX_LAMPS]; // and the cosine at the edge of the cone
uniform vec3 u_lamp_colors[MAX_LAMPS];
uniform mat4 u_cascades[MAX_CASCADES];
uniform float u_cascade_texels[MAX_CASCADES]; // in metres
uniform highp sampler2DArrayShadow u_shadows;

// What arrives from a lamp at a point, and from which direction.
vec3 lamplight(vec3 point, int lamp, out vec3 to_lamp) {
    to_lamp = u_lamp_positions[lamp].xyz - point;
    float reach = max(length(to_lamp), 1e-3);
    to_lamp /= reach;
    float window = clamp(1.0 - pow(reach / u_lamp_positions[lamp].w, 4.0), 0.0, 1.0);
    float edge = u_lamp_directions[lamp].w;
    float cone = smoothstep(edge, mix(edge, 1.0, 0.25), dot(-to_lamp, u_lamp_directions[lamp].xyz));
    return u_lamp_colors[lamp] * cone * window * window / (reach * reach);
}

// Where to sample u_shadows, in the finest map that has the point. Looking a few texels off the surface, by
// `offset`, keeps it from shading itself.
bool find_in_shadow_map(vec3 point, vec3 offset, out vec4 place) {
    place = vec4(0.0);
    for (int i = 0; i < u_cascade_count; i++) {
        vec3 seen = (u_cascades[i] * vec4(point + offset * u_cascade_texels[i], 1.0)).xyz;
        if (all(lessThan(abs(seen), vec3(0.99)))) {
            place = vec4(0.5 + 0.5 * seen.xy, float(i), 0.5 + 0.5 * seen.z);
            return true;
        }
    }
    return false;
}
