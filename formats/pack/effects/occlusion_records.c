// How a scene's occlusion is stored. Its arrays are used where they lie.
#include <grouser/occlusion.h>

#include "base/common.h"
#include "formats/pack/effects/records.h"

static const float MODEST_SIZE = 1e9f;

static bool is_sound_cell(const gr_occlusion *baked, const gr_occlusion_cell *cell) {
    return (uint64_t)cell->first_use + cell->use_count <= baked->use_count &&
           (uint64_t)cell->first_crest + cell->crest_count <= baked->crest_count;
}

static bool is_sound_crest(const gr_crest *crest) {
    return crest->last_sector < GR_SIGHT_SECTORS && crest->distance >= 1.0f &&
           crest->distance + fabsf(crest->top) < MODEST_SIZE;
}

static bool is_sound_box(gr_map_rectangle f, float bottom, float top) {
    return gr_length2(f.center) + gr_length2(f.half) + fabsf(bottom) + fabsf(top) < MODEST_SIZE &&
           gr_min(f.half.x, f.half.y) > 0.0f && fabsf(gr_length2(f.axis) - 1.0f) < 1e-4f;
}

static bool is_sound_prism(const gr_occlusion *baked, const gr_prism *prism) {
    return is_sound_box(prism->footprint, prism->bottom, prism->top) && gr_finite(prism->grounded_within) &&
           gr_finite(prism->lowest_eye) && prism->occluder < baked->occluder_count &&
           prism->hole_count <= GR_MAX_OCCLUDER_HOLES &&
           (uint64_t)prism->first_hole + prism->hole_count <= baked->hole_count;
}

static bool is_sound_occluder(const gr_occlusion *baked, const gr_occluder *occluder) {
    gr_vec3 size = gr_aabb_size(occluder->bounds);
    float lengths = gr_length(occluder->bounds.min) + gr_length(size) + gr_length2(occluder->corner) +
                    gr_length2(occluder->along) + gr_length2(occluder->across);
    return lengths < MODEST_SIZE && gr_smallest(size) >= 0.0f &&
           GR_MAX(occluder->columns, occluder->rows) <= UINT8_MAX &&
           occluder->first_span + (uint64_t)occluder->columns * occluder->rows <= baked->span_count;
}

static gr_status finish(void *object, gr_error *error) {
    const gr_occlusion *baked = object;
    bool sound = (uint64_t)baked->columns * baked->rows <= GR_MAX_OCCLUSION_CELLS &&
                 baked->sheet < (int64_t)baked->occluder_count;
    for (uint32_t i = 0; sound && i < baked->columns * baked->rows; i++) {
        sound = is_sound_cell(baked, &baked->cells[i]);
    }
    for (uint32_t i = 0; sound && i < baked->use_count; i++) {
        sound = baked->uses[i] < baked->prism_count;
    }
    for (uint32_t i = 0; sound && i < baked->crest_count; i++) {
        sound = is_sound_crest(&baked->crests[i]);
    }
    for (uint32_t i = 0; sound && i < baked->prism_count; i++) {
        sound = is_sound_prism(baked, &baked->prisms[i]);
    }
    for (uint32_t i = 0; sound && i < baked->hole_count; i++) {
        sound = is_sound_box(baked->holes[i].footprint, baked->holes[i].bottom, baked->holes[i].top);
    }
    for (uint32_t i = 0; sound && i < baked->occluder_count; i++) {
        sound = is_sound_occluder(baked, &baked->occluders[i]);
    }
    return sound ? GR_OK
                 : gr_fail(error, GR_ERROR_INPUT,
                           "its cells, crests, prisms, holes or occluders are out of range");
}

static const gr_field rows[] = {
    {MODEST(gr_occlusion, corner)},
    {INTEGER(gr_occlusion, columns, 0, GR_MAX_OCCLUSION_CELLS)},
    {INTEGER(gr_occlusion, rows, 0, GR_MAX_OCCLUSION_CELLS)},
    {INTEGER(gr_occlusion, ground, GR_NONE, INT32_MAX)},
    {INTEGER(gr_occlusion, sheet, GR_NONE, INT32_MAX)},
    {INTEGER(gr_occlusion, use_count, 0, INT32_MAX)},
    {INTEGER(gr_occlusion, crest_count, 0, INT32_MAX)},
    {INTEGER(gr_occlusion, prism_count, 0, INT32_MAX)},
    {INTEGER(gr_occlusion, hole_count, 0, INT32_MAX)},
    {INTEGER(gr_occlusion, occluder_count, 0, INT32_MAX)},
    {INTEGER(gr_occlusion, span_count, 0, INT32_MAX)},
    {BLOCK(gr_occlusion, cells, columns), .rows_offset = offsetof(gr_occlusion, rows)},
    {BLOCK(gr_occlusion, uses, use_count)},
    {BLOCK(gr_occlusion, crests, crest_count)},
    {BLOCK(gr_occlusion, prisms, prism_count)},
    {BLOCK(gr_occlusion, holes, hole_count)},
    {BLOCK(gr_occlusion, occluders, occluder_count)},
    {BLOCK(gr_occlusion, spans, span_count)},
};
const gr_record gr_occlusion_record = {RECORD_OF(gr_occlusion, rows), .finish = finish};
