// route/landmarks: A* with lower bounds from the triangle inequality (ALT: Goldberg and Harrelson, 2005).
//
// Every node knows its distance from a few far-flung landmarks of its island. A route from it to the goal costs at
// least the difference between their distances from any of them. That owes nothing to positions, so it holds across
// portals and for costs below length.
//
// Dearer arcs leave those bounds valid, so a door can lock without a new preparation.
//
// Costs: preparation is about 20 whole searches. It keeps 154 bytes a node and 20 an arc, or 32 if any is one-way.
#include "common/vector.h"
#include "nav/node_heap.h"
#include "nav/route_graph.h"
#include "nav/router_variant.h"
#include "nav/snapper.h"

// ---- Prepared landmarks.

enum {
    ISO_POTENTIALS = 16
};

// Along an arc, none of these rises by more than the arc's cost. So goal's value - node's value is a lower bound on the
// cost from the node to the goal. In a two-way network none falls by more either, and the difference counts both ways.
typedef struct iso_potentials {
    double values[ISO_POTENTIALS];
} iso_potentials;

struct iso_landmarks {
    iso_arena arena;
    iso_snapper snapper;
    // Outgoing links have the costs of the moment: infinite for a closed arc. Those of incoming ones are not kept up.
    iso_route_graph graph;
    uint32_t *islands;          // by node
    double *base_costs;         // beside the outgoing links: the network's own
    iso_potentials *potentials; // by node
};

#define ISO_NO_LINK UINT32_MAX

// ---- Places the landmarks and measures the network from them.

enum {
    COST_SAMPLES = 63,
    MIN_PARALLEL_NODES = 256, // below this, waking threads takes longer than the work
};

// Distances are sums of costs that were rounded down to whole ticks, and stop growing at 2^52 ticks. They are therefore
// exact, and a bound never suffers from the rounding of a much larger distance.
typedef struct Ruler {
    double tick, ticks_per_cost; // powers of two
    double longest_arc, farthest;
} Ruler;

// One thread's working memory.
typedef struct Surveyor {
    double *distances; // by node
    iso_node_heap heap;
} Surveyor;

typedef struct Survey {
    const iso_route_graph *graph;
    const uint32_t *islands;
    uint32_t island_count;
    Ruler ruler;
    double *costs[2];    // by side, beside the graph's links: rounded down
    uint32_t *landmarks; // by landmark, then by island
} Survey;

// The median arc is about 2^36 ticks: fine enough to keep equal paths tied, with room for 65,000 arcs in a row.
static Ruler choose_ruler(const iso_route_graph *graph) {
    const iso_adjacency *out = &graph->sides[ISO_OUT];
    const uint32_t link_count = out->starts[graph->node_count];
    double sample[COST_SAMPLES] = {1};
    uint32_t size = 0;
    for (uint32_t i = 0; i < link_count && size < COST_SAMPLES; i++) {
        const double cost = iso_link_cost(&out->links[i]);
        if (cost > 0) {
            uint32_t place = size++;
            for (; place > 0 && sample[place - 1] > cost; place--) {
                sample[place] = sample[place - 1];
            }
            sample[place] = cost;
            i += link_count / COST_SAMPLES;
        }
    }
    const double typical = fmin(fmax(sample[size / 2], 1e-250), 1e250);
    const double tick = ldexp(1, ilogb(typical) - 36);
    return (Ruler){tick, 1 / tick, 0x1p49 * tick, 0x1p52 * tick};
}

static double round_down(const Ruler *ruler, double cost) {
    return cost < ruler->longest_arc ? (double)(int64_t)(cost * ruler->ticks_per_cost) * ruler->tick
                                     : ruler->longest_arc;
}

static void forget_distances(const Survey *survey, const Surveyor *surveyor) {
    for (uint32_t node = 0; node < survey->graph->node_count; node++) {
        surveyor->distances[node] = survey->ruler.farthest;
    }
}

// Lowers the distances to those from one node of each island, along the links of the sides from `first` to `last`.
static void spread(const Survey *survey, Surveyor *surveyor, const uint32_t *sources, uint32_t first, uint32_t last) {
    double *distances = surveyor->distances;
    iso_node_heap heap = surveyor->heap;
    for (uint32_t island = 0; island < survey->island_count; island++) {
        distances[sources[island]] = 0;
        iso_node_heap_offer(&heap, sources[island], 0);
        while (heap.size > 0) {
            const uint32_t node = iso_node_heap_pop(&heap);
            const double here = distances[node];
            for (uint32_t side = first; side <= last; side++) {
                const iso_adjacency adjacency = survey->graph->sides[side];
                const double *costs = survey->costs[side];
                for (uint32_t i = adjacency.starts[node], end = adjacency.starts[node + 1]; i < end; i++) {
                    const uint32_t next = adjacency.links[i].node;
                    if (here + costs[i] < distances[next]) {
                        distances[next] = here + costs[i];
                        iso_node_heap_offer(&heap, next, distances[next]);
                    }
                }
            }
        }
    }
}

