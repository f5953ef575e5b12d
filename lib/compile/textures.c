// Makes a model's textures from its recipes.
#include "compile/stages.h"

#include "base/name_map.h"
#include "base/text.h"
#include "check/catalog.h"
#include "compile/compile.h"
#include "compile/texture/texture.h"

#include <inttypes.h>
#include <stdlib.h>

// An opacity map with fewer than this share of its pixels half clear is a cutout.
static const double CUTOUT_SHARE = 0.1;
enum { NEARLY_CLEAR = 16, NEARLY_OPAQUE = 239 };

// A bump map whose channels all lie this close together is grey, and so holds heights.
enum { GREY_SPREAD = 8 };

// An image that has been looked for.
typedef struct located {
    const char *name; // for the texture
    gr_image_file file;
    bool missing;
} located;

// What became of a recipe.
typedef struct outcome {
    int32_t texture;
    bool used[GR_INGREDIENTS];
    gr_alpha_mode alpha_mode; // that its opacity map needs
} outcome;

typedef struct made_texture {
    outcome outcome;
    gr_texture texture;
} made_texture;

struct gr_made_textures {
    gr_name_map keys; // its arena holds the textures
    GR_ARRAY(made_texture) list;
};

struct gr_made_textures *gr_share_made_textures(gr_arena *arena) {
    return gr_copy(arena, struct gr_made_textures, &(struct gr_made_textures){.keys.arena = arena}, 1);
}

typedef struct maker {
    gr_compilation *job;
    gr_arena *scratch;
    gr_name_map image_keys, recipe_keys;
    GR_ARRAY(located) images;
    GR_ARRAY(outcome) outcomes;
    GR_ARRAY(gr_texture) textures;
} maker;

static void note_missing(maker *self, located *image) {
    gr_compilation *job = self->job;
    image->missing = true;
    gr_push(job->arena, &job->flaws,
            (gr_flaw){.check = gr_check_kinds[GR_CHECK_MISSING_TEXTURES].name,
                      .where = image->name,
                      .value = 1.0f});
}

// The index of the image, which is looked for on first use. GR_NONE if the source names none.
static int32_t locate(maker *self, const gr_image_source *source) {
    if (!source->path) {
        return GR_NONE;
    }
    const char *key =
        gr_arena_format(self->scratch, "%p %s\n%s", (const void *)source->data, source->model, source->path);
    int32_t known = gr_name_map_add(&self->image_keys, key, self->images.count);
    if (known != GR_NONE) {
        return known;
    }
    located image = {.name = source->name};
    gr_status status = gr_fetch_image(self->job, self->scratch, source, &image.file, self->job->diagnostics);
    image.missing = status != GR_OK;
    if (status == GR_ERROR_NOT_FOUND) {
        note_missing(self, &image);
    }
    gr_push(self->scratch, &self->images, image);
    return (int32_t)self->images.count - 1;
}

// A kind of file that cannot be read counts as missing. A damaged one is an error.
static bool decode(maker *self, gr_arena *arena, located *image, gr_image *pixels) {
    gr_error error;
    if (image->missing ||
        self->job->decoders->image(arena, image->file.data, image->file.size, pixels, &error) == GR_OK) {
        return !image->missing;
    }
    gr_location location = gr_in_file(image->file.path);
    const char *message =
        gr_arena_format(arena, "the texture '%s' cannot be used: %s", image->name, error.message);
    if (error.status == GR_ERROR_UNSUPPORTED) {
        gr_warn(self->job->diagnostics, GR_WARNING_MISSING_TEXTURES, location, "%s", message);
    } else {
        gr_report_error(self->job->diagnostics, location, "%s", message);
    }
    note_missing(self, image);
    return false;
}

static bool is_grey(gr_image image) {
    for (const gr_rgba *p = image.pixels; p < image.pixels + gr_pixel_count(image); p++) {
        if (abs(p->r - p->g) > GREY_SPREAD || abs(p->r - p->b) > GREY_SPREAD) {
            return false;
        }
    }
    return true;
}

static gr_alpha_mode needed_alpha_mode(gr_image image) {
    size_t half_clear = 0;
    for (size_t i = 0; i < gr_pixel_count(image); i++) {
        half_clear += image.pixels[i].a > NEARLY_CLEAR && image.pixels[i].a < NEARLY_OPAQUE;
    }
    if ((double)half_clear >= CUTOUT_SHARE * (double)gr_pixel_count(image)) {
        return GR_ALPHA_BLEND;
    }
    return gr_image_has_alpha(image) ? GR_ALPHA_MASK : GR_ALPHA_OPAQUE;
}

