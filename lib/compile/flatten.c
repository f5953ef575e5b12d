#include "compile/flatten.h"

#include "asset/chain.h"
#include "asset/defaults.h"
#include "asset/rules.h"
#include "asset/shapes.h"
#include "base/name_map.h"
#include "geometry/mesh/mesh.h"
#include "geometry/mesh/mesh_edit.h"

static const gr_material collider_material = {.base_color = {0.1f, 0.9f, 0.3f, 0.4f},
                                              .roughness = 1.0f,
                                              .alpha_mode = GR_ALPHA_BLEND,
                                              .textures = {GR_NONE, GR_NONE, GR_NONE, GR_NONE, GR_NONE}};

typedef struct flattener {
    gr_arena *arena;
    bool colliders;
    GR_ARRAY(gr_node) nodes;
    GR_ARRAY(gr_part) parts;
    GR_ARRAY(gr_mesh) meshes;
    GR_ARRAY(gr_material) materials;
    GR_ARRAY(gr_texture) textures;
    gr_name_map known; // what has been added already, by a key that says what it was made of
    uint64_t triangle_count;
    bool keeps_scales; // in nodes; or else they go into copies of the meshes
    GR_ARRAY(gr_vec3) scales;
} flattener;

// Where and how a model appears.
typedef struct placing {
    const gr_model *model;
    int32_t parent;
    gr_transform transform;
    gr_vec3 scale, tint;
    uint32_t first_node;         // where the model's nodes went
    const gr_transform *motions; // of its nodes, or NULL at rest
    bool stretched;              // by its own scale, or by its parent's
} placing;

static bool is_one(gr_vec3 v) { return v.x == 1.0f && v.y == 1.0f && v.z == 1.0f; }

// Whether the thing of this key is new. Either way `index` is where it is, or is to go.
static bool is_new(flattener *self, const void *source, gr_vec3 variation, uint32_t *index) {
    const char *key = gr_arena_format(self->arena, "%p %a %a %a", source, (double)variation.x,
                                      (double)variation.y, (double)variation.z);
    int32_t known = gr_name_map_add(&self->known, key, *index);
    *index = known == GR_NONE ? *index : (uint32_t)known;
    return known == GR_NONE;
}

static uint32_t add_node(flattener *self, const char *name, int32_t parent, gr_transform rest) {
    gr_push(self->arena, &self->nodes, (gr_node){.name = name, .parent = parent, .rest = rest});
    gr_push(self->arena, &self->scales, gr_splat(1.0f));
    return self->nodes.count - 1;
}

static uint32_t add_mesh(flattener *self, gr_mesh mesh, uint32_t material) {
    mesh.material = material;
    gr_push(self->arena, &self->meshes, mesh);
    return self->meshes.count - 1;
}

static void add_part(flattener *self, uint32_t mesh, uint32_t node, gr_transform transform) {
    gr_push(self->arena, &self->parts,
            (gr_part){.mesh = mesh,
                      .node = node,
                      .transform = transform,
                      .role = GR_PART_BODY,
                      .track = GR_NONE,
                      .wheel = GR_NONE});
    self->triangle_count += self->meshes.items[mesh].triangle_count;
}

static int32_t add_texture(flattener *self, const gr_texture *texture) {
    uint32_t index = self->textures.count;
    if (is_new(self, texture->data, gr_splat(0.0f), &index)) {
        gr_push(self->arena, &self->textures, *texture);
    }
    return (int32_t)index;
}

static uint32_t add_material(flattener *self, const placing *place, const gr_material *source) {
    uint32_t index = self->materials.count;
    if (is_new(self, source, place->tint, &index)) {
        gr_material material = *source;
        gr_vec4 color = source->base_color;
        material.base_color =
            (gr_vec4){color.x * place->tint.x, color.y * place->tint.y, color.z * place->tint.z, color.w};
        for (int slot = 0; slot < GR_SLOT_COUNT; slot++) {
            int32_t texture = source->textures[slot];
            material.textures[slot] =
                texture == GR_NONE ? GR_NONE : add_texture(self, &place->model->textures[texture]);
        }
        gr_push(self->arena, &self->materials, material);
    }
    return index;
}

