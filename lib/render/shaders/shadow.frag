// Follows material.glsl.

void main() {
    base_color_or_discard();
}
