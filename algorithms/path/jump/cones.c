// The shortest string from the start to the end. Join the centres of open pixels into squares and triangles: every
// legal step lies within that shape, and any line within it is clear. So the string is no longer than any path by
// steps, and it bends only at pixels. Between two spans the shape is a trapezium. The search is A* over corners and the
// cones that they see, which move a row at a time, after Anya (Harabor, Grastien, Oz and Aksakalli, 2016).
#include "path/jump/jump.h"

#include <math.h>

enum {
    JUMP_ROWS_A_TURN = 8, // a cone moves so far before it asks whether another is more promising
};

typedef struct jump_gate {
    int32_t left, right;
} jump_gate;

typedef struct jump_slope {
    int32_t across, rows;
} jump_slope;

// What a corner sees of a span, which it enters by `gate`. Cones are in finder->places, from index 1.
typedef struct jump_cone {
    jump_slope left, right;
    jump_gate gate;
    uint32_t span;
} jump_cone;

// Where a string may leave a span for its neighbour, or enter from it.
static inline jump_gate jump_opening(path_span span, path_span neighbour) {
    return (jump_gate){path_max(span.left, neighbour.left - 1), path_min(span.right, neighbour.right + 1)};
}

static inline bool jump_is_left_of(jump_slope a, jump_slope b) {
    return a.across * b.rows < b.across * a.rows;
}

static inline bool jump_sees(const jump_cone *cone, jump_slope slope) {
    return !jump_is_left_of(slope, cone->left) && !jump_is_left_of(cone->right, slope);
}

// Returns whether anything is left of it.
static inline bool jump_narrow(jump_cone *cone, jump_slope left, jump_slope right) {
    cone->left = jump_is_left_of(cone->left, left) ? left : cone->left;
    cone->right = jump_is_left_of(right, cone->right) ? right : cone->right;
    return !jump_is_left_of(cone->right, cone->left);
}

static inline int64_t jump_length(double dx, double dy) {
    return (int64_t)(sqrt(dx * dx + dy * dy) * (double)PATH_STRAIGHT_COST + 0.5);
}

// A corner has a node for each way that the string turns there: towards -x under its own y, and towards +x under -1 -
// y.
static inline iso_point jump_corner(const jump_search *search, uint32_t index) {
    const iso_point key = path_node_pixel(&search->nodes, index);
    return (iso_point){key.x, path_max(key.y, -1 - key.y)};
}

static void jump_offer_corner(jump_search *search, uint32_t parent, iso_point corner, int32_t side) {
    const iso_point from = jump_corner(search, parent);
    const iso_point end = search->region->end;
    const int64_t cost = search->nodes.array[parent].cost + jump_length(corner.x - from.x, corner.y - from.y);
    const uint32_t index =
        jump_improve(search, parent, (iso_point){corner.x, side > 0 ? -1 - corner.y : corner.y}, cost);
    if (index != 0) {
        jump_push(search, (jump_entry){cost + jump_length(end.x - corner.x, end.y - corner.y), index, 0});
    }
}

// Of the shortest string through the cone's part of its row, were nothing else in the way.
static int64_t jump_estimate(const jump_search *search, uint32_t root, const jump_cone *cone) {
    const iso_point from = jump_corner(search, root);
    const int32_t y = ((const path_span *)search->finder->spans.data)[cone->span].y;
    const int32_t rows = abs(y - from.y);
    const jump_slope end = {search->region->end.x - from.x, rows + abs(search->region->end.y - y)};
    // An end behind the row counts as its mirror image, up to twice as many rows away.
    const bool left = (int64_t)end.across * cone->left.rows < (int64_t)cone->left.across * end.rows;
    const bool right = (int64_t)end.across * cone->right.rows > (int64_t)cone->right.across * end.rows;
    if (!left && !right) {
        return search->nodes.array[root].cost + jump_length(end.across, end.rows);
    }
    const jump_slope edge = left ? cone->left : cone->right;
    const double x = (double)edge.across * rows / edge.rows;
    return search->nodes.array[root].cost + jump_length(x, rows) + jump_length(end.across - x, end.rows - rows);
}

static void jump_queue_cone(jump_search *search, uint32_t root, const jump_cone *cone, int64_t estimate) {
    if (path_reserve(search->finder, &search->finder->places, (size_t)search->cone_count + 2, sizeof *cone)) {
        ((jump_cone *)search->finder->places.data)[++search->cone_count] = *cone;
        jump_push(search, (jump_entry){estimate, root, search->cone_count});
    }
}

