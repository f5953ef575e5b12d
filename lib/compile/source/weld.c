// A source has values for every corner of every face. Corners that are alike in all of them become one
// vertex, so that only the distinct ones are ever copied, checked and transformed.
#include "compile/source/drafter.h"

#include "base/random.h"
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/mesh_edit.h"

enum { WELD_BATCH = 32 };

// A vertex is a row of floats, with a column for each attribute that its mesh has.
enum { POSITION, NORMAL, TANGENT, COLOR, WEIGHTS, FIRST_UV, COLUMNS = FIRST_UV + GR_MAX_UV_SETS };
enum { LONGEST_ROW = 4 * COLUMNS + 8 * GR_MAX_WEIGHT_SETS };

typedef struct column {
    const float *values; // NULL if the mesh has no such attribute
    const uint32_t *indices;
    size_t stride, width;
    float fill; // for what a corner lacks
    size_t at;  // in the row
} column;

typedef struct slot {
    uint32_t hash, number; // of the vertex, counted from 1
} slot;

typedef struct welder {
    gr_arena *arena;
    column columns[COLUMNS];
    const column *present[COLUMNS];
    size_t present_count, row_size;
    GR_ARRAY(float) rows;
    uint32_t vertex_count;
    slot *table;
    uint32_t table_size; // a power of two
} welder;

static bool is_in_range(const gr_source_mesh *mesh, const gr_source_attribute *attribute) {
    bool wild = false;
    for (uint32_t i = 0; attribute->values && mesh->positions.indices && i < mesh->corner_count; i++) {
        uint32_t row = gr_corner_row(mesh, attribute, i);
        wild |= row >= attribute->count && (row != GR_ABSENT || attribute == &mesh->positions);
    }
    return !wild;
}

const char *gr_check_indices(const gr_source_mesh *mesh) {
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        if (gr_face_size(mesh, face) > GR_MAX_FACE_CORNERS) {
            return "a face with more corners than the limit of 65535; split it";
        }
    }
    bool ok = mesh->positions.values && is_in_range(mesh, &mesh->positions) &&
              is_in_range(mesh, &mesh->normals) && is_in_range(mesh, &mesh->tangents) &&
              is_in_range(mesh, &mesh->colors);
    for (uint32_t set = 0; set < mesh->uvs.count; set++) {
        ok = ok && is_in_range(mesh, &mesh->uvs.items[set]);
    }
    return ok ? NULL : "a vertex index that is out of range; export it again";
}

static uint32_t slot_of(const gr_source_mesh *mesh, uint32_t face, uint32_t slot_count) {
    return mesh->face_slots && mesh->face_slots[face] < slot_count ? mesh->face_slots[face] : 0;
}

gr_corner_list *gr_triangulate_slots(gr_arena *arena, const gr_source_mesh *mesh, uint32_t slot_count) {
    gr_corner_list *lists = gr_new(arena, gr_corner_list, slot_count);
    for (uint32_t face = 0; face < mesh->face_count; face++) {
        lists[slot_of(mesh, face, slot_count)].triangle_count += GR_MAX(gr_face_size(mesh, face), 2u) - 2;
    }
    for (gr_corner_list *list = lists; list < lists + slot_count; list++) {
        *list = (gr_corner_list){gr_new(arena, uint32_t, 3 * (size_t)list->triangle_count), 0};
    }
    for (uint32_t face = 0, first = 0; face < mesh->face_count; first += gr_face_size(mesh, face++)) {
        uint32_t size = gr_face_size(mesh, face);
        gr_corner_list *list = &lists[slot_of(mesh, face, slot_count)];
        uint32_t *corners = &list->corners[3 * (size_t)list->triangle_count];
        if (size >= 3) {
            gr_triangulate_polygon(arena, (const gr_vec3 *)mesh->positions.values,
                                   &mesh->positions.indices[first], size, corners);
            list->triangle_count += size - 2;
        }
        for (uint32_t i = 0; i + 6 < 3 * size; i++) {
            corners[i] += first;
        }
    }
    return lists;
}