// `kind` and the colour tell one with no texture from the others.
static uint32_t add_plain_material(flattener *self, const char *kind, gr_material material) {
    uint32_t index = self->materials.count;
    gr_vec4 color = material.base_color;
    if (material.textures[GR_SLOT_BASE_COLOR] != GR_NONE ||
        is_new(self, kind, gr_v3(color.x, color.y, color.z), &index)) {
        material.name = kind;
        gr_push(self->arena, &self->materials, material);
    }
    return index;
}

static gr_transform in_world(const placing *place, gr_transform in_model) {
    in_model.position = gr_mul(in_model.position, place->scale);
    return gr_transform_mul(place->transform, in_model);
}

static gr_transform posed(const placing *place, int32_t node, gr_transform at_rest) {
    return place->motions && node != GR_NONE ? gr_transform_mul(place->motions[node], at_rest) : at_rest;
}

static void place_scaled(flattener *self, const placing *place, const gr_mesh *mesh, gr_transform transform,
                         uint32_t material, uint32_t node) {
    gr_mesh scaled = gr_copy_mesh(self->arena, mesh);
    gr_move_mesh(&scaled, transform);
    gr_scale_mesh(&scaled, place->scale);
    add_part(self, add_mesh(self, scaled, material), node, place->transform);
}

// Draws a mesh of the model's at `transform` in the model. Unscaled uses of a mesh share it.
static void place_mesh(flattener *self, const placing *place, const gr_mesh *mesh, gr_transform transform,
                       uint32_t node) {
    uint32_t material = add_material(self, place, &place->model->materials[mesh->material]);
    uint32_t index = self->meshes.count;
    if (is_one(place->scale)) {
        if (is_new(self, mesh, place->tint, &index)) {
            add_mesh(self, *mesh, material);
        }
        add_part(self, index, node, in_world(place, transform));
    } else {
        place_scaled(self, place, mesh, transform, material, node);
    }
}

// Rigid links are instances of one mesh, each at a node. Bending ones differ, and make one mesh together.
static void place_links(flattener *self, const placing *place, int32_t track_index, uint32_t track_node) {
    const gr_model *model = place->model;
    const gr_track *track = &model->rig->tracks[track_index];
    gr_vec2 *samples = gr_new(self->arena, gr_vec2, gr_chain_sample_count(track));
    gr_sample_rest_chain(track, samples);
    uint32_t first_link = self->nodes.count;
    for (uint32_t link = 0; !track->bends && link < track->link_count; link++) {
        gr_transform transform = gr_transform_mul(model->rig->frame, gr_link_transform(track, samples, link));
        add_node(self, gr_arena_format(self->arena, "track%d_link%u", track_index, link), (int32_t)track_node,
                 in_world(place, transform));
    }
    for (const gr_part *part = model->lods[0].parts; part < model->lods[0].parts + model->lods[0].part_count;
         part++) {
        const gr_mesh *mesh = &model->meshes[part->mesh];
        if (part->role != GR_PART_LINK || part->track != track_index) {
            continue;
        }
        if (track->bends) {
            gr_mesh laid = gr_lay_links(self->arena, model->rig->frame, track, mesh);
            place_mesh(self, place, gr_copy(self->arena, gr_mesh, &laid, 1), gr_transform_identity(),
                       track_node);
        }
        for (uint32_t link = 0; !track->bends && link < track->link_count; link++) {
            gr_transform transform =
                gr_transform_mul(model->rig->frame, gr_link_transform(track, samples, link));
            place_mesh(self, place, mesh, transform, first_link + link);
        }
    }
}

// Gives the parts that move as one a node of their own, at `center` in rig space and with X along their axle.
static void place_moving(flattener *self, const placing *place, gr_part like, gr_vec3 center,
                         const char *name, uint32_t parent) {
    const gr_model *model = place->model;
    gr_transform rest = gr_transform_mul(model->rig->frame, gr_transform_at(center, gr_quat_identity()));
    uint32_t node = add_node(self, name, (int32_t)parent, in_world(place, rest));
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_part *part = &model->lods[0].parts[p];
        if (part->role == like.role && part->wheel == like.wheel &&
            (like.role == GR_PART_TYRE || part->track == like.track)) {
            place_mesh(self, place, &model->meshes[part->mesh], part->transform, node);
        }
    }
}

