// Exact walks, pulled tight. A flood over spans finds the end, so a blocked goal costs no more than an open one. If the
// line to it is not clear, a search that jumps from corner to corner finds the shortest string, and a last pass takes
// up the slack that whole pixels leave. All that happens in a window around the walk, which grows until no way out of
// it could be better. A kept mask needs no window and no flood, and its corners remember which others they see.
// Time grows with the rows of the window, and with the corners on the way. It keeps a bit a pixel, and a little for
// each span and corner.
#include "path/jump.h"

#include <math.h>

// ---- The shortest string from the start to the end. Join the centres of open pixels into squares and triangles: every
// legal step lies within that shape, and any line within it is clear. So the string is no longer than any path by
// steps, and it bends only at pixels. Between two spans the shape is a trapezium. The search is A* over corners and the
// cones that they see, which move a row at a time, after Anya (Harabor, Grastien, Oz and Aksakalli, 2016).

enum {
    JUMP_ROWS_A_TURN = 8,  // a cone moves so far before it asks whether another is more promising
    JUMP_LEAST_MARGIN = 4, // of a window
    // A corner that sees more does not remember it, so that its first visit and its memory have a bound.
    JUMP_MOST_LISTED_ROWS = 2048,
    JUMP_MOST_SIGHTS = 128,
    JUMP_START = 1,     // the first node
    JUMP_ROUNDING = 64, // costs that differ by no more are equal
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

// A corner, under the key of its node.
typedef struct jump_sight {
    int16_t x, y;
    uint32_t span;
    int64_t distance;
} jump_sight;

// Another parent by which a node is reached as cheaply. Ties are in finder->ties, from index 1.
typedef struct jump_tie {
    uint32_t parent, next;
} jump_tie;

// Beside each node, in finder->notes. 0 means none.
typedef struct jump_note {
    uint32_t first_tie, first_turn;
} jump_note;

// How a string comes to a corner.
typedef struct jump_approach {
    iso_point corner;
    int32_t side;    // to which it turns there; 0 at the start
    int32_t heading; // in y
    jump_slope ahead;
} jump_approach;

// Where a string may leave a span for its neighbour, or enter from it.
static inline jump_gate jump_opening(path_span span, path_span neighbour) {
    return (jump_gate){greatest(span.left, neighbour.left - 1), least(span.right, neighbour.right + 1)};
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

static inline int64_t jump_distance(iso_point a, iso_point b) {
    return jump_length(b.x - a.x, b.y - a.y);
}

// A corner has a node for each way that the string turns there. That towards -x is under the corner's own y, and that
// towards +x under -1 - y.
static inline iso_point jump_corner(const jump_search *search, uint32_t index) {
    const iso_point key = path_node_pixel(&search->nodes, index);
    return (iso_point){key.x, greatest(key.y, -1 - key.y)};
}

static jump_approach jump_approach_of(const jump_search *search, uint32_t root, uint32_t parent) {
    const iso_point corner = jump_corner(search, root);
    const iso_point from = jump_corner(search, parent);
    const int32_t side = root == JUMP_START ? 0 : search->nodes.array[root].y < 0 ? 1 : -1;
    return (jump_approach){corner, side, path_heading(from, corner).y, {corner.x - from.x, abs(corner.y - from.y)}};
}

// The node's own parent is the one that leaves it the widest turn, so that it looks wherever any of them leads.
static void jump_add_tie(jump_search *search, uint32_t index, uint32_t parent, jump_note *note) {
    path_node *node = &search->nodes.array[index];
    const jump_slope ahead = jump_approach_of(search, index, parent).ahead;
    const jump_approach old = jump_approach_of(search, index, node->parent);
    const bool is_wider = old.side > 0 ? jump_is_left_of(ahead, old.ahead) : jump_is_left_of(old.ahead, ahead);
    iso_list *ties = &search->finder->ties;
    if (path_reserve(search->finder, ties, (size_t)search->tie_count + 2, sizeof(jump_tie))) {
        ((jump_tie *)ties->items)[++search->tie_count] = (jump_tie){is_wider ? node->parent : parent, note->first_tie};
        note->first_tie = search->tie_count;
        node->parent = is_wider ? parent : node->parent;
    }
}

static ISO_ALWAYS_INLINE void jump_offer_sight(jump_search *search, uint32_t parent, jump_sight sight) {
    iso_path_finder *finder = search->finder;
    const int64_t cost = search->nodes.array[parent].cost + sight.distance;
    const uint32_t index = path_node_at(finder, &search->nodes, (iso_point){sight.x, sight.y});
    if (index == 0 || cost - JUMP_ROUNDING > search->nodes.array[index].cost ||
        !path_reserve(finder, &finder->notes, (size_t)index + 1, sizeof(jump_note))) {
        return;
    }
    path_node *node = &search->nodes.array[index];
    jump_note *note = (jump_note *)finder->notes.items + index;
    if (cost + JUMP_ROUNDING < node->cost) {
        node->parent = parent;
        node->cost = cost;
        *note = (jump_note){0, 0};
        jump_push(search,
                  (jump_entry){cost + jump_distance(jump_corner(search, index), search->region->end), index, 0});
    } else {
        jump_add_tie(search, index, parent, note);
    }
}

static void jump_offer_corner(jump_search *search, uint32_t parent, iso_point corner, int32_t side) {
    jump_sight sight = {.x = (int16_t)corner.x,
                        .y = (int16_t)(side > 0 ? -1 - corner.y : corner.y),
                        .distance = jump_distance(jump_corner(search, parent), corner)};
    iso_list *sights = &search->finder->kept.sights;
    if (search->listing == NULL) {
        jump_offer_sight(search, parent, sight);
    } else if (path_reserve(search->finder, sights, (size_t)search->listing->end + 1, sizeof sight)) {
        sight.span = path_span_at(search->region, corner.x, corner.y);
        ((jump_sight *)sights->items)[search->listing->end++] = sight;
    }
}

// A view serves every walk, so it has the dead ends too.
static inline bool jump_may_enter(const jump_search *search, const path_span *span) {
    return span->on_the_way != 0 || search->listing != NULL;
}

// Of the shortest string through the cone's part of its row, were nothing else in the way.
static int64_t jump_estimate(const jump_search *search, uint32_t root, const jump_cone *cone) {
    const iso_point from = jump_corner(search, root);
    const int32_t y = search->region->spans[cone->span].y;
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
        ((jump_cone *)search->finder->places.items)[++search->cone_count] = *cone;
        if (search->listing == NULL) {
            jump_push(search, (jump_entry){estimate, root, search->cone_count});
        }
    }
}

// Offers the corners that the cone touches on its row, and moves it to the next. Where it splits, the other parts are
// queued. Returns false if nothing of it gets through.
static ISO_ALWAYS_INLINE bool jump_cross_row(jump_search *search, uint32_t root, iso_point from, jump_cone *cone) {
    const path_span *spans = search->region->spans;
    const path_span span = spans[cone->span];
    const jump_cone seen = *cone;
    const int32_t rows = abs(span.y - from.y);
    const iso_point end = search->region->end;
    if (span.y == end.y && search->listing == NULL && jump_sees(&seen, (jump_slope){end.x - from.x, rows})) {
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
    bool through = false;
    for (uint32_t i = spans[cone->span].beside[down], last = i + spans[cone->span].beside_count[down];
         i < last && spans[i].left <= seen.gate.right + 1; i++) {
        if (!jump_may_enter(search, &spans[i]) || spans[i].right + 1 < seen.gate.left) {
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
            if (estimate > ((const jump_entry *)search->finder->queue.items)->estimate) {
                jump_queue_cone(search, root, &cone, estimate);
                return;
            }
        }
    }
}

// Looks from a corner into what its parent could not see; from the start, everywhere. With `for_end`, it looks only
// towards the end.
static void jump_look_round(jump_search *search, uint32_t root, jump_approach way, bool for_end) {
    const path_span *spans = search->region->spans;
    const iso_point corner = way.corner;
    const int32_t side = way.side;
    const path_span *span = &spans[path_span_at(search->region, corner.x, corner.y)];
    const iso_point end = search->region->end;
    if (search->listing == NULL && end.y == span->y && end.x >= span->left && end.x <= span->right) {
        jump_offer_corner(search, root, end, -1);
        return;
    }
    const jump_slope to_end = {end.x - corner.x, abs(end.y - corner.y)};
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        if (for_end && sign != path_heading(corner, end).y) {
            continue;
        }
        for (uint32_t i = span->beside[sign > 0], last = i + span->beside_count[sign > 0]; i < last; i++) {
            if (!jump_may_enter(search, &spans[i])) {
                continue;
            }
            const jump_gate out = jump_opening(*span, spans[i]);
            const int32_t along = (out.left > corner.x) - (out.right < corner.x);
            if (along != 0) {
                if (!for_end && (side == 0 || way.heading != 0) && along != -side) {
                    jump_offer_corner(search, root, (iso_point){along > 0 ? out.left : out.right, span->y}, along);
                }
                continue;
            }
            const jump_gate gate = jump_opening(spans[i], *span);
            jump_cone cone = {{gate.left - corner.x, 1}, {gate.right - corner.x, 1}, gate, i};
            // But for going on ahead, a taut string enters an opening only round its nearer end.
            const bool taut = sign == way.heading ? jump_narrow(&cone, side > 0 ? way.ahead : cone.left,
                                                                side > 0 ? cone.right : way.ahead)
                                                  : side == 0 || corner.x == (side > 0 ? out.left : out.right);
            if (taut && search->listing != NULL) {
                jump_queue_cone(search, root, &cone, 0);
            } else if (taut && (!for_end || jump_narrow(&cone, to_end, to_end))) {
                jump_follow_cone(search, root, cone);
            }
        }
    }
}

// Lists what the corner sees if a string comes to it at the flattest slope that the row before allows.
static void jump_list_view(jump_search *search, uint32_t root, jump_approach way, jump_view *view) {
    path_kept *kept = &search->finder->kept;
    const path_span *spans = search->region->spans;
    const path_span *span = &spans[path_span_at(search->region, way.corner.x, way.corner.y)];
    int32_t across = way.side * ISO_MAX_MASK_SIDE;
    for (uint32_t i = span->beside[way.heading < 0], last = i + span->beside_count[way.heading < 0]; i < last; i++) {
        const jump_gate out = jump_opening(*span, spans[i]);
        const jump_gate gate = jump_opening(spans[i], *span);
        if (out.left <= way.corner.x && way.corner.x <= out.right) {
            across =
                way.side > 0 ? least(across, way.corner.x - gate.right) : greatest(across, way.corner.x - gate.left);
        }
    }
    way.ahead = (jump_slope){across, 1};
    const uint32_t first = (uint32_t)kept->sights.count;
    *view = (jump_view){JUMP_TOO_WIDE, first, first, {span->left, span->y, span->right, span->y}};
    const uint32_t queued_cones = search->cone_count;
    search->listing = view;
    jump_look_round(search, root, way, false);
    int32_t rows = 0;
    while (search->cone_count > queued_cones && rows <= JUMP_MOST_LISTED_ROWS &&
           view->end - first <= JUMP_MOST_SIGHTS) {
        jump_cone cone = ((const jump_cone *)search->finder->places.items)[search->cone_count--];
        do {
            const int32_t y = spans[cone.span].y;
            view->box = (iso_rect){least(view->box.left, cone.gate.left), least(view->box.top, y),
                                   greatest(view->box.right, cone.gate.right), greatest(view->box.bottom, y)};
            rows++;
        } while (jump_cross_row(search, root, way.corner, &cone));
    }
    if (search->finder->arena.failed) {
        view->state = JUMP_UNSEEN;
    } else if (search->cone_count == queued_cones && view->end - first <= JUMP_MOST_SIGHTS) {
        view->state = JUMP_LISTED;
        kept->sights.count = view->end;
    }
    search->cone_count = queued_cones;
    search->listing = NULL;
}

// A view is listed at its first use, never later, so no answer depends on the queries before it. NULL without memory.
static const jump_view *jump_view_of(jump_search *search, uint32_t root, jump_approach way) {
    path_kept *kept = &search->finder->kept;
    const size_t corner = path_node_at(search->finder, &kept->corners, path_node_pixel(&search->nodes, root));
    if (corner == 0 || !path_reserve(search->finder, &kept->views, 3 * corner, sizeof(jump_view))) {
        return NULL;
    }
    jump_view *views = kept->views.items;
    for (; kept->views.count < 3 * corner; kept->views.count++) {
        views[kept->views.count].state = JUMP_UNSEEN;
    }
    jump_view *view = &views[3 * corner - 2] + way.heading;
    if (view->state == JUMP_UNSEEN) {
        jump_list_view(search, root, way, view);
    }
    return view;
}

static void jump_expand_corner(jump_search *search, uint32_t root, const path_kept *kept) {
    const jump_approach way = jump_approach_of(search, root, search->nodes.array[root].parent);
    const jump_view *view = kept != NULL && way.side != 0 ? jump_view_of(search, root, way) : NULL;
    if (view == NULL || view->state != JUMP_LISTED) {
        jump_look_round(search, root, way, false);
        return;
    }
    for (uint32_t i = view->first; i < view->end; i++) {
        const jump_sight sight = ((const jump_sight *)kept->sights.items)[i];
        const int32_t rows = (greatest(sight.y, -1 - sight.y) - way.corner.y) * way.heading;
        const int32_t turn = (sight.x - way.corner.x) * way.ahead.rows - way.ahead.across * greatest(rows, 0);
        if ((rows <= 0 || turn * way.side >= 0) && search->region->spans[sight.span].on_the_way != 0) {
            jump_offer_sight(search, root, sight);
        }
    }
    if (iso_rect_contains(view->box, search->region->end)) {
        jump_look_round(search, root, way, true);
    }
}

// Returns the node of the region's end, with all its ties, or 0 if every string is longer than the limit.
static uint32_t jump_find_strings(jump_search *search, iso_point start, int64_t limit, const path_kept *kept) {
    const iso_point end = search->region->end;
    uint32_t last = 0;
    jump_push(search, (jump_entry){jump_distance(start, end), jump_improve(search, 0, start, 0), 0});
    while (search->queued > 0 && !search->finder->arena.failed) {
        const jump_entry entry = jump_pop(search);
        const iso_point corner = jump_corner(search, entry.node);
        if (entry.estimate > limit) {
            break;
        }
        if (entry.cone != 0) {
            jump_follow_cone(search, entry.node, ((const jump_cone *)search->finder->places.items)[entry.cone]);
        } else if (path_same(corner, end)) {
            limit = entry.estimate + JUMP_ROUNDING;
            last = path_node_at(search->finder, &search->nodes, end); // a view may also list the end as a corner
        } else if (entry.estimate == search->nodes.array[entry.node].cost + jump_distance(corner, end)) {
            jump_expand_corner(search, entry.node, kept);
        }
    }
    return search->finder->arena.failed ? 0 : last;
}

// ---- A line may pass half a pixel closer to an obstacle than the string does. This takes up some of that slack: it
// drops the waypoints that a line can skip, and slides the others along their legs. Equally short strings pass an
// obstacle on either side, or do and do not stop at a corner that they graze, and they leave different slack. So it
// follows them all, and each corner remembers the few walks to it that end differently.

enum {
    JUMP_MOST_SLIDE = 24,    // only the slightest bends allow more, and they have next to nothing to gain
    JUMP_TURNS_COMPARED = 4, // a line seldom skips more corners
    JUMP_MOST_WALKS = 16,    // that a corner remembers
};

// The end of a walk to a corner. Turns are in finder->places, from index 1, with those of one corner side by side.
typedef struct jump_turn {
    uint32_t node;
    iso_point corner;
    uint32_t before;    // the turn at the last corner that no line skips; 0 at the start
    iso_point waypoint; // where that one has slid to
    uint32_t previous;  // the turn that has the waypoint before this; 0 for none
    double length;      // up to the waypoint
} jump_turn;

static double jump_detour(iso_point before, iso_point turn, iso_point after) {
    return sqrt((double)iso_squared_distance(before, turn)) + sqrt((double)iso_squared_distance(turn, after));
}

// Slides a turn towards `ahead`, as far as the line from `behind` gets past the corner. `forwards` says which of them
// comes first in the walk.
static iso_point jump_slide(const path_plane *rows, iso_point behind, iso_point turn, iso_point ahead, bool forwards) {
    const path_line leg = path_line_between(turn, ahead);
    int32_t reach = 0;
    for (; reach + 1 < least(leg.steps, JUMP_MOST_SLIDE); reach++) {
        const iso_point pixel = path_line_pixel(&leg, reach + 1);
        if (!iso_path_plane_is_clear_near(rows, forwards ? behind : pixel, forwards ? pixel : behind, turn)) {
            break;
        }
    }
    const double length = jump_detour(behind, turn, ahead) - 1e-9;
    const iso_point ends[2] = {forwards ? behind : ahead, forwards ? ahead : behind};
    iso_point obstacles[2] = {turn, turn};
    for (; reach > 0; reach--) {
        const iso_point pixel = path_line_pixel(&leg, reach);
        if (jump_detour(behind, pixel, ahead) < length &&
            iso_path_plane_is_clear(rows, ends[0], pixel, &obstacles[0]) &&
            iso_path_plane_is_clear(rows, pixel, ends[1], &obstacles[1])) {
            return pixel;
        }
    }
    return turn;
}

static bool jump_can_skip(const path_plane *rows, iso_point from, iso_point skipped, iso_point to) {
    return iso_path_plane_is_clear(rows, from, to, &skipped);
}

// Links a turn's waypoint to those of the turn before it. After sliding, a line may skip more of them.
static void jump_link_waypoint(const path_plane *rows, const jump_turn *turns, jump_turn *turn) {
    const jump_turn *last = &turns[turn->before];
    while (last->previous != 0 && jump_can_skip(rows, turns[last->previous].waypoint, last->waypoint, turn->waypoint)) {
        last = &turns[last->previous];
    }
    turn->previous = (uint32_t)(last - turns);
    turn->length = last->length + sqrt((double)iso_squared_distance(last->waypoint, turn->waypoint));
}

// Whether what follows two turns of one corner will be the same, as far as can be foreseen.
static bool jump_end_alike(const jump_turn *turns, const jump_turn *a, const jump_turn *b) {
    for (int32_t i = 0; i < JUMP_TURNS_COMPARED; i++, a = &turns[a->before], b = &turns[b->before]) {
        if (turns[a->before].node != turns[b->before].node || !path_same(a->waypoint, b->waypoint)) {
            return false;
        }
    }
    return true;
}

// Carries the walk that ends at turn `before` on to a node, whose turns run from `first` up to `end`. There is room for
// another. Returns the new end.
static uint32_t jump_extend(const jump_search *search, uint32_t before, uint32_t node, uint32_t first, uint32_t end) {
    const path_plane *rows = &search->region->rows;
    jump_turn *turns = search->finder->places.items;
    const iso_point corner = jump_corner(search, node);
    for (uint32_t earlier = turns[before].before; earlier != 0; before = earlier, earlier = turns[before].before) {
        for (uint32_t i = first; i < end; i++) {
            if (turns[i].before == earlier) {
                return end;
            }
        }
        if (!jump_can_skip(rows, turns[earlier].corner, turns[before].corner, corner)) {
            break;
        }
    }
    const jump_turn last = turns[before];
    jump_turn turn = {.node = node, .corner = corner, .before = before, .waypoint = last.corner};
    if (last.before != 0) {
        const iso_point later = jump_slide(rows, last.waypoint, last.corner, corner, true);
        const iso_point sooner = jump_slide(rows, corner, last.corner, last.waypoint, false);
        const bool is_later = jump_detour(last.waypoint, later, corner) <= jump_detour(last.waypoint, sooner, corner);
        turn.waypoint = is_later ? later : sooner;
        jump_link_waypoint(rows, turns, &turn);
    }
    for (uint32_t i = first; i < end; i++) {
        if (jump_end_alike(turns, &turns[i], &turn)) {
            turns[i] = turn.length < turns[i].length ? turn : turns[i];
            return end;
        }
    }
    turns[end] = turn;
    return end + (end - first < JUMP_MOST_WALKS);
}

// Gives a node its turns, after those of its parents. Returns the end of all turns, or 0 without memory.
static uint32_t jump_find_turns(jump_search *search, uint32_t last) {
    iso_path_finder *finder = search->finder;
    if (!path_reserve(finder, &finder->places, 2, sizeof(jump_turn)) ||
        !path_reserve(finder, &finder->ties, 1, sizeof(jump_tie))) {
        return 0;
    }
    const path_node *nodes = search->nodes.array;
    const jump_tie *ties = finder->ties.items;
    jump_note *notes = finder->notes.items;
    jump_turn *turns = finder->places.items;
    turns[0] = (jump_turn){0};
    turns[1] = (jump_turn){.node = JUMP_START, .corner = jump_corner(search, JUMP_START)};
    notes[JUMP_START].first_turn = 1;
    uint32_t end = 2;
    search->queued = 0;
    jump_push(search, (jump_entry){nodes[last].cost, last, 0});
    while (search->queued > 0 &&
           path_reserve(finder, &finder->places, (size_t)end + JUMP_MOST_WALKS + 1, sizeof *turns)) {
        const uint32_t node = ((const jump_entry *)finder->queue.items)->node;
        const jump_tie parents = {nodes[node].parent, notes[node].first_tie};
        const size_t queued = search->queued;
        for (jump_tie tie = parents; tie.parent != 0; tie = ties[tie.next]) {
            if (notes[tie.parent].first_turn == 0) {
                jump_push(search, (jump_entry){nodes[tie.parent].cost, tie.parent, 0});
            }
        }
        if (search->queued > queued || notes[jump_pop(search).node].first_turn != 0 || finder->arena.failed) {
            continue;
        }
        turns = finder->places.items;
        const uint32_t first = notes[node].first_turn = end;
        for (jump_tie tie = parents; tie.parent != 0; tie = ties[tie.next]) {
            for (uint32_t i = notes[tie.parent].first_turn; i < first && turns[i].node == tie.parent; i++) {
                end = jump_extend(search, i, node, first, end);
            }
        }
    }
    return finder->arena.failed ? 0 : end;
}

// Leaves the shortest walk to a node in finder->waypoints.
static void jump_polish(jump_search *search, uint32_t last) {
    iso_path_finder *finder = search->finder;
    const uint32_t end = jump_find_turns(search, last);
    if (end == 0) {
        return;
    }
    const jump_turn *turns = finder->places.items;
    jump_turn best = {.waypoint = search->region->end, .length = INFINITY};
    for (uint32_t i = ((const jump_note *)finder->notes.items)[last].first_turn; i < end; i++) {
        jump_turn turn = {.before = i, .waypoint = best.waypoint};
        jump_link_waypoint(&search->region->rows, turns, &turn);
        best = turn.length < best.length ? turn : best;
    }
    path_append(finder, &finder->waypoints, best.waypoint);
    for (uint32_t i = best.previous; i != 0; i = turns[i].previous) {
        path_append(finder, &finder->waypoints, turns[i].waypoint);
    }
    iso_path_reverse(&finder->waypoints);
}

// ---- The walk.

// Returns false if there is none shorter than the limit.
static bool jump_walk_in(iso_path_finder *finder, const path_region *region, const iso_path_query *query, int64_t limit,
                         path_kept *kept) {
    // A line to the goal itself has been tried.
    iso_point obstacle = region->end;
    if (!path_same(region->end, query->to) &&
        iso_path_plane_is_clear(&region->rows, query->from, region->end, &obstacle)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, region->end);
        return true;
    }
    iso_path_switch_way_to(region, query->from, true);
    iso_path_switch_way_to(region, region->end, true);
    jump_search search = {.finder = finder, .region = region, .nodes = {.store = &finder->nodes}};
    const uint32_t last = jump_find_strings(&search, query->from, limit, kept);
    iso_path_switch_way_to(region, query->from, false);
    iso_path_switch_way_to(region, region->end, false);
    if (last != 0) {
        jump_polish(&search, last);
    }
    return last != 0;
}