static outcome follow_recipe(maker *self, const gr_texture_recipe *recipe, const int32_t *ingredients,
                             gr_texture_slot slot, gr_texture_order order, bool keeps_alpha) {
    gr_compilation *job = self->job;
    gr_arena *arena = gr_arena_scratch(self->scratch);
    outcome result = {.texture = GR_NONE};
    gr_image images[GR_INGREDIENTS] = {0};
    const located *first = NULL;
    for (int i = 0; i < GR_INGREDIENTS; i++) {
        located *image = ingredients[i] == GR_NONE ? NULL : &self->images.items[ingredients[i]];
        result.used[i] = image && decode(self, arena, image, &images[i]);
        images[i] = result.used[i] ? images[i] : (gr_image){0};
        first = first || !result.used[i] ? first : image;
    }
    if (first && recipe->may_be_heights && is_grey(images[GR_INGREDIENT_WHOLE])) {
        gr_warn(job->diagnostics, GR_WARNING_UNUSED_MAPS, gr_in_file(first->file.path),
                "the bump map '%s' holds heights, and is left out; bake it to a normal map", first->name);
    } else if (first) {
        gr_image whole = gr_mix_image(arena, recipe, slot, images);
        for (size_t i = 0; !keeps_alpha && !result.used[GR_INGREDIENT_ALPHA] && i < gr_pixel_count(whole);
             i++) {
            whole.pixels[i].a = 255;
        }
        result.alpha_mode = result.used[GR_INGREDIENT_ALPHA] ? needed_alpha_mode(whole) : GR_ALPHA_OPAQUE;
        result.texture = (int32_t)self->textures.count;
        gr_arena *home = job->files->made_textures ? job->files->made_textures->keys.arena : job->arena;
        order.name = gr_arena_string(home, first->name);
        order.cutoff = keeps_alpha || result.alpha_mode == GR_ALPHA_MASK ? order.cutoff : 0.0f;
        gr_end_stage(job->files, "materials");
        gr_push(job->arena, &self->textures, gr_make_texture(home, job->files, whole, &order));
        gr_end_stage(job->files, "textures");
    }
    gr_arena_destroy(arena);
    return result;
}

// Other models know their images by other numbers, so the key for them all tells of the files' bytes.
static outcome follow_shared_recipe(maker *self, const char *own_key, const gr_texture_recipe *recipe,
                                    const int32_t *ingredients, gr_texture_slot slot, gr_texture_order order,
                                    bool keeps_alpha) {
    struct gr_made_textures *made = self->job->files->made_textures;
    gr_text key = {.arena = self->scratch};
    gr_text_format(&key, "%s %d %u %d %d", own_key, slot, order.max_size, order.quality, order.compress);
    for (int i = 0; made && i < GR_INGREDIENTS; i++) {
        const located *image = ingredients[i] == GR_NONE ? NULL : &self->images.items[ingredients[i]];
        if (image && !image->missing) {
            gr_digest digest = gr_digest_of(image->file.data, image->file.size);
            gr_text_format(&key, " %d %" PRIx64 " %" PRIx64 " %s", i, digest.low, digest.high, image->name);
        }
    }
    int32_t known = made ? gr_name_map_find(&made->keys, key.data) : GR_NONE;
    if (known != GR_NONE) {
        outcome result = made->list.items[known].outcome;
        result.texture = (int32_t)self->textures.count;
        gr_push(self->job->arena, &self->textures, made->list.items[known].texture);
        return result;
    }
    outcome result = follow_recipe(self, recipe, ingredients, slot, order, keeps_alpha);
    if (made && result.texture != GR_NONE) {
        gr_name_map_add(&made->keys, gr_arena_string(made->keys.arena, key.data), made->list.count);
        gr_push(made->keys.arena, &made->list, (made_texture){result, self->textures.items[result.texture]});
    }
    return result;
}

