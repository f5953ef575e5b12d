// Looks for a gun or a turret that an eye expects to turn, and that has no joint.
#include "check/inspect/inspector.h"

#include "base/mentions.h"

// Shares of the tracks' length.
static const float LOWEST_TURRET = 0.06f;
static const float LONGEST_TURRET = 0.9f;
static const float LEDGE = 0.04f; // of hull before it and behind it
static const float LONG_LEDGE = 0.25f;
static const float MANTLET = 0.2f;
static const float STOREY = 0.02f;
static const float STUB = 0.07f;
static const float THINNEST_BARREL = 0.008f;

static const float WIDEST_BARRELS = 0.65f; // of a turret's width
static const float STEEPEST_BARREL = 0.2f;

// Of the width over the tracks.
static const float NARROWEST_TURRET = 0.25f;
static const float WIDEST_CRADLE = 0.6f;

static const float LEAST_TRAVERSE = 20.0f * GR_DEGREE;

// Its length over its width, or the reverse.
static const float MOST_OBLONG = 2.5f;

// A circle with its ends cut off, as a storey's are, has this length over its width and fills this share of
// its box.
static const float ROUND_LENGTH = 0.95f;
static const float ROUND_FILL = 0.81f;
static const float ROUND_SLACK = 0.06f;

static const float FLATTEST_DOME = 0.35f; // or it is a slewing ring

// The deck is this many times as long as what stands on it.
static const float DECK_STEP = 1.2f;

// The deck may take this many storeys to spread out, since it may slope.
enum { DECK_STOREYS = 4, MOST_STOREYS = 24 };

// What stands above some height, less any barrel.
typedef struct storey {
    gr_aabb box;
    float area;
    bool armed; // a barrel sticks out of it
} storey;

// A storey from above, in one column of pixels across the vehicle.
typedef struct slice {
    uint32_t width;
    float top; // in pixels
} slice;

static slice *slice_storey(const gr_inspector *inspector, const bool *gun, float height) {
    const gr_picture *above = &inspector->linkless_views[GR_FROM_ABOVE];
    float depth = -gr_to_picture(above, gr_v3(0.0f, height, 0.0f)).z;
    slice *slices = gr_new(inspector->scratch, slice, above->width + 1);
    for (uint32_t row = 0; row < above->height; row++) {
        for (uint32_t i = 0; i < above->width; i++) {
            uint32_t at = row * above->width + i;
            if (above->depths[at] < depth &&
                !gun[inspector->rigged.surface.nodes.items[above->triangles[at]]] &&
                gr_figure_part(&inspector->rigged, (uint32_t)above->triangles[at])->role == GR_PART_BODY) {
                slices[i] = (slice){slices[i].width + 1, gr_max(slices[i].top, depth - above->depths[at])};
            }
        }
    }
    return slices;
}

// Whether the view from the side shows daylight anywhere beneath a point, and above the tracks.
static bool has_air_beneath(const gr_inspector *inspector, gr_vec3 point) {
    const gr_picture *side = &inspector->linkless_views[GR_FROM_LEFT];
    for (int i = 0; point.y - (float)i * side->framing.pixel > inspector->tracks.max.y; i++) {
        gr_vec3 below = gr_v3(0.0f, point.y - (float)i * side->framing.pixel, point.z);
        if (side->triangles[gr_pixel_at(side, below)] == GR_NONE) {
            return true;
        }
    }
    return false;
}

// From above, a barrel may have any section, and there may be several. It runs ahead from the widest slice,
// clear of the deck as a bonnet is not, and ends at its full height as a boom that bends down does not.
// Returns the slice that it comes out of, or 0.
static uint32_t find_barrel_root(const gr_inspector *inspector, const slice *slices, uint32_t widest,
                                 float height) {
    gr_framing framing = inspector->linkless_views[GR_FROM_ABOVE].framing;
    float length = gr_aabb_size(inspector->tracks).z / framing.pixel;
    uint32_t tip = widest;
    uint32_t root = widest;
    while (tip > 0 && slices[tip - 1].width > 0) {
        tip--;
        root = (float)slices[tip].width > WIDEST_BARRELS * (float)slices[widest].width ? tip : root;
    }
    uint32_t middle = (tip + root) / 2;
    float reach = (float)(root - tip);
    bool barrel =
        reach > STUB * length && (float)slices[middle].width > THINNEST_BARREL * length &&
        fabsf(slices[middle].top - slices[tip + 1].top) < 0.5f * STEEPEST_BARREL * reach + 1.0f &&
        has_air_beneath(inspector, gr_v3(0.0f, height, framing.box.min.z + (float)middle * framing.pixel));
    return barrel ? root : 0;
}

