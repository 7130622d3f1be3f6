// The index of iso_shortest: hub labels on the corners' visibility graph (after Du, Shen and Cheema, 2023). Each corner
// lists a few others, its hubs, with the length to each, so that any shortest walk between two corners passes a hub
// that both list. A query finds the corners that each end sees, and the best hub that they share. The labels come from
// pruned searches (Akiba, Iwata and Yoshida, 2013), which follow only walks that are taut. Where the labels would be
// too many, the index is only the graph, for A*. Where that is too dense, there is none.
#include "nav/navmesh/plan.h"

enum {
    FIRST_TREES = 16, // that are grown only for the scores
    MOST_LINKS = 64,  // a wedge, on average; on more open ground, interval search is faster
    HUB_BITS = 20,
    NO_LEG = (1 << (32 - HUB_BITS)) - 1,
    // Work is counted in labels read. The bytes that an index may take also bound the time that making it may take.
    WORK_PER_BYTE = 30,
    MOST_PAID_TRIANGLES = 40000, // no mesh gets more time than one of this size
    WORK_PER_LINK = 5,
    WORK_PER_CONE = 10,
};

struct hub_label {
    uint32_t hub : HUB_BITS;      // by the order in which they were chosen
    uint32_t leg : 32 - HUB_BITS; // among those of its wedge; NO_LEG at the hub itself
    float length;
};

// The part of a triangle that a corner sees in one of its wedges.
struct corner_window {
    float rays[2][2]; // the vertex on its left and on its right bound, so that tests are exact
    uint32_t onward : 29, bends : 1;
    uint32_t behind : 2; // a bit for each of those that lies behind the eye, as the wall that a wedge extends does
};

// A straight line that only touches the corners at both its ends.
typedef struct corner_link {
    double length;
    hub_leg leg;
    uint32_t onward; // the wedge at its far end
    uint32_t rank;   // among the legs of the other wedge there
} corner_link;

typedef struct draft_window {
    corner_window window;
    uint32_t older; // of the same triangle, counted from 1
} draft_window;

typedef struct draft_wedge {
    iso_list labels;
    uint32_t first_link, end_link, leg_count;
} draft_wedge;

typedef struct hub_maker {
    mesh_plan *plan;
    iso_arena arena; // of the drafts
    iso_arena *kept; // for the index
    iso_shortest_scratch *scratch;
    double bytes, work; // left
    iso_list links, windows;
    draft_wedge *wedges;
    uint32_t *last_windows;   // by triangle, counted from 1
    uint32_t *last_links;     // by corner: 1 + the wedge from which it was last linked
    uint32_t wedge;           // being swept
    plan_cone cone;           // of that wedge
    float *hub_lengths;       // by hub, from the corner whose search runs
    uint32_t *tree;           // the corners that the last search kept, in order
    double *sizes;            // by corner, of its branch of that tree
    iso_node_heap candidates; // by their scores, negated
    bool only_links;
} hub_maker;

// Visits all numbers below the count, in an order that makes any first few a fair sample.
static uint32_t scattered(uint32_t i, uint32_t count) {
    return (uint32_t)((uint64_t)i * 2654435761U % count);
}

static uint32_t other_wedge(const mesh_plan *plan, uint32_t wedge) {
    return wedge ^ !plan->corners[wedge / 2].is_free;
}

static void link_corner(void *user, uint32_t corner, uint32_t sight) {
    hub_maker *maker = user;
    const mesh_plan *plan = maker->plan;
    const flat_point eye = plan->corners[maker->wedge / 2].at;
    const flat_point at = plan->corners[corner].at;
    const uint32_t onward = plan_onward_wedge(plan, corner, eye);
    if (onward != ISO_NO_NODE && maker->last_links[corner] != maker->wedge + 1 &&
        plan_cone_holds(&maker->cone, flat_minus(at, eye))) {
        maker->last_links[corner] = maker->wedge + 1;
        const hub_leg leg = {other_wedge(plan, maker->wedge), sight};
        const uint32_t rank = maker->wedges[other_wedge(plan, onward)].leg_count++;
        const corner_link link = {flat_distance(eye, at), leg, onward, rank};
        iso_list_append(&maker->arena, &maker->links, &link, sizeof link);
        maker->bytes -= rank < NO_LEG ? (double)sizeof leg : INFINITY;
    }
}