static void add_column(welder *self, int which, const gr_source_mesh *mesh,
                       const gr_source_attribute *attribute, size_t width, float fill) {
    if (attribute->values) {
        self->columns[which] =
            (column){.values = attribute->values,
                     .indices = attribute->indices ? attribute->indices : mesh->positions.indices,
                     .stride = attribute->width,
                     .width = width,
                     .fill = fill,
                     .at = self->row_size};
        self->present[self->present_count++] = &self->columns[which];
        self->row_size += width;
    }
}

static gr_uv_mapping mapping_of(const gr_uv_plan *plan, uint32_t set) {
    return plan->claimed[set] ? plan->mappings[set] : gr_plain_mapping(set);
}

static void start_welder(welder *self, const gr_source_mesh *mesh, const gr_drafted_material *material,
                         uint32_t triangle_count) {
    add_column(self, POSITION, mesh, &mesh->positions, 3, 0.0f);
    add_column(self, NORMAL, mesh, &mesh->normals, 3, 0.0f);
    if (material->keeps_tangents && mesh->normals.values) {
        add_column(self, TANGENT, mesh, &mesh->tangents, 4, 1.0f);
    }
    add_column(self, COLOR, mesh, &mesh->colors, 4, 1.0f);
    add_column(self, WEIGHTS, mesh, &mesh->weights, mesh->weights.width, 0.0f);
    for (uint32_t set = 0; mesh->uvs.count && set < GR_MAX_UV_SETS; set++) {
        gr_uv_mapping mapping = mapping_of(&material->uv_plan, set);
        if (material->uv_plan.claimed[set] || set < mesh->uvs.count) {
            add_column(self, FIRST_UV + (int)set, mesh, &mesh->uvs.items[gr_find_uv_set(mesh, &mapping)], 2,
                       0.0f);
        }
    }
    // A smooth surface has half as many vertices as triangles, and a little more for its seams.
    gr_reserve(self->arena, &self->rows, (triangle_count / 2 + triangle_count / 8 + 1) * self->row_size);
    for (self->table_size = 16; self->table_size < triangle_count;) {
        self->table_size *= 2;
    }
    self->table = gr_new(self->arena, slot, self->table_size);
}

static void grow_table(welder *self) {
    uint32_t mask = 2 * self->table_size - 1;
    slot *table = gr_new(self->arena, slot, (size_t)mask + 1);
    for (const slot *old = self->table; old < self->table + self->table_size; old++) {
        uint32_t place = old->hash & mask;
        while (old->number && table[place].number) {
            place = (place + 1) & mask;
        }
        table[place] = old->number ? *old : table[place];
    }
    gr_arena_release(self->arena, self->table, self->table_size, sizeof(slot));
    self->table = table;
    self->table_size = mask + 1;
}

// Returns the row's hash.
static uint32_t read_row(const welder *self, uint32_t corner, float *row) {
    uint64_t mixed = 0;
    for (size_t c = 0; c < self->present_count; c++) {
        const column *from = self->present[c];
        uint32_t index = from->indices[corner];
        size_t given = index == GR_ABSENT ? 0 : from->stride;
        for (size_t i = 0; i < from->width; i++, row++) {
            *row = i < given ? from->values[index * from->stride + i] : from->fill;
            uint32_t bits;
            memcpy(&bits, row, sizeof bits);
            mixed = mixed * 0x100000001b3u + bits;
        }
    }
    return (uint32_t)gr_mix_bits(mixed);
}

// The index of the vertex with the same bits, which is added if there is none.
static uint32_t weld(welder *self, const float *row, uint32_t hash) {
    size_t size = self->row_size * sizeof(float);
    uint32_t place = hash & (self->table_size - 1);
    for (; self->table[place].number; place = (place + 1) & (self->table_size - 1)) {
        uint32_t known = self->table[place].number - 1;
        if (self->table[place].hash == hash &&
            !memcmp(&self->rows.items[known * self->row_size], row, size)) {
            return known;
        }
    }
    gr_reserve(self->arena, &self->rows, self->rows.count + self->row_size);
    memcpy(&self->rows.items[self->rows.count], row, size);
    self->rows.count += (uint32_t)self->row_size;
    self->table[place] = (slot){hash, ++self->vertex_count};
    if (self->vertex_count > self->table_size / 4 * 3) {
        grow_table(self);
    }
    return self->vertex_count - 1;
}

