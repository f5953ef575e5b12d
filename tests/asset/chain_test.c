// How links lie on a chain.
#include "asset/chain.h"
#include "tests/support/random.h"
#include "tests/support/test.h"

enum { LINKS = 12, SEGMENTS = 3, SAMPLES = LINKS * SEGMENTS };

// Four metres by two, so twelve round.
static const gr_vec2 oblong[] = {{0, 0}, {4, 0}, {4, 2}, {0, 2}};

static gr_track track_of(bool bends) {
    return (gr_track){
        .x = 1.5f, .link_count = LINKS, .pitch = 1.0f, .bends = bends, .segments = bends ? SEGMENTS : 1};
}

static void samples_start_at_any_phase(void **state) {
    (void)state;
    static const float phases[] = {4.5f, 16.5f, -7.5f, -31.5f};
    for (size_t i = 0; i < GR_COUNT(phases); i++) {
        gr_vec2 samples[LINKS];
        assert_near(gr_sample_chain(oblong, 4, phases[i], samples, LINKS), 12.0, 1e-6);
        assert_near(gr_distance2(samples[0], gr_v2(4.0f, 0.5f)), 0.0, 1e-5);
        assert_near(gr_distance2(samples[2], gr_v2(3.5f, 2.0f)), 0.0, 1e-5);
        assert_near(gr_distance2(samples[11], gr_v2(3.5f, 0.0f)), 0.0, 1e-5);
    }
}

static void a_chain_of_no_length_is_still_finite(void **state) {
    (void)state;
    gr_vec2 samples[SAMPLES];
    gr_sample_chain((gr_vec2[]){{1, 2}, {1, 2}, {1, 2}}, 3, 0.3f, samples, SAMPLES);
    gr_track track = track_of(true);
    gr_link_place place = gr_place_on_chain(&track, samples, 5, gr_v3(0.0f, 0.1f, 0.5f));
    assert_near3(place.position, gr_v3(1.5f, 2.1f, 1.0f), 1e-6);
}

static void link_space_is_rig_space_on_the_ground_run(void **state) {
    (void)state;
    for (int bends = 0; bends < 2; bends++) {
        gr_track track = track_of(bends);
        gr_vec2 samples[SAMPLES];
        gr_sample_chain(oblong, 4, 0.0f, samples, gr_chain_sample_count(&track));
        gr_vec3 point = gr_v3(0.2f, -0.1f, 0.25f);
        assert_near3(gr_place_on_chain(&track, samples, 2, point).position, gr_v3(1.7f, -0.1f, 2.25f), 1e-5);

        gr_link_place on_top = gr_place_on_chain(&track, samples, 7, point);
        assert_near3(on_top.position, gr_v3(1.7f, 2.1f, 2.75f), 1e-5);
        assert_near3(gr_turn_with_chain(on_top.along, gr_v3(0.0f, 1.0f, 0.0f)), gr_v3(0.0f, -1.0f, 0.0f),
                     1e-5);
    }
}

static void bending_links_meet_and_rigid_ones_follow_their_transform(void **state) {
    (void)state;
    gr_random random = {3};
    gr_track bending = track_of(true);
    gr_track rigid = track_of(false);
    for (int trial = 0; trial < 50; trial++) {
        gr_vec2 corners[4];
        for (int i = 0; i < 4; i++) {
            corners[i] = gr_add2(oblong[i], gr_to_side_view(gr_random_point(&random, 0.8f)));
        }
        gr_vec2 samples[SAMPLES];
        gr_vec2 pins[LINKS];
        gr_sample_chain(corners, 4, gr_random_between(&random, -20.0f, 20.0f), samples, SAMPLES);
        gr_sample_chain(corners, 4, gr_random_between(&random, -20.0f, 20.0f), pins, LINKS);
        for (uint32_t link = 0; link < LINKS; link++) {
            gr_vec3 point = gr_random_point(&random, 0.3f);
            assert_near3(
                gr_place_on_chain(&bending, samples, link, gr_v3(point.x, point.y, 1.0f)).position,
                gr_place_on_chain(&bending, samples, (link + 1) % LINKS, gr_v3(point.x, point.y, 0.0f))
                    .position,
                0.0);
            assert_near3(gr_transform_point(gr_link_transform(&rigid, pins, link), point),
                         gr_place_on_chain(&rigid, pins, link, point).position, 1e-5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_start_at_any_phase),
        cmocka_unit_test(a_chain_of_no_length_is_still_finite),
        cmocka_unit_test(link_space_is_rig_space_on_the_ground_run),
        cmocka_unit_test(bending_links_meet_and_rigid_ones_follow_their_transform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
