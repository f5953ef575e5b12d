// The rigs of generated tanks raise no alarm, and for each thing that is inspected a damaged one does.
#include "base/polygon.h"
#include "check/check.h"
#include "geometry/mesh/mesh_edit.h"
#include "tank.h"
#include "tests/support/rigging.h"
#include "tests/support/test.h"

#include <stdio.h>

typedef struct subject {
    gr_arena *arena;
    gr_model source;
    test_rigged rigged;
    gr_model *model;
    gr_joint joints[2];
    bool front_is_given, joints_were_sought;
    const gr_gear_record *earlier;
} subject;

enum { TURRET, GUN };

static subject *rig_tank(gr_arena *arena, tank_plan plan) {
    subject *s = gr_new(arena, subject, 1);
    s->arena = arena;
    s->source = tank_make(arena, plan).model;
    s->rigged = rig_in_test(arena, tank_make(arena, plan).model, NULL);
    s->model = &s->rigged.model;
    assert_non_null(s->model->rig);
    s->model->joints = s->joints;
    s->model->joint_count = tank_joints(s->model, s->joints);
    return s;
}

static gr_comparison compare(const subject *s) {
    return (gr_comparison){&s->source,
                           s->model,
                           s->rigged.findings.correction,
                           paint_in_test(s->arena, &s->source),
                           s->front_is_given,
                           s->joints_were_sought,
                           s->joints_were_sought,
                           .earlier = s->earlier};
}

static gr_inspection inspect(const subject *s) {
    gr_comparison comparison = compare(s);
    return gr_inspect_rig(s->arena, &comparison);
}

// Runs the statement that follows for each part of the model whose node's name starts so.
#define FOR_PARTS(part, model, start) \
    for (gr_part * (part) = (model)->lods->parts; (part) < (model)->lods->parts + (model)->lods->part_count; \
         (part)++) \
        if (strncmp((model)->nodes[(part)->node].name, start, strlen(start)) == 0)

static void remove_parts(gr_model *model, const char *start) {
    FOR_PARTS(part, model, start) {
        model->meshes[part->mesh].triangle_count = model->meshes[part->mesh].vertex_count = 0;
    }
}

static gr_part *add_part(subject *s, gr_model *model, gr_mesh mesh, gr_part like) {
    gr_mesh *meshes = gr_new(s->arena, gr_mesh, model->mesh_count + 1);
    gr_part *parts = gr_new(s->arena, gr_part, model->lods->part_count + 1);
    model->meshes = memcpy(meshes, model->meshes, model->mesh_count * sizeof *meshes);
    model->lods->parts = memcpy(parts, model->lods->parts, model->lods->part_count * sizeof *parts);
    like.mesh = model->mesh_count;
    meshes[model->mesh_count++] = mesh;
    parts[model->lods->part_count] = like;
    return &parts[model->lods->part_count++];
}

static void freeze(gr_part *part) {
    *part = (gr_part){part->mesh, part->node, part->transform, GR_PART_BODY, GR_NONE, GR_NONE};
}

// Adds a still copy of a node's parts to both models, scaled and then moved.
static void add_copy(subject *s, const char *start, float scale, gr_vec3 shift) {
    gr_model original = s->source;
    original.lods = gr_copy(s->arena, gr_lod, original.lods, 1);
    FOR_PARTS(part, &original, start) {
        gr_mesh mesh = gr_copy_mesh(s->arena, &original.meshes[part->mesh]);
        gr_scale_mesh(&mesh, gr_splat(scale));
        gr_move_mesh(&mesh, gr_transform_at(shift, gr_quat_identity()));
        add_part(s, &s->source, mesh, *part);
        add_part(s, s->model, mesh, *part);
    }
}

static gr_mesh *left_link(subject *s) {
    FOR_PARTS(part, s->model, "track_left") {
        if (part->role == GR_PART_LINK) {
            return &s->model->meshes[part->mesh];
        }
    }
    return NULL;
}

static void warp_uvs(subject *s, float (*warp)(float share)) {
    gr_mesh *link = left_link(s);
    gr_vec2 *uvs = link->uvs[link->uvs[1] != NULL];
    float low = FLT_MAX;
    float high = -FLT_MAX;
    for (uint32_t i = 0; i < link->vertex_count; i++) {
        low = gr_min(low, uvs[i].y);
        high = gr_max(high, uvs[i].y);
    }
    for (uint32_t i = 0; i < link->vertex_count; i++) {
        uvs[i].y = gr_lerp(low, high, warp(link->positions[i].z / s->model->rig->tracks[0].pitch));
    }
}

static float folded(float share) { return gr_min(share, 1.0f - share); }
static float reversed(float share) { return 1.0f - share; }
static float doubled(float share) { return 2.0f * share; }
static float stilled(float share) { return 0.0f * share; }

static void lose_images(subject *s) { s->source.textures = NULL; }
static void mirror_paint(subject *s) { warp_uvs(s, folded); }
static void shrink_paint(subject *s) { warp_uvs(s, doubled); }
static void blank_paint(subject *s) { warp_uvs(s, stilled); }
static void change_material(subject *s) { left_link(s)->material = 4; }

static void reverse_unseen_paint(subject *s) {
    lose_images(s);
    warp_uvs(s, reversed);
}

static void mirror_unseen_paint(subject *s) {
    lose_images(s);
    mirror_paint(s);
}

static void blank_unseen_paint(subject *s) {
    lose_images(s);
    blank_paint(s);
}

static void lose_a_wheel(subject *s) { remove_parts(s->model, "road_wheel_left_3"); }
static void add_a_gun(subject *s) { remove_parts(&s->source, "gun"); }
static void narrow_links(subject *s) { gr_scale_mesh(left_link(s), gr_v3(0.6f, 1.0f, 1.0f)); }
static void flatten_skirts(subject *s) { gr_scale_mesh(left_link(s), gr_v3(1.0f, 0.2f, 1.0f)); }

static void freeze_a_wheel(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        if (part->role == GR_PART_WHEEL) {
            s->model->rig->tracks[0].wheels[part->wheel].modelled = false;
        }
        freeze(part);
    }
}

// Each point goes to the nearest corner of a pentagon of its own radius.
static void freeze_a_pentagon(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        gr_vec3 center = s->model->nodes[part->node].rest.position;
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            gr_vec3 offset = gr_sub(mesh->positions[i], center);
            float angle = roundf(gr_atan2(offset.y, offset.z) / (0.4f * GR_PI)) * 0.4f * GR_PI;
            float radius = gr_length2(gr_v2(offset.y, offset.z));
            mesh->positions[i] =
                gr_add(center, gr_v3(offset.x, radius * gr_sin(angle), radius * gr_cos(angle)));
        }
    }
    freeze_a_wheel(s);
}