// Offers the corners that the cone touches on its row, and moves it to the next. Where it splits, the other parts are
// queued. Returns false if nothing of it gets through.
static ISO_ALWAYS_INLINE bool jump_cross_row(jump_search *search, uint32_t root, iso_point from, jump_cone *cone) {
    const path_span *spans = search->finder->spans.data;
    const path_span span = spans[cone->span];
    const jump_cone seen = *cone;
    const int32_t rows = abs(span.y - from.y);
    const iso_point end = search->region->end;
    if (span.y == end.y && jump_sees(&seen, (jump_slope){end.x - from.x, rows})) {
        jump_offer_corner(search, root, end, -1);
        return false;
    }
    if (span.left < seen.gate.left && jump_sees(&seen, (jump_slope){seen.gate.left - from.x, rows})) {
        jump_offer_corner(search, root, (iso_point){seen.gate.left, span.y}, -1);
    }
    if (span.right > seen.gate.right && jump_sees(&seen, (jump_slope){seen.gate.right - from.x, rows})) {
        jump_offer_corner(search, root, (iso_point){seen.gate.right, span.y}, 1);
    }
    const bool down = span.y > from.y;
    const uint32_t last = path_row_at(search->finder, span.y + (down ? 1 : -1)).end;
    bool through = false;
    for (uint32_t i = spans[cone->span].beside[down];
         i < last && spans[i].left <= path_min(span.right, seen.gate.right + 1); i++) {
        if (!spans[i].on_the_way || spans[i].right + 1 < seen.gate.left) {
            continue;
        }
        const jump_gate out = jump_opening(span, spans[i]);
        jump_cone next = {seen.left, seen.right, jump_opening(spans[i], span), i};
        const jump_slope near_left = {out.left - from.x, rows};
        const jump_slope near_right = {out.right - from.x, rows};
        const jump_slope far_left = {next.gate.left - from.x, rows + 1};
        const jump_slope far_right = {next.gate.right - from.x, rows + 1};
        if (jump_sees(&seen, near_left) && jump_is_left_of(far_left, near_left)) {
            jump_offer_corner(search, root, (iso_point){out.left, span.y}, -1);
        }
        if (jump_sees(&seen, near_right) && jump_is_left_of(near_right, far_right)) {
            jump_offer_corner(search, root, (iso_point){out.right, span.y}, 1);
        }
        if (jump_narrow(&next, near_left, near_right) && jump_narrow(&next, far_left, far_right)) {
            if (through) {
                jump_queue_cone(search, root, &next, jump_estimate(search, root, &next));
            } else {
                *cone = next;
            }
            through = true;
        }
    }
    return through;
}

static void jump_follow_cone(jump_search *search, uint32_t root, jump_cone cone) {
    const iso_point from = jump_corner(search, root);
    for (int32_t moved = 1; jump_cross_row(search, root, from, &cone); moved++) {
        if (moved % JUMP_ROWS_A_TURN == 0 && search->queued > 0) {
            const int64_t estimate = jump_estimate(search, root, &cone);
            if (estimate > ((const jump_entry *)search->finder->queue.data)->estimate) {
                jump_queue_cone(search, root, &cone, estimate);
                return;
            }
        }
    }
}

// Looks from a corner into what its parent could not see; from the start, everywhere.
static void jump_look_round(jump_search *search, uint32_t root) {
    const path_span *spans = search->finder->spans.data;
    const iso_point corner = jump_corner(search, root);
    const iso_point parent = jump_corner(search, search->nodes.array[root].parent);
    const int32_t side = path_same(parent, corner) ? 0 : search->nodes.array[root].y < 0 ? 1 : -1;
    const int32_t heading = path_heading(parent, corner).y;
    const bool came_along_row = side != 0 && heading == 0;
    const jump_slope ahead = {corner.x - parent.x, abs(corner.y - parent.y)};
    const path_span span = spans[path_span_at(search->finder, corner.x, corner.y)];
    const iso_point end = search->region->end;
    if (end.y == span.y && end.x >= span.left && end.x <= span.right) {
        jump_offer_corner(search, root, end, -1);
        return;
    }
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        const uint32_t last = path_row_at(search->finder, span.y + sign).end;
        for (uint32_t i = span.beside[sign > 0]; i < last && spans[i].left <= span.right; i++) {
            if (!spans[i].on_the_way) {
                continue;
            }
            const jump_gate out = jump_opening(span, spans[i]);
            const int32_t along = (out.left > corner.x) - (out.right < corner.x);
            if (along != 0) {
                if (!came_along_row && along != -side) {
                    jump_offer_corner(search, root, (iso_point){along > 0 ? out.left : out.right, span.y}, along);
                }
                continue;
            }
            const jump_gate gate = jump_opening(spans[i], span);
            jump_cone cone = {{gate.left - corner.x, 1}, {gate.right - corner.x, 1}, gate, i};
            // But for going on ahead, a taut string enters an opening only round its nearer end.
            if (sign == heading ? jump_narrow(&cone, side > 0 ? ahead : cone.left, side > 0 ? cone.right : ahead)
                                : side == 0 || corner.x == (side > 0 ? out.left : out.right)) {
                jump_follow_cone(search, root, cone);
            }
        }
    }
}

void iso_jump_find_string(iso_path_finder *finder, const path_region *region, iso_point start) {
    jump_search search = {.finder = finder, .region = region};
    const iso_point end = region->end;
    iso_path_mark_dead_ends(finder, region);
    const uint32_t first = jump_improve(&search, 0, start, 0);
    jump_push(&search, (jump_entry){jump_length(end.x - start.x, end.y - start.y), first, 0});
    while (search.queued > 0 && !finder->out_of_memory) {
        const jump_entry entry = jump_pop(&search);
        const iso_point corner = jump_corner(&search, entry.node);
        if (entry.cone != 0) {
            jump_follow_cone(&search, entry.node, ((const jump_cone *)finder->places.data)[entry.cone]);
        } else if (path_same(corner, end)) {
            for (uint32_t index = entry.node; index != first; index = search.nodes.array[index].parent) {
                path_append(finder, &finder->waypoints, jump_corner(&search, index));
            }
            path_append(finder, &finder->waypoints, start);
            iso_path_reverse(&finder->waypoints);
            return;
        } else if (entry.estimate ==
                   search.nodes.array[entry.node].cost + jump_length(end.x - corner.x, end.y - corner.y)) {
            jump_look_round(&search, entry.node);
        }
    }
}
