// A running world's entities as JSON.
#pragma once

#include <grouser/world.h>

#include <jansson.h>

// Every entity with its store, or only those that can move, without. NULL if a store cannot be read.
json_t *cli_json_entities(gr_world *world, bool moving_only, gr_error *error);

// Of an entity or of the scene. NULL if it cannot be read.
json_t *cli_json_store(gr_world *world, gr_entity owner, gr_error *error);

bool cli_is_asleep(const gr_world *world, const gr_entity_view *view);
bool cli_can_move(const gr_world *world, const gr_entity_view *view);
