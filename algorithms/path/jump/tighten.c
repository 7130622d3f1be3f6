// The shortest string through a corridor. Join the centres of open pixels into squares and triangles: every legal step
// lies within that shape, and any line within it is clear. So the taut string is no longer than a path by steps, and it
// bends only at pixels. Between two spans the shape is a trapezium, which leaves one gate on each row for the funnel
// algorithm (Lee and Preparata, 1984). A line may in fact pass half a pixel outside the shape, which a last pass uses.
#include "path/jump/jump.h"

typedef struct jump_gate {
    int32_t left, right;
} jump_gate;

// Where a string may leave a span for its neighbour, or enter from it.
static jump_gate jump_opening(path_span span, path_span neighbour) {
    return (jump_gate){path_max(span.left, neighbour.left - 1), path_min(span.right, neighbour.right + 1)};
}

static void jump_add_waypoint(iso_path_finder *finder, iso_point point) {
    const path_points *waypoints = &finder->waypoints;
    if (waypoints->count == 0 || !path_same(path_array(waypoints)[waypoints->count - 1], point)) {
        path_append(finder, &finder->waypoints, point);
    }
}

// From the apex through the gates of the rows that follow it, up or down. The last gate is one pixel.
static void jump_funnel(iso_path_finder *finder, iso_point apex, const jump_gate *gates, int32_t count, int32_t sign) {
    while (count > 0) {
        // The gates that narrow the view most, by their distance in rows. Slopes are compared by cross products.
        int32_t left = 1;
        int32_t right = 1;
        int32_t bend = count;
        int32_t x = gates[count - 1].left;
        for (int32_t row = 2; row <= count; row++) {
            const int32_t low = gates[row - 1].left - apex.x;
            const int32_t high = gates[row - 1].right - apex.x;
            const int32_t left_limit = (gates[left - 1].left - apex.x) * row;
            const int32_t right_limit = (gates[right - 1].right - apex.x) * row;
            if (high * left < left_limit || low * right > right_limit) {
                bend = high * left < left_limit ? left : right;
                x = high * left < left_limit ? gates[left - 1].left : gates[right - 1].right;
                break;
            }
            left = low * left >= left_limit ? row : left;
            right = high * right <= right_limit ? row : right;
        }
        apex = (iso_point){x, apex.y + sign * bend};
        jump_add_waypoint(finder, apex);
        gates += bend;
        count -= bend;
    }
}

// Drops each waypoint that a clear line can skip.
static void jump_skip_waypoints(path_points *waypoints, const path_plane *rows) {
    iso_point *points = path_array(waypoints);
    size_t kept = 0;
    for (size_t i = 0; i < waypoints->count; i++) {
        for (; kept >= 2; kept--) {
            iso_point obstacle = points[kept - 1];
            if (!iso_path_plane_is_clear(rows, points[kept - 2], points[i], &obstacle)) {
                break;
            }
        }
        points[kept++] = points[i];
    }
    waypoints->count = kept;
}

void iso_jump_pull_tight(iso_path_finder *finder, const path_region *region, iso_point start, size_t count) {
    if (finder->out_of_memory || !path_reserve(finder, &finder->queue, count, sizeof(jump_gate))) {
        return;
    }
    const path_span *spans = finder->spans.data;
    const uint32_t *corridor = finder->places.data;
    jump_gate *gates = finder->queue.data;
    int32_t gate_count = 0;
    iso_point apex = start;
    finder->waypoints.count = 0;
    jump_add_waypoint(finder, start);
    for (size_t i = count; i-- > 0;) {
        const path_span span = spans[corridor[i]];
        const path_span before = spans[corridor[i + 1 < count ? i + 1 : i]];
        const path_span after = spans[corridor[i > 0 ? i - 1 : i]];
        const jump_gate in = i + 1 < count ? jump_opening(span, before) : (jump_gate){start.x, start.x};
        const jump_gate out = i > 0 ? jump_opening(span, after) : (jump_gate){region->end.x, region->end.x};
        const jump_gate both = {path_max(in.left, out.left), path_min(in.right, out.right)};
        if (both.left <= both.right && abs(after.y - before.y) == 2) {
            gates[gate_count++] = both;
            continue;
        }
        // The string starts, ends, turns back or runs along this row, all of which pin it.
        const int32_t x = path_clamp(out.left, in.left, in.right);
        if (i + 1 < count) {
            gates[gate_count++] = (jump_gate){x, x};
            jump_funnel(finder, apex, gates, gate_count, span.y - before.y);
        }
        apex = (iso_point){path_clamp(x, out.left, out.right), span.y};
        jump_add_waypoint(finder, apex);
        gate_count = 0;
    }
    jump_skip_waypoints(&finder->waypoints, &region->rows);
}
