#include "base/common.h"

// Inlined, so that an engine has one library fewer to link.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t gr_checksum(const void *data, size_t size) { return XXH64(data, size, 0); }
