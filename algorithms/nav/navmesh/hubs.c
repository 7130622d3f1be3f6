// The index of iso_shortest: hub labels on the corners' visibility graph (after Du, Shen and Cheema, 2023). Each corner
// lists a few others, its hubs, with the length to each, so that any shortest walk between two corners passes a hub
// that both list. A query finds the corners that each end sees, and the best hub that they share. The labels come from
// pruned searches (Akiba, Iwata and Yoshida, 2013), which follow only walks that are taut.
#include "nav/navmesh/plan.h"

enum {
    FIRST_TREES = 16 // that are grown only for the scores
};

typedef struct hub_label {
    uint32_t hub; // by the order in which they were chosen
    float length;
} hub_label;

// The last leg of the walk from a label's hub to its corner.
typedef struct hub_leg {
    uint32_t wedge; // by which a walk to the hub leaves the corner before
    uint32_t sight; // from there
} hub_leg;

// The part of a triangle that a corner sees in one of its wedges.
typedef struct corner_window {
    float left[2], right[2]; // a vertex on each ray that bounds it; the corner itself where the wedge does
    uint32_t wedge : 31, bends : 1;
} corner_window;

struct iso_hub_index {
    iso_arena arena;
    uint32_t *window_starts; // by triangle
    corner_window *windows;
    uint32_t *starts; // by the wedge in which their walks leave: the labels, in the order of their hubs
    hub_label *labels;
    uint32_t *label_legs; // ISO_NO_NODE at the hub itself
    hub_leg *legs;
};

// A straight line that only touches the corners at both its ends.
typedef struct corner_link {
    double length;
    hub_leg leg;
    uint32_t onward; // the wedge at its far end
} corner_link;

typedef struct draft_label {
    double length;
    uint32_t hub, link;
} draft_label;

typedef struct draft_window {
    corner_window window;
    uint32_t older; // of the same triangle, counted from 1
} draft_window;

typedef struct hub_maker {
    const mesh_plan *plan;
    iso_shortest_scratch *scratch;
    size_t bytes, most_bytes;
    mesh_list links, windows;
    uint32_t *last_windows;   // by triangle, counted from 1
    uint32_t *link_starts;    // by wedge
    uint32_t *last_links;     // by corner: 1 + the wedge from which it was last linked
    uint32_t wedge;           // being swept
    plan_cone cone;           // of that wedge
    mesh_list *drafts;        // by corner
    double *hub_lengths;      // by hub, from the corner whose search runs
    uint32_t *tree;           // the corners that the last search kept, in order
    double *sizes;            // by corner, of its branch of that tree
    iso_node_heap candidates; // by their scores, negated
    bool failed;
} hub_maker;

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
        iso_mesh_append(&maker->links,
                        &(corner_link){flat_distance(eye, at), {other_wedge(plan, maker->wedge), sight}, onward});
        maker->bytes += sizeof(hub_leg);
    }
}

static draft_window *draft_window_at(const hub_maker *maker, uint32_t number) {
    return (draft_window *)maker->windows.items + number - 1;
}

static void set_window_ray(float *point, const plan_corner *eye, flat_point ray, flat_point wedge_ray) {
    const bool is_vertex = ray.x != wedge_ray.x || ray.y != wedge_ray.y;
    point[0] = (float)(eye->at.x + (is_vertex ? ray.x : 0));
    point[1] = (float)(eye->at.y + (is_vertex ? ray.y : 0));
}

// A sweep goes from right to left, so cones that a vertex has parted on open floor come one after the other.
static void add_window(void *user, const plan_cone *cone) {
    hub_maker *maker = user;
    const uint32_t triangle = plan_side_of(maker->plan, cone->gate) / 3;
    const plan_corner *eye = &maker->plan->corners[maker->wedge / 2];
    draft_window made = {.older = maker->last_windows[triangle]};
    made.window.wedge = maker->wedge & 0x7fffffff;
    made.window.bends = cone->bends & 1;
    set_window_ray(made.window.left, eye, cone->left, maker->cone.left);
    set_window_ray(made.window.right, eye, cone->right, maker->cone.right);
    corner_window *last = made.older > 0 ? &draft_window_at(maker, made.older)->window : NULL;
    if (last != NULL && last->wedge == made.window.wedge && last->left[0] == made.window.right[0] &&
        last->left[1] == made.window.right[1] && (last->left[0] != eye->at.x || last->left[1] != eye->at.y)) {
        memcpy(last->left, made.window.left, sizeof last->left);
        last->bends |= made.window.bends;
    } else if (maker->plan->bears[triangle]) {
        iso_mesh_append(&maker->windows, &made);
        maker->last_windows[triangle] = maker->windows.failed ? 0 : maker->windows.count;
        maker->bytes += sizeof made.window;
    }
}