static draft_window *draft_window_at(const hub_maker *maker, uint32_t number) {
    return (draft_window *)maker->windows.items + number - 1;
}

static corner_window window_of(const hub_maker *maker, const plan_cone *cone) {
    const plan_corner *eye = &maker->plan->corners[maker->wedge / 2];
    corner_window window = {.onward = other_wedge(maker->plan, maker->wedge) & 0x1fffffff, .bends = cone->bends & 1};
    for (uint32_t hand = 0; hand < 2; hand++) {
        const flat_point ray = hand == 0 ? cone->left : cone->right;
        const flat_point wall = eye->walls[1 - hand];
        const bool is_behind = ray.x == -wall.x && ray.y == -wall.y;
        window.behind = (window.behind | (uint32_t)is_behind << hand) & 3;
        window.rays[hand][0] = (float)(eye->at.x + (is_behind ? wall.x : ray.x));
        window.rays[hand][1] = (float)(eye->at.y + (is_behind ? wall.y : ray.y));
    }
    return window;
}

// A sweep goes from right to left, so cones that a vertex has parted on open floor come one after the other.
static void add_window(void *user, const plan_cone *cone) {
    hub_maker *maker = user;
    maker->work -= WORK_PER_CONE;
    if (maker->only_links) {
        return;
    }
    const uint32_t triangle = plan_side_of(maker->plan, cone->gate) / 3;
    const draft_window made = {window_of(maker, cone), maker->last_windows[triangle]};
    const corner_window *next = &made.window;
    corner_window *last = made.older > 0 ? &draft_window_at(maker, made.older)->window : NULL;
    if (last != NULL && last->onward == next->onward && last->rays[0][0] == next->rays[1][0] &&
        last->rays[0][1] == next->rays[1][1]) {
        memcpy(last->rays[0], next->rays[0], sizeof last->rays[0]);
        last->behind = (last->behind & 2) | (next->behind & 1);
        last->bends |= next->bends;
    } else if (maker->plan->bears[triangle]) {
        iso_list_append(&maker->arena, &maker->windows, &made, sizeof made);
        maker->last_windows[triangle] = (uint32_t)maker->windows.count;
        maker->bytes -= sizeof made.window;
    }
}

// Gives up the windows, or the links too, as soon as the wedges so far show that the rest will not fit.
static bool link_corners(hub_maker *maker) {
    const mesh_plan *plan = maker->plan;
    const uint32_t count = 2 * plan->corner_count;
    const hub_maker start = *maker;
    const double most_links = fmin(start.bytes / sizeof(corner_link), (double)MOST_LINKS * count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t wedge = maker->wedge = scattered(i, count);
        maker->cone = plan_wedge(plan, wedge);
        maker->wedges[wedge].first_link = (uint32_t)maker->links.count;
        if (wedge % 2 == 0 || !plan->corners[wedge / 2].is_free) {
            plan_sweep_corner(plan, maker->scratch, wedge / 2, &maker->cone,
                              (plan_watcher){link_corner, add_window, NULL}, maker);
        }
        maker->wedges[wedge].end_link = (uint32_t)maker->links.count;
        const double reserve = fmax(0, 1 - (i + 1 + 4 * sqrt(i + 16)) / count);
        maker->only_links |= maker->bytes < reserve * start.bytes;
        if (maker->arena.failed || maker->work < reserve * start.work ||
            (double)maker->links.count > (1 - reserve) * most_links) {
            return false;
        }
    }
    return true;
}

// Whether the hubs so far give a walk that is as short, but for the rounding of floats.
static bool is_covered(hub_maker *maker, uint32_t corner, double length) {
    const float most = (float)(length * (1 + 2e-7));
    for (uint32_t wedge = 2 * corner; wedge < 2 * corner + 2; wedge++) {
        const hub_label *labels = maker->wedges[wedge].labels.items;
        maker->work -= (uint32_t)maker->wedges[wedge].labels.count;
        for (size_t i = maker->wedges[wedge].labels.count; i-- > 0;) {
            if (labels[i].length + maker->hub_lengths[labels[i].hub] <= most) {
                return true;
            }
        }
    }
    return false;
}

static const corner_link *link_at(const hub_maker *maker, uint32_t number) {
    return (const corner_link *)maker->links.items + number;
}

