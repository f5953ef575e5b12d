// Finds the weights that an artist would paint for the three motions of Sousa's "Vegetation Procedural
// Animation and Shading in Crysis" (2007): the trunk bends, branches swing and leaves flutter.
//
// The first two are smooth functions of position alone. So leaves stay on their branches although they share
// no vertices with them, seams stay shut, and every level of detail moves alike.
#include "compile/plant/plant.h"

#include "asset/rules.h"
#include "base/sets.h"
#include "geometry/mesh/mesh_edit.h"

enum { SLICES = 8 };

// A sheet's triangles face the same way, and a tube's cancel: this share of its area remains in their sum.
static const float LEAST_FLATNESS = 0.5f;

// Shares of the plant's height: below the first nothing swings freely, and no leaf is as long as the second.
static const float ANCHORED_HEIGHT = 0.3f, LONGEST_LEAF = 0.35f;

typedef struct figure {
    gr_aabb bounds;
    gr_vec2 axis[SLICES]; // the middle of the plant at each height, in X and Z
    float spread;         // the farthest from that of any vertex
} figure;

// Connected triangles.
typedef struct piece {
    gr_vec3 facing;
    float area;
    gr_vec3 stalk; // its vertex that is nearest to the plant's foot
    float stalk_distance, length;
} piece;

static float height_share(gr_aabb bounds, float y) {
    float foot = bounds.max.y > 0.0f ? gr_max(bounds.min.y, 0.0f) : bounds.min.y;
    return gr_clamp((y - foot) / gr_max(bounds.max.y - foot, FLT_EPSILON), 0.0f, 1.0f);
}

uint8_t gr_trunk_weight(gr_aabb bounds, float y) { return gr_color_byte(height_share(bounds, y)); }

static gr_vec2 from_axis(const figure *plant, gr_vec3 point) {
    float place = height_share(plant->bounds, point.y) * (SLICES - 1);
    int below = GR_MIN((int)place, SLICES - 2);
    return gr_sub2(gr_v2(point.x, point.z),
                   gr_lerp2(plant->axis[below], plant->axis[below + 1], place - (float)below));
}

// Every corner pulls every slice, but near ones far more, so a bare stretch of trunk is bridged.
static figure measure(const gr_joined_surface *surface, gr_aabb bounds) {
    figure plant = {.bounds = bounds, .spread = FLT_EPSILON};
    float totals[SLICES] = {0};
    for (uint32_t triangle = 0; triangle < surface->nodes.count; triangle++) {
        gr_vec3 corners[3];
        for (uint32_t i = 0; i < 3; i++) {
            corners[i] = gr_surface_corner(surface, triangle, i);
        }
        float area = gr_length(gr_cross(gr_sub(corners[1], corners[0]), gr_sub(corners[2], corners[0])));
        for (int i = 0; i < 3 * SLICES; i++) {
            gr_vec3 corner = corners[i % 3];
            int slice = i / 3;
            float gap = height_share(bounds, corner.y) * (SLICES - 1) - (float)slice;
            float pull = area / (0.1f + gap * gap * gap * gap * gap * gap);
            plant.axis[slice] = gr_add_scaled2(plant.axis[slice], gr_v2(corner.x, corner.z), pull);
            totals[slice] += pull;
        }
    }
    for (int slice = 0; slice < SLICES; slice++) {
        plant.axis[slice] = gr_scale2(plant.axis[slice], 1.0f / gr_max(totals[slice], FLT_MIN));
    }
    for (uint32_t i = 0; i < surface->positions.count; i++) {
        plant.spread = gr_max(plant.spread, gr_length2(from_axis(&plant, surface->positions.items[i])));
    }
    return plant;
}

