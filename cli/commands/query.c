// grouser query: rays, sweeps and overlaps in a scene.
#include <grouser/hits.h>

#include "cli/input.h"
#include "cli/options.h"
#include "cli/output.h"
#include "cli/session.h"
#include "formats/json.h"

#include <ctype.h>
#include <stdio.h>

typedef enum question_kind { RAY, SWEEP, OVERLAP } question_kind;

typedef struct question {
    question_kind kind;
    gr_vec3 *points;
    uint32_t point_count;
    gr_shape shape;
    gr_quat rotation;
    gr_query_filter filter;
    bool any, exact, all;
} question;

static const char *const kind_names[] = {"ray", "sweep", "overlap"};

static gr_vec3 read_point(cli *context, const char *text) {
    gr_vec3 point = cli_parse_vector(context, "a point", text);
    if (gr_largest(gr_abs(point)) > GR_MAX_COORDINATE) {
        cli_misuse(context, "the point %s is more than 1,000 km out", text);
    }
    return point;
}

static void read_operands(cli *context, question *q) {
    const char *name = context->operands.items[1];
    while (q->kind < OVERLAP && strcmp(name, kind_names[q->kind]) != 0) {
        q->kind++;
    }
    q->point_count = context->operands.count - 2;
    q->points = gr_new(context->arena, gr_vec3, q->point_count);
    if (strcmp(name, kind_names[q->kind]) != 0) {
        cli_misuse(context, "'%s' is not a query; use ray, sweep or overlap", name);
    } else if (q->kind == OVERLAP ? q->point_count != 1 : q->point_count == 0 || q->point_count % 2 != 0) {
        cli_misuse(context, "%s takes %s, written as X,Y,Z", name,
                   q->kind == OVERLAP ? "one point" : "pairs of points, FROM and TO");
    }
    for (uint32_t i = 0; i < q->point_count && !context->misused; i++) {
        q->points[i] = read_point(context, context->operands.items[2 + i]);
    }
}

static gr_shape read_shape(cli *context) {
    const double least = 1e-4;
    const double most = (double)GR_MAX_COORDINATE / 10.0;
    if (cli_text(context, "box")) {
        gr_vec3 size = cli_vector(context, "box", gr_splat(1.0f));
        if (!context->misused && ((double)gr_smallest(size) < least || (double)gr_largest(size) > most)) {
            cli_misuse(context, "each side of --box must be from %g to %g", least, most);
        }
        return (gr_shape){.type = GR_SHAPE_BOX,
                          .box = {.half_extents = gr_scale(size, 0.5f), .rotation = gr_quat_identity()}};
    }
    float radius =
        (float)cli_number(context, cli_text(context, "sphere") ? "sphere" : "capsule", 1.0, least, most);
    if (cli_text(context, "sphere")) {
        return (gr_shape){.type = GR_SHAPE_SPHERE, .sphere.radius = radius};
    }
    gr_vec3 end = {0.0f, 0.5f * (float)cli_number(context, "height", most, least, most) - radius, 0.0f};
    if (end.y < 0.0f) {
        cli_misuse(context, "a capsule's --height includes its caps; make it at least twice the radius");
    }
    return (gr_shape){.type = GR_SHAPE_CAPSULE, .capsule = {gr_neg(end), end, radius}};
}

static question read_question(cli *context) {
    question q = {
        .any = cli_flag(context, "any"),
        .exact = cli_flag(context, "exact"),
        .all = cli_flag(context, "all"),
        .rotation = gr_quat_from_euler(gr_scale(cli_vector(context, "rotation", gr_splat(0.0f)), GR_DEGREE)),
        .filter = {.mask = cli_count(context, "mask", UINT32_MAX, 1, UINT32_MAX),
                   .sensors = cli_flag(context, "sensors")}};
    const char *mask = cli_text(context, "mask");
    if (mask && mask[0] == '0' && isdigit((unsigned char)mask[1])) {
        cli_misuse(context, "--mask %s is not read as binary; write it in decimal, or in hex after 0x", mask);
    }
    read_operands(context, &q);
    if (context->misused) {
        return q;
    }
    int shapes = !!cli_text(context, "sphere") + !!cli_text(context, "box") + !!cli_text(context, "capsule");
    if (q.kind == RAY && (shapes > 0 || cli_text(context, "rotation"))) {
        cli_misuse(context, "a ray has no shape or rotation; use sweep");
    } else if (q.kind != RAY && shapes != 1) {
        cli_misuse(context, "%s takes one shape: --sphere, --box or --capsule", kind_names[q.kind]);
    } else if (!cli_text(context, "capsule") != !cli_text(context, "height")) {
        cli_misuse(context, "--capsule and --height go together");
    } else if (q.kind != RAY && (q.any || q.exact)) {
        cli_misuse(context, "%s is for rays", q.any ? "--any" : "--exact");
    } else if (q.all && (!q.exact || q.any)) {
        cli_misuse(context, "--all goes with --exact, and not with --any");
    } else if (q.kind != RAY) {
        q.shape = read_shape(context);
    }
    return q;
}