static bool has_room(const hub_maker *maker) {
    return maker->bytes <= maker->most_bytes && !maker->failed && !maker->links.failed && !maker->windows.failed;
}

static void link_corners(hub_maker *maker) {
    const mesh_plan *plan = maker->plan;
    for (uint32_t wedge = 0; wedge < 2 * plan->corner_count && has_room(maker); wedge++) {
        if (wedge % 2 == 0 || !plan->corners[wedge / 2].is_free) {
            maker->wedge = wedge;
            maker->cone = plan_wedge(plan, wedge);
            plan_sweep_corner(plan, maker->scratch, wedge / 2, &maker->cone,
                              (plan_watcher){link_corner, add_window, NULL}, maker);
        }
        maker->link_starts[wedge + 1] = maker->links.count;
    }
}

static bool is_covered(const hub_maker *maker, uint32_t corner, double length) {
    const draft_label *labels = maker->drafts[corner].items;
    const double most = length * (1 + 1e-12);
    for (uint32_t i = maker->drafts[corner].count; i-- > 0;) {
        if (labels[i].length + maker->hub_lengths[labels[i].hub] <= most) {
            return true;
        }
    }
    return false;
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
    for (uint32_t i = maker->link_starts[wedge]; i < maker->link_starts[wedge + 1]; i++) {
        const corner_link *link = (const corner_link *)maker->links.items + i;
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

// Dijkstra's search over the walks from a corner that pass no hub yet. Returns the size of the tree.
static uint32_t grow_tree(hub_maker *maker, uint32_t root) {
    iso_shortest_scratch *scratch = maker->scratch;
    const draft_label *labels = maker->drafts[root].items;
    for (uint32_t i = 0; i < maker->drafts[root].count; i++) {
        maker->hub_lengths[labels[i].hub] = labels[i].length;
    }
    uint32_t count = 1;
    uint32_t reached_count = 1;
    maker->tree[0] = scratch->reached[0] = root;
    scratch->steps[root] = (plan_step){0, ISO_NO_NODE, ISO_NO_NODE};
    follow_links(maker, 2 * root, &reached_count);
    follow_links(maker, 2 * root + 1, &reached_count);
    while (scratch->heap.size > 0) {
        const uint32_t corner = iso_node_heap_pop(&scratch->heap);
        if (!is_covered(maker, corner, scratch->steps[corner].length)) {
            maker->tree[count++] = corner;
            follow_links(maker, ((const corner_link *)maker->links.items)[scratch->steps[corner].sight].onward,
                         &reached_count);
        }
    }
    for (uint32_t i = 0; i < maker->drafts[root].count; i++) {
        maker->hub_lengths[labels[i].hub] = INFINITY;
    }
    scratch->reached[reached_count] = ISO_NO_NODE;
    return count;
}

// A good hub lies on many long walks that have none yet. Also forgets the search.
static void score_tree(hub_maker *maker, uint32_t count) {
    plan_step *steps = maker->scratch->steps;
    for (uint32_t i = count; i-- > 1;) {
        const uint32_t corner = maker->tree[i];
        const double size = maker->sizes[corner] + 1;
        maker->sizes[steps[corner].previous] += size;
        maker->sizes[corner] = 0;
        const uint32_t place = maker->candidates.places[corner];
        if (place != ISO_NOT_QUEUED) {
            iso_node_heap_offer(&maker->candidates, corner,
                                maker->candidates.keys[place] - size * steps[corner].length);
        }
    }
    maker->sizes[maker->tree[0]] = 0;
    for (const uint32_t *corner = maker->scratch->reached; *corner != ISO_NO_NODE; corner++) {
        steps[*corner].length = INFINITY;
    }
}

static void choose_hubs(hub_maker *maker) {
    const uint32_t count = maker->plan->corner_count;
    for (uint32_t i = 0; i < FIRST_TREES; i++) {
        score_tree(maker, grow_tree(maker, (uint32_t)((uint64_t)i * 2654435761U % count)));
    }
    for (uint32_t hub = 0; hub < count && has_room(maker); hub++) {
        const uint32_t root = iso_node_heap_pop(&maker->candidates);
        const uint32_t size = grow_tree(maker, root);
        for (uint32_t i = 0; i < size; i++) {
            const plan_step *step = &maker->scratch->steps[maker->tree[i]];
            iso_mesh_append(&maker->drafts[maker->tree[i]], &(draft_label){step->length, hub, step->sight});
            maker->failed |= maker->drafts[maker->tree[i]].failed;
        }
        maker->bytes += ((size_t)size + 1) * (sizeof(hub_label) + sizeof(uint32_t));
        score_tree(maker, size);
    }
}

static iso_hub_index *pack_labels(const hub_maker *maker) {
    const mesh_plan *plan = maker->plan;
    const corner_link *links = maker->links.items;
    size_t count = 0;
    for (uint32_t corner = 0; corner < plan->corner_count; corner++) {
        count += maker->drafts[corner].count + 1;
    }
    iso_hub_index made = {.arena.allocator = *maker->links.allocator};
    iso_hub_index *index = iso_arena_array(&made.arena, 1, sizeof made);
    made.starts = iso_arena_zeroed(&made.arena, 2 * (size_t)plan->corner_count + 1, sizeof *made.starts);
    made.labels = iso_arena_array(&made.arena, count, sizeof *made.labels);
    made.label_legs = iso_arena_array(&made.arena, count, sizeof *made.label_legs);
    made.legs = iso_arena_array(&made.arena, maker->links.count, sizeof *made.legs);
    made.window_starts = iso_arena_zeroed(&made.arena, plan->side_count / 3 + 1, sizeof *made.window_starts);
    made.windows = iso_arena_array(&made.arena, maker->windows.count, sizeof *made.windows);
    if (made.arena.failed) {
        iso_arena_free(made.arena);
        return NULL;
    }
    for (uint32_t triangle = 0, window = 0; triangle < plan->side_count / 3; made.window_starts[++triangle] = window) {
        for (uint32_t i = maker->last_windows[triangle]; i > 0; i = draft_window_at(maker, i)->older) {
            made.windows[window++] = draft_window_at(maker, i)->window;
        }
    }
    for (uint32_t link = 0; link < maker->links.count; link++) {
        made.legs[link] = links[link].leg;
    }
    for (uint32_t wedge = 0, label = 0; wedge < 2 * plan->corner_count; made.starts[++wedge] = label) {
        const mesh_list *drafts = &maker->drafts[wedge / 2];
        for (uint32_t i = 0; i < drafts->count; i++) {
            const draft_label *draft = (const draft_label *)drafts->items + i;
            if (draft->link == ISO_NO_NODE || other_wedge(plan, links[draft->link].onward) == wedge) {
                made.labels[label] = (hub_label){draft->hub, (float)draft->length};
                made.label_legs[label++] = draft->link;
            }
        }
    }
    *index = made;
    return index;
}

bool iso_plan_index(mesh_plan *plan, iso_shortest_scratch *scratch, size_t bytes) {
    const uint32_t count = plan->corner_count;
    if (count == 0) {
        return true;
    }
    iso_arena arena = {.allocator = scratch->arena.allocator};
    hub_maker maker = {.plan = plan,
                       .scratch = scratch,
                       .most_bytes = bytes < UINT32_MAX ? bytes : UINT32_MAX,
                       .links = MESH_LIST_OF(corner_link, &arena.allocator),
                       .windows = MESH_LIST_OF(draft_window, &arena.allocator)};
    maker.last_windows = iso_arena_zeroed(&arena, plan->side_count / 3, sizeof *maker.last_windows);
    maker.link_starts = iso_arena_zeroed(&arena, 2 * (size_t)count + 1, sizeof *maker.link_starts);
    maker.last_links = iso_arena_zeroed(&arena, count, sizeof *maker.last_links);
    maker.drafts = iso_arena_array(&arena, count, sizeof *maker.drafts);
    maker.hub_lengths = iso_arena_array(&arena, count, sizeof *maker.hub_lengths);
    maker.tree = iso_arena_array(&arena, count, sizeof *maker.tree);
    maker.sizes = iso_arena_zeroed(&arena, count, sizeof *maker.sizes);
    maker.candidates = iso_node_heap_create(&arena, count);
    if (!arena.failed) {
        for (uint32_t corner = 0; corner < count; corner++) {
            maker.drafts[corner] = MESH_LIST_OF(draft_label, &arena.allocator);
            maker.hub_lengths[corner] = INFINITY;
            iso_node_heap_offer(&maker.candidates, corner, 0);
        }
        link_corners(&maker);
        if (has_room(&maker) && maker.links.items != NULL) {
            choose_hubs(&maker);
        }
        if (has_room(&maker) && maker.links.items != NULL) {
            maker.failed = (plan->index = pack_labels(&maker)) == NULL;
        }
        for (uint32_t corner = 0; corner < count; corner++) {
            iso_release(&arena.allocator, maker.drafts[corner].items);
        }
    }
    iso_release(&arena.allocator, maker.links.items);
    iso_release(&arena.allocator, maker.windows.items);
    iso_arena_free(arena);
    return !arena.failed && !maker.failed && !maker.links.failed && !maker.windows.failed;
}

void iso_plan_destroy_index(iso_hub_index *index) {
    if (index != NULL) {
        iso_arena_free(index->arena);
    }
}

// Adds the corners that an end sees, and at which a walk from there may turn. Only at forks could there be too many.
static uint32_t list_views(const mesh_plan *plan, const mesh_spot *ends, uint8_t end, plan_view *views) {
    const mesh_spot *spot = &ends[end];
    uint32_t count = 0;
    for (uint32_t i = 3 * spot->triangle; i < 3 * spot->triangle + 3; i++) {
        const uint32_t corner = plan_corner_at(plan, i);
        if (corner != ISO_NO_NODE) {
            views[count] = (plan_view){.wedge = plan_onward_wedge(plan, corner, spot->at)};
            count += views[count].wedge != ISO_NO_NODE;
        }
    }
    const iso_hub_index *index = plan->index;
    const corner_window *stop = &index->windows[index->window_starts[spot->triangle + 1]];
    for (const corner_window *window = &index->windows[index->window_starts[spot->triangle]]; window < stop; window++) {
        const flat_point eye = plan->corners[window->wedge / 2].at;
        const flat_point direction = flat_minus(spot->at, eye);
        const plan_cone wedge = plan_wedge(plan, window->wedge);
        const plan_cone cone = {.left = flat_minus((flat_point){window->left[0], window->left[1]}, eye),
                                .right = flat_minus((flat_point){window->right[0], window->right[1]}, eye)};
        views[count].wedge = other_wedge(plan, window->wedge);
        views[count].bends = window->bends;
        count += (uint32_t)plan_cone_holds(&wedge, direction) & plan_cone_holds(&cone, direction) &
                 (count <= 2 * plan->corner_count);
    }
    for (plan_view *view = views; view < views + count; view++) {
        const flat_point at = plan->corners[view->wedge / 2].at;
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
    const iso_hub_index *index = plan->index;
    // The line may graze a vertex on either side.
    plan_eye next = plan_eye_of(plan, view->wedge / 2, end);
    if (view->bends && !iso_plan_trace_from(plan, scratch, end, false, &next)) {
        iso_plan_trace_from(plan, scratch, end, true, &next);
    }
    for (uint32_t wedge = view->wedge;;) {
        const plan_corner *corner = &plan->corners[wedge / 2];
        plan_add_point(scratch, plan_corner_position(corner));
        uint32_t label = index->starts[wedge];
        for (uint32_t count = index->starts[wedge + 1] - label; count > 1; count -= count / 2) {
            label += index->labels[label + count / 2].hub <= hub ? count / 2 : 0;
        }
        if (index->label_legs[label] == ISO_NO_NODE) {
            return;
        }
        const hub_leg leg = index->legs[index->label_legs[label]];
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
    const iso_hub_index *index = plan->index;
    plan_view *views = scratch->views;
    uint32_t count = list_views(plan, ends, 0, views);
    count += list_views(plan, ends, 1, views + count);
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
        const hub_label *stop = &index->labels[index->starts[view.wedge + 1]];
        for (const hub_label *label = &index->labels[index->starts[view.wedge]]; label < stop; label++) {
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
        const hub_label *stop = &index->labels[index->starts[view->wedge + 1]];
        for (const hub_label *label = &index->labels[index->starts[view->wedge]]; label < stop; label++) {
            own[2 * (size_t)label->hub] = plan_pack(INFINITY, 0);
        }
    }
    return arrives;
}
