// Paths as text. Nothing here touches the disk.
#pragma once

#include "base/arena.h"

// "a/b.obj" gives "b.obj".
const char *gr_path_name(const char *path);

// "a/b.obj" gives "b".
const char *gr_path_stem(gr_arena *arena, const char *path);

// "a/b.obj" gives "a", and "b.obj" gives ".".
const char *gr_path_folder(gr_arena *arena, const char *path);

// Ignores letter case. The extension includes its dot.
bool gr_path_has_extension(const char *path, const char *extension);

// `path` as seen from `folder`, unless it is absolute. Its backslashes become slashes.
const char *gr_path_join(gr_arena *arena, const char *folder, const char *path);

// The way from one absolute folder to an absolute path.
const char *gr_path_between(gr_arena *arena, const char *folder, const char *path);

// glTF and Collada write a path as a URI: "file://my%20map.png" gives "my map.png".
const char *gr_path_from_uri(gr_arena *arena, const char *uri);
