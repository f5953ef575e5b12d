// Follows sky.glsl. Each instance is a square that faces the eye. Its light is found at the corners.

const int MAX_LAMPS = 8, MAX_CASCADES = 3;

layout(location = 0) in vec4 a_place;  // and size
layout(location = 1) in vec4 a_streak; // and angle
layout(location = 2) in vec4 a_color;
layout(location = 3) in vec4 a_look; // glow, frame, age, seed
layout(location = 4) in vec2 a_kind; // shape, and 1 if it is additive

uniform mat4 u_view;
uniform mat3 u_eye_axes;
uniform vec3 u_eye, u_ambient;
uniform float u_pixel; // its width at a depth of 1

uniform int u_lamp_count, u_cascade_count;
uniform vec4 u_lamp_positions[MAX_LAMPS], u_lamp_directions[MAX_LAMPS];
uniform vec3 u_lamp_colors[MAX_LAMPS];
uniform mat4 u_cascades[MAX_CASCADES];
uniform highp sampler2DArrayShadow u_shadows;

out vec2 v_corner;
out vec3 v_ambient, v_sun;
flat out vec4 v_color, v_look;
flat out vec4 v_kind;   // shape, additive, depth, size
flat out vec3 v_to_sun; // in the square's own space

float sunlit(vec3 point) {
    for (int i = 0; i < u_cascade_count; i++) {
        vec3 place = 0.5 + 0.5 * (u_cascades[i] * vec4(point, 1.0)).xyz;
        if (all(lessThan(abs(place - 0.5), vec3(0.495)))) {
            return texture(u_shadows, vec4(place.xy, float(i), place.z));
        }
    }
    return 1.0;
}

vec3 lamplight(vec3 point, int lamp) {
    vec3 to_lamp = u_lamp_positions[lamp].xyz - point;
    float reach = max(length(to_lamp), 0.5);
    float window = clamp(1.0 - pow(reach / u_lamp_positions[lamp].w, 4.0), 0.0, 1.0);
    float edge = u_lamp_directions[lamp].w;
    float cone = smoothstep(edge, mix(edge, 1.0, 0.25), dot(-to_lamp / reach, u_lamp_directions[lamp].xyz));
    return 0.5 * u_lamp_colors[lamp] * cone * window * window / (reach * reach);
}

void main() {
    v_corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0 - 1.0;
    float depth = dot(u_eye - a_place.xyz, u_eye_axes[2]);

    // One that is finer than the pixels is drawn wider and fainter, so that it does not flicker.
    float size = max(a_place.w, 1.5 * u_pixel * depth);
    vec3 sight = normalize(a_place.xyz - u_eye);
    vec3 streak = a_streak.xyz - sight * dot(a_streak.xyz, sight);
    float extra = length(streak);
    vec3 up = extra > 1e-4 ? streak / extra : u_eye_axes * vec3(-sin(a_streak.w), cos(a_streak.w), 0.0);
    vec3 right = normalize(cross(up, extra > 1e-4 ? -sight : u_eye_axes[2]));
    vec3 offset = 0.5 * (right * v_corner.x * size + up * v_corner.y * (size + extra));
    gl_Position = u_view * vec4(a_place.xyz + offset, 1.0);

    vec3 inner = a_place.xyz + 0.5 * offset + 0.3 * size * u_sun_direction;
    v_sun = u_sun_color * sunlit(inner);
    v_ambient = u_ambient * sky(normalize(offset / size + vec3(0.0, 0.5, 0.0) - 0.1 * sight), 1.0);
    for (int lamp = 0; lamp < u_lamp_count; lamp++) {
        v_ambient += lamplight(a_place.xyz + 0.5 * offset, lamp);
    }
    float coverage = a_place.w / size * (a_place.w + extra) / (size + extra);
    v_color = vec4(a_color.rgb, a_color.a * coverage * smoothstep(0.0, 0.5 * size, depth));
    v_look = a_look;
    v_kind = vec4(a_kind, depth, size);
    v_to_sun = u_sun_direction * mat3(right, up, cross(right, up));
}
