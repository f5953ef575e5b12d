// An object's matrix is split in three: a rigid transform and a scale, which its entity takes, and whatever
// is left, such as a shear, which goes into its model. Objects share a model if their meshes, their materials
// and that remainder are the same.
#include "compile/layout.h"

#include "base/text.h"
#include "compile/source/drafter.h"
#include "compile/stages.h"

#include <inttypes.h>

// The scales that an entity can have. Two that differ by less than the noise are the same.
static const double LEAST_SCALE = 1e-4, MOST_SCALE = 1e4, SCALE_NOISE = 1e-5;

// Remainders are compared in steps of a tenth of a millimetre, or of that much in a metre.
static const double REMAINDER_STEPS = 1e4;

// A lamp with no range of its own reaches to where it is this share of daylight.
static const float FAINTEST_LIGHT = 0.005f;

// Where lux are meant as in life, the sun is 50 times that of Blender, and would burn out the picture.
static const float BRIGHTEST_SUN = 3.0f;

typedef struct node_facts {
    GR_ARRAY(uint32_t) instances; // its own, and those of the nodes that it owns
    int32_t owner;                // of a collider or a distant level, which is no object itself
    int32_t object;               // the nearest at or above it
    bool has_mesh, hidden;
    gr_affine unplace; // from the level's space to its entity's, unscaled
} node_facts;

typedef struct splitter {
    gr_arena *arena, *scratch;
    const gr_source *source;
    gr_affine to_level; // from the file's space
    gr_affine from_own; // from an entity's axes and units to those of an object's own space
    node_facts *facts;
    gr_digest *mesh_digests;
    gr_name_map piece_index;
    gr_layout layout;
} splitter;

static bool names_prefab(const gr_source_node *node) {
    bool found = false;
    for (uint32_t i = 0; i < node->properties.count; i++) {
        found |= strcmp(node->properties.items[i].key, "prefab") == 0;
    }
    return found;
}

// FBX exporters convert axes and units by turning and scaling each top object, and leave its own space as
// the modeller had it. The file does not say whether they did, so the top objects vote by how they stand.
// A mesh looks the same either way, and a prefab does not, so those that name one outvote all the rest.
static gr_affine own_space(const gr_source *source) {
    double unit = gr_dlength(source->to_metres.x);
    int64_t for_z_up = 0;
    int64_t for_metres = 0;
    for (uint32_t n = 1; source->may_convert_by_nodes && n < source->nodes.count; n++) {
        const gr_source_node *node = &source->nodes.items[n];
        int64_t votes = names_prefab(node) ? GR_MAX_NODES : node->parent == 0;
        if (!node->camera && !node->light) {
            gr_affine world = gr_affine_mul(source->to_metres, node->world);
            double size = gr_dlength(world.x);
            for_z_up += gr_dnormalize(world.z).y > gr_dnormalize(world.y).y ? votes : -votes;
            for_metres += (size * size > unit) == (unit < 1.0) ? votes : -votes;
        }
    }
    gr_affine z_up = {.x.x = unit, .y.z = -unit, .z.y = unit};
    double factor = for_metres > 0 ? 1.0 / unit : 1.0;
    return gr_affine_mul(for_z_up > 0 ? z_up : source->to_metres,
                         gr_affine_scaling((gr_dvec3){factor, factor, factor}));
}

static int32_t level_of(const gr_source_node *node) {
    int32_t level;
    gr_level_of_name(node->name, &level);
    return level;
}

static const char *scoped(const splitter *self, int32_t scope, const char *name) {
    return gr_arena_format(self->scratch, "%d/%s", scope, name);
}

// Names repeat in copies of a group, so an owner is sought among a node's siblings, then among its parent's,
// and only then anywhere.
static int32_t find_owner(const splitter *self, const gr_name_map *owners, const gr_source_node *node) {
    const char *subject = gr_subject_of_name(self->scratch, node->name);
    const int32_t scopes[] = {node->parent, self->source->nodes.items[node->parent].parent, GR_NONE};
    int32_t owner = GR_NONE;
    for (size_t i = 0; owner == GR_NONE && i < GR_COUNT(scopes); i++) {
        owner = gr_find_owner(self->scratch, owners, scoped(self, scopes[i], subject));
    }
    return owner;
}

