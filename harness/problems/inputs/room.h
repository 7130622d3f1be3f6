// Rooms as inputs. An input is a Room, a recipe is a RoomRecipe, and variants get an iso_mask.
#ifndef HARNESS_PROBLEMS_INPUTS_ROOM_H
#define HARNESS_PROBLEMS_INPUTS_ROOM_H

#include "datasets/rooms/room.h"
#include "harness/model/problem.h"

extern const InputKind room_kind;
extern const SuiteInput room_suite[];

// Rooms full of obstacles, without queries. The reductions go by the table of the problem's fields.
extern const CaseKind room_cases;
extern const Reductions room_reductions;

static inline const iso_mask *mask_of(const Workload *workload) {
    return &((const Room *)workload->input)->mask;
}

static inline Spot spot_of_pixel(iso_point pixel) {
    return (Spot){pixel.x, pixel.y, 0};
}

// The mask, and the marks with letters just outside it.
iso_rect room_view(const Room *room, const Marks *marks);

#endif
