// Follows material.glsl.

uniform vec3 u_id;

layout(location = 0) out vec4 o_id;
layout(location = 1) out uvec4 o_position;

void main() {
    base_color_or_discard();
    o_id = vec4(u_id, 1.0);
    o_position = floatBitsToUint(vec4(v_position, 1.0));
}
