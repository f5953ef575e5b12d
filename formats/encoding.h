// Text that Windows tools save as UTF-16.
#pragma once

#include "compile/files.h"

// iconv's name for the UTF-16 that the text's byte order mark announces, or NULL if it has no such mark.
const char *gr_wide_encoding(gr_bytes text);

// A byte order mark is converted like any character. False if the text is not in the encoding `from`.
bool gr_recode(gr_arena *arena, const char *from, const char *to, gr_bytes *text);
