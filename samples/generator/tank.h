// Tanks of our own: the sample, and seeded variations whose tracks and wheels are known, for tests.
// A tank stands on y = 0 and faces -Z before it is yawed.
#pragma once

#include <grouser/model.h>

#include "base/arena.h"

enum { TANK_MAX_WHEELS = 16 };

// How a ribbon's tread is painted.
typedef enum tank_tread_paint {
    TREAD_TILED,      // one tile a link, all the way round
    TREAD_IN_STRIPS,  // the tiles start afresh in each of a few strips, and the teeth have a scale of their
                      // own
    TREAD_SECOND_SET, // the first UV set is one spot, and the picture uses the second
    TREAD_UNWRAPPED,  // the picture is of the whole loop, with every link painted on it
} tank_tread_paint;

// Where the wheels stand.
typedef enum tank_layout {
    TANK_RAISED_ENDS,
    TANK_CRAWLER,    // end wheels on the ground, and small rollers that are welded to a bar
    TANK_RHOMBUS,    // a high nose and a low tail
    TANK_TWO_BOGIES, // four tracks
    TANK_ON_TYRES,   // no tracks: four axles, close together
} tank_layout;

typedef enum tank_body {
    TANK_TURRETED_BODY,
    TANK_BARE_BODY,   // the same with no turret, so that only its glacis shows the front
    TANK_MORTAR_BODY, // even at both ends but for a short, fat, raised gun
    TANK_DOZER_BODY,
    TANK_LORRY_BODY, // with a pair of tyres ahead of the tracks
    TANK_LANDSHIP_BODY,
} tank_body;

// Of a turreted body.
typedef enum tank_turret {
    TURRET_SAMPLE,
    TURRET_WELDED,     // one surface with the deck
    TURRET_WELDED_GUN, // its barrel is one surface with it
    TURRET_HALVED,
    TURRET_TWIN_GUNS, // which are modelled raised
    TURRET_TURNED,
    TURRET_NECKED,   // on a square neck, which is not under its middle
    TURRET_CASEMATE, // a gun, and no turret
    TURRET_BUSTLED,  // long and narrow
    TURRET_SHIELDED, // its barrel goes through a plate, and it stands on a step in the deck
    TURRET_OVER_HOLE,
    TURRET_SUNKEN,          // most of it is in the hull
    TURRET_RAILGUN,         // its barrel is flat
    TURRET_SLEEVED,         // a stout barrel in a stouter sleeve
    TURRET_DRUM,            // a magazine hangs from the barrel down to the deck
    TURRET_RACK,            // four barrels, in two rows
    TURRET_TALL,            // and nearly as long as the hull, as a toy's is
    TURRET_TURNED_HOWITZER, // with a short, square barrel
    TURRET_PARAPET,         // its mantlet rests on the hull
    TURRET_STUBBY,          // its barrel is wider than it is long
    TURRET_LOADER,          // a cab and a ram, which are no turret and gun
    TURRET_AMONG_RAILS,     // its barrel is shorter than dozens of rods on the deck
    TURRET_DEEP_COLLAR,     // which is not under its middle, and goes far into the hull
    TURRET_T_JUNCTIONS,     // its barrel is one surface with it, but for two edges
    TURRET_TAPERED,         // a gun, and no turret; it is one surface with a long nose
    TURRET_STYLES,
} tank_turret;