static gr_physics_ray ray_of(const question *q, uint32_t pair) {
    return (gr_physics_ray){q->points[2 * pair], gr_sub(q->points[2 * pair + 1], q->points[2 * pair])};
}

static void give_verdict(bool blocked, json_t *answers) {
    if (answers) {
        json_array_append_new(answers, json_boolean(blocked));
    } else {
        puts(blocked ? "blocked" : "clear");
    }
}

static void give_miss(json_t *answers) {
    if (answers) {
        json_array_append_new(answers, json_null());
    } else {
        puts("no hit");
    }
}

static json_t *json_name(const char *name) { return gr_json_text(*name ? name : NULL); }

// An ordinary hit has no material, UV or side.
static void give_hit(cli *context, const gr_world *world, gr_exact_hit hit, float fraction, json_t *answers) {
    const char *name = gr_entity_name(world, hit.entity);
    // Adding zero turns -0 into 0.
    gr_vec3 normal = gr_add(hit.normal, gr_splat(0.0f));
    if (answers) {
        json_t *object =
            json_pack("{so so so so so so}", "entity", gr_json_text(name), "part", json_name(hit.part),
                      "distance", gr_json_float(hit.distance), "fraction", gr_json_float(fraction),
                      "position", gr_json_vec3(hit.point), "normal", gr_json_vec3(normal));
        if (hit.material) {
            json_object_update_new(object, json_pack("{so s[oo] sb}", "material", json_name(hit.material),
                                                     "uv", gr_json_float(hit.uv.x), gr_json_float(hit.uv.y),
                                                     "entering", hit.entering));
        }
        json_array_append_new(answers, object);
        return;
    }
    printf("%s%s%s%s after %.4f m, at %.4f,%.4f,%.4f, normal %.3f,%.3f,%.3f", cli_printable(context, name),
           *hit.part ? " (" : "", cli_printable(context, hit.part), *hit.part ? ")" : "",
           (double)hit.distance, (double)hit.point.x, (double)hit.point.y, (double)hit.point.z,
           (double)normal.x, (double)normal.y, (double)normal.z);
    if (hit.material && *hit.material) {
        printf(", material %s, uv %.4f,%.4f", cli_printable(context, hit.material), (double)hit.uv.x,
               (double)hit.uv.y);
    }
    puts(!hit.material ? "" : hit.entering ? ", entering" : ", leaving");
}

typedef GR_ARRAY(gr_exact_hit) exact_hits;

// Just the first hit, unless the question is for all.
static bool cast_exact(cli *context, const gr_world *world, const question *q, uint32_t pair,
                       exact_hits *hits) {
    gr_hit_filter filter = {.mask = q->filter.mask, .sensors = q->filter.sensors};
    gr_error error;
    do {
        gr_reserve(context->arena, hits, (size_t)hits->count + 1);
        if (gr_world_cast_exact(world, q->points[2 * pair], q->points[2 * pair + 1], &filter, hits->items,
                                q->all ? hits->capacity : 1, &hits->count, &error) != GR_OK) {
            return gr_report_error(&context->diagnostics, gr_in_file(context->operands.items[0]), "%s",
                                   error.message);
        }
    } while (q->all && hits->count == hits->capacity);
    return true;
}

static bool answer_exact(cli *context, const gr_world *world, const question *q, json_t *answers) {
    exact_hits hits = {0};
    for (uint32_t pair = 0; pair < q->point_count / 2; pair++) {
        if (!cast_exact(context, world, q, pair, &hits)) {
            return false;
        }
        json_t *list = answers && q->all ? json_array() : answers;
        if (list != answers) {
            json_array_append_new(answers, list);
        } else if (q->all && pair > 0) {
            puts("");
        }
        if (q->any) {
            give_verdict(hits.count > 0, answers);
        } else if (hits.count == 0 && list == answers) {
            give_miss(answers);
        }
        for (uint32_t i = 0; !q->any && i < hits.count; i++) {
            float fraction = hits.items[i].distance / gr_length(ray_of(q, pair).translation);
            give_hit(context, world, hits.items[i], gr_min(fraction, 1.0f), list);
        }
    }
    return true;
}

static void answer_any(const gr_world *world, const question *q, json_t *answers) {
    for (uint32_t i = 0; i < q->point_count / 2; i++) {
        give_verdict(gr_physics_ray_is_blocked(gr_world_physics(world), ray_of(q, i), &q->filter), answers);
    }
}

