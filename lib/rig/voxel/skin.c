// Makes the skin afresh, since one of the artist's faces may cover both belt and hull. Where two owners
// touch, each gets the face that it lacked. Like faces merge into tiles, and a tile has a vertex wherever
// another has a corner on its edge, so that the skin has no cracks.
#include "rig/voxel/voxel.h"

// The rig file's own marks for wheels are lower, and those for tyres higher.
enum { FIRST_WHEEL_MARK = GR_MARK_TYRE / 2 };

typedef struct tile {
    gr_layer layer;
    int32_t from[2], to[2]; // along the two axes that follow the layer's
    const gr_shade *shade;
    uint8_t owner;
} tile;

typedef GR_ARRAY(tile) tiles;

typedef struct skinner {
    gr_arena *arena, *scratch;
    const gr_lattice *lattice;
    tiles *lots;               // of each part
    bool *corners;             // whether a tile has one at the lowest corner of each voxel
    uint16_t usual[GR_OWNERS]; // the commonest shade of each, for its buried voxels
    GR_ARRAY(gr_vec3) points;
    GR_ARRAY(gr_soup_triangle) triangles;
} skinner;

// The shade of a voxel's face once the owners are apart, plus one; or 0.
static uint16_t face_of(const skinner *s, const gr_voxel *voxel, int way) {
    if (!voxel->solid) {
        return 0;
    }
    const gr_voxel *next = voxel + (way % 2 ? 1 : -1) * (ptrdiff_t)s->lattice->strides[way / 2];
    if (!next->solid || voxel->owner == next->owner) {
        return next->solid && voxel->owner != GR_OF_BODY ? 0 : voxel->faces[way];
    }
    uint16_t own = gr_shade_of(voxel);
    uint16_t usual = s->usual[voxel->owner == GR_OF_BODY ? next->owner : voxel->owner];
    return own ? own : usual ? usual : s->usual[GR_OF_BELT];
}

// The layer of voxels whose lowest corners lie in the plane of some faces.
static gr_layer plane_of(gr_layer layer) { return (gr_layer){layer.way, layer.level + layer.way % 2}; }

static void add_tile(const skinner *s, tile made) {
    for (int i = 0; i < 4; i++) {
        s->corners[gr_place_in_layer(s->lattice, plane_of(made.layer), i % 2 ? made.to[0] : made.from[0],
                                     i / 2 ? made.to[1] : made.from[1])] = true;
    }
    gr_push(s->scratch, &s->lots[made.shade->part], made);
}

static bool is_row_of(const uint32_t *kinds, int32_t count, uint32_t kind) {
    while (count > 0 && kinds[count - 1] == kind) {
        count--;
    }
    return count == 0;
}

// `kinds` has room for the layer. A kind of face is its shade and its owner, or 0.
static void tile_layer(const skinner *s, gr_layer layer, uint32_t *kinds) {
    const gr_lattice *lattice = s->lattice;
    int32_t columns = lattice->sizes[(layer.way / 2 + 1) % 3];
    int32_t count = columns * lattice->sizes[(layer.way / 2 + 2) % 3];
    for (int32_t i = 0; i < count; i++) {
        const gr_voxel *voxel = &lattice->voxels[gr_place_in_layer(lattice, layer, i % columns, i / columns)];
        uint32_t shade = face_of(s, voxel, layer.way);
        kinds[i] = shade ? shade * GR_OWNERS + voxel->owner : 0;
    }
    for (int32_t i = 0; i < count; i++) {
        uint32_t kind = kinds[i];
        if (kind == 0) {
            continue;
        }
        int32_t width = 1;
        while (kinds[i + width] == kind) {
            width++;
        }
        int32_t height = 0;
        for (uint32_t *row = &kinds[i]; is_row_of(row, width, kind); row += columns, height++) {
            memset(row, 0, (size_t)width * sizeof *row);
        }
        add_tile(s, (tile){layer,
                           {i % columns, i / columns},
                           {i % columns + width, i / columns + height},
                           &lattice->shades.items[kind / GR_OWNERS - 1],
                           (uint8_t)(kind % GR_OWNERS)});
    }
}

