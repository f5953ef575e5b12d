// One triangle that covers the picture, on the far plane.

uniform mat3 u_rays; // from a point of clip space, with z = 1, to the direction through it

out vec3 v_direction;

void main() {
    vec2 corner = vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0);
    v_direction = u_rays * vec3(corner, 1.0);
    gl_Position = vec4(corner, 1.0, 1.0);
}
