// Places the landmarks and measures the network from them.
#include "common/platform.h"
#include "nav/landmarks/landmarks.h"
#include "nav/node_heap.h"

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

iso_status iso_measure_landmarks(const iso_route_graph *graph, uint32_t island_count, const iso_context *context,
                                 iso_landmarks *landmarks) {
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
