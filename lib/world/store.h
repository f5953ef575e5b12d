// The data stores of entities and of the scene.
#pragma once

#include "world/state.h"

gr_release_function gr_release_store;
