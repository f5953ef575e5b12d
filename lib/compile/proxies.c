// Artists mark distant levels, colliders and armour by the names of their nodes. A mark holds for all beneath
// it.
//
// Nodes that differ only in their _LOD numbers are a family, such as turret (or turret_LOD0), turret_LOD1 and
// turret_LOD2. The lowest is the family's owner: it is drawn from nearby, and the others move with it. The
// children of an FBX LOD group are a family too, whatever their names.
#include "compile/stages.h"

#include "base/name_map.h"
#include "geometry/mesh/mesh_edit.h"

#include <stdlib.h>
#include <strings.h>

static const struct {
    const char *mark;
    bool is_prefix;
    gr_proxy_kind kind;
} collider_marks[] = {{"UCX_", true, GR_PROXY_HULL},         {"UBX_", true, GR_PROXY_BOX},
                      {"USP_", true, GR_PROXY_SPHERE},       {"UCP_", true, GR_PROXY_CAPSULE},
                      {"-colonly", false, GR_PROXY_SURFACE}, {"-convcolonly", false, GR_PROXY_HULL},
                      {"_colonly", false, GR_PROXY_SURFACE}, {"_convcolonly", false, GR_PROXY_HULL},
                      {"-hitonly", false, GR_PROXY_ARMOUR},  {"_hitonly", false, GR_PROXY_ARMOUR}};

typedef struct node_mark {
    bool proxy;
    gr_proxy_kind kind;
    int32_t level;  // in its own name
    int32_t marked; // the node that carries the mark
    int32_t owner;
    float distance;
    bool has_parts, above_levels, owns_levels;
} node_mark;

static size_t without_digits(const char *name, size_t size) {
    while (size && name[size - 1] >= '0' && name[size - 1] <= '9') {
        size--;
    }
    return size;
}

// Blender tells copies apart as name.001, which Collada spells name_001.
static size_t without_copy_number(const char *name) {
    size_t size = strlen(name);
    size_t stem = without_digits(name, size);
    return stem && stem < size && strchr("._", name[stem - 1]) ? stem - 1 : size;
}

size_t gr_level_of_name(const char *name, int32_t *level) {
    size_t size = without_copy_number(name);
    size_t digits = without_digits(name, size);
    *level = GR_NONE;
    if (digits == size || size - digits > 2 || digits < 3 || strncasecmp(name + digits - 3, "LOD", 3) != 0 ||
        (digits > 3 && !strchr("_-. ", name[digits - 4]))) {
        return strlen(name);
    }
    *level = (int32_t)strtol(name + digits, NULL, 10);
    return digits > 3 ? digits - 4 : 0;
}

// A collider's name without its mark, or NULL if the name is not a collider's.
static const char *collider_subject(gr_arena *arena, const char *name, gr_proxy_kind *kind) {
    size_t size = without_copy_number(name);
    for (size_t i = 0; i < GR_COUNT(collider_marks); i++) {
        size_t length = strlen(collider_marks[i].mark);
        bool is_prefix = collider_marks[i].is_prefix;
        if ((is_prefix || size >= length) &&
            !strncasecmp(is_prefix ? name : name + size - length, collider_marks[i].mark, length)) {
            *kind = collider_marks[i].kind;
            return is_prefix ? name + length
                             : gr_arena_format(arena, "%.*s%s", (int)(size - length), name, name + size);
        }
    }
    return NULL;
}

bool gr_is_collider_name(gr_arena *scratch, const char *name) {
    return collider_subject(scratch, name, &(gr_proxy_kind){0});
}

int32_t gr_collider_mark_of(gr_arena *scratch, const char *name) {
    gr_proxy_kind kind;
    return collider_subject(scratch, name, &kind) ? (int32_t)kind : GR_NONE;
}

