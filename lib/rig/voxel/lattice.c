#include "rig/voxel/voxel.h"

#include "base/polygon.h"

enum { MAX_VOXELS = 1 << 21, MAX_SHADES = 1024 };

static const float FLAT = 1e-5f;       // of the model's size
static const float MOTTLED = 0.04f;    // a difference of colour within a face
static const float OFF_LATTICE = 0.1f; // of a voxel

static gr_vec3 in_voxels(const gr_lattice *lattice, gr_vec3 point) {
    return gr_scale(gr_sub(point, lattice->origin), 1.0f / lattice->grain);
}

static gr_vec3 rounded(gr_vec3 point) { return gr_v3(roundf(point.x), roundf(point.y), roundf(point.z)); }

// Starts with the parts whose faces are all square to an axis. The grain is the shortest step in the largest
// part and the others of its node.
static bool find_grain(gr_arena *arena, const gr_model *model, const gr_soup *soup, gr_lattice *lattice) {
    uint32_t part_count = model->lods[0].part_count;
    const gr_part *parts = model->lods[0].parts;
    uint32_t *counts = gr_new(arena, uint32_t, part_count);
    uint32_t largest = 0;
    for (uint32_t i = 0; i < part_count; i++) {
        lattice->parts[i] = model->meshes[parts[i].mesh].binding_count == 0;
    }
    for (const gr_soup_triangle *t = soup->triangles; t < soup->triangles + soup->triangle_count; t++) {
        lattice->parts[t->part] =
            lattice->parts[t->part] &&
            gr_smallest(gr_aabb_size(gr_soup_triangle_box(soup, t))) <= FLAT * soup->size;
        largest = ++counts[t->part] > counts[largest] ? t->part : largest;
    }
    if (!lattice->parts[largest]) {
        return false;
    }
    float step = FLT_MAX;
    gr_aabb whole = gr_aabb_empty();
    for (const gr_soup_triangle *t = soup->triangles; t < soup->triangles + soup->triangle_count; t++) {
        gr_aabb box = gr_soup_triangle_box(soup, t);
        bool counts_too = lattice->parts[t->part] && parts[t->part].node == parts[largest].node;
        for (int axis = 0; axis < 3 && counts_too; axis++) {
            float extent = gr_component(gr_aabb_size(box), axis);
            step = extent > FLAT * soup->size ? gr_min(step, extent) : step;
            whole = gr_aabb_union(whole, box);
        }
    }
    if (step == FLT_MAX) {
        return false;
    }
    float longest = gr_largest(gr_aabb_size(whole));
    lattice->origin = whole.min;
    lattice->grain = longest / roundf(longest / step);
    return true;
}

// Drops the parts that are off the lattice, and makes room for the others.
static bool make_room(gr_arena *arena, const gr_soup *soup, gr_lattice *lattice) {
    for (uint32_t i = 0; i < 3 * soup->triangle_count; i++) {
        gr_vec3 point = in_voxels(lattice, soup->points[soup->triangles[i / 3].corners[i % 3]]);
        lattice->parts[soup->triangles[i / 3].part] &=
            gr_largest(gr_abs(gr_sub(point, rounded(point)))) <= OFF_LATTICE;
    }
    gr_aabb box = gr_aabb_empty();
    for (const gr_soup_triangle *t = soup->triangles; t < soup->triangles + soup->triangle_count; t++) {
        box = lattice->parts[t->part] ? gr_aabb_union(box, gr_soup_triangle_box(soup, t)) : box;
    }
    box = gr_aabb_grow(box, lattice->grain);
    lattice->origin = box.min;
    gr_vec3 size = rounded(in_voxels(lattice, box.max));
    if (!(gr_smallest(size) > 2.0f && size.x * size.y * size.z <= MAX_VOXELS)) {
        return false;
    }
    int32_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        lattice->strides[axis] = count;
        lattice->sizes[axis] = (int32_t)gr_component(size, axis);
        count *= lattice->sizes[axis];
    }
    lattice->voxels = gr_new(arena, gr_voxel, (size_t)count);
    return true;
}

static gr_layer layer_of(const gr_vec3 at[3]) {
    gr_vec3 area = gr_triangle_area(at);
    int axis = area.x != 0.0f ? 0 : area.y != 0.0f ? 1 : 2;
    int ahead = gr_component(area, axis) > 0.0f;
    return (gr_layer){2 * axis + ahead, (int32_t)gr_component(at[0], axis) - ahead};
}