// A sliver from the wheel to the far side of the hull makes it one piece with something that is not round.
static void freeze_a_welded_wheel(subject *s) {
    freeze_a_wheel(s);
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        gr_mesh *mesh = &s->model->meshes[part->mesh];
        uint32_t *indices = gr_new(s->arena, uint32_t, 6 * (size_t)mesh->triangle_count);
        gr_vec3 *positions = gr_new(s->arena, gr_vec3, mesh->vertex_count + 1);
        mesh->positions = memcpy(positions, mesh->positions, mesh->vertex_count * sizeof *positions);
        mesh->indices = memcpy(indices, mesh->indices, 3 * (size_t)mesh->triangle_count * sizeof *indices);
        positions[mesh->vertex_count] = gr_v3(0.0f, 1.0f, 2.0f);
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            uint32_t *sliver = &indices[3 * (mesh->triangle_count + t)];
            sliver[0] = sliver[1] = indices[3 * t];
            sliver[2] = mesh->vertex_count;
        }
        mesh->vertex_count++;
        mesh->triangle_count *= 2;
    }
}

static void freeze_half_a_wheel(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        if (strcmp(s->model->materials[s->model->meshes[part->mesh].material].name, "rubber") == 0) {
            freeze(part);
        }
    }
}

static void freeze_teeth(subject *s) {
    const gr_rig *rig = s->model->rig;
    FOR_PARTS(part, s->model, "track_left") {
        gr_mesh *mesh = &s->model->meshes[part->mesh];
        if (strcmp(s->model->materials[mesh->material].name, "steel") == 0) {
            *mesh = gr_lay_links(s->arena, rig->frame, &rig->tracks[0], mesh);
            freeze(part);
        }
    }
}

static void lose_teeth(subject *s) {
    FOR_PARTS(part, s->model, "track_left") {
        gr_mesh *mesh = &s->model->meshes[part->mesh];
        if (strcmp(s->model->materials[mesh->material].name, "steel") == 0) {
            mesh->vertex_count = mesh->triangle_count = 0;
        }
    }
}

static void freeze_arms(subject *s) {
    FOR_PARTS(part, s->model, "") {
        if (part->role == GR_PART_ARM) {
            s->model->rig->tracks[part->track].wheels[part->wheel].swings = false;
            freeze(part);
        }
    }
}

static void widen_links(subject *s) {
    FOR_PARTS(part, s->model, "track_left") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->positions[i].x *= 1.6f;
        }
    }
}

static void add_tyre(subject *s) { add_copy(s, "road_wheel_left_3", 1.0f, gr_v3(0.0f, -0.07f, -4.0f)); }
static void add_track(subject *s) { add_copy(s, "track_left", 0.5f, gr_v3(-0.6f, 0.0f, 5.0f)); }
static void add_giant_hull(subject *s) { add_copy(s, "hull", 2.5f, gr_splat(0.0f)); }

static void merge_wheels(subject *s) {
    int32_t first = GR_NONE;
    FOR_PARTS(part, s->model, "road_wheel_left") {
        first = first == GR_NONE ? part->wheel : first;
        part->wheel = first;
    }
}

static void move_an_axle(subject *s) { s->model->rig->tracks[1].wheels[1].center.z += 0.08f; }
static void halve_a_radius(subject *s) { s->model->rig->tracks[1].wheels[1].radius *= 0.5f; }

static void tilt_a_wheel(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->positions[i].x += 0.2f * mesh->positions[i].y;
        }
    }
}

static void make_track_a_circle(subject *s) {
    gr_track *track = &s->model->rig->tracks[0];
    for (uint32_t i = 0; i < track->point_count; i++) {
        float angle = 2.0f * GR_PI * (float)i / (float)track->point_count;
        track->points[i].position = gr_v2(gr_cos(angle), 1.0f + gr_sin(angle));
    }
}

static void remove_gun(subject *s) {
    const char *const above[] = {"gun", "turret"};
    for (size_t i = 0; i < GR_COUNT(above); i++) {
        remove_parts(&s->source, above[i]);
        remove_parts(s->model, above[i]);
    }
}

static void turn_gun_round(subject *s) {
    gr_transform half_turn = {.rotation = gr_quaternion(gr_v3(0.0f, 1.0f, 0.0f), 0.0f)};
    const char *const above[] = {"gun", "turret"};
    for (size_t i = 0; i < GR_COUNT(above); i++) {
        FOR_PARTS(part, &s->source, above[i]) { part->transform = half_turn; }
        FOR_PARTS(part, s->model, above[i]) { part->transform = half_turn; }
    }
    s->model->joint_count = 0;
}

static void give_the_wrong_front(subject *s) {
    turn_gun_round(s);
    s->front_is_given = true;
}

static void miss_the_joints(subject *s) {
    s->model->joint_count = 0;
    s->joints_were_sought = true;
}

static void dip_the_gun(subject *s) { s->joints[GUN].min = -60.0f * GR_DEGREE; }
static void misplace_ring(subject *s) { s->joints[TURRET].pivot.z += 0.9f; }
static void nudge_ring(subject *s) { s->joints[TURRET].pivot.z += 0.45f; }
static void lean_the_ring(subject *s) { s->joints[TURRET].axis = gr_normalize(gr_v3(0.0f, 1.0f, 0.3f)); }
static void advance_trunnions(subject *s) { s->joints[GUN].pivot.z -= 1.4f; }
static void misplace_trunnions(subject *s) { s->joints[GUN].pivot = gr_splat(0.0f); }
static void tip_the_ring(subject *s) { s->joints[TURRET].axis = gr_v3(1.0f, 0.0f, 0.0f); }
static void orphan_gun(subject *s) { s->model->nodes[s->joints[GUN].node].parent = 0; }

static void take_stowage_along(subject *s) {
    uint32_t first = s->model->lods->part_count;
    add_copy(s, "road_wheel_left_3", 0.5f, gr_v3(0.0f, s->joints[TURRET].pivot.y - 0.25f, 2.0f));
    for (uint32_t i = first; i < s->model->lods->part_count; i++) {
        s->model->lods->parts[i].node = s->joints[TURRET].node;
    }
}

// Half of the turret stays on the hull.
static void split_turret(subject *s) {
    gr_part turret = {0};
    FOR_PARTS(part, s->model, "turret") {
        bool larger =
            s->model->meshes[part->mesh].triangle_count > s->model->meshes[turret.mesh].triangle_count;
        turret = larger || turret.node == 0 ? *part : turret;
    }
    gr_mesh *mesh = &s->model->meshes[turret.mesh];
    mesh->triangle_count /= 2;
    gr_mesh rest = *mesh;
    rest.indices += 3 * (size_t)mesh->triangle_count;
    turret.node = 0;
    add_part(s, s->model, rest, turret);
}

