// Follows sky.glsl. A particle is shaded as a ball, and fades where it nears a solid behind it. The colour is
// premultiplied, so that blended and additive particles are sorted and drawn together.

const float PUFF = 0.0, SOFT = 1.0;

uniform sampler2D u_billows; // a height, and its slope
uniform sampler2D u_sprite, u_depth;
uniform vec4 u_sheet;  // columns, rows, and 1 if there is a sprite
uniform vec4 u_planes; // two terms of the projection

in vec2 v_corner;
in vec3 v_ambient, v_sun;
flat in vec4 v_color, v_look, v_kind;
flat in vec3 v_to_sun;

out vec4 o_color;

// Premultiplied.
vec4 sprite_frame(float frame) {
    frame = mod(frame + 0.5, u_sheet.x * u_sheet.y);
    vec2 cell = floor(vec2(mod(frame, u_sheet.x), frame / u_sheet.x));
    vec2 margin = 0.5 * u_sheet.xy / vec2(textureSize(u_sprite, 0));
    vec4 texel = texture(u_sprite, (cell + clamp(0.5 + vec2(0.5, -0.5) * v_corner, margin, 1.0 - margin)) / u_sheet.xy);
    return vec4(texel.rgb * texel.a, texel.a);
}

void main() {
    float glow = v_look.x, frame = v_look.y, age = v_look.z, seed = v_look.w;
    float radius = length(v_corner);
    vec3 billow = texture(u_billows, v_corner * mix(0.26, 0.2, age) + seed * vec2(37.0, 91.0)).rgb;
    vec3 normal = vec3(v_corner, sqrt(max(1.0 - radius * radius, 0.05)));
    vec4 color = v_color;
    if (u_sheet.z > 0.0) {
        vec4 texel = mix(sprite_frame(floor(frame)), sprite_frame(floor(frame) + 1.0), fract(frame));
        color *= vec4(texel.rgb / max(texel.a, 1e-3), texel.a);
    } else if (v_kind.x == PUFF) {
        float density = (1.0 - radius * radius) * (0.45 + 1.1 * billow.r) - 0.3 * (1.0 - billow.r);
        color.a *= smoothstep(0.0, mix(0.55, 1.1, age), density);
        // It glows in its cracks and at its heart, and less evenly as it cools.
        float crack = texture(u_billows, v_corner * 0.3 + seed * vec2(53.0, 17.0) + 0.15 * age).r;
        glow *= exp2(mix(3.0, 13.0, age) * (0.45 * density - 0.75 * crack + 0.05));
        normal.xy += 1.3 * (billow.gb - 0.5);
    } else if (v_kind.x == SOFT) {
        float left = max(1.0 - radius, 0.0);
        color.a *= left * left * (3.0 - 2.0 * left);
    } else {
        color.a *= 1.0 - smoothstep(0.9, 1.0, radius / (0.5 + 0.5 * billow.r));
    }

    float behind = u_planes.y / (2.0 * texelFetch(u_depth, ivec2(gl_FragCoord.xy), 0).r - 1.0 + u_planes.x);
    color.a *= smoothstep(0.0, 0.4 * v_kind.w, behind - v_kind.z);

    // Light wraps round a cloud, and comes through it toward an eye that faces the sun.
    float facing = 0.5 + 0.5 * dot(normalize(normal), v_to_sun);
    vec3 light = v_ambient + v_sun * (0.1 + 0.62 * facing * facing + 0.2 * max(-v_to_sun.z, 0.0));
    light = mix(light, vec3(1.0), v_kind.y) + max(glow, 0.0);
    vec3 shown = to_display(color.rgb * light);
    // The canvas is sRGB, where a sum overstates a colour's weak channels. Squaring keeps an orange glow orange.
    o_color = color.a * (v_kind.y > 0.0 ? vec4(shown * shown, 0.0) : vec4(shown, 1.0));
}