// Offers the links of a wedge that turn round its corner, or all of them at the root. A step's sight is its link here.
static void follow_links(hub_maker *maker, uint32_t wedge, uint32_t *reached_count) {
    iso_shortest_scratch *scratch = maker->scratch;
    const plan_corner *corners = maker->plan->corners;
    const plan_corner *here = &corners[wedge / 2];
    const plan_step step = scratch->steps[wedge / 2];
    const flat_point before = step.previous != ISO_NO_NODE && !here->is_free ? corners[step.previous].at : here->at;
    const flat_point ahead = wedge % 2 == 1 ? flat_minus(here->at, before) : flat_minus(before, here->at);
    const double slack = -1e-9 * (fabs(ahead.x) + fabs(ahead.y));
    const draft_wedge *from = &maker->wedges[wedge];
    maker->work -= WORK_PER_LINK * (from->end_link - from->first_link);
    for (uint32_t i = from->first_link; i < from->end_link; i++) {
        const corner_link *link = link_at(maker, i);
        const uint32_t corner = link->onward / 2;
        const double length = step.length + link->length;
        if (length < scratch->steps[corner].length &&
            flat_cross(ahead, flat_minus(corners[corner].at, here->at)) >= slack * link->length) {
            scratch->reached[*reached_count] = corner;
            *reached_count += scratch->steps[corner].length == INFINITY;
            scratch->steps[corner] = (plan_step){length, wedge / 2, i};
            iso_node_heap_offer(&scratch->heap, corner, length);
        }
    }
}

static void note_hub_lengths(hub_maker *maker, uint32_t corner, float extra) {
    for (uint32_t wedge = 2 * corner; wedge < 2 * corner + 2; wedge++) {
        const hub_label *labels = maker->wedges[wedge].labels.items;
        for (uint32_t i = 0; i < maker->wedges[wedge].labels.count; i++) {
            maker->hub_lengths[labels[i].hub] = labels[i].length + extra;
        }
    }
}

// Dijkstra's search over the walks from a corner that pass no hub yet. Returns the size of the tree.
static uint32_t grow_tree(hub_maker *maker, uint32_t root) {
    iso_shortest_scratch *scratch = maker->scratch;
    uint32_t count = 1;
    uint32_t reached_count = 1;
    maker->tree[0] = scratch->reached[0] = root;
    scratch->steps[root] = (plan_step){0, ISO_NO_NODE, ISO_NO_NODE};
    note_hub_lengths(maker, root, 0);
    follow_links(maker, 2 * root, &reached_count);
    follow_links(maker, 2 * root + 1, &reached_count);
    while (scratch->heap.size > 0) {
        const uint32_t corner = iso_node_heap_pop(&scratch->heap);
        if (!is_covered(maker, corner, scratch->steps[corner].length)) {
            maker->tree[count++] = corner;
            follow_links(maker, link_at(maker, scratch->steps[corner].sight)->onward, &reached_count);
        }
    }
    note_hub_lengths(maker, root, INFINITY);
    scratch->reached[reached_count] = ISO_NO_NODE;
    return count;
}

// A good hub lies on many long walks that have none yet, of which later trees tell more. Also forgets the search.
static void score_tree(hub_maker *maker, uint32_t count, double weight) {
    plan_step *steps = maker->scratch->steps;
    for (uint32_t i = count; i-- > 1;) {
        const uint32_t corner = maker->tree[i];
        const double size = maker->sizes[corner] + 1;
        maker->sizes[steps[corner].previous] += size;
        maker->sizes[corner] = 0;
        const uint32_t place = maker->candidates.places[corner];
        if (place != ISO_NOT_QUEUED) {
            iso_node_heap_offer(&maker->candidates, corner,
                                maker->candidates.keys[place] - weight * size * steps[corner].length);
        }
    }
    maker->sizes[maker->tree[0]] = 0;
    for (const uint32_t *corner = maker->scratch->reached; *corner != ISO_NO_NODE; corner++) {
        steps[*corner].length = INFINITY;
    }
}

static void add_label(hub_maker *maker, uint32_t wedge, uint32_t hub, uint32_t leg, double length) {
    const hub_label label = {hub & ((1U << HUB_BITS) - 1), leg & NO_LEG, (float)length};
    iso_list_append(&maker->arena, &maker->wedges[wedge].labels, &label, sizeof label);
    maker->bytes -= sizeof label;
}

