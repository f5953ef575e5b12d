// Runs a scene and looks for bodies that start inside each other, fall out of the world or never settle.
#include "check/judge.h"

#include <grouser/animation.h>

#include "asset/shapes.h"
#include "collision/pairs/manifold.h"

enum { MAX_NEIGHBOURS = 64, STEPS_BETWEEN_LOOKS = 15 };

static const float LONGEST_RUN = 30.0f;   // seconds
static const float DRIVEN_RUN = 10.0f;    // that a scene with throttles or scripts gets, even if all is calm
static const float CALM_TIME = 1.0f;      // for which nothing must move
static const float CALM_SPEED = 0.05f;    // m/s
static const float FALLING_MARGIN = 5.0f; // m below the lowest ground

typedef struct watch {
    const gr_judge *judge;
    gr_world *world;
    const gr_physics *physics;
    gr_vec3 down;             // zero without gravity
    float floor;              // how far down the world ends
    bool driven;              // something in it is
    GR_ARRAY(gr_entity) lost; // by index: the last entity there that fell out
    gr_finding fallen, moving;
} watch;

typedef struct solid {
    gr_body_def def;
    gr_transform at;
} solid;

static bool read_solid(const watch *w, gr_body_id body, solid *found) {
    found->def = gr_default_body_def();
    found->at = gr_body_transform(w->physics, body);
    return gr_body_definition(w->physics, body, &found->def) == GR_OK && !found->def.sensor &&
           found->def.shape.type != GR_SHAPE_NONE;
}

static float size_of(const solid *body) {
    return gr_largest(gr_aabb_size(gr_shape_aabb(&body->def.shape, gr_transform_identity())));
}

static float overlap_depth(const solid *a, const solid *b) {
    gr_pair_cache cache = {0};
    gr_manifold manifolds[GR_MAX_MANIFOLDS];
    uint32_t count = gr_collide(&a->def.shape, &a->at, &b->def.shape, &b->at, 0.0f, &cache, manifolds);
    float depth = 0.0f;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < manifolds[i].point_count; k++) {
            depth = gr_max(depth, -manifolds[i].points[k].separation);
        }
    }
    return depth;
}

static void find_overlaps(const watch *w, const gr_entity_view *view, const solid *body, gr_finding *worst) {
    gr_body_id neighbours[MAX_NEIGHBOURS];
    gr_query_filter filter = {.mask = body->def.mask, .ignore = view->body};
    uint32_t count =
        gr_physics_overlap(w->physics, &body->def.shape, body->at, &filter, neighbours, MAX_NEIGHBOURS);
    for (uint32_t i = 0; i < GR_MIN(count, MAX_NEIGHBOURS); i++) {
        solid other;
        if (!read_solid(w, neighbours[i], &other) || !(other.def.mask & body->def.layers) ||
            !(body->def.mask & other.def.layers)) {
            continue;
        }
        float depth = overlap_depth(body, &other);
        float percent = 100.0f * depth / gr_min(size_of(body), size_of(&other));
        if (percent > worst->value) {
            worst->value = percent;
            worst->part = gr_arena_format(
                w->judge->scratch, "\"%s\" starts %.3g m inside \"%s\"", view->name, (double)depth,
                gr_entity_name(w->world, gr_world_entity_of(w->world, neighbours[i])));
        }
    }
}

// Checks the start for overlaps, and finds where the world ends.
static void survey(watch *w) {
    gr_finding overlap = gr_found(0.0f);
    float lowest = -FLT_MAX;
    for (gr_entity entity = gr_no_entity(); gr_world_next(w->world, &entity);) {
        gr_entity_view view;
        solid body;
        if (!gr_entity_inspect(w->world, entity, &view) || !view.has_body ||
            !read_solid(w, view.body, &body)) {
            continue;
        }
        gr_aabb bounds = gr_shape_aabb(&body.def.shape, body.at);
        float reach = 0.5f * gr_dot(gr_aabb_size(bounds), gr_abs(w->down));
        lowest = gr_max(lowest, gr_dot(gr_aabb_center(bounds), w->down) + reach);
        if (body.def.motion == GR_DYNAMIC) {
            find_overlaps(w, &view, &body, &overlap);
        }
    }
    w->floor = gr_max(lowest, -GR_MAX_COORDINATE) + FALLING_MARGIN;
    gr_judge_finding(w->judge, GR_CHECK_START_OVERLAP, overlap, "%s; move them apart", overlap.part);
}

static bool is_driven(const gr_entity_view *view) {
    gr_drive drive = view->vehicle ? gr_vehicle_controls(view->vehicle) : (gr_drive){0};
    return drive.left != 0.0f || drive.right != 0.0f || view->source->script != GR_NONE;
}

