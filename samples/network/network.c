// A server and a client in one program, with a pretended network between them.
//
// Only the players' controls cross it. The client joins late, from the bytes of the server's state. It runs
// ahead of the server, so that its own controls get there in time, and guesses that the other player goes on
// as before. When the server's word arrives and shows a guess to be wrong, it rolls back and plays forward
// again.
#include <grouser/pack.h>
#include <grouser/script.h>
#include <grouser/world_state.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { RED, BLUE, PLAYERS };                     // the server's own player, and the client's
enum { DELAY = 5, JOINS_AT = 120, STEPS = 720 }; // in steps; the delay is each way
enum { WINDOW = 2 * DELAY + 2 };                 // the steps that the client may have to take back

typedef struct controls {
    float throttle, steer, fire;
} controls;

// What the server tells of each step.
typedef struct report {
    controls players[PLAYERS];
    uint64_t hash; // after the step
} report;

// Everything that has been sent, by the step that it is for. Each side reads only what is DELAY old.
static struct {
    report reports[STEPS];
    controls from_client[STEPS + WINDOW];
} wire;

static gr_error error;

static void must(gr_status status) {
    if (status != GR_OK) {
        fprintf(stderr, "%s\n", error.message);
        exit(1);
    }
}

// Both sides

static gr_world *start_world(const gr_assets *assets) {
    gr_world *world;
    must(gr_world_create(NULL, &world, &error));
    must(gr_scripts_attach(world, NULL, NULL, &error));
    must(gr_world_start(world, assets, &assets->scenes[0], &error));
    return world;
}

// Returns the hash after the step.
static uint64_t step_world(gr_world *world, const controls players[PLAYERS]) {
    static const char *const names[PLAYERS][3] = {{"red throttle", "red steer", "red fire"},
                                                  {"blue throttle", "blue steer", "blue fire"}};
    for (int i = 0; i < PLAYERS; i++) {
        must(gr_world_set_input(world, names[i][0], players[i].throttle, &error));
        must(gr_world_set_input(world, names[i][1], players[i].steer, &error));
        must(gr_world_set_input(world, names[i][2], players[i].fire, &error));
    }
    must(gr_world_step(world, 1.0f / 60.0f, &error));
    uint64_t hash;
    must(gr_world_hash(world, &hash, &error));
    return hash;
}

// Stands in for a keyboard: the player has a new idea about twice a second.
static controls read_keys(int player, uint32_t step) {
    uint32_t idea = (step / (27 + 8 * (uint32_t)player) + 1) * 2654435761u >> 20;
    return (controls){idea % 5 == 0 ? -0.5f : 0.8f, 0.2f * ((float)(idea / 5 % 3) - 1.0f),
                      (float)(idea / 15 % 2)};
}

// The server

static void serve(gr_world *world, uint32_t step) {
    report *sent = &wire.reports[step];
    sent->players[RED] = read_keys(RED, step);
    sent->players[BLUE] = wire.from_client[step];
    sent->hash = step_world(world, sent->players);
}

static void *pack_state(gr_world *world, size_t *size) {
    gr_world_state *state = NULL;
    must(gr_world_save(world, &state, &error));
    *size = gr_world_state_write(state, NULL, 0);
    void *bytes = malloc(*size);
    gr_world_state_write(state, bytes, *size);
    gr_world_state_destroy(state);
    return bytes;
}

// The client

typedef struct client {
    gr_world *world;
    struct prediction {
        gr_world_state *before;
        report guess;
    } ring[WINDOW];      // by step
    controls last_heard; // of the other player
    uint32_t rollbacks, replayed, agreed;
} client;

static void join(client *c, const gr_assets *assets, const void *bytes, size_t size) {
    gr_world_state *state;
    must(gr_world_state_read(bytes, size, NULL, &state, &error));
    c->world = start_world(assets);
    must(gr_world_restore(c->world, state, &error));
    gr_world_state_destroy(state);
}

static void predict_until(client *c, uint32_t end) {
    for (uint32_t step = (uint32_t)gr_world_steps(c->world); step < end; step++) {
        struct prediction *made = &c->ring[step % WINDOW];
        must(gr_world_save(c->world, &made->before, &error));
        made->guess.players[RED] = c->last_heard;
        made->guess.players[BLUE] = wire.from_client[step];
        made->guess.hash = step_world(c->world, made->guess.players);
    }
}

static bool same_controls(controls a, controls b) {
    return a.throttle == b.throttle && a.steer == b.steer && a.fire == b.fire;
}

static void hear(client *c, uint32_t step, const report *truth) {
    const struct prediction *made = &c->ring[step % WINDOW];
    c->last_heard = truth->players[RED];
    if (!same_controls(made->guess.players[RED], truth->players[RED])) {
        uint32_t present = (uint32_t)gr_world_steps(c->world);
        must(gr_world_restore(c->world, made->before, &error));
        predict_until(c, present);
        c->rollbacks++;
        c->replayed += present - step;
    }
    if (made->guess.hash != truth->hash) {
        fprintf(stderr, "the client and the server differ after step %" PRIu32 "\n", step + 1);
        exit(1);
    }
    c->agreed++;
}

// Each turn of the loop is a frame on both machines.
static void play(const gr_assets *assets) {
    gr_world *server = start_world(assets);
    client c = {0};
    void *joining = NULL;
    size_t size = 0;
    for (uint32_t now = 0; now < STEPS + DELAY; now++) {
        if (now == JOINS_AT) {
            joining = pack_state(server, &size);
        }
        if (now < STEPS) {
            serve(server, now);
        }
        if (now == JOINS_AT + DELAY) {
            join(&c, assets, joining, size);
            printf("the client joined at step %d, from %zu bytes\n", JOINS_AT, size);
        }
        if (c.world) {
            wire.from_client[now + DELAY] = read_keys(BLUE, now + DELAY);
            predict_until(&c, now + DELAY + 1);
            hear(&c, now - DELAY, &wire.reports[now - DELAY]);
        }
    }
    printf("it rolled back %" PRIu32 " times, and played %" PRIu32 " steps again\n", c.rollbacks, c.replayed);
    printf("it agreed with the server on all %" PRIu32 " steps, and ended on the hash %016" PRIx64 "\n",
           c.agreed, wire.reports[STEPS - 1].hash);
    for (int i = 0; i < WINDOW; i++) {
        gr_world_state_destroy(c.ring[i].before);
    }
    free(joining);
    gr_world_destroy(c.world);
    gr_world_destroy(server);
}

int main(int count, char **arguments) {
    enum { LARGEST_PACK = 16 << 20 };
    static _Alignas(64) unsigned char bytes[LARGEST_PACK];
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) {
        fprintf(stderr, "usage: sample-network arena.gpack\n");
        return 2;
    }
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);
    gr_pack *pack;
    gr_assets assets;
    must(gr_pack_open(bytes, size, NULL, &pack, &error));
    must(gr_pack_load_scene(pack, NULL, GR_LOAD_COLLISION, &assets, &error));
    play(&assets);
    gr_pack_close(pack);
    return 0;
}
