// Follows material.glsl and lights.glsl. Metallic-roughness shading with a GGX highlight, and Karis's fit
// (2014) for the sky's share.

uniform sampler2D u_normal_texture, u_metal_roughness_texture, u_occlusion_texture, u_emission_texture;
uniform vec3 u_emission;
uniform float u_metallic, u_roughness, u_checker;
uniform bool u_blends;
uniform float u_dirt, u_wetness;
uniform vec4 u_ground;

out vec4 o_color;

struct Surface {
    vec3 color, normal;
    float metallic, roughness;
};

float lattice(vec3 cell) {
    return fract(sin(dot(cell, vec3(12.9898, 78.233, 37.719))) * 43758.5453);
}

float value_noise(vec3 point) {
    vec3 cell = floor(point);
    vec3 t = smoothstep(0.0, 1.0, point - cell);
    float sum = 0.0;
    for (int i = 0; i < 8; i++) {
        vec3 corner = vec3(i & 1, (i >> 1) & 1, i >> 2);
        vec3 weight = mix(1.0 - t, t, corner);
        sum += weight.x * weight.y * weight.z * lattice(cell + corner);
    }
    return sum;
}

// Dirt climbs from the ground with a ragged edge. Water darkens and polishes.
void weather(inout Surface surface) {
    if (u_dirt > 0.0) {
        float height = dot(u_ground.xyz, v_position) - u_ground.w;
        vec3 grain = v_local * length(u_ground.xyz) * 7.0;
        float ragged = 0.65 * value_noise(grain) + 0.35 * value_noise(3.7 * grain);
        float cover = 0.92 * min(4.0 * u_dirt, 1.0) * smoothstep(-0.08, 0.08, 0.75 * u_dirt - height + 0.35 * (ragged - 0.5));
        surface.color = mix(surface.color, vec3(0.15, 0.092, 0.045) * (0.6 + 0.8 * ragged), cover);
        surface.roughness = mix(surface.roughness, 0.95, cover);
        surface.metallic *= 1.0 - cover;
    }
    surface.color *= 1.0 - 0.35 * u_wetness;
    surface.roughness = mix(surface.roughness, 0.12, u_wetness);
}

// Fades out where the squares would be finer than the pixels.
float checker() {
    vec3 cells = v_local / u_checker + 0.013;
    float strength = 1.0 - smoothstep(0.1, 0.5, length(fwidth(cells)));
    return 1.0 + 0.12 * strength * (mod(dot(floor(cells), vec3(1.0)), 2.0) - 0.5);
}

vec3 mapped_normal(vec3 normal) {
    vec3 tangent = v_tangent.xyz - normal * dot(normal, v_tangent.xyz);
    vec2 slope = 2.0 * sample_slot(u_normal_texture, NORMAL).xy - 1.0;
    if (u_uv_sets[NORMAL] < 0 || dot(tangent, tangent) == 0.0) {
        return normal;
    }
    tangent = normalize(tangent);
    return normalize(mat3(tangent, cross(normal, tangent) * v_tangent.w, normal) *
                     vec3(slope, sqrt(max(1.0 - dot(slope, slope), 0.0))));
}

float sunlit(vec3 normal) {
    vec4 place;
    if (!find_in_shadow_map(v_position, 2.0 * normal + u_sun_direction, place)) {
        return 1.0;
    }
    float texel = 1.0 / float(textureSize(u_shadows, 0).x);
    float sum = 0.0;
    for (int tap = 0; tap < 4; tap++) {
        sum += texture(u_shadows, place + vec4((vec2(tap & 1, tap >> 1) - 0.5) * 1.4 * texel, 0.0, 0.0));
    }
    return 0.25 * sum;
}

// What reaches the eye from a light that gives a white surface facing it a radiance of 1.
vec3 reflected(Surface surface, vec3 to_eye, vec3 to_light) {
    vec3 halfway = normalize(to_eye + to_light);
    float facing = max(dot(surface.normal, to_light), 0.0);
    float seen = max(dot(surface.normal, to_eye), 1e-3);
    float aligned = max(dot(surface.normal, halfway), 0.0);
    float alpha = surface.roughness * surface.roughness;
    float spread = alpha / (aligned * aligned * (alpha * alpha - 1.0) + 1.0);
    float visibility = 0.5 / mix(2.0 * facing * seen, facing + seen, alpha);
    vec3 head_on = mix(vec3(0.04), surface.color, surface.metallic);
    vec3 fresnel = mix(head_on, vec3(1.0), pow(1.0 - clamp(dot(halfway, to_eye), 0.0, 1.0), 5.0));
    return facing * (surface.color * (1.0 - surface.metallic) + fresnel * spread * spread * visibility);
}

vec3 skylight(Surface surface, vec3 to_eye) {
    vec4 fit = surface.roughness * vec4(-1.0, -0.0275, -0.572, 0.022) + vec4(1.0, 0.0425, 1.04, -0.04);
    float grazing = min(fit.x * fit.x, exp2(-9.28 * max(dot(surface.normal, to_eye), 0.0))) * fit.x + fit.y;
    vec2 terms = vec2(-1.04, 1.04) * grazing + fit.zw;
    vec3 mirror = mix(vec3(0.04), surface.color, surface.metallic) * terms.x + terms.y;
    return u_ambient * (surface.color * (1.0 - surface.metallic) * sky(surface.normal, 1.0) +
                        mirror * sky(reflect(-to_eye, surface.normal), surface.roughness));
}

void main() {
    vec4 base = base_color_or_discard();
    vec3 normal = normalize(gl_FrontFacing ? v_normal : -v_normal);
    vec3 factors = sample_slot(u_metal_roughness_texture, METAL_ROUGHNESS).rgb;
    Surface surface = Surface(base.rgb * (u_checker > 0.0 ? checker() : 1.0), mapped_normal(normal),
                              u_metallic * factors.b, clamp(u_roughness * factors.g, 0.06, 1.0));
    weather(surface);

    vec3 to_eye = normalize(u_eye - v_position);
    vec3 light = u_emission * sample_slot(u_emission_texture, EMISSION).rgb;
    light += skylight(surface, to_eye) * sample_slot(u_occlusion_texture, OCCLUSION).r;
    light += u_sun_color * reflected(surface, to_eye, u_sun_direction) * sunlit(normal);
    for (int lamp = 0; lamp < u_lamp_count; lamp++) {
        vec3 to_lamp;
        vec3 arriving = lamplight(v_position, lamp, to_lamp);
        light += arriving * reflected(surface, to_eye, to_lamp);
    }
    o_color = vec4(to_display(light), u_blends ? base.a : 1.0);
}
