#include "parts.h"

#include <meshoptimizer.h>

enum { USUAL_SIDES = 24 };

static void add_wheels(tank_shop *shop, const tank_plan *plan, const tank_gear *gear, const char *side,
                       tank_answer *answer) {
    static const char *const roles[] = {"road_wheel", "roller", "sprocket", "idler"};
    for (uint32_t i = 0; i < gear->wheel_count; i++) {
        const tank_circle *circle = &gear->wheels[i];
        gr_vec3 center = gr_v3(gear->x, circle->center.y, circle->center.x);
        const char *name =
            gr_arena_format(shop->arena, "%s_%s%u", roles[circle->role], plan->paired_wheels ? "" : side, i);
        bool road = circle->role == GR_WHEEL_ROAD;
        bool welded = road && (plan->touching || plan->layout == TANK_CRAWLER);
        tank_wheel wheel = {circle->role, gr_rotate(shop->yaw, center), .radius = circle->radius};
        tank_use_node(shop, welded ? "bogies" : name, 0, center);
        if (welded) {
            tank_add_welded_wheel(shop, plan, gear, i);
        } else {
            wheel.radius = tank_add_wheel(shop, plan, gear, i);
        }
        if (road && plan->arms) {
            tank_use_node(shop, "suspension", 0, gr_splat(0.0f));
            wheel.pivot = gr_rotate(shop->yaw, tank_add_arm(shop, plan, gear, circle));
        }

        uint32_t place = 0;
        for (uint32_t other = 0; other < gear->wheel_count; other++) {
            float z = gear->wheels[other].center.x;
            place += z < center.z || (z == center.z && other < i);
        }
        answer->wheels[place] = wheel;
    }
    answer->wheel_count = gear->wheel_count;
}

// Returns the height of the track.
static float add_running_gear(tank_shop *shop, tank_plan plan, bool right, float z, tank_answer *answer) {
    tank_gear gear = tank_lay_out_gear(shop->arena, &plan, right ? 1.0f : -1.0f, z);
    plan.links -= plan.uneven && right ? plan.links / 10 : 0;
    tank_use_node(shop, right ? "track_right" : "track_left", 0, gr_v3(gear.x, 0.0f, 0.0f));
    shop->bounds = gr_aabb_empty();
    tank_add_track(shop, &plan, &gear);
    gr_vec3 size = gr_aabb_size(shop->bounds);
    *answer = (tank_answer){
        .size = gr_v3(size.z, size.y, plan.guarded ? plan.track_width : size.x),
        .links = plan.track == GR_TRACK_SOLID ? 0 : plan.links,
        .node = shop->node,
    };
    add_wheels(shop, &plan, &gear, right ? "right_" : "left_", answer);
    return gear.top;
}

static float add_welded_gear(tank_shop *shop, const tank_plan *plan, tank *made) {
    tank_gear gear = tank_lay_out_gear(shop->arena, plan, 1.0f, 0.0f);
    tank_use_node(shop, "tub", 0, gr_splat(0.0f));
    shop->bounds = gr_aabb_empty();
    tank_add_welded_hull(shop, plan, &gear);
    gr_vec3 size = gr_aabb_size(shop->bounds);
    made->tracks[0] = made->tracks[1] =
        (tank_answer){gr_v3(size.z, size.y, plan->track_width), .node = shop->node};
    return gear.top;
}

// Returns its height.
static float add_all_gear(tank_shop *shop, const tank_plan *plan, tank *made) {
    made->track_count = plan->layout == TANK_ON_TYRES ? 0 : plan->layout == TANK_TWO_BOGIES ? 4 : 2;
    made->tyre_count = plan->layout == TANK_ON_TYRES ? 8 : plan->body == TANK_LORRY_BODY ? 2 : 0;
    float radius = made->track_count > 0 ? 1.3f * plan->wheel_radius : 0.115f * plan->length;
    for (uint32_t i = 0; i < made->tyre_count / 2; i++) {
        tank_add_axle(shop, plan,
                      made->track_count > 0 ? -0.8f * plan->length : 2.1f * radius * ((float)i - 1.5f),
                      radius);
    }
    if (plan->welded) {
        return add_welded_gear(shop, plan, made);
    }
    float top = 2.0f * radius;
    for (uint32_t i = made->track_count; i-- > 0;) {
        float z = made->track_count == 4 ? (i % 2 ? 0.3f : -0.3f) * plan->length : 0.0f;
        top = add_running_gear(shop, *plan, 2 * i >= made->track_count, z, &made->tracks[i]);
    }
    return top;
}

static tank_shop assemble(gr_arena *arena, const tank_plan *plan, uint32_t sides, uint32_t division,
                          tank *made) {
    tank_shop shop = {
        .arena = arena,
        .frame = gr_transform_identity(),
        .yaw = gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), plan->yaw),
        .sides = sides,
        .division = division,
    };
    gr_push(arena, &shop.nodes,
            (gr_node){.name = "tank", .parent = GR_NONE, .rest = gr_transform_identity()});
    float deck = add_all_gear(&shop, plan, made) + 0.022f * plan->length;
    (plan->body <= TANK_BARE_BODY ? tank_add_body : tank_add_odd_body)(&shop, plan, deck);
    return shop;
}

