// Stores pairs and their contacts. A hash table with linear probing says which pairs exist.
#include "physics/contacts/pairs.h"

#include "physics/solver/solver.h"

// No body pairs with itself, so no key is zero.
enum { EMPTY_KEY = 0, FIRST_TABLE_CAPACITY = 64, MAX_PAIRS = 1 << 28 };

static uint32_t home_slot(const struct gr_pair_table *table, uint64_t key) {
    return (uint32_t)((key ^ key >> 29) * 0x9e3779b97f4a7c15u >> 32) & (table->capacity - 1);
}

// Where the key is, or else where it would go.
static uint32_t find_slot(const struct gr_pair_table *table, uint64_t key) {
    uint32_t slot = home_slot(table, key);
    while (table->keys[slot] != key && table->keys[slot] != EMPTY_KEY) {
        slot = (slot + 1) & (table->capacity - 1);
    }
    return slot;
}

bool gr_pair_exists(const gr_physics *physics, uint64_t key) {
    const struct gr_pair_table *table = &physics->pair_table;
    return table->capacity && table->keys[find_slot(table, key)] == key;
}

void gr_prefetch_pair_key(const gr_physics *physics, uint64_t key) {
    if (physics->pair_table.capacity) {
        __builtin_prefetch(&physics->pair_table.keys[home_slot(&physics->pair_table, key)]);
    }
}

// Keys that had to go past the gap move back into it, so that no search stops short of them.
static void remove_key(struct gr_pair_table *table, uint64_t key) {
    uint32_t mask = table->capacity - 1;
    uint32_t gap = find_slot(table, key);
    assert(table->keys[gap] == key);
    for (uint32_t slot = (gap + 1) & mask; table->keys[slot] != EMPTY_KEY; slot = (slot + 1) & mask) {
        if (((slot - home_slot(table, table->keys[slot])) & mask) >= ((slot - gap) & mask)) {
            table->keys[gap] = table->keys[slot];
            gap = slot;
        }
    }
    table->keys[gap] = EMPTY_KEY;
}

static bool reserve_keys(const gr_allocator *allocator, struct gr_pair_table *table, uint32_t count) {
    if (2 * count <= table->capacity) {
        return true;
    }
    struct gr_pair_table grown = {.capacity = GR_MAX(2 * table->capacity, FIRST_TABLE_CAPACITY)};
    grown.keys = gr_allocate(allocator, grown.capacity, sizeof *grown.keys);
    if (!grown.keys) {
        return false;
    }
    for (uint32_t slot = 0; slot < table->capacity; slot++) {
        if (table->keys[slot] != EMPTY_KEY) {
            grown.keys[find_slot(&grown, table->keys[slot])] = table->keys[slot];
        }
    }
    gr_release(allocator, table->keys, table->capacity, sizeof *table->keys);
    *table = grown;
    return true;
}

bool gr_bodies_may_meet(const gr_body *a, const gr_body *b) {
    const gr_body_def *first = &a->def;
    const gr_body_def *second = &b->def;
    if (!(first->mask & second->layers) || !(second->mask & first->layers) ||
        (first->group && first->group == second->group)) {
        return false;
    }
    if (first->sensor || second->sensor) {
        const gr_body_def *visitor = first->sensor ? second : first;
        return !visitor->sensor && visitor->motion != GR_STATIC;
    }
    return first->motion == GR_DYNAMIC || second->motion == GR_DYNAMIC;
}

bool gr_reserve_pair(gr_physics *physics, uint32_t index) {
    const gr_allocator *allocator = &physics->def.allocator;
    return index < MAX_PAIRS && gr_array_reserve(allocator, &physics->pairs, index + 1) &&
           gr_array_reserve(allocator, &physics->pair_ends, index + 1) &&
           gr_array_reserve(allocator, &physics->links, 2 * (index + 1)) &&
           gr_set_reserve(allocator, &physics->free_pairs, index) &&
           gr_set_reserve(allocator, &physics->awake_pairs, index) &&
           reserve_keys(allocator, &physics->pair_table,
                        physics->pairs.count - physics->free_pairs.count + 1);
}

static void attach(gr_physics *physics, gr_body *body, uint32_t link) {
    physics->links.items[link] = (gr_link){GR_END, body->first_link};
    if (body->first_link != GR_END) {
        physics->links.items[body->first_link].previous = link;
    }
    body->first_link = link;
}

static void detach(gr_physics *physics, gr_body *body, uint32_t link) {
    gr_link gone = physics->links.items[link];
    if (gone.next != GR_END) {
        physics->links.items[gone.next].previous = gone.previous;
    }
    if (gone.previous != GR_END) {
        physics->links.items[gone.previous].next = gone.next;
    } else {
        assert(body->first_link == link);
        body->first_link = gone.next;
    }
}

