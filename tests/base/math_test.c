#include "tests/support/random.h"
#include "tests/support/test.h"

static void trigonometry_agrees_with_the_c_library(void **state) {
    (void)state;
    gr_random random = {1};
    for (int i = 0; i < 5000; i++) {
        gr_vec3 v = gr_random_point(&random, 700.0f);
        assert_near(gr_sin(v.x), sin((double)v.x), 1e-7);
        assert_near(gr_cos(v.x), cos((double)v.x), 1e-7);
        assert_near(gr_atan2(v.y, v.z), atan2((double)v.y, (double)v.z), 3e-7);
    }
    assert_true(gr_sin(0.0f) == 0.0f && gr_cos(0.0f) == 1.0f && gr_atan2(0.0f, 0.0f) == 0.0f);
}

static void angles_turn_about_x_then_y_then_z(void **state) {
    (void)state;
    gr_quat turn = gr_quat_from_euler(gr_scale(gr_v3(90, 90, 0), GR_DEGREE));
    assert_near3(gr_rotate(turn, gr_v3(0, 1, 0)), gr_v3(1, 0, 0), 1e-6);
    gr_vec3 heading = gr_v3(0, 150.0f * GR_DEGREE, 0);
    assert_near3(gr_quat_to_euler(gr_quat_from_euler(heading)), heading, 1e-5);
}

static void rotations_survive_every_conversion(void **state) {
    (void)state;
    gr_random random = {2};
    for (int i = 0; i < 2000; i++) {
        gr_quat q = gr_random_rotation(&random);
        gr_vec3 v = gr_random_direction(&random);
        gr_vec3 turned = gr_rotate(q, v);
        gr_mat3 m = gr_mat3_from_quat(q);
        assert_near3(gr_mat3_apply(m, v), turned, 1e-5);
        assert_near3(gr_mat3_apply(gr_mat3_inverse(m), turned), v, 1e-5);
        assert_near3(gr_rotate(gr_quat_from_mat3(m), v), turned, 1e-5);
        assert_near3(gr_rotate(gr_quat_from_euler(gr_quat_to_euler(q)), v), turned, 1e-3);
        assert_near3(gr_rotate(gr_quat_between(v, turned), v), turned, 2e-3);
        assert_near3(gr_rotate(gr_quat_look(v, gr_v3(0, 1, 0)), gr_v3(0, 0, -1)), v, 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trigonometry_agrees_with_the_c_library),
        cmocka_unit_test(angles_turn_about_x_then_y_then_z),
        cmocka_unit_test(rotations_survive_every_conversion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
