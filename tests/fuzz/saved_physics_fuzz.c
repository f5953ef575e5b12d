// Restores a saved simulation with its hash made right, and a vehicle's state, and steps whatever is
// accepted. An input is the one and then the other.
#include <grouser/vehicle.h>

#include "physics/save/snapshot.h"
#include "tests/fuzz/fuzz.h"
#include "tests/support/sample_assets.h"

enum { STEPS = 4, STEPS_BEFORE_SAVING = 45 };

typedef struct yard {
    gr_physics *physics;
    gr_vehicle *vehicle;
    gr_body_id hull;
} yard;

static const struct shapes {
    const gr_model *model;
    const gr_scene *scene;
} * shapes(void) {
    static gr_arena *arena;
    static struct shapes made;
    if (!arena) {
        arena = gr_arena_create(NULL);
        made = (struct shapes){sample_model(arena), sample_scene(arena)};
    }
    return &made;
}

static gr_body_id add_body(yard *y, gr_motion motion, gr_shape shape, gr_vec3 position, bool sensor) {
    gr_body_def def = gr_default_body_def();
    def.motion = motion;
    def.shape = shape;
    def.sensor = sensor;
    def.events = true;
    gr_body_id body;
    fuzz_require(gr_body_create(y->physics, &def, gr_transform_at(position, gr_quat_identity()), &body,
                                NULL) == GR_OK);
    return body;
}

// Every kind of shape and of body, in touch with each other.
static yard create_yard(void) {
    const gr_model *model = shapes()->model;
    const gr_compound *pieces = model->collider.shape.compound;
    yard y = {0};
    gr_vehicle_def def = gr_default_vehicle_def();
    def.rig = model->rig;
    fuzz_require(gr_physics_create(NULL, &y.physics, NULL) == GR_OK &&
                 gr_vehicle_create(&def, &y.vehicle, NULL) == GR_OK);
    add_body(&y, GR_STATIC, shapes()->scene->colliders[1].shape, gr_splat(0), false);
    add_body(&y, GR_STATIC, model->static_collider, gr_v3(4, 0.2f, 0), false);
    add_body(&y, GR_KINEMATIC, pieces->children[0].shape, gr_v3(4, -0.5f, 0), true);
    y.hull = add_body(&y, GR_DYNAMIC, model->collider.shape, gr_v3(-2, 0.2f, 0), false);
    for (uint32_t i = 0; i < pieces->child_count; i++) {
        add_body(&y, GR_DYNAMIC, pieces->children[i].shape, gr_v3(4, 0.3f * (float)i, 0.4f * (float)i),
                 false);
    }
    return y;
}

static void destroy_yard(yard y) {
    gr_vehicle_destroy(y.vehicle);
    gr_physics_destroy(y.physics);
}

static void step_yard(yard y, int steps) {
    const float dt = 1.0f / 60;
    for (int step = 0; step < steps; step++) {
        gr_vehicle_push(y.vehicle, y.physics, y.hull, dt, NULL);
        gr_physics_step(y.physics, dt, NULL);
        gr_vehicle_follow(y.vehicle, y.physics, y.hull, dt, NULL);
    }
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed) {
    static gr_bytes sample;
    if (!sample.data) {
        yard y = create_yard();
        step_yard(y, STEPS_BEFORE_SAVING);
        size_t physics_size = gr_physics_save(y.physics, NULL, 0);
        sample.size = physics_size + gr_vehicle_save(y.vehicle, NULL, 0);
        sample.data = malloc(sample.size);
        gr_physics_save(y.physics, sample.data, physics_size);
        gr_vehicle_save(y.vehicle, sample.data + physics_size, sample.size - physics_size);
        destroy_yard(y);
    }
    return fuzz_mutate_in_place(data, size, max_size, seed, sample);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    yard y = create_yard();
    size_t physics_size = size - GR_MIN(size, gr_vehicle_save(y.vehicle, NULL, 0));
    uint8_t *sealed = malloc(physics_size + 1);
    memcpy(sealed, data, physics_size);
    gr_seal_snapshot(sealed, physics_size);

    uint64_t before = gr_physics_hash(y.physics);
    if (gr_physics_restore(y.physics, sealed, physics_size, NULL, NULL, NULL) == GR_OK) {
        gr_vehicle_restore(y.vehicle, data + physics_size, size - physics_size, NULL);
        step_yard(y, STEPS);
    } else {
        fuzz_require(gr_physics_hash(y.physics) == before);
    }
    free(sealed);
    destroy_yard(y);
    return 0;
}
