// Assimp hands over a vertex for every corner of every face. They are triangulated and welded as they come,
// so that only the distinct ones are ever copied, checked and transformed.
#include "formats/import/importer.h"

#include "base/random.h"
#include "formats/obj/tidy.h"
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/mesh_edit.h"

_Static_assert(sizeof(struct aiVector3D) == sizeof(gr_vec3), "Assimp must be built with single precision");

enum { MAX_CORNERS = 65535, WELD_BATCH = 32 };

// A vertex is a row of floats: its position, its normal, its colour if the mesh has any, and its UVs.
enum {
    NORMAL_AT = 3,
    COLOR_AT = 6,
    COLOR_SIZE = 4,
    LONGEST_ROW = COLOR_AT + COLOR_SIZE + 2 * GR_MAX_UV_SETS
};

typedef struct slot {
    uint32_t hash, number; // of the vertex, counted from 1
} slot;

typedef struct welder {
    gr_arena *arena;
    bool colored;
    size_t uv_sets, uvs_at, row_size;
    GR_ARRAY(float) rows;
    uint32_t vertex_count;
    slot *table;
    uint32_t table_size; // a power of two
} welder;

// What one of Assimp's faces stands for.
typedef struct face_shape {
    uint32_t corners, triangles;
    bool is_polygon; // or else its corners are its triangles'
} face_shape;

static face_shape shape_of(gr_model_format format, const struct aiFace *face) {
    uint32_t corners = face->mNumIndices;
    if (format == GR_FORMAT_OBJ && corners == GR_TIDY_RUN_CORNERS) {
        return (face_shape){corners, GR_TIDY_RUN_TRIANGLES, false};
    }
    corners -= format == GR_FORMAT_OBJ && corners > GR_TIDY_RUN_CORNERS;
    return (face_shape){corners, GR_MAX(corners, 2u) - 2, corners > 3};
}

uint64_t gr_count_triangles(gr_model_format format, const struct aiMesh *source) {
    uint64_t count = 0;
    for (uint32_t i = 0; source->mVertices && i < source->mNumFaces; i++) {
        count += shape_of(format, &source->mFaces[i]).triangles;
    }
    return count;
}

