// Decides where a layer's plants stand.
//
// A chunk's seeds follow Roberts's R2 sequence (2018), of which every beginning is evenly spread. Each is
// then moved at random by up to about the gap between those so far, which hides the sequence's lattice.
#include "effects/foliage/foliage.h"

#include "base/random.h"

// The sequence's two steps, in 32-bit fractions of a chunk.
static const uint32_t STEP_X = 0xc13fa9a9u, STEP_Z = 0x91e10da5u;
static const float JITTER = 0.4f;

// Shades come in patches, of so many times the gap between plants.
static const float PATCH_GAPS = 9.0f;

// Metres above the ground at which walls are looked for.
static const float BELOW_WINDOWS = 0.5f;

typedef struct ground {
    float height;
    gr_vec3 normal;
} ground;

// Of a grid with so many points along a side, the cell that a share of that side is in, and how far across.
static uint32_t find_cell(float share, uint32_t points, float *across) {
    float place = share * (float)(points - 1);
    uint32_t cell = GR_MIN((uint32_t)place, points > 1 ? points - 2 : 0);
    *across = place - (float)cell;
    return cell;
}

// On the collider's own triangle.
static ground ground_at(const gr_heightfield *field, gr_vec2 share) {
    gr_vec2 in;
    size_t column = find_cell(share.x, field->columns, &in.x);
    const uint16_t *near =
        &field->heights[(size_t)find_cell(share.y, field->rows, &in.y) * field->columns + column];
    const uint16_t *far = near + field->columns;
    bool first = in.x + in.y <= 1.0f;
    gr_vec2 rise = first ? gr_v2((float)(near[1] - near[0]), (float)(far[0] - near[0]))
                         : gr_v2((float)(far[1] - far[0]), (float)(far[1] - near[1]));
    float level = (float)near[1] + rise.x * (in.x - 1.0f) + rise.y * in.y;
    gr_vec3 scale = field->scale;
    return (ground){level * scale.y,
                    gr_normalize(gr_v3(-rise.x * scale.y / scale.x, 1.0f, -rise.y * scale.y / scale.z))};
}

static float density_at(const gr_foliage_layer *layer, gr_vec2 share) {
    if (!layer->map) {
        return 1.0f;
    }
    gr_vec2 in;
    size_t column = find_cell(share.x, layer->map_columns, &in.x);
    const uint8_t *near =
        &layer->map[(size_t)find_cell(share.y, layer->map_rows, &in.y) * layer->map_columns + column];
    const uint8_t *far = layer->map_rows > 1 ? near + layer->map_columns : near;
    size_t next = layer->map_columns > 1;
    return gr_lerp(gr_lerp(near[0], near[next], in.x), gr_lerp(far[0], far[next], in.x), in.y) /
           GR_DENSITY_MAP_FULL;
}

static uint64_t hash_cell(uint32_t seed, int32_t column, int32_t row) {
    return gr_mix_bits(gr_mix_bits((uint64_t)(uint32_t)column << 32 | (uint32_t)row) + seed);
}

// Value noise, from -1 to 1.
static float patchiness(uint32_t seed, gr_vec2 point) {
    gr_vec2 cell = gr_v2(floorf(point.x), floorf(point.y));
    float corners[4];
    for (int i = 0; i < 4; i++) {
        gr_random random = {hash_cell(~seed, (int32_t)cell.x + i % 2, (int32_t)cell.y + i / 2)};
        corners[i] = gr_random_between(&random, -1.0f, 1.0f);
    }
    gr_vec2 in = gr_sub2(point, cell);
    return gr_lerp(gr_lerp(corners[0], corners[1], in.x), gr_lerp(corners[2], corners[3], in.x), in.y);
}

// The share of plants that remain falls as the square of the distance, from all at `thin_from` to none at
// `distance`. So each doubling of the distance costs about the same number.
static float reach_of(const gr_foliage_layer *layer, float rank) {
    float ratio = layer->thin_from / layer->distance;
    return layer->thin_from / sqrtf(gr_lerp(ratio * ratio, 1.0f, rank));
}

