// Adds the distant levels of detail. Each is a listed file; or the level before it with the artist's _LOD
// meshes swapped in; or the level before it simplified. A vehicle's links get simpler with each level, and
// from the second on, the last level has them laid as rigid tracks.
#include "compile/stages.h"

#include "asset/chain.h"
#include "base/name_map.h"
#include "base/sets.h"
#include "geometry/bounds/bounds.h"
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/mesh_edit.h"
#include "geometry/mesh/vertex_numbers.h"
#include "rig/turret/turret.h"

enum { GENERATED_LEVELS = 2, FIRST_RIGID_LEVEL = 2 };

// The first distant level starts at this many times the model's radius, and each later one so much farther.
static const float FIRST_DISTANCE = 12.0f;
static const float DISTANCE_STEP = 2.5f;

// Of the triangles of the level before.
static const float DEFAULT_RATIO = 0.4f;

// The angle in radians that a simplified surface may move by, as seen from where its level starts: two pixels
// of a 1080p picture with a 60 degree view.
static const float VISIBLE_ERROR = 0.002f;

typedef GR_ARRAY(gr_part) part_list;

typedef struct leveller {
    gr_compilation *job;
    gr_model *model;
    GR_ARRAY(gr_mesh) meshes;
    GR_ARRAY(gr_material) materials;
    part_list parts; // of the level that is being made
} leveller;

static uint32_t add_mesh(leveller *self, gr_mesh mesh) {
    gr_push(self->job->arena, &self->meshes, mesh);
    return self->meshes.count - 1;
}

static void add_body_part(leveller *self, gr_mesh mesh, uint32_t node) {
    gr_dealt_meshes dealt = gr_deal_mesh(self->job->arena, self->job->dealer, mesh, node, false);
    for (uint32_t i = 0; i < dealt.count; i++) {
        gr_part part = {.mesh = add_mesh(self, dealt.items[i].mesh),
                        .node = dealt.items[i].node,
                        .transform = gr_transform_identity(),
                        .role = GR_PART_BODY,
                        .track = GR_NONE,
                        .wheel = GR_NONE};
        gr_push(self->job->arena, &self->parts, part);
    }
}

// The lowest _LOD number above this one, or 0.
static uint32_t next_authored_level(const gr_compilation *job, uint32_t above) {
    uint32_t next = 0;
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        const gr_proxy *proxy = &job->proxies.items[i];
        if (proxy->kind == GR_PROXY_LEVEL && proxy->level > above && (!next || proxy->level < next)) {
            next = proxy->level;
        }
    }
    return next;
}

static int32_t family_of(const gr_compilation *job, uint32_t node) {
    return node < job->family_count ? job->families[node] : GR_NONE;
}

static void swap_in_authored(leveller *self, uint32_t number) {
    const gr_compilation *job = self->job;
    bool *drawn = gr_new(job->arena, bool, self->model->node_count);
    bool *replaced = gr_new(job->arena, bool, self->model->node_count);
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        const gr_proxy *proxy = &job->proxies.items[i];
        replaced[proxy->owner] |= proxy->kind == GR_PROXY_LEVEL && proxy->level == number;
    }
    uint32_t kept = 0;
    for (uint32_t p = 0; p < self->parts.count; p++) {
        int32_t family = family_of(job, self->parts.items[p].node);
        if (family != GR_NONE && replaced[family]) {
            drawn[family] = true;
        } else {
            self->parts.items[kept++] = self->parts.items[p];
        }
    }
    self->parts.count = kept;
    // A family that is not drawn belongs to something that the rig file left out.
    for (uint32_t i = 0; i < job->proxies.count; i++) {
        const gr_proxy *proxy = &job->proxies.items[i];
        if (proxy->kind == GR_PROXY_LEVEL && proxy->level == number && drawn[proxy->owner]) {
            add_body_part(self, proxy->mesh, proxy->owner);
        }
    }
}

static const char *stem_of(gr_arena *arena, const char *name) {
    int32_t level;
    return gr_arena_substring(arena, name, gr_level_of_name(name, &level));
}