// Gives up once it spends faster than an index that just fits. Work grows about as the root of the hubs so far, and
// bytes as the root of that. Inlined, its searches would run short of registers.
static ISO_NEVER_INLINE bool choose_hubs(hub_maker *maker) {
    const uint32_t count = maker->plan->corner_count;
    const hub_maker start = *maker;
    for (uint32_t i = 0; i < FIRST_TREES; i++) {
        score_tree(maker, grow_tree(maker, scattered(i, count)), 1);
    }
    for (uint32_t hub = 0; hub < count; hub++) {
        const uint32_t root = iso_node_heap_pop(&maker->candidates);
        const uint32_t size = grow_tree(maker, root);
        add_label(maker, 2 * root, hub, NO_LEG, 0);
        add_label(maker, 2 * root + 1, hub, NO_LEG, 0);
        for (uint32_t i = 1; i < size; i++) {
            const plan_step *step = &maker->scratch->steps[maker->tree[i]];
            const corner_link *link = link_at(maker, step->sight);
            add_label(maker, other_wedge(maker->plan, link->onward), hub, link->rank, step->length);
        }
        score_tree(maker, size, 1 + (double)hub / FIRST_TREES);
        const double share = fmin(1, sqrt(3 * (hub + 1.0) / count));
        if (maker->arena.failed || maker->bytes < (1 - sqrt(share)) * start.bytes ||
            maker->work < (1 - share) * start.work) {
            return false;
        }
    }
    return true;
}

static void pack_links(const hub_maker *maker) {
    mesh_plan *plan = maker->plan;
    uint32_t *starts = iso_arena_zeroed(maker->kept, 2 * plan->corner_count + 1, sizeof *starts);
    hub_leg *legs = plan->index.legs = iso_arena_array(maker->kept, maker->links.count, sizeof *legs);
    for (uint32_t wedge = 0, leg = 0; legs != NULL && wedge < 2 * plan->corner_count; starts[++wedge] = leg) {
        for (uint32_t i = maker->wedges[wedge].first_link; i < maker->wedges[wedge].end_link; i++) {
            legs[leg++] = (hub_leg){link_at(maker, i)->onward, link_at(maker, i)->leg.sight};
        }
    }
    plan->index.leg_starts = starts;
}

static void pack_index(const hub_maker *maker) {
    mesh_plan *plan = maker->plan;
    hub_index *index = &plan->index;
    const uint32_t count = 2 * plan->corner_count;
    size_t label_count = 0;
    for (uint32_t wedge = 0; wedge < count; wedge++) {
        label_count += maker->wedges[wedge].labels.count;
    }
    index->label_starts = iso_arena_zeroed(maker->kept, count + 1, sizeof *index->label_starts);
    index->leg_starts = iso_arena_zeroed(maker->kept, count + 1, sizeof *index->leg_starts);
    index->window_starts = iso_arena_zeroed(maker->kept, plan->side_count / 3 + 1, sizeof *index->window_starts);
    index->legs = iso_arena_array(maker->kept, maker->links.count, sizeof *index->legs);
    index->windows = iso_arena_array(maker->kept, maker->windows.count, sizeof *index->windows);
    if ((index->labels = iso_arena_array(maker->kept, label_count, sizeof *index->labels)) == NULL) {
        return;
    }
    for (uint32_t triangle = 0, window = 0; triangle < plan->side_count / 3;
         index->window_starts[++triangle] = window) {
        for (uint32_t i = maker->last_windows[triangle]; i > 0; i = draft_window_at(maker, i)->older) {
            index->windows[window++] = draft_window_at(maker, i)->window;
        }
    }
    for (uint32_t wedge = 0; wedge < count; wedge++) {
        const draft_wedge *draft = &maker->wedges[wedge];
        memcpy(&index->labels[index->label_starts[wedge]], draft->labels.items,
               draft->labels.count * sizeof(hub_label));
        index->label_starts[wedge + 1] = index->label_starts[wedge] + (uint32_t)draft->labels.count;
        index->leg_starts[wedge + 1] = index->leg_starts[wedge] + draft->leg_count;
    }
    for (uint32_t i = 0; i < maker->links.count; i++) {
        const corner_link *link = link_at(maker, i);
        index->legs[index->leg_starts[other_wedge(plan, link->onward)] + link->rank] = link->leg;
    }
}

