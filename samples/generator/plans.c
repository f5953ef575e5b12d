#include "tank.h"

#include "base/random.h"

tank_plan tank_sample_plan(void) {
    return (tank_plan){
        .seed = 5,
        .length = 5.5f,
        .gauge = 2.6f,
        .track_width = 0.56f,
        .wheel_radius = 0.35f,
        .road_wheels = 6,
        .rollers = 3,
        .links = 72,
        .track = GR_TRACK_BELT,
        .teeth = true,
    };
}

const char *tank_kind_name(tank_kind kind) {
    static const char *const names[TANK_ALL_KINDS] = {
        "belt",
        "relief",
        "ribbon",
        "toothed-ribbon",
        "links",
        "alternating-links",
        "bottomless",
        "interleaved",
        "egg",
        "sagging",
        "uneven",
        "paired-wheels",
        "skirts",
        "stray",
        "square",
        "yawed",
        "solid",
        "stretched",
        "dished",
        "strips",
        "second-uvs",
        "painted-links",
        "hull-only",
        "mortar",
        "dozer",
        "half-track",
        "four-tracks",
        "rhomboid",
        "welded",
        "arms",
        "touching-wheels",
        "hidden-teeth",
        "guarded",
        "eight-wheeler",
    };
    return names[kind];
}

static tank_plan seeded_proportions(gr_random *random) {
    tank_plan plan = tank_sample_plan();
    plan.seed = gr_random_bits(random);
    plan.length = gr_random_between(random, 4.2f, 6.4f);
    plan.gauge = plan.length * gr_random_between(random, 0.42f, 0.54f);
    plan.track_width = plan.gauge * gr_random_between(random, 0.16f, 0.24f);
    plan.road_wheels = 5 + gr_random_below(random, 3);
    plan.wheel_radius = plan.length / (float)plan.road_wheels * gr_random_between(random, 0.31f, 0.38f);
    plan.rollers = 2 + gr_random_below(random, 3);
    plan.links = 56 + gr_random_below(random, 40);
    return plan;
}

static void choose_track(tank_plan *plan, tank_kind kind, gr_random *random) {
    bool solid = kind == TANK_SOLID || kind == TANK_DISHED || kind == TANK_GUARDED;
    plan->teeth = kind != TANK_RELIEF && kind != TANK_RIBBON && !solid;
    if (kind == TANK_STRIPS || kind == TANK_SECOND_UVS || kind == TANK_PAINTED_LINKS) {
        plan->track = GR_TRACK_RIBBON;
        plan->paint = kind == TANK_STRIPS ? TREAD_IN_STRIPS
                                          : (kind == TANK_SECOND_UVS ? TREAD_SECOND_SET : TREAD_UNWRAPPED);
        plan->links = kind == TANK_PAINTED_LINKS ? plan->links : 7 + gr_random_below(random, 8);
    } else if (kind == TANK_RIBBON || kind == TANK_TOOTHED_RIBBON) {
        plan->track = GR_TRACK_RIBBON;
        plan->links = 12 + gr_random_below(random, 70);
    } else if (kind == TANK_LINKS || kind == TANK_ALTERNATING_LINKS || kind == TANK_BOTTOMLESS) {
        plan->track = GR_TRACK_LINKS;
    } else if (solid) {
        plan->track = GR_TRACK_SOLID;
        plan->dished = kind == TANK_DISHED;
        plan->guarded = kind == TANK_GUARDED;
    } else if (kind == TANK_STRETCHED) {
        plan->track = gr_random_below(random, 2) ? GR_TRACK_BELT : GR_TRACK_LINKS;
        plan->teeth = gr_random_below(random, 2) == 1;
    } else if (kind != TANK_BELT && kind != TANK_RELIEF) {
        // What is odd about the other kinds goes with any sort of track.
        const gr_track_kind sorts[] = {GR_TRACK_BELT, GR_TRACK_RIBBON, GR_TRACK_LINKS};
        plan->track = sorts[gr_random_below(random, GR_COUNT(sorts))];
        plan->teeth = gr_random_below(random, 2) == 1;
    }
}