static welder start_welder(gr_arena *arena, const struct aiMesh *const *sources, uint32_t count,
                           uint32_t triangle_count) {
    welder self = {.arena = arena, .table_size = 16};
    for (uint32_t i = 0; i < count; i++) {
        self.colored |= sources[i]->mColors[0] != NULL;
        while (self.uv_sets < GR_MAX_UV_SETS && sources[i]->mTextureCoords[self.uv_sets]) {
            self.uv_sets++;
        }
    }
    self.uvs_at = COLOR_AT + (self.colored ? COLOR_SIZE : 0);
    self.row_size = self.uvs_at + 2 * self.uv_sets;
    // A smooth surface has half as many vertices as triangles, and a little more for its seams.
    gr_reserve(arena, &self.rows, (triangle_count / 2 + triangle_count / 8 + 1) * self.row_size);
    while (self.table_size < triangle_count) {
        self.table_size *= 2;
    }
    self.table = gr_new(arena, slot, self.table_size);
    return self;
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

// What the source lacks is zero, or white.
static void read_row(const welder *self, const struct aiMesh *source, uint32_t vertex, float *row) {
    static const float nothing[3] = {0};
    static const float white[COLOR_SIZE] = {1.0f, 1.0f, 1.0f, 1.0f};
    memcpy(row, &source->mVertices[vertex], sizeof(gr_vec3));
    memcpy(row + NORMAL_AT, source->mNormals ? &source->mNormals[vertex].x : nothing, sizeof(gr_vec3));
    if (self->colored) {
        memcpy(row + COLOR_AT, source->mColors[0] ? &source->mColors[0][vertex].r : white, sizeof white);
    }
    for (size_t set = 0; set < self->uv_sets; set++) {
        const struct aiVector3D *uvs = source->mTextureCoords[set];
        memcpy(row + self->uvs_at + 2 * set, uvs ? &uvs[vertex].x : nothing, sizeof(gr_vec2));
    }
}

static uint32_t hash_row(const welder *self, const float *row) {
    uint64_t mixed = 0;
    for (size_t i = 0; i < self->row_size; i++) {
        uint32_t bits;
        memcpy(&bits, &row[i], sizeof bits);
        mixed = mixed * 0x100000001b3u + bits;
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

// Turns the source's indices into welded ones. A batch asks for all its slots of the table before it reads
// any, so that it waits for memory once.
static void weld_batch(welder *self, const struct aiMesh *source, uint32_t *indices, size_t count) {
    float rows[WELD_BATCH][LONGEST_ROW];
    uint32_t hashes[WELD_BATCH];
    for (size_t i = 0; i < count; i++) {
        read_row(self, source, indices[i], rows[i]);
        hashes[i] = hash_row(self, rows[i]);
        __builtin_prefetch(&self->table[hashes[i] & (self->table_size - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        indices[i] = weld(self, rows[i], hashes[i]);
    }
}

// This and the functions below return what is wrong, or NULL.
static const char *add_faces(welder *self, gr_model_format format, const struct aiMesh *source,
                             gr_mesh *mesh) {
    size_t first = 3 * (size_t)mesh->triangle_count;
    for (const struct aiFace *face = source->mFaces; face < source->mFaces + source->mNumFaces; face++) {
        face_shape shape = shape_of(format, face);
        if (shape.corners > MAX_CORNERS) {
            return "a face with more corners than the limit of 65535; split it";
        }
        for (uint32_t i = 0; i < shape.corners; i++) {
            if (face->mIndices[i] >= source->mNumVertices) {
                return "a vertex index that is out of range; export it again";
            }
        }
        uint32_t *indices = &mesh->indices[3 * (size_t)mesh->triangle_count];
        if (shape.is_polygon) {
            gr_triangulate_polygon(self->arena, (const gr_vec3 *)source->mVertices, face->mIndices,
                                   shape.corners, indices);
        } else if (shape.triangles) {
            memcpy(indices, face->mIndices, shape.corners * sizeof *indices);
        }
        mesh->triangle_count += shape.triangles;
    }
    for (size_t end = 3 * (size_t)mesh->triangle_count; first < end; first += WELD_BATCH) {
        weld_batch(self, source, &mesh->indices[first], GR_MIN(end - first, (size_t)WELD_BATCH));
    }
    return NULL;
}

static const float *field(const welder *self, uint32_t vertex, size_t at) {
    return &self->rows.items[vertex * self->row_size + at];
}

static gr_dvec3 widen(const float *v) { return gr_widen(gr_v3(v[0], v[1], v[2])); }

static const char *copy_positions(gr_arena *arena, const welder *from, const gr_affine *transform,
                                  gr_mesh *mesh) {
    mesh->positions = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 position = gr_narrow(gr_affine_point(transform, widen(field(from, i, 0))));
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

static const char *copy_normals(gr_arena *arena, const welder *from, const gr_affine *transform,
                                bool mirrored, gr_mesh *mesh) {
    gr_affine cofactors = {.x = gr_dcross(transform->y, transform->z),
                           .y = gr_dcross(transform->z, transform->x),
                           .z = gr_dcross(transform->x, transform->y)};
    mesh->normals = gr_new(arena, gr_vec3, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        gr_vec3 normal =
            gr_narrow(gr_dnormalize(gr_affine_turn(&cofactors, widen(field(from, i, NORMAL_AT)))));
        if (!gr_finite3(normal)) {
            return "a normal that is not a finite number; recalculate its normals in the modeller";
        }
        mesh->normals[i] = mirrored ? gr_neg(normal) : normal;
    }
    return NULL;
}

// Collada and FBX name a texture's set in ways that Assimp can only guess at, so a set that the mesh lacks
// means its first.
static const char *copy_uvs(gr_arena *arena, const welder *from, const gr_uv_plan *plan, gr_mesh *mesh) {
    for (uint32_t set = 0; from->uv_sets && set < GR_MAX_UV_SETS; set++) {
        if (!plan->claimed[set] && set >= from->uv_sets) {
            continue;
        }
        gr_uv_change change = plan->claimed[set] ? plan->changes[set] : gr_no_uv_change(set);
        size_t at = from->uvs_at + 2 * (size_t)(change.source < from->uv_sets ? change.source : 0);
        mesh->uvs[set] = gr_new(arena, gr_vec2, mesh->vertex_count);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            gr_vec3 given = {field(from, i, at)[0], field(from, i, at)[1], 1.0f};
            gr_vec2 uv = {gr_dot(change.u, given), 1.0f - gr_dot(change.v, given)};
            if (!gr_finite(uv.x) || !gr_finite(uv.y)) {
                return "a texture coordinate that is not a finite number; unwrap it again";
            }
            mesh->uvs[set][i] = uv;
        }
    }
    return NULL;
}

static uint8_t color_byte(float value) { return (uint8_t)(gr_clamp(value, 0.0f, 1.0f) * 255.0f + 0.5f); }

static const char *copy_colors(gr_arena *arena, const welder *from, gr_mesh *mesh) {
    mesh->colors = from->colored ? gr_new(arena, gr_rgba, mesh->vertex_count) : NULL;
    for (uint32_t i = 0; mesh->colors && i < mesh->vertex_count; i++) {
        const float *color = field(from, i, COLOR_AT);
        if (!gr_finite(color[0] + color[1] + color[2] + color[3])) {
            return "a vertex colour that is not a finite number; mend it in the modeller";
        }
        mesh->colors[i] =
            (gr_rgba){color_byte(color[0]), color_byte(color[1]), color_byte(color[2]), color_byte(color[3])};
    }
    return NULL;
}

static void complete_normals(gr_arena *arena, gr_mesh *mesh) {
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        if (gr_length_squared(mesh->normals[i]) == 0.0f) {
            gr_mesh complete = gr_with_normals(arena, mesh);
            gr_release_mesh(arena, mesh);
            *mesh = complete;
            return;
        }
    }
}

bool gr_import_mesh(gr_importer *importer, const struct aiMesh *const *sources, uint32_t count,
                    const gr_affine *transform, const char *node, gr_mesh *mesh) {
    gr_arena *arena = importer->arena;
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        triangle_count += (uint32_t)gr_count_triangles(importer->source.format, sources[i]);
    }
    const gr_imported_material *material = gr_import_material(importer, sources[0]->mMaterialIndex);
    *mesh = (gr_mesh){.indices = gr_new(arena, uint32_t, 3 * (size_t)triangle_count),
                      .material = material->index};
    welder vertices = start_welder(gr_arena_scratch(arena), sources, count, triangle_count);
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < count; i++) {
        fault = add_faces(&vertices, importer->source.format, sources[i], mesh);
    }
    mesh->vertex_count = vertices.vertex_count;
    bool mirrored = gr_ddot(transform->x, gr_dcross(transform->y, transform->z)) < 0.0;
    fault = fault ? fault : copy_positions(arena, &vertices, transform, mesh);
    fault = fault ? fault : copy_normals(arena, &vertices, transform, mirrored, mesh);
    fault = fault ? fault : copy_uvs(arena, &vertices, &material->uv_plan, mesh);
    fault = fault ? fault : copy_colors(arena, &vertices, mesh);
    gr_arena_destroy(vertices.arena);
    if (fault) {
        return gr_report_error(importer->diagnostics, gr_in_file(importer->source.path), "'%s' has %s", node,
                               fault);
    }
    for (size_t t = 0; mirrored && t < mesh->triangle_count; t++) {
        GR_SWAP(uint32_t, mesh->indices[3 * t + 1], mesh->indices[3 * t + 2]);
    }
    complete_normals(arena, mesh);
    return true;
}
