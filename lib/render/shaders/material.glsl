// What every fragment shader of a mesh starts with: its inputs, and its base colour.

in vec3 v_position, v_local, v_normal;
in vec4 v_tangent, v_color, v_uv01, v_uv23;

const int BASE_COLOR = 0, NORMAL = 1, METAL_ROUGHNESS = 2, OCCLUSION = 3, EMISSION = 4;

uniform int u_uv_sets[5]; // of each slot; negative where it has no texture
uniform sampler2D u_base_color_texture;
uniform vec4 u_base_color;
uniform float u_alpha_cutoff, u_tile;

vec2 uv_of(int slot) {
    vec4 pair = u_uv_sets[slot] < 2 ? v_uv01 : v_uv23;
    return u_tile > 0.0 ? v_local.xz / u_tile : (u_uv_sets[slot] & 1) == 0 ? pair.xy : pair.zw;
}

vec4 sample_slot(sampler2D image, int slot) {
    return u_uv_sets[slot] < 0 ? vec4(1.0) : texture(image, uv_of(slot));
}

#ifdef BLENDED
vec4 painted_color();
#else
vec4 painted_color() {
    return sample_slot(u_base_color_texture, BASE_COLOR);
}
#endif

vec4 base_color_or_discard() {
    vec4 color = u_base_color * v_color * painted_color();
    if (color.a < u_alpha_cutoff) {
        discard;
    }
    return color;
}
