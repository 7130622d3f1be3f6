// A query: A* from the start, with the best bound that any potential gives.
#include "common/vector.h"
#include "nav/landmarks/landmarks.h"
#include "nav/node_heap.h"

// Grids have whole fields of equally cheap paths. Weighting the bound by a hair sends the search straight across them,
// and can make the path dearer by no more than that hair.
#define BOUND_WEIGHT (1 + 0x1p-32)

// The cost of a node that has left the heap: no other way to it seems better.
#define SETTLED (-1.0)

// A search for a goal behind a locked door would visit all else. So each time it has settled so many nodes, a flood
// goes back from the goal through so many more. If that runs dry before it meets the search, there is no path.
enum {
    SETTLED_PER_PROBE = 256,
    FLOODED_PER_PROBE = 16,
};

typedef struct Probe {
    uint32_t done, count; // of the scratch's `flooded`
    bool has_met;
} Probe;

typedef struct Label {
    double cost; // infinite between queries
    double bound;
} Label;

struct iso_landmarks_scratch {
    iso_arena arena;
    Label *labels;     // by node
    uint32_t *parents; // by node
    uint32_t *reached;
    iso_node_heap heap;
    uint32_t *flooded;
    uint64_t *was_flooded; // a bit per node, all clear between queries
    uint64_t *is_barred;   // a bit per link, likewise
};

iso_status iso_landmarks_create_scratch(const iso_landmarks *landmarks, const iso_context *context,
                                        iso_landmarks_scratch **scratch) {
    const uint32_t node_count = landmarks->node_count;
    iso_landmarks_scratch made = {.arena = {.allocator = context->allocator}};
    made.labels = iso_arena_array(&made.arena, node_count, sizeof(Label));
    made.parents = iso_arena_array(&made.arena, node_count, sizeof(uint32_t));
    made.reached = iso_arena_array(&made.arena, node_count, sizeof(uint32_t));
    made.heap = iso_node_heap_create(&made.arena, node_count);
    made.flooded = iso_arena_array(&made.arena, node_count, sizeof(uint32_t));
    made.was_flooded = iso_arena_zeroed(&made.arena, node_count / 64 + 1, sizeof(uint64_t));
    made.is_barred = iso_arena_zeroed(&made.arena, landmarks->out.starts[node_count] / 64 + 1, sizeof(uint64_t));
    *scratch = iso_arena_array(&made.arena, 1, sizeof made);
    if (*scratch == NULL) {
        iso_arena_free(made.arena);
        return ISO_OUT_OF_MEMORY;
    }
    for (uint32_t node = 0; node < node_count; node++) {
        made.labels[node].cost = INFINITY;
    }
    **scratch = made;
    return ISO_OK;
}

void iso_landmarks_destroy_scratch(iso_landmarks_scratch *scratch) {
    if (scratch != NULL) {
        iso_arena_free(scratch->arena);
    }
}

static inline bool has_bit(const uint64_t *bits, uint32_t place) {
    return (bits[place / 64] >> (place % 64)) & 1;
}

static inline void set_bit(uint64_t *bits, uint32_t place) {
    bits[place / 64] |= UINT64_C(1) << (place % 64);
}

static bool is_open(const iso_landmarks *landmarks, const iso_landmarks_scratch *scratch, uint32_t from, uint32_t to) {
    const uint32_t link = iso_landmarks_link(landmarks, from, to);
    return iso_link_cost(&landmarks->out.links[link]) < INFINITY && !has_bit(scratch->is_barred, link);
}

static ISO_NEVER_INLINE bool is_cut_off(const iso_landmarks *landmarks, const iso_landmarks_scratch *scratch,
                                        uint32_t goal, Probe *probe) {
    if (probe->count == 0) {
        scratch->flooded[probe->count++] = goal;
        set_bit(scratch->was_flooded, goal);
    }
    for (uint32_t step = 0; step < FLOODED_PER_PROBE && probe->done < probe->count && !probe->has_met; step++) {
        const uint32_t node = scratch->flooded[probe->done++];
        probe->has_met = scratch->labels[node].cost < INFINITY;
        for (uint32_t i = landmarks->in.starts[node]; i < landmarks->in.starts[node + 1]; i++) {
            const uint32_t previous = landmarks->in.links[i].node;
            if (!has_bit(scratch->was_flooded, previous) && is_open(landmarks, scratch, previous, node)) {
                scratch->flooded[probe->count++] = previous;
                set_bit(scratch->was_flooded, previous);
            }
        }
    }
    return probe->done == probe->count && !probe->has_met;
}