static void place_track(flattener *self, const placing *place, int32_t track_index) {
    const gr_model *model = place->model;
    const gr_track *track = &model->rig->tracks[track_index];
    uint32_t track_node = add_node(self, gr_arena_format(self->arena, "track%d", track_index),
                                   (int32_t)place->first_node, in_world(place, model->rig->frame));
    for (int32_t w = 0; w < (int32_t)track->wheel_count; w++) {
        const gr_wheel *wheel = &track->wheels[w];
        if (wheel->modelled) {
            place_moving(self, place, (gr_part){.role = GR_PART_WHEEL, .track = track_index, .wheel = w},
                         wheel->center, gr_arena_format(self->arena, "track%d_wheel%d", track_index, w),
                         track_node);
        }
        if (wheel->swings) {
            place_moving(self, place, (gr_part){.role = GR_PART_ARM, .track = track_index, .wheel = w},
                         gr_from_side_view(wheel->pivot, wheel->center.x),
                         gr_arena_format(self->arena, "track%d_arm%d", track_index, w), track_node);
        }
    }
    place_links(self, place, track_index, track_node);
}

// Whether a part goes under a node that is made for the running gear, and not under the artist's.
static bool has_gear_node(const gr_model *model, const gr_part *part) {
    if (part->role == GR_PART_WHEEL || part->role == GR_PART_ARM) {
        const gr_wheel *wheel = &model->rig->tracks[part->track].wheels[part->wheel];
        return part->role == GR_PART_WHEEL ? wheel->modelled : wheel->swings;
    }
    return part->role == GR_PART_LINK || part->role == GR_PART_TYRE;
}

static void place_model(flattener *self, placing *place) {
    const gr_model *model = place->model;
    place->first_node = self->nodes.count;
    for (const gr_node *node = model->nodes; node < model->nodes + model->node_count; node++) {
        add_node(self, node->name,
                 node->parent == GR_NONE ? place->parent : (int32_t)place->first_node + node->parent,
                 in_world(place, posed(place, (int32_t)(node - model->nodes), node->rest)));
    }
    for (uint32_t p = 0; p < model->lods[0].part_count; p++) {
        const gr_part *part = &model->lods[0].parts[p];
        if (!has_gear_node(model, part)) {
            place_mesh(self, place, &model->meshes[part->mesh],
                       posed(place, (int32_t)part->node, part->transform), place->first_node + part->node);
        }
    }
    for (uint32_t t = 0; model->rig && t < model->rig->track_count; t++) {
        place_track(self, place, (int32_t)t);
    }
    for (uint32_t i = 0; model->rig && i < model->rig->tyre_count; i++) {
        place_moving(self, place, (gr_part){.role = GR_PART_TYRE, .wheel = (int32_t)i},
                     model->rig->tyres[i].center, gr_arena_format(self->arena, "tyre%u", i),
                     place->first_node);
    }
}

static const char *collider_name(flattener *self, gr_shape_type type, const char *subject) {
    static const char *const prefixes[] = {[GR_SHAPE_SPHERE] = "USP",
                                           [GR_SHAPE_CAPSULE] = "UCP",
                                           [GR_SHAPE_BOX] = "UBX",
                                           [GR_SHAPE_HULL] = "UCX"};
    return type <= GR_SHAPE_HULL
               ? gr_arena_format(self->arena, "%s_%s_%02u", prefixes[type], subject, self->nodes.count)
               : gr_arena_format(self->arena, "%s-colonly", subject);
}