// Moves each island's choice to its farthest node.
static void find_farthest(const Survey *survey, const double *distances, uint32_t *choices) {
    for (uint32_t node = 0; node < survey->graph->node_count; node++) {
        uint32_t *choice = &choices[survey->islands[node]];
        if (distances[node] > distances[*choice]) {
            *choice = node;
        }
    }
}

// Each landmark is as far as can be from those before it, whichever way the arcs lead. A search visits only the nodes
// that are nearest to its own landmark, so all of them together take about as long as four whole ones.
static void place_landmarks(const Survey *survey, Surveyor *surveyor, uint32_t count) {
    const uint32_t last_side = survey->graph->side_count - 1;
    uint32_t *choices = survey->landmarks;
    for (uint32_t node = 0; node < survey->graph->node_count; node++) {
        choices[survey->islands[node]] = node;
    }
    forget_distances(survey, surveyor);
    spread(survey, surveyor, choices, ISO_OUT, last_side);
    find_farthest(survey, surveyor->distances, choices);
    forget_distances(survey, surveyor);
    for (uint32_t landmark = 1; landmark < count; landmark++) {
        spread(survey, surveyor, choices, ISO_OUT, last_side);
        choices = memcpy(choices + survey->island_count, choices, survey->island_count * sizeof *choices);
        find_farthest(survey, surveyor->distances, choices);
    }
}

// With one-way arcs a landmark gives two potentials: the distance from it, and the negated distance to it.
static void measure(const Survey *survey, Surveyor *surveyor, uint32_t potential, iso_potentials *potentials) {
    const uint32_t side = potential % survey->graph->side_count;
    const size_t landmark = potential / survey->graph->side_count;
    const double sign = side == ISO_OUT ? 1 : -1;
    forget_distances(survey, surveyor);
    spread(survey, surveyor, survey->landmarks + landmark * survey->island_count, side, side);
    for (uint32_t node = 0; node < survey->graph->node_count; node++) {
        potentials[node].values[potential] = sign * surveyor->distances[node];
    }
}

static double *round_costs(const Survey *survey, uint32_t side, iso_arena *arena) {
    const iso_adjacency *adjacency = &survey->graph->sides[side];
    const uint32_t count = adjacency->starts[survey->graph->node_count];
    double *costs = iso_arena_array(arena, count, sizeof *costs);
    for (uint32_t i = 0; costs != NULL && i < count; i++) {
        costs[i] = round_down(&survey->ruler, iso_link_cost(&adjacency->links[i]));
    }
    return costs;
}

// Chooses the landmarks of each island and fills in `potentials`.
static iso_status measure_landmarks(iso_landmarks *landmarks, uint32_t island_count, const iso_context *context) {
    const iso_route_graph *graph = &landmarks->graph;
    const uint32_t landmark_count = ISO_POTENTIALS / graph->side_count;
    const int32_t threads = graph->node_count >= MIN_PARALLEL_NODES ? context->threads : 1;
    iso_arena temporary = {.allocator = context->allocator};
    Survey survey = {.graph = graph, .islands = landmarks->islands, .island_count = island_count};
    survey.ruler = choose_ruler(graph);
    survey.landmarks = iso_arena_array(&temporary, (size_t)landmark_count * island_count, sizeof(uint32_t));
    for (uint32_t side = 0; side < graph->side_count; side++) {
        survey.costs[side] = round_costs(&survey, side, &temporary);
    }
    Surveyor surveyors[ISO_POTENTIALS];
    const uint32_t surveyor_count = threads < ISO_POTENTIALS ? (uint32_t)threads : ISO_POTENTIALS;
    for (uint32_t i = 0; i < surveyor_count; i++) {
        surveyors[i].distances = iso_arena_array(&temporary, graph->node_count, sizeof(double));
        surveyors[i].heap = iso_node_heap_create(&temporary, graph->node_count);
    }
    if (!temporary.failed) {
        place_landmarks(&survey, &surveyors[0], landmark_count);
        ISO_OMP(parallel for schedule(static, 1) num_threads(threads))
        for (int64_t i = 0; i < surveyor_count; i++) {
            for (uint32_t potential = (uint32_t)i; potential < ISO_POTENTIALS; potential += surveyor_count) {
                measure(&survey, &surveyors[i], potential, landmarks->potentials);
            }
        }
    }
    iso_arena_free(temporary);
    return temporary.failed ? ISO_OUT_OF_MEMORY : ISO_OK;
}

