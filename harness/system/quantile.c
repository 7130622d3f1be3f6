#include "harness/system/quantile.h"

#include <math.h>
#include <stdlib.h>

static int compare_values(const void *a, const void *b) {
    const double first = *(const double *)a;
    const double second = *(const double *)b;
    return (first > second) - (first < second);
}

double quantile(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, compare_values);
    return values[(size_t)fmax(ceil(share * (double)count), 1) - 1];
}