static outcome make_once(maker *self, const gr_texture_recipe *recipe, gr_texture_slot slot,
                         gr_texture_order order, bool keeps_alpha) {
    int32_t ingredients[GR_INGREDIENTS];
    gr_text key = {.arena = self->scratch};
    gr_text_format(&key, "%d %a %d %d %d", order.kind, (double)order.cutoff, order.nearest, keeps_alpha,
                   recipe->may_be_heights);
    for (int i = 0; i < GR_INGREDIENTS; i++) {
        const gr_image_source *source = &recipe->images[i];
        ingredients[i] = locate(self, source);
        gr_text_format(&key, " %d %d %a %a", ingredients[i], source->channel, (double)source->bias,
                       (double)source->gain);
    }
    if (recipe->specular_gloss) {
        gr_digest factors = gr_digest_of(recipe->specular_gloss, sizeof *recipe->specular_gloss);
        gr_text_format(&key, " %llx", (unsigned long long)factors.low);
    }
    int32_t known = gr_name_map_add(&self->recipe_keys, key.data, self->outcomes.count);
    if (known != GR_NONE) {
        return self->outcomes.items[known];
    }
    outcome result = follow_shared_recipe(self, key.data, recipe, ingredients, slot, order, keeps_alpha);
    gr_push(self->scratch, &self->outcomes, result);
    return result;
}

// An opaque material has a cutoff too, since an opacity map may yet make it a cut-out.
static gr_texture_order order_for(const gr_compilation *job, const gr_material *material,
                                  gr_texture_slot slot) {
    static const gr_texture_kind kinds[GR_SLOT_COUNT] = {GR_TEXTURE_COLOR, GR_TEXTURE_NORMALS,
                                                         GR_TEXTURE_DATA, GR_TEXTURE_DATA, GR_TEXTURE_COLOR};
    const gr_texture_settings *settings = &job->settings->textures;
    bool cuts =
        slot == GR_SLOT_BASE_COLOR && material->alpha_mode != GR_ALPHA_BLEND && material->base_color.w > 0.0f;
    return (gr_texture_order){.kind = kinds[slot],
                              .max_size = settings->max_size,
                              .quality = settings->quality,
                              .compress = settings->compress,
                              .nearest = material->samplers[slot].nearest,
                              .cutoff = cuts ? material->alpha_cutoff / material->base_color.w : 0.0f};
}

static void make_slot(maker *self, gr_material *material, gr_texture_slot slot) {
    const gr_texture_recipe *recipe = &self->job->draft.recipes.items[material->textures[slot]];
    outcome made = {.texture = GR_NONE};
    if (gr_wants_textures(self->job->files)) {
        made = make_once(self, recipe, slot, order_for(self->job, material, slot),
                         slot == GR_SLOT_BASE_COLOR && material->alpha_mode != GR_ALPHA_OPAQUE);
    }
    material->textures[slot] = made.texture;
    for (uint32_t i = 0; made.texture != GR_NONE && i < recipe->losses.count; i++) {
        gr_warn(self->job->diagnostics, GR_WARNING_TEXTURE_OPTIONS, gr_in_file(recipe->model), "%s",
                recipe->losses.items[i]);
    }
    bool converted = recipe->specular_gloss && made.texture != GR_NONE;
    if (slot == GR_SLOT_EMISSION && !made.used[GR_INGREDIENT_WHOLE]) {
        material->emission = gr_splat(0.0f);
    } else if (slot == GR_SLOT_EMISSION && recipe->replaces_color) {
        material->emission = gr_splat(recipe->strength);
    } else if ((made.used[GR_INGREDIENT_WHOLE] && recipe->replaces_color) ||
               (converted && slot == GR_SLOT_BASE_COLOR)) {
        material->base_color = (gr_vec4){1.0f, 1.0f, 1.0f, material->base_color.w};
    } else if (converted) {
        material->roughness = material->metallic = 1.0f;
    }
    material->roughness = made.used[GR_INGREDIENT_GREEN] ? 1.0f : material->roughness;
    material->metallic = made.used[GR_INGREDIENT_BLUE] ? 1.0f : material->metallic;
    material->alpha_mode = material->alpha_mode == GR_ALPHA_OPAQUE ? made.alpha_mode : material->alpha_mode;
}

bool gr_make_textures(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    maker self = {
        .job = job, .scratch = scratch, .image_keys = {.arena = scratch}, .recipe_keys = {.arena = scratch}};
    uint32_t errors = job->diagnostics->errors;
    for (uint32_t m = 0; m < model->material_count; m++) {
        for (gr_texture_slot slot = 0; slot < GR_SLOT_COUNT; slot++) {
            if (model->materials[m].textures[slot] != GR_NONE) {
                make_slot(&self, &model->materials[m], slot);
            }
        }
    }
    model->textures = self.textures.items;
    model->texture_count = self.textures.count;
    gr_arena_destroy(scratch);
    return job->diagnostics->errors == errors;
}