// Its nodes are matched to the model's by name, so that its turret turns too.
static bool take_listed(leveller *self, const char *path) {
    gr_compilation *job = self->job;
    gr_draft draft;
    if (!gr_import_like_source(job, path, &draft)) {
        return false;
    }
    gr_adopt_recipes(job, &draft);
    gr_adopt_skin(job, &draft.model);
    uint32_t first_material = self->materials.count;
    for (uint32_t m = 0; m < draft.model.material_count; m++) {
        gr_push(job->arena, &self->materials, draft.model.materials[m]);
    }
    gr_name_map stems = {.arena = job->arena};
    for (uint32_t n = 0; n < self->model->node_count; n++) {
        int32_t family = family_of(job, n);
        if (family == (int32_t)n ||
            !strcmp(stem_of(job->arena, self->model->nodes[n].name), self->model->nodes[n].name)) {
            gr_name_map_add(&stems, stem_of(job->arena, self->model->nodes[n].name), n);
        }
    }
    uint32_t *ours = gr_new(job->arena, uint32_t, draft.model.node_count);
    for (uint32_t n = 1; n < draft.model.node_count; n++) {
        int32_t same = gr_name_map_find(&stems, stem_of(job->arena, draft.model.nodes[n].name));
        ours[n] = same != GR_NONE ? (uint32_t)same : ours[draft.model.nodes[n].parent];
    }
    self->parts.count = 0;
    for (uint32_t p = 0; p < draft.model.lods[0].part_count; p++) {
        const gr_part *part = &draft.model.lods[0].parts[p];
        gr_mesh mesh = gr_copy_mesh(job->arena, &draft.model.meshes[part->mesh]);
        mesh.material += first_material;
        gr_move_mesh(&mesh, gr_transform_mul(job->correction, part->transform));
        add_body_part(self, mesh, ours[part->node]);
    }
    return true;
}

static void lay_rigid_tracks(leveller *self) {
    const gr_rig *rig = self->model->rig;
    for (uint32_t p = 0; p < self->parts.count; p++) {
        gr_part *part = &self->parts.items[p];
        if (part->role == GR_PART_LINK) {
            gr_mesh laid = gr_lay_links(self->job->arena, rig->frame, &rig->tracks[part->track],
                                        &self->meshes.items[part->mesh]);
            part->mesh = add_mesh(self, laid);
            part->role = GR_PART_RIGID_TRACK;
        }
    }
}

// They share no vertices with the nearest level, so theirs are stored no finer than can be seen.
static void coarsen_rigid_tracks(leveller *self, float visible) {
    const float steps_in_error = 4.0f;
    const float steps_in_pitch = 6.0f;
    for (uint32_t p = 0; p < self->parts.count; p++) {
        const gr_part *part = &self->parts.items[p];
        if (part->role == GR_PART_RIGID_TRACK) {
            float pitch = self->model->rig->tracks[part->track].pitch;
            gr_coarsen_mesh(&self->meshes.items[part->mesh],
                            gr_min(visible / steps_in_error, pitch / steps_in_pitch));
        }
    }
}

// Numbers each mesh's positions apart from those of any other space: two meshes touch where they share a
// number.
static gr_vertex_numbers number_places(gr_arena *arena, const leveller *self, const gr_part *const *users) {
    typedef struct place {
        gr_vec3 position;
        uint32_t space;
    } place;
    GR_ARRAY(place) places = {0};
    GR_ARRAY(uint32_t) order = {0};
    for (uint32_t m = 0; m < self->meshes.count; m++) {
        uint64_t space = users[m] ? gr_digest_of(&users[m]->transform, sizeof(gr_transform)).low +
                                        (users[m]->role == GR_PART_LINK ? 1 + (uint64_t)users[m]->track : 0)
                                  : 0;
        for (uint32_t v = 0; users[m] && v < self->meshes.items[m].vertex_count; v++) {
            gr_push(arena, &order, places.count);
            gr_push(arena, &places,
                    (place){gr_add(self->meshes.items[m].positions[v], gr_splat(0.0f)), (uint32_t)space});
        }
    }
    return gr_number_vertices(arena, &(gr_vertex_stream){places.items, sizeof(place) / 4}, 1, places.count,
                              order.items, order.count);
}

typedef GR_ARRAY(uint32_t) mesh_list;

