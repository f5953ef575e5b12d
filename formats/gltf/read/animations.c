// A glTF's animations, each as a clip.
#include "formats/gltf/read/read.h"

#include "formats/import/curve.h"

enum { TRANSLATION, ROTATION, SCALE, PATHS };
static const char *const paths[PATHS] = {"translation", "rotation", "scale"};

typedef struct moved_node {
    double rest[PATHS][4];
    gr_source_curve curves[PATHS];
} moved_node;

static void pose_clip(const gr_source_clip *clip, float time, gr_affine *locals) {
    const moved_node *nodes = clip->context;
    for (uint32_t n = 0; n < clip->nodes.count; n++) {
        moved_node node = nodes[n];
        for (int path = 0; path < PATHS; path++) {
            gr_sample_curve(&node.curves[path], time, node.rest[path]);
        }
        const gr_source_curve *turn = &node.curves[ROTATION];
        uint32_t key = 0;
        double share = turn->count ? gr_find_key(turn, time, &key) : 0.0;
        if (share > 0.0 && turn->easings[key] == GR_EASE_LINEAR) {
            const gr_quat *keys = (const gr_quat *)turn->values + key;
            gr_quat q = gr_slerp(keys[0], keys[1], (float)share);
            memcpy(node.rest[ROTATION], (double[]){(double)q.x, (double)q.y, (double)q.z, (double)q.w},
                   sizeof *node.rest);
        }
        locals[n] = gr_gltf_transform(node.rest[TRANSLATION], node.rest[ROTATION], node.rest[SCALE]);
    }
}

// Each key of a cubic spline is a slope in, a value and a slope out.
static void split_spline(gr_arena *arena, gr_source_curve *curve) {
    size_t width = curve->width;
    float *values = gr_new(arena, float, curve->count *width);
    gr_handles *handles = gr_new(arena, gr_handles, curve->count * width);
    for (size_t i = 0; i < curve->count * width; i++) {
        size_t key = i / width;
        const float *given = curve->values + 3 * key * width + i % width;
        float before = key ? (curve->times[key - 1] - curve->times[key]) / 3.0f : 0.0f;
        float after = key + 1 < curve->count ? (curve->times[key + 1] - curve->times[key]) / 3.0f : 0.0f;
        values[i] = given[width];
        handles[i] = (gr_handles){{before, before * given[0]}, {after, after * given[2 * width]}};
    }
    curve->values = values;
    curve->handles = handles;
}

static gr_source_curve read_sampler(const gr_gltf *gltf, const json_t *sampler) {
    gr_arena *arena = gltf->reader->arena;
    const char *kind = gr_gltf_text(gltf, sampler, "interpolation", "LINEAR");
    gr_easing easing = !strcmp(kind, "STEP")          ? GR_EASE_STEP
                       : !strcmp(kind, "CUBICSPLINE") ? GR_EASE_BEZIER
                                                      : GR_EASE_LINEAR;
    gr_source_attribute times = gr_gltf_floats(gltf, json_object_get(sampler, "input"), 1, 1);
    gr_source_attribute keys = gr_gltf_floats(gltf, json_object_get(sampler, "output"), 1, 4);
    uint32_t rows = times.count ? keys.count / times.count / (easing == GR_EASE_BEZIER ? 3 : 1) : 0;
    uint32_t count = rows ? times.count : 0;
    gr_source_curve curve = {count,
                             rows * keys.width,
                             times.values,
                             keys.values,
                             memset(gr_new(arena, uint8_t, count), (int)easing, count),
                             .handles = NULL};
    if (easing == GR_EASE_BEZIER) {
        split_spline(arena, &curve);
    }
    return curve;
}

static moved_node node_at_rest(const gr_gltf *gltf, const json_t *node) {
    moved_node moved = {.rest = {[ROTATION] = {0.0, 0.0, 0.0, 1.0}, [SCALE] = {1.0, 1.0, 1.0}}};
    for (int path = 0; path < PATHS; path++) {
        gr_gltf_numbers(gltf, node, paths[path], moved.rest[path], path == ROTATION ? 4 : 3);
    }
    return moved;
}

// `places` has a zero for each of the source's nodes, and is left so.
static void read_animation(const gr_gltf *gltf, const json_t *animation, const int32_t *numbers,
                           uint32_t *places) {
    gr_model_reader *reader = gltf->reader;
    const json_t *channels = json_object_get(animation, "channels");
    gr_source_clip clip = {.name = gr_gltf_text(gltf, animation, "name", ""), .pose = pose_clip};
    GR_ARRAY(moved_node) nodes = {0};
    for (size_t i = 0; i < json_array_size(channels) && !reader->failed; i++) {
        const json_t *channel = json_array_get(channels, i);
        const json_t *target = json_object_get(channel, "target");
        const json_t *index = json_object_get(target, "node");
        const json_t *node = gr_gltf_item(gltf, "nodes", index);
        gr_source_curve curve = read_sampler(gltf, json_array_get(json_object_get(animation, "samplers"),
                                                                  gr_gltf_size(gltf, channel, "sampler", 0)));
        int path = 0;
        while (path < PATHS && strcmp(paths[path], gr_gltf_text(gltf, target, "path", "")) != 0) {
            path++;
        }
        if (!node || path == PATHS || curve.width != (path == ROTATION ? 4 : 3)) {
            if (gr_curve_varies(&curve)) {
                gr_warn_of_animation(reader);
            }
        } else if (numbers[gr_gltf_index(index)] != GR_NONE) {
            uint32_t number = (uint32_t)numbers[gr_gltf_index(index)];
            if (!places[number]) {
                gr_push(reader->arena, &clip.nodes, number);
                gr_push(reader->arena, &nodes, node_at_rest(gltf, node));
                places[number] = nodes.count;
            }
            nodes.items[places[number] - 1].curves[path] = curve;
            gr_add_key_times(reader->arena, &clip, &curve);
        }
    }
    for (uint32_t i = 0; i < clip.nodes.count; i++) {
        places[clip.nodes.items[i]] = 0;
    }
    clip.context = nodes.items;
    gr_add_source_clip(reader, clip, 0.0f, 0.0f);
}

void gr_read_gltf_animations(const gr_gltf *gltf, const int32_t *numbers) {
    const json_t *animations = json_object_get(gltf->root, "animations");
    uint32_t *places = gr_new(gltf->reader->arena, uint32_t, gltf->reader->source->nodes.count);
    for (size_t i = 0; i < json_array_size(animations); i++) {
        read_animation(gltf, json_array_get(animations, i), numbers, places);
    }
}