// A batch asks for all its slots of the table before it reads any, so that it waits for memory once.
static void weld_batch(welder *self, const uint32_t *corners, size_t count, uint32_t *vertices) {
    float rows[WELD_BATCH][LONGEST_ROW];
    uint32_t hashes[WELD_BATCH];
    for (size_t i = 0; i < count; i++) {
        hashes[i] = read_row(self, corners[i], rows[i]);
        __builtin_prefetch(&self->table[hashes[i] & (self->table_size - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        vertices[i] = weld(self, rows[i], hashes[i]);
    }
}

static const float *field(const welder *self, uint32_t vertex, uint32_t which) {
    return &self->rows.items[vertex * self->row_size + self->columns[which].at];
}

static gr_dvec3 widen(const float *v) { return gr_widen(gr_v3(v[0], v[1], v[2])); }

static const char *copy_positions(gr_arena *arena, const welder *from, const gr_affine *transform,
                                  gr_mesh *mesh) {
    mesh->positions = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 position = gr_narrow(gr_affine_point(transform, widen(field(from, i, POSITION))));
        if (!gr_finite3(position)) {
            return "a position that is not a finite number; mend it in the modeller";
        }
        if (gr_largest(gr_abs(position)) > GR_MAX_MODEL_COORDINATE) {
            return "a position past the limit of 10,000 km from the origin; move it, or give a smaller scale";
        }
        // Adding zero turns -0 into 0, so that equal positions have equal bits.
        mesh->positions[i] = gr_add(position, gr_splat(0.0f));
    }
    return NULL;
}

// A normal that is missing or not finite, as exporters write for a face with no area, is left zero.
static void copy_normals(gr_arena *arena, const welder *from, const gr_affine *transform, gr_mesh *mesh) {
    gr_affine turn = gr_affine_for_normals(transform);
    mesh->normals = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; from->columns[NORMAL].values && i < mesh->vertex_count; i++) {
        gr_vec3 normal = gr_narrow(gr_dnormalize(gr_affine_turn(&turn, widen(field(from, i, NORMAL)))));
        mesh->normals[i] = gr_finite3(normal) ? normal : gr_splat(0.0f);
    }
}

// Unless all are sound, they are made again later.
static void copy_tangents(gr_arena *arena, const welder *from, const gr_affine *transform, gr_mesh *mesh) {
    mesh->tangents = from->columns[TANGENT].values ? gr_new(arena, gr_vec4, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; mesh->tangents && i < mesh->vertex_count; i++) {
        const float *given = field(from, i, TANGENT);
        gr_vec3 along = gr_narrow(gr_dnormalize(gr_affine_turn(transform, widen(given))));
        float side = (given[3] < 0.0f) != gr_affine_mirrors(transform) ? -1.0f : 1.0f;
        mesh->tangents[i] = (gr_vec4){along.x, along.y, along.z, side};
        mesh->tangents = gr_length_squared(gr_cross(along, mesh->normals[i])) > 0.01f ? mesh->tangents : NULL;
    }
}

static const char *copy_uvs(const gr_drafter *drafter, const welder *from, const gr_uv_plan *plan,
                            gr_mesh *mesh) {
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        gr_uv_mapping mapping = mapping_of(plan, set);
        bool present = from->columns[FIRST_UV + set].values;
        mesh->uvs[set] = present ? gr_new(drafter->arena, gr_vec2, mesh->vertex_count) : NULL;
        for (uint32_t i = 0; present && i < mesh->vertex_count; i++) {
            gr_vec3 given = {field(from, i, FIRST_UV + set)[0], field(from, i, FIRST_UV + set)[1], 1.0f};
            gr_vec2 uv = {gr_dot(mapping.u, given), gr_dot(mapping.v, given)};
            if (!gr_finite(uv.x) || !gr_finite(uv.y)) {
                return "a texture coordinate that is not a finite number; unwrap it again";
            }
            mesh->uvs[set][i] = gr_v2(uv.x, drafter->source->v_runs_down ? uv.y : 1.0f - uv.y);
        }
    }
    return NULL;
}

