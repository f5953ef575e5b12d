// Follows track_link.glsl. Serves the picture, the shadows and picking alike.

layout(location = 0) in vec3 a_position;
layout(location = 1) in vec3 a_normal;
layout(location = 2) in vec4 a_tangent;
layout(location = 3) in vec4 a_color;
layout(location = 4) in vec2 a_uv0;
layout(location = 5) in vec2 a_uv1;
layout(location = 6) in vec2 a_uv2;
layout(location = 7) in vec2 a_uv3;
layout(location = 8) in uvec4 a_weights0; // a gr_vertex_weights, as four words
layout(location = 9) in uvec4 a_weights1;

uniform mat4 u_view;
uniform mat3 u_axes, u_normal_axes;
uniform vec3 u_origin;
uniform gr_track_shape u_track; // with no links for any other mesh
uniform highp sampler2D u_chain;
uniform bool u_skinned;
uniform highp sampler2D u_skinning;

out vec3 v_position, v_local, v_normal;
out vec4 v_tangent, v_color, v_uv01, v_uv23;

vec2 gr_chain_sample(int index) {
    int width = textureSize(u_chain, 0).x;
    return texelFetch(u_chain, ivec2(index % width, index / width), 0).xy;
}

mat4x3 blend_bones(uvec4 weights) {
    mat4x3 sum = mat4x3(0.0);
    for (int i = 0; i < 4; i++) {
        int binding = int(weights[i / 2] >> 16 * (i % 2) & 0xffffu);
        float share = float(weights[2 + i / 2] >> 16 * (i % 2) & 0xffffu) / 65535.0;
        for (int column = 0; column < 4 && share > 0.0; column++) {
            sum[column] += share * texelFetch(u_skinning, ivec2(4 * (binding % 512) + column, binding / 512), 0).xyz;
        }
    }
    return sum;
}

void main() {
    mat3 turn = mat3(1.0);
    vec3 position = u_track.link_count > 0 ? gr_place_on_chain(u_track, gl_InstanceID, a_position, turn) : a_position;
    if (u_skinned) {
        mat4x3 skin = blend_bones(a_weights0) + blend_bones(a_weights1);
        position = skin * vec4(a_position, 1.0);
        turn = mat3(skin);
    }
    v_position = u_axes * position + u_origin;
    v_local = (a_position + vec3(0.0, 0.0, u_track.pitch * float(gl_InstanceID))) *
              vec3(length(u_axes[0]), length(u_axes[1]), length(u_axes[2]));
    v_normal = u_normal_axes * turn * a_normal;
    v_tangent = vec4(u_axes * turn * a_tangent.xyz, determinant(u_axes) < 0.0 ? -a_tangent.w : a_tangent.w);
    v_color = a_color;
    v_uv01 = vec4(a_uv0, a_uv1);
    v_uv23 = vec4(a_uv2, a_uv3);
    gl_Position = u_view * vec4(v_position, 1.0);
}