// Everything that can differ between two tanks. Lengths are in metres.
typedef struct tank_plan {
    uint64_t seed;      // of the paint
    uint32_t triangles; // about this many in all; 0, or too few, gives what the shape needs
    float length;       // from the idler's centre to the sprocket's
    float gauge;        // between the middles of the tracks
    float track_width, wheel_radius;
    uint32_t road_wheels, rollers; // on each side, at most 9 and 4
    uint32_t links;                // repeats of the link on each side

    gr_track_kind track;
    tank_tread_paint paint;
    bool dished;      // a solid track has a rim round a sunken side
    bool guarded;     // the top of a solid track is a wider mudguard
    bool teeth;       // guide teeth: loose pieces on a belt, or an upright second ribbon
    bool alternating; // separate links come in two shapes, so that a repeat is two of them
    bool bottomless;  // separate links are missing from the ground run
    bool egg;         // the loop has no straight run
    float sag;        // of the top run, as a share of each span
    float stretch;    // links on the ground are longer by this share, and those on top shorter

    bool interleaved;   // the road wheels overlap in two rows
    bool paired_wheels; // one mesh holds a left wheel and the right one
    bool uneven;        // the right track is shorter, with one road wheel fewer
    bool skirts;        // plates hide the top run
    bool stray;         // a crate lies far away
    float yaw;          // radians about +Y

    tank_layout layout;
    tank_body body;
    tank_turret turret;
    bool arms;         // each road wheel is on a trailing arm
    bool lifted_wheel; // the first is modelled off the ground
    bool touching;     // the road wheels touch, and share their vertices there
    bool hidden_teeth; // guide teeth are left out wherever wheels or the hull would hide them
    bool welded;       // solid tracks are one surface with the hull, and have no wheels
} tank_plan;

typedef enum tank_kind {
    TANK_BELT,   // like the sample
    TANK_RELIEF, // a belt whose pitch shows only in its grousers
    TANK_RIBBON,
    TANK_TOOTHED_RIBBON,
    TANK_LINKS,
    TANK_ALTERNATING_LINKS,
    TANK_BOTTOMLESS,
    TANK_INTERLEAVED,
    TANK_EGG,
    TANK_SAGGING,
    TANK_UNEVEN,
    TANK_PAIRED_WHEELS,
    TANK_SKIRTS,
    TANK_STRAY,
    TANK_SQUARE, // as wide as it is long
    TANK_YAWED,
    TANK_SOLID,
    TANK_STRETCHED, // its links are unevenly spaced
    TANK_DISHED,
    TANK_STRIPS,
    TANK_SECOND_UVS,
    TANK_PAINTED_LINKS,
    TANK_KIND_COUNT, // of those above, which are all tanks with a turret and two tracks

    TANK_HULL_ONLY = TANK_KIND_COUNT,
    TANK_MORTAR,
    TANK_DOZER,
    TANK_HALF_TRACK,
    TANK_FOUR_TRACKS,
    TANK_RHOMBOID,
    TANK_WELDED,
    TANK_ARMS,
    TANK_TOUCHING_WHEELS,
    TANK_HIDDEN_TEETH,
    TANK_GUARDED,
    TANK_EIGHT_WHEELER, // a look-alike
    TANK_ALL_KINDS,
} tank_kind;

typedef struct tank_wheel {
    gr_wheel_role role;
    gr_vec3 center; // in model space
    float radius;   // a sprocket's is to the tips of its teeth
    gr_vec3 pivot;  // of its arm, if the plan gives it one
} tank_wheel;

// What a rigger should find of one track.
typedef struct tank_answer {
    gr_vec3 size;                       // length, height and width, with any run that is missing
    uint32_t links;                     // 0 if nothing in the model shows them
    uint32_t node;                      // that holds the track and nothing else
    tank_wheel wheels[TANK_MAX_WHEELS]; // front to back
    uint32_t wheel_count;
} tank_answer;

typedef struct tank {
    gr_model model; // as an importer leaves it: one level of body parts, RGBA8 textures, and no bounds
    gr_vec3 forward;
    tank_answer tracks[4]; // left to right, then front to back
    uint32_t track_count, tyre_count;
} tank;

tank_plan tank_sample_plan(void);

// A tank of one kind, with proportions from the seed.
tank_plan tank_seeded_plan(tank_kind kind, uint64_t seed);

const char *tank_kind_name(tank_kind kind);

tank tank_make(gr_arena *arena, tank_plan plan);

// The joints of a made tank: its turret, and then its gun. Returns how many there are.
uint32_t tank_joints(const gr_model *model, gr_joint joints[2]);

// Props that go with the sample, such as "trailer". The name is NULL past the last.
const char *tank_prop_name(size_t index);
gr_model tank_make_prop(gr_arena *arena, const char *name);