static inline double lower_bound_portable(const iso_potentials *node, const iso_potentials *goal, bool two_way) {
    double most[4] = {0};
    for (size_t first = 0; first < ISO_POTENTIALS; first += 4) {
        for (size_t lane = 0; lane < 4; lane++) {
            const double rise = goal->values[first + lane] - node->values[first + lane];
            const double bound = two_way ? fabs(rise) : rise;
            most[lane] = bound > most[lane] ? bound : most[lane];
        }
    }
    const double low = most[0] > most[1] ? most[0] : most[1];
    const double high = most[2] > most[3] ? most[2] : most[3];
    return low > high ? low : high;
}

#define ISO_KERNELS "nav/landmarks/bound_vectors.h"
#include "common/each_width.h"

static ISO_ALWAYS_INLINE void search_route(iso_cpu cpu, const iso_landmarks *landmarks, iso_landmarks_scratch *scratch,
                                           uint32_t start, uint32_t goal, bool bars, iso_path *path) {
    const iso_adjacency out = landmarks->out;
    const iso_potentials target = landmarks->potentials[goal];
    const bool two_way = landmarks->two_way;
    Label *labels = scratch->labels;
    iso_node_heap heap = scratch->heap;
    uint32_t reached_count = 0;
    scratch->reached[reached_count++] = start;
    labels[start].cost = 0;
    iso_node_heap_offer(&heap, start, 0);
    Probe probe = {0};
    for (uint32_t settled = 1; heap.size > 0 && heap.nodes[0] != goal; settled++) {
        if (settled % SETTLED_PER_PROBE == 0 && is_cut_off(landmarks, scratch, goal, &probe)) {
            break;
        }
        const uint32_t node = iso_node_heap_pop(&heap);
        const double here = labels[node].cost;
        labels[node].cost = SETTLED;
        for (uint32_t i = out.starts[node], end = out.starts[node + 1]; i < end; i++) {
            const uint32_t next = out.links[i].node;
            const double cost = here + iso_link_cost(&out.links[i]);
            if (cost < labels[next].cost && !(bars && has_bit(scratch->is_barred, i))) {
                if (labels[next].cost == INFINITY) {
                    scratch->reached[reached_count++] = next;
                    labels[next].bound =
                        BOUND_WEIGHT * ISO_FOR_CPU(cpu, lower_bound)(&landmarks->potentials[next], &target, two_way);
                }
                labels[next].cost = cost;
                scratch->parents[next] = node;
                iso_node_heap_offer(&heap, next, cost + labels[next].bound);
            }
        }
    }
    if (heap.size > 0 && heap.nodes[0] == goal) {
        for (uint32_t node = goal; node != start; node = scratch->parents[node]) {
            path->nodes[path->length++] = node;
        }
        path->nodes[path->length++] = start;
        path->cost = labels[goal].cost;
    }
    iso_node_heap_clear(&heap);
    for (uint32_t i = 0; i < reached_count; i++) {
        labels[scratch->reached[i]].cost = INFINITY;
    }
    for (uint32_t i = 0; i < probe.count; i++) {
        scratch->was_flooded[scratch->flooded[i] / 64] = 0;
    }
}

ISO_COMPILE_FOR_EACH_CPU(search_route,
                         (const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start, uint32_t goal,
                          bool bars, iso_path *path),
                         landmarks, scratch, start, goal, bars, path)

static void mark_barred(const iso_landmarks *landmarks, const iso_landmarks_scratch *scratch, const iso_arc_ends *doors,
                        size_t count, bool barred) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t link = iso_landmarks_link(landmarks, doors[i].from, doors[i].to);
        if (link != ISO_NO_LINK && barred) {
            set_bit(scratch->is_barred, link);
        } else if (link != ISO_NO_LINK) {
            scratch->is_barred[link / 64] = 0;
        }
    }
}

void iso_landmarks_route_barring(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                                 uint32_t goal, const iso_arc_ends *doors, size_t door_count, iso_path_order order,
                                 iso_path *path) {
    if (iso_route_is_trivial(landmarks->islands, landmarks->node_count, start, goal, path)) {
        return;
    }
    mark_barred(landmarks, scratch, doors, door_count, true);
    ISO_FOR_CPU(landmarks->cpu, search_route)(landmarks, scratch, start, goal, door_count > 0, path);
    mark_barred(landmarks, scratch, doors, door_count, false);
    if (order == ISO_START_FIRST) {
        iso_reverse_path(path);
    }
}

void iso_landmarks_route_nodes(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path) {
    iso_landmarks_route_barring(landmarks, scratch, start, goal, NULL, 0, order, path);
}
