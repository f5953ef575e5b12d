// Blend shapes and skins:
//
//   Geometry <- BlendShape <- BlendShapeChannel <- Shape, one for each in-between
//            <- Skin <- Cluster <- Model, its bone
#include "formats/fbx/fbx.h"

#include <stdlib.h>

typedef GR_ARRAY(float) weight_list;

// In a channel from Blender, FullWeights is not where each shape stands but how far each point follows it.
static gr_source_morph read_shape(const gr_fbx *fbx, const gr_fbx_record *shape, const char *name,
                                  const float *full_weights, uint32_t full_count) {
    uint32_t point_count;
    uint32_t offset_count;
    uint32_t normal_count;
    const uint32_t *points = gr_fbx_integers(&fbx->file, shape, "Indexes", &point_count);
    float *offsets = gr_fbx_floats(&fbx->file, shape, "Vertices", &offset_count);
    const float *normals = gr_fbx_floats(&fbx->file, shape, "Normals", &normal_count);
    uint32_t count = GR_MIN(point_count, offset_count / 3);
    for (uint32_t i = 0; fbx->by_blender && full_count == count && i < 3 * count; i++) {
        offsets[i] *= full_weights[i / 3] / 100.0f;
    }
    return (gr_source_morph){name, count, points, offsets, normal_count / 3 >= count ? normals : NULL};
}

// Where a shape stands among its channel's percentages. The mesh itself stands at 0, and has no weight.
typedef struct stop {
    float percent;
    float *weight;
} stop;

static int by_percent(const void *a, const void *b) {
    return (((const stop *)a)->percent > ((const stop *)b)->percent) -
           (((const stop *)a)->percent < ((const stop *)b)->percent);
}

// The two stops around `percent` share it, or past either end the last two do.
static void share_percent(float percent, stop *stops, uint32_t count) {
    qsort(stops, count, sizeof *stops, by_percent);
    const stop *after = stops + 1;
    while (after + 1 < stops + count && after->percent < percent) {
        after++;
    }
    const stop *before = after - 1;
    if (before->percent < after->percent) {
        *after->weight = (percent - before->percent) / (after->percent - before->percent);
        *before->weight = 1.0f - *after->weight;
    }
}

static void read_channel(const gr_fbx *fbx, const gr_fbx_object *channel, gr_source_mesh *mesh,
                         weight_list *weights) {
    gr_arena *arena = fbx->reader->arena;
    uint32_t full_count;
    const float *full_weights = gr_fbx_floats(&fbx->file, channel->record, "FullWeights", &full_count);
    uint32_t first = weights->count;
    uint32_t next = 0;
    for (const gr_fbx_object *shape; (shape = gr_fbx_next_source(channel, "Geometry", "Shape", &next));) {
        gr_push(arena, &mesh->morphs, read_shape(fbx, shape->record, shape->name, full_weights, full_count));
        gr_push(arena, weights, 0.0f);
    }
    uint32_t count = weights->count - first;
    stop *stops = gr_new(arena, stop, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++) {
        bool given = !fbx->by_blender && full_count >= count && gr_finite(full_weights[i]);
        stops[i] = (stop){given ? full_weights[i] : 100.0f * (float)(i + 1) / (float)count,
                          &weights->items[first + i]};
    }
    stops[count] = (stop){0.0f, &(float){0}};
    double stated = gr_fbx_number(gr_fbx_child(channel->record, "DeformPercent"), 0, 0.0);
    if (count) {
        share_percent((float)gr_fbx_scalar(channel, "DeformPercent", stated), stops, count + 1);
    }
}