static void find_usual_shades(skinner *s) {
    size_t shades = s->lattice->shades.count + 1;
    uint32_t *counts = gr_new(s->scratch, uint32_t, GR_OWNERS * shades);
    for (int32_t i = 0; i < gr_lattice_size(s->lattice); i++) {
        const gr_voxel *voxel = &s->lattice->voxels[i];
        uint16_t shade = gr_shade_of(voxel);
        uint32_t *own = &counts[voxel->owner * shades];
        if (shade && ++own[shade] > own[s->usual[voxel->owner]]) {
            s->usual[voxel->owner] = shade;
        }
    }
}

static void add_point(skinner *s, const tile *t, float u, float v) {
    gr_layer layer = t->layer;
    float at[3];
    at[layer.way / 2] = (float)plane_of(layer).level;
    at[(layer.way / 2 + 1) % 3] = u;
    at[(layer.way / 2 + 2) % 3] = v;
    gr_vec3 point = gr_v3(at[0], at[1], at[2]);
    if (t->owner >= GR_OF_WHEEL) {
        gr_voxel_wheel wheel = s->lattice->wheels.items[t->owner - GR_OF_WHEEL];
        point = gr_add(wheel.center, gr_mul(gr_sub(point, wheel.center), wheel.scale));
    }
    gr_push(s->scratch, &s->points, gr_add_scaled(s->lattice->origin, point, s->lattice->grain));
}

static uint32_t mark_of(const tile *t) {
    if (t->shade->mark != GR_MARK_NONE) {
        return t->shade->mark;
    }
    return t->owner == GR_OF_BODY   ? GR_MARK_BODY
           : t->owner == GR_OF_BELT ? GR_MARK_TRACK
                                    : FIRST_WHEEL_MARK + (uint32_t)t->owner;
}

// A fan, from its middle if it has more than four vertices.
static void add_triangles(skinner *s, const tile *t, uint32_t part) {
    uint32_t first = s->points.count;
    int32_t at[2] = {t->from[0], t->from[1]};
    for (int side = 0; side < 4; side++) {
        for (int32_t end = side < 2 ? t->to[side] : t->from[side - 2]; at[side % 2] != end;
             at[side % 2] += side < 2 ? 1 : -1) {
            if (s->corners[gr_place_in_layer(s->lattice, plane_of(t->layer), at[0], at[1])]) {
                add_point(s, t, (float)at[0], (float)at[1]);
            }
        }
    }
    uint32_t count = s->points.count - first;
    bool plain = count == 4;
    if (!plain) {
        add_point(s, t, 0.5f * (float)(t->from[0] + t->to[0]), 0.5f * (float)(t->from[1] + t->to[1]));
    }
    for (uint32_t i = 0; i < (plain ? 2 : count); i++) {
        uint32_t edge[2] = {first + i, first + (i + 1) % count};
        int ahead = t->layer.way % 2;
        gr_push(
            s->scratch, &s->triangles,
            (gr_soup_triangle){{s->points.count - 1, edge[!ahead], edge[ahead]}, part, .mark = mark_of(t)});
    }
}

static void paint_vertex(gr_mesh *mesh, uint32_t vertex, const tile *t) {
    gr_spot spot = t->shade->spot;
    float normal[3] = {0.0f};
    normal[t->layer.way / 2] = t->layer.way % 2 ? 1.0f : -1.0f;
    mesh->normals[vertex] = gr_v3(normal[0], normal[1], normal[2]);
    if (mesh->colors) {
        mesh->colors[vertex] = spot.mesh->colors[spot.mesh->indices[3 * (size_t)spot.triangle]];
    }
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        if (mesh->uvs[set]) {
            mesh->uvs[set][vertex] = gr_spot_uv(spot, set);
        }
    }
}

