// How far a figure would move if it were measured again, in other processes and on other queries.
#ifndef HARNESS_RESULTS_JACKKNIFE_H
#define HARNESS_RESULTS_JACKKNIFE_H

#include "harness/results/statistics.h"

// The variance of a logarithm, and the degrees of freedom with which it is known.
typedef struct Spread {
    double variance, degrees;
} Spread;

typedef struct Figure {
    double value; // NAN without samples
    Spread spread;
} Figure;

// The time of `above`, divided by that of `below` unless that is NULL.
Figure jackknife(const Measurement *above, const Measurement *below, Phase phase);

// That of the sum of two independent logarithms.
Spread spread_add(Spread a, Spread b);

#endif
