// How the directory is stored.
#include "formats/pack/rows.h"

static const gr_field use_rows[] = {
    {INDEX_OR_NONE(gr_section_use, section, SECTIONS)},
    {INTEGER(gr_section_use, attributes, 0, 2 * GR_MESH_SWAY - 1)},
    {INTEGER(gr_section_use, base, 0, GR_MAX_PACK_ITEMS), .later = true},
};
static const gr_record use_record = {RECORD_OF(gr_section_use, use_rows)};

static const gr_field entry_rows[] = {
    {TEXT(gr_pack_entry, name)},
    {INDEX(gr_pack_entry, record, SECTIONS)},
    {INDEX(gr_pack_entry, colliders, SECTIONS)},
    {LIST(gr_pack_entry, meshes, mesh_count, use_record)},
    {LIST(gr_pack_entry, textures, texture_count, use_record)},
    {LIST(gr_pack_entry, surfaces, surface_count, use_record)},
    {LIST(gr_pack_entry, twins, twin_count, use_record), .later = true},
    {LIST(gr_pack_entry, sounds, sound_count, use_record), .later = true},
};
static const gr_record entry_record = {RECORD_OF(gr_pack_entry, entry_rows)};

static const gr_field directory_rows[] = {
    {LIST(gr_pack_directory, models, model_count, entry_record)},
    {LIST(gr_pack_directory, scenes, scene_count, entry_record)},
};
const gr_record gr_directory_record = {RECORD_OF(gr_pack_directory, directory_rows)};