// It reaches along the vehicle, from its widest place, for as long as it is a third as wide. `gun` flags
// parts to leave out.
static storey storey_above(const gr_inspector *inspector, const bool *gun, float height) {
    const gr_picture *above = &inspector->linkless_views[GR_FROM_ABOVE];
    const slice *slices = slice_storey(inspector, gun, height);
    uint32_t widest = 0;
    for (uint32_t i = 0; i < above->width; i++) {
        widest = slices[i].width > slices[widest].width ? i : widest;
    }
    uint32_t root = find_barrel_root(inspector, slices, widest, height);
    uint32_t first = widest;
    while (first > root && 3 * slices[first - 1].width > slices[widest].width) {
        first--;
    }
    float pixel = above->framing.pixel;
    storey found = {.armed = root > 0};
    uint32_t end = first;
    for (; 3 * slices[end].width > slices[widest].width; end++) {
        found.area += (float)slices[end].width * pixel * pixel;
    }
    float half = 0.5f * (float)slices[widest].width * pixel;
    found.box = gr_aabb_between(gr_v3(-half, height, above->framing.box.min.z + (float)first * pixel),
                                gr_v3(half, height, above->framing.box.min.z + (float)end * pixel));
    return found;
}

static bool has_turret_plan(const gr_inspector *inspector, storey s) {
    gr_vec3 size = gr_aabb_size(s.box);
    gr_vec3 gear = gr_aabb_size(inspector->tracks);
    return size.x > NARROWEST_TURRET * gear.x && size.z < LONGEST_TURRET * gear.z &&
           gr_max(size.x, size.z) < MOST_OBLONG * gr_min(size.x, size.z);
}

static bool is_round(storey s) {
    gr_vec3 size = gr_aabb_size(s.box);
    return fabsf(size.z / size.x - ROUND_LENGTH) < ROUND_SLACK &&
           fabsf(s.area / (size.x * size.z) - ROUND_FILL) < ROUND_SLACK;
}

// A casemate slopes down to the nose, or reaches back to the tail. A turret at the tail has a long deck
// before it, and that of a toy has more room at its sides than at its ends.
static bool is_step(storey upper, storey deck, float length) {
    float front = upper.box.min.z - deck.box.min.z;
    float rear = deck.box.max.z - upper.box.max.z;
    gr_vec3 own = gr_aabb_size(upper.box);
    gr_vec3 whole = gr_aabb_size(deck.box);
    return (whole.z > DECK_STEP * own.z && gr_min(front, rear) > LEDGE * length) ||
           gr_max(front, rear) > LONG_LEDGE * length || whole.x > DECK_STEP * own.x;
}

// Goes down from a height until the deck spreads out all at once. Empty if there is no such step.
static gr_aabb find_turret_at(const gr_inspector *inspector, const bool *gun, float height) {
    float length = gr_aabb_size(inspector->tracks).z;
    float step = STOREY * length;
    storey storeys[MOST_STOREYS];
    for (int i = 0; i < MOST_STOREYS && height - (float)i * step > 0.5f * inspector->tracks.max.y; i++) {
        storeys[i] = storey_above(inspector, gun, height - (float)i * step);
        storey upper = storeys[GR_MAX(i - DECK_STOREYS, 0)];
        if (!has_turret_plan(inspector, upper)) {
            break;
        }
        if (is_step(upper, storeys[i], length)) {
            upper.box.max.y = height;
            return upper.box;
        }
    }
    return gr_aabb_empty();
}

static const gr_joint *find_gun_joint(const gr_model *model) {
    for (uint32_t i = 0; model->joints && i < model->joint_count; i++) {
        if (strcmp(model->joints[i].name, "gun") == 0) {
            return &model->joints[i];
        }
    }
    return NULL;
}

// The node that is seen from above at a place, or GR_NONE.
static int32_t node_beneath(const gr_inspector *inspector, float x, float z) {
    const gr_picture *above = &inspector->source_views[GR_FROM_ABOVE];
    int32_t triangle = above->triangles[gr_pixel_at(above, gr_v3(x, 0.0f, z))];
    return triangle == GR_NONE ? GR_NONE
                               : (int32_t)gr_figure_part(&inspector->source, (uint32_t)triangle)->node;
}

