// Lets the rigger and the inspection look at a material's base colour, before the model's textures are made.
#include "compile/stages.h"

typedef struct paint_reader {
    gr_compilation *job;
    uint32_t material_count; // of the source: a link model's materials come later, and need no reading
    gr_paint *paints;
    bool *known;
    gr_name_map owners; // for each image, the first material that read it
} paint_reader;

static gr_paint read_picture(paint_reader *reader, uint32_t material, const gr_image_source *source) {
    gr_compilation *job = reader->job;
    int32_t owner = source->path ? gr_name_map_add(&reader->owners, source->path, material) : GR_NONE;
    if (owner != GR_NONE) {
        return reader->paints[owner];
    }
    gr_diagnostics unheard = {.arena = job->arena};
    gr_image_file file;
    gr_image image;
    bool ok = source->path && gr_fetch_image(job, job->arena, source, &file, &unheard) == GR_OK &&
              job->decoders->image(job->arena, file.data, file.size, &image, NULL) == GR_OK;
    return ok ? (gr_paint){.pixels = image.pixels, .width = image.width, .height = image.height}
              : (gr_paint){0};
}

static gr_paint paint_of(paint_reader *reader, uint32_t index) {
    const gr_compilation *job = reader->job;
    const gr_material *material = &job->draft.model.materials[index];
    const gr_material_override *given = gr_find_override(job->settings, material->name);
    const char *path = given ? given->textures[GR_SLOT_BASE_COLOR] : NULL;
    gr_texture_recipe recipe = {0};
    if (path && *path) {
        recipe.image =
            (gr_image_source){.path = path, .name = path, .model = given->location.file, .exact = true};
        recipe.replaces_color = true;
    } else if (!path && material->textures[GR_SLOT_BASE_COLOR] != GR_NONE) {
        recipe = job->draft.recipes.items[material->textures[GR_SLOT_BASE_COLOR]];
    }
    gr_paint paint = read_picture(reader, index, &recipe.image);
    gr_vec4 color =
        paint.pixels && recipe.replaces_color ? (gr_vec4){1.0f, 1.0f, 1.0f, 1.0f} : material->base_color;
    color = given && given->base_color.x >= 0.0f ? given->base_color : color;
    paint.tint = gr_v3(color.x, color.y, color.z);
    paint.textured = recipe.image.path != NULL;
    paint.uv_set = material->uv_sets[GR_SLOT_BASE_COLOR];
    return paint;
}

static gr_paint read_paint(void *user, uint32_t material) {
    paint_reader *reader = user;
    if (material >= reader->material_count) {
        return (gr_paint){.tint = gr_splat(1.0f)};
    }
    if (!reader->known[material]) {
        reader->known[material] = true;
        reader->paints[material] = paint_of(reader, material);
    }
    return reader->paints[material];
}

gr_paint_source gr_paint_of_draft(gr_compilation *job) {
    uint32_t count = job->draft.model.material_count;
    paint_reader *reader = gr_new(job->arena, paint_reader, 1);
    *reader = (paint_reader){job, count, gr_new(job->arena, gr_paint, count), gr_new(job->arena, bool, count),
                             .owners = {.arena = job->arena}};
    return (gr_paint_source){read_paint, reader};
}
