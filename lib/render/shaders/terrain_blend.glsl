// Follows material.glsl, with BLENDED defined. A terrain's colour, from several textures and a map of weights.

uniform sampler2D u_blend_map, u_blend_textures[4];
uniform vec4 u_blend_used;    // 1 for each channel that has a texture, else 0
uniform vec4 u_blend_repeats; // of each texture in a metre
uniform vec2 u_blend_scale;   // from the terrain's space to the map's, about their middles

vec4 painted_color() {
    vec4 weights = u_blend_used * texture(u_blend_map, 0.5 + v_local.xz * u_blend_scale);
    float rest = max(1.0 - dot(weights, vec4(1.0)), 0.0);
    bool has_own = u_uv_sets[BASE_COLOR] >= 0;
    weights.x += has_own ? 0.0 : 1e-4;
    rest = has_own ? rest : 0.0;
    vec3 sum = rest * sample_slot(u_base_color_texture, BASE_COLOR).rgb +
               weights.x * texture(u_blend_textures[0], v_local.xz * u_blend_repeats.x).rgb +
               weights.y * texture(u_blend_textures[1], v_local.xz * u_blend_repeats.y).rgb +
               weights.z * texture(u_blend_textures[2], v_local.xz * u_blend_repeats.z).rgb +
               weights.w * texture(u_blend_textures[3], v_local.xz * u_blend_repeats.w).rgb;
    return vec4(sum / (rest + dot(weights, vec4(1.0))), 1.0);
}
