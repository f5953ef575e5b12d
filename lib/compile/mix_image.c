// Mixes a recipe's images into the pixels of one texture.
#include "compile/stages.h"

static const gr_rgba white = {255, 255, 255, 255};

// What each level of a channel becomes.
typedef struct levels {
    uint8_t of[256];
} levels;

static levels levels_of(const gr_image_source *source) {
    levels table;
    for (int level = 0; level < 256; level++) {
        table.of[level] = gr_color_byte(source->bias + source->gain * (float)level / 255.0f);
    }
    return table;
}

static gr_vec3 fractions(gr_rgba pixel) { return gr_scale(gr_v3(pixel.r, pixel.g, pixel.b), 1.0f / 255.0f); }

static gr_rgba pixel_of(gr_vec3 color, uint8_t alpha) {
    return (gr_rgba){gr_color_byte(color.x), gr_color_byte(color.y), gr_color_byte(color.z), alpha};
}

// The gain of a normal map scales its slopes.
static void adjust_whole(gr_image image, const gr_image_source *source, gr_texture_slot slot) {
    levels table = levels_of(source);
    for (gr_rgba *p = image.pixels; p < image.pixels + gr_pixel_count(image); p++) {
        if (slot == GR_SLOT_NORMAL) {
            gr_vec3 normal = gr_add_scaled(gr_splat(-1.0f), fractions(*p), 2.0f);
            normal = gr_normalize(gr_v3(normal.x * source->gain, normal.y * source->gain, normal.z));
            *p = pixel_of(gr_add_scaled(gr_splat(0.5f), normal, 0.5f), p->a);
        } else {
            *p = (gr_rgba){table.of[p->r], table.of[p->g], table.of[p->b], p->a};
        }
    }
}

static uint8_t channel_level(gr_rgba pixel, gr_channel channel) {
    return channel == GR_CHANNEL_RED     ? pixel.r
           : channel == GR_CHANNEL_GREEN ? pixel.g
           : channel == GR_CHANNEL_BLUE  ? pixel.b
           : channel == GR_CHANNEL_ALPHA ? pixel.a
                                         : gr_color_byte(gr_luminance(fractions(pixel)));
}

// Unless its file says otherwise, a packed image gives the same channel, and an opacity map its own alpha if
// it has one or is the colour's image too.
static gr_channel choose_channel(const gr_texture_recipe *recipe, gr_ingredient which, gr_image image) {
    const gr_image_source *source = &recipe->images[which];
    if (source->channel != GR_CHANNEL_USUAL || which != GR_INGREDIENT_ALPHA) {
        return source->channel               ? source->channel
               : which == GR_INGREDIENT_BLUE ? GR_CHANNEL_BLUE
                                             : GR_CHANNEL_GREEN;
    }
    bool is_whole = recipe->image.path && !strcmp(recipe->image.path, source->path);
    return is_whole || gr_image_has_alpha(image) ? GR_CHANNEL_ALPHA : GR_CHANNEL_GREEN;
}

static void fill_channel(gr_image whole, gr_ingredient which, gr_image image, gr_channel channel,
                         levels table) {
    for (size_t i = 0; i < gr_pixel_count(whole); i++) {
        gr_rgba *to = &whole.pixels[i];
        *(which == GR_INGREDIENT_GREEN  ? &to->g
          : which == GR_INGREDIENT_BLUE ? &to->b
                                        : &to->a) = table.of[channel_level(image.pixels[i], channel)];
    }
}

static uint8_t srgb_byte(float linear) { return gr_color_byte((float)gr_srgb_from_linear((double)linear)); }

// `whole` is the diffuse map. The other has the specular colour, and the gloss as its alpha; or no pixels.
static void convert_specular_gloss(gr_image whole, gr_image other, const gr_specular_gloss *factors,
                                   gr_texture_slot slot) {
    enum { STEPS = 4095 };
    float linear[256];
    uint8_t srgb[STEPS + 1];
    for (int level = 0; level <= STEPS; level++) {
        linear[level % 256] = gr_linear_from_srgb(level % 256 / 255.0);
        srgb[level] = srgb_byte((float)level / STEPS);
    }
    for (size_t i = 0; i < gr_pixel_count(whole); i++) {
        gr_rgba d = whole.pixels[i];
        gr_rgba s = other.pixels ? other.pixels[i] : white;
        gr_metal_roughness found = gr_from_specular_gloss(
            (gr_specular_gloss){gr_mul(gr_v3(linear[d.r], linear[d.g], linear[d.b]), factors->diffuse),
                                gr_mul(gr_v3(linear[s.r], linear[s.g], linear[s.b]), factors->specular),
                                factors->gloss * (float)s.a / 255.0f});
        gr_vec3 steps = gr_add_scaled(gr_splat(0.5f), found.base_color, STEPS);
        whole.pixels[i] = slot == GR_SLOT_BASE_COLOR
                              ? (gr_rgba){srgb[(int)steps.x], srgb[(int)steps.y], srgb[(int)steps.z], d.a}
                              : pixel_of(gr_v3(1.0f, found.roughness, found.metallic), 255);
    }
}

static gr_image sized_like(gr_arena *arena, gr_image image, gr_image whole) {
    bool fits = !image.pixels || (image.width == whole.width && image.height == whole.height);
    return fits ? image : gr_resize_image(arena, image, GR_TEXTURE_DATA, whole.width, whole.height);
}

gr_image gr_mix_image(gr_arena *arena, const gr_texture_recipe *recipe, gr_texture_slot slot,
                      const gr_image *images) {
    gr_image whole = images[GR_INGREDIENT_WHOLE];
    if (whole.pixels && (recipe->image.bias != 0.0f || recipe->image.gain != 1.0f)) {
        adjust_whole(whole, &recipe->image, slot);
    }
    // It is as fine as the finest of them.
    gr_image size = {0};
    for (gr_ingredient which = 0; which < GR_INGREDIENTS; which++) {
        size = gr_pixel_count(images[which]) > gr_pixel_count(size) ? images[which] : size;
    }
    whole = sized_like(arena, whole, size);
    if (!whole.pixels) {
        whole = (gr_image){gr_new(arena, gr_rgba, gr_pixel_count(size)), size.width, size.height};
        memset(whole.pixels, 255, gr_pixel_count(size) * sizeof(gr_rgba));
    }
    for (gr_ingredient which = GR_INGREDIENT_GREEN; which <= GR_INGREDIENT_ALPHA; which++) {
        if (images[which].pixels) {
            fill_channel(whole, which, sized_like(arena, images[which], size),
                         choose_channel(recipe, which, images[which]), levels_of(&recipe->images[which]));
        }
    }
    if (recipe->specular_gloss) {
        convert_specular_gloss(whole, sized_like(arena, images[GR_INGREDIENT_SPECULAR_GLOSS], size),
                               recipe->specular_gloss, slot);
    }
    return whole;
}