// Unreal gives a collider to the mesh that it is named for, so each needs a node that draws something.
// Returns one for each of the model's nodes, and at GR_NONE for the model as a whole: itself, or else the
// most detailed that moves with it.
static const uint32_t *find_holders(gr_arena *arena, const placing *place) {
    bool drawn = place->model && place->first_node != UINT32_MAX;
    uint32_t count = place->model ? place->model->node_count : 0;
    uint32_t *holders = gr_new(arena, uint32_t, count + 1) + 1;
    for (int32_t n = GR_NONE; n < (int32_t)count; n++) {
        holders[n] =
            drawn && n != GR_NONE ? place->first_node + (uint32_t)n : (uint32_t)GR_MAX(place->parent, 0);
    }
    if (!drawn) {
        return holders;
    }
    const gr_model *model = place->model;
    uint32_t *carriers = gr_new(arena, uint32_t, count);
    uint32_t *triangles = gr_new(arena, uint32_t, count);
    uint32_t *most = gr_new(arena, uint32_t, model->joint_count + 1);    // triangles in a node, by carrier
    uint32_t *fullest = gr_new(arena, uint32_t, model->joint_count + 1); // and which node that is
    gr_find_carriers(model, carriers);
    for (const gr_part *part = model->lods[0].parts; part < model->lods[0].parts + model->lods[0].part_count;
         part++) {
        uint32_t node = part->node;
        triangles[node] += has_gear_node(model, part) ? 0 : model->meshes[part->mesh].triangle_count;
        if (triangles[node] > most[carriers[node]]) {
            most[carriers[node]] = triangles[node];
            fullest[carriers[node]] = node;
        }
    }
    for (int32_t n = GR_NONE; n < (int32_t)count; n++) {
        uint32_t carrier = n == GR_NONE ? 0 : carriers[n];
        if ((n == GR_NONE || triangles[n] == 0) && most[carrier] > 0) {
            holders[n] = place->first_node + fullest[carrier];
        }
    }
    return holders;
}

// Of a mesh collider, the triangles that a joint turns; or with 0, the others.
static gr_mesh piece_of_mesh(gr_arena *arena, const gr_model *model, const gr_mesh_tree *tree,
                             uint32_t carrier) {
    uint32_t *carriers = gr_new(arena, uint32_t, model->node_count);
    GR_ARRAY(uint32_t) corners = {0};
    gr_find_carriers(model, carriers);
    for (uint32_t i = 0; i < 3 * tree->triangle_count; i++) {
        if (carriers[tree->tags ? tree->tags[i / 3] : tree->only_tag] == carrier) {
            gr_push(arena, &corners, gr_mesh_corner(tree->triangles[i / 3], (int)(i % 3)));
        }
    }
    gr_mesh whole = {.positions = gr_copy(arena, gr_vec3, tree->vertices, tree->vertex_count),
                     .vertex_count = tree->vertex_count};
    return gr_mesh_of_triangles(arena, &whole, corners.items, corners.count / 3);
}

// A convex shape or a surface, at `transform` in the model. `carrier` picks a piece of a mesh, unless it is
// GR_NONE.
static void place_solid(flattener *self, const placing *place, const gr_shape *shape, int32_t carrier,
                        gr_transform transform, uint32_t parent) {
    static const char material_name[] = "collider";
    uint32_t mesh = self->meshes.count;
    if (is_new(self, shape, gr_v3(-1.0f, -1.0f, (float)carrier), &mesh)) {
        add_mesh(self,
                 carrier == GR_NONE
                     ? gr_tessellate_shape(self->arena, shape)
                     : piece_of_mesh(self->arena, place->model, shape->mesh, (uint32_t)carrier),
                 add_plain_material(self, material_name, collider_material));
    }
    gr_mesh made = self->meshes.items[mesh];
    if (made.triangle_count == 0) {
        return;
    }
    gr_shape_type type = place->stretched ? GR_MAX(shape->type, GR_SHAPE_HULL) : shape->type;
    const char *name = collider_name(self, type, self->nodes.items[parent].name);
    uint32_t node = add_node(self, name, (int32_t)parent, in_world(place, transform));
    if (is_one(place->scale)) {
        add_part(self, mesh, node, in_world(place, transform));
    } else {
        place_scaled(self, place, &made, transform, made.material, node);
    }
}

static void place_collider(flattener *self, const placing *place, const gr_shape *shape) {
    const gr_model *model = place->model;
    const gr_transform rest = gr_transform_identity();
    const uint32_t *holders = find_holders(self->arena, place);
    if (shape->type == GR_SHAPE_COMPOUND) {
        for (uint32_t i = 0; i < shape->compound->child_count; i++) {
            const gr_compound_child *child = &shape->compound->children[i];
            place_solid(self, place, &child->shape, GR_NONE, posed(place, child->node, child->transform),
                        holders[model ? child->node : GR_NONE]);
        }
    } else if (shape->type == GR_SHAPE_MESH && model && model->joint_count > 0) {
        for (uint32_t carrier = 0; carrier <= model->joint_count; carrier++) {
            int32_t node = carrier ? (int32_t)model->joints[carrier - 1].node : GR_NONE;
            place_solid(self, place, shape, (int32_t)carrier, posed(place, node, rest), holders[node]);
        }
    } else if (shape->type != GR_SHAPE_NONE) {
        place_solid(self, place, shape, GR_NONE, rest, holders[GR_NONE]);
    }
}

