// An entity's methods. Angles are in degrees, as in the scene file.
#include "script/host.h"

// In instructions: a call that may move a body or rebuild a collider.
static const double CHANGE_COST = 50.0;

static const gr_vec3 ahead = {0.0f, 0.0f, -1.0f}, upward = {0.0f, 1.0f, 0.0f}, rightward = {1.0f, 0.0f, 0.0f};

// What every method starts from.
typedef struct call {
    gr_world *world;
    gr_physics *physics;
    gr_entity entity;
    gr_entity_view view;
    gr_error error;
} call;

static void begin(lua_State *lua, call *c) {
    c->world = gr_host(lua)->world;
    c->physics = gr_world_physics(c->world);
    c->entity = gr_check_entity(lua, 1);
    gr_entity_inspect(c->world, c->entity, &c->view);
}

static void begin_with_body(lua_State *lua, call *c) {
    begin(lua, c);
    gr_body_def def = gr_default_body_def();
    if (gr_body_definition(c->physics, c->view.body, &def) != GR_OK || def.motion == GR_STATIC) {
        luaL_error(lua, "'%s' is static; give it a body", c->view.name);
    }
}

static int finish(lua_State *lua, const call *c, gr_status status) {
    gr_check_status(lua, status, c ? &c->error : NULL);
    gr_charge(lua, CHANGE_COST);
    return 0;
}

static int give_vector(lua_State *lua, gr_vec3 vector) {
    gr_push_vector(lua, vector);
    return 1;
}

static int give_number(lua_State *lua, float number) {
    lua_pushnumber(lua, (double)number);
    return 1;
}

static float check_float(lua_State *lua, int index) {
    double number = luaL_checknumber(lua, index);
    luaL_argcheck(lua, fabs(number) <= (double)FLT_MAX, index, "not a finite number");
    return (float)number;
}

// A vector, or an entity for its position.
static gr_vec3 check_point(lua_State *lua, int index) {
    if (lua_isuserdata(lua, index)) {
        return gr_entity_transform(gr_host(lua)->world, gr_check_entity(lua, index), 1.0f).position;
    }
    return gr_check_vector(lua, index);
}

// From heading space, where -Z is forward, to the entity's own. They differ for a vehicle modelled sideways.
static gr_quat facing(const call *c) {
    return c->view.model && c->view.model->rig ? c->view.model->rig->frame.rotation : gr_quat_identity();
}

static gr_transform heading(const call *c) {
    return gr_transform_at(c->view.transform.position, gr_quat_mul(c->view.transform.rotation, facing(c)));
}

// Life

static int exists(lua_State *lua) {
    lua_pushboolean(lua,
                    gr_entity_exists(gr_host(lua)->world, *(gr_entity *)luaL_checkudata(lua, 1, GR_ENTITY)));
    return 1;
}

static int remove_entity(lua_State *lua) {
    call c;
    begin(lua, &c);
    // Whoever still holds the entity can then read its last data.
    lua_getfield(lua, 1, "data");
    return finish(lua, &c, gr_entity_destroy(c.world, c.entity, &c.error));
}

static int parent(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_push_entity(lua, c.view.parent);
    return 1;
}

static int set_parent(lua_State *lua) {
    call c;
    begin(lua, &c);
    return finish(lua, &c, gr_entity_set_parent(c.world, c.entity, gr_optional_entity(lua, 2), &c.error));
}

// Place

static int position(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, c.view.transform.position);
}

static int rotation(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_scale(gr_quat_to_euler(c.view.transform.rotation), 1.0f / GR_DEGREE));
}

static int give_direction(lua_State *lua, gr_vec3 direction) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_rotate(heading(&c).rotation, direction));
}

static int forward(lua_State *lua) { return give_direction(lua, ahead); }
static int right(lua_State *lua) { return give_direction(lua, rightward); }
static int up(lua_State *lua) { return give_direction(lua, upward); }

static int to_world(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_transform_point(heading(&c), gr_check_vector(lua, 2)));
}

static int to_local(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_untransform_point(heading(&c), check_point(lua, 2)));
}

static int bearing(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_vec3 seen = gr_untransform_point(heading(&c), check_point(lua, 2));
    return give_number(lua, gr_atan2(0.0f - seen.x, 0.0f - seen.z) / GR_DEGREE);
}

static int bounds(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, c.view.bounds.min) + give_vector(lua, c.view.bounds.max);
}

static int place(lua_State *lua, call *c, gr_vec3 at, gr_quat turned) {
    return finish(lua, c, gr_entity_place(c->world, c->entity, gr_transform_at(at, turned), &c->error));
}

static int set_position(lua_State *lua) {
    call c;
    begin(lua, &c);
    return place(lua, &c, check_point(lua, 2), c.view.transform.rotation);
}