// A number at the end may be the owner's, as in UCX_gate_01 for gate_01, or may count its colliders, or may
// be a copy's. The longest name that a node has is meant.
int32_t gr_find_owner(gr_arena *scratch, const gr_name_map *owners, const char *subject) {
    int32_t owner = gr_name_map_find(owners, subject);
    for (int numbers = 0; numbers < 2 && owner == GR_NONE; numbers++) {
        subject = gr_arena_substring(scratch, subject, without_copy_number(subject));
        owner = gr_name_map_find(owners, subject);
    }
    return owner;
}

// A family's key is its stem and any copy number.
static const char *family_key(gr_arena *arena, const char *name, int32_t *level) {
    int stem = (int)gr_level_of_name(name, level);
    return *level == GR_NONE ? name
                             : gr_arena_format(arena, "%.*s%s", stem, name, name + without_copy_number(name));
}

const char *gr_subject_of_name(gr_arena *scratch, const char *name) {
    const char *subject = collider_subject(scratch, name, &(gr_proxy_kind){0});
    return family_key(scratch, subject ? subject : name, &(int32_t){0});
}

// Finds each family's owner, and returns the owners by key.
static gr_name_map mark_families(gr_arena *scratch, const gr_draft *draft, node_mark *marks) {
    const gr_model *model = &draft->model;
    const char **keys = gr_new(scratch, const char *, model->node_count);
    gr_name_map firsts = {.arena = scratch};
    int32_t *owners = gr_new(scratch, int32_t, model->node_count); // by the family's first node
    for (uint32_t n = model->node_count; n-- > 0;) {
        keys[n] = family_key(scratch, model->nodes[n].name, &marks[n].level);
        if (draft->level_marks[n].in_group) {
            keys[n] = gr_arena_format(scratch, "\n%d", model->nodes[n].parent);
            marks[n].level = (int32_t)draft->level_marks[n].number;
            marks[n].distance = draft->level_marks[n].distance;
        }
        if (model->nodes[n].parent != GR_NONE && (marks[n].level != GR_NONE || marks[n].above_levels)) {
            marks[model->nodes[n].parent].above_levels = true;
        }
    }
    for (uint32_t n = 0; n < model->node_count; n++) {
        // A bare name is a family's nearest level, unless it merely groups the levels.
        if (marks[n].level != GR_NONE || marks[n].has_parts || !marks[n].above_levels) {
            int32_t first = gr_name_map_add(&firsts, keys[n], n);
            first = first == GR_NONE ? (int32_t)n : first;
            bool lower = (uint32_t)first == n || marks[n].level < marks[owners[first]].level;
            owners[first] = lower ? (int32_t)n : owners[first];
        }
    }
    gr_name_map by_key = {.arena = scratch};
    for (uint32_t n = 0; n < model->node_count; n++) {
        int32_t first = gr_name_map_find(&firsts, keys[n]);
        int32_t owner = first == GR_NONE ? (int32_t)n : owners[first];
        gr_name_map_add(&by_key, keys[n], (uint32_t)owner);
        if (marks[n].level != GR_NONE) {
            marks[n].marked = (int32_t)n;
            marks[n].owner = owner;
            marks[n].proxy = marks[n].level > GR_MAX(marks[owner].level, 0);
            marks[owner].marked = marks[owner].owner = owner;
            marks[owner].owns_levels |= marks[n].proxy;
        }
    }
    return by_key;
}