// An artist who made the gun a node of its own, and left the roof in one with the deck, meant that to be
// fixed.
static bool is_casemate(const gr_inspector *inspector, const bool *gun, gr_aabb box) {
    gr_vec3 barrel = gr_aabb_center(gr_box_of_parts(&inspector->rigged, gun));
    int32_t own = node_beneath(inspector, barrel.x, barrel.z);
    gr_vec3 size = gr_aabb_size(box);
    bool fixed = false;
    for (int side = -1; side <= 1; side += 2) {
        float x = 0.25f * (float)side * size.x;
        int32_t roof = node_beneath(inspector, x, gr_aabb_center(box).z);
        fixed |= own != GR_NONE && roof != GR_NONE && roof != own &&
                 (roof == node_beneath(inspector, x, box.max.z + 0.15f * size.z) ||
                  roof == node_beneath(inspector, x, box.min.z - 0.15f * size.z));
    }
    return fixed;
}

// A cab has a turret's plan too, so it must have a gun come out of it, or be round. Empty if there is none.
static gr_aabb see_turret(const gr_inspector *inspector, gr_seen_gun barrel) {
    const gr_model *model = inspector->rigged.model;
    float length = gr_aabb_size(inspector->tracks).z;
    const gr_joint *joint = find_gun_joint(model);
    const bool *gun = joint ? gr_parts_of_joint(inspector->scratch, model, joint)
                            : gr_new(inspector->scratch, bool, model->lods->part_count);
    if (joint || barrel.level) {
        gr_vec3 mounting = joint ? gr_untransform_point(inspector->rig->frame, joint->pivot) : barrel.root;
        gr_aabb box = find_turret_at(inspector, gun, mounting.y);
        bool armed = mounting.y > inspector->tracks.max.y && mounting.z > box.min.z - MANTLET * length &&
                     mounting.z < box.max.z + MANTLET * length;
        return armed && !(joint && is_casemate(inspector, gun, box)) ? box : gr_aabb_empty();
    }
    if (gr_sees_ground_tool(inspector)) {
        return gr_aabb_empty();
    }
    gr_aabb round = gr_aabb_empty();
    for (int i = 0; (float)i * STOREY < LONGEST_TURRET; i++) {
        storey s = storey_above(inspector, gun, 0.7f * inspector->tracks.max.y + (float)i * STOREY * length);
        if (!has_turret_plan(inspector, s)) {
            continue;
        }
        gr_aabb box = s.armed ? find_turret_at(inspector, gun, s.box.min.y) : gr_aabb_empty();
        if (box.min.x <= box.max.x) {
            return box;
        }
        round = is_round(s) ? gr_aabb_union(round, s.box) : round;
    }
    bool dome = gr_aabb_size(round).y > FLATTEST_DOME * gr_aabb_size(round).x;
    return dome && !gr_sees_arm(inspector) ? round : gr_aabb_empty();
}

// A hull that is exported alone may still have its `turret_ring`, which is flat.
static gr_aabb find_named_turret(const gr_inspector *inspector) {
    const gr_model *model = inspector->rigged.model;
    bool *named = gr_new(inspector->scratch, bool, model->lods->part_count);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        const gr_part *part = &model->lods->parts[i];
        named[i] = part->role == GR_PART_BODY && gr_name_mentions(model->nodes[part->node].name, "turret");
    }
    gr_aabb box = gr_box_of_parts(&inspector->rigged, named);
    gr_vec3 size = gr_aabb_size(box);
    gr_vec3 gear = gr_aabb_size(inspector->tracks);
    return size.y > LOWEST_TURRET * gear.z && size.x > NARROWEST_TURRET * gear.x &&
                   size.z < LONGEST_TURRET * gear.z
               ? box
               : gr_aabb_empty();
}

static void note(const gr_inspector *inspector, const char *name, gr_vec3 position, float radius) {
    gr_flaw flaw = {.where = "", .value = 1.0f, .position = position, .radius = radius};
    gr_note_flaw(inspector->notebook, GR_CHECK_JOINT_SWEEP, flaw,
                 "what looks like a %s at %s has no joint; `select` it under `joints` in a rig file, or set "
                 "`%s: none` there",
                 name, gr_name_place(inspector->notebook, position), name);
}

static bool is_turret(const gr_inspector *inspector, const gr_joint *joint) {
    return strcmp(joint->name, "turret") == 0 ||
           (gr_joint_is_upright(inspector->rig, joint) && strcmp(joint->name, "gun") != 0);
}