static const char *copy_colors(gr_arena *arena, const welder *from, gr_mesh *mesh) {
    mesh->colors = from->columns[COLOR].values ? gr_new(arena, gr_rgba, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
        const float *given = field(from, i, COLOR);
        if (!gr_finite(given[0] + given[1] + given[2] + given[3])) {
            return "a vertex colour that is not a finite number; mend it in the modeller";
        }
        gr_vec3 color = gr_color_in_range(gr_v3(given[0], given[1], given[2]));
        mesh->colors[i] = (gr_rgba){gr_color_byte(color.x), gr_color_byte(color.y), gr_color_byte(color.z),
                                    gr_color_byte(given[3])};
    }
    return NULL;
}

// A set is kept if any vertex has a share in it.
static void copy_weights(gr_arena *arena, const welder *from, gr_mesh *mesh) {
    for (uint32_t i = 0; from->columns[WEIGHTS].values && i < mesh->vertex_count; i++) {
        const float *given = field(from, i, WEIGHTS);
        for (int set = 0; set < GR_MAX_WEIGHT_SETS && given[4] > 0.0f; set++, given += 8) {
            mesh->weights[set] = mesh->weights[set] ? mesh->weights[set]
                                                    : gr_new(arena, gr_vertex_weights, mesh->vertex_count);
            for (int k = 0; k < 4; k++) {
                mesh->weights[set][i].bindings[k] = (uint16_t)given[k];
                mesh->weights[set][i].shares[k] = (uint16_t)given[4 + k];
            }
        }
    }
}

static void complete_normals(gr_arena *arena, bool flat, gr_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (gr_length_squared(mesh->normals[i]) == 0.0f) {
            gr_mesh complete = flat ? gr_with_flat_normals(arena, mesh) : gr_with_normals(arena, mesh);
            gr_release_mesh(arena, mesh);
            *mesh = complete;
            return;
        }
    }
}

const char *gr_weld_mesh(const gr_drafter *drafter, const gr_source_mesh *source, gr_corner_list triangles,
                         const gr_drafted_material *material, const gr_affine *transform, gr_mesh *mesh) {
    gr_arena *arena = drafter->arena;
    size_t corner_count = 3 * (size_t)triangles.triangle_count;
    *mesh = (gr_mesh){.indices = gr_new(arena, uint32_t, corner_count),
                      .triangle_count = triangles.triangle_count,
                      .material = material->index};
    welder vertices = {.arena = gr_arena_scratch(arena)};
    start_welder(&vertices, source, material, triangles.triangle_count);
    for (size_t first = 0; first < corner_count; first += WELD_BATCH) {
        weld_batch(&vertices, &triangles.corners[first], GR_MIN(corner_count - first, (size_t)WELD_BATCH),
                   &mesh->indices[first]);
    }
    mesh->vertex_count = vertices.vertex_count;
    copy_normals(arena, &vertices, transform, mesh);
    copy_tangents(arena, &vertices, transform, mesh);
    copy_weights(arena, &vertices, mesh);
    const char *fault = copy_positions(arena, &vertices, transform, mesh);
    fault = fault ? fault : copy_uvs(drafter, &vertices, &material->uv_plan, mesh);
    fault = fault ? fault : copy_colors(arena, &vertices, mesh);
    gr_arena_destroy(vertices.arena);
    for (size_t i = gr_affine_mirrors(transform) ? 0 : corner_count; i < corner_count; i += 3) {
        GR_SWAP(uint32_t, mesh->indices[i + 1], mesh->indices[i + 2]);
    }
    if (!fault) {
        complete_normals(arena, source->flat, mesh);
    }
    return fault;
}