static void answer_closest(cli *context, const gr_world *world, const question *q, json_t *answers) {
    const gr_physics *physics = gr_world_physics(world);
    uint32_t count = q->point_count / 2;
    gr_physics_ray *rays = gr_new(context->arena, gr_physics_ray, count);
    gr_body_hit *hits = gr_new(context->arena, gr_body_hit, count);
    for (uint32_t i = 0; i < count; i++) {
        rays[i] = ray_of(q, i);
        if (q->kind == SWEEP) {
            gr_physics_sweep(physics, &q->shape, gr_transform_at(rays[i].origin, q->rotation),
                             rays[i].translation, &q->filter, &hits[i]);
        }
    }
    if (q->kind == RAY) {
        gr_physics_cast_rays(physics, rays, count, &q->filter, hits);
    }
    for (uint32_t i = 0; i < count; i++) {
        gr_entity entity = gr_world_entity_of(world, hits[i].body);
        gr_exact_hit hit = {.entity = entity,
                            .part = gr_entity_part_at(world, entity, hits[i].child, hits[i].point),
                            .point = hits[i].point,
                            .normal = hits[i].normal,
                            .distance = hits[i].fraction * gr_length(rays[i].translation)};
        if (gr_body_exists(physics, hits[i].body)) {
            give_hit(context, world, hit, hits[i].fraction, answers);
        } else {
            give_miss(answers);
        }
    }
}

static void answer_overlap(cli *context, const gr_world *world, const question *q, json_t *answers) {
    gr_transform at = {q->points[0], q->rotation};
    uint32_t count = gr_physics_overlap(gr_world_physics(world), &q->shape, at, &q->filter, NULL, 0);
    gr_body_id *bodies = gr_new(context->arena, gr_body_id, count);
    gr_physics_overlap(gr_world_physics(world), &q->shape, at, &q->filter, bodies, count);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = gr_entity_name(world, gr_world_entity_of(world, bodies[i]));
        if (answers) {
            json_array_append_new(answers, gr_json_text(name));
        } else {
            puts(cli_printable(context, name));
        }
    }
}

static cli_exit run(cli *context) {
    question q = read_question(context);
    uint32_t steps = cli_count(context, "steps", 0, 0, INT32_MAX);
    if (context->misused) {
        return CLI_USAGE;
    }
    cli_input *input = cli_load_input(context, context->operands.items[0], CLI_AS_PROP,
                                      GR_LOAD_COLLISION | (q.exact ? CLI_LOAD_EXACT : 0));
    const gr_scene *scene = input ? cli_input_scene(context, input, cli_text(context, "scene"), false) : NULL;
    if (!scene) {
        return CLI_REFUSED;
    }
    cli_session *session = gr_new(context->arena, cli_session, 1);
    *session = (cli_session){
        .context = context, .path = input->path, .assets = &input->assets, .without_chains = true};
    gr_arena_defer(context->arena, cli_session_stop, session);
    if (!cli_session_start(session, scene) || !cli_session_run(session, steps)) {
        return CLI_REFUSED;
    }

    json_t *answers = cli_flag(context, "json") ? json_array() : NULL;
    if (q.kind == OVERLAP) {
        answer_overlap(context, session->world, &q, answers);
    } else if (q.exact) {
        if (!answer_exact(context, session->world, &q, answers)) {
            json_decref(answers);
            return CLI_REFUSED;
        }
    } else if (q.any) {
        answer_any(session->world, &q, answers);
    } else {
        answer_closest(context, session->world, &q, answers);
    }
    if (answers) {
        cli_print_json(context, json_pack("{so}",
                                          q.kind == OVERLAP ? "entities"
                                          : q.any           ? "blocked"
                                                            : "hits",
                                          answers));
    }
    return CLI_DONE;
}

static const cli_option options[] = {
    {"sphere", 0, "RADIUS", "the shape is a sphere"},
    {"box", 0, "X,Y,Z", "the shape is a box of this full size"},
    {"capsule", 0, "RADIUS", "the shape is an upright capsule"},
    {"height", 0, "H", "the capsule's height, with its caps"},
    {"rotation", 0, "X,Y,Z", "turn the shape by these degrees"},
    {"any", 0, NULL, "say only whether each ray is blocked"},
    {"exact", 0, NULL, "meet what is drawn, or a model's armour, and give the material and UV"},
    {"all", 0, NULL, "list every exact hit along each ray"},
    {"mask", 0, "BITS", "look only at entities with one of these layers"},
    {"sensors", 0, NULL, "look at sensors too"},
    {"steps", 0, "N", "run the scene for N steps first"},
    {"scene", 0, "NAME", "which of the pack's scenes to ask"},
    {"json", 0, NULL, "print the answers as JSON"},
    {0},
};

const cli_command cli_query_command = {
    .name = "query",
    .summary = "cast rays, sweep a shape or find what one overlaps",
    .usage = "INPUT ray FROM TO [FROM TO]... [--any] [--exact [--all]]\n"
             "INPUT sweep FROM TO [FROM TO]... SHAPE\n"
             "INPUT overlap POINT SHAPE",
    .about = "Points are written as X,Y,Z. SHAPE is --sphere, --box, or --capsule with --height.\n"
             "Each pair of points gets one line: the entity and part that is met first, how far along,\n"
             "where, and the surface's normal. A lone model stands at the origin.",
    .options = options,
    .compiles = true,
    .min_operands = 2,
    .max_operands = UINT32_MAX,
    .run = run,
};
