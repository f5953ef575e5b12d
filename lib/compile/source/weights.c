// Gives each point of a moving mesh its heaviest bindings, with shares that are whole numbers.
#include "compile/source/drafter.h"

enum { MOST = 4 * GR_MAX_WEIGHT_SETS };

// A point that loses more than this share of its weight may be seen to move otherwise.
static const float LARGEST_UNSEEN_LOSS = 0.01f;

typedef struct point_weights {
    float bindings[MOST], weights[MOST]; // heaviest first
    float total;
} point_weights;

static void add_weight(point_weights *point, float binding, float weight) {
    point->total += weight;
    uint32_t place = 0;
    while (place < MOST - 1 && point->weights[place] > 0.0f && point->bindings[place] != binding) {
        place++;
    }
    weight += point->bindings[place] == binding ? point->weights[place] : 0.0f;
    if (weight <= point->weights[place]) {
        return;
    }
    for (; place > 0 && point->weights[place - 1] < weight; place--) {
        point->bindings[place] = point->bindings[place - 1];
        point->weights[place] = point->weights[place - 1];
    }
    point->bindings[place] = binding;
    point->weights[place] = weight;
}

// Writes a row that has the numbers of each gr_vertex_weights in turn. Returns the share that was left out.
static float write_row(const point_weights *point, float *row) {
    float kept = 0.0f;
    for (uint32_t i = 0; i < MOST; i++) {
        kept += point->weights[i];
    }
    float left = UINT16_MAX;
    for (uint32_t i = MOST; i-- > 0;) {
        float share = i ? floorf(point->weights[i] / kept * UINT16_MAX) : left;
        row[i / 4 * 8 + i % 4] = share > 0.0f ? point->bindings[i] : 0.0f;
        row[i / 4 * 8 + i % 4 + 4] = share;
        left -= share;
    }
    return 1.0f - kept / point->total;
}

gr_source_attribute gr_weigh_points(gr_arena *arena, const gr_drafter *drafter,
                                    const gr_source_instance *instance, const uint32_t *bindings) {
    const gr_source *source = drafter->source;
    const gr_source_skin *skin = instance->skin;
    uint32_t count = source->meshes.items[instance->mesh].positions.count;
    uint32_t joint_count = skin ? skin->bones.count : 0;
    point_weights *points = gr_new(arena, point_weights, count);
    for (uint32_t i = 0; joint_count && i < skin->influences.count; i++) {
        gr_influence influence = skin->influences.items[i];
        if (gr_influence_counts(influence, count, joint_count)) {
            add_weight(&points[influence.point], (float)bindings[influence.bone],
                       gr_min(influence.weight, 1e9f));
        }
    }
    float *rows = gr_new(arena, float, (size_t)count * 2 * MOST);
    float loss = 0.0f;
    for (size_t i = 0; i < count; i++) {
        if (points[i].total == 0.0f) {
            add_weight(&points[i], (float)bindings[joint_count], 1.0f);
        }
        loss = gr_max(loss, write_row(&points[i], rows + i * 2 * MOST));
    }
    if (loss > LARGEST_UNSEEN_LOSS) {
        gr_warn(drafter->diagnostics, GR_WARNING_ANIMATION, gr_in_file(source->path),
                "a vertex of '%s' has %.0f%% of its weight on bones past the limit of %d; limit its weights "
                "to so many",
                source->nodes.items[instance->node].name, (double)(100.0f * loss), MOST);
    }
    return (gr_source_attribute){rows, count, 2 * MOST, NULL, NULL};
}
