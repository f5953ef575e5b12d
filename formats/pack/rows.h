// Shorthand for the tables of records. Each row names a struct and a member.
#pragma once

#include "formats/pack/records.h"

#define MEMBER(type, member) (((type *)0)->member)
#define ROW(type, member, field_kind) .name = #member, .kind = (field_kind), .offset = offsetof(type, member)
#define NUMBERS(type, member, field_kind) ROW(type, member, field_kind), .size = sizeof MEMBER(type, member)

#define BYTES(type, member, most) NUMBERS(type, member, GR_FIELD_BYTES), .max = (float)(most)
#define FLAG(type, member) BYTES(type, member, 1)
#define INTEGER(type, member, least, most) \
    NUMBERS(type, member, GR_FIELD_INTEGERS), .min = (float)(least), .max = (float)(most)
#define ENUM(type, member, last) INTEGER(type, member, 0, last)
#define BITS(type, member) INTEGER(type, member, INT32_MIN, INT32_MAX)
#define INDEX(type, member, of) NUMBERS(type, member, GR_FIELD_INDICES), .scope = GR_SCOPE_##of
#define INDEX_OR_NONE(type, member, of) INDEX(type, member, of), .min = GR_NONE

#define FLOATS(type, member, least, most) \
    NUMBERS(type, member, GR_FIELD_FLOATS), .min = (float)(least), .max = (float)(most)
#define FINITE(type, member) FLOATS(type, member, -FLT_MAX, FLT_MAX)
#define AMOUNT(type, member) FLOATS(type, member, 0, FLT_MAX)
#define SHARE(type, member) FLOATS(type, member, 0, 1)
// Numbers that the simulation multiplies together are kept far from overflow.
#define MODEST(type, member) FLOATS(type, member, -1e9, 1e9)
#define MODEST_AMOUNT(type, member) FLOATS(type, member, 0, 1e9)
#define ROTATION(type, member) NUMBERS(type, member, GR_FIELD_ROTATION), .min = -2, .max = 2

#define TEXT(type, member) ROW(type, member, GR_FIELD_TEXT)
#define RECORD(type, member, of) ROW(type, member, GR_FIELD_RECORD), .record = &(of)
#define POINTER(type, member, of) ROW(type, member, GR_FIELD_POINTER), .record = &(of)
#define OPTIONAL(type, member, of) POINTER(type, member, of), .optional = true
#define EFFECTS(type, owner) \
    ROW(type, effects, GR_FIELD_EFFECTS), .scope = GR_EFFECTS_OF_##owner, .optional = true, .later = true
#define SHORT_LIST(type, member, count, of, most) \
    ROW(type, member, GR_FIELD_LIST), .count_offset = offsetof(type, count), .record = &(of), \
                                      .max = (float)(most)
#define LIST(type, member, count, of) SHORT_LIST(type, member, count, of, GR_MAX_PACK_ITEMS)
#define BLOCK_OF(type, member, count, item_size) \
    ROW(type, member, GR_FIELD_BLOCK), .count_offset = offsetof(type, count), .size = (item_size)
#define BLOCK(type, member, count) BLOCK_OF(type, member, count, sizeof *MEMBER(type, member))

#define RECORD_OF(type, rows) .fields = (rows), .field_count = GR_COUNT(rows), .size = sizeof(type)
