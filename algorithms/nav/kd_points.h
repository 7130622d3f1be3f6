// The median splits that both balanced K-D trees are built from.
#ifndef ISOBENCH_NAV_KD_POINTS_H
#define ISOBENCH_NAV_KD_POINTS_H

#include "isobench/nav.h"

typedef struct iso_kd_point {
    float at[3];
    uint32_t node;
} iso_kd_point;

typedef struct iso_kd_box {
    float low[3], high[3];
} iso_kd_box;

// Checks the worlds and the positions, and lists the nodes in order, for iso_release.
iso_status iso_kd_points_create(const iso_network *network, const iso_allocator *allocator, iso_kd_point **points);

iso_kd_box iso_kd_bounds(const iso_kd_point *points, uint32_t count);

// Reorders the points along their widest axis, which it returns: none before `rank` is above the one at `rank`, and
// none after it is below.
uint32_t iso_kd_split(iso_kd_point *points, uint32_t count, uint32_t rank);

// Halves the points again and again, until each run of `run` points is a cell of a K-D tree.
void iso_kd_split_into_runs(iso_kd_point *points, uint32_t count, uint32_t run);

#endif
