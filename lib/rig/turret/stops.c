// How far the gun elevates and the turret traverses before they meet the hull.
#include "rig/turret/stages.h"

// From the level. A gun that is modelled higher can go a little higher still.
static const float HIGHEST = 20.0f * GR_DEGREE;
static const float LOWEST = -20.0f * GR_DEGREE;
static const float STEP = 0.5f * GR_DEGREE;

// Shares of a shell: what must sink into the hull for it to need stops, and what may at those.
static const float SUNKEN = 0.13f;
static const float GRAZED = 0.01f;

enum { GUN_PROBES = 1500, SHELL_PROBES = 400, TRAVERSE_STEPS = 60, FEWEST_STEPS = 2 };
enum { CLEAR_OF_WALL = 4 }; // cells along a barrel

// Lowers the gun, as the turret stands, until a part of it that was clear of the hull is not.
static float find_depression(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell,
                             const gr_mounting *mounting, float lowest) {
    float root = gr_dot(gr_root_of_barrel(barrel), barrel->direction);
    const float *heights = gr_map_heights(works, shell->pieces ? shell->pieces : mounting->pieces);
    GR_ARRAY(gr_vec3) clear = {0};
    for (uint32_t i = 0; i < works->pieces.count; i++) {
        gr_voxel_list cells = works->facts[i].cells;
        for (uint32_t k = 0; mounting->pieces[i] && k < cells.count; k += cells.count / GUN_PROBES + 1) {
            gr_vec3 point = gr_voxel_center(&works->voxels, cells.items[k]);
            if (gr_dot(point, barrel->direction) > root + 2.0f * works->cell &&
                point.y >= gr_height_at(works, heights, point)) {
                gr_push(works->arena, &clear, gr_sub(point, mounting->trunnions));
            }
        }
    }
    for (int step = 1; - (float)step * STEP > lowest; step++) {
        gr_quat turn = gr_quat_from_axis_angle(mounting->axis, -(float)step * STEP);
        for (uint32_t i = 0; i < clear.count; i++) {
            gr_vec3 point = gr_add(mounting->trunnions, gr_rotate(turn, clear.items[i]));
            if (point.y < gr_height_at(works, heights, point) + 0.25f * works->cell) {
                return (float)(1 - step) * STEP;
            }
        }
    }
    return lowest;
}

// Raises a gun that is low in the hull until its barrel meets the nose.
static float find_ceiling(const gr_upperworks *works, const gr_barrel *barrel, const gr_mounting *mounting,
                          float highest) {
    gr_vec3 root =
        gr_add_scaled(gr_root_of_barrel(barrel), gr_axes_along(barrel->direction).y, barrel->radius);
    for (int step = 1; (float)step * STEP < highest; step++) {
        gr_quat turn = gr_quat_from_axis_angle(mounting->axis, (float)step * STEP);
        for (int i = CLEAR_OF_WALL; (float)i * works->cell < barrel->length; i++) {
            gr_vec3 point =
                gr_sub(gr_add_scaled(root, barrel->direction, (float)i * works->cell), mounting->trunnions);
            int32_t cell = gr_voxel_at(&works->voxels, gr_add(mounting->trunnions, gr_rotate(turn, point)));
            if (gr_cell_has(works, cell, mounting->pieces, false)) {
                return (float)step * STEP;
            }
        }
    }
    return highest;
}

gr_vec2 gr_find_elevation(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell,
                          const gr_mounting *mounting) {
    gr_vec3 aim = barrel->direction;
    float elevation = STEP * roundf(gr_atan2(aim.y, gr_length2(gr_v2(aim.x, aim.z))) / STEP);
    float highest = gr_max(HIGHEST - elevation, 0.5f * HIGHEST);
    return gr_v2(find_depression(works, barrel, shell, mounting, gr_max(LOWEST - elevation, 2.0f * LOWEST)),
                 shell->pieces ? highest : find_ceiling(works, barrel, mounting, highest));
}

float gr_buried_share(const gr_upperworks *works, const gr_shell *shell, const float *heights, float angle) {
    gr_voxel_list cells = works->facts[shell->piece].cells;
    gr_quat turn = gr_quat_from_axis_angle(shell->ring.axis, angle);
    float buried = 0.0f;
    float count = 0.0f;
    for (uint32_t i = 0; i < cells.count; i += cells.count / SHELL_PROBES + 1) {
        gr_vec3 point = gr_voxel_center(&works->voxels, cells.items[i]);
        gr_vec3 turned = gr_add(shell->ring.center, gr_rotate(turn, gr_sub(point, shell->ring.center)));
        if (point.y > gr_height_at(works, heights, point)) {
            buried += turned.y < gr_height_at(works, heights, turned) - 2.0f * works->cell ? 1.0f : 0.0f;
            count += 1.0f;
        }
    }
    return count > 0.0f ? buried / count : 1.0f;
}

// Whether the middle of the barrel is clear of the hull with the turret at an angle.
static bool is_clear(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell,
                     const float *heights, float angle) {
    gr_quat turn = gr_quat_from_axis_angle(shell->ring.axis, angle);
    gr_vec3 root = gr_root_of_barrel(barrel);
    gr_vec3 breech = gr_v3(shell->ring.center.x, root.y, shell->ring.center.z);
    int count = (int)(gr_distance(breech, barrel->muzzle) / works->cell) + 1;
    for (int i = 0; i <= count; i++) {
        gr_vec3 point = gr_lerp3(breech, barrel->muzzle, (float)i / (float)count);
        gr_vec3 turned = gr_add(shell->ring.center, gr_rotate(turn, gr_sub(point, shell->ring.center)));
        if (gr_height_at(works, heights, turned) > point.y + works->cell &&
            gr_height_at(works, heights, point) < point.y + works->cell) {
            return false;
        }
    }
    return true;
}

// An aerial or a crate does not stop a turret. The walls of a casemate do, being in the barrel's way for most
// of the turn; and so does a well in the deck.
gr_vec2 gr_find_traverse(const gr_upperworks *works, const gr_barrel *barrel, const gr_shell *shell) {
    const float *heights = gr_map_heights(works, shell->pieces);
    int free[2] = {TRAVERSE_STEPS, TRAVERSE_STEPS};
    int blocked = 0;
    float deepest = 0.0f;
    for (int i = 0; i < 2 * TRAVERSE_STEPS; i++) {
        int step = i / 2;
        float angle = (i % 2 ? GR_PI : -GR_PI) * (float)(step + 1) / TRAVERSE_STEPS;
        bool clear = !shell->armed || is_clear(works, barrel, shell, heights, angle);
        float buried = gr_buried_share(works, shell, heights, angle);
        free[i % 2] =
            clear && buried < GRAZED ? free[i % 2] : GR_MIN(free[i % 2], GR_MAX(step, FEWEST_STEPS));
        blocked += !clear;
        deepest = gr_max(deepest, buried);
    }
    // A mounting that points dead ahead turns as far each way.
    if (shell->armed && fabsf(barrel->direction.x) < 0.02f) {
        free[0] = free[1] = GR_MIN(free[0], free[1]);
    }
    // One that could hardly turn at all, though its barrel is clear, was meant to brush the fenders.
    bool in_well = deepest >= SUNKEN && (blocked > 0 || free[0] + free[1] > 4 * FEWEST_STEPS);
    return blocked < TRAVERSE_STEPS && !in_well
               ? gr_v2(-GR_PI, GR_PI)
               : gr_scale2(gr_v2((float)-free[0], (float)free[1]), GR_PI / TRAVERSE_STEPS);
}
