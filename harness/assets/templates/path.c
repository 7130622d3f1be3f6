// @NAME@: a variant of `path`, a walk across a room. As it stands it finds a shortest path by steps, plainly.
// Replace the body at the end with a call to your own finder. docs/path.md has the rules.
#include <isobench/path.h>
#include <isobench/problem.h>

#include <stdlib.h>

// A query, as isobench hands it over.
struct path {
    iso_path_query query;
};

static bool is_open(const iso_mask *mask, const iso_path_query *query, int32_t x, int32_t y) {
    const iso_point pixel = {x, y};
    for (size_t i = 0; i < query->blocked_count; i++) {
        if (iso_rect_contains(query->blocked[i], pixel)) {
            return false;
        }
    }
    return iso_mask_is_walkable(mask, pixel);
}

typedef struct Node {
    double cost; // 0 until it is reached, and 1 at the start
    iso_point parent;
    bool queued;
} Node;

static bool is_better_end(iso_point pixel, iso_point end, iso_point goal) {
    const int64_t gain = iso_squared_distance(end, goal) - iso_squared_distance(pixel, goal);
    return gain > 0 || (gain == 0 && (pixel.x < end.x || (pixel.x == end.x && pixel.y < end.y)));
}

// Lowers costs until none can be lowered, and returns the end.
static iso_point spread(const iso_mask *mask, const iso_path_query *query, Node *nodes, iso_point *ring, size_t area) {
    iso_point end = ring[0] = query->from;
    nodes[end.y * mask->width + end.x].cost = 1;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        const iso_point at = ring[head % area];
        Node *node = &nodes[at.y * mask->width + at.x];
        node->queued = false;
        end = is_better_end(at, end, query->to) ? at : end;
        for (int32_t i = 0; i < 9; i++) {
            const iso_point to = {at.x + i % 3 - 1, at.y + i / 3 - 1};
            if (is_open(mask, query, to.x, to.y) &&
                (is_open(mask, query, to.x, at.y) || is_open(mask, query, at.x, to.y))) {
                Node *next = &nodes[to.y * mask->width + to.x];
                const double cost = node->cost + sqrt((double)iso_squared_distance(at, to));
                if (next->cost == 0 || cost < next->cost - 1e-9) {
                    if (!next->queued) {
                        ring[tail++ % area] = to;
                    }
                    *next = (Node){cost, at, true};
                }
            }
        }
    }
    return end;
}

// The answer is the waypoints from the start to the end, or nothing. Claim "ags" for the engine's very waypoints, or
// "none" for an approximation.
ISO_PREPARED_VARIANT(path, mine, input, scratch, drawn, output, .name = "@NAME@", .contract = "exact") {
    const iso_mask *mask = (const iso_mask *)input;
    const iso_path_query *query = &drawn->query;
    if (!is_open(mask, query, query->from.x, query->from.y)) {
        return;
    }
    const size_t area = (size_t)mask->width * (size_t)mask->height;
    Node *nodes = (Node *)calloc(area, sizeof *nodes);
    iso_point *points = (iso_point *)calloc(area, sizeof *points);
    if (nodes == NULL || points == NULL) {
        output->status = ISO_OUT_OF_MEMORY;
    } else {
        iso_point at = spread(mask, query, nodes, points, area);
        size_t first = area;
        for (; iso_squared_distance(at, query->from) != 0; at = nodes[at.y * mask->width + at.x].parent) {
            points[--first] = at;
        }
        ISO_WRITE(output, query->from);
        iso_write(output, points + first, (area - first) * sizeof *points);
    }
    free(nodes);
    free(points);
}