// From 0 to 1 across the chunk. Sums wrap, so seeds that leave by one side come in by the other.
static float scatter(uint32_t start, uint32_t step, uint32_t number, gr_random *random) {
    float jitter = gr_random_between(random, -JITTER, JITTER) / sqrtf((float)(number + 1));
    return (float)((start + step * number + (uint32_t)(int32_t)(jitter * 0x1p32f)) >> 8) * 0x1p-24f;
}

static bool has_room(const gr_plot *plot, const gr_obstacles *obstacles, const gr_seedling *plant) {
    const float least = 0.01f;
    float half_width = gr_max(plot->layer->clearance, least);
    float half_height = gr_max(0.5f * plant->size * plot->model->aabb.max.y, least);
    gr_vec3 middle = gr_add(plant->position, gr_v3(0.0f, half_height + least, 0.0f));
    gr_vec3 low = gr_add(plant->position, gr_v3(0.0f, gr_min(half_height, BELOW_WINDOWS), 0.0f));
    return !gr_is_indoors(obstacles, gr_transform_point(plot->start, low)) &&
           !gr_is_obstructed(obstacles, (gr_obb){gr_transform_point(plot->start, middle),
                                                 {half_width, half_height, half_width},
                                                 plot->start.rotation});
}

// False if nothing grows from it.
static bool sprout(const gr_plot *plot, const gr_foliage_chunk *chunk, uint32_t number, gr_seedling *plant) {
    const gr_foliage_layer *layer = plot->layer;
    const gr_heightfield *field = plot->field;
    uint64_t bits = hash_cell(layer->seed, chunk->column, chunk->row);
    gr_random random = {gr_mix_bits(bits + number)};
    float x = plot->side * ((float)chunk->column + scatter((uint32_t)bits, STEP_X, number, &random));
    float z = plot->side * ((float)chunk->row + scatter((uint32_t)(bits >> 32), STEP_Z, number, &random));
    gr_vec2 share = gr_v2(0.5f + x / (field->scale.x * (float)(field->columns - 1)),
                          0.5f + z / (field->scale.z * (float)(field->rows - 1)));
    if (!(share.x >= 0.0f && share.x <= 1.0f && share.y >= 0.0f && share.y <= 1.0f) ||
        gr_random_between(&random, 0.0f, 1.0f) >= density_at(layer, share)) {
        return false;
    }
    ground soil = ground_at(field, share);
    float slope = gr_atan2(gr_length2(gr_v2(soil.normal.x, soil.normal.z)), soil.normal.y);
    if (slope < layer->slope.x || slope > layer->slope.y || soil.height < layer->height.x ||
        soil.height > layer->height.y) {
        return false;
    }
    gr_vec3 up = gr_v3(0.0f, 1.0f, 0.0f);
    gr_quat turn = gr_quat_from_axis_angle(up, gr_random_between(&random, -GR_PI, GR_PI));
    float patch = patchiness(layer->seed, gr_scale2(gr_v2(x, z), sqrtf(layer->density) / PATCH_GAPS));
    plant->position = gr_v3(x, soil.height, z);
    plant->rotation =
        gr_quat_mul(gr_quat_between(up, gr_normalize(gr_lerp3(up, soil.normal, layer->tilt))), turn);
    plant->size = gr_random_between(&random, layer->size.x, layer->size.y);
    plant->shade = 1.0f + layer->variation * 0.5f * (patch + gr_random_between(&random, -1.0f, 1.0f));
    plant->reach = reach_of(layer, ((float)number + gr_random_between(&random, 0.0f, 1.0f)) / GR_CHUNK_SEEDS);
    return true;
}

bool gr_sow_chunk(const gr_allocator *allocator, const gr_plot *plot, const gr_obstacles *obstacles,
                  float distance, gr_foliage_chunk *chunk) {
    for (; chunk->sown < GR_CHUNK_SEEDS &&
           reach_of(plot->layer, (float)chunk->sown / GR_CHUNK_SEEDS) > distance;
         chunk->sown++) {
        gr_seedling plant;
        if (sprout(plot, chunk, chunk->sown, &plant) && has_room(plot, obstacles, &plant) &&
            !gr_array_push(allocator, &chunk->plants, plant)) {
            return false;
        }
    }
    return true;
}