// Adds a part's tiles to the soup. Their mesh is in model space, with the attributes of the part's own.
static gr_mesh add_lot(skinner *s, uint32_t lot, uint32_t part) {
    const tile *items = s->lots[lot].items;
    uint32_t first_point = s->points.count;
    uint32_t first_triangle = s->triangles.count;
    uint32_t *ends = gr_new(s->scratch, uint32_t, s->lots[lot].count);
    for (uint32_t i = 0; i < s->lots[lot].count; i++) {
        add_triangles(s, &items[i], part);
        ends[i] = s->points.count - first_point;
    }
    const gr_mesh *like = items[0].shade->spot.mesh;
    gr_mesh mesh = {.vertex_count = s->points.count - first_point,
                    .triangle_count = s->triangles.count - first_triangle,
                    .material = like->material};
    mesh.positions = gr_copy(s->arena, gr_vec3, s->points.items + first_point, mesh.vertex_count);
    mesh.normals = gr_new(s->arena, gr_vec3, mesh.vertex_count);
    mesh.colors = like->colors ? gr_new(s->arena, gr_rgba, mesh.vertex_count) : NULL;
    for (uint32_t set = 0; set < GR_MAX_UV_SETS; set++) {
        mesh.uvs[set] = like->uvs[set] ? gr_new(s->arena, gr_vec2, mesh.vertex_count) : NULL;
    }
    for (uint32_t vertex = 0, i = 0; vertex < mesh.vertex_count; vertex++) {
        i += vertex == ends[i];
        paint_vertex(&mesh, vertex, &items[i]);
    }
    mesh.indices = gr_new(s->arena, uint32_t, (size_t)3 * mesh.triangle_count);
    for (uint32_t i = 0; i < 3 * mesh.triangle_count; i++) {
        gr_soup_triangle *triangle = &s->triangles.items[first_triangle + i / 3];
        triangle->index = i / 3;
        mesh.indices[i] = triangle->corners[i % 3] - first_point;
    }
    return mesh;
}

static void replace_parts(skinner *s, gr_model *model, gr_soup *soup) {
    for (uint32_t i = 0; i < soup->point_count; i++) {
        gr_push(s->scratch, &s->points, soup->points[i]);
    }
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        if (!s->lattice->parts[soup->triangles[i].part]) {
            gr_push(s->scratch, &s->triangles, soup->triangles[i]);
        }
    }
    gr_lod level = model->lods[0];
    uint32_t lot_count = level.part_count;
    gr_mesh *meshes = gr_new(s->arena, gr_mesh, model->mesh_count + lot_count);
    model->meshes = memcpy(meshes, model->meshes, model->mesh_count * sizeof *meshes);
    gr_part *parts = gr_new(s->arena, gr_part, (size_t)2 * lot_count);
    level.parts = memcpy(parts, level.parts, lot_count * sizeof *parts);
    for (uint32_t i = 0; i < lot_count; i++) {
        if (s->lots[i].count > 0) {
            gr_part part = parts[i];
            part.mesh = model->mesh_count++;
            part.transform = gr_transform_identity();
            meshes[part.mesh] = add_lot(s, i, level.part_count);
            parts[level.part_count++] = part;
        }
    }
    model->lods = gr_copy(s->arena, gr_lod, &level, 1);
    *soup = (gr_soup){s->points.items,    s->triangles.items, s->points.count,
                      s->triangles.count, soup->center,       soup->size};
}

static void unmark_wheel(uint32_t *mark) {
    *mark = *mark >= FIRST_WHEEL_MARK && *mark < GR_MARK_TYRE ? GR_MARK_NONE : *mark;
}

gr_pieces gr_skin_voxels(gr_arena *arena, gr_arena *scratch, const gr_lattice *lattice, gr_model *model,
                         gr_soup *soup) {
    size_t count = (size_t)gr_lattice_size(lattice);
    skinner s = {arena,
                 scratch,
                 lattice,
                 gr_new(scratch, tiles, model->lods[0].part_count),
                 gr_new(scratch, bool, count),
                 .usual = {0}};
    find_usual_shades(&s);
    for (int way = 0; way < GR_WAYS; way++) {
        int32_t levels = lattice->sizes[way / 2];
        uint32_t *kinds = gr_new(scratch, uint32_t, count / (size_t)levels);
        for (int32_t level = 1; level + 1 < levels; level++) {
            tile_layer(&s, (gr_layer){way, level}, kinds);
        }
    }
    replace_parts(&s, model, soup);
    gr_pieces pieces = gr_find_pieces(scratch, soup);
    for (uint32_t i = 0; i < pieces.count; i++) {
        unmark_wheel(&pieces.items[i].mark);
    }
    for (uint32_t i = 0; i < soup->triangle_count; i++) {
        unmark_wheel(&soup->triangles[i].mark);
    }
    return pieces;
}
