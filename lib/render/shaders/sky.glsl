// The light from every direction, and the way from light to a pixel.

const float PI = 3.14159265;

uniform sampler2D u_skybox;
uniform float u_skybox_levels; // 0 takes the default sky
uniform vec3 u_sun_direction, u_sun_color; // toward the sun

// `blur` runs from 0, a mirror's view, to 1, the mean over a hemisphere.
vec3 sky(vec3 direction, float blur) {
    if (u_skybox_levels > 0.0) {
        vec2 uv = vec2(0.5 + atan(direction.x, -direction.z) / (2.0 * PI), acos(clamp(direction.y, -1.0, 1.0)) / PI);
        return textureLod(u_skybox, uv, sqrt(blur) * max(u_skybox_levels - 4.0, 0.0)).rgb;
    }
    vec3 above = mix(vec3(0.62, 0.69, 0.78), vec3(0.16, 0.32, 0.66), sqrt(max(direction.y, 0.0)) * (1.0 - 0.5 * blur));
    float band = mix(0.04, 1.0, blur);
    return mix(vec3(0.23, 0.215, 0.19), above, smoothstep(-band, band, direction.y));
}

// Narkowicz's fit of the ACES curve (2016), then sRGB.
vec3 to_display(vec3 light) {
    vec3 x = 0.55 * light;
    vec3 mapped = clamp(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14), 0.0, 1.0);
    return mix(12.92 * mapped, 1.055 * pow(mapped, vec3(1.0 / 2.4)) - 0.055, step(0.0031308, mapped));
}