// ---- The router.

static iso_status build(const iso_network *network, const iso_context *context, iso_landmarks *landmarks) {
    iso_arena *arena = &landmarks->arena;
    landmarks->islands = iso_arena_array(arena, network->node_count, sizeof(uint32_t));
    landmarks->potentials = iso_arena_array(arena, network->node_count, sizeof(iso_potentials));
    landmarks->base_costs = iso_arena_array(arena, iso_arc_count(network), sizeof(double));
    const iso_status status = iso_route_graph_build(network, arena, &landmarks->graph);
    if (status != ISO_OK) {
        return status;
    }
    const iso_adjacency out = landmarks->graph.sides[ISO_OUT];
    for (uint32_t link = 0; link < out.starts[network->node_count]; link++) {
        landmarks->base_costs[link] = iso_link_cost(&out.links[link]);
    }
    return measure_landmarks(landmarks, iso_find_islands(network, landmarks->islands), context);
}

iso_status iso_landmarks_create(const iso_network *network, const iso_context *context, iso_landmarks **landmarks) {
    iso_landmarks *made = iso_object_create(context, sizeof *made);
    iso_status status =
        made != NULL ? iso_router_begin(network, context->cpu, &made->arena, &made->snapper) : ISO_OUT_OF_MEMORY;
    status = status == ISO_OK ? build(network, context, made) : status;
    *landmarks = iso_object_finish(made, &status);
    return status;
}

void iso_landmarks_destroy(iso_landmarks *landmarks) {
    iso_object_destroy(landmarks);
}

// The outgoing link between two nodes, or ISO_NO_LINK.
static uint32_t find_link(const iso_landmarks *landmarks, uint32_t from, uint32_t to) {
    if (from >= landmarks->graph.node_count) {
        return ISO_NO_LINK;
    }
    const iso_adjacency out = landmarks->graph.sides[ISO_OUT];
    uint32_t first = out.starts[from];
    for (uint32_t end = out.starts[from + 1]; first < end;) {
        const uint32_t middle = first + (end - first) / 2;
        first = out.links[middle].node < to ? middle + 1 : first;
        end = out.links[middle].node < to ? end : middle;
    }
    return first < out.starts[from + 1] && out.links[first].node == to ? first : ISO_NO_LINK;
}

iso_status iso_landmarks_set_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to, double cost) {
    const uint32_t link = find_link(landmarks, from, to);
    if (link == ISO_NO_LINK || !(cost >= landmarks->base_costs[link])) {
        return ISO_INVALID_ARGUMENT;
    }
    landmarks->graph.sides[ISO_OUT].links[link] = iso_make_link(cost, to);
    return ISO_OK;
}

iso_status iso_landmarks_restore_cost(iso_landmarks *landmarks, uint32_t from, uint32_t to) {
    const uint32_t link = find_link(landmarks, from, to);
    return link != ISO_NO_LINK ? iso_landmarks_set_cost(landmarks, from, to, landmarks->base_costs[link])
                               : ISO_INVALID_ARGUMENT;
}

uint32_t iso_landmarks_node_count(const iso_landmarks *landmarks) {
    return landmarks->graph.node_count;
}

uint32_t iso_landmarks_nearest_node(const iso_landmarks *landmarks, const iso_location *location) {
    return iso_snapper_nearest(&landmarks->snapper, location);
}

void iso_landmarks_route(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, const iso_route_query *query,
                         iso_path_order order, iso_path *path) {
    const uint32_t start = iso_snapper_nearest(&landmarks->snapper, &query->from);
    const uint32_t goal = iso_snapper_nearest(&landmarks->snapper, &query->to);
    iso_landmarks_route_nodes(landmarks, scratch, start, goal, order, path);
}

ISO_DEFINE_ROUTER(landmarks, landmarks, "exact",
                  "A* with lower bounds from landmarks, valid across portals; light preparation");

