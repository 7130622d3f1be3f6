// Which samples count, and whether there are enough.
#ifndef HARNESS_MEASURE_SAMPLING_H
#define HARNESS_MEASURE_SAMPLING_H

#include "harness/measure/timed.h"

// Whether the first queries of its processes take longer than cold caches explain; `share` scales that bound.
bool prepares_lazily(const TimedVariant *timed, double share);

// Gives the measurements their samples, from all that were taken so far.
void settle_samples(const TimedCase *all);
void warn_of_samples(const TimedCase *all);

// Lets those groups rest that need no further process, after so many have taken so long. False if all do.
bool choose_groups(const TimedCase *all, uint32_t processes, double seconds);

#endif