// An entity with no model is drawn as its shape. Terrain is textured from above.
static void place_shape(flattener *self, const gr_scene *scene, const gr_scene_entity *entity,
                        const gr_shape *shape, uint32_t node) {
    static const char *const kinds[] = {
        [GR_SURFACE_PLAIN] = "shape", [GR_SURFACE_MUD] = "mud", [GR_SURFACE_WATER] = "water"};
    uint32_t index = self->meshes.count;
    if (entity->terrain || entity->surface != GR_SURFACE_PLAIN ||
        is_new(self, shape, entity->color, &index)) {
        gr_mesh mesh = gr_tessellate_shape(self->arena, shape);
        gr_material material = gr_shape_material(entity);
        if (entity->terrain && entity->terrain->texture != GR_NONE) {
            material.base_color = (gr_vec4){entity->color.x, entity->color.y, entity->color.z, 1.0f};
            material.textures[GR_SLOT_BASE_COLOR] =
                add_texture(self, &scene->textures[entity->terrain->texture]);
            mesh.uvs[0] = gr_new(self->arena, gr_vec2, mesh.vertex_count);
            for (uint32_t i = 0; i < mesh.vertex_count; i++) {
                mesh.uvs[0][i] =
                    gr_scale2(gr_v2(mesh.positions[i].x, mesh.positions[i].z), 1.0f / entity->terrain->tile);
            }
        }
        add_mesh(self, mesh, add_plain_material(self, kinds[entity->surface], material));
    }
    add_part(self, index, node, self->nodes.items[node].rest);
}

static const gr_shape *entity_shape(const gr_scene *scene, const gr_scene_entity *entity,
                                    const gr_model *model) {
    int32_t collider = entity->forms[entity->first_form].collider;
    if (collider != GR_NONE || !model) {
        return collider != GR_NONE ? &scene->colliders[collider].shape : NULL;
    }
    gr_motion motion = entity->body ? entity->body->motion : model->rig ? GR_DYNAMIC : GR_STATIC;
    return gr_takes_static_collider(model, motion) ? &model->static_collider : &model->collider.shape;
}

// NULL if it is at rest.
static const gr_transform *pose_of(gr_arena *arena, const gr_scene_entity *entity, const gr_model *model) {
    float *angles = gr_new(arena, float, model->joint_count);
    bool turned = false;
    for (uint32_t j = 0; j < model->joint_count; j++) {
        angles[j] = gr_limit_joint(&model->joints[j], gr_posed_angle(entity, &model->joints[j]));
        turned |= angles[j] != 0.0f;
    }
    gr_transform *motions = turned ? gr_new(arena, gr_transform, model->node_count) : NULL;
    if (motions) {
        gr_pose_nodes(model, angles, 1, motions);
    }
    return motions;
}

// Entity i has node i. Its children do not share its scale, so that goes on a node between it and its model.
static void place_entity(flattener *self, const gr_assets *assets, const gr_scene *scene, uint32_t index) {
    const gr_scene_entity *entity = &scene->entities[index];
    const gr_form *form = &entity->forms[entity->first_form];
    const gr_model *model = form->model == GR_NONE ? NULL : &assets->models[form->model];
    const gr_shape *shape = entity_shape(scene, entity, model);
    const placing bare = {
        .parent = (int32_t)index, .transform = self->nodes.items[index].rest, .scale = gr_splat(1.0f)};
    placing place = {model,
                     bare.parent,
                     bare.transform,
                     entity->scale,
                     entity->color,
                     UINT32_MAX,
                     model ? pose_of(self->arena, entity, model) : NULL,
                     gr_stretches(entity->scale)};
    if (model && self->keeps_scales && !is_one(entity->scale)) {
        place.parent = (int32_t)add_node(self, model->name, bare.parent, bare.transform);
        self->scales.items[place.parent] = entity->scale;
        place.scale = bare.scale;
    }
    if (entity->visible && model) {
        place_model(self, &place);
    } else if (entity->visible && shape && shape->type != GR_SHAPE_NONE && shape->type != GR_SHAPE_COMPOUND) {
        place_shape(self, scene, entity, shape, index);
    }
    if (self->colliders && shape) {
        // A scene's own collider is at the entity's scale already.
        place_collider(self, form->collider == GR_NONE ? &place : &bare, shape);
    }
}

