// Finds a word in a name, even if it is run into others as in `TANKTURRET`.
#pragma once

#include <ctype.h>
#include <stdbool.h>
#include <stddef.h>

// The word is given in small letters.
static inline bool gr_name_mentions(const char *name, const char *word) {
    for (; *name; name++) {
        size_t same = 0;
        while (word[same] && tolower((unsigned char)name[same]) == word[same]) {
            same++;
        }
        if (!word[same]) {
            return true;
        }
    }
    return false;
}