// For each mesh of those roles, one list has it and all that it touches, such as its object's other
// materials.
static mesh_list *group_touching(gr_arena *arena, const leveller *self, unsigned roles) {
    uint32_t count = self->meshes.count;
    const gr_part **users = gr_new(arena, const gr_part *, count); // the first of each mesh
    for (uint32_t p = self->parts.count; p-- > 0;) {
        const gr_part *part = &self->parts.items[p];
        users[part->mesh] = roles >> part->role & 1 ? part : users[part->mesh];
    }
    gr_vertex_numbers places = number_places(arena, self, users);
    uint32_t *owners = gr_new(arena, uint32_t, places.count); // counted from 1
    uint32_t *sets = gr_make_sets(arena, count);
    const uint32_t *place = places.of;
    for (uint32_t m = 0; m < count; m++) {
        for (uint32_t v = 0; users[m] && v < self->meshes.items[m].vertex_count; v++, place++) {
            owners[*place] = owners[*place] ? owners[*place] : m + 1;
            gr_join_sets(sets, owners[*place] - 1, m);
        }
    }
    mesh_list *groups = gr_new(arena, mesh_list, count);
    for (uint32_t m = 0; m < count; m++) {
        if (users[m]) {
            mesh_list *group = &groups[gr_set_of(sets, m)];
            gr_push(arena, group, m);
        }
    }
    return groups;
}

// Meshes that touch are simplified together, or cracks would open between them.
static void simplify_parts(leveller *self, unsigned roles, float ratio, float max_error) {
    gr_arena *scratch = gr_arena_scratch(self->job->arena);
    uint32_t count = self->meshes.count;
    const mesh_list *groups = group_touching(scratch, self, roles);
    uint32_t *successors = gr_new(scratch, uint32_t, count); // counted from 1
    for (const mesh_list *group = groups; group < groups + count; group++) {
        gr_mesh *meshes = gr_new(scratch, gr_mesh, 2 * (size_t)group->count);
        gr_mesh *simpler = meshes + group->count;
        for (uint32_t i = 0; i < group->count; i++) {
            meshes[i] = self->meshes.items[group->items[i]];
        }
        bool made = group->count &&
                    gr_simplify_meshes(self->job->arena, meshes, group->count, ratio, max_error, simpler);
        for (uint32_t i = 0; made && i < group->count; i++) {
            successors[group->items[i]] = 1 + add_mesh(self, simpler[i]);
        }
    }
    uint32_t kept = 0;
    for (uint32_t p = 0; p < self->parts.count; p++) {
        gr_part part = self->parts.items[p];
        part.mesh = roles >> part.role & 1 && successors[part.mesh] ? successors[part.mesh] - 1 : part.mesh;
        self->parts.items[kept] = part;
        kept += self->meshes.items[part.mesh].triangle_count > 0;
    }
    self->parts.count = kept;
    gr_arena_destroy(scratch);
}

static float model_radius(const gr_compilation *job) {
    gr_arena *scratch = gr_arena_scratch(job->arena);
    gr_joined_surface surface = gr_join_parts(scratch, &job->draft.model, GR_ROLES_ALL);
    gr_aabb box = gr_bounding_aabb(surface.positions.items, surface.positions.count);
    gr_arena_destroy(scratch);
    return gr_max(0.5f * gr_length(gr_aabb_size(box)), FLT_EPSILON);
}

static gr_lod_settings settings_of(const gr_compilation *job, uint32_t level) {
    const gr_model_settings *settings = job->settings;
    return level <= settings->lods.count ? settings->lods.items[level - 1]
                                         : (gr_lod_settings){.location = settings->location};
}

// The farthest at which the source's LOD groups start that level, or 0.
static float authored_distance(const gr_compilation *job, uint32_t number) {
    float distance = 0.0f;
    for (uint32_t i = 0; number && i < job->proxies.count; i++) {
        distance = job->proxies.items[i].level == number ? gr_max(job->proxies.items[i].distance, distance)
                                                         : distance;
    }
    return distance;
}

float gr_next_level_distance(float radius, float before) {
    return before > 0.0f ? DISTANCE_STEP * before : FIRST_DISTANCE * radius;
}