// Its number plus one, or 0 if there are too many.
static uint16_t add_shade(gr_arena *arena, gr_lattice *lattice, gr_shade shade) {
    for (uint32_t i = lattice->shades.count; i > 0; i--) {
        const gr_shade *known = &lattice->shades.items[i - 1];
        if (known->part == shade.part && known->mark == shade.mark &&
            gr_color_difference(known->color, shade.color) < 0.5f / 255) {
            return (uint16_t)i;
        }
    }
    gr_push(arena, &lattice->shades, shade);
    return lattice->shades.count <= MAX_SHADES ? (uint16_t)lattice->shades.count : 0;
}

// The place in a triangle whose corners are at `us` and `vs`.
static gr_vec3 weights_at(gr_vec3 us, gr_vec3 vs, float u, float v) {
    gr_vec3 areas = gr_cross(gr_sub(us, gr_splat(u)), gr_sub(vs, gr_splat(v)));
    return gr_scale(areas, 1.0f / (areas.x + areas.y + areas.z));
}

static gr_vec3 components_of(const gr_vec3 at[3], int axis) {
    return gr_v3(gr_component(at[0], axis), gr_component(at[1], axis), gr_component(at[2], axis));
}

// Each face of a voxel takes the colour at its middle, and must have no other.
static bool paint_faces(gr_arena *arena, const gr_model *model, const gr_soup *soup,
                        const gr_soup_triangle *triangle, gr_paint_source paint, gr_lattice *lattice) {
    gr_vec3 at[3];
    for (int i = 0; i < 3; i++) {
        at[i] = rounded(in_voxels(lattice, soup->points[triangle->corners[i]]));
    }
    if (gr_length_squared(gr_triangle_area(at)) == 0.0f) {
        return true;
    }
    gr_layer layer = layer_of(at);
    gr_vec3 us = components_of(at, (layer.way / 2 + 1) % 3);
    gr_vec3 vs = components_of(at, (layer.way / 2 + 2) % 3);
    const gr_mesh *mesh = &model->meshes[model->lods[0].parts[triangle->part].mesh];
    for (int32_t u = (int32_t)gr_smallest(us); u < (int32_t)gr_largest(us); u++) {
        for (int32_t v = (int32_t)gr_smallest(vs); v < (int32_t)gr_largest(vs); v++) {
            gr_spot spot = {mesh, triangle->index, weights_at(us, vs, (float)u + 0.5f, (float)v + 0.5f)};
            uint16_t *face = &lattice->voxels[gr_place_in_layer(lattice, layer, u, v)].faces[layer.way];
            if (*face != 0 || gr_smallest(spot.weights) < 0.0f) {
                continue;
            }
            gr_shade shade = {triangle->part, triangle->mark, spot, gr_spot_color(spot, paint)};
            *face = add_shade(arena, lattice, shade);
            spot.weights = weights_at(us, vs, (float)u + 0.25f, (float)v + 0.75f);
            if (*face == 0 || gr_color_difference(shade.color, gr_spot_color(spot, paint)) > MOTTLED) {
                return false;
            }
        }
    }
    return true;
}

// Along X, the solid runs from a face that looks back to one that looks ahead.
static void fill(gr_lattice *lattice) {
    for (int32_t row = 0; row < lattice->sizes[1] * lattice->sizes[2]; row++) {
        gr_voxel *voxels = &lattice->voxels[(size_t)row * (size_t)lattice->sizes[0]];
        int depth = 0;
        for (int32_t x = 1; x + 1 < lattice->sizes[0]; x++) {
            depth += voxels[x].faces[0] != 0;
            voxels[x].solid = depth > 0 || gr_shade_of(&voxels[x]);
            depth -= depth > 0 && voxels[x].faces[1];
        }
    }
}

bool gr_read_lattice(gr_arena *arena, const gr_model *model, const gr_soup *soup, gr_paint_source paint,
                     gr_lattice *lattice) {
    *lattice = (gr_lattice){.parts = gr_new(arena, bool, model->lods[0].part_count)};
    if (soup->triangle_count == 0 || !find_grain(arena, model, soup, lattice) ||
        !make_room(arena, soup, lattice)) {
        return false;
    }
    for (const gr_soup_triangle *t = soup->triangles; t < soup->triangles + soup->triangle_count; t++) {
        if (lattice->parts[t->part] && !paint_faces(arena, model, soup, t, paint, lattice)) {
            return false;
        }
    }
    fill(lattice);
    return true;
}