static node_mark *mark_nodes(gr_arena *scratch, const gr_draft *draft) {
    const gr_model *model = &draft->model;
    node_mark *marks = gr_new(scratch, node_mark, model->node_count);
    for (uint32_t n = 0; n < model->node_count; n++) {
        marks[n].marked = marks[n].owner = GR_NONE;
    }
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        marks[model->lods[0].parts[p].node].has_parts = true;
    }
    gr_name_map owners = mark_families(scratch, draft, marks);
    int32_t *group_levels = gr_new(scratch, int32_t, model->node_count); // that each node is, or is beneath
    for (uint32_t n = 0; n < model->node_count; n++) {
        node_mark *mark = &marks[n];
        const node_mark *above = model->nodes[n].parent == GR_NONE ? NULL : &marks[model->nodes[n].parent];
        int32_t within = above ? group_levels[model->nodes[n].parent] : GR_NONE;
        group_levels[n] = draft->level_marks[n].in_group && (within == GR_NONE || !marks[within].proxy)
                              ? (int32_t)n
                              : within;
        const char *subject = collider_subject(scratch, model->nodes[n].name, &mark->kind);
        if (subject) {
            int32_t owner = gr_find_owner(scratch, &owners, subject);
            mark->proxy = true;
            mark->owner = owner == GR_NONE ? (int32_t)n : owner;
        } else if (within != GR_NONE && !mark->proxy && (marks[within].proxy || !mark->owns_levels)) {
            // All that is beneath a group's level is of that level, unless its name gives it levels of its
            // own.
            *mark = marks[within];
            mark->owns_levels = false;
        } else if (mark->marked == GR_NONE && above &&
                   (above->proxy || (above->marked != GR_NONE && !marks[above->marked].has_parts))) {
            // What hangs from a drawn mesh, as a gun from a turret, is a thing of its own.
            *mark = *above;
        }
    }
    return marks;
}

void gr_drop_unused_meshes(gr_arena *arena, gr_model *model) {
    uint32_t *numbers = gr_new(arena, uint32_t, model->mesh_count); // counted from 1
    gr_mesh *meshes = gr_new(arena, gr_mesh, model->mesh_count);
    uint32_t count = 0;
    for (uint32_t l = 0; l < model->lod_count; l++) {
        for (uint32_t p = 0; p < model->lods[l].part_count; p++) {
            gr_part *part = &model->lods[l].parts[p];
            if (!numbers[part->mesh]) {
                meshes[count] = model->meshes[part->mesh];
                numbers[part->mesh] = ++count;
            }
            part->mesh = numbers[part->mesh] - 1;
        }
    }
    model->meshes = meshes;
    model->mesh_count = count;
}

bool gr_separate_proxies(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    gr_arena *scratch = gr_arena_scratch(job->arena);
    const node_mark *marks = mark_nodes(scratch, &job->draft);
    job->family_count = model->node_count;
    job->families = gr_new(job->arena, int32_t, model->node_count);
    for (uint32_t n = 0; n < model->node_count; n++) {
        job->families[n] = marks[n].proxy ? GR_NONE : marks[n].owner;
    }
    gr_lod *nearest = &model->lods[0];
    uint32_t kept = 0;
    for (uint32_t p = 0; p < nearest->part_count; p++) {
        gr_part part = nearest->parts[p];
        const node_mark *mark = &marks[part.node];
        if (!mark->proxy) {
            nearest->parts[kept++] = part;
            continue;
        }
        const gr_mesh *mesh = &model->meshes[part.mesh];
        const char *subject = collider_subject(job->arena, model->nodes[part.node].name, &(gr_proxy_kind){0});
        gr_proxy proxy = {.kind = mark->kind,
                          .name = subject ? subject : model->nodes[part.node].name,
                          .mesh = gr_copy_mesh(job->arena, mesh),
                          .node = part.node,
                          .owner = (uint32_t)mark->owner,
                          .level = (uint32_t)GR_MAX(mark->level, 0),
                          .distance = mark->distance};
        gr_move_mesh(&proxy.mesh, part.transform);
        // It goes with an owner that is omitted.
        if (!job->emptied || !job->emptied[proxy.owner] || marks[proxy.owner].has_parts) {
            gr_push(job->arena, &job->proxies, proxy);
        }
        model->triangle_count -= mesh->triangle_count;
    }
    nearest->part_count = kept;
    gr_arena_destroy(scratch);
    gr_drop_unused_meshes(job->arena, model);
    return kept ||
           gr_report_error(job->diagnostics, gr_in_file(job->settings->source),
                           "it has no triangles to draw, since all its meshes are named as colliders; export "
                           "them with the model that they are for");
}