void gr_create_pair(gr_physics *physics, uint32_t index, uint32_t a, uint32_t b) {
    gr_body *body_a = &physics->bodies.items[a];
    gr_body *body_b = &physics->bodies.items[b];
    assert(a != b && gr_bodies_may_meet(body_a, body_b) && !gr_pair_exists(physics, gr_pair_key(a, b)));
    assert(index >= physics->pairs.count || !physics->pairs.items[index].exists);
    bool sensor = body_a->def.sensor || body_b->def.sensor;
    bool reports = sensor || gr_reports_contacts(&body_a->def) || gr_reports_contacts(&body_b->def);
    physics->pairs.items[index] = (gr_pair){
        .a = a, .b = b, .first_contact = GR_END, .exists = true, .sensor = sensor, .reports = reports};
    physics->pair_ends.items[index] = (gr_pair_ends){a, b};
    physics->pairs.count = GR_MAX(physics->pairs.count, index + 1);
    physics->reporting_pair_count += reports;
    gr_set_remove(&physics->free_pairs, index);
    if (body_a->awake || body_b->awake) {
        gr_set_add(&physics->awake_pairs, index);
    }
    attach(physics, body_a, 2 * index);
    attach(physics, body_b, 2 * index + 1);
    uint64_t key = gr_pair_key(a, b);
    physics->pair_table.keys[find_slot(&physics->pair_table, key)] = key;
}

static void free_contacts(gr_physics *physics, gr_pair *pair) {
    while (pair->first_contact != GR_END) {
        uint32_t index = pair->first_contact;
        assert(physics->contact_count > 0 && physics->contacts.items[index].b == pair->b);
        pair->first_contact = physics->contacts.items[index].next;
        physics->contacts.items[index].next = physics->first_free_contact;
        physics->first_free_contact = index;
        physics->contact_count--;
    }
}

void gr_destroy_pair(gr_physics *physics, uint32_t index) {
    gr_pair *pair = &physics->pairs.items[index];
    assert(pair->exists);
    if (pair->touching) {
        gr_report_end(physics, pair);
    }
    free_contacts(physics, pair);
    detach(physics, &physics->bodies.items[pair->a], 2 * index);
    detach(physics, &physics->bodies.items[pair->b], 2 * index + 1);
    remove_key(&physics->pair_table, gr_pair_key(pair->a, pair->b));
    physics->reporting_pair_count -= pair->reports;
    gr_set_remove(&physics->awake_pairs, index);
    gr_set_add(&physics->free_pairs, index);
    gr_touch_slot(&physics->stamps[GR_PAIR_TABLE], index);
    pair->exists = false;
}

void gr_outdate_pair(gr_physics *physics, uint32_t index) {
    gr_pair *pair = &physics->pairs.items[index];
    pair->slack = 0.0f;
    pair->cache = (gr_pair_cache){0};
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        physics->contacts.items[i].child_a = physics->contacts.items[i].child_b = GR_NONE;
    }
}

static void note_kind(const gr_physics *physics, gr_pair *pair, const gr_contact *contacts, uint32_t count) {
    bool anchored = physics->bodies.items[pair->a].motion != GR_DYNAMIC;
    pair->kind = count ? gr_contact_kind(contacts, anchored, pair->reports) : 0;
    pair->several_contacts = count > 1;
}

uint32_t gr_count_contacts(const gr_physics *physics, const gr_pair *pair) {
    uint32_t count = 0;
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        count++;
    }
    return count;
}

void gr_remove_contact(gr_physics *physics, gr_pair *pair, uint32_t contact) {
    gr_contact *contacts = physics->contacts.items;
    uint32_t *link = &pair->first_contact;
    while (*link != contact) {
        assert(*link != GR_END);
        link = &contacts[*link].next;
    }
    *link = contacts[contact].next;
    contacts[contact].next = physics->first_free_contact;
    physics->first_free_contact = contact;
    physics->contact_count--;
    uint32_t count = gr_count_contacts(physics, pair);
    note_kind(physics, pair, count ? &contacts[pair->first_contact] : NULL, count);
}

bool gr_overwrite_contacts(gr_physics *physics, gr_pair *pair, const gr_contact *contacts, uint32_t count) {
    if (gr_count_contacts(physics, pair) != count) {
        return false;
    }
    note_kind(physics, pair, contacts, count);
    for (uint32_t i = pair->first_contact; i != GR_END; i = physics->contacts.items[i].next) {
        uint32_t next = physics->contacts.items[i].next;
        physics->contacts.items[i] = *contacts++;
        physics->contacts.items[i].next = next;
    }
    return true;
}

bool gr_set_contacts(gr_physics *physics, gr_pair *pair, const gr_contact *contacts, uint32_t count) {
    if (!gr_array_reserve(&physics->def.allocator, &physics->contacts, physics->contact_count + count)) {
        return false;
    }
    free_contacts(physics, pair);
    for (uint32_t i = count; i-- > 0;) {
        uint32_t index = physics->first_free_contact;
        if (index == GR_END) {
            index = physics->contacts.count++;
        } else {
            physics->first_free_contact = physics->contacts.items[index].next;
        }
        physics->contacts.items[index] = contacts[i];
        physics->contacts.items[index].next = pair->first_contact;
        pair->first_contact = index;
    }
    physics->contact_count += count;
    note_kind(physics, pair, contacts, count);
    return true;
}