// Adds the same to both models: a rectangle about `middle` that faces along u x v.
static void add_plate(subject *s, gr_vec3 middle, gr_vec3 u, gr_vec3 v) {
    gr_mesh mesh = {.positions = gr_new(s->arena, gr_vec3, 4),
                    .indices = gr_new(s->arena, uint32_t, 6),
                    .vertex_count = 4,
                    .triangle_count = 2};
    for (int i = 0; i < 4; i++) {
        mesh.positions[i] =
            gr_add_scaled(gr_add_scaled(middle, u, i & 1 ? 1.0f : -1.0f), v, i & 2 ? 1.0f : -1.0f);
    }
    memcpy(mesh.indices, (uint32_t[]){0, 1, 3, 0, 3, 2}, 6 * sizeof(uint32_t));
    gr_part part = {0, 0, gr_transform_identity(), GR_PART_BODY, GR_NONE, GR_NONE};
    add_part(s, &s->source, mesh, part);
    add_part(s, s->model, mesh, part);
}

// The deck becomes four plates round a well that the turret just covers at rest.
static void open_the_deck(subject *s) {
    remove_parts(&s->source, "hull");
    remove_parts(s->model, "hull");
    gr_vec3 ring = s->joints[TURRET].pivot;
    for (int side = -1; side <= 1; side += 2) {
        add_plate(s, gr_add(ring, gr_v3(1.1f * (float)side, 0.0f, 0.0f)), gr_v3(0.0f, 0.0f, 3.0f),
                  gr_v3(0.4f, 0.0f, 0.0f));
        add_plate(s, gr_add(ring, gr_v3(0.0f, 0.0f, side < 0 ? -1.9f : 2.5f)), gr_v3(0.0f, 0.0f, 1.0f),
                  gr_v3(0.7f, 0.0f, 0.0f));
    }
}

// One that goes all the way round may brush a little of the deck, but this takes 9% of its plan.
static void raise_one_fender(subject *s) {
    add_plate(s, gr_add(s->joints[TURRET].pivot, gr_v3(1.95f, 0.7f, 0.0f)), gr_v3(0.0f, 0.0f, 2.0f),
              gr_v3(0.6f, 0.0f, 0.0f));
}

static void raise_the_fenders(subject *s) {
    for (int side = -1; side <= 1; side += 2) {
        add_plate(s, gr_add(s->joints[TURRET].pivot, gr_v3(1.75f * (float)side, 0.7f, 0.0f)),
                  gr_v3(0.0f, 0.0f, 2.0f), gr_v3(0.6f, 0.0f, 0.0f));
    }
    s->joints[TURRET].min = -0.5f * GR_PI;
    s->joints[TURRET].max = 0.5f * GR_PI;
}

static void take_the_floor_along(subject *s) {
    add_plate(s, gr_sub(s->joints[TURRET].pivot, gr_v3(0.0f, 0.7f, 0.0f)), gr_v3(0.0f, 0.0f, 2.6f),
              gr_v3(0.8f, 0.0f, 0.0f));
    s->model->lods->parts[s->model->lods->part_count - 1].node = s->joints[TURRET].node;
}

static void take_the_deck_along(subject *s) {
    add_plate(s, gr_add(s->joints[TURRET].pivot, gr_v3(0.0f, 0.05f, 0.0f)), gr_v3(0.0f, 0.0f, 2.3f),
              gr_v3(1.3f, 0.0f, 0.0f));
    s->model->lods->parts[s->model->lods->part_count - 1].node = s->joints[TURRET].node;
}

// It reaches from the barrel down to the deck, and goes with the turret alone.
static void leave_a_magazine_behind(subject *s) {
    gr_vec3 trunnions = s->joints[GUN].pivot;
    float drop = 0.5f * (trunnions.y - s->joints[TURRET].pivot.y) + 0.2f;
    add_plate(s, gr_add(trunnions, gr_v3(0.0f, -drop, -0.9f)), gr_v3(0.0f, 0.0f, 0.15f),
              gr_v3(0.0f, drop, 0.0f));
    s->model->lods->parts[s->model->lods->part_count - 1].node = s->joints[TURRET].node;
}

static void leave_a_hatch_behind(subject *s) {
    gr_vec3 over_the_bore = gr_add(s->joints[GUN].pivot, gr_v3(0.0f, 0.3f, -0.5f));
    add_plate(s, over_the_bore, gr_v3(0.0f, 0.0f, 0.4f), gr_v3(0.5f, 0.0f, 0.0f));
}

// The gun stands clear of the turret, on a plate of the hull's.
static void leave_the_mantlet_behind(subject *s) {
    gr_model *const models[] = {&s->source, s->model};
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        FOR_PARTS(part, models[i], "gun") { part->transform.position.z -= 0.9f; }
    }
    s->joints[GUN].pivot.z -= 0.9f;
    add_plate(s, s->joints[GUN].pivot, gr_v3(0.0f, 0.6f, 0.0f), gr_v3(0.6f, 0.0f, 0.0f));
}

static void jam_the_turret(subject *s) {
    s->joints[TURRET].min = -6.0f * GR_DEGREE;
    s->joints[TURRET].max = 6.0f * GR_DEGREE;
}

// A roof climbs from one end, along rig Z, to a wall at the other.
static void add_glacis(subject *s, float way) {
    remove_gun(s);
    s->model->joint_count = 0;
    add_plate(s, gr_v3(0.0f, 2.3f, 0.0f), gr_v3(0.0f, 1.0f, -way * 3.3f), gr_v3(-way, 0.0f, 0.0f));
}

static void level_the_roof(subject *s) {
    remove_gun(s);
    add_plate(s, gr_v3(0.0f, 2.3f, 0.0f), gr_v3(0.0f, 0.0f, 3.6f), gr_v3(1.0f, 0.0f, 0.0f));
}

static void slope_down_astern(subject *s) { add_glacis(s, 1.0f); }

// As the rigger leaves a tank that it has turned round to follow its gun: the hull slopes down astern.
static void turn_hull_round(subject *s) {
    gr_model *const models[] = {&s->source, s->model};
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        FOR_PARTS(part, models[i], "hull") {
            part->transform.rotation = gr_quaternion(gr_v3(0.0f, 1.0f, 0.0f), 0.0f);
        }
    }
}