// No string that leaves the window is shorter. INT64_MAX if none can leave.
static int64_t jump_shortest_way_out(const iso_mask *mask, const path_region *region, iso_point start) {
    const iso_rect window = region->window;
    const iso_rect bounds = region->bounds;
    const iso_point end = region->end;
    const bool open[4] = {
        bounds.left == window.left && window.left > 0, bounds.right == window.right && window.right < mask->width - 1,
        bounds.top == window.top && window.top > 0, bounds.bottom == window.bottom && window.bottom < mask->height - 1};
    const iso_point mirrored[4] = {{2 * window.left - end.x, end.y},
                                   {2 * window.right - end.x, end.y},
                                   {end.x, 2 * window.top - end.y},
                                   {end.x, 2 * window.bottom - end.y}};
    int64_t shortest = INT64_MAX;
    for (int32_t side = 0; side < 4; side++) {
        const int64_t length = open[side] ? jump_distance(start, mirrored[side]) : INT64_MAX;
        shortest = length < shortest ? length : shortest;
    }
    return shortest;
}

static void jump_walk_in_windows(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    const iso_rect whole = iso_mask_bounds(mask);
    const iso_point a = query->from;
    const iso_point b = {clamp(query->to.x, 0, whole.right), clamp(query->to.y, 0, whole.bottom)};
    for (int32_t margin = JUMP_LEAST_MARGIN + path_line_between(a, b).steps / 3; !finder->arena.failed; margin *= 3) {
        const iso_rect around = {least(a.x, b.x) - margin, least(a.y, b.y) - margin, greatest(a.x, b.x) + margin,
                                 greatest(a.y, b.y) + margin};
        const iso_rect window = iso_rect_intersect(around, whole);
        // A large window saves too little to risk a second try.
        const bool large =
            (window.right - window.left + 1) * (window.bottom - window.top + 1) > mask->width * mask->height / 4;
        path_region region;
        if (!iso_path_explore(finder, mask, query, large ? whole : window, &region)) {
            return;
        }
        iso_path_mark_dead_ends(finder, &region);
        const int64_t limit = jump_shortest_way_out(mask, &region, a);
        if (((limit == INT64_MAX || iso_path_end_is_sure(finder, mask, query, &region)) &&
             jump_walk_in(finder, &region, query, limit, NULL)) ||
            large) {
            return;
        }
    }
}