static int set_rotation(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_vec3 angles = gr_scale(gr_check_vector(lua, 2), GR_DEGREE);
    return place(lua, &c, c.view.transform.position, gr_quat_from_euler(angles));
}

static int look_at(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_vec3 way = gr_sub(check_point(lua, 2), c.view.transform.position);
    if (gr_length_squared(way) <= FLT_MIN) {
        return 0;
    }
    gr_quat turned = gr_quat_mul(gr_quat_look(way, upward), gr_quat_inverse(facing(&c)));
    return place(lua, &c, c.view.transform.position, turned);
}

static int move(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_transform by = {gr_rotate(facing(&c), gr_check_vector(lua, 2)), gr_quat_identity()};
    return finish(lua, &c, gr_entity_move(c.world, c.entity, by, &c.error));
}

static int turn(lua_State *lua) {
    call c;
    begin(lua, &c);
    // Three loose numbers are a mistaken vector, not an angle and two to spare.
    bool is_vector = lua_istable(lua, 2) || !lua_isnoneornil(lua, 3);
    gr_vec3 degrees = is_vector ? gr_check_vector(lua, 2) : gr_scale(upward, check_float(lua, 2));
    gr_quat turned = gr_quat_mul(facing(&c), gr_quat_from_euler(gr_scale(degrees, GR_DEGREE)));
    gr_transform by = {gr_splat(0.0f), gr_quat_mul(turned, gr_quat_inverse(facing(&c)))};
    return finish(lua, &c, gr_entity_move(c.world, c.entity, by, &c.error));
}

static int size(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_number(lua, c.view.size);
}

static int set_size(lua_State *lua) {
    call c;
    begin(lua, &c);
    // A mesh with joints is measured, triangle by triangle.
    bool in_pieces =
        c.view.shape && c.view.shape->type == GR_SHAPE_POSED_MESH && c.view.shape->posed_mesh->piece_of_tag;
    gr_charge(lua, in_pieces ? c.view.shape->posed_mesh->mesh->triangle_count / 4.0 : 0.0);
    return finish(lua, &c, gr_entity_set_size(c.world, c.entity, check_float(lua, 2), &c.error));
}

// Motion

static int velocity(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_body_velocity(c.physics, c.view.body));
}

static int angular_velocity(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_vector(lua, gr_scale(gr_body_angular_velocity(c.physics, c.view.body), 1.0f / GR_DEGREE));
}

static int set_velocity(lua_State *lua) {
    call c;
    begin_with_body(lua, &c);
    gr_vec3 spin = gr_body_angular_velocity(c.physics, c.view.body);
    return finish(lua, NULL, gr_body_set_velocity(c.physics, c.view.body, gr_check_vector(lua, 2), spin));
}

static int set_angular_velocity(lua_State *lua) {
    call c;
    begin_with_body(lua, &c);
    gr_vec3 linear = gr_body_velocity(c.physics, c.view.body);
    gr_vec3 spin = gr_scale(gr_check_vector(lua, 2), GR_DEGREE);
    return finish(lua, NULL, gr_body_set_velocity(c.physics, c.view.body, linear, spin));
}

static int set_motion(lua_State *lua) {
    call c;
    begin(lua, &c);
    return finish(lua, &c, gr_entity_set_motion(c.world, c.entity, gr_check_motion(lua, 2), &c.error));
}

static int mass(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_body_def def = gr_default_body_def();
    gr_body_definition(c.physics, c.view.body, &def);
    return give_number(lua, def.motion == GR_DYNAMIC ? def.mass.mass : 0.0f);
}

static int asleep(lua_State *lua) {
    call c;
    begin(lua, &c);
    lua_pushboolean(lua, c.view.has_body && gr_body_island(c.physics, c.view.body) != GR_NONE);
    return 1;
}

// Pushing on what cannot move does nothing, so that a script may push whatever a ray has hit.
static int push(lua_State *lua, gr_status (*apply)(gr_physics *, gr_body_id, gr_vec3, gr_vec3)) {
    call c;
    begin(lua, &c);
    gr_vec3 amount = gr_check_vector(lua, 2);
    gr_vec3 at = lua_isnoneornil(lua, 3) ? gr_body_center(c.physics, c.view.body) : gr_check_vector(lua, 3);
    return finish(lua, NULL, c.view.has_body ? apply(c.physics, c.view.body, amount, at) : GR_OK);
}

static int add_force(lua_State *lua) { return push(lua, gr_body_add_force); }
static int add_impulse(lua_State *lua) { return push(lua, gr_body_add_impulse); }

static int add_torque(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_vec3 torque = gr_check_vector(lua, 2);
    return finish(lua, NULL, c.view.has_body ? gr_body_add_torque(c.physics, c.view.body, torque) : GR_OK);
}