static void find_owners(splitter *self) {
    const gr_source_node *nodes = self->source->nodes.items;
    node_facts *facts = self->facts;
    gr_name_map owners = {.arena = self->scratch};
    for (uint32_t n = 0; n < self->source->nodes.count; n++) {
        const gr_source_node *node = &nodes[n];
        // All beneath a LOD group is one object.
        facts[n].owner = n == 0 ? GR_NONE : facts[node->parent].owner;
        facts[n].owner = facts[n].owner == GR_NONE && node->level.in_group ? node->parent : facts[n].owner;
        if (facts[n].has_mesh && facts[n].owner == GR_NONE && level_of(node) <= 0 &&
            !gr_is_collider_name(self->scratch, node->name)) {
            const char *subject = gr_subject_of_name(self->scratch, node->name);
            gr_name_map_add(&owners, scoped(self, node->parent, subject), n);
            gr_name_map_add(&owners, scoped(self, GR_NONE, subject), n);
        }
    }
    for (uint32_t n = 1; n < self->source->nodes.count; n++) {
        if (facts[n].has_mesh && facts[n].owner == GR_NONE &&
            (level_of(&nodes[n]) > 0 || gr_is_collider_name(self->scratch, nodes[n].name))) {
            facts[n].owner = find_owner(self, &owners, &nodes[n]);
        }
    }
}

static void add_digest(gr_text *all, const void *data, size_t size) {
    gr_digest digest = gr_digest_of(data, data ? size : 0);
    gr_text_append(all, &digest, sizeof digest);
}

static void add_attribute(gr_text *all, const gr_source_mesh *mesh, const gr_source_attribute *attribute) {
    add_digest(all, attribute->values, sizeof(float) * attribute->count * attribute->width);
    add_digest(all, attribute->indices, sizeof(uint32_t) * mesh->corner_count);
    add_digest(all, attribute->name, attribute->name ? strlen(attribute->name) : 0);
}

// Exporters write a mesh again for each object that has modifiers, so meshes are told apart by what they
// hold.
static gr_digest digest_of_mesh(gr_arena *arena, const gr_source_mesh *mesh) {
    gr_text all = {.arena = arena};
    add_attribute(&all, mesh, &mesh->positions);
    add_attribute(&all, mesh, &mesh->normals);
    add_attribute(&all, mesh, &mesh->tangents);
    add_attribute(&all, mesh, &mesh->colors);
    for (uint32_t i = 0; i < mesh->uvs.count; i++) {
        add_attribute(&all, mesh, &mesh->uvs.items[i]);
    }
    add_digest(&all, mesh->face_sizes, sizeof(uint32_t) * mesh->face_count);
    add_digest(&all, mesh->face_slots, sizeof(uint32_t) * mesh->face_count);
    add_digest(&all, &mesh->flat, sizeof mesh->flat);
    return gr_digest_of(all.data, all.size);
}

static void add_rounded(gr_text *key, gr_dvec3 v) {
    const double steps[] = {round(v.x * REMAINDER_STEPS) + 0.0, round(v.y * REMAINDER_STEPS) + 0.0,
                            round(v.z * REMAINDER_STEPS) + 0.0};
    gr_text_append(key, steps, sizeof steps);
}

