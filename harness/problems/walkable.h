// The problem "walkable": the nearest walkable pixel of a room.
#ifndef HARNESS_PROBLEMS_WALKABLE_H
#define HARNESS_PROBLEMS_WALKABLE_H

#include "harness/problems/inputs/room.h"

extern const Problem walkable_problem;

// A query, or an update that fills a rectangle of the mask. The tag is in the query's padding, so that a step takes one
// cache line.
typedef union Step {
    iso_walkable_query query;
    struct {
        iso_rect area; // begins where a query's start is
        int32_t value;
    };
    struct {
        char others[sizeof(iso_walkable_query) - 1];
        bool is_update;
    };
} Step;

_Static_assert(offsetof(Step, query.place) < offsetof(Step, is_update), "the query has no padding for the tag");

static inline bool walkable_is_update(const void *step) {
    return ((const Step *)step)->is_update;
}

static inline void walkable_set_update(Step *step, iso_rect area, uint8_t value) {
    memset(step, 0, sizeof *step);
    step->area = area;
    step->value = value;
    step->is_update = true;
}

// An answer, in the coordinates of its query. All zero if nothing was found.
typedef struct Nearest {
    int32_t found;
    iso_point pixel;
} Nearest;

// What the flags make of a query on this room, but for its start.
Step walkable_usual_step(const Problem *problem, const Room *room);

// Somewhere on a pixel of the mask, in the coordinates of a room of this resolution.
iso_point walkable_point_on(iso_point pixel, int32_t resolution, Random *random);

// An answer in mask coordinates. Any point will do, however wild.
static inline iso_point walkable_on_mask(const iso_walkable_query *query, iso_point answer) {
    const int32_t scale = query->place ? query->room.resolution : 1;
    return (iso_point){answer.x / scale, answer.y / scale};
}

// walkable_cases.c
extern const CaseKind walkable_cases;
extern const Updates walkable_updates;

#endif