void iso_plan_index(mesh_plan *plan, iso_arena *kept, iso_shortest_scratch *scratch, size_t bytes_a_triangle) {
    const uint32_t count = plan->corner_count;
    if (count == 0 || count >> HUB_BITS != 0) {
        return;
    }
    hub_maker maker = {.plan = plan, .arena.allocator = kept->allocator, .kept = kept, .scratch = scratch};
    iso_arena *arena = &maker.arena;
    maker.bytes = fmin((double)bytes_a_triangle * plan->side_count / 3, UINT32_MAX);
    maker.work = WORK_PER_BYTE * fmin(maker.bytes, (double)bytes_a_triangle * MOST_PAID_TRIANGLES);
    maker.wedges = iso_arena_zeroed(arena, count, 2 * sizeof *maker.wedges);
    maker.last_windows = iso_arena_zeroed(arena, plan->side_count / 3, sizeof *maker.last_windows);
    maker.last_links = iso_arena_zeroed(arena, count, sizeof *maker.last_links);
    maker.hub_lengths = iso_arena_array(arena, count, sizeof *maker.hub_lengths);
    maker.tree = iso_arena_array(arena, count, sizeof *maker.tree);
    maker.sizes = iso_arena_zeroed(arena, count, sizeof *maker.sizes);
    maker.candidates = iso_node_heap_create(arena, count);
    for (uint32_t corner = 0; !arena->failed && corner < count; corner++) {
        maker.hub_lengths[corner] = INFINITY;
        iso_node_heap_offer(&maker.candidates, corner, 0);
    }
    if (!arena->failed && link_corners(&maker)) {
        (!maker.only_links && choose_hubs(&maker) ? pack_index : pack_links)(&maker);
    }
    iso_arena_free(*arena);
    kept->failed |= arena->failed;
}

// A large index is in no cache, and a query would otherwise wait for one line after another.
static void prefetch_labels(const hub_index *index, uint32_t wedge) {
    for (uint32_t i = index->label_starts[wedge]; i < index->label_starts[wedge + 1];
         i += ISO_CACHE_LINE / sizeof(hub_label)) {
        ISO_PREFETCH(&index->labels[i]);
    }
    ISO_PREFETCH(&index->legs[index->leg_starts[wedge]]);
}

static flat_point window_ray(const corner_window *window, uint32_t hand, flat_point eye) {
    return (flat_point){window->rays[hand][0] - eye.x, window->rays[hand][1] - eye.y};
}

