// Writes the sample village's assets into a folder. Its scene, which uses them, is in samples/village.
#include "village.h"

static gr_status write_models(sample_folder folder, const village_model *list, const gr_model *materials) {
    for (size_t i = 0; list[i].name; i++) {
        tank_shop shop = {.arena = folder.arena,
                          .frame = gr_transform_identity(),
                          .yaw = gr_quat_identity(),
                          .division = 1};
        tank_use_node(&shop, "village", GR_NONE, gr_splat(0.0f));
        tank_use_node(&shop, list[i].name, 0, gr_splat(0.0f));
        list[i].add(&shop);
        gr_model model = tank_gather_model(folder.arena, &shop);
        model.materials = materials->materials;
        GR_TRY(sample_write_obj(folder, list[i].name, "village", &model));
    }
    return GR_OK;
}

static gr_status run(void *context) {
    sample_folder folder = *(const sample_folder *)context;
    folder.path = gr_arena_format(folder.arena, "%s/", folder.path);
    gr_model materials = village_materials(folder.arena);
    GR_TRY(sample_write_materials(folder, "village", &materials));
    GR_TRY(write_models(folder, village_buildings, &materials));
    GR_TRY(write_models(folder, village_plants, &materials));
    GR_TRY(village_write_ground_and_sky(folder));
    GR_TRY(village_write_land(folder));
    GR_TRY(village_write_sounds(folder));
    return village_write_streets(folder);
}

int main(int count, char **arguments) {
    if (count != 2) {
        fprintf(stderr, "usage: make-village FOLDER\n");
        return 2;
    }
    sample_folder folder = {gr_arena_create(NULL), arguments[1]};
    gr_status status = folder.arena ? gr_arena_guard(folder.arena, run, &folder, NULL) : GR_ERROR_MEMORY;
    if (status == GR_ERROR_MEMORY) {
        fprintf(stderr, "error: out of memory\n");
    }
    gr_arena_destroy(folder.arena);
    return status == GR_OK ? 0 : 1;
}