// Vehicles, joints and switches

static int drive(lua_State *lua) {
    call c;
    begin(lua, &c);
    gr_drive controls = {.left = check_float(lua, 2)};
    controls.right = check_float(lua, 3);
    controls.left_brake = lua_isnoneornil(lua, 4) ? 0.0f : check_float(lua, 4);
    controls.right_brake = lua_isnoneornil(lua, 5) ? controls.left_brake : check_float(lua, 5);
    return finish(lua, &c, gr_entity_drive(c.world, c.entity, controls, &c.error));
}

static int dirt(lua_State *lua) {
    call c;
    begin(lua, &c);
    return give_number(lua, c.view.dirt) + give_number(lua, c.view.wetness);
}

static int joint(lua_State *lua) {
    call c;
    begin(lua, &c);
    float angle = 0.0f;
    gr_check_status(lua, gr_entity_joint(c.world, c.entity, luaL_checkstring(lua, 2), &angle, &c.error),
                    &c.error);
    return give_number(lua, angle / GR_DEGREE);
}

static int set_joint(lua_State *lua) {
    call c;
    begin(lua, &c);
    const char *name = luaL_checkstring(lua, 2);
    float angle = check_float(lua, 3) * GR_DEGREE;
    bool at_once = lua_toboolean(lua, 4);
    return finish(
        lua, &c,
        (at_once ? gr_entity_snap_joint : gr_entity_set_joint)(c.world, c.entity, name, angle, &c.error));
}

static int aim(lua_State *lua) {
    call c;
    begin(lua, &c);
    const char *name = luaL_checkstring(lua, 2);
    return finish(lua, &c, gr_entity_aim_joint(c.world, c.entity, name, check_point(lua, 3), &c.error));
}

// A node's own axes are whatever the artist left them, so its direction is the model's forward, as posed.
static int node(lua_State *lua) {
    call c;
    begin(lua, &c);
    const char *name = luaL_checkstring(lua, 2);
    gr_transform found = gr_transform_identity();
    gr_check_status(lua, gr_entity_node(c.world, c.entity, name, &found, &c.error), &c.error);
    const gr_node *rest = c.view.model->nodes;
    while (strcmp(rest->name, name) != 0) {
        rest++;
    }
    gr_charge(lua, (double)(rest - c.view.model->nodes));
    gr_vec3 direction =
        gr_rotate(found.rotation, gr_unrotate(rest->rest.rotation, gr_rotate(facing(&c), ahead)));
    return give_vector(lua, found.position) + give_vector(lua, direction);
}

static int state(lua_State *lua) {
    call c;
    begin(lua, &c);
    lua_pushstring(lua, c.view.state[0] ? c.view.state : NULL);
    return 1;
}

static int set_state(lua_State *lua) {
    call c;
    begin(lua, &c);
    return finish(lua, &c, gr_entity_set_state(c.world, c.entity, luaL_checkstring(lua, 2), &c.error));
}

#define METHOD(name) \
    { #name, name }
const luaL_Reg gr_entity_methods[] = {
    METHOD(exists),
    {"remove", remove_entity},
    METHOD(parent),
    METHOD(set_parent),
    METHOD(position),
    METHOD(rotation),
    METHOD(forward),
    METHOD(right),
    METHOD(up),
    METHOD(to_world),
    METHOD(to_local),
    METHOD(bearing),
    METHOD(bounds),
    METHOD(set_position),
    METHOD(set_rotation),
    METHOD(look_at),
    METHOD(move),
    METHOD(turn),
    METHOD(size),
    METHOD(set_size),
    METHOD(velocity),
    METHOD(angular_velocity),
    METHOD(set_velocity),
    METHOD(set_angular_velocity),
    METHOD(mass),
    METHOD(asleep),
    METHOD(add_force),
    METHOD(add_impulse),
    METHOD(add_torque),
    METHOD(drive),
    METHOD(dirt),
    METHOD(joint),
    METHOD(set_joint),
    METHOD(aim),
    METHOD(node),
    METHOD(state),
    METHOD(set_state),
    METHOD(set_motion),
    {"play", gr_script_play},
    {"playing", gr_script_playing},
    {"bone", gr_script_bone},
    {"ride", gr_script_ride},
    {"start_particles", gr_script_start_particles},
    {"stop_particles", gr_script_stop_particles},
    {"start_sound", gr_script_start_sound},
    {"stop_sound", gr_script_stop_sound},
    {"add_constraint", gr_script_add_constraint},
    {"remove_constraint", gr_script_remove_constraint},
    {"set_motor", gr_script_set_motor},
    {"constraint_state", gr_script_constraint_state},
    {NULL, NULL},
};
