// Which clips an entity plays, and where in them it is.
#include "base/text.h"
#include "effects/skeleton/system.h"

static const float LARGEST_NUMBER = 1e6f;

static int32_t find_clip(const gr_skeleton *skeleton, const char *name) {
    for (uint32_t i = 0; skeleton && i < skeleton->clip_count; i++) {
        if (strcmp(skeleton->clips[i].name, name) == 0) {
            return (int32_t)i;
        }
    }
    return GR_NONE;
}

static double length_of(const gr_animator *animator, const gr_play *play) {
    return play->clip == GR_NONE ? 0.0 : (double)gr_clip_length(&animator->skeleton->clips[play->clip]);
}

static float clip_time(const gr_animator *animator, const gr_play *play, double now) {
    double length = length_of(animator, play);
    double time = (double)play->time + (double)play->speed * fmax(now - play->start, 0.0);
    time -= play->loop && length > 0.0 ? length * floor(time / length) : 0.0;
    return (float)fmin(fmax(time, 0.0), length);
}

// When its own pose last changes.
static double end_of(const gr_animator *animator, const gr_play *play) {
    double length = length_of(animator, play);
    if (play->speed == 0.0f || length == 0.0) {
        return play->start;
    }
    double left = ((play->speed > 0.0f ? length : 0.0) - (double)play->time) / (double)play->speed;
    return play->loop ? DBL_MAX : play->start + fmax(left, 0.0);
}

static float share_of(const gr_play *play, double now) {
    return play->fade > 0.0f ? (float)fmin(fmax((now - play->start) / (double)play->fade, 0.0), 1.0) : 1.0f;
}

// Whether a later play of its layer has fully taken over.
static bool is_covered(const gr_animator *animator, uint32_t index, double now) {
    const gr_play *plays = animator->plays;
    bool covered = false;
    for (uint32_t i = index + 1; i < animator->count && plays[i].layer == plays[index].layer; i++) {
        covered |= share_of(&plays[i], now) == 1.0f;
    }
    return covered;
}

static bool is_latest(const gr_animator *animator, uint32_t index) {
    return index + 1 == animator->count || animator->plays[index + 1].layer != animator->plays[index].layer;
}

gr_moment gr_moment_of(const gr_animator *animator, double time, float rate) {
    gr_moment moment = {.skeleton = animator->skeleton};
    for (uint32_t i = 0; i < animator->count; i++) {
        const gr_play *play = &animator->plays[i];
        struct gr_clip_moment at = {play->clip, play->layer, clip_time(animator, play, time),
                                    share_of(play, time)};
        if (rate > 0.0f && time < end_of(animator, play)) {
            at.time = roundf(at.time * rate) / rate;
        }
        if (!is_covered(animator, i, time) && (at.clip != GR_NONE || at.share < 1.0f)) {
            moment.clips[moment.count++] = at;
        }
    }
    return moment;
}

static void remove_play(gr_animator *animator, uint32_t index) {
    memmove(&animator->plays[index], &animator->plays[index + 1],
            (--animator->count - index) * sizeof(gr_play));
}

static void note_change(gr_animator *animator, double now) {
    animator->until = now;
    for (uint32_t i = 0; i < animator->count; i++) {
        const gr_play *play = &animator->plays[i];
        animator->until = fmax(animator->until, play->start + (double)play->fade);
        animator->until = fmax(animator->until, is_latest(animator, i) ? end_of(animator, play) : now);
    }
}

static void add_play(gr_animator *animator, gr_play play) {
    for (uint32_t i = animator->count; i-- > 0;) {
        if (is_covered(animator, i, play.start) ||
            (play.fade == 0.0f && animator->plays[i].layer == play.layer)) {
            remove_play(animator, i);
        }
    }
    // With too many fades at once, one that is fading out ends early.
    for (uint32_t i = 0; animator->count == GR_MAX_PLAYS; i++) {
        assert(i < GR_MAX_PLAYS);
        if (!is_latest(animator, i)) {
            remove_play(animator, i);
            animator->plays[i].fade = 0.0f;
        }
    }
    uint32_t place = animator->count++;
    for (; place > 0 && animator->plays[place - 1].layer > play.layer; place--) {
        animator->plays[place] = animator->plays[place - 1];
    }
    animator->plays[place] = play;
    note_change(animator, play.start);
}