static void name_the_nose_rear(subject *s) {
    add_plate(s, gr_v3(0.0f, 1.0f, -2.5f), gr_v3(0.0f, 0.1f, 0.0f), gr_v3(0.1f, 0.0f, 0.0f));
    s->source.nodes[0].name = "rear_light";
}

static void roll_the_gun(subject *s) { s->joints[GUN].axis = gr_v3(0.0f, 0.0f, 1.0f); }

static void miss_the_gun(subject *s) {
    s->model->joint_count = 1;
    s->joints_were_sought = true;
}

static void miss_the_turret(subject *s) {
    s->joints[0] = s->joints[GUN];
    miss_the_gun(s);
}

static void miss_a_nameless_turret(subject *s) {
    s->model->nodes[s->joints[TURRET].node].name = "cube";
    miss_the_turret(s);
}

static void miss_a_turret_at_the_tail(subject *s) {
    gr_model *const models[] = {&s->source, s->model};
    for (size_t i = 0; i < 2 * GR_COUNT(models); i++) {
        FOR_PARTS(part, models[i / 2], i % 2 ? "gun" : "turret") { part->transform.position.z += 1.7f; }
    }
    s->joints[GUN].pivot.z += 1.7f;
    miss_a_nameless_turret(s);
}

static void shorten_the_gun(subject *s, float length) {
    gr_model *const models[] = {&s->source, s->model};
    float trunnions = s->joints[GUN].pivot.z;
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        FOR_PARTS(part, models[i], "gun") {
            const gr_mesh *mesh = &models[i]->meshes[part->mesh];
            for (uint32_t k = 0; k < mesh->vertex_count; k++) {
                mesh->positions[k].z = gr_max(mesh->positions[k].z, trunnions - length);
            }
        }
    }
}

static void miss_a_short_gun(subject *s) {
    shorten_the_gun(s, 1.3f);
    miss_the_gun(s);
}

// Two flat rails, which show no barrel from the side.
static void miss_the_joints_of_twin_rails(subject *s) {
    remove_parts(&s->source, "gun");
    remove_parts(s->model, "gun");
    for (int side = -1; side <= 1; side += 2) {
        gr_vec3 middle = gr_add(s->joints[GUN].pivot, gr_v3(0.4f * (float)side, 0.0f, -0.8f));
        add_plate(s, middle, gr_v3(0.0f, 0.0f, 1.0f), gr_v3(0.1f, 0.0f, 0.0f));
    }
    s->model->nodes[s->joints[TURRET].node].name = "cube";
    miss_the_joints(s);
}

static void miss_twin_rails_on_the_turret(subject *s) {
    miss_the_joints_of_twin_rails(s);
    for (uint32_t i = 1; i <= 2; i++) {
        s->model->lods->parts[s->model->lods->part_count - i].node = s->joints[TURRET].node;
    }
    miss_the_gun(s);
}

// The turret's faces that look up or ahead go with the gun, and nothing closes what they leave.
static void give_the_gun_the_roof(subject *s) {
    for (uint32_t i = s->model->lods->part_count; i-- > 0;) {
        gr_part part = s->model->lods->parts[i];
        if (part.node != s->joints[TURRET].node) {
            continue;
        }
        gr_mesh *shell = &s->model->meshes[part.mesh];
        gr_mesh roof = gr_copy_mesh(s->arena, shell);
        uint32_t count = shell->triangle_count;
        roof.triangle_count = shell->triangle_count = 0;
        for (size_t t = 0; t < count; t++) {
            const uint32_t *at = &shell->indices[3 * t];
            gr_vec3 normal = gr_normalize(gr_triangle_area(
                (gr_vec3[]){shell->positions[at[0]], shell->positions[at[1]], shell->positions[at[2]]}));
            gr_mesh *to = normal.y > 0.9f || normal.z < -0.7f ? &roof : shell;
            memmove(&to->indices[3 * (size_t)to->triangle_count++], at, 3 * sizeof *at);
        }
        part.node = s->joints[GUN].node;
        add_part(s, s->model, roof, part);
    }
}

static void reverse_a_stubby_gun(subject *s) {
    shorten_the_gun(s, 0.5f);
    turn_hull_round(s);
    give_the_wrong_front(s);
    s->model->joint_count = 2;
    s->joints[TURRET].pivot.z *= -1.0f;
    s->joints[GUN].pivot.z *= -1.0f;
}

// Only the lower half of the wheel was modelled.
static void freeze_a_lower_half(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        gr_mesh *mesh = &s->model->meshes[part->mesh];
        float axle = s->model->nodes[part->node].rest.position.y + 0.01f;
        uint32_t kept = 0;
        for (uint32_t t = 0; t < mesh->triangle_count; t++) {
            const uint32_t *at = &mesh->indices[3 * t];
            if (gr_max(mesh->positions[at[0]].y, gr_max(mesh->positions[at[1]].y, mesh->positions[at[2]].y)) <
                axle) {
                memmove(&mesh->indices[3 * kept++], at, 3 * sizeof *at);
            }
        }
        mesh->triangle_count = kept;
    }
    freeze_a_wheel(s);
}

// The other track hides it from the side.
static void open_the_inner_wall(subject *s) {
    remove_parts(&s->source, "hull");
    remove_parts(s->model, "hull");
    float middle = s->model->rig->tracks[0].x;
    FOR_PARTS(part, s->model, "track_left") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (uint32_t t = 0; part->role == GR_PART_BODY && t < mesh->triangle_count; t++) {
            uint32_t *at = &mesh->indices[3 * t];
            at[1] = gr_transform_point(part->transform, mesh->positions[at[0]]).x > middle ? at[0] : at[1];
        }
    }
}

// The source's solid stays on the hull, flush with the links that were made of it.
static void keep_the_solid(subject *s) {
    FOR_PARTS(part, &s->source, "track_left") { add_part(s, s->model, s->source.meshes[part->mesh], *part); }
}

// Presses each cleat into the belt.
static void flatten_cleats(subject *s) {
    FOR_PARTS(part, s->model, "track_left") {
        gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->positions[i].y = gr_max(mesh->positions[i].y, 0.0f);
        }
    }
}

static void multiply_links(subject *s) {
    gr_track *track = &s->model->rig->tracks[0];
    uint32_t count = track->link_count * 8 / 5;
    float scale = (float)track->link_count / (float)count;
    track->link_count = count;
    track->pitch *= scale;
    FOR_PARTS(part, s->model, "track_left") {
        gr_scale_mesh(&s->model->meshes[part->mesh], gr_v3(1.0f, 1.0f, scale));
    }
}

