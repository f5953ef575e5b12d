// Follows plant_sway.glsl, and for leaves lights.glsl. Serves the picture and the shadows.

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec2 a_uv0;
layout(location = 5) in vec2 a_uv1;
layout(location = 6) in vec2 a_uv2;
layout(location = 7) in vec2 a_uv3;
layout(location = 10) in vec4 a_sway;
layout(location = 11) in vec4 a_place; // these three are a gr_plant
layout(location = 12) in vec4 a_rotation;
layout(location = 13) in vec4 a_motion;

uniform mat4 u_view;
uniform mat3 u_axes, u_normal_axes;
uniform vec3 u_origin, u_offset, u_figure_center, u_figure_size;
uniform float u_clock;

out vec3 v_position, v_local, v_normal;
out vec4 v_tangent, v_color, v_uv01, v_uv23;

vec3 turned(vec3 v) {
    return v + 2.0 * cross(a_rotation.xyz, cross(a_rotation.xyz, v) + a_rotation.w * v);
}

#ifdef LEAVES
// A card that is seen edge-on may miss the middle of a pixel, where these would be wild.
centroid out vec3 v_light, v_sunlight, v_leaf;
flat out vec2 v_shown; // of a pixel's dither, from 0 to 1, the range in which this card is drawn

uniform bool u_is_billboard;

// Crossed cards would show a leaning trunk or a lone bough three times. So only the card that faces the eye is
// drawn, and it dissolves into the next, whose normal is 60 degrees away.
vec2 shown_range(vec3 foot) {
    vec3 away = u_eye - foot;
    away += 2.0 * cross(a_rotation.xyz, cross(a_rotation.xyz, away) - a_rotation.w * away);
    vec3 to_eye = normalize(inverse(u_axes) * (away - a_place.w * u_figure_center));
    if (a_normal.y > 0.5) {
        return vec2(0.0, smoothstep(0.55, 0.7, to_eye.y));
    }
    vec2 level = normalize(to_eye.xz + vec2(1e-6, 0.0));
    float sine = level.x * a_normal.z - level.y * a_normal.x;
    float share = dot(level, a_normal.xz) > 0.0 ? 1.0 - smoothstep(radians(26.0), radians(34.0), asin(min(abs(sine), 1.0))) : 0.0;
    share *= 1.0 - smoothstep(0.85, 0.95, to_eye.y);
    return sine > 0.0 ? vec2(0.0, share) : vec2(1.0 - share, 1.0);
}

// Leaves are lit as the round mass that they make together, which light enters from above and shines through.
// Their own normals would show each card, and would not match the billboard's.
void light_leaves() {
    vec3 outward = turned((v_local - u_figure_center) / u_figure_size);
    // Distant grass is thinned, so it shades itself no more, and is lit as the ground that it melts into.
    float sparse = smoothstep(15.0, 60.0, distance(v_position, u_eye) / u_figure_size.y) * smoothstep(-2.0, -1.0, -u_figure_size.y);
    vec3 normal = normalize((1.0 - sparse) * outward + vec3(0.0, 0.55, 0.0));
    float open = mix(mix(0.55, 1.1, a_sway.x), 1.0, sparse);
    float behind = max(dot(normalize(v_position - u_eye), u_sun_direction), 0.0);
    float facing = dot(normal, u_sun_direction);
    float scattered = max(0.3 + 0.7 * facing, 0.0) + 0.4 * behind * behind;
    v_leaf = v_position;
    v_sunlight = open * u_sun_color * mix(scattered, max(facing, 0.0), sparse);
    v_light = open * u_ambient * sky(normal, 1.0);
    for (int lamp = 0; lamp < u_lamp_count; lamp++) {
        vec3 to_lamp;
        vec3 arriving = lamplight(v_position, lamp, to_lamp);
        v_light += arriving * (0.5 + 0.5 * dot(normal, to_lamp));
    }
}
#endif

void main() {
    vec3 foot = u_origin + a_place.xyz;
    v_local = u_axes * a_position + u_offset;
    v_position = foot + gr_sway_plant(a_place.w * turned(v_local), a_place.w * u_figure_size.y, a_sway, a_motion.xyz, foot, u_clock);
    v_normal = turned(u_normal_axes * a_normal);
    v_tangent = vec4(turned(u_axes * a_tangent.xyz), determinant(u_axes) < 0.0 ? -a_tangent.w : a_tangent.w);
    v_color = vec4(a_motion.w * a_color.rgb, a_color.a);
    v_uv01 = vec4(a_uv0, a_uv1);
    v_uv23 = vec4(a_uv2, a_uv3);
    gl_Position = u_view * vec4(v_position, 1.0);
#ifdef LEAVES
    light_leaves();
    v_shown = u_is_billboard ? shown_range(foot) : vec2(0.0, 1.0);
    gl_Position = v_shown.x < v_shown.y ? gl_Position : vec4(2.0, 2.0, 2.0, 1.0);
#endif
}
