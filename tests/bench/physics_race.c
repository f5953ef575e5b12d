// Takes an engine through a scene.
#include "physics_bench.h"

enum { STEPS_PER_TURN = 10 };

double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void add_what_is_due(runner *run) {
    const bench_scene *scene = run->scene;
    while (run->bodies < scene->body_count && scene->bodies[run->bodies].step <= run->steps) {
        run->engine->add_body(run->world, run->bodies++);
    }
    while (run->joints < scene->joint_count && scene->joints[run->joints].b < run->bodies) {
        run->engine->add_joint(run->world, run->joints++);
    }
}

runner start_runner(const bench_engine *engine, const bench_scene *scene) {
    runner run = {.engine = engine, .scene = scene, .world = engine->create(scene)};
    double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    add_what_is_due(&run);
    if (engine->loaded) {
        engine->loaded(run.world);
    }
    run.load_seconds = seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
    return run;
}

void run_step(runner *run) {
    const bench_scene *scene = run->scene;
    add_what_is_due(run);
    run->steps++;
    if (scene->orbit != 0.0f) {
        gr_quat turn =
            gr_quat_from_axis_angle(gr_v3(0.0f, 1.0f, 0.0f), scene->orbit * BENCH_STEP * (float)run->steps);
        gr_vec3 way = gr_sub(gr_rotate(turn, scene->bodies[scene->orbiter].at.position),
                             run->engine->transform(run->world, scene->orbiter).position);
        run->engine->set_velocity(run->world, scene->orbiter, gr_scale(way, 1.0f / BENCH_STEP));
    }
    run->engine->step(run->world);
}

void race(runner *runners, uint32_t count, uint32_t steps, clockid_t clock) {
    for (uint32_t done = 0; done < steps; done += STEPS_PER_TURN) {
        for (runner *each = runners; each < runners + count; each++) {
            double start = seconds_on(clock);
            for (uint32_t i = done; i < GR_MIN(done + STEPS_PER_TURN, steps); i++) {
                run_step(each);
            }
            each->seconds += seconds_on(clock) - start;
        }
    }
}
