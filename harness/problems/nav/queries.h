// The query functions of snap and route, as members of their Problems.
#ifndef HARNESS_PROBLEMS_NAV_QUERIES_H
#define HARNESS_PROBLEMS_NAV_QUERIES_H

#include "harness/problems/inputs/network.h"

// Uniform positions in the bounds of a world, which is drawn in proportion to its nodes.
bool snap_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                          GError **error);
// Uniform pairs of nodes.
bool route_default_queries(const Problem *problem, const void *input, Random *random, size_t count, Array *queries,
                           GError **error);

bool snap_read_queries(const Problem *problem, const void *input, const char *path, Array *queries, GError **error);
bool route_read_queries(const Problem *problem, const void *input, const char *path, Array *queries, GError **error);

void nav_write_queries(const Workload *workload, FILE *stream);

char *snap_describe_query(const void *input, const void *query);
char *route_describe_query(const void *input, const void *query);

// "(1, 0, 2.5)"
char *nav_describe_position(iso_vec3 position);

#endif