// Returns the piece of each vertex.
static piece **find_pieces(gr_arena *arena, const gr_mesh *mesh, const figure *plant) {
    uint32_t *places = gr_new(arena, uint32_t, mesh->vertex_count);
    uint32_t count = gr_number_positions(mesh, places);
    uint32_t *sets = gr_make_sets(arena, count);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++) {
        gr_join_sets(sets, places[mesh->indices[i]], places[mesh->indices[i - i % 3]]);
    }
    piece *pieces = gr_new(arena, piece, count);
    piece **of = gr_new(arena, piece *, mesh->vertex_count);
    gr_vec3 foot = gr_v3(plant->axis[0].x, plant->bounds.min.y, plant->axis[0].y);
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        piece *own = of[v] = &pieces[gr_set_of(sets, places[v])];
        float distance = FLT_MIN + gr_distance(mesh->positions[v], foot);
        if (own->stalk_distance == 0.0f || distance < own->stalk_distance) {
            own->stalk = mesh->positions[v];
            own->stalk_distance = distance;
        }
    }
    for (uint32_t v = 0; v < mesh->vertex_count; v++) {
        of[v]->length = gr_max(of[v]->length, gr_distance(mesh->positions[v], of[v]->stalk));
    }
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        piece *own = of[mesh->indices[3 * (size_t)triangle]];
        own->facing = gr_add(own->facing, gr_triangle_cross(mesh, triangle));
        own->area += gr_length(gr_triangle_cross(mesh, triangle));
    }
    return of;
}

static bool is_sheet(const piece *part) { return gr_length(part->facing) > LEAST_FLATNESS * part->area; }

static bool is_mostly_sheets(const gr_mesh *mesh, piece *const *pieces) {
    float lead = 0.0f; // of sheets over tubes, in area
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        float area = gr_length(gr_triangle_cross(mesh, triangle));
        lead += is_sheet(pieces[mesh->indices[3 * (size_t)triangle]]) ? area : -area;
    }
    return lead > 0.0f;
}

// Bark may share an atlas, and so a mesh, with the leaves. It is no sheet, and is long, so it keeps still.
static gr_vertex_sway weigh_vertex(const figure *plant, gr_vec3 point, const piece *leaf) {
    float height = height_share(plant->bounds, point.y);
    float freedom = gr_min(height / ANCHORED_HEIGHT, 1.0f);
    gr_vec2 out = gr_scale2(from_axis(plant, point), 1.0f / plant->spread);
    float phase =
        0.5f + 0.25f * (gr_sin(3.0f * out.x + 5.0f * height) + gr_sin(3.0f * out.y - 4.0f * height));
    gr_vertex_sway sway = {gr_color_byte(height), gr_color_byte(freedom * gr_dot2(out, out)), leaf != NULL,
                           gr_color_byte(phase)};
    if (leaf && (is_sheet(leaf) || leaf->length < LONGEST_LEAF * gr_aabb_size(plant->bounds).y)) {
        uint8_t along =
            gr_color_byte(freedom * gr_distance(point, leaf->stalk) / gr_max(leaf->length, FLT_MIN));
        sway.leaf = GR_MAX(along, sway.leaf);
    }
    return sway;
}

void gr_add_sway(gr_arena *arena, gr_model *model, gr_aabb bounds, const bool *cut_out) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_joined_surface surface = gr_join_parts(scratch, model, GR_ROLES_ALL);
    figure plant = measure(&surface, bounds);
    // The nearest level comes first, and decides for the others.
    enum { UNKNOWN, WOOD, LEAVES } *kinds = gr_arena_allocate(scratch, model->material_count, sizeof *kinds);
    for (gr_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        piece *const *pieces = find_pieces(scratch, mesh, &plant);
        if (kinds[mesh->material] == UNKNOWN) {
            kinds[mesh->material] = cut_out[mesh->material] || is_mostly_sheets(mesh, pieces) ? LEAVES : WOOD;
        }
        bool leaves = kinds[mesh->material] == LEAVES;
        mesh->sway = gr_new(arena, gr_vertex_sway, mesh->vertex_count);
        for (uint32_t v = 0; v < mesh->vertex_count; v++) {
            mesh->sway[v] = weigh_vertex(&plant, mesh->positions[v], leaves ? pieces[v] : NULL);
        }
    }
    gr_arena_destroy(scratch);
}

gr_joined_surface gr_join_wood(gr_arena *arena, const gr_model *model) {
    gr_joined_surface wood = {.arena = arena};
    for (uint32_t i = 0; i < model->lods[0].part_count; i++) {
        const gr_part *part = &model->lods[0].parts[i];
        const gr_mesh *mesh = &model->meshes[part->mesh];
        if (!gr_is_leaves(mesh)) {
            gr_add_to_surface(&wood, mesh, part->transform, part->node);
        }
    }
    return wood;
}