// Adds the corners that an end sees, and at which a walk from there may turn. Only at forks could there be too many.
static uint32_t list_views(const mesh_plan *plan, const mesh_spot *ends, uint8_t end, plan_view *views) {
    const mesh_spot *spot = &ends[end];
    const uint32_t most = 2 * plan->corner_count;
    uint32_t count = 0;
    for (uint32_t i = 3 * spot->triangle; i < 3 * spot->triangle + 3; i++) {
        const uint32_t corner = plan_corner_at(plan, i);
        if (corner != ISO_NO_NODE) {
            views[count] = (plan_view){.wedge = plan_onward_wedge(plan, corner, spot->at)};
            count += views[count].wedge != ISO_NO_NODE;
        }
    }
    const hub_index *index = &plan->index;
    const corner_window *stop = &index->windows[index->window_starts[spot->triangle + 1]];
    for (const corner_window *window = &index->windows[index->window_starts[spot->triangle]]; window < stop; window++) {
        static const double signs[4][2] = {{1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
        const flat_point eye = plan->corners[window->onward / 2].at;
        const flat_point direction = flat_minus(spot->at, eye);
        const double left = signs[window->behind][0] * flat_cross(direction, window_ray(window, 0, eye));
        const double right = signs[window->behind][1] * flat_cross(window_ray(window, 1, eye), direction);
        views[count].wedge = window->onward;
        views[count].bends = window->bends;
        count += (uint32_t)(left >= 0) & (right >= 0) & (count <= most);
    }
    for (plan_view *view = views; view < views + count; view++) {
        const flat_point at = plan->corners[view->wedge / 2].at;
        ISO_PREFETCH(&index->labels[index->label_starts[view->wedge]]);
        view->end = end;
        view->length = (float)flat_distance(spot->at, at);
        view->least = view->length + (float)flat_distance(at, ends[1 - end].at);
    }
    return count;
}

static void reverse_points(iso_shortest_scratch *scratch, uint32_t first) {
    for (uint32_t end = scratch->point_count; first + 1 < end; first++) {
        const iso_vec3 point = scratch->points[first];
        scratch->points[first] = scratch->points[--end];
        scratch->points[end] = point;
    }
}

// Adds the walk from an end through a view to a hub, but for the end itself.
static void walk_to_hub(const mesh_plan *plan, iso_shortest_scratch *scratch, const mesh_spot *end,
                        const plan_view *view, uint32_t hub) {
    const hub_index *index = &plan->index;
    // The line may graze a vertex on either side.
    plan_eye next = plan_eye_of(plan, view->wedge / 2, end);
    for (uint32_t hand = 0, done = !view->bends; !done && hand < 2; hand++) {
        done = iso_plan_trace(plan, scratch, end->at, iso_plan_first_sight(plan, end, hand, next.at), &next);
    }
    for (uint32_t wedge = view->wedge;;) {
        const plan_corner *corner = &plan->corners[wedge / 2];
        plan_add_point(scratch, plan_corner_position(corner));
        const hub_label *label = &index->labels[index->label_starts[wedge]];
        for (uint32_t count = index->label_starts[wedge + 1] - index->label_starts[wedge]; count > 1;
             count -= count / 2) {
            label += label[count / 2].hub <= hub ? count / 2 : 0;
        }
        if (label->leg == NO_LEG) {
            return;
        }
        const hub_leg leg = index->legs[index->leg_starts[wedge] + label->leg];
        prefetch_labels(index, leg.wedge);
        next = plan_eye_of(plan, leg.wedge / 2, end);
        iso_plan_trace(plan, scratch, corner->at, leg.sight, &next);
        wedge = leg.wedge;
    }
}

// Moves the view with the least bound to the front.
static void bring_best_view(plan_view *views, uint32_t count) {
    uint64_t best = UINT64_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const uint64_t key = plan_pack(views[i].least, i);
        best = key < best ? key : best;
    }
    const plan_view first = views[0];
    views[0] = views[(uint32_t)best];
    views[(uint32_t)best] = first;
}

bool iso_plan_look_up(const mesh_plan *plan, iso_shortest_scratch *scratch, const mesh_spot ends[2]) {
    const hub_index *index = &plan->index;
    plan_view *views = scratch->views;
    uint32_t count = list_views(plan, ends, 0, views);
    const uint32_t second_count = list_views(plan, ends, 1, views + count);
    if (count > 2 * plan->corner_count || second_count > 2 * plan->corner_count) {
        return false;
    }
    count += second_count;
    uint64_t best = plan_pack(INFINITY, 0); // with its hub
    uint32_t used = 0;
    for (; used < count; used++) {
        bring_best_view(views + used, count - used);
        const plan_view view = views[used];
        if (view.least >= plan_packed_length(best)) {
            break;
        }
        uint64_t *own = scratch->hubs + view.end;
        const uint64_t *other = scratch->hubs + 1 - view.end;
        const hub_label *stop = &index->labels[index->label_starts[view.wedge + 1]];
        for (const hub_label *label = &index->labels[index->label_starts[view.wedge]]; label < stop; label++) {
            const size_t slot = 2 * (size_t)label->hub;
            const float length = view.length + label->length;
            const uint64_t part = plan_pack(length, used);
            const uint64_t whole = plan_pack(length + plan_packed_length(other[slot]), label->hub);
            own[slot] = part < own[slot] ? part : own[slot];
            best = whole < best ? whole : best;
        }
    }
    const bool arrives = plan_packed_length(best) < INFINITY;
    if (arrives) {
        const uint64_t *hub = &scratch->hubs[2 * (size_t)(uint32_t)best];
        walk_to_hub(plan, scratch, &ends[0], &views[(uint32_t)hub[0]], (uint32_t)best);
        const uint32_t first = scratch->point_count;
        walk_to_hub(plan, scratch, &ends[1], &views[(uint32_t)hub[1]], (uint32_t)best);
        reverse_points(scratch, first);
    }
    for (const plan_view *view = views; view < views + used; view++) {
        uint64_t *own = scratch->hubs + view->end;
        const hub_label *stop = &index->labels[index->label_starts[view->wedge + 1]];
        for (const hub_label *label = &index->labels[index->label_starts[view->wedge]]; label < stop; label++) {
            own[2 * (size_t)label->hub] = plan_pack(INFINITY, 0);
        }
    }
    return arrives;
}
