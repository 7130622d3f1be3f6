// Finding the faults of snap and route variants, and showing them: members of both Problems.
#ifndef HARNESS_PROBLEMS_NAV_FAULTS_H
#define HARNESS_PROBLEMS_NAV_FAULTS_H

#include "harness/problems/inputs/network.h"

Workload *nav_from_bytes(const Problem *problem, const uint8_t *bytes, size_t size);
Workload *nav_adversarial(const Problem *problem, Random *random, uint32_t number);

extern const Reduction nav_reductions[];

char *snap_sketch(const Comparison *comparison);
char *route_sketch(const Comparison *comparison);

Picture *snap_picture(const Comparison *comparison, GError **error);
Picture *route_picture(const Comparison *comparison, GError **error);

#endif