static const char *key_of_piece(const splitter *self, const gr_layout_piece *piece) {
    gr_text key = {.arena = self->scratch};
    for (uint32_t i = 0; i < piece->instances.count; i++) {
        const gr_source_instance *instance = &self->source->instances.items[piece->instances.items[i]];
        const gr_source_node *node = &self->source->nodes.items[instance->node];
        gr_affine rest = gr_affine_mul(gr_affine_mul(piece->to_model, instance->world), self->from_own);
        add_rounded(&key, rest.x);
        add_rounded(&key, rest.y);
        add_rounded(&key, rest.z);
        add_rounded(&key, rest.origin);
        gr_text_append(&key, &self->mesh_digests[instance->mesh], sizeof(gr_digest));
        gr_text_append(&key, instance->materials, instance->slot_count * sizeof *instance->materials);
        gr_text_format(&key, "%d %d %u %u;", gr_collider_mark_of(self->scratch, node->name), level_of(node),
                       node->level.number, gr_is_deformed(self->source, instance) ? instance->node : 0);
    }
    gr_digest digest = gr_digest_of(key.data, key.size);
    return gr_arena_format(self->scratch, "%" PRIx64 " %" PRIx64, digest.low, digest.high);
}

static int32_t add_piece(splitter *self, uint32_t node, gr_affine to_model) {
    gr_layout_piece piece = {.source = self->source, .node = node, .to_model = to_model};
    piece.instances.items = self->facts[node].instances.items;
    piece.instances.count = self->facts[node].instances.count;
    int32_t known =
        gr_name_map_add(&self->piece_index, key_of_piece(self, &piece), self->layout.pieces.count);
    if (known != GR_NONE) {
        return known;
    }
    piece.instances.items = gr_copy(self->arena, uint32_t, piece.instances.items, piece.instances.count);
    gr_push(self->arena, &self->layout.pieces, piece);
    return (int32_t)self->layout.pieces.count - 1;
}

// A scale that is nearly `like`, or nearly 1, is exactly that: spheres and vehicles take no other.
static float entity_scale(double scale, float like) {
    if (!(fabs(scale) >= LEAST_SCALE && fabs(scale) <= MOST_SCALE)) {
        return 1.0f;
    }
    like = fabs(fabs(scale) - 1.0) < SCALE_NOISE ? 1.0f : fabsf(like);
    return (float)copysign(fabs(fabs(scale) / (double)like - 1.0) < SCALE_NOISE ? (double)like : scale,
                           scale);
}

static const gr_camera *convert_camera(const splitter *self, const gr_source_camera *given) {
    float unit = (float)gr_dlength(self->to_level.x);
    gr_camera camera = {given->values.field_of_view, unit * given->values.near_plane,
                        unit * given->values.far_plane};
    return gr_copy(self->arena, gr_camera, &camera, 1);
}

// Daylight is what shows a white surface as white in Blender: pi watts a square metre, at 683 lumens a watt.
static const gr_light *convert_light(const splitter *self, const gr_source_light *given) {
    gr_light light = given->values;
    bool is_sun = light.type == GR_LIGHT_SUN;
    light.intensity /= given->photometric ? 683.0f * GR_PI
                       : given->in_watts  ? (is_sun ? 1.0f : 4.0f * GR_PI) * GR_PI
                                          : 1.0f;
    light.intensity = is_sun ? gr_min(light.intensity, BRIGHTEST_SUN) : light.intensity;
    light.range = light.range > 0.0f ? light.range * (float)gr_dlength(self->to_level.x)
                                     : sqrtf(gr_max(light.intensity, FAINTEST_LIGHT) / FAINTEST_LIGHT);
    return gr_copy(self->arena, gr_light, &light, 1);
}