static void choose_oddity(tank_plan *plan, tank_kind kind) {
    static const struct {
        tank_layout layout;
        tank_body body;
    } builds[TANK_ALL_KINDS] = {
        [TANK_HULL_ONLY] = {TANK_RAISED_ENDS, TANK_BARE_BODY},
        [TANK_MORTAR] = {TANK_RAISED_ENDS, TANK_MORTAR_BODY},
        [TANK_DOZER] = {TANK_CRAWLER, TANK_DOZER_BODY},
        [TANK_HALF_TRACK] = {TANK_RAISED_ENDS, TANK_LORRY_BODY},
        [TANK_FOUR_TRACKS] = {TANK_TWO_BOGIES, TANK_TURRETED_BODY},
        [TANK_RHOMBOID] = {TANK_RHOMBUS, TANK_LANDSHIP_BODY},
        [TANK_EIGHT_WHEELER] = {TANK_ON_TYRES, TANK_TURRETED_BODY},
    };
    plan->layout = builds[kind].layout;
    plan->body = builds[kind].body;
    plan->arms = plan->lifted_wheel = kind == TANK_ARMS;
    plan->touching = kind == TANK_TOUCHING_WHEELS;
    plan->hidden_teeth = kind == TANK_HIDDEN_TEETH;
    plan->welded = kind == TANK_WELDED;
    plan->teeth = plan->hidden_teeth || (plan->teeth && !plan->touching && kind != TANK_DOZER);
    if (plan->touching) {
        plan->wheel_radius = plan->length / (2.0f * (float)plan->road_wheels + 1.5f);
    } else if (plan->hidden_teeth || plan->welded) {
        plan->track = plan->welded ? GR_TRACK_SOLID : GR_TRACK_BELT;
    } else if (kind == TANK_FOUR_TRACKS) {
        plan->road_wheels = 3;
        plan->rollers = 1;
        plan->links /= 2;
        plan->wheel_radius = 0.045f * plan->length;
    }
}

tank_plan tank_seeded_plan(tank_kind kind, uint64_t seed) {
    gr_random random = {seed << 8 | kind};
    tank_plan plan = seeded_proportions(&random);
    choose_track(&plan, kind, &random);
    plan.alternating = kind == TANK_ALTERNATING_LINKS;
    plan.bottomless = kind == TANK_BOTTOMLESS;
    plan.interleaved = kind == TANK_INTERLEAVED;
    plan.egg = kind == TANK_EGG;
    plan.uneven = kind == TANK_UNEVEN;
    plan.paired_wheels = kind == TANK_PAIRED_WHEELS;
    plan.skirts = kind == TANK_SKIRTS;
    plan.stray = kind == TANK_STRAY;
    if (plan.alternating) {
        plan.links = 52 + gr_random_below(&random, 20);
    } else if (plan.interleaved) {
        plan.road_wheels = 7 + gr_random_below(&random, 3);
        plan.wheel_radius = plan.length * gr_random_between(&random, 0.068f, 0.076f);
    } else if (kind == TANK_SAGGING) {
        plan.sag = gr_random_between(&random, 0.03f, 0.06f);
    } else if (kind == TANK_STRETCHED) {
        plan.stretch = gr_random_between(&random, 0.05f, 0.12f);
    } else if (kind == TANK_SQUARE) {
        plan.gauge = plan.length + 2.0f * plan.wheel_radius - plan.track_width;
    } else if (kind == TANK_YAWED) {
        plan.yaw = gr_random_between(&random, 2.0f, 7.0f) * (seed % 2 ? GR_DEGREE : -GR_DEGREE);
    }
    choose_oddity(&plan, kind);
    return plan;
}
