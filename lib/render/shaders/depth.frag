// Follows sky.vert, whose triangle covers the picture.

uniform highp sampler2D u_depth;

void main() {
    gl_FragDepth = texelFetch(u_depth, ivec2(gl_FragCoord.xy), 0).r;
}