static void add_object(splitter *self, uint32_t n, gr_layout_object object) {
    const gr_source_node *node = &self->source->nodes.items[n];
    node_facts *facts = &self->facts[n];
    gr_affine own = node->camera ? node->camera->aim : node->light ? node->light->aim : self->from_own;
    gr_affine world = gr_affine_mul(self->to_level, gr_affine_mul(gr_affine_translation(node->to_pivot),
                                                                  gr_affine_mul(node->world, own)));
    gr_affine stretch;
    gr_quat turn = gr_affine_split(&world, &stretch).rotation;
    gr_affine place = gr_affine_rotation(gr_widen(gr_v3(turn.x, turn.y, turn.z)), (double)turn.w);
    place.origin = world.origin;
    facts->unplace = gr_affine_inverse(&place);

    int32_t above = node->parent;
    while (above != GR_NONE &&
           (self->facts[above].owner != GR_NONE || self->facts[above].object == GR_NONE)) {
        above = self->source->nodes.items[above].parent;
    }
    gr_affine local = above == GR_NONE ? place : gr_affine_mul(self->facts[above].unplace, place);
    object.parent = above == GR_NONE ? GR_NONE : self->facts[above].object;
    object.transform = gr_affine_split(&local, &(gr_affine){0});
    object.scale = gr_splat(1.0f);
    if (!node->camera && !node->light) {
        object.scale.x = entity_scale(stretch.x.x, 1.0f);
        object.scale.y = entity_scale(stretch.y.y, object.scale.x);
        object.scale.z = entity_scale(stretch.z.z, object.scale.x);
    }
    gr_affine scaling = gr_affine_scaling(gr_widen(object.scale));
    gr_affine to_model =
        gr_affine_mul(gr_affine_inverse(&scaling), gr_affine_mul(facts->unplace, self->to_level));
    object.piece = facts->instances.count ? add_piece(self, n, to_model) : GR_NONE;
    facts->object = (int32_t)self->layout.objects.count;
    gr_push(self->arena, &self->layout.objects, object);
}

static void add_objects(splitter *self) {
    for (uint32_t n = 0; n < self->source->nodes.count; n++) {
        const gr_source_node *node = &self->source->nodes.items[n];
        node_facts *facts = &self->facts[n];
        facts->object = GR_NONE;
        facts->hidden = node->visibility == GR_HIDDEN || (node->visibility == GR_VISIBLE_WITH_PARENT &&
                                                          n > 0 && self->facts[node->parent].hidden);
        if (facts->owner != GR_NONE || (n == 0 && !self->source->root_is_object && !facts->instances.count)) {
            continue;
        }
        add_object(self, n,
                   (gr_layout_object){
                       .name = node->name,
                       .hidden = facts->hidden,
                       .only_collides = facts->has_mesh && gr_is_collider_name(self->scratch, node->name),
                       .camera = node->camera ? convert_camera(self, node->camera) : NULL,
                       .light = node->light && !facts->hidden ? convert_light(self, node->light) : NULL,
                       .properties = node->properties});
    }
}

gr_layout gr_split_layout(gr_arena *arena, const gr_source *source, gr_mat3 adjust) {
    gr_arena *scratch = gr_arena_scratch(arena);
    gr_affine turn = {.x = gr_widen(adjust.x), .y = gr_widen(adjust.y), .z = gr_widen(adjust.z)};
    gr_affine own = gr_affine_mul(turn, own_space(source));
    splitter self = {.arena = arena,
                     .scratch = scratch,
                     .source = source,
                     .to_level = gr_affine_mul(turn, source->to_metres),
                     .from_own = gr_affine_inverse(&own),
                     .facts = gr_new(scratch, node_facts, source->nodes.count),
                     .mesh_digests = gr_new(scratch, gr_digest, source->meshes.count),
                     .piece_index.arena = scratch};
    for (uint32_t i = 0; i < source->meshes.count; i++) {
        self.mesh_digests[i] = digest_of_mesh(scratch, &source->meshes.items[i]);
    }
    for (uint32_t i = 0; i < source->instances.count; i++) {
        self.facts[source->instances.items[i].node].has_mesh = true;
    }
    find_owners(&self);
    for (uint32_t i = 0; i < source->instances.count; i++) {
        node_facts *facts = &self.facts[source->instances.items[i].node];
        facts = facts->owner == GR_NONE ? facts : &self.facts[facts->owner];
        gr_push(scratch, &facts->instances, i);
    }
    add_objects(&self);
    gr_arena_destroy(scratch);
    return self.layout;
}