// Counts a body in a finding, which names the first that has no excuse.
static void count_body(const watch *w, gr_finding *finding, const char *name, bool excused) {
    if (finding->value == 0.0f || (finding->excused && !excused)) {
        finding->part = gr_arena_string(w->judge->scratch, name);
        finding->excused = excused;
    }
    finding->value++;
}

static void look_at(watch *w, gr_entity entity, const gr_entity_view *view) {
    gr_reserve(w->judge->scratch, &w->lost, (size_t)entity.index + 1);
    for (; w->lost.count <= entity.index; w->lost.count++) {
        w->lost.items[w->lost.count] = gr_no_entity();
    }
    solid body;
    if (gr_same_entity(w->lost.items[entity.index], entity) || !read_solid(w, view->body, &body)) {
        return;
    }
    if (body.def.motion != GR_DYNAMIC) {
        w->driven = true; // a kinematic body that is awake
        return;
    }
    gr_vec3 center = gr_body_center(w->physics, view->body);
    if (gr_dot(center, w->down) > w->floor) {
        // What a throttle or a script sends over the edge was placed well enough.
        bool spawned = entity.index >= gr_world_scene(w->world)->entity_count || entity.generation > 1;
        count_body(w, &w->fallen, view->name, is_driven(view) || spawned);
        w->lost.items[entity.index] = entity;
        return;
    }
    float speed = gr_length(gr_body_velocity(w->physics, view->body)) +
                  0.5f * size_of(&body) * gr_length(gr_body_angular_velocity(w->physics, view->body));
    if (speed > CALM_SPEED && !is_driven(view)) {
        count_body(w, &w->moving, view->name, false);
    }
}

static void look(watch *w) {
    w->moving = gr_found(0.0f);
    for (gr_entity entity = gr_no_entity(); gr_world_next(w->world, &entity);) {
        gr_entity_view view;
        if (gr_entity_inspect(w->world, entity, &view)) {
            w->driven = w->driven || is_driven(&view);
            if (view.has_body && gr_body_is_awake(w->physics, view.body)) {
                look_at(w, entity, &view);
            }
        }
    }
}

static gr_status run(watch *w, gr_error *error) {
    float last_moved = 0.0f;
    for (float time = 0.0f; time < LONGEST_RUN;) {
        for (int i = 0; i < STEPS_BETWEEN_LOOKS; i++) {
            GR_TRY(gr_world_step(w->world, GR_CHECK_STEP, error));
        }
        time = (float)gr_world_time(w->world);
        look(w);
        last_moved = w->moving.value > 0.0f ? time : last_moved;
        if (time - last_moved >= CALM_TIME && (!w->driven || time >= DRIVEN_RUN)) {
            break;
        }
    }
    // Where something is driven, it may be what keeps the rest moving.
    w->moving.excused = w->driven;
    gr_judge_finding(w->judge, GR_CHECK_FALLS_OUT, w->fallen,
                     "\"%s\" falls out of the world; put ground beneath it, or walls round the edge",
                     w->fallen.part);
    gr_judge_finding(w->judge, GR_CHECK_SETTLES, w->moving,
                     "\"%s\" never comes to rest; give it rolling_resistance or damping, or less restitution",
                     w->moving.part);
    return GR_OK;
}

static void destroy_world(void *world) { gr_world_destroy(world); }

static gr_status watch_scene(const gr_judge *judge, const gr_assets *assets, const gr_scene *scene,
                             gr_world_preparer *prepare, gr_error *error) {
    watch w = {.judge = judge,
               .down = gr_normalize(scene->gravity),
               .fallen = gr_found(0.0f),
               .moving = gr_found(0.0f)};
    gr_world_def def = gr_default_world_def();
    def.allocator = *gr_arena_allocator(judge->scratch);
    def.without_scripts = !prepare;
    def.without_chains = true;
    GR_TRY(gr_world_create(&def, &w.world, error));
    gr_arena_defer(judge->scratch, destroy_world, w.world);
    GR_TRY(gr_assets_are_animated(assets) ? gr_animation_attach(w.world, error) : GR_OK);
    if (prepare) {
        GR_TRY(prepare(w.world, error));
    }
    GR_TRY(gr_world_start(w.world, assets, scene, error));
    w.physics = gr_world_physics(w.world);
    survey(&w);
    return run(&w, error);
}

gr_status gr_check_scene(gr_verdict *verdict, const gr_assets *assets, const gr_scene *scene,
                         gr_world_preparer *prepare, gr_error *error) {
    gr_judge judge = {
        .verdict = verdict,
        .scratch = gr_arena_scratch(verdict->arena),
        .subject = gr_arena_string(verdict->arena, scene->name),
    };
    gr_status status = watch_scene(&judge, assets, scene, prepare, error);
    gr_arena_destroy(judge.scratch);
    return status;
}
