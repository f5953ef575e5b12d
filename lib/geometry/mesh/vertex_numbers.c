// meshoptimizer can do this too, but its hash clusters on numbers that were rounded to a grid, as ours are.
#include "geometry/mesh/vertex_numbers.h"

#include "base/random.h"

// A large table is seldom in the cache, so a slot is asked for this many indices before it is needed.
enum { LOOKAHEAD = 64 };

typedef struct slot {
    uint32_t hash, vertex; // counted from 1
} slot;

static const uint8_t *item_of(gr_vertex_stream stream, uint32_t vertex) {
    return (const uint8_t *)stream.items + vertex * stream.words * sizeof(uint32_t);
}

static uint32_t hash_vertex(const gr_vertex_stream *streams, size_t stream_count, uint32_t vertex) {
    uint64_t mixed = 0;
    for (size_t s = 0; s < stream_count; s++) {
        for (size_t i = 0; i < streams[s].words; i++) {
            uint32_t bits;
            memcpy(&bits, item_of(streams[s], vertex) + i * sizeof bits, sizeof bits);
            mixed = mixed * 0x100000001b3u + bits;
        }
    }
    return (uint32_t)gr_mix_bits(mixed);
}

static bool are_same(const gr_vertex_stream *streams, size_t stream_count, uint32_t a, uint32_t b) {
    for (size_t s = 0; s < stream_count; s++) {
        if (memcmp(item_of(streams[s], a), item_of(streams[s], b), streams[s].words * sizeof(uint32_t)) !=
            0) {
            return false;
        }
    }
    return true;
}

gr_vertex_numbers gr_number_vertices(gr_arena *arena, const gr_vertex_stream *streams, size_t stream_count,
                                     uint32_t vertex_count, const uint32_t *indices, size_t index_count) {
    gr_vertex_numbers numbers = {.of = gr_new(arena, uint32_t, vertex_count)};
    uint32_t *hashes = gr_new(arena, uint32_t, vertex_count);
    for (uint32_t i = 0; i < vertex_count; i++) {
        numbers.of[i] = UINT32_MAX;
        hashes[i] = hash_vertex(streams, stream_count, i);
    }
    size_t mask = 15;
    while (mask < (size_t)vertex_count + vertex_count / 2) {
        mask = 2 * mask + 1;
    }
    slot *table = gr_new(arena, slot, mask + 1);
    for (size_t i = 0; i < index_count; i++) {
        __builtin_prefetch(&table[hashes[indices[GR_MIN(i + LOOKAHEAD, index_count - 1)]] & mask]);
        uint32_t vertex = indices[i];
        if (numbers.of[vertex] != UINT32_MAX) {
            continue;
        }
        size_t place = hashes[vertex] & mask;
        while (table[place].vertex && !(table[place].hash == hashes[vertex] &&
                                        are_same(streams, stream_count, table[place].vertex - 1, vertex))) {
            place = (place + 1) & mask;
        }
        numbers.of[vertex] = table[place].vertex ? numbers.of[table[place].vertex - 1] : numbers.count++;
        table[place] = (slot){hashes[vertex], vertex + 1};
    }
    gr_arena_release(arena, table, mask + 1, sizeof *table);
    gr_arena_release(arena, hashes, vertex_count, sizeof *hashes);
    return numbers;
}
