// Which queries each variant gets, and when. docs/method.md gives the reasons.
#ifndef HARNESS_MEASURE_SCHEDULE_H
#define HARNESS_MEASURE_SCHEDULE_H

#include "harness/measure/timed.h"

// Variants whose wanted batches are within this factor of each other get identical ones.
#define BATCH_SPREAD 16.0

// Gives a group and its batch to those that passed their check, comparing only those on as many threads.
void schedule_groups(TimedVariant *variants, size_t count);

// Moves the group on to its next batch. They follow each other through the pool, and then start again.
void schedule_next_batch(Group *group, size_t query_count);

// Which of `count` variants has this turn. A round is followed by its reverse, and then the order rotates, so that a
// drifting machine and a place in the order favour nobody.
size_t schedule_turn(size_t turn, size_t count, uint32_t round);

#endif