// Dividing faces gets most of the way to a triangle count, and rounder wheels the rest.
static void choose_detail(gr_arena *arena, const tank_plan *plan, uint32_t *sides, uint32_t *division) {
    tank unused;
    float usual = (float)assemble(arena, plan, USUAL_SIDES, 1, &unused).triangles;
    float per_side =
        ((float)assemble(arena, plan, 2 * USUAL_SIDES, 1, &unused).triangles - usual) / USUAL_SIDES;
    *division = (uint32_t)gr_max(sqrtf((float)plan->triangles / usual), 1.0f);
    float wanted = (float)plan->triangles / (float)(*division * *division);
    *sides = USUAL_SIDES + (uint32_t)gr_max((wanted - usual) / per_side + 0.5f, 0.0f);
}

static gr_mesh weld(gr_arena *arena, gr_arena *scratch, const tank_surface *surface) {
    uint32_t *remap = gr_new(scratch, uint32_t, surface->vertices.count);
    gr_mesh mesh = {.triangle_count = surface->indices.count / 3, .material = surface->material};
    mesh.vertex_count =
        (uint32_t)meshopt_generateVertexRemap(remap, NULL, surface->vertices.count, surface->vertices.items,
                                              surface->vertices.count, sizeof(tank_vertex));
    mesh.positions = gr_new(arena, gr_vec3, mesh.vertex_count);
    mesh.normals = gr_new(arena, gr_vec3, mesh.vertex_count);
    mesh.uvs[0] = gr_new(arena, gr_vec2, mesh.vertex_count);
    mesh.indices = gr_new(arena, uint32_t, surface->indices.count);
    for (uint32_t i = 0; i < surface->vertices.count; i++) {
        mesh.positions[remap[i]] = surface->vertices.items[i].position;
        mesh.normals[remap[i]] = surface->vertices.items[i].normal;
        mesh.uvs[0][remap[i]] = surface->vertices.items[i].uv;
    }
    for (uint32_t i = 0; i < surface->indices.count; i++) {
        mesh.indices[i] = remap[surface->indices.items[i]];
    }
    return mesh;
}

gr_model tank_gather_model(gr_arena *arena, const tank_shop *shop) {
    uint32_t count = shop->surfaces.count;
    gr_model model = {
        .name = "tank",
        .triangle_count = shop->triangles,
        .nodes = gr_copy(arena, gr_node, shop->nodes.items, shop->nodes.count),
        .node_count = shop->nodes.count,
        .meshes = gr_new(arena, gr_mesh, count),
        .mesh_count = count,
        .lods = gr_new(arena, gr_lod, 1),
        .lod_count = 1,
    };
    for (uint32_t i = 0; i < model.node_count; i++) {
        model.nodes[i].name = gr_arena_string(arena, model.nodes[i].name);
    }
    model.lods[0] = (gr_lod){.parts = gr_new(arena, gr_part, count), .part_count = count};
    for (uint32_t i = 0; i < count; i++) {
        model.meshes[i] = weld(arena, shop->arena, &shop->surfaces.items[i]);
        model.lods[0].parts[i] = (gr_part){.mesh = i,
                                           .node = shop->surfaces.items[i].node,
                                           .transform = gr_transform_identity(),
                                           .role = GR_PART_BODY,
                                           .track = GR_NONE,
                                           .wheel = GR_NONE};
    }
    return model;
}

tank tank_make(gr_arena *arena, tank_plan plan) {
    gr_arena *scratch = gr_arena_scratch(arena);
    uint32_t sides = USUAL_SIDES;
    uint32_t division = 1;
    if (plan.triangles > 0) {
        choose_detail(scratch, &plan, &sides, &division);
    }
    tank made = {0};
    tank_shop shop = assemble(scratch, &plan, sides, division, &made);
    made.model = tank_gather_model(arena, &shop);
    made.forward = gr_rotate(shop.yaw, gr_v3(0.0f, 0.0f, -1.0f));
    tank_add_materials(arena, &plan, &made.model);
    gr_arena_destroy(scratch);
    return made;
}

uint32_t tank_joints(const gr_model *model, gr_joint joints[2]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        const gr_node *node = &model->nodes[i];
        if (strcmp(node->name, "turret") == 0) {
            joints[count++] =
                (gr_joint){node->name, i, node->rest.position, {0.0f, 1.0f, 0.0f}, -GR_PI, GR_PI, 0.0f};
        } else if (strcmp(node->name, "gun") == 0) {
            joints[count++] = (gr_joint){node->name,
                                         i,
                                         node->rest.position,
                                         gr_rotate(node->rest.rotation, gr_v3(1.0f, 0.0f, 0.0f)),
                                         -8.0f * GR_DEGREE,
                                         20.0f * GR_DEGREE,
                                         0.0f};
        }
    }
    return count;
}
