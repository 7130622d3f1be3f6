// Times variants in interleaved rounds, over several fresh worker processes.
#ifndef HARNESS_MEASURE_ROUNDS_H
#define HARNESS_MEASURE_ROUNDS_H

#include "harness/measure/timed.h"

// Gives samples to the measurements that passed their check.
void time_in_rounds(TimedCase *all);

#endif
