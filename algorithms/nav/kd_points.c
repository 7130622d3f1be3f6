#include "nav/kd_points.h"

#include "common/allocate.h"

#include <math.h>

static bool worlds_cover_nodes(const iso_network *network) {
    if (network->world_count == 0) {
        return network->node_count == 0;
    }
    for (uint32_t world = 0; world < network->world_count; world++) {
        if (network->world_starts[world] > network->world_starts[world + 1]) {
            return false;
        }
    }
    return network->world_starts[0] == 0 && network->world_starts[network->world_count] == network->node_count;
}

iso_status iso_kd_points_create(const iso_network *network, const iso_allocator *allocator, iso_kd_point **points) {
    *points = NULL;
    if (network->node_count > ISO_MAX_NODES) {
        return ISO_TOO_LARGE;
    }
    if (!worlds_cover_nodes(network)) {
        return ISO_INVALID_ARGUMENT;
    }
    iso_kd_point *list = iso_allocate(allocator, network->node_count, sizeof *list);
    if (list == NULL) {
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t node = 0; node < network->node_count; node++) {
        const iso_vec3 position = network->positions[node];
        if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z)) {
            iso_release(allocator, list);
            return ISO_INVALID_ARGUMENT;
        }
        list[node] = (iso_kd_point){{position.x, position.y, position.z}, node};
    }
    *points = list;
    return ISO_OK;
}

iso_kd_box iso_kd_bounds(const iso_kd_point *points, uint32_t count) {
    iso_kd_box box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (uint32_t i = 0; i < count; i++) {
        for (int axis = 0; axis < 3; axis++) {
            const float value = points[i].at[axis];
            box.low[axis] = box.low[axis] < value ? box.low[axis] : value;
            box.high[axis] = box.high[axis] > value ? box.high[axis] : value;
        }
    }
    return box;
}

static uint32_t widest_axis(const iso_kd_box *box) {
    uint32_t widest = 0;
    for (uint32_t axis = 1; axis < 3; axis++) {
        if (box->high[axis] - box->low[axis] > box->high[widest] - box->low[widest]) {
            widest = axis;
        }
    }
    return widest;
}

// Moves the points below the limit to the front, without a branch to mispredict, and returns the first of the others.
static uint32_t partition(iso_kd_point *points, uint32_t first, uint32_t end, uint32_t axis, float limit) {
    for (uint32_t i = first; i < end; i++) {
        const bool below = points[i].at[axis] < limit;
        // As bytes, because a point that is stored field by field stalls the load of it that follows.
        unsigned char point[sizeof *points];
        memcpy(point, &points[i], sizeof point);
        memmove(&points[i], &points[first], sizeof point);
        memcpy(&points[first], point, sizeof point);
        first += below;
    }
    return first;
}

// The median of three points from a fixed pseudo-random sequence, so that ordered input is no slower than any other.
static float choose_pivot(const iso_kd_point *points, uint32_t count, uint32_t axis, uint32_t *noise) {
    float values[3];
    for (int i = 0; i < 3; i++) {
        *noise = *noise * 1664525U + 1013904223U;
        values[i] = points[((uint64_t)*noise * count) >> 32].at[axis];
    }
    const float low = values[0] < values[1] ? values[0] : values[1];
    const float high = values[0] > values[1] ? values[0] : values[1];
    const float capped = values[2] < high ? values[2] : high;
    return capped > low ? capped : low;
}

// Quickselect (Hoare, 1961).
uint32_t iso_kd_split(iso_kd_point *points, uint32_t count, uint32_t rank) {
    const iso_kd_box box = iso_kd_bounds(points, count);
    const uint32_t axis = widest_axis(&box);
    uint32_t first = 0;
    uint32_t end = count;
    uint32_t noise = count;
    while (end - first > 1) {
        const float pivot = choose_pivot(points + first, end - first, axis, &noise);
        const uint32_t middle = partition(points, first, end, axis, pivot);
        if (rank < middle) {
            end = middle;
        } else if (middle > first) {
            first = middle;
        } else {
            // The pivot is the least value, which a grid has many times over: set all of those aside.
            first = partition(points, first, end, axis, nextafterf(pivot, INFINITY));
            if (rank < first) {
                break;
            }
        }
    }
    return axis;
}

void iso_kd_split_into_runs(iso_kd_point *points, uint32_t count, uint32_t run) {
    if (count > run) {
        const uint32_t half = (count + run - 1) / run / 2 * run;
        iso_kd_split(points, count, half);
        iso_kd_split_into_runs(points, half, run);
        iso_kd_split_into_runs(points + half, count - half, run);
    }
}
