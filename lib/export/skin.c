// Puts a model's parts on an armature's bones, as one mesh for each material, so that it takes few draws.
#include "export/armature.h"

#include "asset/chain.h"
#include "effects/skeleton/rest.h"
#include "geometry/mesh/mesh_edit.h"

// A part in model space at rest.
typedef struct skinned_part {
    gr_mesh mesh;
    gr_export_weights *weights;
} skinned_part;

static uint32_t bone_of(const gr_armature *armature, const uint32_t *carriers, const gr_part *part) {
    for (uint32_t b = 1; part->role != GR_PART_BODY && b < armature->skin.bone_count; b++) {
        const gr_part *driver = &armature->drivers[b];
        if (driver->role == part->role && driver->wheel == part->wheel &&
            (part->role == GR_PART_TYRE || driver->track == part->track)) {
            return b;
        }
    }
    return carriers[part->node];
}

// `links` counts from the start of link 0.
static gr_export_weights weights_on_belt(const gr_track *track, gr_bone_run run, float links) {
    float place = (links / (float)track->link_count + 1.0f) * (float)run.count;
    uint32_t before = (uint32_t)gr_max(place, 0.0f);
    // A share that is nearly nothing would only be rounded away by the reader.
    float share = roundf(gr_clamp(place - (float)before, 0.0f, 1.0f) * 1024.0f) / 1024.0f;
    uint16_t first = (uint16_t)(run.first + before % run.count);
    uint16_t second = (uint16_t)(run.first + (before + 1) % run.count);
    if (share == 0.0f || share == 1.0f || first == second) {
        return (gr_export_weights){{share == 1.0f ? second : first}, {1.0f}};
    }
    return (gr_export_weights){{first, second}, {1.0f - share, share}};
}

static skinned_part skin_links(gr_arena *arena, const gr_armature *armature, const gr_part *part) {
    const gr_model *model = armature->source;
    const gr_track *track = &model->rig->tracks[part->track];
    const gr_mesh *link = &model->meshes[part->mesh];
    gr_bone_run run = armature->chains[part->track];
    skinned_part laid = {.mesh = gr_lay_links(arena, model->rig->frame, track, link)};
    laid.weights = gr_new(arena, gr_export_weights, laid.mesh.vertex_count);
    for (uint32_t v = 0; v < laid.mesh.vertex_count; v++) {
        uint32_t i = v / link->vertex_count;
        laid.weights[v] =
            track->bends
                ? weights_on_belt(track, run,
                                  (float)i + link->positions[v % link->vertex_count].z / track->pitch)
                : (gr_export_weights){{(uint16_t)(run.first + i)}, {1.0f}};
    }
    return laid;
}

// In its bind pose. Two bindings may have become one bone, which glTF wants once.
static skinned_part skin_own(gr_arena *arena, const gr_armature *armature, const uint32_t *joints,
                             const gr_mesh *mesh) {
    skinned_part part = {gr_in_bind_pose(arena, mesh, armature->own.at_rest),
                         gr_new(arena, gr_export_weights, mesh->vertex_count)};
    for (int set = 0; set < GR_MAX_WEIGHT_SETS && mesh->weights[set]; set++) {
        for (size_t i = 0; i < 4 * (size_t)mesh->vertex_count; i++) {
            const gr_vertex_weights *given = &mesh->weights[set][i / 4];
            gr_export_weights *made = &part.weights[i / 4];
            uint16_t bone = given->shares[i % 4] ? (uint16_t)joints[given->bindings[i % 4]] : 0;
            size_t place = 0;
            while (made->shares[place] > 0.0f && made->bones[place] != bone) {
                place++;
            }
            made->bones[place] = bone;
            made->shares[place] += (float)given->shares[i % 4] / UINT16_MAX;
        }
        part.mesh.weights[set] = NULL;
    }
    return part;
}

static skinned_part skin_part(gr_arena *arena, const gr_armature *armature, const uint32_t *carriers,
                              const gr_part *part) {
    if (part->role == GR_PART_LINK) {
        return skin_links(arena, armature, part);
    }
    if (armature->source->meshes[part->mesh].weights[0]) {
        return skin_own(arena, armature, armature->own.joints[carriers[part->node]],
                        &armature->source->meshes[part->mesh]);
    }
    skinned_part rigid = {.mesh = gr_copy_mesh(arena, &armature->source->meshes[part->mesh])};
    gr_move_mesh(&rigid.mesh, part->transform);
    rigid.weights = gr_new(arena, gr_export_weights, rigid.mesh.vertex_count);
    gr_export_weights all = {{(uint16_t)bone_of(armature, carriers, part)}, {1.0f}};
    for (uint32_t v = 0; v < rigid.mesh.vertex_count; v++) {
        rigid.weights[v] = all;
    }
    return rigid;
}

// Takes the first of these parts, and each that can share a mesh with it. Those taken are left with no
// triangle.
static skinned_part take_alike(gr_arena *arena, skinned_part *parts, uint32_t count) {
    GR_ARRAY(gr_mesh) meshes = {0};
    GR_ARRAY(gr_export_weights) weights = {0};
    gr_mesh first = parts[0].mesh;
    for (skinned_part *part = parts; part < parts + count; part++) {
        if (part->mesh.triangle_count && gr_meshes_are_alike(&first, &part->mesh)) {
            gr_push(arena, &meshes, part->mesh);
            for (uint32_t v = 0; v < part->mesh.vertex_count; v++) {
                gr_push(arena, &weights, part->weights[v]);
            }
            part->mesh.triangle_count = 0;
        }
    }
    return (skinned_part){gr_concatenate_meshes(arena, meshes.items, meshes.count), weights.items};
}

void gr_skin_armature(gr_arena *arena, gr_armature *armature, const uint32_t *carriers) {
    GR_ARRAY(gr_mesh) meshes = {0};
    GR_ARRAY(const gr_export_weights *) weights = {0};
    GR_ARRAY(gr_part) drawn = {0};
    for (uint32_t level = 0; level < armature->skin.level_count; level++) {
        const gr_lod *lod = &armature->source->lods[level];
        gr_arena *scratch = gr_arena_scratch(arena);
        skinned_part *parts = gr_new(scratch, skinned_part, lod->part_count);
        for (uint32_t p = 0; p < lod->part_count; p++) {
            parts[p] = skin_part(scratch, armature, carriers, &lod->parts[p]);
        }
        for (uint32_t p = 0; p < lod->part_count; p++) {
            if (parts[p].mesh.triangle_count) {
                skinned_part alike = take_alike(arena, parts + p, lod->part_count - p);
                gr_push(arena, &drawn,
                        (gr_part){meshes.count, armature->skin.bone_count + level, gr_transform_identity(),
                                  GR_PART_BODY, GR_NONE, GR_NONE});
                gr_push(arena, &meshes, alike.mesh);
                gr_push(arena, &weights, alike.weights);
            }
        }
        gr_arena_destroy(scratch);
    }
    gr_lod all = {.parts = drawn.items, .part_count = drawn.count};
    armature->model.lods = gr_copy(arena, gr_lod, &all, 1);
    armature->model.lod_count = 1;
    armature->model.meshes = meshes.items;
    armature->model.mesh_count = meshes.count;
    armature->weights = weights.items;
}
