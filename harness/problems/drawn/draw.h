// What stands behind a generator's iso_draw: it makes up values or takes them from a record, and records them.
#ifndef HARNESS_PROBLEMS_DRAWN_DRAW_H
#define HARNESS_PROBLEMS_DRAWN_DRAW_H

#include "harness/problems/drawn/choices.h"
#include "harness/problems/values.h"
#include "harness/worker/fence.h"
#include "isobench/problem.h"

typedef enum DrawMode {
    DRAW_HARD,  // for checks
    DRAW_EVEN,  // for timings
    DRAW_RAW,   // from bytes that a search has made
    DRAW_NEAR,  // from a record that the shrinker has changed: values are moved into range, and missing ones filled in
    DRAW_EXACT, // from a record that must fit
} DrawMode;

// Plain data.
typedef struct Complaint {
    bool of_generator; // or else of the record
    char text[200];    // empty for none; the first is kept
} Complaint;

// Some turns of a loop, each of which begins by drawing this name.
typedef struct Turns {
    char name[LONGEST_CHOICE_NAME + 1];
    guint first, count;
} Turns;

typedef struct Drawer {
    iso_draw calls;
    DrawMode mode;
    Random random;
    iso_bytes raw;
    const iso_mask *mask; // if the input is a room
    Arena *arena;
    Turns dropped; // all that is drawn in them is left out of what was made
    Complaint complaint;

    iso_bytes given;  // packed
    GPtrArray *names; // what is known of each; kept from one set to the next
    guint name_count;
    size_t filled_in;
} Drawer;

// Fill in the members up to `dropped` first, or leave them zero. A drawer may draw one set after another.
// `given` is a packed set, and is empty unless the mode has a record.
void drawer_begin(Drawer *drawer, iso_bytes given);
// Appends what was drawn, unless `made` is NULL.
void drawer_end(Drawer *drawer, GByteArray *made);
void drawer_clear(Drawer *drawer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Drawer, drawer_clear)

#endif