// Whether a turret's joint, or else any other, turns a part.
static bool is_turned(const gr_inspector *inspector, uint32_t part, bool by_turret) {
    const gr_model *model = inspector->rigged.model;
    bool turns = false;
    for (uint32_t i = 0; model->joints && i < model->joint_count; i++) {
        turns |= is_turret(inspector, &model->joints[i]) == by_turret &&
                 gr_parts_of_joint(inspector->scratch, model, &model->joints[i])[part];
    }
    return turns;
}

// What hems a whole turret in was most likely meant to turn with it. A gun's cradle is narrower.
static void find_jammed_turret(const gr_inspector *inspector, const gr_joint *joint) {
    gr_aabb box = gr_box_of_parts(&inspector->rigged,
                                  gr_parts_of_joint(inspector->scratch, inspector->rigged.model, joint));
    if (strcmp(joint->name, "turret") == 0 && joint->max - joint->min < LEAST_TRAVERSE &&
        gr_aabb_size(box).x > WIDEST_CRADLE * gr_aabb_size(inspector->tracks).x) {
        gr_flaw flaw = {.where = joint->name,
                        .value = 1.0f,
                        .position = gr_aabb_center(box),
                        .radius = 0.5f * gr_aabb_size(box).x};
        gr_note_flaw(inspector->notebook, GR_CHECK_JOINT_SWEEP, flaw,
                     "\"turret\" can hardly turn; `select` whatever is in its way for it too, or if it is "
                     "meant not to, set `limits: {joint_sweep: 1}`");
    }
}

// Barrels that lie together have no round section from the side, but from above they stick out of the turret.
static void find_stub_on_turret(const gr_inspector *inspector, const gr_joint *turret) {
    const gr_model *model = inspector->rigged.model;
    bool *others = gr_parts_of_joint(inspector->scratch, model, turret);
    gr_aabb box = gr_box_of_parts(&inspector->rigged, others);
    for (uint32_t i = 0; i < model->lods->part_count; i++) {
        others[i] = !others[i];
    }
    float step = STOREY * gr_aabb_size(inspector->tracks).z;
    for (int i = 0; i < MOST_STOREYS && box.min.y + (float)i * step < box.max.y; i++) {
        storey s = storey_above(inspector, others, box.min.y + (float)i * step);
        if (s.armed && has_turret_plan(inspector, s)) {
            note(inspector, "gun", gr_v3(0.0f, s.box.min.y, s.box.min.z),
                 0.25f * gr_aabb_size(inspector->tracks).y);
            return;
        }
    }
}

// A short barrel may be an exhaust, unless it turns with a turret.
static void find_missing_gun(const gr_inspector *inspector) {
    const gr_model *model = inspector->rigged.model;
    gr_seen_gun gun = gr_see_gun(inspector, GR_LONG_BARREL);
    if (!gun.level && !find_gun_joint(model)) {
        gun = gr_see_gun(inspector, GR_SHORT_BARREL);
        gun.level = gun.level && is_turned(inspector, gun.part, true);
    }
    if (gun.level && !is_turned(inspector, gun.part, false)) {
        note(inspector, "gun", gun.middle, 0.25f * gr_aabb_size(inspector->tracks).y);
    } else if (model->joint_count == 1 && is_turret(inspector, model->joints)) {
        find_stub_on_turret(inspector, model->joints);
    }
}

static void find_missing_turret(const gr_inspector *inspector) {
    gr_aabb box = find_named_turret(inspector);
    box = box.min.x <= box.max.x ? box : see_turret(inspector, gr_see_gun(inspector, GR_SHORT_BARREL));
    if (box.min.x <= box.max.x) {
        note(inspector, "turret", gr_aabb_center(box), 0.5f * gr_aabb_size(box).x);
    }
}

void gr_find_missing_joints(const gr_inspector *inspector) {
    const gr_model *model = inspector->rigged.model;
    bool traverses = false;
    for (uint32_t i = 0; i < model->joint_count; i++) {
        traverses |= is_turret(inspector, &model->joints[i]);
        find_jammed_turret(inspector, &model->joints[i]);
    }
    if (inspector->comparison->gun_was_sought) {
        find_missing_gun(inspector);
    }
    if (inspector->comparison->turret_was_sought && !traverses && inspector->rig->track_count > 1) {
        find_missing_turret(inspector);
    }
}