const float *gr_read_fbx_morphs(const gr_fbx *fbx, const gr_fbx_object *geometry, gr_source_mesh *mesh) {
    weight_list weights = {0};
    // Up to FBX 7.1, a geometry holds its shapes, and has a property for each.
    for (const gr_fbx_record *shape = gr_fbx_child(geometry->record, "Shape"); shape;
         shape = gr_fbx_sibling(shape)) {
        const char *name = gr_utf8_name(fbx->reader->arena, gr_fbx_text(shape, 0));
        gr_push(fbx->reader->arena, &mesh->morphs, read_shape(fbx, shape, name, NULL, 0));
        gr_push(fbx->reader->arena, &weights, (float)gr_fbx_scalar(geometry, name, 0.0) / 100.0f);
    }
    uint32_t next_blend = 0;
    for (const gr_fbx_object *blend;
         (blend = gr_fbx_next_source(geometry, "Deformer", "BlendShape", &next_blend));) {
        uint32_t next = 0;
        for (const gr_fbx_object *channel;
             (channel = gr_fbx_next_source(blend, "Deformer", "BlendShapeChannel", &next));) {
            read_channel(fbx, channel, mesh, &weights);
        }
    }
    return weights.items;
}

// A cluster's Transform is from the mesh's model to its bone, as they were bound.
static void read_cluster(const gr_fbx *fbx, const gr_fbx_object *cluster, gr_affine geometric,
                         gr_source_skin *skin) {
    gr_arena *arena = fbx->reader->arena;
    const gr_fbx_object *bone = gr_fbx_source(cluster, "Model", NULL);
    uint32_t size;
    const double *bind = gr_fbx_doubles(&fbx->file, arena, cluster->record, "Transform", &size);
    if (!bone || bone->made == GR_NONE || size < 16) {
        return;
    }
    uint32_t point_count;
    uint32_t weight_count;
    const uint32_t *points = gr_fbx_integers(&fbx->file, cluster->record, "Indexes", &point_count);
    const float *weights = gr_fbx_floats(&fbx->file, cluster->record, "Weights", &weight_count);
    for (uint32_t i = 0; i < GR_MIN(point_count, weight_count); i++) {
        gr_push(arena, &skin->influences, (gr_influence){points[i], skin->bones.count, weights[i]});
    }
    gr_push(arena, &skin->bones,
            (gr_source_bone){(uint32_t)bone->made, gr_affine_mul(gr_affine_from_columns(bind), geometric)});
}

static const float *read_dual_shares(const gr_fbx *fbx, const gr_fbx_record *skin, uint32_t point_count) {
    const char *type = gr_fbx_text(gr_fbx_child(skin, "SkinningType"), 0);
    bool all = !strcmp(type, "DualQuaternion");
    if (!all && strcmp(type, "Blend") != 0) {
        return NULL;
    }
    float *shares = gr_new(fbx->reader->arena, float, point_count);
    for (uint32_t i = 0; all && i < point_count; i++) {
        shares[i] = 1.0f;
    }
    uint32_t index_count;
    uint32_t share_count;
    const uint32_t *points = gr_fbx_integers(&fbx->file, skin, "Indexes", &index_count);
    const float *given = gr_fbx_floats(&fbx->file, skin, "BlendWeights", &share_count);
    for (uint32_t i = 0; !all && i < GR_MIN(index_count, share_count); i++) {
        if (points[i] < point_count) {
            shares[points[i]] = gr_clamp(given[i], 0.0f, 1.0f);
        }
    }
    return shares;
}

const gr_source_skin *gr_read_fbx_skin(const gr_fbx *fbx, const gr_fbx_object *geometry,
                                       gr_affine geometric) {
    const gr_fbx_object *deformer = gr_fbx_source(geometry, "Deformer", "Skin");
    if (!deformer) {
        return NULL;
    }
    gr_source_skin *skin = gr_new(fbx->reader->arena, gr_source_skin, 1);
    uint32_t next = 0;
    for (const gr_fbx_object *cluster;
         (cluster = gr_fbx_next_source(deformer, "Deformer", "Cluster", &next));) {
        read_cluster(fbx, cluster, geometric, skin);
    }
    uint32_t point_count = fbx->reader->source->meshes.items[geometry->made].positions.count;
    skin->dual_shares = read_dual_shares(fbx, deformer->record, point_count);
    return skin;
}