// ---- A query: A* from the start, with the best bound that any potential gives.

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
    const uint32_t node_count = landmarks->graph.node_count;
    const uint32_t link_count = landmarks->graph.sides[ISO_OUT].starts[node_count];
    iso_status status = ISO_OK;
    iso_landmarks_scratch *made = iso_object_create(context, sizeof *made);
    if (made != NULL) {
        made->labels = iso_arena_array(&made->arena, node_count, sizeof(Label));
        made->parents = iso_arena_array(&made->arena, node_count, sizeof(uint32_t));
        made->reached = iso_arena_array(&made->arena, node_count, sizeof(uint32_t));
        made->heap = iso_node_heap_create(&made->arena, node_count);
        made->flooded = iso_arena_array(&made->arena, node_count, sizeof(uint32_t));
        made->was_flooded = iso_arena_zeroed(&made->arena, node_count / 64 + 1, sizeof(uint64_t));
        made->is_barred = iso_arena_zeroed(&made->arena, link_count / 64 + 1, sizeof(uint64_t));
        for (uint32_t node = 0; made->labels != NULL && node < node_count; node++) {
            made->labels[node].cost = INFINITY;
        }
    }
    *scratch = iso_object_finish(made, &status);
    return status;
}

void iso_landmarks_destroy_scratch(iso_landmarks_scratch *scratch) {
    iso_object_destroy(scratch);
}

static bool is_open(const iso_landmarks *landmarks, const iso_landmarks_scratch *scratch, uint32_t from, uint32_t to) {
    const uint32_t link = find_link(landmarks, from, to);
    return iso_link_cost(&landmarks->graph.sides[ISO_OUT].links[link]) < INFINITY &&
           !iso_has_bit(scratch->is_barred, link);
}

static ISO_NEVER_INLINE bool is_cut_off(const iso_landmarks *landmarks, const iso_landmarks_scratch *scratch,
                                        uint32_t goal, Probe *probe) {
    const iso_adjacency in = landmarks->graph.sides[ISO_IN];
    if (probe->count == 0) {
        scratch->flooded[probe->count++] = goal;
        iso_set_bit(scratch->was_flooded, goal);
    }
    for (uint32_t step = 0; step < FLOODED_PER_PROBE && probe->done < probe->count && !probe->has_met; step++) {
        const uint32_t node = scratch->flooded[probe->done++];
        probe->has_met = scratch->labels[node].cost < INFINITY;
        for (uint32_t i = in.starts[node]; i < in.starts[node + 1]; i++) {
            const uint32_t previous = in.links[i].node;
            if (!iso_has_bit(scratch->was_flooded, previous) && is_open(landmarks, scratch, previous, node)) {
                scratch->flooded[probe->count++] = previous;
                iso_set_bit(scratch->was_flooded, previous);
            }
        }
    }
    return probe->done == probe->count && !probe->has_met;
}

static inline double lower_bound_portable(const iso_potentials *node, const iso_potentials *goal, bool two_way) {
    double most = 0;
    for (size_t i = 0; i < ISO_POTENTIALS; i++) {
        const double rise = goal->values[i] - node->values[i];
        const double bound = two_way ? fabs(rise) : rise;
        most = bound > most ? bound : most;
    }
    return most;
}

#define ISO_KERNELS "nav/landmarks/bound_vectors.h"
#include "common/each_width.h"

static ISO_ALWAYS_INLINE void search_route(iso_cpu cpu, const iso_landmarks *landmarks, iso_landmarks_scratch *scratch,
                                           uint32_t start, uint32_t goal, bool bars, iso_path *path) {
    const iso_adjacency out = landmarks->graph.sides[ISO_OUT];
    const iso_potentials target = landmarks->potentials[goal];
    const bool two_way = landmarks->graph.side_count == 1;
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
            if (cost < labels[next].cost && !(bars && iso_has_bit(scratch->is_barred, i))) {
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
        const uint32_t link = find_link(landmarks, doors[i].from, doors[i].to);
        if (link != ISO_NO_LINK && barred) {
            iso_set_bit(scratch->is_barred, link);
        } else if (link != ISO_NO_LINK) {
            scratch->is_barred[link / 64] = 0;
        }
    }
}

void iso_landmarks_route_barring(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                                 uint32_t goal, const iso_arc_ends *doors, size_t door_count, iso_path_order order,
                                 iso_path *path) {
    if (iso_route_is_trivial(landmarks->islands, landmarks->graph.node_count, start, goal, path)) {
        return;
    }
    mark_barred(landmarks, scratch, doors, door_count, true);
    ISO_FOR_CPU(landmarks->snapper.cpu, search_route)(landmarks, scratch, start, goal, door_count > 0, path);
    mark_barred(landmarks, scratch, doors, door_count, false);
    if (order == ISO_START_FIRST) {
        iso_reverse_path(path);
    }
}

void iso_landmarks_route_nodes(const iso_landmarks *landmarks, iso_landmarks_scratch *scratch, uint32_t start,
                               uint32_t goal, iso_path_order order, iso_path *path) {
    iso_landmarks_route_barring(landmarks, scratch, start, goal, NULL, 0, order, path);
}
