#include "compile/color.h"

// What a surface that is not metal reflects, seen head on.
static const float DIELECTRIC = 0.04f;

// A Phong material with a specular colour darker than this has no highlight to keep.
static const float FAINTEST_SPECULAR = 0.01f;

float gr_linear_from_srgb(double value) {
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

double gr_srgb_from_linear(double value) {
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1.0 / 2.4) - 0.055;
}

gr_vec3 gr_color_in_range(gr_vec3 color) {
    color = gr_max3(color, gr_splat(0.0f));
    float most = gr_max(gr_largest(color), 1.0f);
    return gr_v3(color.x / most, color.y / most, color.z / most);
}

// A Blinn-Phong lobe of exponent n is as wide as a microfacet one of alpha = sqrt(2 / (n + 2)) (Walter and
// others, 2007), and alpha is the square of roughness.
float gr_phong_roughness(gr_vec3 specular, float exponent) {
    bool shines = gr_largest(specular) > FAINTEST_SPECULAR;
    return shines ? sqrtf(sqrtf(2.0f / (gr_max(exponent, 0.0f) + 2.0f))) : 1.0f;
}

static float brightness(gr_vec3 color) {
    return sqrtf(gr_dot(gr_mul(color, color), gr_v3(0.299f, 0.587f, 0.114f)));
}

bool gr_is_dielectric(gr_vec3 specular) { return gr_largest(specular) <= DIELECTRIC; }

// The conversion that Khronos gives with KHR_materials_pbrSpecularGlossiness. With metalness m, base colour c
// and dielectric reflectance d:
//   diffuse (1 - max specular) = c (1 - d) (1 - m)        specular = d (1 - m) + c m
// Their brightnesses give a quadratic in m. Each equation then gives a c, and the two are blended.
gr_metal_roughness gr_from_specular_gloss(gr_specular_gloss given) {
    gr_metal_roughness result = {given.diffuse, 0.0f, 1.0f - given.gloss};
    float specular = brightness(given.specular);
    if (specular <= DIELECTRIC) {
        return result;
    }
    gr_vec3 scattered = gr_scale(given.diffuse, (1.0f - gr_largest(given.specular)) / (1.0f - DIELECTRIC));
    float b = brightness(scattered) + specular - 2.0f * DIELECTRIC;
    float root = sqrtf(b * b + 4.0f * DIELECTRIC * (specular - DIELECTRIC));
    float m = result.metallic = gr_clamp((root - b) / (2.0f * DIELECTRIC), 0.0f, 1.0f);
    gr_vec3 reflected = gr_sub(given.specular, gr_splat(DIELECTRIC * (1.0f - m)));
    // scattered / (1 - m) and reflected / m, weighted by 1 - m^2 and m^2
    result.base_color = gr_color_in_range(gr_add_scaled(gr_scale(scattered, 1.0f + m), reflected, m));
    return result;
}
