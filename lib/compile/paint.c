// Lets the rigger look at a material's base colour, before the model's textures are made.
#include "compile/stages.h"

typedef struct paint_reader {
    gr_arena *arena;
    gr_compilation *job;
    gr_paint *pictures; // of each recipe
    bool *tried;
} paint_reader;

static gr_paint read_picture(const paint_reader *reader, const gr_image_source *source) {
    gr_compilation *job = reader->job;
    gr_diagnostics unheard = {.arena = reader->arena};
    gr_image_file file;
    gr_image image;
    bool ok = source->path && gr_fetch_image(job, reader->arena, source, &file, &unheard) == GR_OK &&
              job->decoders->image(reader->arena, file.data, file.size, &image, NULL) == GR_OK;
    return ok ? (gr_paint){image.pixels, image.width, image.height} : (gr_paint){0};
}

static gr_paint read_paint(void *user, uint32_t material) {
    paint_reader *reader = user;
    const gr_material *wanted = &reader->job->draft.model.materials[material];
    int32_t recipe = wanted->textures[GR_SLOT_BASE_COLOR];
    if (recipe == GR_NONE || wanted->uv_sets[GR_SLOT_BASE_COLOR] != 0) {
        return (gr_paint){0};
    }
    if (!reader->tried[recipe]) {
        reader->tried[recipe] = true;
        reader->pictures[recipe] = read_picture(reader, &reader->job->draft.recipes.items[recipe].image);
    }
    return reader->pictures[recipe];
}

gr_paint_source gr_paint_of_draft(gr_arena *arena, gr_compilation *job) {
    uint32_t count = job->draft.recipes.count;
    paint_reader *reader = gr_new(arena, paint_reader, 1);
    *reader = (paint_reader){arena, job, gr_new(arena, gr_paint, count), gr_new(arena, bool, count)};
    return (gr_paint_source){count > 0 ? read_paint : NULL, reader};
}
