// Colour spaces, and older kinds of material as metallic-roughness ones.
#pragma once

#include <grouser/math.h>

float gr_linear_from_srgb(double value);
double gr_srgb_from_linear(double value);

// The nearest of 256 levels from 0 to 1.
static inline uint8_t gr_color_byte(float value) {
    return (uint8_t)(gr_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f);
}

static inline float gr_luminance(gr_vec3 color) {
    return gr_dot(color, gr_v3(0.212671f, 0.715160f, 0.072169f));
}

// The colour, dimmed until no channel is over 1. Cutting each channel by itself would change the hue.
gr_vec3 gr_color_in_range(gr_vec3 color);

// The roughness whose highlight is as wide as a Blinn-Phong material's.
float gr_phong_roughness(gr_vec3 specular, float exponent);

// A specular-glossiness material, in linear colours.
typedef struct gr_specular_gloss {
    gr_vec3 diffuse, specular;
    float gloss;
} gr_specular_gloss;

typedef struct gr_metal_roughness {
    gr_vec3 base_color;
    float metallic, roughness;
} gr_metal_roughness;

gr_metal_roughness gr_from_specular_gloss(gr_specular_gloss given);

// Whether so faint a reflection is never taken for metal, whatever the diffuse colour.
bool gr_is_dielectric(gr_vec3 specular);