static void taper_links(subject *s) {
    gr_mesh *link = left_link(s);
    for (uint32_t i = 0; i < link->vertex_count; i++) {
        link->positions[i].y += 0.06f * link->positions[i].z / s->model->rig->tracks[0].pitch;
    }
}

static void stretch_travel(subject *s, float up, float down) {
    const gr_rig *rig = s->model->rig;
    for (const gr_track *track = rig->tracks; track < rig->tracks + rig->track_count; track++) {
        for (gr_wheel *wheel = track->wheels; wheel < track->wheels + track->wheel_count; wheel++) {
            wheel->travel_up = up * track->size.y;
            wheel->travel_down = down * track->size.y;
        }
    }
}

static void lift_wheels_far(subject *s) { stretch_travel(s, 0.6f, 0.0f); }
static void drop_wheels_far(subject *s) { stretch_travel(s, 0.0f, 0.5f); }

static void floor_the_loop(subject *s) {
    const gr_track *track = s->model->rig->tracks;
    add_plate(s, gr_v3(track->x, track->inner + track->outer + 0.02f, 0.0f), gr_v3(0.0f, 0.0f, 1.0f),
              gr_v3(0.5f * track->size.z, 0.0f, 0.0f));
}

// Each wheel has no top.
static void open_the_wheels(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        gr_vec3 axle = s->model->nodes[part->node].rest.position;
        for (uint32_t *at = mesh->indices; at < mesh->indices + 3 * mesh->triangle_count; at += 3) {
            gr_vec3 middle = gr_triangle_middle(
                (gr_vec3[]){mesh->positions[at[0]], mesh->positions[at[1]], mesh->positions[at[2]]});
            at[1] = middle.y > 1.3f * axle.y ? at[0] : at[1];
        }
    }
}

static void put_arms_on_a_frame(subject *s) {
    const gr_track *track = s->model->rig->tracks;
    add_plate(s, gr_v3(track->x - track->size.z, 0.5f, 0.0f), gr_v3(0.0f, 0.0f, 3.0f),
              gr_v3(0.0f, 0.4f, 0.0f));
    FOR_PARTS(part, s->model, "") {
        part->transform.position.x -=
            part->role == GR_PART_ARM && part->track == 0 ? 3.0f * track->size.z : 0.0f;
    }
}

static void bar_the_hubs(subject *s) {
    const gr_track *track = s->model->rig->tracks;
    add_plate(s, gr_v3(track->x - 0.6f * track->size.z, track->wheels[1].center.y, 0.0f),
              gr_v3(0.0f, 0.0f, 2.2f), gr_v3(0.0f, 0.05f, 0.0f));
}

static void wall_the_track_in(subject *s) {
    const gr_track *track = s->model->rig->tracks;
    gr_vec3 up = gr_v3(0.0f, 0.5f * track->size.y, 0.0f);
    gr_vec3 along = gr_v3(0.0f, 0.0f, 0.51f * track->size.x);
    gr_vec3 across = gr_v3(0.7f * track->size.z, 0.0f, 0.0f);
    gr_vec3 middle = gr_v3(track->x, 0.6f * track->size.y, 0.0f);
    add_plate(s, gr_sub(middle, across), along, up);
    add_plate(s, gr_add(middle, along), across, up);
    add_plate(s, gr_sub(middle, along), up, across);
}

// The source's track is black, but for the faces that look along an axis, which are green.
static void paint_faces(subject *s, gr_vec3 axis) {
    FOR_PARTS(part, &s->source, "track_left") {
        gr_mesh *mesh = &s->source.meshes[part->mesh];
        mesh->colors = gr_new(s->arena, gr_rgba, mesh->vertex_count);
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->colors[i].g = gr_dot(mesh->normals[i], axis) > 0.7f ? 255 : 0;
        }
        s->source.materials[mesh->material].base_color.y = 1.0f;
    }
    left_link(s)->colors = gr_new(s->arena, gr_rgba, left_link(s)->vertex_count);
}

static void paint_sides(subject *s) { paint_faces(s, gr_v3(-1.0f, 0.0f, 0.0f)); }
static void paint_the_nose(subject *s) { paint_faces(s, gr_v3(0.0f, 0.0f, -1.0f)); }

static void paint_the_top(subject *s) {
    remove_parts(&s->source, "hull");
    remove_parts(s->model, "hull");
    paint_faces(s, gr_v3(0.0f, 1.0f, 0.0f));
}

static void raise_the_ground_run(subject *s) {
    remove_parts(&s->source, "road_wheel");
    remove_parts(s->model, "road_wheel");
    FOR_PARTS(part, &s->source, "track_left") {
        const gr_mesh *mesh = &s->source.meshes[part->mesh];
        for (gr_vec3 *point = mesh->positions; point < mesh->positions + mesh->vertex_count; point++) {
            point->y = point->z > 0.0f ? gr_max(point->y, 0.2f) : point->y;
        }
    }
}

// No edge of it lies flat in the side view, and a sliver makes it one piece with the hull.
static void freeze_a_sculpted_wheel(subject *s) {
    FOR_PARTS(part, s->model, "road_wheel_left_3") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (gr_vec3 *point = mesh->positions; point < mesh->positions + mesh->vertex_count; point++) {
            point->x += 0.02f * gr_sin(900.0f * point->y + 700.0f * point->z);
        }
    }
    freeze_a_welded_wheel(s);
}

// Its end wheel has no rim that is round.
static void freeze_a_lumpy_idler(subject *s) {
    FOR_PARTS(part, s->model, "idler_left") {
        const gr_mesh *mesh = &s->model->meshes[part->mesh];
        for (uint32_t i = 0; i < mesh->vertex_count; i++) {
            mesh->positions[i].z +=
                0.6f * gr_max(mesh->positions[i].y - s->model->nodes[part->node].rest.position.y, 0.0f);
            mesh->positions[i].x += 0.03f * gr_sin(90.0f * mesh->positions[i].y);
        }
        if (part->role == GR_PART_WHEEL) {
            s->model->rig->tracks[0].wheels[part->wheel].modelled = false;
        }
        freeze(part);
    }
}

// The belt is cut off at half its height, and the pod above it stays.
static void lower_the_belt(subject *s) {
    keep_the_solid(s);
    gr_track *track = s->model->rig->tracks;
    for (uint32_t i = 0; i < track->point_count; i++) {
        gr_vec2 *point = &track->points[i].position;
        *point = point->y > 0.2f * track->size.y ? gr_v2(0.7f * point->x, 0.2f * track->size.y)
                                                 : gr_v2(point->x, point->y - 0.01f);
    }
}

