// Grids are powers of two, counted from the origin. So every point of a grid is a float, whole numbers such
// as a tiling UV's stay whole, and a coarse grid lies on any finer one. The encoder finds the grid again
// from the numbers themselves, and so loses nothing.
#include "compile/stages.h"

#include "asset/directions.h"
#include "base/random.h"
#include "geometry/bounds/bounds.h"

static const double ERROR_OF_SIZE = 1.0 / 16384;
static const double GREATEST_ERROR = 1e-3;              // metres
static const double HALF_DIAGONAL = 0.8660254037844387; // of a cell: the farthest that rounding moves a point
static const double COARSEST_UV_STEP = 1.0 / 4096;      // of a tile, for textures up to 2048 pixels
static const double UV_STEPS_A_PIXEL = 2;

// The greatest power of two that is at most `limit`.
static double step_within(double limit) {
    int exponent = 0;
    frexp(GR_MAX(limit, 1e-30), &exponent);
    return ldexp(0.5, exponent);
}

// Adding zero turns -0 into 0, so that equal numbers have equal bits.
static float snap(float number, double step) { return (float)(rint((double)number / step) * step) + 0.0f; }

static gr_vec3 snap_vector(gr_vec3 v, double step) {
    return gr_v3(snap(v.x, step), snap(v.y, step), snap(v.z, step));
}

static double position_step(const gr_mesh *mesh, float precision) {
    double size = (double)gr_largest(gr_aabb_size(gr_bounding_aabb(mesh->positions, mesh->vertex_count)));
    double error = precision > 0 ? (double)precision : GR_MIN(size * ERROR_OF_SIZE, GREATEST_ERROR);
    return step_within(error / HALF_DIAGONAL);
}

// For each position of any mesh, the finest step among the meshes that have it. Those of the nearest level
// overrule the others, so that distant levels share its vertices and make none of them finer.
typedef struct step_table {
    struct step_slot {
        gr_vec3 position;
        float step; // 0 in an empty slot
        bool nearest;
    } * slots;
    size_t capacity;
} step_table;

static struct step_slot *slot_for(const step_table *table, gr_vec3 position) {
    position = gr_add(position, gr_splat(0.0f));
    uint32_t bits[3];
    memcpy(bits, &position, sizeof bits);
    uint32_t hash = (uint32_t)gr_mix_bits(gr_mix_bits((uint64_t)bits[0] << 32 | bits[1]) + bits[2]);
    size_t index = (size_t)((uint64_t)hash * table->capacity >> 32);
    for (;; index = index + 1 == table->capacity ? 0 : index + 1) {
        struct step_slot *slot = &table->slots[index];
        if (slot->step == 0 || (slot->position.x == position.x && slot->position.y == position.y &&
                                slot->position.z == position.z)) {
            return slot;
        }
    }
}

// With one level, a mesh on the coarsest grid has nothing to tell the others, and so is left out.
static step_table find_finest_steps(gr_arena *arena, const gr_model *model, const double *steps) {
    double coarsest = model->lod_count > 1 ? DBL_MAX : 0;
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        coarsest = GR_MAX(coarsest, steps[m]);
    }
    bool *nearest = gr_new(arena, bool, model->mesh_count);
    for (uint32_t p = 0; model->lod_count && p < model->lods[0].part_count; p++) {
        nearest[model->lods[0].parts[p].mesh] = true;
    }
    step_table table = {.capacity = 1};
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        table.capacity += steps[m] < coarsest ? 3 * (size_t)model->meshes[m].vertex_count / 2 : 0;
    }
    table.slots = gr_new(arena, struct step_slot, table.capacity);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t i = 0; steps[m] < coarsest && i < model->meshes[m].vertex_count; i++) {
            struct step_slot *slot = slot_for(&table, model->meshes[m].positions[i]);
            if (slot->step == 0 ||
                (nearest[m] == slot->nearest ? (float)steps[m] < slot->step : nearest[m])) {
                *slot = (struct step_slot){model->meshes[m].positions[i], (float)steps[m], nearest[m]};
            }
        }
    }
    return table;
}

static void snap_positions(gr_arena *arena, gr_model *model, float precision) {
    double *steps = gr_new(arena, double, model->mesh_count);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        steps[m] = position_step(&model->meshes[m], precision);
    }
    step_table finest = find_finest_steps(arena, model, steps);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        for (uint32_t i = 0; i < model->meshes[m].vertex_count; i++) {
            gr_vec3 *p = &model->meshes[m].positions[i];
            float shared = slot_for(&finest, *p)->step;
            double step = shared > 0 ? (double)shared : steps[m];
            *p = snap_vector(*p, step);
        }
    }
}

static gr_vec3 snap_direction(float x, float y, float z) {
    return gr_unfold_direction(gr_fold_direction(gr_v3(x, y, z)));
}

static double uv_step(const gr_model *model, const gr_mesh *mesh) {
    double step = COARSEST_UV_STEP;
    for (int slot = 0; mesh->material < model->material_count && slot < GR_SLOT_COUNT; slot++) {
        int32_t index = model->materials[mesh->material].textures[slot];
        if (index != GR_NONE) {
            uint32_t side = GR_MAX(model->textures[index].width, model->textures[index].height);
            step = GR_MIN(step, step_within(1 / (UV_STEPS_A_PIXEL * side)));
        }
    }
    return step;
}

static void snap_attributes(gr_mesh *mesh, double step) {
    for (uint32_t i = 0; mesh->normals && i < mesh->vertex_count; i++) {
        mesh->normals[i] = snap_direction(mesh->normals[i].x, mesh->normals[i].y, mesh->normals[i].z);
    }
    for (uint32_t i = 0; mesh->tangents && i < mesh->vertex_count; i++) {
        gr_vec4 *tangent = &mesh->tangents[i];
        gr_vec3 direction = snap_direction(tangent->x, tangent->y, tangent->z);
        *tangent = (gr_vec4){direction.x, direction.y, direction.z, tangent->w < 0 ? -1.0f : 1.0f};
    }
    for (int set = 0; set < GR_MAX_UV_SETS; set++) {
        for (uint32_t i = 0; mesh->uvs[set] && i < mesh->vertex_count; i++) {
            mesh->uvs[set][i] = gr_v2(snap(mesh->uvs[set][i].x, step), snap(mesh->uvs[set][i].y, step));
        }
    }
}

void gr_snap_model(gr_arena *arena, gr_model *model, float precision) {
    gr_arena *scratch = gr_arena_scratch(arena);
    snap_positions(scratch, model, precision);
    gr_arena_destroy(scratch);
    for (uint32_t m = 0; m < model->mesh_count; m++) {
        snap_attributes(&model->meshes[m], uv_step(model, &model->meshes[m]));
    }
}

bool gr_snap_meshes(gr_compilation *job) {
    // Adding zero clears a zero's sign, which depends on whether the importer or the rigger stood the model
    // up.
    for (uint32_t i = 0; i < job->draft.model.node_count; i++) {
        gr_quat *q = &job->draft.model.nodes[i].rest.rotation;
        *q = (gr_quat){q->x + 0.0f, q->y + 0.0f, q->z + 0.0f, q->w + 0.0f};
    }
    gr_snap_model(job->arena, &job->draft.model, job->settings->precision);
    return true;
}

void gr_coarsen_mesh(gr_mesh *mesh, float step) {
    const double normal_step = 1.0 / 4;
    double grid = step_within((double)step);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        mesh->positions[i] = snap_vector(mesh->positions[i], grid);
        if (mesh->normals) {
            mesh->normals[i] = gr_normalize(snap_vector(mesh->normals[i], normal_step));
        }
    }
}
