// Follows sky.glsl.

in vec3 v_direction;

out vec4 o_color;

void main() {
    o_color = vec4(to_display(sky(normalize(v_direction), 0.0)), 1.0);
}