// Within its parent. A rider starts on its bone at rest.
static gr_transform place_in_parent(const gr_assets *assets, const gr_scene *scene,
                                    const gr_scene_entity *entity) {
    const gr_scene_entity *parent = entity->parent == GR_NONE ? NULL : &scene->entities[entity->parent];
    bool rides = entity->bone && *entity->bone && parent && parent->form_count;
    int32_t model = rides ? parent->forms[parent->first_form].model : GR_NONE;
    for (uint32_t n = 0; model != GR_NONE && n < assets->models[model].node_count; n++) {
        const gr_node *node = &assets->models[model].nodes[n];
        if (strcmp(node->name, entity->bone) == 0) {
            return gr_transform_mul(
                gr_transform_at(gr_mul(node->rest.position, parent->scale), node->rest.rotation),
                entity->transform);
        }
    }
    return entity->transform;
}

static flattener start(gr_arena *arena, bool colliders) {
    flattener self = {.arena = arena, .colliders = colliders, .known = {.arena = arena}};
    gr_reserve(arena, &self.nodes, 1);
    return self;
}

static gr_model finish(const flattener *self, const char *name) {
    gr_lod lod = {.parts = self->parts.items, .part_count = self->parts.count};
    return (gr_model){.name = name,
                      .triangle_count = (uint32_t)GR_MIN(self->triangle_count, (uint64_t)UINT32_MAX),
                      .nodes = self->nodes.items,
                      .node_count = self->nodes.count,
                      .lods = gr_copy(self->arena, gr_lod, &lod, 1),
                      .lod_count = 1,
                      .meshes = self->meshes.items,
                      .mesh_count = self->meshes.count,
                      .materials = self->materials.items,
                      .material_count = self->materials.count,
                      .textures = self->textures.items,
                      .texture_count = self->textures.count};
}

static void place_alone(flattener *self, const gr_model *model, int32_t parent, bool colliders) {
    placing place = {model, parent, gr_transform_identity(), gr_splat(1.0f), gr_splat(1.0f), 0, NULL, false};
    place_model(self, &place);
    if (colliders) {
        place_collider(self, &place, &model->collider.shape);
    }
}

gr_model gr_flatten_model(gr_arena *arena, const gr_model *model, bool colliders) {
    flattener self = start(arena, colliders);
    place_alone(&self, model, GR_NONE, colliders);
    return finish(&self, model->name);
}

gr_model gr_flatten_levels(gr_arena *arena, const gr_model *model, bool colliders) {
    flattener self = start(arena, colliders);
    gr_model level = *model;
    for (uint32_t i = 0; i < model->lod_count; i++, level.lods++) {
        uint32_t first_part = self.parts.count;
        uint32_t holder = add_node(&self, gr_arena_format(arena, "%s_LOD%u", model->name, i), GR_NONE,
                                   gr_transform_identity());
        place_alone(&self, &level, (int32_t)holder, colliders && i == 0);
        for (uint32_t p = first_part; i > 0 && p < self.parts.count; p++) {
            self.parts.items[p].node = holder;
        }
        self.nodes.count = self.scales.count = i > 0 ? holder + 1 : self.nodes.count;
    }
    return finish(&self, model->name);
}

gr_model gr_flatten_scene(gr_arena *arena, const gr_assets *assets, const gr_scene *scene, bool colliders,
                          const gr_vec3 **scales) {
    flattener self = start(arena, colliders);
    self.keeps_scales = scales != NULL;
    for (const gr_scene_entity *entity = scene->entities; entity < scene->entities + scene->entity_count;
         entity++) {
        gr_transform parent =
            entity->parent == GR_NONE ? gr_transform_identity() : self.nodes.items[entity->parent].rest;
        add_node(&self, entity->name, entity->parent,
                 gr_transform_mul(parent, place_in_parent(assets, scene, entity)));
    }
    for (uint32_t i = 0; i < scene->entity_count; i++) {
        if (scene->entities[i].form_count) {
            place_entity(&self, assets, scene, i);
        }
    }
    if (scales) {
        *scales = self.scales.items;
    }
    return finish(&self, scene->name);
}
