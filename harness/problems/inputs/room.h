// Rooms as inputs. An input is a Room, a recipe is a RoomRecipe, and variants get an iso_mask.
#ifndef HARNESS_PROBLEMS_INPUTS_ROOM_H
#define HARNESS_PROBLEMS_INPUTS_ROOM_H

#include "datasets/rooms/generate.h"
#include "harness/model/problem.h"

extern const InputKind room_kind;

#endif