// Whether every leg stays two pixels from every rectangle, which then change nothing.
static bool jump_keeps_off(const iso_list *waypoints, const iso_path_query *query) {
    for (size_t leg = 1; leg < waypoints->count; leg++) {
        const iso_point a = path_array(waypoints)[leg - 1];
        const iso_point b = path_array(waypoints)[leg];
        const iso_rect box = {least(a.x, b.x) - 2, least(a.y, b.y) - 2, greatest(a.x, b.x) + 2, greatest(a.y, b.y) + 2};
        for (size_t i = 0; i < query->blocked_count; i++) {
            const iso_rect rect = iso_rect_intersect(query->blocked[i], box);
            if (iso_rect_is_empty(rect)) {
                continue;
            }
            // Twice the offset of its middle across the leg, against twice its reach.
            const int64_t dx = b.x - a.x;
            const int64_t dy = b.y - a.y;
            const int64_t offset = dx * (rect.top + rect.bottom - 2 * a.y) - dy * (rect.left + rect.right - 2 * a.x);
            if (llabs(offset) <= llabs(dx) * (rect.bottom - rect.top + 4) + llabs(dy) * (rect.right - rect.left + 4)) {
                return false;
            }
        }
    }
    return true;
}

static void jump_walk(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query) {
    path_region region;
    if (iso_path_is_clear(mask, query, query->from, query->to)) {
        path_append(finder, &finder->waypoints, query->from);
        path_append(finder, &finder->waypoints, query->to);
    } else if (!iso_path_recall(finder, mask, query, &region) ||
               !jump_walk_in(finder, &region, query, INT64_MAX, &finder->kept) ||
               !jump_keeps_off(&finder->waypoints, query)) {
        finder->waypoints.count = 0;
        jump_walk_in_windows(finder, mask, query);
    }
}

iso_status iso_path_jump(iso_path_finder *finder, const iso_mask *mask, const iso_path_query *query,
                         iso_waypoints *walk) {
    return iso_path_answer(jump_walk, finder, mask, query, walk);
}