static gr_status refuse_clip(const char *entity, const gr_skeleton *skeleton, const char *clip,
                             gr_error *error) {
    if (!skeleton) {
        return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no clips; give it a model that is animated",
                       entity);
    }
    gr_nearest nearest = {.wanted = clip};
    for (uint32_t i = 0; i < skeleton->clip_count; i++) {
        gr_nearest_offer(&nearest, skeleton->clips[i].name);
    }
    return gr_fail(error, GR_ERROR_NOT_FOUND, "'%s' has no clip '%s'; did you mean '%s'?", entity, clip,
                   nearest.best);
}

gr_status gr_entity_play(gr_world *world, gr_entity entity, const gr_animation *animation, gr_error *error) {
    gr_animation wanted = animation ? *animation : gr_default_animation();
    gr_animation_system *system;
    const gr_model *model = gr_entity_exists(world, entity) ? gr_model_of(world, entity) : NULL;
    const gr_skeleton *skeleton = model ? model->skeleton : NULL;
    bool stops = !wanted.clip || !*wanted.clip;
    int32_t clip = stops ? GR_NONE : find_clip(skeleton, wanted.clip);
    GR_TRY(gr_require_entity(world, entity, error));
    if (!skeleton || (clip == GR_NONE && !stops)) {
        return refuse_clip(gr_entity_name(world, entity), skeleton, wanted.clip, error);
    }
    GR_TRY(gr_require_animation(world, entity, &system, error));
    if (!(wanted.time >= 0.0f && wanted.fade >= 0.0f && wanted.layer < GR_ANIMATION_LAYERS &&
          wanted.time <= LARGEST_NUMBER && wanted.fade <= LARGEST_NUMBER &&
          fabsf(wanted.speed) <= LARGEST_NUMBER)) {
        return gr_fail(
            error, GR_ERROR_ARGUMENT,
            "a clip needs a time and a fade from 0 to %g, a speed within that, and a layer from 0 to %d",
            (double)LARGEST_NUMBER, GR_ANIMATION_LAYERS - 1);
    }
    if (!gr_pool_add(system->allocator, &system->animators, entity)) {
        return gr_fail_memory(error);
    }
    gr_animator *animator = gr_animator_of(system, entity);
    animator->skeleton = skeleton;
    // Backward from its start, a clip would be over at once, and from past its end it would wait.
    float length = stops ? 0.0f : gr_clip_length(&skeleton->clips[clip]);
    bool from_end = wanted.speed < 0.0f && (wanted.time == 0.0f || (!wanted.loop && wanted.time > length));
    float time = from_end ? length : wanted.time;
    add_play(animator,
             (gr_play){world->time, clip, wanted.layer, time, wanted.speed, wanted.fade, wanted.loop});
    return GR_OK;
}

bool gr_entity_playing(const gr_world *world, gr_entity entity, uint32_t layer, gr_playing *playing) {
    const gr_animation_system *system = gr_animation_of(world);
    const gr_animator *animator =
        system && gr_entity_exists(world, entity) ? gr_animator_of(system, entity) : NULL;
    for (uint32_t i = 0; animator && i < animator->count; i++) {
        const gr_play *play = &animator->plays[i];
        if (play->layer == layer && is_latest(animator, i) && play->clip != GR_NONE) {
            *playing =
                (gr_playing){&animator->skeleton->clips[play->clip], clip_time(animator, play, world->time),
                             !play->loop && play->speed != 0.0f && world->time >= end_of(animator, play)};
            return true;
        }
    }
    return false;
}

void gr_carry_over_clips(gr_animation_system *system, const gr_world *world, gr_entity entity) {
    gr_animator *animator = gr_animator_of(system, entity);
    const gr_model *model = gr_model_of(world, entity);
    const gr_skeleton *skeleton = model ? model->skeleton : NULL;
    if (!animator || animator->skeleton == skeleton) {
        return;
    }
    for (gr_play *play = animator->plays; play < animator->plays + animator->count; play++) {
        play->clip =
            play->clip == GR_NONE ? GR_NONE : find_clip(skeleton, animator->skeleton->clips[play->clip].name);
    }
    animator->skeleton = skeleton;
    if (skeleton) {
        note_change(animator, world->time);
    } else {
        gr_pool_remove(&system->animators, entity.index);
    }
}
