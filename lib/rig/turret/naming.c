// What the names of nodes say of the upperworks.
#include "rig/turret/stages.h"

#include "base/mentions.h"

// A gun's come first, since a `turret_gun` is one.
static const struct {
    const char *spelling;
    gr_naming naming;
} vocabulary[] = {
    {"gun", GR_NAMED_GUN},         {"maingun", GR_NAMED_GUN},    {"cannon", GR_NAMED_GUN},
    {"canon", GR_NAMED_GUN},       {"canhao", GR_NAMED_GUN},     {"cano", GR_NAMED_GUN},
    {"barrel", GR_NAMED_GUN},      {"mantlet", GR_NAMED_GUN},    {"muzzle", GR_NAMED_GUN},
    {"kanone", GR_NAMED_GUN},      {"rohr", GR_NAMED_GUN},       {"lufa", GR_NAMED_GUN},
    {"stvol", GR_NAMED_GUN},       {"pushka", GR_NAMED_GUN},     {"launcher", GR_NAMED_GUN},
    {"turret", GR_NAMED_TURRET},   {"turrent", GR_NAMED_TURRET}, {"turet", GR_NAMED_TURRET},
    {"tower", GR_NAMED_TURRET},    {"head", GR_NAMED_TURRET},    {"turm", GR_NAMED_TURRET},
    {"tourelle", GR_NAMED_TURRET}, {"torre", GR_NAMED_TURRET},   {"torreta", GR_NAMED_TURRET},
    {"torretta", GR_NAMED_TURRET}, {"wieza", GR_NAMED_TURRET},   {"bashnya", GR_NAMED_TURRET},
};

static const char *const implements[] = {"boom",      "bucket",      "dipper", "gripper",
                                         "hydraulic", "manipulator", "piston", "ram"};

// A word of this many letters is no accident, even if it is run into another as in `tankturret`.
enum { DISTINCT_WORD = 6 };

static bool mentions(const char *name, const char *word) {
    return gr_name_has_word(name, word) || (strlen(word) >= DISTINCT_WORD && gr_name_mentions(name, word));
}

// The root's name is the vehicle's, and says nothing of a part.
gr_naming *gr_name_upperworks(gr_arena *arena, const gr_model *model) {
    gr_naming *namings = gr_new(arena, gr_naming, model->node_count);
    for (uint32_t i = 1; i < model->node_count; i++) {
        namings[i] = namings[model->nodes[i].parent];
        for (size_t k = 0; k < GR_COUNT(vocabulary); k++) {
            if (mentions(model->nodes[i].name, vocabulary[k].spelling)) {
                namings[i] = vocabulary[k].naming;
                break;
            }
        }
    }
    return namings;
}

bool gr_is_named_as_implement(const char *name) {
    for (size_t i = 0; i < GR_COUNT(implements); i++) {
        if (gr_name_has_word(name, implements[i])) {
            return true;
        }
    }
    return false;
}
