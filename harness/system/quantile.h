#ifndef HARNESS_SYSTEM_QUANTILE_H
#define HARNESS_SYSTEM_QUANTILE_H

#include <stddef.h>

// The least value that is no smaller than this share of the values, of which there is at least one. Sorts them.
double quantile(double *values, size_t count, double share);

#endif