static void multiply_bare_tiles(subject *s) {
    s->source.materials[left_link(s)->material].textures[GR_SLOT_BASE_COLOR] = GR_NONE;
    multiply_links(s);
}

static float shortened(float share) { return 0.7f * share; }
static void cut_tiles_short(subject *s) { warp_uvs(s, shortened); }

static const struct damage {
    void (*apply)(subject *s);
    tank_kind kind;
    gr_check_id check;
    const char *says;
} damages[] = {
    {narrow_links, TANK_RIBBON, GR_CHECK_SOURCE_DISTANCE, "leaves out part of the source track"},
    {widen_links, TANK_BELT, GR_CHECK_SOURCE_DISTANCE, "has links where the source has a gap"},
    {taper_links, TANK_RIBBON, GR_CHECK_SEAMS, "cracks between its links"},
    {cut_tiles_short, TANK_RIBBON, GR_CHECK_TEXTURE_SEAMS, "texture jumps"},
    {open_the_inner_wall, TANK_SOLID, GR_CHECK_LIKENESS, "right, \"track_left\" is lost"},
    {keep_the_solid, TANK_SOLID, GR_CHECK_LIKENESS, "links running over its surface"},
    {multiply_links, TANK_LINKS, GR_CHECK_LIKENESS, "links or cleats where the source has"},
    {flatten_cleats, TANK_RELIEF, GR_CHECK_LIKENESS, "links or cleats where the source has"},
    {lose_a_wheel, TANK_BELT, GR_CHECK_LIKENESS, "\"road_wheel_left_3\" is lost"},
    {add_a_gun, TANK_BELT, GR_CHECK_LIKENESS, "\"gun\" has more than"},
    {lose_teeth, TANK_BELT, GR_CHECK_LIKENESS, "the left track has lost"},
    {widen_links, TANK_BELT, GR_CHECK_LIKENESS, "has another section"},
    {narrow_links, TANK_LINKS, GR_CHECK_LIKENESS, "\"track_left\" is lost"},
    {flatten_skirts, TANK_SOLID, GR_CHECK_LIKENESS, "see-through"},
    {paint_sides, TANK_SOLID, GR_CHECK_LIKENESS, "paint on its side"},
    {change_material, TANK_RIBBON, GR_CHECK_LIKENESS, "another colour"},
    {shrink_paint, TANK_RIBBON, GR_CHECK_LIKENESS, "left track has another pattern"},
    {mirror_paint, TANK_STRIPS, GR_CHECK_LIKENESS, "another pattern"},
    {blank_paint, TANK_PAINTED_LINKS, GR_CHECK_LIKENESS, "lost its pattern"},
    {mirror_unseen_paint, TANK_STRIPS, GR_CHECK_LIKENESS, "in UV set 0 has another pattern"},
    {reverse_unseen_paint, TANK_RIBBON, GR_CHECK_LIKENESS, "in UV set 0 has another pattern"},
    {blank_unseen_paint, TANK_SECOND_UVS, GR_CHECK_LIKENESS, "in UV set 1"},
    {blank_unseen_paint, TANK_PAINTED_LINKS, GR_CHECK_LIKENESS, "in UV set 0 is blank"},
    {freeze_a_wheel, TANK_BELT, GR_CHECK_LEFTOVERS, "a wheel of \"road_wheel_left_3\""},
    {freeze_a_pentagon, TANK_BELT, GR_CHECK_LEFTOVERS, "a wheel of \"road_wheel_left_3\""},
    {freeze_a_welded_wheel, TANK_BELT, GR_CHECK_LEFTOVERS, "a wheel of \"road_wheel_left_3\""},
    {freeze_a_lower_half, TANK_BELT, GR_CHECK_LEFTOVERS, "a wheel of \"road_wheel_left_3\""},
    {freeze_half_a_wheel, TANK_BELT, GR_CHECK_LEFTOVERS, "part of a wheel"},
    {freeze_teeth, TANK_BELT, GR_CHECK_LEFTOVERS, "more in the path of the left track"},
    {freeze_arms, TANK_ARMS, GR_CHECK_LEFTOVERS, "would drop off arms"},
    {add_tyre, TANK_BELT, GR_CHECK_LEFTOVERS, "a tyre"},
    {add_track, TANK_BELT, GR_CHECK_LEFTOVERS, "if it is a track"},
    {add_giant_hull, TANK_BELT, GR_CHECK_LEFTOVERS, "others must be frozen"},
    {merge_wheels, TANK_BELT, GR_CHECK_WHEEL_FIT, "the left track's road wheel"},
    {move_an_axle, TANK_BELT, GR_CHECK_WHEEL_FIT, "the right track's road wheel"},
    {halve_a_radius, TANK_BELT, GR_CHECK_WHEEL_FIT, "radius"},
    {tilt_a_wheel, TANK_BELT, GR_CHECK_WHEEL_FIT, "wobbles"},
    {make_track_a_circle, TANK_BELT, GR_CHECK_WHEEL_FIT, "it is a tyre"},
    {wall_the_track_in, TANK_SOLID, GR_CHECK_LEFTOVERS, "only a strip of the left track"},
    {lower_the_belt, TANK_SOLID, GR_CHECK_LEFTOVERS, "goes on up its end"},
    {freeze_a_lumpy_idler, TANK_BELT, GR_CHECK_LEFTOVERS, "an end wheel of \"idler_left"},
    {paint_the_nose, TANK_SOLID, GR_CHECK_LIKENESS, "has lost paint"},
    {freeze_a_sculpted_wheel, TANK_BELT, GR_CHECK_LEFTOVERS, "a wheel of \"road_wheel_left_3\""},
    {bar_the_hubs, TANK_BELT, GR_CHECK_GEAR_SWEEP, "slide off bogies"},
    {paint_the_top, TANK_SOLID, GR_CHECK_LIKENESS, "if its top is a fender"},
    {raise_the_ground_run, TANK_SOLID, GR_CHECK_LIKENESS, "has more than the source"},
    {multiply_bare_tiles, TANK_STRIPS, GR_CHECK_LIKENESS, "another scale"},
    {lift_wheels_far, TANK_BELT, GR_CHECK_GEAR_SWEEP, "comes up through \"hull\""},
    {floor_the_loop, TANK_BELT, GR_CHECK_GEAR_SWEEP, "the left track sinks into"},
    {drop_wheels_far, TANK_SOLID, GR_CHECK_GEAR_SWEEP, "the side of the left track opens"},
    {open_the_wheels, TANK_SKIRTS, GR_CHECK_GEAR_SWEEP, "tears open as it turns"},
    {put_arms_on_a_frame, TANK_ARMS, GR_CHECK_GEAR_SWEEP, "lies on a frame"},
    {level_the_roof, TANK_BELT, GR_CHECK_FRONT, "a guess"},
    {turn_gun_round, TANK_BELT, GR_CHECK_FRONT, "by its gun, it drives backwards"},
    {slope_down_astern, TANK_BELT, GR_CHECK_FRONT, "by its glacis, it drives backwards"},
    {turn_hull_round, TANK_BELT, GR_CHECK_FRONT, "faces astern, to judge by the shape of its hull"},
    {name_the_nose_rear, TANK_BELT, GR_CHECK_FRONT, "faces astern, to judge by the names"},
    {give_the_wrong_front, TANK_BELT, GR_CHECK_FRONT, "backwards"},
    {miss_the_joints, TANK_BELT, GR_CHECK_JOINT_SWEEP, "has no joint"},
    {reverse_a_stubby_gun, TANK_BELT, GR_CHECK_FRONT, "backwards"},
    {miss_the_joints_of_twin_rails, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a turret"},
    {miss_the_gun, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a gun"},
    {miss_a_short_gun, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a gun"},
    {miss_twin_rails_on_the_turret, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a gun"},
    {give_the_gun_the_roof, TANK_BELT, GR_CHECK_JOINT_SWEEP, "bares a hole in the turret"},
    {miss_a_turret_at_the_tail, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a turret"},
    {miss_the_turret, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a turret"},
    {miss_a_nameless_turret, TANK_BELT, GR_CHECK_JOINT_SWEEP, "looks like a turret"},
    {open_the_deck, TANK_BELT, GR_CHECK_JOINT_SWEEP, "bares a hole in the deck"},
    {raise_one_fender, TANK_BELT, GR_CHECK_JOINT_SWEEP, "ploughs through the hull"},
    {raise_the_fenders, TANK_BELT, GR_CHECK_JOINT_SWEEP, "ploughs through the hull"},
    {take_the_floor_along, TANK_BELT, GR_CHECK_JOINT_SWEEP, "swings a hidden piece"},
    {take_the_deck_along, TANK_BELT, GR_CHECK_JOINT_SWEEP, "takes the deck with it"},
    {leave_a_hatch_behind, TANK_BELT, GR_CHECK_JOINT_SWEEP, "leaves behind what lies on it"},
    {leave_the_mantlet_behind, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"gun\" turns, it leaves its bearing"},
    {jam_the_turret, TANK_BELT, GR_CHECK_JOINT_SWEEP, "can hardly turn"},
    {roll_the_gun, TANK_BELT, GR_CHECK_JOINT_SWEEP, "rolls about its bore"},
    {dip_the_gun, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"gun\" turns, it goes through the hull"},
    {misplace_ring, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"turret\" turns, it leaves its bearing"},
    {tip_the_ring, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"turret\" turns, it leaves its bearing"},
    {nudge_ring, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"turret\" turns, it leaves its bearing"},
    {lean_the_ring, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"turret\" turns, it leaves its bearing"},
    {advance_trunnions, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"gun\" turns, it leaves its bearing"},
    {misplace_trunnions, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"gun\" turns, it leaves its bearing"},
    {orphan_gun, TANK_BELT, GR_CHECK_JOINT_SWEEP, "leaves a piece of \"gun\" behind"},
    {leave_a_magazine_behind, TANK_BELT, GR_CHECK_JOINT_SWEEP, "\"gun\" turns, it leaves a piece"},
    {take_stowage_along, TANK_BELT, GR_CHECK_JOINT_SWEEP, "carries a piece"},
    {split_turret, TANK_BELT, GR_CHECK_JOINT_SWEEP, "tears"},
};

static void print_flaws(gr_inspection inspection) {
    for (uint32_t i = 0; i < inspection.flaws.count; i++) {
        const gr_flaw *flaw = &inspection.flaws.items[i];
        printf("  %s %g: %s\n", flaw->check, (double)flaw->value, flaw->message);
    }
}

static void no_kind_of_tank_raises_an_alarm(void **state) {
    int alarms = 0;
    for (tank_kind kind = 0; kind < TANK_KIND_COUNT; kind++) {
        gr_arena *arena = gr_arena_scratch(*state);
        subject *s = rig_tank(arena, tank_seeded_plan(kind, 2));
        if (kind % 2) {
            lose_images(s);
        }
        gr_inspection inspection = inspect(s);
        // The sides of an uneven tank do differ.
        if (!inspection.sound || inspection.doubts.count != (kind == TANK_UNEVEN)) {
            printf("%s: %s\n", tank_kind_name(kind), inspection.doubts.items[0]);
            print_flaws(inspection);
            alarms++;
        }
        gr_arena_destroy(arena);
    }
    assert_int_equal(alarms, 0);
}

static bool has_fault(gr_model *model, gr_inspection inspection, const struct damage *damage) {
    // These are figures of a track, and have no place.
    for (uint32_t i = 0; damage->check >= GR_CHECK_SOURCE_DISTANCE &&
                         damage->check <= GR_CHECK_TEXTURE_SEAMS && i < inspection.doubts.count;
         i++) {
        if (strstr(inspection.doubts.items[i], damage->says)) {
            return true;
        }
    }
    model->flaws = inspection.flaws.items;
    model->flaw_count = inspection.flaws.count;
    for (uint32_t i = 0; i < model->flaw_count; i++) {
        const gr_flaw *flaw = &model->flaws[i];
        if (gr_is_fault(model, flaw) && strcmp(flaw->check, gr_check_kinds[damage->check].name) == 0 &&
            strstr(flaw->message, damage->says)) {
            return true;
        }
    }
    return false;
}

static void each_damage_is_seen(void **state) {
    int missed = 0;
    for (const struct damage *damage = damages; damage < damages + GR_COUNT(damages); damage++) {
        gr_arena *arena = gr_arena_scratch(*state);
        subject *s = rig_tank(arena, damage->kind == TANK_BELT ? tank_sample_plan()
                                                               : tank_seeded_plan(damage->kind, 1));
        damage->apply(s);
        gr_inspection inspection = inspect(s);
        bool of_gear = damage->check >= GR_CHECK_LIKENESS && damage->check <= GR_CHECK_WHEEL_FIT;
        if (!has_fault(s->model, inspection, damage) || inspection.sure == 1.0f ||
            (of_gear && inspection.sound)) {
            printf("damage %d should say: %s\n", (int)(damage - damages), damage->says);
            print_flaws(inspection);
            missed++;
        }
        gr_arena_destroy(arena);
    }
    assert_int_equal(missed, 0);
}

static void more_damage_gets_more_blame(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    float sound = inspect(s).blame;
    freeze_a_wheel(s);
    float frozen = inspect(s).blame;
    freeze_teeth(s);
    assert_true(sound < frozen && frozen < inspect(s).blame);
}

// A flat strip with a narrow wall. At one end the wall is as finely divided as in a dense model.
static gr_mesh walled_strip(gr_arena *arena, const gr_track *track) {
    enum { STEPS = 200 };
    GR_ARRAY(gr_vec3) corners = {0};
    gr_vec3 along = gr_v3(0.0f, 0.0f, track->pitch);
    gr_vec3 edge = gr_v3(0.5f * track->size.z, 0.0f, 0.0f);
    gr_vec3 step = gr_v3(0.0f, 5e-4f * track->pitch, 0.0f);
    gr_vec3 top = gr_add(gr_add_scaled(edge, step, STEPS), along);
    const gr_vec3 whole[] = {
        gr_neg(edge), edge, gr_add(edge, along), gr_neg(edge), gr_add(edge, along), gr_sub(along, edge),
        edge,         top,  gr_add(edge, along)};
    for (size_t i = 0; i < GR_COUNT(whole); i++) {
        gr_push(arena, &corners, whole[i]);
    }
    for (int i = 0; i < STEPS; i++) {
        gr_push(arena, &corners, gr_add_scaled(edge, step, (float)i));
        gr_push(arena, &corners, gr_add_scaled(edge, step, (float)(i + 1)));
        gr_push(arena, &corners, top);
    }
    gr_mesh mesh = {.positions = corners.items,
                    .vertex_count = corners.count,
                    .indices = gr_new(arena, uint32_t, corners.count),
                    .triangle_count = corners.count / 3};
    for (uint32_t i = 0; i < corners.count; i++) {
        mesh.indices[i] = i;
    }
    return mesh;
}

static void fine_edges_at_the_end_of_a_long_link_are_no_crack(void **state) {
    subject *s = rig_tank(*state, tank_seeded_plan(TANK_RIBBON, 1));
    gr_track *track = s->model->rig->tracks;
    track->pitch *= (float)track->link_count / 8.0f;
    track->link_count = 8;
    track->link_length_count = 0;
    *left_link(s) = walled_strip(*state, track);
    assert_between(inspect(s).tracks->quality.seam, 0.0, 1e-5);
    taper_links(s);
    assert_true(inspect(s).tracks->quality.seam > 0.03f);
}

static void a_review_stands_only_while_the_rig_looks_the_same(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    freeze_a_wheel(s);
    gr_comparison comparison = compare(s);
    gr_inspection review = gr_inspect_gear(*state, &comparison);
    s->earlier = review.record;
    gr_inspection again = inspect(s);
    assert_ptr_equal(again.tracks, review.tracks);
    assert_near(again.blame, review.blame, 0.0);
    remove_parts(s->model, "gun");
    assert_true(inspect(s).blame > review.blame);
}

static void a_roof_that_is_one_with_the_hull_is_no_missed_turret(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    gr_model *const models[] = {&s->source, s->model};
    for (size_t i = 0; i < GR_COUNT(models); i++) {
        uint32_t hull = 0;
        FOR_PARTS(part, models[i], "hull") { hull = part->node; }
        FOR_PARTS(part, models[i], "turret") { part->node = hull; }
    }
    miss_the_turret(s);
    assert_near(inspect(s).sure, 1.0, 0.0);
}

static void a_plain_glacis_is_no_guess(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    add_glacis(s, -1.0f);
    assert_near(inspect(s).sure, 1.0, 0.0);
}

static void a_front_that_is_given_is_no_guess(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    level_the_roof(s);
    s->front_is_given = true;
    assert_near(inspect(s).sure, 1.0, 0.0);
}

static void a_front_that_is_given_settles_a_turret_astern(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    turn_hull_round(s);
    s->front_is_given = true;
    assert_near(inspect(s).sure, 1.0, 0.0);
}

static bool leaves_its_bearing(const subject *s) {
    gr_flaws flaws = gr_inspect_joints(s->arena, s->model);
    bool leaves = false;
    for (uint32_t i = 0; i < flaws.count; i++) {
        leaves |= strstr(flaws.items[i].message, "\"turret\" turns, it leaves its bearing") != NULL;
    }
    return leaves;
}

// Its bearing is not round, and the axis is still well within that.
static void a_turret_that_lies_to_one_side_of_its_axis_is_seen(void **state) {
    tank_plan plan = tank_sample_plan();
    plan.turret = TURRET_OVER_HOLE;
    subject *s = rig_tank(*state, plan);
    assert_false(leaves_its_bearing(s));
    s->joints[TURRET].pivot.z += 0.5f;
    assert_true(leaves_its_bearing(s));
}

static void a_fault_is_marked_where_it_is(void **state) {
    subject *s = rig_tank(*state, tank_sample_plan());
    freeze_a_wheel(s);
    gr_flaws flaws = inspect(s).flaws;
    s->model->flaws = flaws.items;
    s->model->flaw_count = flaws.count;
    gr_portrait portraits[GR_PORTRAITS];
    gr_draw_portraits(*state, &(gr_comparison){&s->source, s->model, .correction = gr_transform_identity()},
                      400.0f, portraits);
    const gr_portrait *left = &portraits[0];
    assert_int_equal(left->marks.count, 1);
    assert_int_equal(portraits[1].marks.count, 0);
    // The marked wheel is as grey as in the source, and the one beside it is blue.
    gr_fault_mark mark = left->marks.items[0];
    size_t frozen = (size_t)mark.place.y * left->width + (size_t)(mark.place.x + 0.6f * mark.radius);
    size_t beside = frozen + (size_t)(1.6f * mark.radius);
    assert_memory_equal(&left->rigged[frozen], &left->source[frozen], sizeof(gr_rgba));
    assert_true(left->rigged[beside].b > 2 * left->rigged[beside].r);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        arena_test(no_kind_of_tank_raises_an_alarm),
        arena_test(each_damage_is_seen),
        arena_test(more_damage_gets_more_blame),
        arena_test(fine_edges_at_the_end_of_a_long_link_are_no_crack),
        arena_test(a_plain_glacis_is_no_guess),
        arena_test(a_front_that_is_given_is_no_guess),
        arena_test(a_roof_that_is_one_with_the_hull_is_no_missed_turret),
        arena_test(a_review_stands_only_while_the_rig_looks_the_same),
        arena_test(a_front_that_is_given_settles_a_turret_astern),
        arena_test(a_turret_that_lies_to_one_side_of_its_axis_is_seen),
        arena_test(a_fault_is_marked_where_it_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
