// How wind is stored.
#include <grouser/wind.h>

#include "formats/pack/effects/records.h"

#define SPEED(type, member) FLOATS(type, member, -GR_MAX_SPEED, GR_MAX_SPEED)

static const gr_field wind_rows[] = {
    {SPEED(gr_wind, velocity)},
    {SHARE(gr_wind, gusts)},
    {FLOATS(gr_wind, gust_size, 1, 1e4)},
};
const gr_record gr_wind_record = {RECORD_OF(gr_wind, wind_rows)};

static const gr_field volume_rows[] = {
    {FLOATS(gr_wind_volume, radius, 0, 1e4)}, {SPEED(gr_wind_volume, velocity)},
    {SPEED(gr_wind_volume, outward)},         {SPEED(gr_wind_volume, swirl)},
    {SHARE(gr_wind_volume, shelter)},
};
const gr_record gr_wind_volume_record = {RECORD_OF(gr_wind_volume, volume_rows)};