// A distance that is not given is the source's, or lies beyond the one before it. It stops short of the next
// that is given.
static bool set_distances(const gr_compilation *job, gr_lod *lods, uint32_t count) {
    // Leaves hardly simplify, so a plant's generated levels start early enough not to put off its billboard.
    bool hurried = job->settings->plant && job->settings->generate_lods;
    float radius = model_radius(job) / (hurried ? DISTANCE_STEP * DISTANCE_STEP : 1.0f);
    for (uint32_t level = 1, authored = 0; level < count; level++) {
        authored = level == 1 || authored ? next_authored_level(job, authored) : 0;
        float own = authored_distance(job, authored);
        float before = lods[level - 1].distance;
        float distance = gr_next_level_distance(radius, before);
        distance = own > before && own <= GR_MAX_MODEL_COORDINATE ? own : distance;
        for (uint32_t later = count - 1; later > level; later--) {
            float given = settings_of(job, later).distance;
            distance = given > before ? gr_min(distance, 0.5f * (before + given)) : distance;
        }
        gr_lod_settings settings = settings_of(job, level);
        lods[level].distance = settings.distance > 0.0f ? settings.distance : distance;
        if (lods[level].distance <= before) {
            return gr_report_error(
                job->diagnostics, settings.location,
                "this level starts no farther than the one before it, at %g m; list levels nearest first",
                (double)before);
        }
    }
    return true;
}

static uint32_t count_levels(const gr_compilation *job) {
    uint32_t authored = 0;
    for (uint32_t number = 0; (number = next_authored_level(job, number)) != 0;) {
        authored++;
    }
    uint32_t listed = job->settings->lods.count;
    uint32_t wanted = !listed && job->settings->generate_lods ? GENERATED_LEVELS : listed;
    return 1 + GR_MAX(authored, wanted);
}

static bool make_levels(leveller *self, gr_lod *lods, uint32_t count) {
    gr_compilation *job = self->job;
    uint32_t authored = next_authored_level(job, 0);
    float kept = 1.0f; // of the nearest level's triangles
    for (uint32_t level = 1; level < count; level++) {
        gr_lod_settings settings = settings_of(job, level);
        uint32_t part_count = lods[level - 1].part_count;
        self->parts = (part_list){gr_copy(job->arena, gr_part, lods[level - 1].parts, part_count), part_count,
                                  part_count};
        if (settings.source && !take_listed(self, settings.source)) {
            return false;
        }
        if (!settings.source && authored) {
            swap_in_authored(self, authored);
        }
        if (level >= FIRST_RIGID_LEVEL && level + 1 == count) {
            lay_rigid_tracks(self);
        }
        // A ratio that the user gives holds whatever it costs in shape.
        float ratio = settings.ratio > 0.0f ? settings.ratio / kept : DEFAULT_RATIO;
        float visible = VISIBLE_ERROR * lods[level].distance;
        unsigned tracks = GR_ROLES_LINK | 1 << GR_PART_RIGID_TRACK;
        simplify_parts(self, settings.source || authored ? tracks : GR_ROLES_ALL, ratio,
                       settings.ratio > 0.0f ? FLT_MAX : visible);
        coarsen_rigid_tracks(self, visible);
        kept *= gr_min(ratio, 1.0f);
        authored = authored ? next_authored_level(job, authored) : 0;
        lods[level].parts = self->parts.items;
        lods[level].part_count = self->parts.count;
    }
    return true;
}

bool gr_add_levels(gr_compilation *job) {
    gr_model *model = &job->draft.model;
    uint32_t count = count_levels(job);
    if (count > GR_MAX_LEVELS) {
        return gr_report_error(job->diagnostics, job->settings->location,
                               "it has %u levels of detail, and the limit is %d; remove some", count,
                               GR_MAX_LEVELS);
    }
    gr_lod *lods = gr_new(job->arena, gr_lod, count);
    lods[0] = model->lods[0];
    leveller self = {.job = job,
                     .model = model,
                     .meshes = {gr_copy(job->arena, gr_mesh, model->meshes, model->mesh_count),
                                model->mesh_count, model->mesh_count},
                     .materials = {gr_copy(job->arena, gr_material, model->materials, model->material_count),
                                   model->material_count, model->material_count}};
    if (count > 1 && !(set_distances(job, lods, count) && make_levels(&self, lods, count))) {
        return false;
    }
    model->lods = lods;
    model->lod_count = count;
    model->meshes = self.meshes.items;
    model->mesh_count = self.meshes.count;
    model->materials = self.materials.items;
    model->material_count = self.materials.count;
    gr_drop_unused_meshes(job->arena, model);
    return true;
}
