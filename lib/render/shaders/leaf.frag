// Follows material.glsl and lights.glsl. Leaves cover each pixel many times, so their light is worked out at
// their vertices, and only their shadows here.

centroid in vec3 v_light, v_sunlight, v_leaf;
flat in vec2 v_shown;

uniform bool u_blends;
uniform float u_shadow_skip; // metres toward the sun in which nothing shades it
uniform float u_usual_sun;   // the share that reaches it where there is no shadow map

out vec4 o_color;

void main() {
    const float through = 0.12; // the share of sunlight that other leaves let by
    vec4 base = base_color_or_discard();
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7548777, 0.5698403))); // Roberts's R2 sequence
    if (dither < v_shown.x || dither >= v_shown.y) {
        discard;
    }
    vec4 place;
    bool mapped = find_in_shadow_map(v_leaf + u_shadow_skip * u_sun_direction, 3.0 * u_sun_direction, place);
    float sunlit = mapped ? mix(through, 1.0, texture(u_shadows, place)) : u_usual_sun;
    o_color = vec4(to_display(base.rgb * (v_light + sunlit * v_sunlight)), u_blends ? base.a : 1.0);
}
